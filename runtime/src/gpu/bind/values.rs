//! How plain values reach a shader: `uniform` parameters, global `uniform`s and push constants.
//!
//! One range of push constants is sent as wgpu's immediates, if the device has room for it. On Vulkan,
//! each further stage of a render pipeline may have a value behind that range. All other
//! values lie in the [ring](super::ring), and the runtime moves their bindings to a group of their own.
//! So the groups of resources never depend on values, and two modules' values never clash.

use std::collections::BTreeMap;
use std::ops::Range;

use super::pass::AnyPass;
use super::ring::{Contents, Placed, SIZE_UNIT};
use crate::gpu::code::Code;
use crate::gpu::error::Named;
use crate::gpu::relocate::{Location, Move, Origin};
use crate::gpu::requirements::check_features;
use crate::gpu::{Context, Error, shift};
use crate::table::{Binding, BindingKind, EntryPoint, Stages};

/// The values that one command is given.
#[derive(Default)]
pub(crate) struct Values {
    bytes: Vec<u8>,
    given: Vec<Given>,
}

struct Given {
    stage: Stages,
    origin: Origin,
    bytes: Range<usize>,
}

impl Values {
    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.given.clear();
    }

    #[inline]
    pub fn push(&mut self, stage: Stages, origin: Origin, bytes: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.given.push(Given { stage, origin, bytes: start..self.bytes.len() });
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.given.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Origin, &[u8])> {
        self.given.iter().map(|given| (given.origin, &self.bytes[given.bytes.clone()]))
    }
}

/// Who decides where a pipeline's values and blocks go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    /// The runtime does, to suit the device.
    Chosen,
    /// The runtime does, and alone draws with the pipeline. So it also gives uniform buffers dynamic
    /// offsets, and shares the immediates between stages.
    Tuned,
    /// The runtime does, for a pipeline that it lends to the application, which has no log.
    Lent,
    /// They stay where the tables say, since the application makes the pipeline or its bind groups.
    Declared,
}

/// A value of a pipeline, which one or more stages read.
#[derive(Clone, Copy)]
struct Value {
    name: &'static str,
    /// The Rust module whose stages share the value.
    module: &'static str,
    origin: Origin,
    size: u32,
    stages: Stages,
}

impl Value {
    fn named(&self) -> Named<'static> {
        match self.origin {
            Origin::PushConstants => Named("push constant", Some(self.name)),
            Origin::Binding(_) => Named("binding", Some(self.name)),
        }
    }

    /// The bytes that the command gives for this value, which must be the same for each stage.
    #[inline]
    fn bytes<'v>(&self, values: &'v Values) -> Result<&'v [u8], Error> {
        let mut found = None;
        for given in &values.given {
            if given.origin == self.origin && self.stages.contains(given.stage) {
                let bytes = &values.bytes[given.bytes.clone()];
                if found.replace(bytes).is_some_and(|earlier| earlier != bytes) {
                    return Err(Error::incompatible(self.named(), super::GIVEN_DIFFERENTLY));
                }
            }
        }
        Ok(found.expect("generated code gives each value of its entry point"))
    }
}

/// A value that lies in the ring.
struct Uniform {
    value: Value,
    location: Location,
}

impl Uniform {
    fn size(&self) -> u32 {
        self.value.size.next_multiple_of(SIZE_UNIT)
    }
}

/// Where one value goes.
pub(super) enum Spot {
    Immediates { offset: u32 },
    Ring { index: usize },
}

/// Where each value of a pipeline goes.
#[derive(Default)]
pub(crate) struct ValueLayout {
    immediates: Option<Value>,
    /// The values that are moved into the immediates, each with its offset there.
    shifted: Vec<(Value, u32)>,
    /// If they have dynamic offsets, these ascend by binding, as wgpu wants the offsets.
    uniforms: Vec<Uniform>,
    /// The set that holds all of the uniforms, if they have dynamic offsets. Otherwise each offset
    /// needs a bind group of its own.
    pub dynamic_set: Option<u32>,
}

impl ValueLayout {
    /// Places the values of these stages beside the bindings of their resources, by set.
    pub(super) fn new(
        ctx: &Context,
        stages: &[&Code],
        placement: Placement,
        sets: &BTreeMap<u32, Vec<Binding>>,
    ) -> Result<Self, Error> {
        // The interpreter takes the values as they are given.
        if !ctx.backend().uses_bind_groups() {
            return Ok(Self::default());
        }
        let values = collect(stages, placement);
        match placement {
            Placement::Chosen | Placement::Lent => Self::choose(ctx, &[], values, sets),
            Placement::Tuned => Self::choose(ctx, stages, values, sets),
            Placement::Declared => Self::as_declared(ctx, values),
        }
    }

    /// The values of the `shiftable` stages may be moved into the immediates.
    fn choose(
        ctx: &Context,
        shiftable: &[&Code],
        mut values: Vec<Value>,
        sets: &BTreeMap<u32, Vec<Binding>>,
    ) -> Result<Self, Error> {
        let room = room_for_immediates(ctx);
        let fits = |value: &Value| value.origin == Origin::PushConstants && value.size <= room;
        let immediates = values.iter().position(fits).map(|at| values.remove(at));
        let mut layout = Self { immediates, ..Self::default() };
        // Other back ends translate the gap before a shifted value, which no test has seen work.
        if !shiftable.is_empty() && ctx.api() == wgpu::Backend::Vulkan {
            values.retain(|value| !layout.try_shift(ctx, shiftable, value, room));
        }
        let Some(first) = values.first() else { return Ok(layout) };

        let Location { set, binding } = free_location(ctx, first, sets)?;
        let limit = ctx.limits().max_dynamic_uniform_buffers_per_pipeline_layout;
        let dynamic_set = if values.len() <= limit as usize { Some(set) } else { None };
        let uniforms = (binding..)
            .zip(values)
            .map(|(binding, value)| Uniform { value, location: Location { set, binding } });
        Ok(Self { uniforms: uniforms.collect(), dynamic_set, ..layout })
    }

    /// Puts a value behind the others in the immediates, and tells whether that was possible.
    fn try_shift(&mut self, ctx: &Context, stages: &[&Code], value: &Value, room: u32) -> bool {
        let offset = self.immediate_size().next_multiple_of(SIZE_UNIT);
        let can_shift = |code: &&Code| {
            let mut taken = self.immediates.iter().chain(self.shifted.iter().map(|(own, _)| own));
            // A stage has one push constant.
            !taken.any(|other| other.stages.contains(code.stage.mask()))
                && (code.table.push_constants.is_none() || value.origin == Origin::PushConstants)
                && code.wgsl.is_empty()
                && shift::to_immediates(code.spirv_for(ctx).0, value.origin, offset).is_some()
        };
        let mut users = stages.iter().filter(|code| value.stages.contains(code.stage.mask()));
        if offset + value.size > room || !value.size.is_multiple_of(4) || !users.all(can_shift) {
            return false;
        }
        self.shifted.push((*value, offset));
        true
    }

    fn as_declared(ctx: &Context, values: Vec<Value>) -> Result<Self, Error> {
        let mut layout = Self::default();
        for value in values {
            if let Origin::Binding(location) = value.origin {
                layout.uniforms.push(Uniform { value, location });
                continue;
            }
            if let Some(other) = &layout.immediates {
                let problem = format!("cannot share wgpu's one range with `{}`", other.name);
                return Err(Error::incompatible(value.named(), problem));
            }
            check_features(value.named(), wgpu::Features::IMMEDIATES, ctx.features())?;
            let limit = ctx.limits().max_immediate_size;
            Error::check_limit(value.named(), "max_immediate_size", value.size, limit)?;
            layout.immediates = Some(value);
        }
        Ok(layout)
    }

    /// Whether there are only push constants, so that every placement gives the same layout.
    pub(super) fn is_as_declared(&self) -> bool {
        self.uniforms.is_empty() && self.shifted.is_empty()
    }

    pub(super) fn immediate_size(&self) -> u32 {
        match self.shifted.last() {
            Some((value, offset)) => offset + value.size,
            None => self.immediates.as_ref().map_or(0, |value| value.size),
        }
    }

    /// The name and the place of a value of this stage.
    pub(super) fn find(&self, stage: Stages, origin: Origin) -> (Named<'static>, Spot) {
        let first = self.immediates.iter().map(|value| (value, Spot::Immediates { offset: 0 }));
        let shifted =
            self.shifted.iter().map(|&(ref value, offset)| (value, Spot::Immediates { offset }));
        let uniforms = self.uniforms.iter().enumerate();
        let uniforms = uniforms.map(|(index, uniform)| (&uniform.value, Spot::Ring { index }));
        let (value, spot) = (first.chain(shifted).chain(uniforms))
            .find(|(value, _)| value.origin == origin && value.stages.contains(stage))
            .expect("the layout has each value of its stages");
        (value.named(), spot)
    }

    /// The value that a stage has behind others in the immediates, and its offset there.
    pub fn shift(&self, stage: Stages) -> Option<(Origin, u32)> {
        let (value, offset) =
            self.shifted.iter().find(|(value, _)| value.stages.contains(stage))?;
        Some((value.origin, *offset))
    }

    /// How many bytes are given for each value that lies in the ring.
    pub(super) fn ring_lens(&self) -> impl Iterator<Item = usize> {
        self.uniforms.iter().map(|uniform| uniform.value.size as usize)
    }

    /// The bindings of the values that lie in the ring, in the order of [`Placed::offsets`].
    pub(super) fn bindings(&self) -> impl Iterator<Item = Binding> {
        self.uniforms.iter().map(|uniform| {
            let (Value { name, stages, .. }, Location { set, binding }) =
                (&uniform.value, uniform.location);
            let kind = BindingKind::Uniform { size: uniform.size().into() };
            Binding::new(name, set, binding, kind, *stages).for_values()
        })
    }

    /// How the code of a stage must change, to find its values.
    pub(super) fn moves(&self, stage: Stages) -> impl Iterator<Item = Move> {
        let own = self.uniforms.iter().filter(move |uniform| uniform.value.stages.contains(stage));
        let moves = own.map(|uniform| Move { from: uniform.value.origin, to: uniform.location });
        moves.filter(|each| each.from != Origin::Binding(each.to))
    }

    /// Checks the values of a dispatch in `pass`, and stores those that go into the ring. Their
    /// place reuses the memory of `last`.
    #[inline]
    pub fn place<'v>(
        &self,
        ctx: &Context,
        pass: &impl AnyPass,
        values: &'v Values,
        last: &'v mut Option<Placed>,
    ) -> Result<Sent<'v>, Error> {
        let immediates = match &self.immediates {
            Some(value) => value.bytes(values)?,
            None => &[],
        };
        if self.uniforms.is_empty() {
            return Ok(Sent { immediates, placed: None });
        }
        for uniform in &self.uniforms {
            uniform.value.bytes(values)?;
        }
        let contents = |index: usize| {
            let uniform = &self.uniforms[index];
            let bytes = uniform.value.bytes(values).expect("each value has just been checked");
            Contents { bytes, size: uniform.size() as usize }
        };
        Ok(Sent { immediates, placed: Some(pass.place(ctx, self.uniforms.len(), contents, last)?) })
    }
}

/// The values of one command, ready to be set.
pub(crate) struct Sent<'v> {
    pub immediates: &'v [u8],
    pub placed: Option<&'v Placed>,
}

/// The values of all stages. One that several stages of a module read is listed once.
fn collect(stages: &[&Code], placement: Placement) -> Vec<Value> {
    let mut values = Vec::<Value>::new();
    for value in stages.iter().flat_map(|code| values_of(code.table)) {
        // The tables cannot tell modules apart, so a pipeline that follows them does not either.
        let is_same = |other: &&mut Value| {
            (other.origin, other.name, other.size) == (value.origin, value.name, value.size)
                && (other.module == value.module || placement == Placement::Declared)
        };
        match values.iter_mut().find(is_same) {
            Some(other) => other.stages = other.stages.union(value.stages),
            None => values.push(value),
        }
    }
    values
}

fn values_of(table: &'static EntryPoint) -> impl Iterator<Item = Value> {
    let (module, stages) = (table.shader_module(), table.stage.mask());
    let value = move |name, origin, size| Value { name, module, origin, size, stages };
    let pushed =
        table.push_constants.map(|range| value(range.name, Origin::PushConstants, range.size));
    let bound = table.bindings.iter().filter_map(move |binding| match binding.kind {
        BindingKind::Uniform { size } if binding.holds_values => {
            let location = Location { set: binding.set, binding: binding.binding };
            Some(value(binding.name, Origin::Binding(location), size as u32))
        }
        _ => None,
    });
    pushed.into_iter().chain(bound)
}

pub(crate) fn room_for_immediates(ctx: &Context) -> u32 {
    // OpenGL has no push constants. wgpu sets a `uniform` for each member, and lacks some types.
    let is_emulated = ctx.api() == wgpu::Backend::Gl;
    if ctx.features().contains(wgpu::Features::IMMEDIATES) && !is_emulated {
        ctx.limits().max_immediate_size
    } else {
        0
    }
}

/// The start of the first set that is free, or else the end of one that can take uniforms.
fn free_location(
    ctx: &Context,
    value: &Value,
    sets: &BTreeMap<u32, Vec<Binding>>,
) -> Result<Location, Error> {
    let limit = ctx.limits().max_bind_groups;
    if let Some(set) = (0..limit).find(|set| !sets.contains_key(set)) {
        return Ok(Location { set, binding: 0 });
    }
    for (&set, bindings) in sets {
        // wgpu allows no uniform in a group that has an array of resources.
        if bindings.iter().all(|binding| binding.count.is_none()) {
            let last = bindings.iter().map(|binding| binding.binding).max();
            return Ok(Location { set, binding: last.map_or(0, |last| last + 1) });
        }
    }
    Err(Error::LimitExceeded {
        what: value.named().to_string(),
        limit: "max_bind_groups",
        needed: u64::from(limit) + 1,
        available: limit.into(),
    })
}
