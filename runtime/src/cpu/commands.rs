//! What a batch records, and the queue that runs it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use inslang_vm::run::{Dispatch, Program};

use super::arguments::Resources;
use super::memory::Memory;
use super::texture::Image;
use super::{Checks, WaveSize, failure, own_data};
use crate::gpu::backend::Recorder;
use crate::gpu::bind::{Arguments, Paddings};
use crate::gpu::buffer::Region;
use crate::gpu::code::Code;
use crate::gpu::compute::Kernel;
use crate::gpu::profile::Submission;
use crate::gpu::texture::View;
use crate::gpu::{Context, Error, Grid, PassTime};
use crate::sync::lock;

/// A compute entry point whose bytecode is loaded, with its specialization constants.
pub(super) struct Runnable {
    code: Arc<Code>,
    program: Program,
    constants: Vec<(u32, f64)>,
}

impl Runnable {
    pub fn new(code: &Arc<Code>, constants: Vec<(u32, f64)>) -> Result<Self, Error> {
        if code.bytecode.is_empty() {
            return Err(Error::incompatible(code.named(), "uses something that needs a GPU"));
        }
        let program = Program::load(&code.bytecode, code.table.name);
        let program = program.map_err(|error| failure(code.named(), error))?;
        Ok(Self { code: code.clone(), program, constants })
    }
}

enum Command {
    Write(Memory, Vec<u8>),
    Clear(Memory),
    Copy { from: Memory, to: Memory },
    Mipmaps(Image),
    Dispatch { runnable: Arc<Runnable>, resources: Resources, paddings: Paddings, groups: Groups },
}

enum Groups {
    Known([u32; 3]),
    Indirect(Memory),
}

/// The commands of one batch.
pub(super) struct Commands {
    ctx: Context,
    queue: Arc<Queue>,
    /// Each with its label, if it is to be timed.
    commands: Vec<(Command, Option<String>)>,
    next_label: Option<String>,
    /// Whatever the user records into wgpu's encoder would be lost, so the batch must then fail.
    has_lent_encoder: bool,
}

impl Commands {
    pub fn new(ctx: &Context, queue: Arc<Queue>) -> Self {
        Self {
            ctx: ctx.clone(),
            queue,
            commands: Vec::new(),
            next_label: None,
            has_lent_encoder: false,
        }
    }
}

impl Recorder for Commands {
    fn dispatch(
        &mut self,
        kernel: &Kernel,
        mut arguments: Arguments<'_>,
        grid: Grid<'_>,
    ) -> Result<(), Error> {
        let label = self.next_label.take();
        // The interpreter needs no bind groups, but it refuses what a GPU would.
        kernel.bind(&self.ctx, &mut arguments, None, grid)?;
        let groups = match grid {
            Grid::Indirect(buffer) => Groups::Indirect(Memory::of(buffer.region())?),
            direct => Groups::Known(kernel.groups(direct).expect("a direct grid has its groups")),
        };
        let runnable: &Arc<Runnable> = own_data(&kernel.loaded.backend_data, kernel.code.named())?;
        let dispatch = Command::Dispatch {
            runnable: runnable.clone(),
            resources: Resources::new(&arguments)?,
            paddings: Paddings::new([&*kernel.code], &arguments),
            groups,
        };
        self.commands.push((dispatch, label));
        Ok(())
    }

    fn write(&mut self, target: &Region, bytes: &[u8]) -> Result<(), Error> {
        self.commands.push((Command::Write(Memory::of(target)?, bytes.to_vec()), None));
        Ok(())
    }

    fn clear(&mut self, target: &Region) -> Result<(), Error> {
        self.commands.push((Command::Clear(Memory::of(target)?), None));
        Ok(())
    }

    fn copy(&mut self, from: &Region, to: &Region) -> Result<(), Error> {
        self.commands.push((Command::Copy { from: Memory::of(from)?, to: Memory::of(to)? }, None));
        Ok(())
    }

    fn generate_mipmaps(&mut self, view: &View) -> Result<(), Error> {
        self.commands.push((Command::Mipmaps(Image::of(view)?), None));
        Ok(())
    }

    fn lend_encoder(&mut self) {
        self.has_lent_encoder = true;
    }

    fn time_next(&mut self, label: String) {
        self.next_label = Some(label);
    }

    /// Runs the commands, up to the first that fails.
    fn submit(self: Box<Self>) -> Result<Option<Submission>, Error> {
        if self.has_lent_encoder {
            let what = "a render pass, or any other use of `Batch::encoder`,".into();
            return Err(Error::NeedsGpu { what });
        }
        self.ctx.check_alive()?;
        self.queue.take_turn(|| {
            let mut times = Vec::new();
            for (command, label) in &self.commands {
                let started = label.clone().map(|label| (label, self.queue.created.elapsed()));
                self.queue.run(command)?;
                if let Some((label, start)) = started {
                    times.push(PassTime {
                        label,
                        start,
                        duration: self.queue.created.elapsed() - start,
                    });
                }
            }
            Ok(Some(Submission::Known(times)))
        })?
    }
}

/// Runs the submissions, reads and writes of one context, one at a time.
pub(super) struct Queue {
    turn: Mutex<()>,
    /// The origin of the times that a profiler gets.
    created: Instant,
    wave_size: WaveSize,
    checks: Option<Checks>,
    /// Whatever the user gives to wgpu's queue is lost, so no later result can be trusted.
    has_lent_wgpu_queue: AtomicBool,
}

impl Queue {
    pub fn new(wave_size: WaveSize, checks: Option<Checks>) -> Self {
        Self {
            turn: Mutex::new(()),
            created: Instant::now(),
            wave_size,
            checks,
            has_lent_wgpu_queue: AtomicBool::new(false),
        }
    }

    pub fn note_wgpu_queue_lent(&self) {
        self.has_lent_wgpu_queue.store(true, Relaxed);
    }

    /// Does some work while no other thread does any on this context.
    pub fn take_turn<T>(&self, work: impl FnOnce() -> T) -> Result<T, Error> {
        if self.has_lent_wgpu_queue.load(Relaxed) {
            return Err(Error::NeedsGpu { what: "`Context::queue`".into() });
        }
        let _turn = lock(&self.turn);
        Ok(work())
    }

    fn run(&self, command: &Command) -> Result<(), Error> {
        match command {
            Command::Write(memory, bytes) => memory.write(bytes),
            Command::Clear(memory) => memory.clear(),
            Command::Copy { from, to } => to.write(&from.read()),
            Command::Mipmaps(image) => image.view().generate_mipmaps(),
            Command::Dispatch { runnable, resources, paddings, groups } => {
                let Runnable { code, program, constants } = &**runnable;
                let constants = constants.iter().copied().chain(paddings.values(code));
                let groups = match groups {
                    Groups::Known(groups) => *groups,
                    Groups::Indirect(memory) => memory.groups(),
                };
                let (bindings, constants) = (resources.bindings(), Vec::from_iter(constants));
                let dispatch = Dispatch::new(groups)
                    .with_bindings(&bindings)
                    .with_push_constant(&resources.push_constant)
                    .with_constants(&constants)
                    .with_checks(self.checks);
                let allowed = program.wave_sizes();
                let size = allowed.map_or(self.wave_size, |sizes| sizes.choose(self.wave_size));
                let outcome =
                    program.run_with_wave_size(size, &dispatch, &mut |text| print!("{text}"));
                outcome.map_err(|error| failure(code.named(), error))?;
            }
        }
        Ok(())
    }
}
