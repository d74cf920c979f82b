//! One version of a render pipeline's code, as wgpu pipelines.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::state::State;
use crate::gpu::bind::{Arguments, Paddings, PipelineLayout, Placement};
use crate::gpu::code::Code;
use crate::gpu::{Context, Error};
use crate::sync::lock;

pub(super) struct Compiled {
    pub raw: wgpu::RenderPipeline,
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
        Ok(Self { state: Some(state), ..Self::wrap(raw, stages) })
    }

    pub fn wrap(raw: wgpu::RenderPipeline, stages: Vec<Code>) -> Self {
        Self { raw, stages, state: None, padded: Mutex::default(), declared: OnceLock::new() }
    }

    /// The pipeline and the layout that the tables describe, if the device allows that. `layout` is
    /// this pipeline's own.
    pub fn as_declared<'a>(
        &'a self,
        ctx: &Context,
        layout: &'a PipelineLayout,
    ) -> (&'a wgpu::RenderPipeline, &'a wgpu::PipelineLayout) {
        let create = |state: &State| -> Result<_, Error> {
            let stages = Vec::from_iter(&self.stages);
            let layout = PipelineLayout::new(ctx, &stages, Placement::Declared)?;
            Ok((state.create(ctx, &self.stages, &layout, &Paddings::default(), None)?, layout.raw))
        };
        if let Some(state) = &self.state
            && !layout.values.has_only_immediates()
            && let Some((pipeline, layout)) = self.declared.get_or_init(|| create(state).ok())
        {
            return (pipeline, layout);
        }
        (&self.raw, &layout.raw)
    }

    /// The pipeline that knows the exact lengths of these buffers.
    pub fn for_arguments(
        &self,
        ctx: &Context,
        layout: &PipelineLayout,
        arguments: &Arguments<'_>,
    ) -> Result<wgpu::RenderPipeline, Error> {
        let paddings = Paddings::new(&self.stages, arguments);
        let is_told = |stage: &&Code| paddings.values(stage).next().is_some();
        let Some(stage) = self.stages.iter().find(is_told) else { return Ok(self.raw.clone()) };
        let Some(state) = &self.state else { return Err(Paddings::refusal(stage)) };
        let mut padded = lock(&self.padded);
        if let Some(pipeline) = padded.get(&paddings) {
            return Ok(pipeline.clone());
        }
        let pipeline = state.create(ctx, &self.stages, layout, &paddings, None)?;
        Ok(padded.entry(paddings).or_insert(pipeline).clone())
    }
}
