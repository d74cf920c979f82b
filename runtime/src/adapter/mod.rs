//! Choosing an adapter and opening its device. Only this module knows both back ends.

#[cfg(feature = "cpu")]
mod interpreter;
#[cfg(not(feature = "cpu"))]
mod no_cpu;

use std::env;

use pollster::block_on;

#[cfg(feature = "cpu")]
use crate::cpu::CpuSettings;
use crate::gpu::backend::{BackendChoice, Gpu};
use crate::gpu::requirements::{check_features, check_limits};
use crate::gpu::{Context, Error, Platform, platform};
use crate::version;
#[cfg(not(feature = "cpu"))]
use no_cpu::CpuSettings;

impl Context {
    /// Opens the best adapter, with its own limits and every stable feature that it has.
    ///
    /// Where there is none, it logs a warning and takes the CPU, given the `cpu` feature.
    /// `INSLANG_BACKEND` can ask for `gpu`, `cpu` or `checked`, and `INSLANG_PLATFORM` for another
    /// [`Platform`]'s features and limits. It also honours wgpu's environment
    /// variables, such as `WGPU_BACKEND` and `WGPU_ADAPTER_NAME`.
    pub fn new() -> Result<Self, Error> {
        platform::check_may_block("Context::new", "Context::builder().build_async()")?;
        Self::builder().build()
    }

    /// Starts a context with another adapter, features or limits than those of [`new`](Self::new).
    pub fn builder() -> ContextBuilder {
        ContextBuilder::new()
    }

    /// Adopts an application's device. Its error handler and its callback for loss stay in place.
    pub fn from_wgpu(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self::adopt(device, queue, &CpuSettings::default(), None)
    }

    /// The interpreter takes over, with these settings, if the device is one that runs nothing
    /// itself.
    fn adopt(
        device: wgpu::Device,
        queue: wgpu::Queue,
        cpu: &CpuSettings,
        platform: Option<Platform>,
    ) -> Self {
        let backend = cpu.backend(&device).unwrap_or_else(|| Box::new(Gpu));
        Self::with_backend(device, queue, backend, platform)
    }
}

/// Options for a new [`Context`], from [`Context::builder`].
///
/// wgpu's environment variables, such as `WGPU_BACKEND`, `WGPU_ADAPTER_NAME` and `WGPU_POWER_PREF`,
/// take precedence over [`backends`](Self::backends) and
/// [`power_preference`](Self::power_preference).
#[derive(Clone, Debug)]
#[must_use]
pub struct ContextBuilder {
    adapter: Option<wgpu::Adapter>,
    /// If this is set, it overrides `INSLANG_BACKEND`.
    choice: Option<BackendChoice>,
    backends: wgpu::Backends,
    power_preference: wgpu::PowerPreference,
    features: Option<wgpu::Features>,
    limits: Option<wgpu::Limits>,
    /// If this is set, it overrides `INSLANG_PLATFORM`.
    platform: Option<Platform>,
    experimental: wgpu::ExperimentalFeatures,
    cpu: CpuSettings,
}

impl ContextBuilder {
    fn new() -> Self {
        Self {
            adapter: None,
            choice: None,
            backends: wgpu::Backends::all(),
            power_preference: wgpu::PowerPreference::HighPerformance,
            features: None,
            limits: None,
            platform: None,
            experimental: wgpu::ExperimentalFeatures::disabled(),
            cpu: CpuSettings::default(),
        }
    }

    /// Uses this adapter: one that can present to a window, for example.
    pub fn adapter(self, adapter: wgpu::Adapter) -> Self {
        Self { adapter: Some(adapter), ..self }
    }

    /// Looks for an adapter only among these graphics APIs.
    pub fn backends(self, backends: wgpu::Backends) -> Self {
        Self { backends, ..self }
    }

    /// Chooses between integrated and discrete GPUs. The default is high performance.
    pub fn power_preference(self, power_preference: wgpu::PowerPreference) -> Self {
        Self { power_preference, ..self }
    }

    /// Asks for exactly these features, in place of every stable one that the adapter has.
    pub fn features(self, features: wgpu::Features) -> Self {
        Self { features: Some(features), ..self }
    }

    /// Also asks for ray queries, ray-tracing pipelines, mesh shaders and cooperative matrices,
    /// where the adapter has them. wgpu calls them experimental, and so makes its token
    /// `unsafe` to get.
    pub fn experimental(self, token: wgpu::ExperimentalFeatures) -> Self {
        Self { experimental: token, ..self }
    }

    /// Asks for exactly these limits, in place of the adapter's own.
    pub fn limits(self, limits: wgpu::Limits) -> Self {
        Self { limits: Some(limits), ..self }
    }

    /// Takes on the features and limits of another platform, as far as the adapter has them. What
    /// would fail there for lack of one then fails here too. This overrides `INSLANG_PLATFORM`.
    pub fn platform(self, platform: Platform) -> Self {
        Self { platform: Some(platform), ..self }
    }

    /// Opens the device.
    pub fn build(self) -> Result<Context, Error> {
        if platform::IS_WEB && self.choice == Some(BackendChoice::Cpu) {
            return Err(no_cpu_on_the_web());
        }
        platform::check_may_block("ContextBuilder::build", "build_async")?;
        block_on(self.build_async())
    }

    /// Opens the device without blocking, as the web requires.
    pub async fn build_async(self) -> Result<Context, Error> {
        let choice = self.choice.unwrap_or(BackendChoice::from_environment()?);
        let platform = self.platform.or(Platform::from_environment()?);
        let adapter = match &self.adapter {
            Some(adapter) => adapter.clone(),
            None => choose_adapter(choice, &self).await?,
        };
        let what = "the context";

        // Mappable buffers are slow on discrete GPUs, and wgpu warns whoever asks for them.
        let mut unwanted = wgpu::Features::all_experimental_mask()
            | wgpu::Features::MAPPABLE_PRIMARY_BUFFERS
            | version::DEBUG_FEATURES;
        if self.experimental.is_enabled() {
            unwanted.remove(
                wgpu::Features::EXPERIMENTAL_RAY_QUERY
                    | wgpu::Features::EXPERIMENTAL_MESH_SHADER
                    | wgpu::Features::EXPERIMENTAL_MESH_SHADER_POINTS
                    | wgpu::Features::EXPERIMENTAL_RAY_TRACING_PIPELINES
                    | wgpu::Features::EXPERIMENTAL_COOPERATIVE_MATRIX,
            );
        }
        let (mut features, mut limits) = (adapter.features(), adapter.limits());
        if let Some(platform) = platform {
            (features, limits) = (features & platform.features(), platform.restrict(limits));
        }
        let wanted = self.features.unwrap_or(features - unwanted);
        let required_features = wanted - CpuSettings::features_of_its_own(&adapter);
        check_features(what, required_features, features)?;

        let required_limits = self.limits.unwrap_or_else(|| limits.clone());
        check_limits(what, &required_limits, &limits)?;

        let descriptor = wgpu::DeviceDescriptor {
            label: Some("inslang"),
            required_features,
            required_limits,
            experimental_features: self.experimental,
            ..Default::default()
        };
        let (device, queue) = (adapter.request_device(&descriptor).await)
            .map_err(|error| Error::Wgpu { what: what.into(), message: error.to_string() })?;
        Ok(Context::adopt(device, queue, &self.cpu, platform))
    }
}

fn no_cpu_on_the_web() -> Error {
    Error::NoAdapter { reason: "the web has no CPU back end".into() }
}

/// Falls back to the CPU, unless the caller or the environment has insisted on a GPU.
async fn choose_adapter(
    choice: BackendChoice,
    options: &ContextBuilder,
) -> Result<wgpu::Adapter, Error> {
    if let BackendChoice::Cpu | BackendChoice::Checked = choice {
        return options.cpu.adapter(None).await?.ok_or_else(no_cpu_on_the_web);
    }
    let may_fall_back = choice == BackendChoice::Any && options.backends.is_all();
    match find_adapter(options.backends, options.power_preference).await {
        Err(error @ Error::NoAdapter { .. }) if may_fall_back => {
            options.cpu.adapter(Some(&error)).await?.ok_or(error)
        }
        found => found,
    }
}

async fn find_adapter(
    backends: wgpu::Backends,
    power_preference: wgpu::PowerPreference,
) -> Result<wgpu::Adapter, Error> {
    let defaults = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..defaults }.with_env());
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or(power_preference),
        ..Default::default()
    };
    let preferred = (instance.request_adapter(&options).await)
        .map_err(|error| Error::NoAdapter { reason: error.to_string() })?;

    // wgpu's own helper for this variable panics when nothing matches.
    let variable = "WGPU_ADAPTER_NAME";
    let Ok(value) = env::var(variable) else { return Ok(preferred) };
    let mut names = Vec::new();
    for adapter in instance.enumerate_adapters(wgpu::Backends::all()).await {
        let name = adapter.get_info().name;
        if name.to_lowercase().contains(&value.to_lowercase()) {
            return Ok(adapter);
        }
        names.push(format!("`{name}`"));
    }
    Err(Error::Environment { variable, value, expected: format!("part of {}", names.join(" or ")) })
}
