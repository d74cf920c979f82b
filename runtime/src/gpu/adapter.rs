//! Choosing an adapter and opening its device.

use std::env;

use pollster::block_on;

use super::backend::CpuSettings;
use super::{Context, Error, platform};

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
    experimental: wgpu::ExperimentalFeatures,
    pub(crate) cpu: CpuSettings,
}

impl ContextBuilder {
    pub(super) fn new() -> Self {
        Self {
            adapter: None,
            choice: None,
            backends: wgpu::Backends::all(),
            power_preference: wgpu::PowerPreference::HighPerformance,
            features: None,
            limits: None,
            experimental: wgpu::ExperimentalFeatures::disabled(),
            cpu: CpuSettings::default(),
        }
    }

    /// Makes this choice of back end, whatever the environment or an earlier call has asked for.
    pub(crate) fn insist_on(self, choice: BackendChoice) -> Self {
        Self { choice: Some(choice), adapter: None, ..self }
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

    /// Also asks for ray queries and mesh shaders, where the adapter has them. wgpu calls them
    /// experimental, and so makes its token `unsafe` to get.
    pub fn experimental(self, token: wgpu::ExperimentalFeatures) -> Self {
        Self { experimental: token, ..self }
    }

    /// Asks for exactly these limits, in place of the adapter's own.
    pub fn limits(self, limits: wgpu::Limits) -> Self {
        Self { limits: Some(limits), ..self }
    }

    /// Opens the device.
    pub fn build(self) -> Result<Context, Error> {
        platform::check_may_block("Context::new", "Context::builder().build_async()")?;
        block_on(self.build_async())
    }

    /// Opens the device without blocking, as the web requires.
    pub async fn build_async(self) -> Result<Context, Error> {
        let choice = self.choice.unwrap_or(BackendChoice::from_environment()?);
        let adapter = match &self.adapter {
            Some(adapter) => adapter.clone(),
            None => choose_adapter(choice, &self).await?,
        };
        let what = "the context";

        // Mappable buffers are slow on discrete GPUs, and wgpu warns whoever asks for them.
        let mut unwanted = wgpu::Features::all_experimental_mask()
            | wgpu::Features::MAPPABLE_PRIMARY_BUFFERS
            | wgpu::Features::DEBUG_PRINTF;
        if self.experimental.is_enabled() {
            unwanted.remove(
                wgpu::Features::EXPERIMENTAL_RAY_QUERY
                    | wgpu::Features::EXPERIMENTAL_MESH_SHADER
                    | wgpu::Features::EXPERIMENTAL_MESH_SHADER_POINTS,
            );
        }
        let wanted = self.features.unwrap_or(adapter.features() - unwanted);
        let required_features = wanted - CpuSettings::features_of_its_own(&adapter);
        super::requirements::check_features(what, required_features, adapter.features())?;

        let required_limits = self.limits.unwrap_or_else(|| adapter.limits());
        super::requirements::check_limits(what, &required_limits, &adapter.limits())?;

        let descriptor = wgpu::DeviceDescriptor {
            label: Some("inslang"),
            required_features,
            required_limits,
            experimental_features: self.experimental,
            ..Default::default()
        };
        let (device, queue) = (adapter.request_device(&descriptor).await)
            .map_err(|error| Error::Wgpu { what: what.into(), message: error.to_string() })?;
        Ok(Context::adopt(device, queue, &self.cpu))
    }
}

/// The back end that a builder or `INSLANG_BACKEND` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BackendChoice {
    Any,
    Gpu,
    Cpu,
    Checked,
}

impl BackendChoice {
    pub fn from_environment() -> Result<Self, Error> {
        let (variable, has_cpu) = ("INSLANG_BACKEND", CpuSettings::IS_AVAILABLE);
        let value = env::var_os(variable).unwrap_or_default().to_string_lossy().into_owned();
        let expected = match value.to_lowercase().as_str() {
            "" => return Ok(Self::Any),
            "gpu" => return Ok(Self::Gpu),
            "cpu" if has_cpu => return Ok(Self::Cpu),
            "checked" if has_cpu => return Ok(Self::Checked),
            _ if has_cpu => "`gpu`, `cpu` or `checked`",
            _ => "`gpu`, since inslang was built without its feature `cpu`",
        };
        Err(Error::Environment { variable, value, expected: expected.into() })
    }
}

/// Falls back to the CPU, unless the caller or the environment has insisted on a GPU.
async fn choose_adapter(
    choice: BackendChoice,
    options: &ContextBuilder,
) -> Result<wgpu::Adapter, Error> {
    if let BackendChoice::Cpu | BackendChoice::Checked = choice {
        let missing = || Error::NoAdapter { reason: "the web has no CPU back end".into() };
        return options.cpu.adapter(None).await?.ok_or_else(missing);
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
