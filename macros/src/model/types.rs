//! The Rust types that have the bytes of the shader's types.

use std::collections::BTreeSet;

use inslang_compiler::reflect::{self, Declaration, Layout, Shape};
use inslang_compiler::{MatrixOrder, Scalar};
use inslang_options::Glam;
use proc_macro2::Ident;

use super::glam::SIMD_ALIGNMENT;
use super::names::{Qualifier, Scope, camel_case, snake_case};
use super::sharing::{Identity, Sharing, TypeName};
use crate::report::Reporter;

/// A `Pod` type. Padding is counted in scalars.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum HostType {
    Scalar(Scalar),
    /// An index into the module's enums, and the type that holds it.
    Enum(usize, Scalar),
    Vector(Scalar, u32),
    Matrix {
        scalar: Scalar,
        rows: u32,
        columns: u32,
        order: MatrixOrder,
        padding: u32,
    },
    Array(Box<HostType>, u32),
    Padded {
        value: Box<HostType>,
        padding: u32,
    },
    PaddedArray {
        element: Box<HostType>,
        len: u32,
        padding: u32,
    },
    /// An index into [`Types::structs`].
    Struct(usize),
    /// A `DevicePtr`, with an index into the module's referents.
    Pointer(usize),
    /// A `Handle`, likewise.
    Handle(usize),
}

/// What decided the offsets of a struct. The first in this order keeps the plain name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Packing {
    Buffer(Layout),
    /// Inside an interface value.
    Payload,
    Vertex,
}

impl Packing {
    /// What tells this form of a struct from its others in Rust.
    #[warn(clippy::wildcard_enum_match_arm)]
    fn suffix(self) -> &'static str {
        match self {
            Self::Buffer(layout) => match layout {
                Layout::Std430 => "",
                Layout::Std140 => "Std140",
                Layout::Scalar => "Scalar",
                Layout::C => "C",
                Layout::Direct3d => "Dx",
                _ => unreachable!("every layout is listed"),
            },
            Self::Payload => "Payload",
            Self::Vertex => "Vertex",
        }
    }
}

/// One Rust struct: a shader's struct under all layouts that agree.
pub struct HostStruct {
    pub declaration: Declaration,
    /// The Slang name, with any generic arguments.
    pub full_name: String,
    /// The module, namespaces and types around the shader's struct.
    pub scopes: Vec<String>,
    /// The bytes of its `Default`, which zeros fill up. `None` if it has none.
    pub default: Option<Vec<u8>>,
    /// A number that is equal for the forms of one shader struct under different layouts.
    pub family: usize,
    pub packing: Packing,
    pub fields: Vec<HostField>,
    pub size: u32,
    pub alignment: u32,
    /// Whether the struct could be aligned for SIMD wherever it lies.
    pub may_align: bool,
    /// The element and offset of a final array of no fixed length.
    pub tail: Option<(HostType, u32)>,
    /// For an interface value: the types that it can be made from, with their ids.
    pub alternatives: Option<Vec<(u32, HostType)>>,
}

#[derive(Clone)]
pub struct HostField {
    pub declaration: Declaration,
    pub offset: u32,
    pub ty: HostType,
}

/// The Rust names of a struct and its fields.
pub struct StructNames {
    pub name: TypeName,
    pub fields: Vec<Ident>,
}

#[derive(Default)]
pub struct Types {
    pub structs: Vec<HostStruct>,
    pub glam: Option<Glam>,
    /// The referents of the pointers and handles so far.
    pub referents: BTreeSet<usize>,
    families: Vec<Family>,
    is_in_payload: bool,
}

/// The forms of one of the shader's structs.
struct Family {
    /// The compiler's identity of the struct, or `None` if it only holds vertex inputs.
    identity: Option<u32>,
    name: String,
    /// The indices of its structs.
    forms: Vec<usize>,
}

impl Types {
    pub fn new(glam: Option<Glam>) -> Self {
        Self { glam, ..Self::default() }
    }

    #[warn(clippy::wildcard_enum_match_arm)]
    pub fn host_type(&mut self, ty: &reflect::Type, reporter: &mut Reporter) -> HostType {
        match ty.shape {
            Shape::Scalar(scalar) => HostType::Scalar(scalar),
            Shape::Enum { scalar, index } => HostType::Enum(index, scalar),
            Shape::Vector(scalar, len) => HostType::Vector(scalar, len),
            Shape::Matrix { scalar, rows, columns, order, stride } => {
                let len = if order == MatrixOrder::RowMajor { columns } else { rows };
                let padding = stride / scalar.size() - len;
                HostType::Matrix { scalar, rows, columns, order, padding }
            }
            Shape::Array { ref element, len, stride } => {
                let len = len.unwrap_or(0);
                let element = self.element(element, stride, reporter);
                if let HostType::Padded { value: element, padding } = element {
                    return HostType::PaddedArray { element, len, padding };
                }
                HostType::Array(Box::new(element), len)
            }
            Shape::Struct(ref source) => self.structure(source, reporter),
            Shape::Interface(ref source) => self.interface_value(source, ty.size, reporter),
            Shape::Pointer(index) => {
                self.referents.insert(index);
                HostType::Pointer(index)
            }
            Shape::Handle(index) => {
                self.referents.insert(index);
                HostType::Handle(index)
            }
            _ => unreachable!("every shape is listed"),
        }
    }

    /// The type of an array's element, padded to its stride.
    pub fn element(
        &mut self,
        ty: &reflect::Type,
        stride: u32,
        reporter: &mut Reporter,
    ) -> HostType {
        let element = self.host_type(ty, reporter);
        let (value, scalar) = match element {
            _ if self.size(&element) == stride => return element,
            HostType::Scalar(scalar) | HostType::Enum(_, scalar) => {
                (HostType::Scalar(scalar), scalar)
            }
            HostType::Vector(scalar, _) => (element, scalar),
            // `Padded` holds only numbers.
            HostType::Pointer(_) => (HostType::Scalar(Scalar::U64), Scalar::U64),
            HostType::Handle(_) => (HostType::Vector(Scalar::U32, 2), Scalar::U32),
            _ => {
                let size = self.size(&element);
                let message =
                    format!("Rust has no array of {size}-byte elements {stride} bytes apart");
                reporter.error(None, message, None);
                return element;
            }
        };
        let padding = (stride - self.size(&value)) / scalar.size();
        HostType::Padded { value: Box::new(value), padding }
    }

    pub fn structure(&mut self, source: &reflect::Struct, reporter: &mut Reporter) -> HostType {
        let (mut fields, mut tail) = (Vec::new(), None);
        for reflect::Field { declaration, offset, ty, .. } in &source.fields {
            if let Shape::Array { element, len: None, stride } = &ty.shape {
                tail = Some((self.element(element, *stride, reporter), *offset));
            } else {
                let ty = self.host_type(ty, reporter);
                fields.push(HostField { declaration: declaration.clone(), offset: *offset, ty });
            }
        }
        let mut full_name = source.declaration.name.clone();
        if !source.arguments.is_empty() && !full_name.contains('<') {
            full_name = format!("{full_name}<{}>", source.arguments.join(", "));
        }
        let family = self.family(Some(source.identity), &full_name);
        let size = tail.as_ref().map_or(source.size, |&(_, offset)| offset);
        let (declaration, packing) = (source.declaration.clone(), self.packing(source.layout));
        self.add(HostStruct {
            scopes: declaration.scopes.clone(),
            default: source.default.clone(),
            declaration,
            full_name,
            family,
            packing,
            fields,
            size,
            alignment: 1,
            may_align: false,
            tail,
            alternatives: None,
        })
    }

    /// A struct of the type's id and the words of its value.
    fn interface_value(
        &mut self,
        source: &reflect::InterfaceValue,
        size: u32,
        reporter: &mut Reporter,
    ) -> HostType {
        let outer = std::mem::replace(&mut self.is_in_payload, true);
        let types = source.types.iter().map(|(id, ty)| (*id, self.host_type(ty, reporter)));
        let alternatives = Some(types.collect());
        self.is_in_payload = outer;

        let declare = |name: &str, doc: &str| {
            let mut declaration = Declaration::named(name);
            declaration.doc = Some(doc.into());
            declaration
        };
        let word = HostType::Scalar(Scalar::U32);
        let words = HostType::Array(Box::new(word.clone()), source.payload_size / 4);
        let id = declare("id", "Which type the value has.");
        let payload = declare("payload", "The value, under scalar layout.");
        let doc =
            "An interface value. It converts from each type in the module's `#[conformance]`.";
        let family = self.family(Some(source.identity), &source.name);
        self.add(HostStruct {
            declaration: declare(&source.name, doc),
            full_name: source.name.clone(),
            scopes: Vec::new(),
            default: Some(Vec::new()),
            family,
            packing: self.packing(source.layout),
            fields: vec![
                HostField { declaration: id, offset: 8, ty: word },
                HostField { declaration: payload, offset: 16, ty: words },
            ],
            size,
            alignment: 1,
            may_align: false,
            tail: None,
            alternatives,
        })
    }

    fn packing(&self, layout: Layout) -> Packing {
        if self.is_in_payload { Packing::Payload } else { Packing::Buffer(layout) }
    }

    /// A struct of vertex inputs, which is another form of any struct with its name.
    pub fn vertex(
        &mut self,
        declaration: Declaration,
        scopes: Vec<String>,
        fields: Vec<HostField>,
        size: u32,
        default: Option<Vec<u8>>,
    ) -> HostType {
        let (full_name, packing) = (declaration.name.clone(), Packing::Vertex);
        let family = self.family(None, &full_name);
        self.add(HostStruct {
            scopes,
            default,
            declaration,
            full_name,
            family,
            packing,
            fields,
            size,
            alignment: 1,
            may_align: false,
            tail: None,
            alternatives: None,
        })
    }

    /// The form of this struct that is already there, so that a constant adds none.
    pub fn existing(&self, source: &reflect::Struct) -> Option<HostType> {
        let is_form = |form: &HostStruct| {
            self.families[form.family].identity == Some(source.identity)
                && form.packing != Packing::Vertex
        };
        self.structs.iter().position(is_form).map(HostType::Struct)
    }

    fn family(&mut self, identity: Option<u32>, name: &str) -> usize {
        let found = self.families.iter().position(|known| match (identity, known.identity) {
            (Some(wanted), Some(identity)) => wanted == identity,
            _ => name == known.name,
        });
        found.unwrap_or_else(|| {
            self.families.push(Family { identity, name: name.into(), forms: Vec::new() });
            self.families.len() - 1
        })
    }

    fn add(&mut self, mut new: HostStruct) -> HostType {
        new.alignment = new.fields.iter().map(|field| self.alignment(&field.ty)).fold(1, u32::max);
        let end = new.fields.last().map_or(0, |last| last.offset + self.size(&last.ty));
        // These layouts align a struct as its `float4`s, and no other struct holds a vertex.
        new.may_align = new.size.is_multiple_of(SIMD_ALIGNMENT)
            && matches!(
                new.packing,
                Packing::Buffer(Layout::Std430 | Layout::Std140) | Packing::Vertex
            );
        let is_simd = |field| new.glam_type(field).is_some_and(|ty| ty.is_simd);
        if self.glam.is_some() && new.fields.iter().any(is_simd) {
            new.alignment = SIMD_ALIGNMENT;
        }
        new.size = new.size.max(end).next_multiple_of(new.alignment);

        fn shape(structure: &HostStruct) -> impl Iterator<Item = (&str, u32, &HostType)> {
            structure.fields.iter().map(|field| (&*field.declaration.name, field.offset, &field.ty))
        }
        let forms = &mut self.families[new.family].forms;
        let same = forms.iter().copied().find(|&index| {
            let old = &self.structs[index];
            (old.size, &old.tail) == (new.size, &new.tail)
                && (old.alignment, &old.default) == (new.alignment, &new.default)
                && shape(old).eq(shape(&new))
        });
        match same {
            Some(index) => {
                let old = &mut self.structs[index];
                old.packing = old.packing.min(new.packing);
                old.may_align &= new.may_align;
            }
            None => {
                forms.push(self.structs.len());
                self.structs.push(new);
            }
        }
        HostType::Struct(same.unwrap_or(self.structs.len() - 1))
    }

    pub fn size(&self, ty: &HostType) -> u32 {
        match *ty {
            HostType::Scalar(scalar) | HostType::Enum(_, scalar) => scalar.size(),
            HostType::Vector(scalar, len) => scalar.size() * len,
            HostType::Matrix { scalar, rows, columns, order, padding } => {
                let vectors = if order == MatrixOrder::RowMajor { rows } else { columns };
                scalar.size() * (rows * columns + vectors * padding)
            }
            HostType::Array(ref element, len) => self.size(element) * len,
            HostType::Padded { ref value, padding } => {
                self.size(value) + self.alignment(value) * padding
            }
            HostType::PaddedArray { ref element, len, padding } => {
                (self.size(element) + self.alignment(element) * padding) * len
            }
            HostType::Struct(index) => self.structs[index].size,
            HostType::Pointer(_) | HostType::Handle(_) => 8,
        }
    }

    /// Rust's alignment, which is that of the largest scalar unless a struct holds glam's SIMD types.
    pub fn alignment(&self, ty: &HostType) -> u32 {
        match ty {
            HostType::Scalar(scalar)
            | HostType::Enum(_, scalar)
            | HostType::Vector(scalar, _)
            | HostType::Matrix { scalar, .. } => scalar.size(),
            HostType::Array(element, _)
            | HostType::Padded { value: element, .. }
            | HostType::PaddedArray { element, .. } => self.alignment(element),
            HostType::Struct(index) => self.structs[*index].alignment,
            HostType::Pointer(_) => 8,
            HostType::Handle(_) => 4,
        }
    }

    /// The other forms of the same struct.
    pub fn siblings(&self, index: usize) -> impl Iterator<Item = usize> {
        let forms = &self.families[self.structs[index].family].forms;
        forms.iter().copied().filter(move |&other| other != index)
    }

    /// Names every struct, once all are known, and checks that Rust can lay each out.
    pub fn name_all(
        &self,
        qualifier: &Qualifier,
        scope: &mut Scope,
        (sharing, identities): (&mut Sharing, Vec<Identity>),
        reporter: &mut Reporter,
    ) -> Vec<StructNames> {
        let names = self.structs.iter().enumerate().zip(identities).map(
            |((index, structure), identity)| {
                let has_siblings = self.siblings(index).next().is_some();
                let suffix = if has_siblings { structure.packing.suffix() } else { "" };
                let slang = qualifier.prefix(&structure.declaration) + &structure.full_name;
                let (rust, at) =
                    (camel_case(&slang) + suffix, structure.declaration.location.as_ref());
                // A library that uses glam may have aligned its struct more than this place allows.
                let aligned = identity.aligned();
                let imported = if structure.may_align { sharing.find(&aligned) } else { None };
                let name = imported.or_else(|| sharing.find(&identity)).unwrap_or_else(|| {
                    let own =
                        if structure.alignment == SIMD_ALIGNMENT { aligned } else { identity };
                    sharing.name(own, || scope.declare(&rust, &slang, at, reporter))
                });
                self.check_overlap(structure, reporter);

                let mut own = Scope::default();
                let fields = structure.fields.iter().map(|HostField { declaration, .. }| {
                    let Declaration { name, location, .. } = declaration;
                    own.declare(&snake_case(name), name, location.as_ref(), reporter)
                });
                StructNames { name, fields: fields.collect() }
            },
        );
        names.collect()
    }

    /// Scalar layout can put a field where Rust pads the end of the one before.
    fn check_overlap(&self, structure: &HostStruct, reporter: &mut Reporter) {
        for [before, field] in structure.fields.array_windows() {
            if before.offset + self.size(&before.ty) > field.offset {
                let (name, before) = (&field.declaration.name, &before.declaration.name);
                let message = format!(
                    "`{name}` lies in what Rust needs as padding at the end of `{before}`; \
                     reorder the fields, or fill up `{before}`"
                );
                reporter.error(field.declaration.location.as_ref(), message, None);
            }
        }
    }
}
