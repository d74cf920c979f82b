//! Checks SPIR-V with the Khronos validator, and with naga as wgpu uses it.

use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};

use inslang_compiler::reflect::{EntryPoint, Feature};
use naga::back::{hlsl, msl, pipeline_constants, wgsl};
use naga::valid::{Capabilities, ModuleInfo, Validator};

use crate::Outcome;
use crate::case::{Case, Skip};

/// The entry point must load with no more than the features that it lists.
pub fn entry_point(entry: &EntryPoint, case: &Case) -> Outcome {
    // Mesh shaders need SPIR-V 1.4.
    let has_meshes = entry.features.contains(&Feature::MeshShader);
    with_spirv_val(&entry.spirv, if has_meshes { "vulkan1.2" } else { "vulkan1.1" })?;
    if entry.needs_wgsl {
        return case.skip(Skip::Naga, "naga cannot read its SPIR-V");
    }
    let (module, info) = read(entry).map_err(|error| format!("naga: {}", describe(&*error)))?;
    let writers: [(Skip, Writer); 3] =
        [(Skip::NagaWgsl, write_wgsl), (Skip::NagaHlsl, write_hlsl), (Skip::NagaMsl, write_msl)];
    for (target, write) in writers {
        if let Err(error) = write(&module, &info) {
            case.skip(target, &format!("naga's writer fails: {}", describe(&*error)))?;
        }
    }
    Ok(())
}

fn read(entry: &EntryPoint) -> Result<(naga::Module, ModuleInfo), Box<dyn Error>> {
    let options = naga::front::spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: true,
        block_ctx_dump_prefix: None,
    };
    let module = naga::front::spv::Frontend::new(entry.spirv.iter().copied(), &options).parse()?;
    let standard = Capabilities::MULTISAMPLED_SHADING
        | Capabilities::CUBE_ARRAY_TEXTURES
        | Capabilities::LINEAR_INTERPOLATION;
    let capabilities =
        entry.features.iter().fold(standard, |all, &feature| all | capabilities(feature));
    let info = Validator::new(Default::default(), capabilities).validate(&module)?;
    Ok((module, info))
}

fn capabilities(feature: Feature) -> Capabilities {
    match feature {
        Feature::ShaderF16 => Capabilities::SHADER_FLOAT16,
        Feature::ShaderF64 => Capabilities::FLOAT64,
        Feature::ShaderInt64 => Capabilities::SHADER_INT64,
        Feature::ShaderInt64Atomics => Capabilities::SHADER_INT64_ATOMIC_ALL_OPS,
        Feature::ShaderFloat32Atomics => Capabilities::SHADER_FLOAT32_ATOMIC,
        Feature::Subgroup => Capabilities::SUBGROUP,
        Feature::SubgroupVertex => Capabilities::SUBGROUP_VERTEX_STAGE,
        Feature::Immediates => Capabilities::IMMEDIATES,
        Feature::DualSourceBlending => Capabilities::DUAL_SOURCE_BLENDING,
        Feature::ClipDistances => Capabilities::CLIP_DISTANCES,
        Feature::PrimitiveIndex => Capabilities::PRIMITIVE_INDEX,
        Feature::Multiview => Capabilities::MULTIVIEW,
        Feature::Barycentrics => Capabilities::SHADER_BARYCENTRICS,
        Feature::SubgroupBarrier => Capabilities::SUBGROUP_BARRIER,
        Feature::DrawIndex => Capabilities::DRAW_INDEX,
        Feature::PerVertexInputs => Capabilities::PER_VERTEX,
        Feature::BufferBindingArray => {
            Capabilities::STORAGE_BUFFER_BINDING_ARRAY
                | Capabilities::STORAGE_BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING
        }
        Feature::EarlyDepthTest => Capabilities::EARLY_DEPTH_TEST,
        Feature::TextureBindingArray => Capabilities::TEXTURE_AND_SAMPLER_BINDING_ARRAY,
        Feature::NonUniformTextureIndexing => {
            Capabilities::TEXTURE_AND_SAMPLER_BINDING_ARRAY_NON_UNIFORM_INDEXING
        }
        Feature::TextureFormat16BitNorm => Capabilities::STORAGE_TEXTURE_16BIT_NORM_FORMATS,
        Feature::CoherentMemory => Capabilities::MEMORY_DECORATION_COHERENT,
        Feature::VolatileMemory => Capabilities::MEMORY_DECORATION_VOLATILE,
        _ => Capabilities::empty(),
    }
}

type Writer = fn(&naga::Module, &ModuleInfo) -> Result<(), Box<dyn Error>>;

fn write_wgsl(module: &naga::Module, info: &ModuleInfo) -> Result<(), Box<dyn Error>> {
    wgsl::write_string(module, info, wgsl::WriterFlags::empty())?;
    Ok(())
}

fn write_hlsl(module: &naga::Module, info: &ModuleInfo) -> Result<(), Box<dyn Error>> {
    let (module, info) =
        pipeline_constants::process_overrides(module, info, None, &Default::default())?;
    check_for_dxc(&module, &info)?;
    // Push constants become a constant buffer, which needs a register.
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_6,
        immediates_target: Some(Default::default()),
        ..Default::default()
    };
    let written = hlsl::Writer::new(String::new(), &options, &Default::default())
        .write(&module, &info, None)?;
    Ok(written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?)
}

/// naga writes an array of matrices with two rows as another type where it is a field, and does not
/// convert it when it takes that field from a value. DXC refuses the result.
fn check_for_dxc(module: &naga::Module, info: &ModuleInfo) -> Result<(), Box<dyn Error>> {
    use naga::TypeInner::{Array, Matrix, Struct};
    for (handle, function) in module.functions.iter() {
        let type_of = |expression| {
            let function: &naga::valid::FunctionInfo = &info[handle];
            let expression: naga::Handle<naga::Expression> = expression;
            function[expression].ty.inner_with(&module.types)
        };
        for (field, expression) in function.expressions.iter() {
            let &naga::Expression::AccessIndex { base, .. } = expression else { continue };
            let (Struct { .. }, mut element @ Array { .. }) = (type_of(base), type_of(field))
            else {
                continue;
            };
            while let &Array { base, .. } = element {
                element = &module.types[base].inner;
            }
            if let Matrix { rows: naga::VectorSize::Bi, .. } = element {
                return Err("an array of narrow matrices is taken from a struct's value".into());
            }
        }
    }
    Ok(())
}

fn write_msl(module: &naga::Module, info: &ModuleInfo) -> Result<(), Box<dyn Error>> {
    // The writer would panic.
    if module.types.iter().any(|(_, ty)| ty.inner.scalar() == Some(naga::Scalar::F64)) {
        return Err("Metal has no `double`".into());
    }
    let (module, info) =
        pipeline_constants::process_overrides(module, info, None, &Default::default())?;
    let options = msl::Options { lang_version: (3, 1), ..Default::default() };
    let (_, written) = msl::write_string(&module, &info, &options, &Default::default())?;
    Ok(written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?)
}

fn describe(error: &dyn Error) -> String {
    error.source().map_or(error.to_string(), |cause| format!("{error}: {}", describe(cause)))
}

pub fn with_spirv_val(words: &[u32], environment: &str) -> Result<(), String> {
    with_flags(words, &["--target-env", environment])
}

pub fn with_flags(words: &[u32], flags: &[&str]) -> Result<(), String> {
    let program = std::env::var_os("SPIRV_VAL").unwrap_or("spirv-val".into());
    if program == "none" {
        return Ok(());
    }
    let mut command = Command::new(program);
    command.args(flags).arg("-").stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| {
        format!("cannot run spirv-val ({error}); install spirv-tools, or set SPIRV_VAL to its path")
    })?;
    child.stdin.take().unwrap().write_all(bytemuck::cast_slice(words)).unwrap();
    let output = child.wait_with_output().unwrap();
    if output.status.success() {
        Ok(())
    } else {
        Err(format!("spirv-val: {}", String::from_utf8_lossy(&output.stderr)))
    }
}
