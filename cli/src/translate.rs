//! HLSL, GLSL and Metal, which naga writes from our WGSL.

use std::error::Error;

use naga::back::{glsl, hlsl, msl, pipeline_constants};
use naga::valid::{ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, GlobalVariable, Module, ResourceBinding, StorageAccess, TypeInner};

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Hlsl,
    Glsl,
    Metal,
}

impl Language {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "hlsl" => Some(Self::Hlsl),
            "glsl" => Some(Self::Glsl),
            "metal" => Some(Self::Metal),
            _ => None,
        }
    }

    pub fn translate(self, wgsl: &str) -> Result<String, String> {
        let (name, capabilities, write): (_, _, fn(&Module, &ModuleInfo) -> Outcome<String>) =
            match self {
                Self::Hlsl => ("HLSL", hlsl::supported_capabilities(), write_hlsl),
                Self::Glsl => ("GLSL", glsl::supported_capabilities(), write_glsl),
                Self::Metal => ("Metal", msl::supported_capabilities(), write_metal),
            };
        let attempt = || {
            let module = naga::front::wgsl::parse_str(wgsl)?;
            let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module)?;
            let (module, info) =
                pipeline_constants::process_overrides(&module, &info, None, &Default::default())?;
            write(&module, &info)
        };
        attempt()
            .map_err(|error| format!("naga cannot write this as {name}: {}", describe(&*error)))
    }
}

fn describe(error: &dyn Error) -> String {
    error.source().map_or(error.to_string(), |cause| format!("{error}: {}", describe(cause)))
}

/// The module's resources, in the order of their sets and numbers.
fn bindings(module: &Module) -> Vec<(ResourceBinding, &GlobalVariable)> {
    let globals = module.global_variables.iter();
    let mut bindings: Vec<_> =
        globals.filter_map(|(_, global)| Some((global.binding?, global))).collect();
    bindings.sort_by_key(|&(binding, _)| binding);
    bindings
}

/// Takes the next slot.
fn take(next: &mut u8) -> Outcome<u8> {
    let after = next.checked_add(1).ok_or("there are too many bindings")?;
    Ok(std::mem::replace(next, after))
}

fn write_hlsl(module: &Module, info: &ModuleInfo) -> Outcome<String> {
    let groups = bindings(module).last().map_or(0, |(last, _)| last.group + 1);
    let after_groups = |index: u32, register| -> Outcome<_> {
        let space = u8::try_from(groups + index).or(Err("there are too many sets"))?;
        Ok(hlsl::BindTarget { space, register, ..Default::default() })
    };
    let index_buffers = (0..groups)
        .map(|group| Ok((hlsl::SamplerIndexBufferKey { group }, after_groups(0, group)?)));
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_6,
        immediates_target: Some(after_groups(0, 0)?),
        special_constants_binding: if reads_group_count(module) {
            Some(after_groups(0, 1)?)
        } else {
            None
        },
        sampler_heap_target: hlsl::SamplerHeapBindTargets {
            standard_samplers: after_groups(0, 0)?,
            comparison_samplers: after_groups(1, 0)?,
        },
        sampler_buffer_binding_map: index_buffers.collect::<Outcome<_>>()?,
        ..Default::default()
    };
    let (mut text, pipeline) = (String::new(), hlsl::PipelineOptions::default());
    let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None)?;
    written.entry_point_names.into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok(text)
}

/// Whether the shader asks for the number of groups, for which HLSL has no system value.
fn reads_group_count(module: &Module) -> bool {
    let mut args = module.entry_points.iter().flat_map(|entry| &entry.function.arguments);
    args.any(|arg| arg.binding == Some(naga::Binding::BuiltIn(naga::BuiltIn::NumWorkGroups)))
}

fn write_glsl(module: &Module, info: &ModuleInfo) -> Outcome<String> {
    let [entry] = &module.entry_points[..] else {
        return Err("a file holds one entry point; choose it with `-entry`".into());
    };
    let mut options = glsl::Options {
        version: glsl::Version::Desktop(450),
        writer_flags: glsl::WriterFlags::empty(),
        ..Default::default()
    };
    let mut next = 0;
    for (binding, _) in bindings(module) {
        options.binding_map.insert(binding, take(&mut next)?);
    }
    let pipeline = glsl::PipelineOptions {
        shader_stage: entry.stage,
        entry_point: entry.name.clone(),
        multiview: None,
    };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default())?.write()?;
    Ok(text)
}

fn write_metal(module: &Module, info: &ModuleInfo) -> Outcome<String> {
    let mut slots = msl::EntryPointResources::default();
    let (mut buffers, mut textures, mut samplers) = (0, 0, 0);
    for (binding, global) in bindings(module) {
        let mut target = msl::BindTarget::default();
        match module.types[global.ty].inner {
            TypeInner::Image { class, .. } => {
                target.texture = Some(take(&mut textures)?);
                target.mutable = matches!(class, naga::ImageClass::Storage { .. });
            }
            TypeInner::Sampler { .. } => {
                target.sampler = Some(msl::BindSamplerTarget::Resource(take(&mut samplers)?));
            }
            _ => {
                target.buffer = Some(take(&mut buffers)?);
                target.mutable = matches!(global.space, AddressSpace::Storage { access } if access.contains(StorageAccess::STORE));
            }
        }
        slots.resources.insert(binding, target);
    }
    slots.sizes_buffer = Some(take(&mut buffers)?);
    slots.immediates_buffer = Some(take(&mut buffers)?);
    let entries = module.entry_points.iter();
    let options = msl::Options {
        lang_version: (3, 1),
        per_entry_point_map: entries.map(|entry| (entry.name.clone(), slots.clone())).collect(),
        fake_missing_bindings: false,
        ..Default::default()
    };
    let (text, written) = msl::write_string(module, info, &options, &Default::default())?;
    written.entry_point_names.into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok(text)
}
