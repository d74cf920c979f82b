//! The layout of a whole pipeline, and the bind groups of one dispatch or draw.

use std::collections::BTreeMap;

use super::arguments::{Argument, Resource, Slot};
use super::group::{GroupLayout, Memory, Offsets, Use};
use super::pass::AnyPass;
use super::ring::Placed;
use super::values::{Placement, Sent, ValueLayout};
use super::{Arguments, GIVEN_DIFFERENTLY};
use crate::gpu::buffer::Region;
use crate::gpu::code::Code;
use crate::gpu::error::Named;
use crate::gpu::{Context, Error};
use crate::table::{Binding, BindingKind, SampleType};

pub(crate) struct PipelineLayout {
    pub raw: wgpu::PipelineLayout,
    /// The groups that have any binding, by ascending set.
    groups: Vec<GroupLayout>,
    pub values: ValueLayout,
}

/// A bind group that a pass must set before a dispatch or draw.
pub(crate) struct Group {
    set: u32,
    raw: wgpu::BindGroup,
}

impl PipelineLayout {
    /// The layout that serves all of these stages.
    pub fn new(ctx: &Context, stages: &[&Code], placement: Placement) -> Result<Self, Error> {
        let mut sets = BTreeMap::new();
        for code in stages {
            code.check_supported(ctx)?;
            for binding in code.table.bindings.iter().filter(|binding| !binding.holds_values) {
                add(&mut sets, binding)?;
            }
        }
        let values = ValueLayout::new(ctx, stages, placement, &sets)?;
        for binding in values.bindings() {
            add(&mut sets, &binding)?;
        }

        let offsets = if values.dynamic_set.is_some() { Offsets::Dynamic } else { Offsets::Fixed };
        let groups =
            sets.into_iter().map(|(set, bindings)| GroupLayout::new(ctx, set, bindings, offsets));
        let groups = groups.collect::<Result<Vec<_>, _>>()?;
        let mut layouts = vec![None; groups.last().map_or(0, |last| last.set as usize + 1)];
        for group in &groups {
            layouts[group.set as usize] = Some(&group.raw);
        }
        let raw = ctx.guard(stages[0].named(), |device| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(stages[0].table.name),
                bind_group_layouts: &layouts,
                immediate_size: values.immediate_size(),
            })
        })?;
        Ok(Self { raw, groups, values })
    }

    /// Checks the resources and finds their bind groups. `placed` has the command's values, unless
    /// none are in the ring, and the command also reads `inputs`.
    pub fn bind(
        &self,
        ctx: &Context,
        arguments: &mut Arguments,
        placed: Option<&Placed>,
        inputs: &[(Named<'static>, &Region)],
    ) -> Result<Vec<Group>, Error> {
        if let Some(placed) = placed {
            self.add_values(ctx, arguments, placed)?;
        }
        self.unite_stages(arguments)?;
        let mut groups = Vec::with_capacity(self.groups.len());
        let mut uses = Vec::with_capacity(arguments.resources.len() + inputs.len());
        let mut rest = &arguments.resources[..];
        for layout in &self.groups {
            let own;
            (own, rest) =
                rest.split_at(rest.partition_point(|argument| argument.slot.set <= layout.set));
            let group = match arguments.blocks.iter().find(|&&(set, _)| set == layout.set) {
                Some((_, block)) => {
                    ctx.check_owns(block.what, &block.ctx)?;
                    if !own.is_empty() {
                        let problem = "shares its group with a binding that is not its member";
                        return Err(Error::incompatible(block.what, problem));
                    }
                    uses.extend(block.uses());
                    block.raw.clone()
                }
                None => {
                    for (binding, arguments) in layout.pair(own) {
                        uses.extend(
                            arguments
                                .iter()
                                .filter_map(|argument| Use::of(binding, &argument.resource)),
                        );
                    }
                    layout.cached(ctx, own)?
                }
            };
            groups.push(Group { set: layout.set, raw: group });
        }
        for &(what, region) in inputs {
            uses.push(Use { what, memory: Memory::Buffer(region.raw()), writes: false });
        }
        Use::check_all(&uses)?;
        if ctx.api() == wgpu::Backend::Gl {
            Use::check_for_opengl(&uses)?;
        }
        Ok(groups)
    }

    /// Sets the groups that hold only resources.
    #[inline]
    pub fn set_resources(&self, pass: &mut impl AnyPass, groups: &[Group]) {
        for group in groups {
            if Some(group.set) != self.values.dynamic_set {
                pass.set_group(group.set, &group.raw, &[]);
            }
        }
    }

    /// Sets the rest. The pipeline must be set already.
    #[inline]
    pub fn set_values(&self, pass: &mut impl AnyPass, groups: &[Group], sent: &Sent<'_>) {
        if !sent.immediates.is_empty() {
            pass.set_push_constants(sent.immediates);
        }
        if let Some(placed) = &sent.placed
            && let Some(group) =
                groups.iter().find(|group| Some(group.set) == self.values.dynamic_set)
        {
            pass.set_group(group.set, &group.raw, &placed.offsets);
        }
    }

    /// Adds the ring's page to the resources, once for each value in it.
    fn add_values(
        &self,
        ctx: &Context,
        arguments: &mut Arguments,
        placed: &Placed,
    ) -> Result<(), Error> {
        for (Binding { set, binding, .. }, &offset) in self.values.bindings().zip(&placed.offsets) {
            // If the device has no group to spare, the values may have joined a block.
            for (_, block) in arguments.blocks.extract_if(.., |&mut (other, _)| other == set) {
                ctx.check_owns(block.what, &block.ctx)?;
                arguments.resources.extend(block.arguments(set)?);
            }
            let offset = if self.values.dynamic_set.is_some() { 0 } else { offset };
            arguments.resources.push(Argument {
                slot: Slot { set, binding, element: 0 },
                resource: Resource::Values { page: placed.page.clone(), offset },
            });
        }
        Ok(())
    }

    /// Sorts the arguments, and keeps one of those that two stages share, which must be equal.
    fn unite_stages(&self, arguments: &mut Arguments) -> Result<(), Error> {
        let differs = |what| Err(Error::incompatible(what, GIVEN_DIFFERENTLY));
        let key = |argument: &Argument| {
            let mut key = Vec::new();
            argument.resource.write_key(&mut key);
            key
        };
        arguments.resources.sort_by_key(|argument| argument.slot);
        for [a, b] in arguments.resources.array_windows() {
            if a.slot == b.slot && key(a) != key(b) {
                let mut bindings = self.groups.iter().flat_map(|group| &group.bindings);
                let binding = bindings
                    .find(|known| (known.set, known.binding) == (a.slot.set, a.slot.binding));
                return differs(Named("binding", binding.map(|binding| binding.name)));
            }
        }
        arguments.resources.dedup_by_key(|argument| argument.slot);

        arguments.blocks.sort_by_key(|&(set, _)| set);
        for [(a_set, a), (b_set, b)] in arguments.blocks.array_windows() {
            if a_set == b_set && a.raw != b.raw {
                return differs(a.what);
            }
        }
        Ok(())
    }
}

/// Adds a stage's binding to its set.
fn add(sets: &mut BTreeMap<u32, Vec<Binding>>, binding: &Binding) -> Result<(), Error> {
    let set = sets.entry(binding.set).or_default();
    match set.iter_mut().find(|other| other.binding == binding.binding) {
        Some(other) => merge(other, binding)?,
        None => set.push(*binding),
    }
    Ok(())
}

/// Makes `ours` serve another stage too, which may come from another module.
fn merge(ours: &mut Binding, theirs: &Binding) -> Result<(), Error> {
    use BindingKind::{Storage, Texture, Uniform};
    let filtering = |kind| match kind {
        Texture { dimension, sample_type: SampleType::Float { .. }, multisampled } => {
            Texture { dimension, sample_type: SampleType::Float { filterable: true }, multisampled }
        }
        other => other,
    };
    let kind = match (ours.kind, theirs.kind) {
        _ if ours.count != theirs.count || ours.holds_values || theirs.holds_values => None,
        (a, b) if a == b => Some(a),
        (Uniform { size: a }, Uniform { size: b }) => Some(Uniform { size: a.max(b) }),
        (Storage { min_size: a, writable }, Storage { min_size: b, writable: also })
            if writable == also =>
        {
            Some(Storage { min_size: a.max(b), writable })
        }
        (a, b) if filtering(a) == filtering(b) => Some(filtering(a)),
        _ => None,
    };
    let Some(kind) = kind else {
        let (name, set, binding) = (ours.name, ours.set, ours.binding);
        let problem = format!("has another type than `{name}`, but both are at ({set}, {binding})");
        return Err(Error::incompatible(theirs.named(), problem));
    };
    *ours = Binding { kind, visibility: ours.visibility.union(theirs.visibility), ..*ours };
    Ok(())
}
