//! Choosing an adapter and opening its device.

use std::env;

use pollster::block_on;

use super::{Context, Error, platform};
#[cfg(feature = "cpu")]
use crate::cpu::{Checks, WaveSize};

/// Options for a new [`Context`], from [`Context::builder`].
///
/// wgpu's environment variables, such as `WGPU_BACKEND`, `WGPU_ADAPTER_NAME` and `WGPU_POWER_PREF`,
/// take precedence over [`backends`](Self::backends) and
/// [`power_preference`](Self::power_preference).
#[derive(Clone, Debug)]
#[must_use]
pub struct ContextBuilder {
    adapter: Option<wgpu::Adapter>,
    /// In the place of what the environment asks for.
    backend: Option<Backend>,
    backends: wgpu::Backends,
    power_preference: wgpu::PowerPreference,
    features: Option<wgpu::Features>,
    limits: Option<wgpu::Limits>,
    experimental: wgpu::ExperimentalFeatures,
    #[cfg(feature = "cpu")]
    checks: Option<Checks>,
    #[cfg(feature = "cpu")]
    cpu_wave_size: Option<WaveSize>,
}

impl ContextBuilder {
    pub(super) fn new() -> Self {
        Self {
            adapter: None,
            backend: None,
            backends: wgpu::Backends::all(),
            power_preference: wgpu::PowerPreference::HighPerformance,
            features: None,
            limits: None,
            experimental: wgpu::ExperimentalFeatures::disabled(),
            #[cfg(feature = "cpu")]
            checks: None,
            #[cfg(feature = "cpu")]
            cpu_wave_size: None,
        }
    }

    /// Takes the interpreter, as [`Context::cpu`] does.
    #[cfg(feature = "cpu")]
    pub fn cpu(self) -> Self {
        Self { backend: Some(Backend::Cpu), adapter: None, ..self }
    }

    /// Takes the interpreter in checked mode, as [`Context::checked`] does.
    #[cfg(feature = "cpu")]
    pub fn checked(self, checks: Checks) -> Self {
        Self { checks: Some(checks), ..self.cpu() }
    }

    /// Gives waves this size if the context runs on the CPU, in place of what `INSLANG_WAVE_SIZE`
    /// says, or else 32. A GPU has its own.
    #[cfg(feature = "cpu")]
    pub fn cpu_wave_size(self, size: WaveSize) -> Self {
        Self { cpu_wave_size: Some(size), ..self }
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
        let backend = self.backend.unwrap_or(backend_variable()?);
        let adapter = match &self.adapter {
            Some(adapter) => adapter.clone(),
            None => choose_adapter(backend, &self).await?,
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
        let required_features = self.features.unwrap_or(adapter.features() - unwanted);
        #[cfg(feature = "cpu")]
        let required_features = match adapter.get_info().backend {
            wgpu::Backend::Noop => required_features - crate::cpu::OWN_FEATURES,
            _ => required_features,
        };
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
        let ctx = Context::from_wgpu(device, queue);
        #[cfg(feature = "cpu")]
        if let (Some(executor), Some(checks)) = (ctx.executor(), self.checks) {
            executor.set_checks(checks);
        }
        Ok(ctx)
    }
}

/// What `INSLANG_BACKEND` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backend {
    Any,
    Gpu,
    Cpu,
    Checked,
}

fn backend_variable() -> Result<Backend, Error> {
    let (variable, has_cpu) = ("INSLANG_BACKEND", cfg!(feature = "cpu"));
    let value = env::var_os(variable).unwrap_or_default().to_string_lossy().into_owned();
    let expected = match value.to_lowercase().as_str() {
        "" => return Ok(Backend::Any),
        "gpu" => return Ok(Backend::Gpu),
        "cpu" if has_cpu => return Ok(Backend::Cpu),
        "checked" if has_cpu => return Ok(Backend::Checked),
        _ if has_cpu => "`gpu`, `cpu` or `checked`",
        _ => "`gpu`, since inslang was built without its feature `cpu`",
    };
    Err(Error::Environment { variable, value, expected: expected.into() })
}

#[cfg(feature = "cpu")]
pub(crate) fn asks_for_checks() -> bool {
    backend_variable() == Ok(Backend::Checked)
}

#[cfg(feature = "cpu")]
fn wave_size_variable() -> Result<WaveSize, Error> {
    let variable = "INSLANG_WAVE_SIZE";
    let value = env::var_os(variable).unwrap_or_default().to_string_lossy().into_owned();
    if value.is_empty() {
        return Ok(WaveSize::default());
    }
    let expected = "4, 8, 16, 32, 64 or 128".into();
    value.parse().ok().and_then(WaveSize::new).ok_or(Error::Environment {
        variable,
        value,
        expected,
    })
}

/// Falls back to the CPU, unless the caller or the environment has insisted on a GPU.
async fn choose_adapter(
    backend: Backend,
    options: &ContextBuilder,
) -> Result<wgpu::Adapter, Error> {
    let ContextBuilder { backends, power_preference, .. } = *options;
    let found = match backend {
        Backend::Any | Backend::Gpu => find_adapter(backends, power_preference).await,
        Backend::Cpu | Backend::Checked => {
            Err(Error::NoAdapter { reason: "the web has no CPU back end".into() })
        }
    };
    #[cfg(feature = "cpu")]
    if let Err(error @ Error::NoAdapter { .. }) = &found
        && backend != Backend::Gpu
        && (backend != Backend::Any || backends.is_all())
        && let wave_size = options.cpu_wave_size.map_or_else(wave_size_variable, Ok)?
        && let Some(adapter) = crate::cpu::adapter(wave_size).await
    {
        if backend == Backend::Any {
            log::warn!("running compute shaders on the CPU: {error}");
        }
        return Ok(adapter);
    }
    found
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
