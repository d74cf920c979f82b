//! The layout of a whole pipeline, and the bind groups of one dispatch or draw.

use std::collections::BTreeMap;

use super::arguments::{Argument, Key, Resource, Slot};
use super::group::{GroupLayout, Memory, Use};
use super::log_place::LogPlace;
use super::pass::AnyPass;
use super::ring::Placed;
use super::sets::BlockSets;
use super::values::{Placement, Sent, ValueLayout};
use super::{Arguments, GIVEN_DIFFERENTLY};
use crate::gpu::buffer::Region;
use crate::gpu::code::Code;
use crate::gpu::error::Named;
use crate::gpu::relocate::Move;
use crate::gpu::{Context, Error};
use crate::table::{Binding, BindingKind, EntryPoint, SampleType};

pub(crate) struct PipelineLayout {
    pub raw: wgpu::PipelineLayout,
    /// The groups that have any binding, by ascending set.
    pub(super) groups: Vec<GroupLayout>,
    pub values: ValueLayout,
    pub blocks: BlockSets,
    log: Option<LogPlace>,
    /// Whether a stage that calls `assert` or `printf` is meant to get the log.
    pub would_log: bool,
    /// Whether all lies where and as the tables say.
    pub is_as_declared: bool,
    /// Whether a command must be checked as a whole, and not only group by group.
    pub needs_full_check: bool,
}

/// A bind group that a pass must set before a dispatch or draw.
pub struct Group {
    pub(super) set: u32,
    /// The key of its layout.
    pub(super) layout: Key,
    pub(super) raw: wgpu::BindGroup,
}

impl PipelineLayout {
    /// The layout that serves all of these stages.
    pub fn new(ctx: &Context, stages: &[&Code], placement: Placement) -> Result<Self, Error> {
        let blocks = match placement {
            Placement::Declared => BlockSets::default(),
            Placement::Chosen | Placement::Tuned | Placement::Lent => BlockSets::choose(stages),
        };
        let mut sets = BTreeMap::<u32, Vec<Binding>>::new();
        for (index, code) in stages.iter().enumerate() {
            code.check_supported(ctx)?;
            code.table.check_blocks()?;
            for binding in code.table.bindings.iter().filter(|binding| !binding.holds_values) {
                let binding =
                    Binding { set: blocks.translate(code.table, binding.set), ..*binding };
                let set = sets.entry(binding.set).or_default();
                let Some(other) = set.iter_mut().find(|other| other.binding == binding.binding)
                else {
                    set.push(binding);
                    continue;
                };
                *other = merge(other, &binding)
                    .ok_or_else(|| clash(&stages[..index], other, code.table, &binding))?;
            }
        }
        if let Some(last) = sets.keys().last() {
            let limit = ctx.limits().max_bind_groups;
            Error::check_limit(stages[0].named(), "max_bind_groups", last + 1, limit)?;
        }
        let values = ValueLayout::new(ctx, stages, placement, &sets)?;
        for binding in values.bindings() {
            let set = sets.entry(binding.set).or_default();
            if let Some(other) = set.iter().find(|other| other.binding == binding.binding) {
                let Binding { name, set, binding: number, .. } = other;
                let problem = format!("and `{name}` are both at ({set}, {number})");
                return Err(Error::incompatible(binding.named(), problem));
            }
            set.push(binding);
        }
        for code in stages {
            code.check_room_for_values(ctx, sets.values().flatten(), 0)?;
        }

        let mut dynamic = Vec::new();
        if values.dynamic_set.is_some() {
            dynamic.extend(values.bindings());
        }
        if placement == Placement::Tuned {
            let limit = ctx.limits().max_dynamic_uniform_buffers_per_pipeline_layout as usize;
            let room = limit.saturating_sub(dynamic.len());
            dynamic.extend(loose_uniforms(&blocks, &sets).take(room));
        }
        let would_log = matches!(placement, Placement::Chosen | Placement::Tuned)
            && ctx.backend().uses_bind_groups()
            && ctx.has_gpu_debugging();
        let log = if would_log { LogPlace::choose(ctx, stages, &blocks, &sets) } else { None };
        if let Some(log) = log {
            sets.entry(log.location.set).or_default();
        }
        let is_as_declared = dynamic.is_empty()
            && log.is_none()
            && values.is_as_declared()
            && stages.iter().all(|code| blocks.moves(code.table).next().is_none());

        let has_joined_block = values.bindings().any(|value| blocks.holds(value.set));
        let may_alias = sets.values().flatten().any(|binding| binding.kind.is_writable());
        let needs_full_check = has_joined_block || may_alias || ctx.has_rules_of_opengl();

        let groups = sets.into_iter().map(|(set, bindings)| {
            let own = dynamic.iter().filter(|binding| binding.set == set);
            let log = log.filter(|log| log.location.set == set).map(LogPlace::binding);
            GroupLayout::new(ctx, set, bindings, own.map(|binding| binding.binding).collect(), log)
        });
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
        Ok(Self { raw, groups, values, blocks, log, would_log, is_as_declared, needs_full_check })
    }

    /// How the code of a stage must change, to find its uniforms and blocks.
    pub fn moves(&self, table: &EntryPoint) -> Vec<Move> {
        let moves = self.values.moves(table.stage.mask()).chain(self.blocks.moves(table));
        moves.chain(self.log.map(LogPlace::relocation)).collect()
    }

    /// Whether a stage is to run the code in which `assert` and `printf` work.
    pub fn has_log_for(&self, table: &EntryPoint) -> bool {
        self.log.is_some_and(|log| log.stages.contains(table.stage.mask()))
    }

    /// Gives each block among the arguments the set that it has here.
    pub fn place_blocks(&self, arguments: &mut Arguments) {
        for (set, block) in &mut arguments.blocks {
            *set = self.blocks.find(block.layout_id).unwrap_or(*set);
        }
    }

    /// Checks the resources and finds their bind groups. `placed` has the command's values that are
    /// in the ring; without it, their groups are left out. The command also reads `inputs`.
    pub fn groups_for<'a>(
        &self,
        ctx: &Context,
        arguments: &mut Arguments<'a>,
        placed: Option<&'a Placed>,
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
            if placed.is_none() && layout.bindings.iter().any(|binding| binding.holds_values) {
                continue;
            }
            let group = match arguments.blocks.iter().find(|&&(set, _)| set == layout.set) {
                Some((_, block)) => {
                    ctx.check_owns(block.what, &block.ctx)?;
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
            groups.push(Group { set: layout.set, layout: layout.key(), raw: group });
        }
        for &(what, region) in inputs {
            uses.push(Use { what, memory: Memory::Buffer(region.raw()), writes: false });
        }
        Use::check_all(&uses)?;
        if ctx.has_rules_of_opengl() {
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
        if let Some(placed) = sent.placed
            && let Some(group) =
                groups.iter().find(|group| Some(group.set) == self.values.dynamic_set)
        {
            pass.set_group(group.set, &group.raw, &placed.offsets);
        }
    }

    /// Adds the ring's page to the resources, once for each value in it.
    fn add_values<'a>(
        &self,
        ctx: &Context,
        arguments: &mut Arguments<'a>,
        placed: &'a Placed,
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
                resource: Resource::Values { page: &placed.page, offset },
            });
        }
        Ok(())
    }

    /// Sorts the arguments, and keeps one of those that two stages share, which must be equal.
    fn unite_stages(&self, arguments: &mut Arguments) -> Result<(), Error> {
        let differs = |what| Err(Error::incompatible(what, GIVEN_DIFFERENTLY));
        arguments.resources.sort_by_key(|argument| argument.slot);
        for [a, b] in arguments.resources.array_windows() {
            if a.slot == b.slot && a.resource.key() != b.resource.key() {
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

/// The uniforms that are in no block, and whose groups allow dynamic offsets.
fn loose_uniforms(
    blocks: &BlockSets,
    sets: &BTreeMap<u32, Vec<Binding>>,
) -> impl Iterator<Item = Binding> {
    let allowed = sets.iter().filter(move |&(&set, bindings)| {
        !blocks.holds(set) && bindings.iter().all(|binding| binding.count.is_none())
    });
    let all = allowed.flat_map(|(_, bindings)| bindings).copied();
    all.filter(|binding| {
        matches!(binding.kind, BindingKind::Uniform { .. }) && !binding.holds_values
    })
}

/// The binding that serves two stages, unless they mean different things by its place.
fn merge(ours: &Binding, theirs: &Binding) -> Option<Binding> {
    use BindingKind::Texture;
    let filtering = |kind| match kind {
        Texture { dimension, sample_type: SampleType::Float { .. }, multisampled } => {
            Texture { dimension, sample_type: SampleType::Float { filterable: true }, multisampled }
        }
        other => other,
    };
    let kind = match (ours.kind, theirs.kind) {
        _ if (ours.name, ours.count) != (theirs.name, theirs.count) => return None,
        (a, b) if a == b => a,
        (a, b) if filtering(a) == filtering(b) => filtering(a),
        _ => return None,
    };
    Some(Binding { kind, visibility: ours.visibility.union(theirs.visibility), ..*ours })
}

/// The error for a binding of `table` that has the place of one of an earlier stage.
fn clash(earlier: &[&Code], first: &Binding, table: &EntryPoint, second: &Binding) -> Error {
    let has_first = |table: &&EntryPoint| table.bindings.iter().any(|own| own.name == first.name);
    let owner = earlier.iter().map(|code| code.table).find(has_first).unwrap_or(table);
    let (set, binding) = (first.set, first.binding);
    let problem = if first.name == second.name { " but differ in type" } else { "" };
    let problem = format!(
        "and {} of {} are both at ({set}, {binding}){problem}; give them different places with \
         `[[vk::binding]]`, or declare them in one module that both import",
        second.named(),
        table.named(),
    );
    Error::incompatible(format_args!("{} of {}", first.named(), owner.named()), problem)
}
