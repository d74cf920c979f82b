//! What the runtime costs: its time beside hand-written wgpu, and its memory over a long run.
//!
//! ```sh
//! cargo bench -p inslang
//! ```

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use inslang::{Buffer, Context, Error, wgpu};

inslang::shader! {
    mod small {
        uniform uint bias;
        StructuredBuffer<uint> from;
        RWStructuredBuffer<uint> to;

        [shader("compute")] [numthreads(1, 1, 1)]
        void copy() { to[0] = from[0]; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void add(uniform uint amount) { to[0] = from[0] + amount; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void addBias() { to[0] = from[0] + bias; }
    }
}

const DISPATCHES: u32 = 1000;
/// Every device takes uniforms at multiples of this offset.
const STRIDE: u32 = 256;
const ROUNDS: usize = 200;

fn main() -> Result<(), Error> {
    let ctx = &Context::new()?;
    println!("{ctx:?}\n");
    println!("| Recording and submitting {DISPATCHES} dispatches | inslang | wgpu | Ratio |");
    println!("|---|---|---|---|");
    time(ctx)?;
    println!(
        "\n| Dispatches with new bindings | Rust's heap | Device allocations |\n|---|---|---|"
    );
    memory(ctx)
}

fn time(ctx: &Context) -> Result<(), Error> {
    let (device, queue) = (ctx.device(), ctx.queue());
    let (a, b) = (&ctx.buffer(&[0u32])?, &ctx.buffer(&[0u32])?);
    let (copy, add) = (small::copy::pipeline(ctx)?, small::add::pipeline(ctx)?);
    let group = |pipeline: &wgpu::ComputePipeline, from: &Buffer<u32>, to: &Buffer<u32>| {
        let entries = [(1, from), (2, to)].map(|(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: buffer.raw().as_entire_binding(),
        });
        let layout = &pipeline.get_bind_group_layout(0);
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    };
    let submit = |record: &mut dyn FnMut(&mut wgpu::ComputePass)| {
        let mut encoder = device.create_command_encoder(&Default::default());
        record(&mut encoder.begin_compute_pass(&Default::default()));
        queue.submit([encoder.finish()]);
    };

    let (bindings, raw_group) = (small::copy::Bindings { from: a, to: b }, group(copy.raw(), a, b));
    let ours = || {
        let mut batch = ctx.batch();
        (0..DISPATCHES).try_for_each(|_| batch.dispatch_groups(&copy, &bindings, [1, 1, 1]))?;
        batch.submit()
    };
    let copy_by_hand = |pass: &mut wgpu::ComputePass, count| {
        pass.set_pipeline(copy.raw());
        pass.set_bind_group(0, &raw_group, &[]);
        (0..count).for_each(|_| pass.dispatch_workgroups(1, 1, 1));
    };
    compare(ctx, "One batch, the same bindings", ours, || {
        submit(&mut |pass| copy_by_hand(pass, DISPATCHES))
    })?;

    let groups = [group(add.raw(), a, b), group(add.raw(), b, a)];
    let ours = || {
        let mut batch = ctx.batch();
        for amount in 0..DISPATCHES {
            let (from, to) = [(a, b), (b, a)][amount as usize % 2];
            batch.dispatch_groups(&add, &small::add::Bindings { from, to, amount }, [1, 1, 1])?;
        }
        batch.submit()
    };
    compare(ctx, "One batch, swapped buffers and a push constant", ours, || {
        submit(&mut |pass| {
            pass.set_pipeline(add.raw());
            for amount in 0..DISPATCHES {
                pass.set_bind_group(0, &groups[amount as usize % 2], &[]);
                pass.set_immediates(0, &amount.to_le_bytes());
                pass.dispatch_workgroups(1, 1, 1);
            }
        })
    })?;

    let add_bias = small::add_bias::pipeline(ctx)?;
    let ours = || {
        let mut batch = ctx.batch();
        for bias in 0..DISPATCHES {
            let bindings = small::add_bias::Bindings { bias, from: a, to: b };
            batch.dispatch_groups(&add_bias, &bindings, [1, 1, 1])?;
        }
        batch.submit()
    };
    let (pipeline, group, biases) = with_dynamic_offset(ctx, a, b);
    compare(ctx, "One batch, a new value of a global uniform for each", ours, || {
        let mut bytes = vec![0; biases.size() as usize];
        submit(&mut |pass| {
            pass.set_pipeline(&pipeline);
            for bias in 0..DISPATCHES {
                bytes[(bias * STRIDE) as usize..][..4].copy_from_slice(&bias.to_le_bytes());
                pass.set_bind_group(0, &group, &[bias * STRIDE]);
                pass.dispatch_workgroups(1, 1, 1);
            }
            queue.write_buffer(&biases, 0, &bytes);
        })
    })?;

    let ours = || (0..DISPATCHES).try_for_each(|_| copy.dispatch_groups(&bindings, [1, 1, 1]));
    compare(ctx, "A submission for each", ours, || {
        (0..DISPATCHES).for_each(|_| submit(&mut |pass| copy_by_hand(pass, 1)))
    })
}

/// `addBias` as one would bind it by hand, and the buffer that holds the bias of each dispatch.
fn with_dynamic_offset(
    ctx: &Context,
    from: &Buffer<u32>,
    to: &Buffer<u32>,
) -> (wgpu::ComputePipeline, wgpu::BindGroup, wgpu::Buffer) {
    let (device, table) = (ctx.device(), small::add_bias::ENTRY_POINT);
    let mut entries = Vec::from_iter(table.bindings.iter().map(|binding| binding.to_wgpu()));
    if let wgpu::BindingType::Buffer { has_dynamic_offset, .. } = &mut entries[0].ty {
        *has_dynamic_offset = true;
    }
    let layout = &device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    });
    let source = wgpu::ShaderSource::SpirV(table.spirv.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(layout)],
            ..Default::default()
        })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let biases = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (DISPATCHES * STRIDE).into(),
        usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let buffers = [biases.slice(..16), from.raw().slice(..), to.raw().slice(..)];
    let entries = Vec::from_iter((0..).zip(buffers).map(|(binding, slice)| {
        let (buffer, size) = (slice.buffer(), wgpu::BufferSize::new(slice.size()));
        let resource =
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
        wgpu::BindGroupEntry { binding, resource }
    }));
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    });
    (pipeline, group, biases)
}

/// Runs the two in turns on an idle device, and prints the least time of each.
fn compare(
    ctx: &Context,
    name: &str,
    ours: impl Fn() -> Result<(), Error>,
    by_hand: impl Fn(),
) -> Result<(), Error> {
    let mut least = [Duration::MAX; 2];
    for turn in (0..2).cycle().take(2 * ROUNDS) {
        let start = Instant::now();
        match turn {
            0 => ours()?,
            _ => by_hand(),
        }
        least[turn] = least[turn].min(start.elapsed());
        ctx.wait()?;
    }
    let [ours, by_hand] = least;
    println!("| {name} | {ours:.2?} | {by_hand:.2?} | {:.3} |", ours.div_duration_f64(by_hand));
    Ok(())
}

/// Every dispatch has a new buffer, a new slice of an old one, or a new value of a uniform.
fn memory(ctx: &Context) -> Result<(), Error> {
    const STEP: u32 = 20_000;
    let (copy, add_bias) = (small::copy::pipeline(ctx)?, small::add_bias::pipeline(ctx)?);
    let (long, to) = (&ctx.buffer_zeroed(5 * STEP as usize + 1)?, &ctx.buffer(&[0])?);
    for step in 0..5 {
        let (mut heap, mut allocations) = (0, 0);
        for at in step * STEP..(step + 1) * STEP {
            let copy_from = |from: Buffer<u32>| {
                copy.dispatch_groups(&small::copy::Bindings { from: &from, to }, [1; 3])
            };
            match at % 3 {
                0 => copy_from(ctx.buffer(&[at])?)?,
                1 => copy_from(long.slice(..at as usize)?)?,
                _ => add_bias.dispatch_groups(
                    &small::add_bias::Bindings { bias: at, from: long, to },
                    [1; 3],
                )?,
            }
            if at % 100 == 0 {
                ctx.wait()?;
                let report = ctx.device().generate_allocator_report();
                allocations = allocations.max(report.map_or(0, |report| report.allocations.len()));
                heap = heap.max(HEAP.load(Relaxed));
            }
        }
        println!(
            "| Up to {} | at most {} KiB | at most {allocations} |",
            (step + 1) * STEP,
            heap >> 10
        );
    }
    Ok(())
}

static HEAP: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it leaves all the work to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        HEAP.fetch_add(size.wrapping_sub(layout.size()), Relaxed);
        unsafe { System.realloc(pointer, layout, size) }
    }
}
