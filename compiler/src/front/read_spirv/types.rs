//! Types.

use rspirv::dr::Operand;
use rspirv::spirv::{Dim, Op, StorageClass, Word};

use super::annotations::Scope;
use super::decode::Instruction;
use super::problem::{Result, invalid, require, too_large, unsupported};
use super::{Item, Reader};
use crate::base::Scalar;
use crate::base::limits;
use crate::base::source::Span;
use crate::ir::{
    AddressSpace, Field, FieldTag, List, Module, Resource, Struct, StructTag, Term, TextureClass,
    TextureShape, Ty,
};

#[derive(Clone, Copy)]
pub(super) struct Type {
    pub ty: Ty,
    pub kind: Kind,
    pub scalars: u64,
    fields: u64,
    depth: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Void,
    Pointer,
    /// Variables can hold it.
    Sized,
    /// It ends in an array without a length.
    Unsized,
    /// A block that holds nothing but such an array. The IR type is that of the array.
    Elements,
}

impl Type {
    fn leaf(ty: Ty, kind: Kind) -> Self {
        Self { ty, kind, scalars: 1, fields: 0, depth: 0 }
    }
}

impl Reader<'_> {
    pub fn type_of(&self, id: Word) -> Result<Type> {
        match self.item(id)? {
            Item::Type(ty) => Ok(ty),
            _ => invalid(format!("%{id} is not a type")),
        }
    }

    /// A type that variables can hold.
    pub fn sized(&self, id: Word) -> Result<Ty> {
        match self.type_of(id)? {
            Type { ty, kind: Kind::Sized, .. } => Ok(ty),
            Type { kind: Kind::Pointer, .. } => {
                unsupported("wgpu cannot store a pointer, or choose between two")
            }
            _ => invalid(format!("the type %{id} has no size")),
        }
    }

    pub fn declare_type(&mut self, module: &mut Module, instruction: &Instruction) -> Result<Type> {
        let term = match instruction.op {
            Op::TypeVoid => return Ok(Type::leaf(Ty::VOID, Kind::Void)),
            Op::TypeBool => Term::Scalar(Scalar::Bool),
            Op::TypeInt | Op::TypeFloat => Term::Scalar(scalar(instruction)?),
            Op::TypeVector | Op::TypeMatrix => {
                let (part, len) =
                    (module.terms[self.sized(instruction.id(0)?)?], instruction.literal(1)?);
                require((2..=4).contains(&len), "it needs 2 to 4 parts")?;
                match (instruction.op, part) {
                    (Op::TypeVector, Term::Scalar(scalar)) => Term::Vector(scalar, len),
                    (Op::TypeMatrix, Term::Vector(scalar, rows)) if scalar.is_float() => {
                        Term::Matrix(scalar, len, rows)
                    }
                    _ => return invalid("it cannot have parts of that type"),
                }
            }
            Op::TypeArray | Op::TypeRuntimeArray => {
                return within_limits(self.array(module, instruction)?);
            }
            Op::TypeStruct => return within_limits(self.structure(module, instruction)?),
            Op::TypePointer => {
                check_class(storage_class(instruction)?)?;
                let pointee = self.type_of(instruction.id(1)?)?;
                return Ok(Type::leaf(
                    module.terms.pointer(pointee.ty, AddressSpace::Generic),
                    Kind::Pointer,
                ));
            }
            Op::TypeImage => Term::Resource(self.image(module, instruction)?),
            Op::TypeSampler => SAMPLER,
            Op::TypeSampledImage => self.combined_sampler(module, instruction)?,
            _ => return unsupported(""),
        };
        Ok(Type::leaf(module.terms.intern(term), Kind::Sized))
    }

    fn array(&mut self, module: &mut Module, instruction: &Instruction) -> Result<Type> {
        let id = instruction.id(0)?;
        let element = self.type_of(id)?;
        // An array of buffers is the only one whose elements may lack a size.
        let is_buffer = self.annotations.of(id).block.is_some();
        if !is_buffer {
            self.sized(id)?;
        }
        let (term, len, is_sized) = if instruction.op == Op::TypeArray {
            let len = self.integer(module, instruction.id(1)?)?;
            require(len > 0, "its length must be at least 1")?;
            (Term::Array(element.ty, len as u32), len as u64, element.kind == Kind::Sized)
        } else {
            (Term::RuntimeArray(element.ty), 1, false)
        };
        Ok(Type {
            ty: module.terms.intern(term),
            kind: if is_sized { Kind::Sized } else { Kind::Unsized },
            scalars: element.scalars.saturating_mul(len),
            fields: element.fields,
            depth: element.depth + 1,
        })
    }

    fn structure(&mut self, module: &mut Module, instruction: &Instruction) -> Result<Type> {
        let (id, count) = (instruction.result, instruction.operands.len());
        let (mut whole, mut fields, mut names) =
            (Type::leaf(Ty::VOID, Kind::Sized), Vec::new(), Scope::default());
        for index in 0..count {
            let member_id = instruction.id(index)?;
            let member = self.type_of(member_id)?;
            if index + 1 < count || member.kind != Kind::Unsized {
                self.sized(member_id)?;
            }
            whole.kind = member.kind;
            whole.scalars += member.scalars;
            whole.fields += member.fields + 1;
            whole.depth = whole.depth.max(member.depth + 1);
            let annotation = self.annotations.of_member(id, index as u32);
            let name = self
                .session
                .names
                .intern(&names.unique(annotation.name, || format!("field{index}")));
            let decorations = self.placement(member_id, annotation)?;
            fields.push(Field { decorations, ..Field::new(name, instruction.span, member.ty) });
        }
        let annotation = self.annotations.of(id);
        if let ([only], Some(_)) = (&fields[..], annotation.block)
            && let (Term::RuntimeArray(_), Some(0)) =
                (module.terms[only.ty], only.decorations.offset)
        {
            return Ok(Type { ty: only.ty, kind: Kind::Elements, ..whole });
        }
        let symbol = if fields.iter().any(|field| field.decorations.offset.is_some()) {
            // Slangc adds the layout to the name.
            let plain = ["_std140", "_std430", "_natural"]
                .iter()
                .find_map(|suffix| annotation.name.strip_suffix(suffix));
            let name =
                self.struct_names.unique(plain.unwrap_or(annotation.name), || "Struct".into());
            self.symbol(&name, instruction.span)
        } else {
            self.inner_symbol(instruction, "Struct")
        };
        let id = module.structs.push(Struct { fields, ..Struct::new(symbol) });
        Ok(Type { ty: module.terms.intern(Term::Struct(id, List::EMPTY)), ..whole })
    }

    /// Whether it holds depths, and its format, are for its variable to say.
    fn image(&self, module: &mut Module, instruction: &Instruction) -> Result<Resource> {
        let scalar = match module.terms[self.sized(instruction.id(0)?)?] {
            Term::Scalar(scalar) if scalar != Scalar::Bool => scalar,
            _ => return invalid("its texels must be made of numbers"),
        };
        let Some(&Operand::Dim(dim)) = instruction.operands.get(1) else {
            return invalid("it has no `Dim`");
        };
        let (is_array, is_multisampled) =
            (instruction.literal(3)? != 0, instruction.literal(4)? != 0);
        let is_storage = instruction.literal(5)? == 2;
        let shape = match (dim, is_array, is_multisampled) {
            (Dim::Dim1D, false, false) => TextureShape::D1,
            (Dim::Dim1D, true, false) => TextureShape::D1Array,
            (Dim::Dim2D, false, false) => TextureShape::D2,
            (Dim::Dim2D, true, false) => TextureShape::D2Array,
            (Dim::Dim2D, false, true) if !is_storage => TextureShape::D2Multisampled,
            (Dim::Dim3D, false, false) => TextureShape::D3,
            (Dim::DimCube, false, false) if !is_storage => TextureShape::Cube,
            (Dim::DimCube, true, false) if !is_storage => TextureShape::CubeArray,
            (Dim::DimBuffer, ..) => return unsupported("wgpu has no texel buffers"),
            (Dim::DimSubpassData, ..) => return unsupported("wgpu has no subpasses"),
            _ => return unsupported("wgpu has no texture of this shape"),
        };
        let class = if is_storage { TextureClass::ReadWrite } else { TextureClass::Sampled };
        Ok(Resource::Texture { shape, class, element: module.terms.vector(scalar, 4) })
    }

    /// A struct like the library's `Sampler2D`.
    fn combined_sampler(&mut self, module: &mut Module, instruction: &Instruction) -> Result<Term> {
        let image = self.sized(instruction.id(0)?)?;
        let is_sampled = matches!(
            module.terms[image],
            Term::Resource(Resource::Texture { class: TextureClass::Sampled, .. })
        );
        require(is_sampled, "it needs an image that can be sampled")?;
        let mut field = |name, ty| Field::new(self.session.names.intern(name), Span::NONE, ty);
        let sampler = field("sampler", module.terms.intern(SAMPLER));
        let fields = vec![
            field("__image", image),
            Field { tag: Some(FieldTag::CombinedSampler), ..sampler },
        ];
        let symbol = self.symbol("SampledImage", Span::NONE);
        let wrapper =
            Struct { fields, tag: Some(StructTag::ResourceWrapper), ..Struct::new(symbol) };
        Ok(Term::Struct(module.structs.push(wrapper), List::EMPTY))
    }

    /// The type inside all arrays.
    pub fn innermost(&self, id: Word) -> Result<&Instruction> {
        let ty = self.binary.definition(id)?;
        match ty.op {
            Op::TypeArray | Op::TypeRuntimeArray => self.innermost(ty.id(0)?),
            _ => Ok(ty),
        }
    }
}

/// SPIR-V has one type of sampler. Its uses show whether it compares.
pub(super) const SAMPLER: Term = Term::Resource(Resource::Sampler { comparison: false });

fn scalar(instruction: &Instruction) -> Result<Scalar> {
    let (bits, is_float) = (instruction.literal(0)?, instruction.op == Op::TypeFloat);
    let is_wanted = |scalar: &Scalar| match instruction.operands.get(1) {
        None => is_float && scalar.is_float(),
        Some(Operand::LiteralBit32(0)) => scalar.is_unsigned_integer(),
        Some(Operand::LiteralBit32(1)) => scalar.is_signed_integer(),
        _ => false,
    };
    match Scalar::ALL.into_iter().find(|scalar| 8 * scalar.size() == bits && is_wanted(scalar)) {
        Some(scalar) => Ok(scalar),
        None => unsupported("there is no such type of number"),
    }
}

fn within_limits(ty: Type) -> Result<Type> {
    if ty.scalars > limits::SCALARS || ty.fields > limits::FIELDS || ty.depth > limits::TYPE_DEPTH {
        return too_large("the type is too large, or nests too deeply");
    }
    Ok(ty)
}

/// Of a pointer type or a variable.
pub(super) fn storage_class(instruction: &Instruction) -> Result<StorageClass> {
    match instruction.operands.first() {
        Some(&Operand::StorageClass(class)) => Ok(class),
        _ => invalid("it needs a pointer"),
    }
}

fn check_class(class: StorageClass) -> Result<()> {
    use StorageClass::*;
    match class {
        UniformConstant | Input | Uniform | Output | Workgroup | Private | Function
        | PushConstant | StorageBuffer => Ok(()),
        // Only `OpImageTexelPointer` gives such a pointer, and its refusal says more.
        Image => Ok(()),
        _ => unsupported(format!("wgpu has no storage class `{class:?}`")),
    }
}

/// The integer type of the same size with this signedness.
pub(super) fn with_sign(scalar: Scalar, is_signed: bool) -> Scalar {
    let is_wanted = |other: &Scalar| {
        other.is_integer()
            && other.size() == scalar.size()
            && other.is_signed_integer() == is_signed
    };
    Scalar::ALL.into_iter().find(is_wanted).unwrap_or(scalar)
}
