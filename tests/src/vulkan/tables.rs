//! The runtime's tables, made from reflection as the macro makes them for a module that it knows.

use inslang::table::{VertexAttribute, VertexBuffer, VertexFormat::*};
use inslang::vulkan::{Binding, EntryPoint, Stage};
use inslang_compiler::Scalar;
use inslang_compiler::reflect::{self, Count, Module, Role};

pub fn binding(binding: &reflect::Binding) -> Binding {
    let count = match binding.count {
        Count::One => Some(1),
        Count::Fixed(count) => Some(count),
        Count::Unbounded => None,
    };
    let place = [binding.set, binding.binding];
    let table = Binding::new("", place, binding.descriptor, count, binding.visibility);
    if binding.role == Role::Heap { table.as_heap() } else { table }
}

/// The entry point's bindings, and the other heaps that it shares a number with.
pub fn used_bindings<'a>(
    module: &'a Module,
    entry: &reflect::EntryPoint,
) -> Vec<&'a reflect::Binding> {
    let all = module.bindings.iter().enumerate();
    let used =
        all.filter(|(index, binding)| entry.bindings.contains(index) || binding.role == Role::Heap);
    used.map(|(_, binding)| binding).collect()
}

pub fn entry_point(module: &Module, entry: &reflect::EntryPoint) -> &'static EntryPoint {
    let (name, spirv) = (entry.declaration.name.clone().leak(), entry.spirv.clone().leak());
    let mut table = EntryPoint::new(name, entry.stage, spirv, c"main");
    table.bindings = Vec::from_iter(used_bindings(module, entry).into_iter().map(binding)).leak();
    table.push_constant_size = entry
        .push_constant
        .map_or(0, |index| module.push_constants[index].ty.size.next_multiple_of(4));
    if entry.stage == Stage::Vertex && !entry.inputs.is_empty() {
        table.vertex_buffers = vec![packed(&entry.inputs)].leak();
    }
    Box::leak(Box::new(table))
}

fn packed(inputs: &[reflect::Varying]) -> VertexBuffer {
    let mut end = 0;
    let attributes = Vec::from_iter(inputs.iter().map(|input| {
        let formats = match input.scalar {
            Scalar::I32 => [Sint32, Sint32x2, Sint32x3, Sint32x4],
            Scalar::U32 => [Uint32, Uint32x2, Uint32x3, Uint32x4],
            _ => [Float32, Float32x2, Float32x3, Float32x4],
        };
        let offset = end;
        end += 4 * input.components;
        VertexAttribute::new(input.location, offset, formats[input.components as usize - 1])
    }));
    VertexBuffer::new("vertices", end, attributes.leak())
}
