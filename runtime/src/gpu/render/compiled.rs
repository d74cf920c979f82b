//! One version of a render pipeline's code, as wgpu pipelines.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::state::State;
use crate::gpu::bind::{Arguments, Paddings, PipelineLayout, Placement, unique_id};
use crate::gpu::code::Code;
use crate::gpu::verdicts::Refusal;
use crate::gpu::{Context, Error};
use crate::sync::lock;

pub(super) struct Compiled {
    pub id: u64,
    /// Whether the layout needs a full check of each draw.
    is_irregular: bool,
    /// Whether any stage asks for the length of a buffer.
    has_padding: bool,
    pub raw: wgpu::RenderPipeline,
    pub refusal: Refusal,
    stages: Vec<Code>,
    /// What it takes to make further pipelines. It is `None` for a pipeline that the user made.
    state: Option<Arc<State>>,
    /// The pipelines for buffers that end within a word.
    padded: Mutex<HashMap<Paddings, wgpu::RenderPipeline>>,
    /// The pipeline with its values where the tables say, once it has been asked for.
    declared: OnceLock<Option<(wgpu::RenderPipeline, wgpu::PipelineLayout)>>,
}

impl Compiled {
    pub fn new(
        ctx: &Context,
        state: Arc<State>,
        stages: Vec<Code>,
        layout: &PipelineLayout,
        cache: Option<&wgpu::PipelineCache>,
    ) -> Result<Self, Error> {
        let raw = state.create(ctx, &stages, layout, &Paddings::default(), cache)?;
        Ok(Self { state: Some(state), ..Self::wrap(raw, stages, layout) })
    }

    pub fn wrap(raw: wgpu::RenderPipeline, mut stages: Vec<Code>, layout: &PipelineLayout) -> Self {
        for Code { table, padding_constants, .. } in &mut stages {
            for constant in padding_constants.to_mut() {
                constant.set = layout.blocks.translate(table, constant.set);
            }
        }
        let has_padding = stages.iter().any(|code| !code.padding_constants.is_empty());
        let (refusal, padded, declared) = Default::default();
        let (id, is_irregular) = (unique_id(), layout.needs_full_check);
        Self { id, is_irregular, has_padding, raw, refusal, stages, state: None, padded, declared }
    }

    /// Whether a draw must be checked as a whole, and not only group by group.
    #[inline(always)]
    pub fn needs_full_check(&self, ctx: &Context) -> bool {
        self.is_irregular || self.has_padding && ctx.has_padded_buffers()
    }

    /// The pipeline and the layout that the tables describe, if the device allows that. `layout` is
    /// this pipeline's own.
    pub fn as_declared<'a>(
        &'a self,
        ctx: &Context,
        layout: &'a PipelineLayout,
    ) -> (&'a wgpu::RenderPipeline, &'a wgpu::PipelineLayout) {
        let create = |state: &State, placement| -> Result<_, Error> {
            let stages = Vec::from_iter(&self.stages);
            let layout = PipelineLayout::new(ctx, &stages, placement)?;
            Ok((state.create(ctx, &self.stages, &layout, &Paddings::default(), None)?, layout.raw))
        };
        let nearest = |state| {
            create(state, Placement::Declared).or_else(|_| create(state, Placement::Lent)).ok()
        };
        if let Some(state) = &self.state
            && !layout.is_as_declared
            && let Some((pipeline, layout)) = self.declared.get_or_init(|| nearest(state))
        {
            return (pipeline, layout);
        }
        (&self.raw, &layout.raw)
    }

    /// The pipeline that knows the exact lengths of these buffers, unless that is the usual one.
    pub fn for_arguments(
        &self,
        ctx: &Context,
        layout: &PipelineLayout,
        arguments: &Arguments<'_>,
    ) -> Result<Option<wgpu::RenderPipeline>, Error> {
        let paddings = Paddings::new(&self.stages, arguments);
        let is_told = |stage: &&Code| paddings.values(stage).next().is_some();
        let Some(stage) = self.stages.iter().find(is_told) else { return Ok(None) };
        let Some(state) = &self.state else { return Err(Paddings::refusal(stage)) };
        let mut padded = lock(&self.padded);
        if let Some(pipeline) = padded.get(&paddings) {
            return Ok(Some(pipeline.clone()));
        }
        let pipeline = state.create(ctx, &self.stages, layout, &paddings, None)?;
        Ok(Some(padded.entry(paddings).or_insert(pipeline).clone()))
    }
}
