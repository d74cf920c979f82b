//! Features as ash's chain of structs.

use std::ffi::{CStr, c_char};

use ash::prelude::VkResult;
use ash::vk;
use inslang_types::VulkanFeature;

use super::table::{extensions_of, sorted_set};

macro_rules! define {
    (
        $core:ident $core_holder:ident [] { $($core_case:ident $core_field:ident,)* }
        $($group:ident $holder:ident $extensions:tt { $($case:ident $field:ident,)* })*
        ; $($bare:ident $extension:literal,)*
    ) => {
        /// The features and extensions to make a device with, for Vulkan 1.3 or later.
        ///
        /// A device takes each struct once, so set what the program needs for itself in the fields.
        #[derive(Debug, Default)]
        pub struct DeviceFeatures {
            /// The features of Vulkan 1.0.
            pub $core: vk::$core_holder,
            $(
                #[doc = concat!("`Vk", stringify!($holder), "`")]
                pub $group: vk::$holder<'static>,
            )*
            /// The extensions. A struct of an extension is passed on only if this has its name.
            pub extensions: Vec<&'static CStr>,
            wanted: Vec<VulkanFeature>,
            names: Vec<*const c_char>,
        }

        impl DeviceFeatures {
            /// `None` for a feature that is only an extension.
            fn flag(&mut self, feature: VulkanFeature) -> Option<&mut vk::Bool32> {
                match feature {
                    $(VulkanFeature::$core_case => Some(&mut self.$core.$core_field),)*
                    $($(VulkanFeature::$case => Some(&mut self.$group.$field),)*)*
                    _ => None,
                }
            }

            /// Adds the features and the extensions to the description of a device.
            pub fn enable<'a>(
                &'a mut self,
                mut info: vk::DeviceCreateInfo<'a>,
            ) -> vk::DeviceCreateInfo<'a> {
                self.names = self.extensions.iter().map(|name| name.as_ptr()).collect();
                $(if has_all(&self.extensions, &$extensions) {
                    // An earlier call has left its chain here.
                    self.$group.p_next = std::ptr::null_mut();
                    info = info.push_next(&mut self.$group);
                })*
                info.enabled_features(&self.$core).enabled_extension_names(&self.names)
            }

            /// Sets each flag to what a device with these extensions has.
            unsafe fn query(&mut self, instance: &ash::Instance, device: vk::PhysicalDevice) {
                let mut all = vk::PhysicalDeviceFeatures2::default();
                $(if has_all(&self.extensions, &$extensions) {
                    all = all.push_next(&mut self.$group);
                })*
                // SAFETY: the caller vouches for the handles, and the device knows each struct.
                unsafe { instance.get_physical_device_features2(device, &mut all) };
                self.$core = all.features;
            }
        }
    };
}

inslang_types::with_vulkan_features!(define);

fn has_all(extensions: &[&CStr], wanted: &[&CStr]) -> bool {
    wanted.iter().all(|name| extensions.contains(name))
}

impl DeviceFeatures {
    /// These features, such as those of [`Pipeline::features`](super::Pipeline::features), with
    /// their extensions.
    pub fn new(features: impl IntoIterator<Item = VulkanFeature>) -> Self {
        let wanted = sorted_set(features);
        let mut all = Self { extensions: extensions_of(&wanted), ..Self::default() };
        for &feature in &wanted {
            if let Some(flag) = all.flag(feature) {
                *flag = vk::TRUE;
            }
        }
        Self { wanted, ..all }
    }

    /// Those of the features from [`new`](Self::new) that the device lacks.
    ///
    /// # Safety
    ///
    /// The device belongs to the instance, and both have Vulkan 1.3.
    pub unsafe fn missing(
        &self,
        instance: &ash::Instance,
        device: vk::PhysicalDevice,
    ) -> VkResult<Vec<VulkanFeature>> {
        // SAFETY: the caller vouches for the handles.
        let offered = unsafe { instance.enumerate_device_extension_properties(device) }?;
        let is_offered =
            |name: &&CStr| offered.iter().any(|one| one.extension_name_as_c_str() == Ok(name));
        let extensions = self.extensions.iter().copied().filter(is_offered).collect();
        let mut present = Self { extensions, ..Self::default() };
        // SAFETY: as above.
        unsafe { present.query(instance, device) };
        let is_missing = |feature: &VulkanFeature| {
            !has_all(&present.extensions, feature.extensions())
                || present.flag(*feature).is_some_and(|flag| *flag == vk::FALSE)
        };
        Ok(self.wanted.iter().copied().filter(is_missing).collect())
    }
}
