//! Moving data to, from and between buffers.

use inslang::half::f16;
use inslang::{Buffer, Uniform, wgpu};

use super::{Result, assert_fails, ctx};

#[test]
fn writes_clears_and_copies_ranges() -> Result {
    let (a, b) = (ctx().buffer(&[1u32, 2, 3, 4, 5])?, ctx().buffer_zeroed::<u32>(3)?);
    a.slice(1..3)?.write(&[20, 30])?;
    b.slice(1..)?.copy_from(&a.slice(2..=3)?)?;
    a.slice(3..)?.slice(1..)?.clear()?;
    assert_eq!((a.read()?, b.read()?), (vec![1, 20, 30, 4, 0], vec![0, 30, 4]));
    assert_eq!(a.slice(..4)?.cast::<[u32; 2]>()?.read()?, [[1, 20], [30, 4]]);
    Ok(())
}

#[test]
fn elements_smaller_than_a_word() -> Result {
    let halves = ctx().buffer(&[1.0, 2.0, 3.0].map(f16::from_f32))?;
    halves.write(&[4.0, 5.0, 6.0].map(f16::from_f32))?;
    assert_eq!(halves.slice(1..)?.read()?, [5.0, 6.0].map(f16::from_f32));
    assert_fails(halves.slice(..1)?.clear(), "multiple of 4 bytes");
    Ok(())
}

#[test]
fn an_empty_buffer_reads_and_writes_nothing() -> Result {
    let empty = ctx().buffer::<f32>(&[])?;
    empty.write(&[])?;
    empty.clear()?;
    assert!(empty.read()?.is_empty());
    Ok(())
}

#[test]
fn an_async_read_sees_the_moment_of_its_call() -> Result {
    let buffer = ctx().buffer(&[7u32])?;
    let pending = buffer.read_async();
    buffer.write(&[8])?;
    assert_eq!((pollster::block_on(pending)?, buffer.read()?), (vec![7], vec![8]));
    Ok(())
}

#[test]
fn wraps_and_exposes_wgpu_buffers() -> Result {
    let owner = Buffer::builder(ctx()).usage(wgpu::BufferUsages::UNIFORM).data(&[1u32, 2, 3])?;
    assert_eq!(Buffer::<[u32; 3]>::from_wgpu(ctx(), owner.raw().clone()).read()?, [[1, 2, 3]]);
    Uniform::from_wgpu(ctx(), owner.raw().clone())?.write(&9u32)?;
    assert_eq!((owner.read()?, owner.slice(1..)?.byte_range()), (vec![9, 2, 3], 4..12));
    Ok(())
}

#[test]
fn misuse_names_the_buffer() -> Result {
    let buffer = Buffer::builder(ctx()).label("heights").data(&[0u32; 3])?;
    assert_fails(buffer.slice(2..5), "2..5 is outside buffer `heights`, of length 3");
    assert_fails(buffer.write(&[1]), "buffer `heights` takes 12 bytes, but 4 were given");
    assert_fails(buffer.cast::<u64>(), "elements of 8 bytes cannot fill");
    assert_fails(buffer.copy_from(&buffer), "cannot go to the same buffer");
    assert_fails(Uniform::from_buffer(buffer), "`BufferUsages::UNIFORM`");
    assert_fails(ctx().buffer_zeroed::<u32>(usize::MAX), "max_buffer_size");
    Ok(())
}

#[test]
fn uploads_are_freed_in_a_program_that_never_submits() -> Result {
    let (ctx, data) = (inslang::Context::new()?, vec![1u32; 1 << 20]);
    let kept = ctx.buffer(&data)?;
    let texture = || inslang::Texture2d::builder(&ctx, [1024; 2], wgpu::TextureFormat::Rgba8Unorm);
    let uploads: [&dyn Fn() -> Result; 4] = [
        &|| ctx.buffer(&data).map(drop),
        &|| ctx.buffer_zeroed::<u32>(data.len()).map(drop),
        &|| kept.write(&data),
        &|| texture().data(&data).map(drop::<inslang::Texture2d>),
    ];
    for upload in uploads {
        for _ in 0..16 {
            upload()?;
        }
        // This waits for what was submitted, and submits nothing.
        ctx.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        // Not every back end has a report.
        let Some(report) = ctx.device().generate_allocator_report() else { break };
        assert!(report.total_allocated_bytes < 48 << 20, "{}", report.total_allocated_bytes);
    }
    Ok(())
}
