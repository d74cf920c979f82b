//! Storage types: types that have a layout's offsets under WGSL's own rules.
//!
//! Naga ignores gaps and strides, so padding is spelled out as members. Where no such type exists,
//! the buffer is an array of words.

use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Map, Name, Scalar, Set};
use crate::ir::layout::{Footprint, Form, LaidId, Layouts, round_up};
use crate::ir::{
    Decorations, Field, List, MatrixOrder, Module, Struct, StructTag, Symbol, Term, Ty,
};

/// A longer gap would take too many members.
const MAX_PADDING: u32 = 256;
/// A push constant is far smaller than this.
const MAX_SPREAD: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Space {
    /// Arrays and structs lie at multiples of 16.
    Uniform,
    /// It has no arrays and no halves. It also keeps the rules of a uniform, which the runtime makes
    /// of it on a device without push constants.
    PushConstant,
    ReadOnly,
    Writable,
}

impl Space {
    fn has_uniform_rules(self) -> bool {
        matches!(self, Self::Uniform | Self::PushConstant)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Style {
    pub space: Space,
    /// Without them, a vector is an array, which needs less alignment and can be atomic.
    pub has_vectors: bool,
}

pub(super) struct Storages<'a> {
    pub session: &'a mut Session,
    pub layouts: &'a mut Layouts,
    known: Map<(LaidId, Style), Option<Ty>>,
    /// For a storage struct, the member that holds each field or element.
    pub members: Map<Ty, Vec<u32>>,
    /// Structs that only pad an array's element, which is their first member.
    pub padded: Set<Ty>,
}

struct Member {
    index: usize,
    name: Name,
    offset: u32,
    ty: Ty,
}

impl<'a> Storages<'a> {
    pub fn new(session: &'a mut Session, layouts: &'a mut Layouts) -> Self {
        let (known, members, padded) = Default::default();
        Self { session, layouts, known, members, padded }
    }

    /// A struct with one member for each type, as a buffer must be.
    pub fn wrap(&mut self, module: &mut Module, name: Name, types: &[Ty]) -> Ty {
        let fields = types.iter().enumerate().map(|(index, &ty)| match index {
            0 => field(self.session.names.intern("data"), ty),
            _ => field(self.session.names.intern(&format!("data{index}")), ty),
        });
        let fields = fields.collect();
        let name = format!("{}_buffer", &self.session.names[name]);
        let ty = self.declare(module, &name, fields);
        if let Term::Struct(id, _) = module.terms[ty] {
            module.structs[id].tag = Some(StructTag::BufferWrapper);
        }
        ty
    }

    pub fn storage(&mut self, module: &mut Module, laid: LaidId, style: Style) -> Option<Ty> {
        if let Some(&known) = self.known.get(&(laid, style)) {
            return known;
        }
        let ty = self.choose(module, laid, style);
        self.known.insert((laid, style), ty);
        ty
    }

    fn choose(&mut self, module: &mut Module, laid: LaidId, style: Style) -> Option<Ty> {
        if let Some(transposed) = self.layouts.transposed(module, laid) {
            return self.storage(module, transposed, style);
        }
        let held = |scalar| match scalar {
            Scalar::Bool => Some(Scalar::U32),
            Scalar::F16 if style.space != Space::PushConstant => Some(scalar),
            _ if scalar.size() >= 4 => Some(scalar),
            _ => None,
        };
        match self.layouts[laid].form {
            Form::Nothing => None,
            Form::Scalar(scalar) | Form::Vector(scalar, 1) => Some(Ty::scalar(held(scalar)?)),
            Form::Vector(scalar, len) if style.has_vectors => {
                Some(module.terms.vector(held(scalar)?, len))
            }
            Form::Matrix { scalar, rows: 2.., columns: columns @ 2.., stride, .. }
                if style.has_vectors
                    && held(scalar)?.is_float()
                    && stride == scalar.size() * columns.next_power_of_two()
                    && (!style.space.has_uniform_rules() || stride % 16 == 0) =>
            {
                Some(self.layouts[laid].ty)
            }
            Form::Vector(_, len) | Form::Matrix { rows: len, .. } => {
                self.array(module, laid, Some(len), style)
            }
            Form::Array { len, .. } => self.array(module, laid, len, style),
            Form::Struct(..) => self.structure(module, laid, style),
        }
    }

    fn array(
        &mut self,
        module: &mut Module,
        laid: LaidId,
        len: Option<u32>,
        style: Style,
    ) -> Option<Ty> {
        let (element, stride) = self.layouts.element(module, laid);
        let mut ty = self.storage(module, element, style)?;
        if style.space == Space::PushConstant {
            let members = (0..len.filter(|&len| len <= MAX_SPREAD)?).map(|index| Member {
                index: index as usize,
                name: self.session.names.intern(&format!("element{index}")),
                offset: index * stride,
                ty,
            });
            let (members, size) = (members.collect(), self.layouts[laid].footprint.size);
            return self.build(module, "Elements", members, size, style);
        }
        if len == Some(0) || (style.space == Space::Uniform && !stride.is_multiple_of(16)) {
            return None;
        }
        let natural = self.footprint(module, ty);
        if round_up(natural.size, natural.alignment) != stride {
            let member =
                Member { index: 0, name: self.session.names.intern("value"), offset: 0, ty };
            ty = self.build(module, "Padded", vec![member], stride, style)?;
            self.padded.insert(ty);
        }
        Some(module.terms.intern(len.map_or(Term::RuntimeArray(ty), |len| Term::Array(ty, len))))
    }

    fn structure(&mut self, module: &mut Module, laid: LaidId, style: Style) -> Option<Ty> {
        let Form::Struct(id, placed) = self.layouts[laid].form.clone() else { return None };
        let mut members = Vec::new();
        for (index, &(offset, inner)) in placed.iter().enumerate() {
            if self.layouts.is_empty(inner) {
                continue;
            }
            if self.layouts.tail(inner).is_some_and(|(_, array)| array != inner) {
                return None;
            }
            let (name, ty) =
                (module.structs[id].fields[index].name, self.storage(module, inner, style)?);
            members.push(Member { index, name, offset, ty });
        }
        members.sort_by_key(|member| member.offset);
        let (name, layout) = (module.structs[id].symbol.name, self.layouts[laid].layout);
        let name = format!("{}_{layout:?}", &self.session.names[name]);
        self.build(module, &name, members, self.layouts[laid].footprint.size, style)
    }

    /// A struct of this size that has the members, which ascend, at their offsets.
    fn build(
        &mut self,
        module: &mut Module,
        name: &str,
        members: Vec<Member>,
        size: u32,
        style: Style,
    ) -> Option<Ty> {
        let mut indices = vec![0; members.iter().map(|member| member.index + 1).max()?];
        let (mut whole, mut fields) = (Footprint::EMPTY, Vec::new());
        for member in &members {
            let footprint = self.footprint(module, member.ty);
            let needs_16 = style.space.has_uniform_rules()
                && matches!(
                    module.terms[member.ty],
                    Term::Struct(..) | Term::Array(..) | Term::Matrix(..)
                );
            if needs_16 && !(member.offset | footprint.size).is_multiple_of(16) {
                return None;
            }
            self.pad(&mut whole, &mut fields, footprint.alignment, member.offset, style)?;
            whole.push(footprint);
            indices[member.index] = fields.len() as u32;
            fields.push(field(member.name, member.ty));
        }
        if !matches!(module.terms[members.last()?.ty], Term::RuntimeArray(_)) {
            let alignment = whole.alignment;
            self.pad(&mut whole, &mut fields, alignment, size, style)?;
        }
        if !size.is_multiple_of(whole.alignment) {
            return None;
        }
        let ty = self.declare(module, name, fields);
        self.members.insert(ty, indices);
        Some(ty)
    }

    /// Adds members until the next one with this alignment would lie at the offset.
    fn pad(
        &mut self,
        whole: &mut Footprint,
        fields: &mut Vec<Field>,
        alignment: u32,
        offset: u32,
        style: Style,
    ) -> Option<()> {
        if !offset.is_multiple_of(alignment) || offset.checked_sub(whole.size)? > MAX_PADDING {
            return None;
        }
        while round_up(whole.size, alignment) < offset {
            let scalar = if round_up(whole.size, 4) + 4 <= offset {
                Scalar::U32
            } else if style.space != Space::PushConstant {
                Scalar::F16
            } else {
                return None;
            };
            let at = whole.push(Footprint::scalar(scalar));
            fields.push(field(
                self.session.names.intern(&format!("padding{at}")),
                Ty::scalar(scalar),
            ));
        }
        Some(())
    }

    fn footprint(&mut self, module: &Module, ty: Ty) -> Footprint {
        let laid = self.layouts.natural(module, ty);
        self.layouts[laid].footprint
    }

    fn declare(&mut self, module: &mut Module, name: &str, fields: Vec<Field>) -> Ty {
        let name = self.session.names.intern(name);
        let id = module.structs.push(Struct {
            fields,
            ..Struct::new(Symbol { name, mangled: name, span: Span::NONE })
        });
        module.terms.intern(Term::Struct(id, List::EMPTY))
    }
}

fn field(name: Name, ty: Ty) -> Field {
    let matrix_order = Some(MatrixOrder::RowMajor);
    let decorations = Decorations { matrix_order, ..Decorations::default() };
    Field { decorations, ..Field::new(name, Span::NONE, ty) }
}
