//! What a draw covers.

use std::fmt;
use std::ops::Range;

use bytemuck::Pod;
use wgpu::BufferUsages;
use wgpu::util::{DispatchIndirectArgs, DrawIndexedIndirectArgs, DrawIndirectArgs};

use super::Program;
use crate::gpu::bind::Arguments;
use crate::gpu::buffer::Region;
use crate::gpu::error::Named;
use crate::gpu::{Buffer, Error};
use crate::host::Scalar;
use crate::table::{Stage, VertexBuffer};

/// The element of an index buffer: `u16` or `u32`.
pub trait Index: Pod + Scalar {
    /// wgpu's name for the type.
    const FORMAT: wgpu::IndexFormat;
}

impl Index for u16 {
    const FORMAT: wgpu::IndexFormat = wgpu::IndexFormat::Uint16;
}

impl Index for u32 {
    const FORMAT: wgpu::IndexFormat = wgpu::IndexFormat::Uint32;
}

/// Which vertices and instances [`RenderPipeline::draw`](super::RenderPipeline::draw) draws.
#[derive(Clone)]
#[must_use]
pub struct Draw<'a> {
    indices: Option<(&'a Region, wgpu::IndexFormat)>,
    /// The vertices to draw, or the elements of the index buffer.
    elements: Range<u32>,
    instances: Option<Range<u32>>,
    base_vertex: Option<i32>,
    indirect: Option<&'a Region>,
    /// The groups of a task or a mesh shader. An indirect draw ignores the numbers.
    groups: Option<[u32; 3]>,
}

impl<'a> Draw<'a> {
    /// Draws these vertices, once.
    pub fn vertices(vertices: Range<u32>) -> Self {
        Self {
            indices: None,
            elements: vertices,
            instances: None,
            base_vertex: None,
            indirect: None,
            groups: None,
        }
    }

    /// Draws the vertices that a buffer, or a slice of one, lists.
    pub fn indexed<I: Index>(indices: &'a Buffer<I>) -> Self {
        let count = u32::try_from(indices.len()).unwrap_or(u32::MAX);
        Self { indices: Some((indices.region(), I::FORMAT)), ..Self::vertices(0..count) }
    }

    /// One draw for each element of a buffer with the `INDIRECT` usage.
    ///
    /// [`Buffer::cast`] turns a shader's own struct into wgpu's.
    pub fn indirect(draws: &'a Buffer<DrawIndirectArgs>) -> Self {
        Self { indirect: Some(draws.region()), ..Self::vertices(0..0) }
    }

    /// One indexed draw for each element of a buffer with the `INDIRECT` usage.
    pub fn indexed_indirect<I: Index>(
        indices: &'a Buffer<I>,
        draws: &'a Buffer<DrawIndexedIndirectArgs>,
    ) -> Self {
        Self { indirect: Some(draws.region()), ..Self::indexed(indices) }
    }

    /// Draws this many groups of a task shader, or of a mesh shader that has none.
    pub fn groups(groups: [u32; 3]) -> Self {
        Self { groups: Some(groups), ..Self::vertices(0..0) }
    }

    /// One draw of groups for each element of a buffer with the `INDIRECT` usage.
    ///
    /// Counts past the device's limits make the context's next read or wait an error. For a pass
    /// that is not a [`Batch`](crate::Batch)'s, those are the counts that the buffer holds by then.
    pub fn groups_indirect(draws: &'a Buffer<DispatchIndirectArgs>) -> Self {
        Self { indirect: Some(draws.region()), ..Self::groups([1; 3]) }
    }

    /// Repeats a direct draw for these instances.
    pub fn instances(self, instances: Range<u32>) -> Self {
        Self { instances: Some(instances), ..self }
    }

    /// Adds a number to each index of a direct, indexed draw.
    pub fn base_vertex(self, base: i32) -> Self {
        Self { base_vertex: Some(base), ..self }
    }

    pub(super) fn record(
        self,
        program: &Program,
        pass: &mut wgpu::RenderPass<'_>,
        mut arguments: Arguments<'_>,
        buffers: &[&Region],
    ) -> Result<(), Error> {
        let inputs = self.check_inputs(program, buffers)?;
        let pipeline = program.compiled.with(&program.ctx, |compiled| {
            compiled.for_arguments(&program.ctx, &program.layout, &arguments)
        })?;
        let (ctx, layout) = (&program.ctx, &program.layout);
        let values = std::mem::take(&mut arguments.values);
        let sent = layout.values.place(ctx, pass, &values)?;
        let groups = layout.bind(ctx, &mut arguments, sent.placed.as_ref(), &inputs)?;
        if self.is_empty() {
            return Ok(());
        }

        if let (Some(counts), Some(_)) = (self.indirect, self.groups) {
            let check = ctx.indirect_check()?;
            check.defer(ctx, check.request(ctx, program.vertex, counts)?);
        }
        pass.set_pipeline(&pipeline);
        layout.set_resources(pass, &groups);
        layout.set_values(pass, &groups, &sent);
        for (slot, region) in (0..).zip(buffers) {
            pass.set_vertex_buffer(slot, region.raw_slice());
        }
        if let Some((region, format)) = self.indices {
            pass.set_index_buffer(region.raw_slice(), format);
        }

        let (instances, size) = (self.instance_range(), self.indirect_size() as u64);
        match (self.indices, self.indirect) {
            (_, None) if let Some([x, y, z]) = self.groups => pass.draw_mesh_tasks(x, y, z),
            (_, Some(draws)) if self.groups.is_some() => {
                pass.multi_draw_mesh_tasks_indirect(
                    draws.raw(),
                    draws.offset,
                    (draws.size / size) as u32,
                );
            }
            (None, None) => pass.draw(self.elements, instances),
            (Some(_), None) => {
                pass.draw_indexed(self.elements, self.base_vertex.unwrap_or(0), instances);
            }
            (None, Some(draws)) => {
                pass.multi_draw_indirect(draws.raw(), draws.offset, (draws.size / size) as u32);
            }
            (Some(_), Some(draws)) => {
                let count = (draws.size / size) as u32;
                pass.multi_draw_indexed_indirect(draws.raw(), draws.offset, count);
            }
        }
        Ok(())
    }

    fn instance_range(&self) -> Range<u32> {
        self.instances.clone().unwrap_or(0..1)
    }

    fn is_empty(&self) -> bool {
        match (self.indirect, self.indices) {
            (Some(_), None) => false,
            _ if let Some(groups) = self.groups => groups.contains(&0),
            _ => self.elements.is_empty() || self.instance_range().is_empty(),
        }
    }

    fn indirect_size(&self) -> usize {
        match self.indices {
            Some(_) => size_of::<DrawIndexedIndirectArgs>(),
            None if self.groups.is_some() => size_of::<DispatchIndirectArgs>(),
            None => size_of::<DrawIndirectArgs>(),
        }
    }

    /// Checks every buffer that the draw reads without a binding, and lists them.
    fn check_inputs<'r>(
        &'r self,
        program: &Program,
        buffers: &[&'r Region],
    ) -> Result<Vec<(Named<'static>, &'r Region)>, Error> {
        let (ctx, mut inputs) = (&program.ctx, Vec::new());
        super::mesh::check_groups(ctx, program.vertex, self.groups)?;
        if self.groups.is_some() && self.instances.is_some() {
            return Err(Error::incompatible("a draw of groups", "has no instances"));
        }
        if self.base_vertex.is_some() && self.indices.is_none() {
            return Err(Error::incompatible("a draw without indices", "has no base vertex"));
        }
        if let Some(region) = self.indirect {
            let what = Named("indirect draw", None);
            if self.instances.is_some() || self.base_vertex.is_some() {
                let problem = "takes its instances and base vertex from its buffer";
                return Err(Error::incompatible(what, problem));
            }
            match self.groups {
                Some(_) => region.check_counts(ctx, what)?,
                None => region.check_indirect(ctx, what, self.indirect_size())?,
            }
            inputs.push((what, region));
        }
        if let Some((region, format)) = self.indices {
            let what = Named("index buffer", None);
            region.check_usage(ctx, what, BufferUsages::INDEX)?;
            Error::check_aligned(what, region.offset, format.byte_size() as u64)?;
            inputs.push((what, region));
        }
        if let Stage::Vertex(layouts) = program.vertex.stage {
            for (layout, &region) in layouts.iter().zip(buffers) {
                let what = Named("vertex buffer", Some(layout.name));
                region.check_usage(ctx, what, BufferUsages::VERTEX)?;
                Error::check_aligned(what, region.offset, wgpu::VERTEX_ALIGNMENT)?;
                region
                    .check_holds(what, u64::from(self.needed(layout)) * u64::from(layout.stride))?;
                inputs.push((what, region));
            }
        }
        Ok(inputs)
    }

    /// How many elements of a vertex buffer the draw is known to reach.
    fn needed(&self, buffer: &VertexBuffer) -> u32 {
        match (self.indirect, self.indices) {
            _ if self.is_empty() => 0,
            (None, _) if buffer.per_instance => self.instance_range().end,
            (None, None) => self.elements.end,
            _ => 1,
        }
    }
}

impl fmt::Debug for Draw<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Draw")
            .field("elements", &self.elements)
            .field("instances", &self.instances)
            .finish_non_exhaustive()
    }
}
