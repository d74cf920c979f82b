//! Generated structs as the uniforms of `AsBindGroup`.

use bevy::prelude::{Deref, DerefMut};
use bevy::render::render_resource::encase::private::{BufferMut, Metadata, WriteInto, Writer};
use bevy::render::render_resource::{ShaderSize, ShaderType};
use inslang::bytemuck::{self, Pod};

/// The contents of a shader's `ConstantBuffer<T>`, for a field that is marked `#[uniform(…)]`.
///
/// A generated struct has the shader's layout already, so Bevy gets its bytes as they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct ConstantBuffer<T>(pub T);

impl<T: Pod> ShaderType for ConstantBuffer<T> {
    type ExtraMetadata = ();
    const METADATA: Metadata<()> =
        Metadata::from_alignment_and_size(16, size_of::<T>().next_multiple_of(16) as u64);
}

impl<T: Pod> ShaderSize for ConstantBuffer<T> {}

impl<T: Pod> WriteInto for ConstantBuffer<T> {
    fn write_into<B: BufferMut>(&self, writer: &mut Writer<B>) {
        writer.write_slice(bytemuck::bytes_of(&self.0));
        writer.advance(Self::SHADER_SIZE.get() as usize - size_of::<T>());
    }
}
