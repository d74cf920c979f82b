//! The layout engine: where each byte of a type lies under std140, std430 and scalar layout.

mod check;
mod parts;
mod rules;
mod strides;

pub(crate) use rules::{Footprint, round_up};

use crate::base::reflect::Layout;
use crate::base::{Arena, Map, Scalar, Set, handle};
use crate::ir::{LayoutRule, MatrixOrder, Module, StructId, StructTag, Term, Ty};

handle! {
    /// A type under one layout.
    LaidId
}

#[derive(Clone, Debug)]
pub(crate) struct Laid {
    pub ty: Ty,
    pub layout: Layout,
    pub footprint: Footprint,
    pub form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// Takes no bytes: a resource, a string or `void`.
    Nothing,
    Scalar(Scalar),
    Vector(Scalar, u32),
    Matrix {
        scalar: Scalar,
        rows: u32,
        columns: u32,
        order: MatrixOrder,
        stride: u32,
    },
    /// A runtime-sized array has no length.
    Array {
        element: LaidId,
        len: Option<u32>,
        stride: u32,
    },
    /// The offset and type of each field, in the order of declaration.
    Struct(StructId, Vec<(u32, LaidId)>),
}

/// Lays out the types of one concrete module, each once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layouts {
    /// The order of matrices that no modifier decides.
    pub default_order: MatrixOrder,
    /// Whether fields' own offsets count for nothing.
    is_plain: bool,
    laid: Arena<LaidId, Laid>,
    known: Map<(Ty, Layout, MatrixOrder), LaidId>,
    strided: Map<(LaidId, Vec<u32>), LaidId>,
    /// The structs whose mistakes have been reported.
    checked: Set<LaidId>,
}

impl LayoutRule {
    pub fn or(self, default: Layout) -> Layout {
        match self {
            Self::Default => default,
            Self::Std140 => Layout::Std140,
            Self::Std430 => Layout::Std430,
            Self::Scalar => Layout::Scalar,
            Self::C => Layout::C,
        }
    }
}

impl Layouts {
    pub fn new(default_order: MatrixOrder) -> Self {
        Self { default_order, ..Self::default() }
    }

    /// With scalar layout, these place a type as it lies in an interface value.
    pub fn for_payloads(default_order: MatrixOrder) -> Self {
        Self { is_plain: true, ..Self::new(default_order) }
    }

    /// What `sizeof` gives. As in slangc, it counts a matrix by rows, and under std430 leaves out
    /// the padding at the end.
    pub fn size_of(&mut self, module: &Module, ty: Ty, rule: LayoutRule) -> u32 {
        let laid = self.lay_out(module, ty, rule.or(Layout::Scalar), Some(MatrixOrder::RowMajor));
        match rule {
            LayoutRule::Std430 => self.end_of_data(laid),
            _ => self[laid].footprint.size,
        }
    }

    fn end_of_data(&self, laid: LaidId) -> u32 {
        let (start, last) = match self[laid].form {
            Form::Struct(_, ref fields) if let Some(&last) = fields.last() => last,
            Form::Array { element, len: Some(len @ 1..), stride } => {
                (stride.saturating_mul(len - 1), element)
            }
            Form::Matrix { scalar, rows, columns, order, stride } => {
                let (count, len) =
                    if order == MatrixOrder::RowMajor { (rows, columns) } else { (columns, rows) };
                return stride * (count - 1) + scalar.size() * len;
            }
            _ => return self[laid].footprint.size,
        };
        start.saturating_add(self.end_of_data(last))
    }

    /// The room that a concrete type takes, by default under scalar layout.
    pub fn measure(&mut self, module: &Module, ty: Ty, rule: LayoutRule) -> Footprint {
        let laid = self.lay_out(module, ty, rule.or(Layout::Scalar), None);
        self[laid].footprint
    }

    /// `order` holds for the matrices in `ty` that are outside any struct.
    pub fn lay_out(
        &mut self,
        module: &Module,
        ty: Ty,
        layout: Layout,
        order: Option<MatrixOrder>,
    ) -> LaidId {
        let order = match module.terms[ty] {
            Term::Matrix(..) | Term::Array(..) | Term::RuntimeArray(_) => order,
            _ => None,
        };
        let key = (ty, layout, order.unwrap_or(self.default_order));
        if let Some(&laid) = self.known.get(&key) {
            return laid;
        }
        let (footprint, form) = self.compute(module, ty, layout, key.2);
        let laid = self.laid.push(Laid { ty, layout, footprint, form });
        self.known.insert(key, laid);
        laid
    }

    fn compute(
        &mut self,
        module: &Module,
        ty: Ty,
        layout: Layout,
        order: MatrixOrder,
    ) -> (Footprint, Form) {
        let mut array = |element, len: Option<u32>| {
            let element = self.lay_out(module, element, layout, Some(order));
            let footprint = self[element].footprint;
            let stride = footprint.stride(layout);
            (footprint.array(layout, len.unwrap_or(0)), Form::Array { element, len, stride })
        };
        match module.terms[ty] {
            Term::Array(element, len) => array(element, Some(len)),
            Term::RuntimeArray(element) => array(element, None),
            Term::Atomic(inner) => self.compute(module, inner, layout, order),
            Term::Scalar(scalar) => (Footprint::scalar(scalar), Form::Scalar(scalar)),
            Term::Vector(scalar, len) => {
                (Footprint::vector(layout, scalar, len), Form::Vector(scalar, len))
            }
            Term::Matrix(scalar, rows, columns) => {
                let (count, len) = match order {
                    MatrixOrder::ColumnMajor => (columns, rows),
                    MatrixOrder::RowMajor => (rows, columns),
                };
                let vector = Footprint::vector(layout, scalar, len);
                let stride = vector.stride(layout);
                (vector.array(layout, count), Form::Matrix { scalar, rows, columns, order, stride })
            }
            Term::Struct(id, _) => self.compute_struct(module, id, layout),
            _ => (Footprint::EMPTY, Form::Nothing),
        }
    }

    fn compute_struct(
        &mut self,
        module: &Module,
        id: StructId,
        layout: Layout,
    ) -> (Footprint, Form) {
        let mut whole = Footprint::EMPTY;
        let mut fields = Vec::new();
        for field in &module.structs[id].fields {
            let laid = if self.is_plain {
                self.lay_out(module, field.ty, layout, field.decorations.matrix_order)
            } else {
                self.lay_out_declared(module, field.ty, layout, &field.decorations)
            };
            let footprint = self[laid].footprint;
            let declared_offset = if self.is_plain { None } else { field.decorations.offset };
            let offset = match declared_offset {
                _ if self.is_empty(laid) => whole.size,
                Some(offset) => {
                    whole.place(offset, footprint);
                    offset
                }
                None => whole.push_under(layout, footprint),
            };
            fields.push((offset, laid));
        }
        // To users these are no structs, so they are not rounded up as structs are.
        if let (Some(StructTag::Pointer | StructTag::DescriptorHandle), &[(_, only)]) =
            (module.structs[id].tag, &fields[..])
        {
            return (self[only].footprint, Form::Struct(id, fields));
        }
        (whole.finish(layout), Form::Struct(id, fields))
    }

    /// Whether the type holds no data, whatever the size of the buffer.
    pub fn is_empty(&self, laid: LaidId) -> bool {
        self[laid].footprint.size == 0 && self.tail(laid).is_none()
    }

    /// The offset and the type of the runtime-sized array of data that ends the type.
    pub fn tail(&self, laid: LaidId) -> Option<(u32, LaidId)> {
        match &self[laid].form {
            Form::Array { len: None, stride: 1.., .. } => Some((0, laid)),
            Form::Struct(_, fields) => {
                let &(offset, last) = fields.last()?;
                self.tail(last).map(|(inner, array)| (offset.saturating_add(inner), array))
            }
            _ => None,
        }
    }
}

impl std::ops::Index<LaidId> for Layouts {
    type Output = Laid;

    #[inline(always)]
    fn index(&self, laid: LaidId) -> &Laid {
        &self.laid[laid]
    }
}
