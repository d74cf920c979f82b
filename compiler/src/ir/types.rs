//! Questions about concrete types and constants.

use super::{Coherence, Field, Module, Resource, StructTag, Symbolic, Term, Terms, Ty};
use crate::base::{Scalar, Set};

impl Terms {
    /// The scalar of a scalar, vector or matrix type.
    pub fn scalar_of(&self, ty: Ty) -> Option<Scalar> {
        match self[ty] {
            Term::Scalar(scalar) | Term::Vector(scalar, _) | Term::Matrix(scalar, ..) => {
                Some(scalar)
            }
            _ => None,
        }
    }

    /// A scalar, vector or matrix type with another scalar in the same shape.
    pub fn with_scalar(&mut self, ty: Ty, scalar: Scalar) -> Ty {
        match self[ty] {
            Term::Vector(_, len) => self.intern(Term::Vector(scalar, len)),
            Term::Matrix(_, rows, columns) => self.intern(Term::Matrix(scalar, rows, columns)),
            _ => Ty::scalar(scalar),
        }
    }

    pub fn vector(&mut self, scalar: Scalar, len: u32) -> Ty {
        self.intern(Term::Vector(scalar, len))
    }

    pub fn array(&mut self, element: Ty, len: u32) -> Ty {
        self.intern(Term::Array(element, len))
    }

    /// What indexing an array, a vector or a matrix gives.
    pub fn element_type(&mut self, ty: Ty) -> Option<Ty> {
        match self[ty] {
            Term::Array(element, _) | Term::RuntimeArray(element) => Some(element),
            Term::Vector(scalar, _) => Some(Ty::scalar(scalar)),
            Term::Matrix(scalar, _, columns) => Some(self.vector(scalar, columns)),
            _ => None,
        }
    }

    /// The length of a sized array or a vector, or the rows of a matrix.
    pub fn element_count(&self, ty: Ty) -> Option<u32> {
        match self[ty] {
            Term::Array(_, len) | Term::Vector(_, len) | Term::Matrix(_, len, _) => Some(len),
            _ => None,
        }
    }

    /// How many numbers a scalar, vector or matrix has.
    pub fn lane_count(&self, ty: Ty) -> Option<u32> {
        match self[ty] {
            Term::Scalar(_) => Some(1),
            Term::Vector(_, len) => Some(len),
            Term::Matrix(_, rows, columns) => Some(rows * columns),
            _ => None,
        }
    }

    /// A float constant, rounded to the type's width.
    pub fn float(&mut self, scalar: Scalar, value: f64) -> Ty {
        self.intern(Term::Number(scalar, super::round_float(scalar, value).to_bits()))
    }

    /// The zero of a type: a [`Term::Number`] for a scalar, else a [`Term::Zero`].
    pub fn zero(&mut self, ty: Ty) -> Ty {
        match self[ty] {
            Term::Scalar(scalar) => self.intern(Term::Number(scalar, 0)),
            _ => self.intern(Term::Zero(ty)),
        }
    }

    /// Whether the constant holds no infinity and no NaN.
    pub fn is_finite(&self, constant: Ty) -> bool {
        self.is_finite_apart_from(constant, &mut Set::default())
    }

    /// Constants that each hold the last one twice would otherwise take exponential time.
    fn is_finite_apart_from(&self, constant: Ty, seen: &mut Set<Ty>) -> bool {
        match self[constant] {
            Term::Number(scalar, bits) => !scalar.is_float() || f64::from_bits(bits).is_finite(),
            Term::Composite(_, parts) => self[parts].iter().all(|&part| {
                matches!(self[part], Term::Composite(..)) && !seen.insert(part)
                    || self.is_finite_apart_from(part, seen)
            }),
            _ => true,
        }
    }

    pub fn is_zero(&self, constant: Ty) -> bool {
        matches!(self[constant], Term::Zero(_) | Term::Number(_, 0))
    }

    /// The constant with these parts.
    pub fn composite(&mut self, ty: Ty, parts: &[Ty]) -> Ty {
        if parts.iter().all(|&part| self.is_zero(part)) {
            return self.zero(ty);
        }
        let parts = self.list(parts);
        self.intern(Term::Composite(ty, parts))
    }

    /// The value of an integer or bool constant.
    pub fn as_integer(&self, constant: Ty) -> Option<i64> {
        match self[constant] {
            Term::Number(scalar, bits) if !scalar.is_float() => Some(bits as i64),
            Term::Zero(ty) if matches!(self[ty], Term::Scalar(s) if !s.is_float()) => Some(0),
            _ => None,
        }
    }

    pub fn type_of_constant(&mut self, constant: Ty) -> Ty {
        match self[constant] {
            Term::Number(scalar, _) => Ty::scalar(scalar),
            Term::Composite(ty, _) | Term::Zero(ty) => ty,
            Term::Text(_) => self.intern(Term::String),
            Term::Symbolic(Symbolic::Function(..)) => self.symbolic(Symbolic::FunctionType),
            _ => Ty::VOID,
        }
    }
}

impl Module {
    /// The fields of a struct type; none for any other type.
    pub fn fields(&self, ty: Ty) -> &[Field] {
        match self.terms[ty] {
            Term::Struct(id, _) => &self.structs[id].fields,
            _ => &[],
        }
    }

    /// Whether the type is a struct with this tag.
    pub fn has_tag(&self, ty: Ty, tag: StructTag) -> bool {
        matches!(self.terms[ty], Term::Struct(id, _) if self.structs[id].tag == Some(tag))
    }

    /// How many fields, elements or rows a type has; `None` if it has no parts, or no fixed number.
    pub fn part_count(&self, ty: Ty) -> Option<u32> {
        match self.terms[ty] {
            Term::Struct(id, _) => Some(self.structs[id].fields.len() as u32),
            _ => self.terms.element_count(ty),
        }
    }

    /// The type of a field, element or row.
    pub fn part_type(&mut self, ty: Ty, index: u32) -> Ty {
        match self.terms[ty] {
            Term::Struct(id, _) => self.structs[id].fields[index as usize].ty,
            _ => self.terms.element_type(ty).expect("the type has parts"),
        }
    }

    /// A field, element or row of a constant.
    pub fn constant_part(&mut self, constant: Ty, index: u32) -> Ty {
        match self.terms[constant] {
            Term::Composite(_, parts) => self.terms[parts][index as usize],
            Term::Zero(ty) => {
                let part = self.part_type(ty, index);
                self.terms.zero(part)
            }
            _ => unreachable!("the constant has parts"),
        }
    }

    /// Whether the test holds for the type, or for one in its fields and array elements.
    pub fn contains(&self, ty: Ty, test: &impl Fn(Term) -> bool) -> bool {
        let term = self.terms[ty];
        test(term)
            || match term {
                Term::Array(element, _) | Term::RuntimeArray(element) => {
                    self.contains(element, test)
                }
                Term::Struct(id, _) => {
                    self.structs[id].fields.iter().any(|field| self.contains(field.ty, test))
                }
                _ => false,
            }
    }

    /// The strongest that any field in the type asks for. It does not look into resources.
    pub fn coherence_inside(&self, ty: Ty) -> Coherence {
        if let Term::Array(element, _) | Term::RuntimeArray(element) = self.terms[ty] {
            return self.coherence_inside(element);
        }
        let of_field =
            |field: &Field| field.decorations.coherence.max(self.coherence_inside(field.ty));
        self.fields(ty).iter().map(of_field).max().unwrap_or_default()
    }

    /// Whether anything is declared `globallycoherent` or `volatile`.
    pub fn has_coherent_memory(&self) -> bool {
        let globals = self.globals.iter().map(|(_, global)| &global.decorations);
        let fields = self.structs.iter().flat_map(|(_, declared)| &declared.fields);
        let params = self.entry_points.iter().flat_map(|entry| &entry.params);
        globals
            .chain(fields.map(|field| &field.decorations))
            .chain(params.map(|param| &param.decorations))
            .any(|decorations| decorations.coherence != Coherence::Ordinary)
    }

    pub fn holds_resource(&self, ty: Ty) -> bool {
        self.contains(ty, &|term| matches!(term, Term::Resource(_)))
    }

    /// Whether the type is made of numbers alone, and has a size.
    pub fn is_plain_data(&self, ty: Ty) -> bool {
        !self.contains(ty, &|term| {
            matches!(
                term,
                Term::Resource(_)
                    | Term::String
                    | Term::Pointer(..)
                    | Term::RuntimeArray(_)
                    | Term::CooperativeMatrix(_)
            )
        })
    }
}

impl Resource {
    /// The same kind of resource over other terms.
    pub fn map_terms(self, mut map: impl FnMut(Ty) -> Ty) -> Self {
        match self {
            Self::Buffer { kind, contents, layout } => {
                Self::Buffer { kind, contents: map(contents), layout: map(layout) }
            }
            Self::Texture { shape, class, element } => {
                Self::Texture { shape, class, element: map(element) }
            }
            Self::Sampler { .. } | Self::AccelerationStructure | Self::RayQuery | Self::Bound => {
                self
            }
        }
    }
}
