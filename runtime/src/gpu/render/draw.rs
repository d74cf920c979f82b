//! What a draw covers.

use std::fmt;
use std::ops::Range;

use bytemuck::Pod;
use wgpu::util::{DispatchIndirectArgs, DrawIndexedIndirectArgs, DrawIndirectArgs};

use super::Program;
use super::target::Encode;
use crate::gpu::buffer::Region;
use crate::gpu::error::Named;
use crate::gpu::requirements::check_features;
use crate::gpu::{Buffer, Error};
use crate::host::Scalar;
use crate::table::VertexBuffer;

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
    pub(super) indices: Option<(&'a Region, wgpu::IndexFormat)>,
    /// The vertices to draw, or the elements of the index buffer.
    elements: Range<u32>,
    instances: Option<Range<u32>>,
    base_vertex: Option<i32>,
    indirect: Option<&'a Region>,
    /// The number of indirect draws to make.
    count: Option<&'a Region>,
    /// The groups of a task or a mesh shader. An indirect draw ignores the numbers.
    groups: Option<[u32; 3]>,
}

impl<'a> Draw<'a> {
    /// Draws these vertices, once.
    #[inline(always)]
    pub fn vertices(vertices: Range<u32>) -> Self {
        Self {
            indices: None,
            elements: vertices,
            instances: None,
            base_vertex: None,
            indirect: None,
            count: None,
            groups: None,
        }
    }

    /// Draws the vertices that a buffer, or a slice of one, lists.
    #[inline(always)]
    pub fn indexed<I: Index>(indices: &'a Buffer<I>) -> Self {
        let len = indices.region().size / size_of::<I>() as u64;
        let count = if len > u32::MAX as u64 { u32::MAX } else { len as u32 };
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
    #[inline(always)]
    pub fn instances(self, instances: Range<u32>) -> Self {
        Self { instances: Some(instances), ..self }
    }

    /// Adds a number to each index of a direct, indexed draw.
    #[inline(always)]
    pub fn base_vertex(self, base: i32) -> Self {
        Self { base_vertex: Some(base), ..self }
    }

    /// Makes only as many of the indirect draws as the first element of `count` says by then. That
    /// buffer needs the `INDIRECT` usage, and the device `MULTI_DRAW_INDIRECT_COUNT`.
    pub fn count(self, count: &'a Buffer<u32>) -> Self {
        Self { count: Some(count.region()), ..self }
    }

    /// Whether this is a direct draw of vertices, which [`check`](Self::check) need not see.
    #[inline(always)]
    pub(super) fn is_plain(&self) -> bool {
        matches!(
            self,
            Self { indirect: None, count: None, groups: None, base_vertex: None, .. }
                | Self { indirect: None, count: None, groups: None, indices: Some(_), .. }
        )
    }

    #[inline(always)]
    fn instance_range(&self) -> Range<u32> {
        match &self.instances {
            Some(range) => range.start..range.end,
            None => 0..1,
        }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        match (self.indirect, self.indices, &self.instances) {
            (Some(draws), ..) if draws.size == 0 => true,
            (Some(_), None, _) => false,
            _ if let Some(groups) = &self.groups => groups.contains(&0),
            (.., Some(instances)) if instances.start >= instances.end => true,
            _ => self.elements.start >= self.elements.end,
        }
    }

    fn indirect_size(&self) -> usize {
        match self.indices {
            Some(_) => size_of::<DrawIndexedIndirectArgs>(),
            None if self.groups.is_some() => size_of::<DispatchIndirectArgs>(),
            None => size_of::<DrawIndirectArgs>(),
        }
    }

    /// Checks that the parts of the draw suit each other, the pipeline and the device.
    pub(super) fn check(&self, program: &Program, is_in_bundle: bool) -> Result<(), Error> {
        let ctx = &program.ctx;
        super::mesh::check_groups(ctx, program.vertex, self.groups)?;
        if self.groups.is_some() && self.instances.is_some() {
            return Err(Error::incompatible("a draw of groups", "has no instances"));
        }
        if self.base_vertex.is_some() && self.indices.is_none() {
            return Err(Error::incompatible("a draw without indices", "has no base vertex"));
        }
        if is_in_bundle && (self.groups.is_some() || self.count.is_some()) {
            return Err(Error::incompatible(
                "a bundle",
                "cannot draw groups, or take a count from a buffer",
            ));
        }
        if let Some(region) = self.indirect {
            if self.instances.is_some() || self.base_vertex.is_some() {
                let problem = "takes its instances and base vertex from its buffer";
                return Err(Error::incompatible(INDIRECT, problem));
            }
            match self.groups {
                _ if region.size == 0 => {}
                Some(_) => region.check_counts(ctx, INDIRECT)?,
                None => region.check_indirect(ctx, INDIRECT, self.indirect_size())?,
            }
        }
        if let Some(count) = self.count {
            if self.indirect.is_none() {
                return Err(Error::incompatible("a direct draw", "has no count"));
            }
            check_features(COUNT, wgpu::Features::MULTI_DRAW_INDIRECT_COUNT, ctx.features())?;
            count.check_indirect(ctx, COUNT, size_of::<u32>())?;
        }
        Ok(())
    }

    /// Has the counts of an indirect draw of groups checked on the device.
    pub(super) fn watch_counts(&self, program: &Program) -> Result<(), Error> {
        if let (Some(counts), Some(_)) = (self.indirect, self.groups) {
            let (ctx, check) = (&program.ctx, program.ctx.indirect_check()?);
            check.defer(ctx, check.request(ctx, program.vertex, counts)?);
        }
        Ok(())
    }

    /// The buffers that the draw itself names.
    pub(super) fn inputs(&self) -> impl Iterator<Item = (Named<'static>, &'a Region)> {
        let indices = self.indices.map(|(region, _)| region);
        let all = [
            (INDIRECT, self.indirect),
            (COUNT, self.count),
            (Named("index buffer", None), indices),
        ];
        all.into_iter().filter_map(|(what, region)| Some((what, region?)))
    }

    /// How many elements of a vertex buffer the draw is known to reach.
    #[inline(always)]
    pub(super) fn needed(&self, buffer: &VertexBuffer) -> u32 {
        match (self.indirect, self.indices) {
            _ if self.is_empty() => 0,
            (None, _) if buffer.per_instance => self.instance_range().end,
            (None, None) => self.elements.end,
            _ => 1,
        }
    }

    /// Records the command that draws, once the pass has all of its state.
    #[inline(always)]
    pub(super) fn encode(&self, pass: &mut impl Encode) {
        let elements = self.elements.start..self.elements.end;
        match (self.indirect, self.groups, self.indices, self.base_vertex) {
            (None, None, None, _) => pass.draw_vertices(elements, self.instance_range()),
            (None, None, _, None) => pass.draw_indices(elements, 0, self.instance_range()),
            (None, None, _, Some(base)) => pass.draw_indices(elements, base, self.instance_range()),
            (None, Some([x, y, z]), ..) => pass.in_pass(|pass| pass.draw_mesh_tasks(x, y, z)),
            (Some(draws), ..) => self.encode_indirect(pass, draws),
        }
    }

    fn encode_indirect(&self, pass: &mut impl Encode, draws: &Region) {
        let (raw, at) = (draws.raw(), draws.offset);
        let most = (draws.size / self.indirect_size() as u64) as u32;
        let Some(count) = self.count else {
            return match self.groups {
                Some(_) => pass.in_pass(|pass| pass.multi_draw_mesh_tasks_indirect(raw, at, most)),
                None => pass.draw_from(draws, most, self.indices.is_some()),
            };
        };
        let (count, count_at) = (count.raw(), count.offset);
        pass.in_pass(|pass| match (self.groups, self.indices) {
            (Some(_), _) => {
                pass.multi_draw_mesh_tasks_indirect_count(raw, at, count, count_at, most)
            }
            (_, Some(_)) => pass.multi_draw_indexed_indirect_count(raw, at, count, count_at, most),
            (None, None) => pass.multi_draw_indirect_count(raw, at, count, count_at, most),
        });
    }
}

const INDIRECT: Named<'static> = Named("indirect draw", None);
const COUNT: Named<'static> = Named("count of indirect draws", None);

impl fmt::Debug for Draw<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Draw")
            .field("elements", &self.elements)
            .field("instances", &self.instances)
            .finish_non_exhaustive()
    }
}
