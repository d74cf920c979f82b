//! The intermediate representation: typed SSA values in structured regions.
//!
//! Lowering makes a generic [`Module`]. Specialization makes a concrete one from it, which holds
//! only what the entry points and exports reach, and no [`Term::Symbolic`]. The
//! verifier lists the invariants of these and of the later [`IrForm`]s.

mod address_space;
mod builder;
mod call_graph;
mod capability;
mod derivative;
mod display;
mod dump;
mod function;
mod indirection;
mod interface;
mod intrinsic;
pub(crate) mod layout;
mod length;
mod ray;
mod reach;
mod semantic;
mod stage_modes;
mod term;
mod types;
mod verify;

pub(crate) use crate::base::number::*;
pub(crate) use crate::base::reflect::RayStorage;
pub(crate) use crate::base::{MatrixOrder, ShortList, Stage, Topology};
pub(crate) use address_space::AddressSpace;
pub(crate) use builder::*;
pub(crate) use call_graph::CallOrder;
pub(crate) use capability::{CallSite, Capability, InlinedCalls, Requirement};
pub(crate) use derivative::*;
pub(crate) use function::*;
pub(crate) use indirection::{Dereference, Heap, Indirection};
pub(crate) use interface::*;
pub(crate) use intrinsic::*;
pub(crate) use length::{Length, SpecializedSize};
pub(crate) use ray::{HitField, RayValue};
pub(crate) use reach::{Reach, Summaries};
pub(crate) use semantic::{Semantic, SystemValue, split_semantic};
pub(crate) use stage_modes::*;
pub(crate) use term::*;
pub(crate) use verify::IrForm;

use crate::base::source::Span;
use crate::base::{Arena, Name, Scalar, handle};

handle!(FunctionId);
handle!(StructId);
handle!(EnumId);
handle!(GlobalId);
handle!(TableId);
handle!(SlotId);

#[derive(Clone, Debug, Default)]
pub(crate) struct Module {
    pub terms: Terms,
    pub structs: Arena<StructId, Struct>,
    pub enums: Arena<EnumId, Enum>,
    /// Shader parameters come first and in the order of declaration, used or not, since their
    /// order gives the automatic binding numbers.
    pub globals: Arena<GlobalId, Global>,
    pub functions: Arena<FunctionId, Function>,
    pub tables: Arena<TableId, WitnessTable>,
    pub entry_points: Vec<EntryPoint>,
    /// What the entry points need for their declarations. One whose stage the profile lacks is here
    /// alone, and not among the `entry_points`.
    pub requirements: Vec<Requirement>,
    pub inlined_calls: InlinedCalls,
    /// The root module's functions that are marked `[HostCallable]`.
    pub callables: Vec<EntryPoint>,
    /// For the host: the root module's `static const` values, and the defaults of structs.
    pub constants: Vec<ExportedConstant>,
    /// The root module's non-generic structs, so that the host sees `public` ones that no buffer uses.
    pub public_structs: Vec<Ty>,
    /// Types that interface values from the host or from `createDynamicObject` can hold.
    pub conformances: Vec<Conformance>,
    /// In a generic module that differentiates: the rules for the intrinsics that it uses.
    pub partials: Vec<Partial>,
    /// From specialization until differentiation.
    pub derivatives: Derivatives,
    /// What its author calls a column is a row here, as in SPIR-V from GLSL. Reflection shows the
    /// author's matrices.
    pub has_transposed_matrices: bool,
    /// The bindings that the back end adds start no lower than this.
    pub first_extra_binding: u32,
    /// In a concrete module whose host must know it: what each type of pointer or handle leads to.
    pub indirections: Vec<Indirection>,
    /// Whether integers of 8 and 16 bits stay after legalization.
    pub keeps_narrow_integers: bool,
}

/// How a definition is named: for people, and for linking.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symbol {
    /// As the user wrote it, without scopes or generic arguments.
    pub name: Name,
    /// Unique in the program, and the same in every compilation of its module.
    pub mangled: Name,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Struct {
    pub symbol: Symbol,
    /// The base struct, if there is one, is the first field.
    pub fields: Vec<Field>,
    pub has_base: bool,
    /// It represents the values of an interface, and its fields mean nothing to the host.
    pub is_interface_value: bool,
    pub tag: Option<StructTag>,
    pub default: StructDefault,
    pub notes: Notes,
}

/// Marks a struct that later passes treat in a way of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StructTag {
    Optional,
    RayQuery,
    /// Users see it as one resource, such as a `Texture2D`. That resource is its first field.
    ResourceWrapper,
    /// Legalization has made it around contents that are no struct, since SPIR-V wants one.
    BufferWrapper,
    /// `Ptr`. Its first argument is what lies at the address.
    Pointer,
    /// Like `Pointer`, but a struct to users too, and aligned as one.
    PointerWrapper,
    DescriptorHandle,
    /// A `__DynamicResource`, which stands for a descriptor of any type.
    DynamicResource,
    InputPatch,
    OutputPatch,
    /// The output of a geometry shader.
    Stream(Topology),
}

/// What is known of the value of `S s = {};`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StructDefault {
    /// Each field has the default of its type.
    OfFields,
    /// An initializer or a constructor gives it, which has not folded to a constant.
    Unknown,
    Constant(Ty),
}

impl Struct {
    /// A struct without fields.
    pub fn new(symbol: Symbol) -> Self {
        Self {
            symbol,
            fields: Vec::new(),
            has_base: false,
            is_interface_value: false,
            tag: None,
            default: StructDefault::OfFields,
            notes: Notes::default(),
        }
    }

    /// Adds a field whose derivative has the same place in the `Differential`, as in a tuple.
    pub fn push_own_derivative(&mut self, field: Field) -> u32 {
        let index = self.fields.len() as u32;
        self.fields.push(Field { derivative: Some(index), ..field });
        index
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: Name,
    pub span: Span,
    pub ty: Ty,
    pub decorations: Decorations,
    /// The field of the struct's `Differential` that holds its derivative; `None` if it has none.
    pub derivative: Option<u32>,
    pub tag: Option<FieldTag>,
}

/// Says what a resource in a [`StructTag::ResourceWrapper`] is for. Each has a binding of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FieldTag {
    /// The count of an `AppendStructuredBuffer` or a `ConsumeStructuredBuffer`.
    Counter,
    /// The sampler of a `Sampler2D` or the like.
    CombinedSampler,
    /// The storage buffer that stands in for a `Buffer` or an `RWBuffer`.
    Texels,
    /// The texture that stands for a `SubpassInput`.
    Attachment,
    /// The layers of a `Texture2DMSArray`, which only some profiles bind as one texture.
    Layers,
    /// The counts and strides of an `Array2D` or the like.
    ArrayShape { axes: u32 },
}

impl Global {
    pub fn new(symbol: Symbol, ty: Ty, storage: Storage) -> Self {
        Self {
            symbol,
            ty,
            storage,
            initializer: None,
            specialized_size: None,
            decorations: Decorations::default(),
        }
    }
}

impl Module {
    /// What the global's initializer has folded to.
    pub fn initial_value(&self, id: GlobalId) -> Option<Ty> {
        self.functions[self.globals[id].initializer?].returned_constant()
    }
}

impl Field {
    pub fn new(name: Name, span: Span, ty: Ty) -> Self {
        Self { name, span, ty, decorations: Decorations::default(), derivative: None, tag: None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Enum {
    pub symbol: Symbol,
    pub scalar: Scalar,
    pub cases: Vec<EnumCase>,
    pub is_flags: bool,
    pub notes: Notes,
}

#[derive(Clone, Debug)]
pub(crate) struct EnumCase {
    pub name: Name,
    pub span: Span,
    pub value: i64,
    pub notes: Notes,
}

#[derive(Clone, Debug)]
pub(crate) struct Global {
    pub symbol: Symbol,
    /// The type of the value, not of its address.
    pub ty: Ty,
    pub storage: Storage,
    /// Takes the global's generic arguments and no parameters. For a `Private` global it runs once
    /// per thread, after those of the globals that it reads. For a specialization constant it
    /// folds to the default.
    pub initializer: Option<FunctionId>,
    /// For an array whose length depends on specialization constants.
    pub specialized_size: Option<Box<SpecializedSize>>,
    pub decorations: Decorations,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// Supplied by the host: resources, plain uniform data, or structs and arrays of both.
    Parameter,
    /// `static`
    Private,
    /// `groupshared`
    Workgroup,
    SpecializationConstant {
        id: Option<u32>,
    },
    /// A binding or a push constant. Legalization puts these in the place of every `Parameter`.
    Bound(SlotId, AddressSpace),
    Input(Port),
    /// In a mesh shader, an array with an element for each vertex or primitive.
    Output(Port),
    /// What a task shader writes, and its mesh shader reads.
    Payload,
    Ray(RayStorage),
}

/// Shows how a type meets an interface. Its terms may use the generic parameters of the struct or
/// extension that declares the conformance.
#[derive(Clone, Debug)]
pub(crate) struct WitnessTable {
    pub symbol: Symbol,
    pub subject: Ty,
    /// By the requirement's mangled name. An entry is an associated type or constant, a witness
    /// (of a base interface, or of an associated type's bound), or a [`Symbolic::Function`] with the
    /// table's arguments, to which a lookup appends the method's own. Entries that nothing looks up
    /// are left out.
    pub entries: Vec<(Name, Ty)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Conformance {
    /// A [`Symbolic::Existential`]; after specialization its struct, and there is no witness.
    pub interface: Ty,
    pub subject: Ty,
    pub witness: Ty,
    pub id: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct ExportedConstant {
    pub symbol: Symbol,
    /// Takes nothing and returns the value. The constant is left out if that does not fold.
    pub value: FunctionId,
    pub decorations: Decorations,
    pub role: ConstantRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ConstantRole {
    /// A `static const` variable.
    Declared,
    /// The [`StructDefault`] of its type.
    StructDefault,
}
