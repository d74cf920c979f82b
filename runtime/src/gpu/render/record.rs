//! Recording one draw: its checks, and the state that it must set.
//!
//! The path of a draw that is much like the last one runs thousands of times in a frame, also in
//! debug builds. So it avoids iterators and small calls, and all else is kept out of line.

use std::cell::Cell;
use std::marker::PhantomData;

use wgpu::BufferUsages;

use super::compiled::Compiled;
use super::draw::Draw;
use super::target::{Encode, Record};
use super::{DrawBindings, Program};
use crate::gpu::Error;
use crate::gpu::bind::{Arguments, Key, NO_KEY, Tracker};
use crate::gpu::buffer::Region;
use crate::gpu::error::Named;

/// What the draws so far have set in a pass.
#[derive(Default)]
pub struct DrawState {
    /// The id of the compiled pipeline that `tracker` is laid out for. Without one, nothing here can
    /// be trusted.
    compiled: Option<u64>,
    /// Whether the pass has that pipeline.
    has_pipeline: bool,
    /// The pipeline for the latest buffers, if it is not the usual one.
    padded: Option<wgpu::RenderPipeline>,
    tracker: Tracker,
    vertices: Vec<Key>,
    indices: Option<(Key, wgpu::IndexFormat)>,
}

thread_local! {
    /// Lends its memory to the draws into passes whose state is unknown.
    static SPARE: Cell<Option<Box<DrawState>>> = const { Cell::new(None) };
}

impl DrawState {
    /// Notes that the pass may have been given anything.
    #[inline(always)]
    pub(super) fn distrust(&mut self) {
        self.compiled = None;
    }

    pub(super) fn with_spare<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        let mut state = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        let result = work(&mut state);
        state.clear();
        _ = SPARE.try_with(|spare| spare.set(Some(state)));
        result
    }

    fn clear(&mut self) {
        (self.compiled, self.padded, self.indices) = (None, None, None);
        self.tracker.clear();
        self.vertices.clear();
    }

    fn switch(&mut self, program: &Program, compiled: &Compiled) {
        if self.compiled.is_none() {
            self.clear();
        }
        (self.compiled, self.has_pipeline, self.padded) = (Some(compiled.id), false, None);
        self.tracker.switch(&program.plan, compiled.needs_full_check(&program.ctx));
        if self.vertices.len() < program.buffers.len() {
            self.vertices.resize(program.buffers.len(), NO_KEY);
        }
    }
}

/// One draw with its bindings.
pub(super) struct Bound<'a, B, Types> {
    pub command: Command<'a>,
    pub bindings: &'a B,
    pub types: PhantomData<Types>,
}

impl<V, F, Form, B: DrawBindings<V, F, Form>> Record for Bound<'_, B, (V, F, Form)> {
    #[inline(always)]
    fn after(self, encoder: &mut impl Encode, state: &mut DrawState) -> Result<(), Error> {
        self.command.record(self.bindings, encoder, state)
    }
}

/// One draw, with all that it is given but its bindings.
pub(super) struct Command<'a> {
    pub program: &'a Program,
    pub compiled: &'a Compiled,
    /// By slot.
    pub buffers: &'a [Option<&'a Region>],
    pub draw: &'a Draw<'a>,
}

impl Command<'_> {
    /// Checks the draw and records it. If it fails, it has recorded nothing.
    #[inline(always)]
    fn record<V, F, Form>(
        &self,
        bindings: &impl DrawBindings<V, F, Form>,
        pass: &mut impl Encode,
        state: &mut DrawState,
    ) -> Result<(), Error> {
        let Self { program, compiled, draw, .. } = *self;
        if !matches!(state.compiled, Some(id) if id == compiled.id) {
            state.switch(program, compiled);
        }
        let mut update = state.tracker.update(&program.ctx, &program.plan);
        bindings.bind(&mut update);
        if let Some(error) = update.error {
            return Err(*error);
        }

        let is_plain = draw.is_plain() && !program.draws_groups;
        if !is_plain {
            draw.check(program, pass.is_bundle())?;
        }
        let has_inputs = !program.buffers.is_empty() || draw.indices.is_some();
        let has_new_inputs = has_inputs && self.check_inputs(state)?;
        let must_check = compiled.needs_full_check(&program.ctx) && (has_new_inputs || !is_plain);
        if state.tracker.is_stale() || must_check {
            self.find_groups(bindings, pass, state, must_check)?;
        }
        if draw.is_empty() {
            return Ok(());
        }

        if !is_plain {
            draw.watch_counts(program)?;
        }
        if !state.has_pipeline {
            state.has_pipeline = true;
            pass.use_pipeline(state.padded.as_ref().unwrap_or(&compiled.raw));
            state.tracker.resend_immediates(&program.plan);
        }
        state.tracker.flush(&program.plan, pass);
        if has_new_inputs {
            self.set_inputs(pass, state);
        }
        draw.encode(pass);
        Ok(())
    }

    #[inline(never)]
    fn find_groups<V, F, Form>(
        &self,
        bindings: &impl DrawBindings<V, F, Form>,
        pass: &mut impl Encode,
        state: &mut DrawState,
        must_check: bool,
    ) -> Result<(), Error> {
        let Program { ctx, plan, .. } = self.program;
        state.tracker.place_values(ctx, plan, pass)?;
        let is_done = if self.compiled.needs_full_check(ctx) {
            !must_check && !state.tracker.has_stale_groups()
        } else {
            state.tracker.find_groups(ctx, plan, bindings.kept_groups())
        };
        if is_done {
            return Ok(());
        }
        self.check_all(Arguments::collect(&plan.tables, |sink| bindings.bind(sink))?, state)
    }

    /// Checks all resources, together too, and makes the groups that the cache lacks.
    #[cold]
    fn check_all(&self, arguments: Arguments<'_>, state: &mut DrawState) -> Result<(), Error> {
        let (Program { ctx, layout, .. }, mut arguments) = (self.program, arguments);
        layout.place_blocks(&mut arguments);
        let padded = self.compiled.for_arguments(ctx, layout, &arguments)?;
        let mut inputs = Vec::from_iter(self.draw.inputs());
        for (buffer, region) in self.program.buffers.iter().zip(self.buffers) {
            if let (Some(buffer), Some(region)) = (buffer, region) {
                inputs.push((Named("vertex buffer", Some(buffer.name)), region));
            }
        }
        let groups = layout.groups_for(ctx, &mut arguments, state.tracker.placed(), &inputs)?;
        drop(arguments);
        state.tracker.take_groups(groups);
        if padded != state.padded {
            (state.padded, state.has_pipeline) = (padded, false);
        }
        Ok(())
    }

    /// Checks the vertex and index buffers, and tells whether the pass lacks any of them.
    #[inline]
    fn check_inputs(&self, state: &DrawState) -> Result<bool, Error> {
        let (program, mut has_new, mut slot) = (self.program, false, 0);
        while slot < program.buffers.len() {
            if let Some(buffer) = program.buffers[slot] {
                let what = Named("vertex buffer", Some(buffer.name));
                let Some(region) = self.buffers[slot] else {
                    return Err(program.vertex.lacks(what));
                };
                if !region.has_key(&state.vertices[slot]) {
                    region.check_usage(&program.ctx, what, BufferUsages::VERTEX)?;
                    Error::check_aligned(what, region.offset, wgpu::VERTEX_ALIGNMENT)?;
                    has_new = true;
                }
                let needed = self.draw.needed(buffer) as u64 * buffer.stride as u64;
                if region.size < needed {
                    region.check_holds(what, needed)?;
                }
            }
            slot += 1;
        }
        if let Some((region, format)) = self.draw.indices
            && !matches!(&state.indices, Some((key, old)) if region.has_key(key) && *old == format)
        {
            let what = Named("index buffer", None);
            region.check_usage(&program.ctx, what, BufferUsages::INDEX)?;
            Error::check_aligned(what, region.offset, format.byte_size() as u64)?;
            has_new = true;
        }
        Ok(has_new)
    }

    fn set_inputs(&self, pass: &mut impl Encode, state: &mut DrawState) {
        for (slot, buffer) in self.program.buffers.iter().enumerate() {
            if let (Some(_), Some(region)) = (buffer, self.buffers[slot])
                && !region.has_key(&state.vertices[slot])
            {
                state.vertices[slot] = region.key();
                pass.use_vertices(slot as u32, region);
            }
        }
        if let Some((region, format)) = self.draw.indices
            && state.indices.replace((region.key(), format)) != state.indices
        {
            pass.use_indices(region, format);
        }
    }
}
