//! Variables outside functions.

use rspirv::dr::Operand;
use rspirv::spirv::{ImageFormat, Op, StorageClass, Word};

use super::annotations::{Annotation, identifier};
use super::decode::Instruction;
use super::problem::{Result, invalid, require, unsupported};
use super::types::storage_class;
use super::{Item, Reader, body};
use crate::base::image_format;
use crate::ir::{
    Coherence, DeclaredFormat, Decorations, ExplicitBinding, Global, Module, Storage, Term, Ty,
};

impl Reader<'_> {
    /// Inputs and outputs become private variables, which each entry point fills or empties.
    pub fn variable(&mut self, module: &mut Module, instruction: &Instruction) -> Result<Item> {
        self.type_of(instruction.result_type)?;
        let pointee = self.binary.pointee(instruction.result_type)?;
        let class = storage_class(instruction)?;
        require(
            class == storage_class(self.binary.definition(instruction.result_type)?)?,
            "its type has another storage class",
        )?;
        use StorageClass::*;
        let storage = match class {
            Input | Output | Private => Storage::Private,
            Workgroup if self.annotations.of(pointee).block.is_some() => {
                return unsupported("in wgpu, variables of a workgroup cannot share their memory");
            }
            Workgroup => Storage::Workgroup,
            Uniform | StorageBuffer | PushConstant | UniformConstant => {
                let mut global = self.resource(module, instruction, pointee, class)?;
                if let Some(shared) = self.shared_buffer(module, instruction, &global) {
                    return Ok(Item::Alias(shared));
                }
                // Another binding may write to this memory, so each access must go there.
                if self.annotations.of(instruction.result).is_aliased {
                    global.decorations.coherence = Coherence::Volatile;
                }
                return Ok(Item::Variable(module.globals.push(global)));
            }
            _ => return invalid("it has a storage class that no global can have"),
        };
        let ty = self.sized(pointee)?;
        require(class == Private || module.is_plain_data(ty), "it cannot hold images or samplers")?;
        let mut global = Global::new(self.inner_symbol(instruction, "variable"), ty, storage);
        if storage == Storage::Workgroup {
            global.decorations.coherence = self.annotations.of(instruction.result).coherence;
        }
        if let Ok(initial) = instruction.id(1) {
            if storage == Storage::Private {
                global.initializer =
                    Some(body::initializer(self, module, global.symbol, initial, ty)?);
            } else {
                // wgpu zeroes the memory of a workgroup.
                require(
                    self.binary.definition(initial)?.op == Op::ConstantNull,
                    "it can only start as zero",
                )?;
            }
        }
        Ok(Item::Variable(module.globals.push(global)))
    }

    fn resource(
        &mut self,
        module: &mut Module,
        instruction: &Instruction,
        pointee: Word,
        class: StorageClass,
    ) -> Result<Global> {
        let (annotation, span) = (self.annotations.of(instruction.result), instruction.span);
        let inner = self.binary.definition(self.innermost(pointee)?.result)?;
        let whole = self.type_of(pointee)?.ty;
        let (ty, mut decorations) = if class == StorageClass::UniformConstant {
            (whole, self.texture_decorations(inner, annotation)?)
        } else {
            let (buffer, decorations) = self.buffer(module, inner, class, annotation)?;
            (self.with_element(module, pointee, buffer)?, decorations)
        };
        let set = annotation.set.unwrap_or(0);
        let mut fallback = "push_constants".to_owned();
        if class == StorageClass::PushConstant {
            require(inner.result == pointee, "a push constant cannot be an array")?;
            decorations.push_constant = true;
        } else {
            let Some(binding) = annotation.binding else { return invalid("it has no `Binding`") };
            if set.max(binding) > u16::MAX.into() {
                return unsupported("its set or binding is above 65535");
            }
            decorations.binding =
                Some(ExplicitBinding { set, binding, register_class: None, span });
            fallback = format!("set{set}_binding{binding}");
        }
        // In GLSL a block may have no name but that of its type.
        let is_block = inner.op == Op::TypeStruct;
        let type_name =
            if is_block { identifier(self.annotations.of(inner.result).name) } else { None };
        let name = self.resource_names.unique(annotation.name, || type_name.unwrap_or(fallback));
        Ok(Global { decorations, ..Global::new(self.symbol(&name, span), ty, Storage::Parameter) })
    }

    /// The same arrays around another type.
    fn with_element(&self, module: &mut Module, id: Word, element: Ty) -> Result<Ty> {
        let definition = self.binary.definition(id)?;
        if definition.op == Op::TypeStruct {
            return Ok(element);
        }
        let inner = self.with_element(module, definition.id(0)?, element)?;
        let len = module.terms.element_count(self.type_of(id)?.ty);
        Ok(module
            .terms
            .intern(len.map_or(Term::RuntimeArray(inner), |len| Term::Array(inner, len))))
    }

    /// What Slang source would say in attributes.
    fn texture_decorations(
        &mut self,
        ty: &Instruction,
        variable: Annotation,
    ) -> Result<Decorations> {
        let mut decorations = Decorations::default();
        let image = match ty.op {
            Op::TypeSampler => return Ok(decorations),
            Op::TypeImage => ty,
            Op::TypeSampledImage => self.binary.definition(ty.id(0)?)?,
            _ => return unsupported("in wgpu, uniform data lies in a block"),
        };
        if image.literal(5)? == 2 {
            // Without a format it gets one as in Slang, and wgpu refuses a texture of any other.
            if let Some(&Operand::ImageFormat(format)) = image.operands.get(6) {
                decorations.format = declared_format(format).map(|format| (format, image.span));
            }
            decorations.coherence = variable.coherence;
            decorations.access = variable.access;
        } else {
            decorations.is_depth = image.literal(2)? == 1;
        }
        Ok(decorations)
    }
}

fn declared_format(format: ImageFormat) -> Option<DeclaredFormat> {
    match format {
        ImageFormat::R64ui => Some(DeclaredFormat::R64Uint),
        ImageFormat::R64i => Some(DeclaredFormat::R64Sint),
        _ => image_format::from_spirv(format).map(DeclaredFormat::Known),
    }
}
