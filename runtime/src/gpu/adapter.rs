//! Choosing an adapter and opening its device.

use std::env;

use pollster::block_on;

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
    backends: wgpu::Backends,
    power_preference: wgpu::PowerPreference,
    features: Option<wgpu::Features>,
    limits: Option<wgpu::Limits>,
}

impl ContextBuilder {
    pub(super) fn new() -> Self {
        Self {
            adapter: None,
            backends: wgpu::Backends::all(),
            power_preference: wgpu::PowerPreference::HighPerformance,
            features: None,
            limits: None,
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
        check_backend_variable()?;
        let adapter = match self.adapter {
            Some(adapter) => adapter,
            None => find_adapter(self.backends, self.power_preference).await?,
        };
        let what = "the context";

        // Mappable buffers are slow on discrete GPUs, and wgpu warns whoever asks for them.
        let unwanted = wgpu::Features::all_experimental_mask()
            | wgpu::Features::MAPPABLE_PRIMARY_BUFFERS
            | wgpu::Features::DEBUG_PRINTF;
        let required_features = self.features.unwrap_or(adapter.features() - unwanted);
        super::requirements::check_features(what, required_features, adapter.features())?;

        let required_limits = self.limits.unwrap_or_else(|| adapter.limits());
        super::requirements::check_limits(what, &required_limits, &adapter.limits())?;

        let descriptor = wgpu::DeviceDescriptor {
            label: Some("inslang"),
            required_features,
            required_limits,
            ..Default::default()
        };
        let (device, queue) = (adapter.request_device(&descriptor).await)
            .map_err(|error| Error::Wgpu { what: what.into(), message: error.to_string() })?;
        Ok(Context::from_wgpu(device, queue))
    }
}

fn check_backend_variable() -> Result<(), Error> {
    let variable = "INSLANG_BACKEND";
    match env::var_os(variable) {
        Some(value) if !value.is_empty() && !value.eq_ignore_ascii_case("gpu") => {
            let value = value.to_string_lossy().into_owned();
            Err(Error::Environment { variable, value, expected: "`gpu`".into() })
        }
        _ => Ok(()),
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
