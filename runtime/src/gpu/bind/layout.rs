//! The layout of a whole pipeline, and the bind groups of one dispatch or draw.

use std::collections::BTreeMap;

use super::Arguments;
use super::arguments::Argument;
use super::group::{GroupLayout, Memory, Use};
use crate::gpu::buffer::Region;
use crate::gpu::code::Code;
use crate::gpu::error::Named;
use crate::gpu::{Context, Error};
use crate::table::{Binding, BindingKind, PushConstants, SampleType};

pub(crate) struct PipelineLayout {
    pub raw: wgpu::PipelineLayout,
    /// The groups that have any binding, by ascending set.
    groups: Vec<GroupLayout>,
    push_constants: Option<PushConstants>,
}

/// What a pass must set before a dispatch or draw.
pub(crate) struct Bound {
    pub groups: Vec<(u32, wgpu::BindGroup)>,
    pub push_constants: Option<Vec<u8>>,
}

impl PipelineLayout {
    /// The layout that serves all of these stages.
    pub fn new(ctx: &Context, stages: &[&Code]) -> Result<Self, Error> {
        let mut sets = BTreeMap::<u32, Vec<Binding>>::new();
        let mut push_constants = None::<PushConstants>;
        for code in stages {
            code.check_supported(ctx)?;
            let stage = code.table;
            for binding in stage.bindings {
                let set = sets.entry(binding.set).or_default();
                match set.iter_mut().find(|other| other.binding == binding.binding) {
                    Some(other) => merge(other, binding)?,
                    None => set.push(*binding),
                }
            }
            if let (Some(ours), Some(theirs)) = (stage.push_constants, push_constants)
                && ours != theirs
            {
                let problem = format!("cannot share wgpu's one range with `{}`", theirs.name);
                return Err(Error::incompatible(Named("push constant", Some(ours.name)), problem));
            }
            push_constants = push_constants.or(stage.push_constants);
        }

        let groups = sets.into_iter().map(|(set, bindings)| GroupLayout::new(ctx, set, bindings));
        let groups = groups.collect::<Result<Vec<_>, _>>()?;
        let mut layouts = vec![None; groups.last().map_or(0, |last| last.set as usize + 1)];
        for group in &groups {
            layouts[group.set as usize] = Some(&group.raw);
        }
        let raw = ctx.guard(stages[0].named(), |device| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(stages[0].table.name),
                bind_group_layouts: &layouts,
                immediate_size: push_constants.map_or(0, |range| range.size),
            })
        })?;
        Ok(Self { raw, groups, push_constants })
    }

    /// Checks the arguments and finds their bind groups. The command also reads `inputs`.
    pub fn bind(
        &self,
        ctx: &Context,
        arguments: &mut Arguments,
        inputs: &[(Named<'static>, &Region)],
    ) -> Result<Bound, Error> {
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
            groups.push((layout.set, group));
        }
        for &(what, region) in inputs {
            uses.push(Use { what, memory: Memory::Buffer(region.raw()), writes: false });
        }
        Use::check_all(&uses)?;
        Ok(Bound { groups, push_constants: arguments.push_constants.last().cloned() })
    }

    /// Sorts the arguments, and keeps one of those that two stages share, which must be equal.
    fn unite_stages(&self, arguments: &mut Arguments) -> Result<(), Error> {
        let differs = |what| Err(Error::incompatible(what, "is given differently for each stage"));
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
        match &arguments.push_constants[..] {
            [first, rest @ ..] if rest.iter().any(|other| other != first) => {
                differs(Named("push constant", self.push_constants.map(|range| range.name)))
            }
            _ => Ok(()),
        }
    }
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
        _ if ours.count != theirs.count => None,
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
