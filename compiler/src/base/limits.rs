//! Bounds on the input, far above real use. Past one, the answer is an error and not a crash or a
//! hang. The bounds on effort and on messages, at the end, give no error.

/// A bound on recursion. In WebAssembly the compiler runs on the program's stack, of 1 MiB by
/// default, and a level of nesting takes up to 4 KiB in a debug build.
const fn depth(native: u32, web: u32) -> u32 {
    if cfg!(target_family = "wasm") { web } else { native }
}

/// The bytes of all sources of a compilation.
pub(crate) const SOURCE_BYTES: usize = 16 << 20;
/// The tokens that the preprocessor handles for one file, with its includes and macro expansions.
pub(crate) const TOKENS: usize = 2 << 20;
pub(crate) const INCLUDE_DEPTH: u32 = depth(200, 64);
/// Macro calls in the arguments of macro calls.
pub(crate) const MACRO_DEPTH: u32 = depth(256, 64);
/// The depth of a syntax tree. Each operator in a chain such as `a + b + c` adds a level.
pub(crate) const NESTING: u32 = depth(2048, 128);
/// The tokens that the parser looks at to choose between two forms, which keeps it linear.
pub(crate) const LOOKAHEAD: usize = 1024;
/// The unpaired braces of a file for which the parser seeks a place. Each search reads the file.
pub(crate) const BRACE_REPAIRS: usize = 16;
/// The errors that one compilation shows.
pub(crate) const ERRORS: usize = 200;
/// The errors and warnings after which the compiler stops looking. Many are never shown.
pub(crate) const REPORTS: usize = 8 * ERRORS;
/// After so many errors, unknown names get no suggestion: each takes a look at every known name.
pub(crate) const SUGGESTIONS: usize = 50;
/// The compiler's own stack, which must hold every phase at [`NESTING`] levels. Only the
/// pages that are used cost memory, but all of it counts against a limit on address space.
pub(crate) const STACK_BYTES: usize = 96 << 20;
/// The part of it that definitions may take which each need the next, deep inside an expression.
pub(crate) const DEPENDENCY_STACK_BYTES: usize = depth(32 << 20, 384 << 10) as usize;
/// Functions that each call the next.
pub(crate) const CALL_DEPTH: u32 = 1 << 14;
/// Generic instances that each ask for the next.
pub(crate) const INSTANCE_DEPTH: u32 = 1024;
/// The instances of generic functions and structs.
pub(crate) const INSTANCES: usize = 1 << 16;
/// The types and values in the generic arguments of an instance, with those in their arguments.
pub(crate) const TERM_SIZE: u32 = 4096;
/// The same, for a type in an interface value.
pub(crate) const CANDIDATE_SIZE: u32 = 128;
/// The types, or combinations of types, that one use of interface values chooses between.
pub(crate) const DISPATCH_CASES: usize = 4096;
/// The data that shares room in an interface value.
pub(crate) const PAYLOAD_BYTES: u32 = 16 << 10;
/// The scalars in one type.
pub(crate) const SCALARS: u64 = 1 << 28;
/// The fields of a struct, with those of its fields.
pub(crate) const FIELDS: u64 = 1 << 17;
/// The instructions that instantiation may make, and those that inlining and unrolling may visit.
pub(crate) const INSTRUCTIONS: usize = 2 << 20;
/// The iterations of one `[ForceUnroll]` loop.
pub(crate) const UNROLLED_ITERATIONS: u32 = 4096;
/// The iterations, with those of the loops around, for which reverse mode records a value.
pub(crate) const TAPE_ENTRIES: u32 = 1 << 16;
/// The bytes of one variable that is not in a buffer.
pub(crate) const VARIABLE_BYTES: u32 = 16 << 20;
/// Declarations whose types or values each need the next one's.
pub(crate) const DEPENDENCY_DEPTH: u32 = depth(1024, 128);
/// The structs and interfaces that a type inherits from, directly or not.
pub(crate) const ANCESTORS: usize = 256;
/// Structs inside structs.
pub(crate) const STRUCT_DEPTH: u32 = depth(512, 64);
/// Generic arguments inside generic arguments.
pub(crate) const TYPE_DEPTH: u16 = depth(512, 64) as u16;
/// The parts of a type that depend on generic parameters, each as often as it occurs.
pub(crate) const OPEN_TYPE_SIZE: u16 = 4096;
/// The terms of a generic value argument such as `N * M + 1`, multiplied out.
pub(crate) const POLYNOMIAL_TERMS: usize = 256;
/// The elements of an array that an initializer list fills.
pub(crate) const LIST_LENGTH: i64 = 1 << 20;
/// The parts that all initializers together fill in, in units of one array element.
pub(crate) const FILLED_PARTS: usize = 2 << 20;
/// The instructions in the copies of deferred statements, of which each way out of a block has one.
pub(crate) const DEFERRED_INSTRUCTIONS: usize = 1 << 19;
/// Bytes of an entry point's `uniform` parameters that go into a push constant: all that wgpu allows.
pub(crate) const PUSH_CONSTANT_BYTES: u32 = 256;
/// The vertices, or the primitives, that one group of a mesh shader gives. Devices have 256.
pub(crate) const MESH_ELEMENTS: u32 = 1024;

/// The vertices that a geometry or hull shader gives, and the instances of a geometry shader.
pub(crate) const STAGE_VERTICES: u32 = 1024;

/// The bytes of a type in a buffer. Offsets are `uint`s, and must survive being added to.
pub(crate) const TYPE_BYTES: u32 = 1 << 31;
/// Conformances that each need the next. Extensions whose constraints ask for ever larger types
/// would be searched without end.
pub(crate) const CONFORMANCE_DEPTH: usize = 64;
/// The longest array that gets a binding for each element.
pub(crate) const SPLIT_ARRAY_LENGTH: u32 = 64;
/// Structs and constant buffers around a resource. A type that holds a buffer of itself has no end.
pub(crate) const PARAMETER_DEPTH: usize = 64;
/// The resources in all shader parameters.
pub(crate) const RESOURCES: usize = 1 << 16;
/// The bytes of a `static const` or a default that comes across to the host.
pub(crate) const HOST_CONSTANT_BYTES: u32 = 1 << 20;
/// The threads along one axis of a workgroup. No device has more.
pub(crate) const WORKGROUP_EXTENT: i64 = 1024;
/// The clip distances that one stage writes.
pub(crate) const CLIP_DISTANCES: usize = 8;
/// The locations of the inputs, or the outputs, of one stage.
pub(crate) const LOCATIONS: u32 = 256;
/// The numbers that SPIR-V copies at once in a buffer with several variables, each on its own.
pub(crate) const ALIASED_SCALARS: u64 = 1024;
/// The bytes of a value that is reinterpreted. Every scalar takes a few instructions.
pub(crate) const REINTERPRETED_BYTES: u32 = 1 << 16;
/// The bytes of a push constant that is cut into words. Devices have 128 or 256.
pub(crate) const SPLIT_PUSH_CONSTANT_BYTES: u32 = 4096;
/// WGSL's own limit on the nesting of braces.
pub(crate) const WGSL_NESTING: usize = 127;

/// How deep specialization searches a condition for constants.
pub(crate) const CONDITION_DEPTH: u32 = 8;
/// The earlier users of an operand that the simplifier searches for an equal instruction.
pub(crate) const SEARCHED_USERS: u32 = 24;
/// The steps after which the simplifier gives up folding a function to a constant.
pub(crate) const CONSTANT_STEPS: usize = 1 << 18;
/// The parameters of a function that several calls share. WGSL allows 255.
pub(crate) const SHARED_PARAMETERS: usize = 200;
/// The parts of the arguments by which such calls are compared. A value can hold another many times.
pub(crate) const SHARED_PATTERN_NODES: usize = 1 << 13;
/// The longest array that is copied into a shared function at each call.
pub(crate) const COPIED_ARRAY_LENGTH: u32 = 16;
/// The depth of an expression in WGSL. Deeper ones are hard to read, and parsers limit their depth.
pub(crate) const WGSL_EXPRESSION_DEPTH: u8 = 6;
/// The room for a `groupshared` array whose length is specialized. No device has more.
pub(crate) const GROUP_ARRAY_BYTES: u32 = 1 << 16;
/// The depth of the expressions that naga would build from our SPIR-V.
pub(crate) const SPIRV_EXPRESSION_DEPTH: u8 = 60;
/// The calls that an error shows on the way from an entry point.
pub(crate) const SHOWN_CALLS: usize = 8;
/// The generic instances that an error shows around its place.
pub(crate) const SHOWN_INSTANCES: usize = 4;
/// The overloads that an error shows for a call that fits none.
pub(crate) const SHOWN_CANDIDATES: usize = 8;
