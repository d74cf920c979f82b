//! A `T*` is a struct around its bits everywhere else, but assembly sees SPIR-V's own pointer.

use rspirv::spirv::{Capability, Op, StorageClass, Word};

use super::Assembled;
use crate::back::spirv::function::Body;
use crate::base::Scalar;
use crate::ir::{Term, Ty};

impl Body<'_, '_> {
    /// What a `Ptr` leads to. `None` for any other type.
    pub(super) fn pointee_of(&self, ty: Ty) -> Option<Ty> {
        let module = self.writer.module;
        let Term::Struct(id, _) = module.terms[ty] else { return None };
        let indirection = module.indirections.iter().find(|known| known.owner == id)?;
        module.structs[id].is_pointer().then_some(indirection.target)
    }

    /// SPIR-V's type for a `Ptr`. `None` for any other type.
    pub(super) fn physical_type(&mut self, ty: Ty) -> Assembled<Option<Word>> {
        let Some(pointee) = self.pointee_of(ty) else { return Ok(None) };
        let (writer, class) = (&mut *self.writer, StorageClass::PhysicalStorageBuffer);
        let terms = &writer.module.terms;
        if !matches!(terms[pointee], Term::Scalar(_) | Term::Vector(..))
            || terms.scalar_of(pointee) == Some(Scalar::Bool)
        {
            return Err("assembly takes only a pointer to a number, or to a vector of them".into());
        }
        writer.capability(Capability::PhysicalStorageBufferAddresses);
        writer.allow_narrow_scalars(pointee, class);
        let pointee = writer.ty(pointee);
        Ok(Some(writer.pointer(class, pointee)))
    }

    /// Leaves a value of any other type than a `Ptr` as it is.
    pub(super) fn bits_as_pointer(&mut self, value: Word, ty: Ty) -> Assembled<Word> {
        let Some(pointer) = self.physical_type(ty)? else { return Ok(value) };
        let long = self.writer.ty(Ty::scalar(Scalar::U64));
        let bits = self.apply(Op::CompositeExtract, long, &[value, 0]);
        Ok(self.apply(Op::ConvertUToPtr, pointer, &[bits]))
    }

    /// Leaves a value of any other type than a `Ptr` as it is.
    pub(super) fn pointer_as_bits(&mut self, value: Word, ty: Ty) -> Word {
        if self.pointee_of(ty).is_none() {
            return value;
        }
        let (long, ty) = (self.writer.ty(Ty::scalar(Scalar::U64)), self.writer.ty(ty));
        let bits = self.apply(Op::ConvertPtrToU, long, &[value]);
        self.apply(Op::CompositeConstruct, ty, &[bits])
    }
}
