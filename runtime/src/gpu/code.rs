//! The code of an entry point, and loading it as a wgpu shader module.

use std::borrow::Cow;

use wgpu::Features;

use super::bind::PipelineLayout;
use super::error::Named;
use super::{Context, Error, loops, platform, relocate, shift, spirv};
use crate::table::{EntryPoint, Feature, PaddingConstant, Stage, WaveSizes};
use crate::version;

/// One version of an entry point: that of the build, of a variant, or of an edit.
///
/// The build's code is borrowed from its table. Any other is owned, and so is freed with the last
/// pipeline that uses it. The fields mean what those of [`EntryPoint`] do.
#[derive(Clone, PartialEq)]
pub(crate) struct Code {
    /// The table from the build, whose name, bindings and push constants hold for every version.
    pub table: &'static EntryPoint,
    pub stage: Stage,
    pub spirv: Cow<'static, [u32]>,
    pub spirv_without_float_atomics: Option<Cow<'static, [u32]>>,
    pub spirv_without_coherence: Option<Cow<'static, [u32]>>,
    pub wgsl: Cow<'static, str>,
    pub wgsl_name: Cow<'static, str>,
    pub bytecode: Cow<'static, [u8]>,
    pub logging: Option<Logging>,
    pub constants: Vec<UsedConstant>,
    pub padding_constants: Cow<'static, [PaddingConstant]>,
    pub wave_sizes: Option<WaveSizes>,
    pub features: Features,
    /// Whether all of it is what our compiler has written for wgpu, so that its marks of finite
    /// loops are true. Soundness rests on this.
    pub is_from_compiler: bool,
}

/// The code in which `assert` and `printf` write to the [log](super::log).
#[derive(Clone, PartialEq)]
pub(crate) struct Logging {
    pub spirv: Cow<'static, [u32]>,
    pub wgsl: Cow<'static, str>,
    pub messages: Cow<'static, [u8]>,
    /// What only this code needs.
    pub features: Cow<'static, [Feature]>,
}

/// A specialization constant that some code reads.
#[derive(Clone, PartialEq)]
pub(crate) struct UsedConstant {
    pub id: u32,
    pub name: Cow<'static, str>,
}

impl EntryPoint {
    pub(crate) fn named(&self) -> Named<'static> {
        Named("shader", Some(self.name))
    }

    /// Whether a specialization constant matters to the code of the build.
    pub(crate) fn depends_on_constant(&self, id: u32) -> bool {
        self.constants.iter().any(|constant| constant.id == id) || sets_size(self.stage, id)
    }
}

/// Whether a specialization constant sets the size of a compute shader's workgroup.
fn sets_size(stage: Stage, id: u32) -> bool {
    matches!(stage, Stage::Compute(workgroup) if workgroup.size_constants.contains(&Some(id)))
}

impl Code {
    /// The code that the macro has generated.
    pub fn of(table: &'static EntryPoint) -> Self {
        let constants = table.constants.iter();
        Self {
            table,
            stage: table.stage,
            spirv: table.spirv.into(),
            spirv_without_float_atomics: table.spirv_without_float_atomics.map(Cow::from),
            spirv_without_coherence: table.spirv_without_coherence.map(Cow::from),
            wgsl: table.wgsl.into(),
            wgsl_name: table.wgsl_name.into(),
            bytecode: table.bytecode.into(),
            logging: table.logging.map(|code| Logging {
                spirv: code.spirv.into(),
                wgsl: code.wgsl.into(),
                messages: code.messages.into(),
                features: code.features.into(),
            }),
            constants: constants
                .map(|constant| UsedConstant { id: constant.id, name: constant.name.into() })
                .collect(),
            padding_constants: table.padding_constants.into(),
            wave_sizes: table.wave_sizes,
            features: table.wgpu_features(),
            is_from_compiler: table.has_vouched_code(),
        }
    }

    pub fn named(&self) -> Named<'static> {
        self.table.named()
    }

    /// The specialization constant with this id, if the code reads it. wgpu refuses a value for any
    /// other.
    pub fn constant(&self, id: u32) -> Option<&UsedConstant> {
        self.constants.iter().find(|constant| constant.id == id)
    }

    /// The values of just those constants that matter to this code.
    pub fn used_values(&self, values: &[(u32, f64)]) -> Result<Vec<(u32, f64)>, Error> {
        let mut used = Vec::new();
        for &(id, value) in values {
            let constant = self.constant(id);
            if let Some(constant) = constant
                && !value.is_finite()
            {
                let problem = format!("is {value}, but wgpu takes only finite numbers");
                return Err(Error::incompatible(Named("constant", Some(&constant.name)), problem));
            }
            if constant.is_some() || sets_size(self.stage, id) {
                used.push((id, value));
            }
        }
        Ok(used)
    }

    /// The SPIR-V that suits a context, and the features that it needs.
    pub fn spirv_for(&self, ctx: &Context) -> (&[u32], Features) {
        let atomics = Features::SHADER_FLOAT32_ATOMIC;
        let coherence = Features::MEMORY_DECORATION_COHERENT | Features::MEMORY_DECORATION_VOLATILE;
        let missing = self.features - ctx.features();
        match (&self.spirv_without_coherence, &self.spirv_without_float_atomics) {
            // The WGSL is loaded in place of any SPIR-V, and has no stand-ins.
            _ if !self.wgsl.is_empty() => (&self.spirv, self.features),
            (Some(spirv), _) if missing.intersects(coherence) => {
                (spirv, self.features - coherence - atomics)
            }
            (_, Some(spirv)) if missing.contains(atomics) => (spirv, self.features - atomics),
            _ => (&self.spirv, self.features),
        }
    }

    /// The entry point's name in the module that [`load`](Self::load) makes.
    pub fn loaded_name(&self) -> &str {
        if self.wgsl.is_empty() { self.table.spirv_name } else { &self.wgsl_name }
    }

    /// Loads the WGSL, or else the SPIR-V, with its values and blocks where `layout` has them. The
    /// caller must have the [stack](super::stack) that a pipeline needs.
    pub fn load(
        &self,
        ctx: &Context,
        layout: &PipelineLayout,
    ) -> Result<wgpu::ShaderModule, Error> {
        let moves = layout.moves(self.table);
        let (spirv, wgsl) = match &self.logging {
            Some(logging) if layout.has_log_for(self.table) => {
                ctx.log()?.learn(&logging.messages);
                (&*logging.spirv, &*logging.wgsl)
            }
            logging => {
                if logging.is_some() && layout.would_log {
                    // Any other reason has been given when the layout was made.
                    ctx.silenced().warn_once(
                        self.table,
                        "its pipeline began without them; build the program again",
                    );
                }
                (self.spirv_for(ctx).0, &*self.wgsl)
            }
        };
        // Only naga's writers for Vulkan, Metal and Direct3D add counters.
        let spares_counters =
            self.is_from_compiler && !platform::IS_WEB && ctx.api() != wgpu::Backend::Gl;
        let mut all_loops_end = false;
        let source = if self.wgsl.is_empty() {
            let mut words = Cow::from(spirv);
            if let Some((origin, offset)) = layout.values.shift(self.stage.mask()) {
                // The layout has tried this with the code that the pipeline was built from.
                let problem = "cannot find its values after this edit; build the program again";
                words = (shift::to_immediates(&words, origin, offset).map(Cow::from))
                    .ok_or_else(|| Error::incompatible(self.named(), problem))?;
            }
            let mut words = relocate::in_spirv(&words, &moves);
            if let Stage::Compute(workgroup) = self.stage {
                spirv::set_local_size(&mut words, workgroup.size);
            }
            if spares_counters && let Some(bounded) = loops::bound_in_spirv(&words) {
                (words, all_loops_end) = (bounded, true);
            }
            platform::spirv_source(words.into())
        } else {
            let wgsl = relocate::in_wgsl(wgsl, &moves);
            all_loops_end = spares_counters && loops::all_end_in_wgsl(&wgsl);
            wgpu::ShaderSource::Wgsl(version::adapt_wgsl(wgsl).into())
        };
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(self.table.name), source };
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: !all_loops_end,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        let mut module = None;
        let created = ctx.guard(self.named(), |device| {
            // SAFETY: the only check that may be off is for endless loops, and then each loop is
            // proved to end or has a counter. The other patches move variables and set the size of
            // the workgroup, and no proof depends on either.
            let created = unsafe { device.create_shader_module_trusted(descriptor, checks) };
            module.insert(created).clone()
        });
        if let Some(module) = &module {
            ctx.deep_modules().hold(module, self);
        }
        created.map_err(|mut error| {
            // The reason is only in the module's own messages.
            if let (Error::Wgpu { message, .. }, Some(module)) = (&mut error, module) {
                for detail in pollster::block_on(module.get_compilation_info()).messages {
                    *message = format!("{message}\n{}", detail.message);
                }
            }
            error
        })
    }
}

/// Values of specialization constants, keyed as wgpu wants them: by the id in decimal.
pub(crate) struct Overrides(Vec<(String, f64)>);

impl Overrides {
    pub fn new(values: impl IntoIterator<Item = (u32, f64)>) -> Self {
        Self(values.into_iter().map(|(id, value)| (id.to_string(), value)).collect())
    }

    pub fn entries(&self) -> Vec<(&str, f64)> {
        self.0.iter().map(|(id, value)| (id.as_str(), *value)).collect()
    }
}
