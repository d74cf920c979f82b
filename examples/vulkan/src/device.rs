//! The instance, the device and its one queue.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::sync::Mutex;

use ash::ext::debug_utils;
use ash::vk;
use inslang::vulkan::{DeviceFeatures, Feature};

use crate::Result;

const VALIDATION: &CStr = c"VK_LAYER_KHRONOS_validation";

/// What the validation layer has said.
#[derive(Default)]
struct Messages {
    complaints: String,
    printed: String,
}

type Cleanup = Box<dyn FnOnce(&ash::Device) + Send>;

/// A device, and the owner of all that is made on it.
pub struct Gpu {
    /// The device.
    pub device: ash::Device,
    /// Whether the validation layer is installed, and so in use.
    pub is_validated: bool,
    pub(crate) physical: vk::PhysicalDevice,
    pub(crate) features: Vec<Feature>,
    family: u32,
    cleanups: RefCell<Vec<Cleanup>>,
    pub(crate) vulkan: Vulkan,
}

/// The instance, which must outlive the device.
pub(crate) struct Vulkan {
    pub instance: ash::Instance,
    messenger: vk::DebugUtilsMessengerEXT,
    messages: Box<Mutex<Messages>>,
    entry: ash::Entry,
}

impl Vulkan {
    fn new(entry: ash::Entry, is_validated: bool, prints: bool) -> Result<Self> {
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let (layers, extensions) = ([VALIDATION.as_ptr()], [debug_utils::NAME.as_ptr()]);
        let mut printing = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::DEBUG_PRINTF]);
        let mut info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_layer_names(if is_validated { &layers } else { &[] })
            .enabled_extension_names(&extensions);
        if is_validated && prints {
            info = info.push_next(&mut printing);
        }
        let instance = unsafe { entry.create_instance(&info, None) }?;

        let messages = Box::new(Mutex::default());
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::ERROR | Severity::WARNING | Severity::INFO)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(receive))
            .user_data((&raw const *messages).cast_mut().cast());
        let debug = debug_utils::Instance::new(&entry, &instance);
        let messenger = unsafe { debug.create_debug_utils_messenger(&info, None) }?;
        Ok(Self { instance, messenger, messages, entry })
    }

    /// The first device that has the features.
    fn choose(&self, features: &DeviceFeatures) -> Result<vk::PhysicalDevice> {
        let mut problem = "there is no device with Vulkan 1.3".to_owned();
        for device in unsafe { self.instance.enumerate_physical_devices() }? {
            let properties = unsafe { self.instance.get_physical_device_properties(device) };
            if properties.api_version >= vk::API_VERSION_1_3 {
                match &unsafe { features.missing(&self.instance, device) }?[..] {
                    [] => return Ok(device),
                    missing => problem = format!("the device lacks {missing:?}"),
                }
            }
        }
        Err(problem.into())
    }
}

unsafe extern "system" fn receive(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    messages: *mut c_void,
) -> vk::Bool32 {
    let (data, messages) = unsafe { (&*data, &*messages.cast::<Mutex<Messages>>()) };
    let [id, text] = unsafe { [data.message_id_name_as_c_str(), data.message_as_c_str()] }
        .map(|text| text.unwrap_or_default().to_string_lossy());
    let mut messages = messages.lock().unwrap();
    if id.ends_with("DEBUG-PRINTF") {
        messages.printed += text.split_once("DebugPrintf:\n").map_or(&text, |(_, rest)| rest);
    // To print, the layer turns on features of its own, and warns of that.
    } else if severity != vk::DebugUtilsMessageSeverityFlagsEXT::INFO && !id.contains("Adjusted") {
        messages.complaints += &format!("\n{id}: {text}");
    }
    vk::FALSE
}

impl Gpu {
    /// A device with these features, device addresses, and nothing more.
    pub fn new(features: impl IntoIterator<Item = Feature>) -> Result<Self> {
        Self::with(features, |_| {})
    }

    /// Like [`new`](Self::new), with further features that `adjust` sets.
    pub fn with(
        features: impl IntoIterator<Item = Feature>,
        adjust: impl FnOnce(&mut DeviceFeatures),
    ) -> Result<Self> {
        let features = Vec::from_iter(features.into_iter().chain([Feature::BufferDeviceAddress]));
        let mut chain = DeviceFeatures::new(features.iter().copied());
        adjust(&mut chain);

        let entry = unsafe { ash::Entry::load() }?;
        let layers = unsafe { entry.enumerate_instance_layer_properties() }?;
        let is_validated = layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION));
        let prints = features.contains(&Feature::ShaderNonSemanticInfo);
        let vulkan = Vulkan::new(entry, is_validated, prints)?;
        let (instance, physical) = (&vulkan.instance, vulkan.choose(&chain)?);

        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family = families.iter().position(|family| family.queue_flags.contains(both));
        let family = family.ok_or("the device cannot draw")? as u32;
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let info = chain.enable(vk::DeviceCreateInfo::default().queue_create_infos(&queues));
        let device = unsafe { instance.create_device(physical, &info, None) }?;
        let cleanups = RefCell::default();
        Ok(Self { device, is_validated, physical, features, family, cleanups, vulkan })
    }

    /// Records commands, runs them, and makes all that they wrote visible.
    pub fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result {
        let device = &self.device;
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
        let pool = unsafe { device.create_command_pool(&info, None) }?;
        self.own(move |device| unsafe { device.destroy_command_pool(pool, None) });
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        let (host, none) = (vk::PipelineStageFlags::HOST, vk::DependencyFlags::empty());
        unsafe {
            let commands = device.allocate_command_buffers(&info)?;
            device.begin_command_buffer(commands[0], &Default::default())?;
            record(commands[0]);
            device.cmd_pipeline_barrier(commands[0], all, all | host, none, &[barrier], &[], &[]);
            device.end_command_buffer(commands[0])?;
            // What the layer has found wrong could crash the driver.
            self.check()?;

            let submission = vk::SubmitInfo::default().command_buffers(&commands);
            device.queue_submit(self.queue(), &[submission], vk::Fence::null())?;
            device.queue_wait_idle(self.queue())?;
        }
        self.check()
    }

    /// Fails if the validation layer has complained since the last call.
    pub fn check(&self) -> Result {
        match std::mem::take(&mut self.vulkan.messages.lock().unwrap().complaints) {
            text if text.is_empty() => Ok(()),
            text => Err(format!("the validation layer says:{text}").into()),
        }
    }

    /// What shaders have given to `printf` since the last call. It takes the validation layer.
    pub fn printed(&self) -> String {
        std::mem::take(&mut self.vulkan.messages.lock().unwrap().printed)
    }

    /// Destroys all that has been made on the device.
    pub fn clear(&mut self) {
        self.cleanups.get_mut().drain(..).rev().for_each(|cleanup| cleanup(&self.device));
    }

    pub(crate) fn queue(&self) -> vk::Queue {
        unsafe { self.device.get_device_queue(self.family, 0) }
    }

    pub(crate) fn own(&self, cleanup: impl FnOnce(&ash::Device) + Send + 'static) {
        self.cleanups.borrow_mut().push(Box::new(cleanup));
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.clear();
        unsafe { self.device.destroy_device(None) };
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        let debug = debug_utils::Instance::new(&self.entry, &self.instance);
        unsafe {
            debug.destroy_debug_utils_messenger(self.messenger, None);
            self.instance.destroy_instance(None);
        }
    }
}
