//! The entry points of one pipeline, checked against each other.

use std::ffi::CStr;

use inslang_types::{Domain, Stage, VulkanFeature};

use super::message::{fail, is_same};
use super::table::{Binding, EntryPoint, Exchange, Route, Varying, extensions_of, sorted_set};

/// Makes a [`Pipeline`](crate::vulkan::Pipeline) of the entry points with these generated modules.
/// It is an error of the build if they do not fit together.
///
/// ```
/// inslang::shader! {
///     #[target(vulkan)]
///     mod plain {
///         [shader("vertex")]
///         float4 place(float2 at, out float3 tint : COLOR) : SV_Position {
///             tint = at.xyy;
///             return float4(at, 0, 1);
///         }
///
///         [shader("fragment")]
///         float4 shade(float3 tint : COLOR) : SV_Target { return float4(tint, 1); }
///     }
/// }
///
/// let pipeline = inslang::vulkan::pipeline![plain::place, plain::shade];
/// assert_eq!(pipeline.entry_points().len(), 2);
/// ```
///
/// A fragment shader alone is no pipeline:
///
/// ```compile_fail,E0080
/// # inslang::shader! { #[target(vulkan)] mod plain { [shader("fragment")] void shade() {} } }
/// let pipeline = inslang::vulkan::pipeline![plain::shade];
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __vulkan_pipeline {
    ($($($module:ident)::+),+ $(,)?) => {{
        // Unlike a `const` block, an item is evaluated by `cargo check`.
        const PIPELINE: $crate::vulkan::Pipeline =
            $crate::vulkan::Pipeline::new(&[$(&$($module::)+ENTRY_POINT),+]);
        PIPELINE
    }};
}

pub use __vulkan_pipeline as pipeline;

/// A `for` over a slice, which a `const fn` cannot have.
macro_rules! each {
    ($item:ident in $slice:expr => $body:block) => {
        let mut rest: &[_] = $slice;
        while let [$item, later @ ..] = rest {
            rest = later;
            $body
        }
    };
}

/// The stages that pass varyings on, in their order.
const DRAWING_ORDER: [Stage; 6] =
    [Stage::Mesh, Stage::Vertex, Stage::Hull, Stage::Domain, Stage::Geometry, Stage::Fragment];

/// The [`Exchange::contents`] of what a triangle tells a hit shader.
const BARYCENTRICS: &str = "2 float";

/// Entry points that fit together in one pipeline. [`pipeline!`](crate::vulkan::pipeline!) makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pipeline(&'static [&'static EntryPoint]);

impl Pipeline {
    /// The pipeline of these entry points, which may come from several modules.
    ///
    /// # Panics
    ///
    /// If their stages make no pipeline, one takes what no other gives, or two give one binding
    /// different types.
    pub const fn new(entry_points: &'static [&'static EntryPoint]) -> Self {
        let pipeline = Self(entry_points);
        each!(entry in entry_points => {
            pipeline.check_stage(entry);
            pipeline.check_inputs(entry);
            each!(exchange in entry.exchanges => { pipeline.check_exchange(entry, exchange) });
            each!(binding in entry.bindings => { pipeline.check_binding(entry, binding) });
        });
        pipeline.check_tessellation();
        pipeline
    }

    /// The entry points, in the order in which they were given.
    pub const fn entry_points(self) -> &'static [&'static EntryPoint] {
        self.0
    }

    /// The first entry point of this stage.
    pub const fn stage(self, stage: Stage) -> Option<&'static EntryPoint> {
        each!(entry in self.0 => {
            if entry.stage as u32 == stage as u32 {
                return Some(entry);
            }
        });
        None
    }

    /// The bindings of each entry point in turn, so one may come several times.
    pub fn bindings(self) -> impl Iterator<Item = &'static Binding> {
        self.0.iter().flat_map(|entry| entry.bindings)
    }

    /// The features that any of the entry points needs, each once.
    pub fn features(self) -> Vec<VulkanFeature> {
        sorted_set(self.0.iter().flat_map(|entry| entry.features).copied())
    }

    /// The device extensions that those features take, each once.
    pub fn extensions(self) -> Vec<&'static CStr> {
        extensions_of(&self.features())
    }

    const fn check_stage(self, entry: &EntryPoint) {
        use Stage::*;
        let mut rivals = 0;
        each!(other in self.0 => {
            let is_apart = entry.stage.traces_rays() != other.stage.traces_rays()
                || matches!(entry.stage, Compute) != matches!(other.stage, Compute)
                || matches!(entry.stage, Task | Mesh)
                    && matches!(other.stage, Vertex | Hull | Domain | Geometry);
            if is_apart {
                fail(&["no pipeline has the stages of both `", entry.name, "` and `", other.name, "`"]);
            }
            rivals += (entry.stage as u32 == other.stage as u32) as u32;
        });
        if rivals > 1 && !entry.stage.traces_rays() {
            fail(&["`", entry.name, "` is not the only ", entry.stage.name(), " shader"]);
        }
        let needed: &[Stage] = match entry.stage {
            Hull => &[Vertex, Domain],
            Domain => &[Hull],
            Task => &[Mesh],
            Geometry | Fragment if self.stage(Mesh).is_none() => &[Vertex],
            _ => &[],
        };
        each!(stage in needed => {
            if self.stage(*stage).is_none() {
                fail(&["`", entry.name, "` needs a ", stage.name(), " shader in its pipeline"]);
            }
        });
    }

    /// The entry point whose outputs are the inputs of this stage.
    const fn before(self, stage: Stage) -> Option<&'static EntryPoint> {
        let mut last = None;
        each!(earlier in &DRAWING_ORDER => {
            if *earlier as u32 == stage as u32 {
                return last;
            }
            if let Some(entry) = self.stage(*earlier) {
                last = Some(entry);
            }
        });
        None
    }

    const fn check_inputs(self, entry: &EntryPoint) {
        let Some(giver) = self.before(entry.stage) else { return };
        each!(input in entry.inputs => {
            if let Some((problem, output)) = mismatch(input, giver.outputs) {
                let (name, taker) = (input.name, entry.name);
                fail(&["`", taker, "` takes `", name, "`, but `", giver.name, problem, output]);
            }
        });
    }

    const fn check_tessellation(self) {
        let (Some(hull), Some(domain)) = (self.stage(Stage::Hull), self.stage(Stage::Domain))
        else {
            return;
        };
        let (given, taken) = (hull.primitives, domain.primitives);
        if let (Some(first), Some(second)) = (given.domain, taken.domain)
            && first as u32 != second as u32
        {
            let (has, first, second) = ("` has the domain \"", first.name(), second.name());
            fail(&["`", hull.name, has, first, "\", but `", domain.name, has, second, "\""]);
        }
        if let (Some(given), Some(taken)) = (given.control_points, taken.vertices)
            && taken > given
        {
            let more = "` takes more control points than the `[outputcontrolpoints]` of `";
            fail(&["`", domain.name, more, hull.name, "`"]);
        }
        let (corners, primitive) = match taken.domain {
            _ if given.is_point_mode || taken.is_point_mode => (1, "point"),
            Some(Domain::Isolines) => (2, "line"),
            _ => (3, "triangle"),
        };
        if let Some(geometry) = self.stage(Stage::Geometry)
            && matches!(geometry.primitives.vertices, Some(taken) if taken != corners)
        {
            let reason = "`, since that is what tessellation gives after `";
            fail(&["`", geometry.name, "` must take a `", primitive, reason, domain.name, "`"]);
        }
    }

    const fn check_exchange(self, entry: &EntryPoint, taken: &Exchange) {
        let is_from_triangle =
            matches!(taken.route, Route::HitAttributes) && is_same(taken.contents, BARYCENTRICS);
        // Without ray generation, this is a library that another pipeline links.
        let is_library = entry.stage.traces_rays() && self.stage(Stage::RayGeneration).is_none();
        if !taken.is_taken || is_from_triangle || is_library {
            return;
        }
        each!(other in self.0 => {
            each!(given in other.exchanges => {
                let is_on_route = given.route as u32 == taken.route as u32 && !given.is_taken;
                if is_on_route && is_same(given.contents, taken.contents) {
                    return;
                }
            });
        });
        let giver = match taken.route {
            Route::RayPayload => "TraceRay",
            Route::CallableData => "CallShader",
            Route::HitAttributes => "ReportHit",
            Route::TaskPayload => "DispatchMesh",
        };
        let (name, ty, contents) = (entry.name, taken.type_name, taken.contents);
        fail(&["`", name, "` takes `", ty, "` (", contents, "), which no `", giver, "` gives"]);
    }

    const fn check_binding(self, entry: &EntryPoint, binding: &Binding) {
        each!(other in self.0 => {
            each!(rival in other.bindings => {
                let can_share = binding.descriptor as u32 == rival.descriptor as u32
                    || binding.is_heap && rival.is_heap
                    || binding.takes_combined_sampler() && rival.takes_combined_sampler();
                if binding.set == rival.set && binding.binding == rival.binding && !can_share {
                    let end = "` have one binding, but different types of descriptor";
                    let (first, second) = (binding.name, rival.name);
                    fail(&["`", first, "` of `", entry.name, "` and `", second, "` of `", other.name, end]);
                }
            });
        });
    }
}

/// Why these outputs do not give the input: a phrase, and the name that ends it.
const fn mismatch(input: &Varying, outputs: &[Varying]) -> Option<(&'static str, &'static str)> {
    let (mut here, mut is_elsewhere) = (None, false);
    each!(output in outputs => {
        if output.location == input.location {
            here = Some(output);
        } else if !input.semantic.is_empty() && is_same(output.semantic, input.semantic) {
            is_elsewhere = true;
        }
    });
    let Some(output) = here else { return Some(("` gives nothing at its location", "")) };
    if is_elsewhere && !is_same(output.semantic, input.semantic) {
        return Some(("` gives that semantic at another location, and at this one: ", output.name));
    }
    let fits = is_same(output.scalar, input.scalar)
        && output.components >= input.components
        && output.is_shared == input.is_shared;
    if fits { None } else { Some(("` gives another type at its location: ", output.name)) }
}
