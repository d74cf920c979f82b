//! The host's side of a module with `#[target(vulkan)]`: addresses, handles and tables.
//!
//! Such a module has pointers, bindless resources and every stage, which wgpu lacks, so the program
//! drives Vulkan itself. Nothing here makes a device or allocates memory. With the Cargo feature
//! `ash`, the tables give that crate's structs.
//!
//! ```
//! use inslang::vulkan::{DevicePtr, Feature};
//!
//! inslang::shader! {
//!     #[target(vulkan)]
//!     mod list {
//!         struct Node { float value; Node* next; }
//!
//!         [shader("compute")] [numthreads(1, 1, 1)]
//!         void sum(uniform Node* first, uniform float* total) {
//!             for (Node* node = first; node != nullptr; node = node->next)
//!                 *total += node->value;
//!         }
//!     }
//! }
//!
//! # let address = 0x1000;
//! let first = DevicePtr::<list::Node>::new(address);
//! let nodes = [list::Node::new(1.0, first.offset(1)), list::Node::new(2.0, DevicePtr::NULL)];
//! assert_eq!(nodes[0].next.address(), address + 16);
//! assert!(list::sum::ENTRY_POINT.features.contains(&Feature::BufferDeviceAddress));
//! ```

pub mod descriptor;
#[cfg(feature = "ash")]
mod features;
mod message;
mod pipeline;
mod reference;
mod specialization;
mod table;
#[cfg(feature = "ash")]
mod to_ash;

#[cfg(feature = "ash")]
pub use features::DeviceFeatures;
pub use inslang_types::{
    DescriptorType, Domain, Primitives, Stage, Stages, VulkanFeature as Feature,
};
#[doc(inline)]
pub use pipeline::{Pipeline, pipeline};
pub use reference::{DevicePtr, Handle};
pub use specialization::Specialization;
pub use table::{Binding, EntryPoint, Exchange, Route, Varying};
#[cfg(feature = "ash")]
pub use to_ash::{SetLayout, VertexInput};
