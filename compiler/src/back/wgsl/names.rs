//! Identifiers: the user's own, as far as WGSL allows them.

use std::sync::LazyLock;

use crate::base::{Map, Set};

/// Keywords and reserved words, which nothing may be named.
const RESERVED: &str = "\
    alias break case const const_assert continue continuing default diagnostic discard else enable \
    false fn for if let loop override requires return struct switch true var while NULL Self \
    abstract active alignas alignof as asm asm_fragment async attribute auto await become \
    binding_array cast catch class co_await co_return co_yield coherent column_major common \
    compile compile_fragment concept const_cast consteval constexpr constinit crate debugger \
    decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends extern \
    external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl \
    implements import inline instanceof interface layout lowp macro macro_rules match mediump meta \
    mod module move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent \
    noncoherent noperspective null nullptr of operator package packoffset partition pass patch \
    pixelfragment precise precision premerge priv protected pub public readonly ref regardless \
    register reinterpret_cast require resource restrict self set shared sizeof smooth snorm static \
    static_assert static_cast std subroutine super target template this thread_local throw trait \
    try type typedef typeid typename typeof union unless unorm unsafe unsized use using varying \
    virtual volatile wgsl where with writeonly yield";

/// The built-in names that we write, which a declaration would hide. See also [`is_built_in`].
const BUILT_IN: &str = "\
    bool i32 u32 i64 u64 f16 f32 f64 array atomic sampler sampler_comparison function private \
    workgroup uniform storage immediate read write read_write bitcast all any select arrayLength \
    abs acos acosh asin asinh atan atan2 atanh ceil clamp cos cosh countOneBits cross determinant \
    dot exp exp2 extractBits firstLeadingBit firstTrailingBit floor fma fract insertBits \
    inverseSqrt length log log2 max min mix normalize pow reverseBits round sin sinh sqrt tan tanh \
    transpose trunc dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine pack2x16float \
    unpack2x16float storageBarrier subgroupBarrier \
    workgroupBarrier workgroupUniformLoad texture_1d texture_2d \
    texture_2d_array texture_3d texture_cube texture_cube_array texture_multisampled_2d \
    texture_depth_2d texture_depth_2d_array texture_depth_cube texture_depth_cube_array \
    texture_depth_multisampled_2d texture_storage_1d texture_storage_2d texture_storage_2d_array \
    texture_storage_3d textureBarrier textureDimensions textureGather textureGatherCompare \
    textureLoad textureNumLayers textureNumLevels textureNumSamples textureSample \
    textureSampleBias textureSampleCompare textureSampleCompareLevel textureSampleGrad \
    textureSampleLevel textureStore atomicLoad atomicStore atomicAdd atomicSub atomicMax atomicMin \
    atomicAnd atomicOr atomicXor atomicExchange atomicCompareExchangeWeak subgroupAdd subgroupAll \
    subgroupAnd subgroupAny subgroupBallot subgroupBroadcastFirst subgroupExclusiveAdd \
    subgroupExclusiveMul subgroupMax subgroupMin subgroupMul subgroupOr subgroupShuffle subgroupXor \
    textureAtomicAdd textureAtomicMin textureAtomicMax textureAtomicAnd textureAtomicOr \
    textureAtomicXor bgra8unorm acceleration_structure ray_query RayDesc RayIntersection task_payload";

/// The name of a deeply nested generic instance would drown the code.
const MAX_LEN: usize = 80;

type Words = LazyLock<Set<&'static str>>;

fn is_reserved(name: &str) -> bool {
    static WORDS: Words = LazyLock::new(|| RESERVED.split(' ').collect());
    WORDS.contains(name)
}

fn is_built_in(name: &str) -> bool {
    static WORDS: Words = LazyLock::new(|| BUILT_IN.split(' ').collect());
    match name.as_bytes() {
        [b'v', b'e', b'c', b'2'..=b'4', rest @ ..]
        | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4', rest @ ..] => {
            matches!(rest, [] | [b'i' | b'u' | b'f' | b'h'])
        }
        // naga reads its constants for ray queries as literals.
        _ if ["rayQuery", "RAY_FLAG_", "RAY_QUERY_"]
            .iter()
            .any(|prefix| name.starts_with(prefix)) =>
        {
            !name.ends_with(|last: char| last.is_ascii_digit())
        }
        // The formats of texels.
        [b'r', rest @ ..] if rest.iter().any(u8::is_ascii_digit) => {
            ["norm", "int", "float"].iter().any(|ending| name.ends_with(ending))
        }
        _ => WORDS.contains(name),
    }
}

/// `Pair<float, 2>` becomes `Pair_float_2`.
fn spell(name: &str) -> String {
    let mut text = String::new();
    let mut has_gap = false;
    for byte in name.bytes().take(MAX_LEN) {
        if !byte.is_ascii_alphanumeric() && byte != b'_' {
            has_gap = !text.is_empty();
        } else if byte != b'_' || text != "_" {
            if std::mem::take(&mut has_gap) || (text.is_empty() && byte.is_ascii_digit()) {
                text.push('_');
            }
            text.push(byte as char);
        }
    }
    if text.is_empty() || text == "_" { "unnamed".to_owned() } else { text }
}

/// Names that differ from each other.
#[derive(Default)]
pub(super) struct Scope {
    /// With the last suffix that each has been given.
    taken: Map<String, u32>,
}

impl Scope {
    /// A member of a struct, which hides nothing.
    pub fn member(&mut self, wanted: &str) -> String {
        self.add(wanted, &|_| false)
    }

    fn add(&mut self, wanted: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
        let stem = spell(wanted);
        let (mut name, mut suffix) = (stem.clone(), self.taken.get(&stem).copied().unwrap_or(0));
        while self.taken.contains_key(&name) || is_reserved(&name) || is_taken(&name) {
            suffix += 1;
            name = format!("{stem}_{suffix}");
        }
        self.taken.insert(name.clone(), 0);
        self.taken.insert(stem, suffix);
        name
    }
}

/// The names of the module, and of the function that is being written.
#[derive(Default)]
pub(super) struct Namer {
    globals: Scope,
    locals: Scope,
    temporaries: u32,
}

impl Namer {
    pub fn global(&mut self, wanted: &str) -> String {
        let is_local = |name: &str| self.locals.taken.contains_key(name) || is_temporary(name);
        self.globals.add(wanted, &|name| is_built_in(name) || is_local(name))
    }

    pub fn local(&mut self, wanted: &str) -> String {
        if wanted.is_empty() {
            return self.temporary();
        }
        let is_global = |name: &str| self.globals.taken.contains_key(name);
        self.locals.add(wanted, &|name| is_built_in(name) || is_global(name) || is_temporary(name))
    }

    pub fn temporary(&mut self) -> String {
        self.temporaries += 1;
        format!("_{}", self.temporaries)
    }

    pub fn leave_function(&mut self) {
        (self.locals, self.temporaries) = (Scope::default(), 0);
    }
}

fn is_temporary(name: &str) -> bool {
    name.strip_prefix('_').is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()))
}
