//! Moving texels between the host and the mips of a view.

use wgpu::util::TextureDataOrder;

use super::View;
use crate::gpu::readback::Readback;
use crate::gpu::{Error, opengl};
use crate::table::Dimension;

/// How texels lie in host memory: in rows of blocks, which are single texels unless compressed.
pub(crate) struct Rows {
    pub bytes_per_row: u32,
    rows_per_image: u32,
    pub extent: wgpu::Extent3d,
}

impl Rows {
    pub fn count(&self) -> u64 {
        u64::from(self.rows_per_image) * u64::from(self.extent.depth_or_array_layers)
    }

    fn size(&self) -> u64 {
        u64::from(self.bytes_per_row) * self.count()
    }

    /// The only stride with which wgpu copies rows to a buffer.
    pub fn aligned_stride(&self) -> u32 {
        self.bytes_per_row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }

    pub fn layout(&self, stride: u32) -> wgpu::TexelCopyBufferLayout {
        let (bytes_per_row, rows_per_image) = (Some(stride), Some(self.rows_per_image));
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image }
    }

    /// The rows that were read back, without the padding after each.
    pub fn unpad<T: bytemuck::Pod>(&self, padded: &[u8]) -> Vec<T> {
        let row_size = self.bytes_per_row as usize;
        let mut texels = vec![T::zeroed(); self.size() as usize / size_of::<T>()];
        let rows = bytemuck::cast_slice_mut::<T, u8>(&mut texels).chunks_exact_mut(row_size);
        for (row, padded) in rows.zip(padded.chunks(self.aligned_stride() as usize)) {
            row.copy_from_slice(&padded[..row_size]);
        }
        texels
    }
}

impl View {
    pub(super) fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        let (ctx, what, rows) = (self.context(), self.named(), self.rows()?);
        self.check_usage(format_args!("a write to {what}"), wgpu::TextureUsages::COPY_DST)?;
        let (expected, found) = (rows.size(), bytes.len() as u64);
        if found != expected {
            return Err(Error::SizeMismatch { what: what.to_string(), expected, found });
        }
        ctx.backend().write_texture(self, &rows, bytes)
    }

    /// Writes nothing unless there are bytes for exactly all mips and layers.
    pub(super) fn write_mips(
        &self,
        order: TextureDataOrder,
        mut bytes: &[u8],
    ) -> Result<(), Error> {
        let (mut parts, mut expected) = (Vec::new(), 0);
        // A volume has one layer, so both orders are the same for it.
        let layers_apart = order == TextureDataOrder::LayerMajor && self.layers.len() > 1;
        let dimension = if layers_apart { Dimension::D2 } else { self.dimension };
        let step = if layers_apart { 1 } else { self.layers.len() as u32 };
        for layer in self.layers.clone().step_by(step as usize) {
            for mip in self.mips.clone() {
                let part = self.part(dimension, mip..mip + 1, layer..layer + step)?;
                let size = part.rows()?.size();
                expected += size;
                parts.push((part, size as usize));
            }
        }
        if expected != bytes.len() as u64 {
            let (what, found) = (self.named().to_string(), bytes.len() as u64);
            return Err(Error::SizeMismatch { what, expected, found });
        }
        for (part, size) in parts {
            let own;
            (own, bytes) = bytes.split_at(size);
            part.write(own)?;
        }
        Ok(())
    }

    /// Starts to read the texels, for a vector whose elements have `element_size` bytes.
    pub(super) fn read(&self, element_size: usize) -> Result<(Readback, Rows), Error> {
        let (what, rows) = (self.named(), self.rows()?);
        self.check_usage(format_args!("a read from {what}"), wgpu::TextureUsages::COPY_SRC)?;
        let size = rows.size();
        if !size.is_multiple_of(element_size as u64) {
            let problem = format!("has {size} bytes, which elements of {element_size} cannot fill");
            return Err(Error::incompatible(what, problem));
        }
        Ok((self.context().backend().read_texture(self, &rows)?, rows))
    }

    fn aspect(&self) -> wgpu::TextureAspect {
        let has_depth = self.texture().format().has_depth_aspect();
        if has_depth { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All }
    }

    pub(crate) fn corner(&self) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo {
            texture: self.texture(),
            mip_level: self.mips.start,
            origin: wgpu::Origin3d { x: 0, y: 0, z: self.layers.start },
            aspect: self.aspect(),
        }
    }

    fn rows(&self) -> Result<Rows, Error> {
        let format = self.texture().format();
        if self.texture().sample_count() > 1 {
            return Err(Error::incompatible(self.named(), "must be resolved before it is copied"));
        }
        opengl::check_format(self.context(), self.named(), format, wgpu::TextureUsages::COPY_SRC)?;
        let Some(block_size) = format.block_copy_size(Some(self.aspect())) else {
            let problem = format!("has the format {format:?}, which wgpu cannot copy");
            return Err(Error::incompatible(self.named(), problem));
        };
        let (block_width, block_height) = format.block_dimensions();
        let extent = self.extent().physical_size(format);
        let bytes_per_row = extent.width / block_width * block_size;
        Ok(Rows { bytes_per_row, rows_per_image: extent.height / block_height, extent })
    }
}
