//! `Array2D` and its kin, each of which is two bindings for the device and one field for Rust.

use inslang_compiler::reflect::{self, Binding, Count, Role};

use crate::report::Reporter;

pub struct ShapedArray {
    /// The index of the binding that has the elements.
    pub elements: usize,
    pub axes: u32,
}

impl ShapedArray {
    /// The array whose elements or shape a binding has, if any.
    pub fn around(module: &reflect::Module, index: usize) -> Option<Self> {
        let (all, own) = (&module.bindings, &module.bindings[index]);
        if let Role::ArrayShape { axes } = own.role {
            let elements = all.iter().position(|other| axes_of(own, other).is_some())?;
            return Some(Self { elements, axes });
        }
        let axes = all.iter().find_map(|other| axes_of(other, own))?;
        Some(Self { elements: index, axes })
    }
}

/// The number of axes, if one binding has the shape of the other's elements.
fn axes_of(shape: &Binding, elements: &Binding) -> Option<u32> {
    let Role::ArrayShape { axes } = shape.role else { return None };
    let (_, path) = shape.path.split_last()?;
    if path == elements.path && shape.entry_point == elements.entry_point {
        Some(axes)
    } else {
        None
    }
}

/// Each shape is a uniform buffer, of which wgpu has no arrays on most devices.
pub fn refuse_arrays(binding: &Binding, reporter: &mut Reporter) {
    let is_indexed = |step: &String| step.starts_with(|first: char| first.is_ascii_digit());
    if let Role::ArrayShape { .. } = binding.role
        && (binding.count != Count::One || binding.path.iter().any(is_indexed))
    {
        let reflect::Declaration { name, location, .. } = &binding.declaration;
        let message = format!("`{name}` is an array of shaped arrays; declare each by itself");
        reporter.error(location.as_ref(), message, None);
    }
}
