//! The features and limits that a shader asks of a device.

use std::fmt::Display;

use super::bind::room_for_immediates;
use super::code::Code;
use super::{Context, Error, Platform, opengl};
use crate::table::{Binding, BindingKind, EntryPoint, PushConstants, Stage, ToWgpu, to_wgpu};
use crate::version;

impl EntryPoint {
    /// The features that a device needs to load this entry point's code as it is. The runtime's own
    /// pipelines do without `IMMEDIATES`.
    pub const fn wgpu_features(&self) -> wgpu::Features {
        let mut features = const { wgpu::Features::empty() };
        let mut index = 0;
        while index < self.features.len() {
            features = features.union(to_wgpu::feature(self.features[index]));
            index += 1;
        }
        features
    }

    /// `limits`, raised wherever this entry point needs more.
    pub const fn wgpu_limits(&self, mut limits: wgpu::Limits) -> wgpu::Limits {
        macro_rules! raise {
            ($limit:ident, $needed:expr) => {
                raise!(@ limits.$limit, $needed)
            };
            (@ $place:expr, $needed:expr) => {
                if $place < $needed {
                    $place = $needed;
                }
            };
        }

        let [mut uniforms, mut buffers, mut textures, mut images, mut samplers] = [0; 5];
        let [mut array_elements, mut array_samplers, mut scenes] = [0; 3];
        let mut index = 0;
        while index < self.bindings.len() {
            let binding = &self.bindings[index];
            index += 1;
            raise!(max_bind_groups, binding.set.saturating_add(1));
            raise!(max_bindings_per_bind_group, binding.binding.saturating_add(1));
            if !binding.visibility.contains(self.stage.mask()) {
                continue;
            }
            if let Some(count) = binding.count {
                array_elements += count;
                if let BindingKind::Sampler(_) = binding.kind {
                    array_samplers += count;
                }
                continue;
            }
            #[warn(clippy::wildcard_enum_match_arm)]
            match binding.kind {
                BindingKind::Uniform { size } => {
                    raise!(max_uniform_buffer_binding_size, size);
                    uniforms += 1;
                }
                BindingKind::Storage { min_size, .. } => {
                    raise!(max_storage_buffer_binding_size, min_size);
                    buffers += 1;
                }
                BindingKind::Texture { .. } => textures += 1,
                BindingKind::StorageTexture { .. } => images += 1,
                BindingKind::Sampler(_) => samplers += 1,
                BindingKind::AccelerationStructure => scenes += 1,
                _ => panic!("every kind is listed"),
            }
        }
        raise!(max_uniform_buffers_per_shader_stage, uniforms);
        raise!(max_storage_buffers_per_shader_stage, buffers);
        raise!(
            max_buffers_and_acceleration_structures_per_shader_stage,
            uniforms + buffers + scenes
        );
        raise!(max_acceleration_structures_per_shader_stage, scenes);
        raise!(max_sampled_textures_per_shader_stage, textures);
        raise!(max_storage_textures_per_shader_stage, images);
        raise!(max_samplers_per_shader_stage, samplers);
        raise!(max_binding_array_elements_per_shader_stage, array_elements);
        raise!(max_binding_array_sampler_elements_per_shader_stage, array_samplers);
        if let Some(push_constants) = self.push_constants {
            raise!(max_immediate_size, push_constants.size);
        }

        match self.stage {
            Stage::Compute(workgroup) => {
                let [x, y, z] = workgroup.size;
                raise!(max_compute_workgroup_size_x, x);
                raise!(max_compute_workgroup_size_y, y);
                raise!(max_compute_workgroup_size_z, z);
                raise!(
                    max_compute_invocations_per_workgroup,
                    x.saturating_mul(y).saturating_mul(z)
                );
                raise!(max_compute_workgroup_storage_size, workgroup.memory);
            }
            Stage::Vertex(vertex_buffers) => {
                let [most_buffers, most_images] = version::vertex_storage_limits(&mut limits);
                raise!(@ *most_buffers, buffers);
                raise!(@ *most_images, images);
                raise!(max_vertex_buffers, vertex_buffers.len() as u32);
                let (mut slot, mut attributes) = (0, 0);
                while slot < vertex_buffers.len() {
                    raise!(max_vertex_buffer_array_stride, vertex_buffers[slot].stride);
                    attributes += vertex_buffers[slot].attributes.len() as u32;
                    slot += 1;
                }
                raise!(max_vertex_attributes, attributes);
            }
            Stage::Task { workgroup, payload_size } => {
                let (longest, threads) = extent(workgroup.size);
                raise!(max_task_invocations_per_dimension, longest);
                raise!(max_task_invocations_per_workgroup, threads);
                raise!(max_task_payload_size, payload_size);
            }
            Stage::Mesh { workgroup, vertices, primitives, .. } => {
                let (longest, threads) = extent(workgroup.size);
                raise!(max_mesh_invocations_per_dimension, longest);
                raise!(max_mesh_invocations_per_workgroup, threads);
                raise!(max_mesh_output_vertices, vertices);
                raise!(max_mesh_output_primitives, primitives);
            }
            Stage::Ray(_) => {}
            Stage::Fragment => {
                let [most_buffers, most_images] = version::fragment_storage_limits(&mut limits);
                raise!(@ *most_buffers, buffers);
                raise!(@ *most_images, images);
            }
        }
        limits
    }
}

impl Code {
    /// Fails unless the context can run this code.
    pub fn check_supported(&self, ctx: &Context) -> Result<(), Error> {
        let (what, (_, features)) = (self.named(), self.spirv_for(ctx));
        // The pipeline's layout finds a place for push constants on every device.
        let missing = features - wgpu::Features::IMMEDIATES - ctx.features();
        if uses_fxc(ctx) && missing.intersects(Platform::features_of_dxc()) {
            let what = format!("{what}, under FXC (inslang's feature `static-dxc` gives it DXC),");
            return Err(Error::MissingFeatures { what, features: missing });
        }
        check_features(what, missing, ctx.features())?;
        self.check_wave_size(ctx)?;
        for binding in self.table.bindings {
            if let BindingKind::StorageTexture { format, .. } = binding.kind {
                let usage = wgpu::TextureUsages::STORAGE_BINDING;
                opengl::check_format(ctx, binding.named(), format.to_wgpu(), usage)?;
            }
        }
        let lacks_room = |range: PushConstants| range.size > room_for_immediates(ctx);
        let in_ring = self.table.push_constants.is_some_and(lacks_room);
        self.check_room_for_values(ctx, self.table.bindings, in_ring.into())?;
        let table = EntryPoint { stage: self.stage, push_constants: None, ..*self.table };
        check_limits(what, &table.wgpu_limits(ctx.limits().clone()), ctx.limits())
    }

    /// Fails if the uniform buffers of plain values take this stage past a limit on buffers.
    /// Those are the ones among `bindings`, and `further` more.
    pub fn check_room_for_values<'a>(
        &self,
        ctx: &Context,
        bindings: impl IntoIterator<Item = &'a Binding>,
        further: u32,
    ) -> Result<(), Error> {
        let [mut values, mut uniforms, mut buffers] = [further; 3];
        for binding in bindings {
            if binding.visibility.contains(self.stage.mask()) && binding.count.is_none() {
                let is_uniform = matches!(binding.kind, BindingKind::Uniform { .. });
                let is_other_buffer = matches!(
                    binding.kind,
                    BindingKind::Storage { .. } | BindingKind::AccelerationStructure
                );
                values += u32::from(binding.holds_values);
                uniforms += u32::from(is_uniform);
                buffers += u32::from(is_uniform || is_other_buffer);
            }
        }
        if values == 0 {
            return Ok(());
        }
        let (named, limits) = (self.named(), ctx.limits());
        let what =
            format_args!("{named}, whose plain values take {values} of its uniform buffers,");
        let most = limits.max_uniform_buffers_per_shader_stage;
        Error::check_limit(what, "max_uniform_buffers_per_shader_stage", uniforms, most)?;
        let limit = "max_buffers_and_acceleration_structures_per_shader_stage";
        let most = limits.max_buffers_and_acceleration_structures_per_shader_stage;
        Error::check_limit(what, limit, buffers, most)
    }

    /// wgpu cannot ask for a wave size, so the code must allow each one that the driver may pick.
    fn check_wave_size(&self, ctx: &Context) -> Result<(), Error> {
        let Some(allowed) = self.wave_sizes else { return Ok(()) };
        let Some(possible) = ctx.backend().possible_wave_sizes(ctx.device()) else { return Ok(()) };
        let (min, max) = (allowed.min().lanes(), allowed.max().lanes());
        if min <= *possible.start() && *possible.end() <= max {
            return Ok(());
        }
        let range =
            |min, max| if min == max { format!("{min}") } else { format!("{min} to {max}") };
        let problem = format!(
            "needs waves of {} lanes by its `[WaveSize]`, but the device's have {}",
            range(min, max),
            range(*possible.start(), *possible.end()),
        );
        Err(Error::incompatible(self.named(), problem))
    }
}

/// Whether Direct3D 12's old compiler takes the shaders. wgpu does not tell, but with that one the
/// device has none of the newer features.
fn uses_fxc(ctx: &Context) -> bool {
    let may_be_fxc = ctx.api() == wgpu::Backend::Dx12
        && !cfg!(feature = "static-dxc")
        && !ctx.features().intersects(Platform::features_of_dxc());
    may_be_fxc || ctx.platform() == Some(Platform::Direct3d12Fxc)
}

/// The longest side of a workgroup, and its threads.
const fn extent([x, y, z]: [u32; 3]) -> (u32, u32) {
    let longer = if x > y { x } else { y };
    (if longer > z { longer } else { z }, x.saturating_mul(y).saturating_mul(z))
}

pub(crate) fn check_features(
    what: impl Display,
    needed: wgpu::Features,
    available: wgpu::Features,
) -> Result<(), Error> {
    let features = needed - available;
    if !features.is_empty() {
        return Err(Error::MissingFeatures { what: what.to_string(), features });
    }
    Ok(())
}

pub(crate) fn check_limits(
    what: impl Display,
    needed: &wgpu::Limits,
    available: &wgpu::Limits,
) -> Result<(), Error> {
    let mut result = Ok(());
    needed.check_limits_with_fail_fn(available, true, |limit, needed, available| {
        result = Err(Error::LimitExceeded { what: what.to_string(), limit, needed, available });
    });
    result
}
