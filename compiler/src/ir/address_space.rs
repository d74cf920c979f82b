//! The kinds of memory that a pointer can lead into.

use super::{BuiltIn, Port, RayStorage, Storage, Term, Terms, Ty};

/// A pointer keeps its space through fields and elements. A pointer in any space can stand where a
/// [`Generic`](Self::Generic) one is expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AddressSpace {
    /// Not known yet. Lowering gives this to every pointer, since an `inout` parameter can lead
    /// anywhere. Simplification infers the rest as it inlines, except for the contents of buffers,
    /// which have a space once their handles are resolved.
    Generic,
    /// A local variable.
    Function,
    /// A global of which each thread has its own copy.
    Private,
    Workgroup,
    Uniform,
    /// A storage buffer that is bound to a slot.
    Storage,
    PushConstant,
    /// A bound texture, sampler or acceleration structure, which only intrinsics access.
    Handle,
    /// A specialization constant, which can only be loaded whole.
    Constant,
    Input,
    Output,
    /// What a task shader hands to its mesh shader.
    Payload,
    /// What a device address leads to.
    Physical,
    /// The data of a shader in the table of a ray-tracing pipeline.
    ShaderRecord,
    Ray(RayStorage),
}

impl AddressSpace {
    /// Whether each thread has its own copy.
    pub fn is_of_one_thread(self) -> bool {
        matches!(self, Self::Function | Self::Private | Self::Ray(_))
    }
}

impl Storage {
    pub fn address_space(self) -> AddressSpace {
        match self {
            Self::Parameter => AddressSpace::Generic,
            // The grid is kept in a variable until the task shader ends and launches it.
            Self::Private | Self::Output(Port::BuiltIn(BuiltIn::MeshGrid)) => AddressSpace::Private,
            Self::Workgroup => AddressSpace::Workgroup,
            Self::SpecializationConstant { .. } => AddressSpace::Constant,
            Self::Bound(_, space) => space,
            Self::Input(_) => AddressSpace::Input,
            Self::Output(_) => AddressSpace::Output,
            Self::Payload => AddressSpace::Payload,
            Self::Ray(storage) => AddressSpace::Ray(storage),
        }
    }
}

impl Terms {
    pub fn pointer(&mut self, pointee: Ty, space: AddressSpace) -> Ty {
        self.intern(Term::Pointer(pointee, space))
    }

    #[inline(always)]
    pub fn pointee(&self, ty: Ty) -> Option<Ty> {
        match self[ty] {
            Term::Pointer(pointee, _) => Some(pointee),
            _ => None,
        }
    }

    /// `None` if the type is no pointer.
    #[inline(always)]
    pub fn address_space(&self, ty: Ty) -> Option<AddressSpace> {
        match self[ty] {
            Term::Pointer(_, space) => Some(space),
            _ => None,
        }
    }

    /// The type `pointer`, moved into the address space of the pointer type `base`.
    pub fn in_space_of(&mut self, pointer: Ty, base: Ty) -> Ty {
        match (self[pointer], self[base]) {
            (Term::Pointer(pointee, old), Term::Pointer(_, new)) if old != new => {
                self.pointer(pointee, new)
            }
            _ => pointer,
        }
    }

    /// Whether a value of the type `given` can stand where one of `expected` is wanted.
    pub fn is_assignable(&self, given: Ty, expected: Ty) -> bool {
        match self[expected] {
            Term::Pointer(pointee, AddressSpace::Generic) => self.pointee(given) == Some(pointee),
            _ => given == expected,
        }
    }
}
