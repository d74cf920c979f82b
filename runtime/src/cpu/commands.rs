//! What a batch records, and the queue that runs it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use inslang_vm::run::{Dispatch, Program};

use super::{Checks, Image, Memory, Resources, WaveSize, failure};
use crate::gpu::{Arguments, Paddings, lock};
use crate::table::EntryPoint;
use crate::{Error, Grid};

/// A compute entry point with its specialization constants.
pub struct Kernel {
    entry: &'static EntryPoint,
    program: Program,
    constants: Vec<(u32, f64)>,
}

pub enum Command {
    Write(Memory, Vec<u8>),
    Clear(Memory),
    Copy { from: Memory, to: Memory },
    Mipmaps(Image),
    Dispatch(Arc<Kernel>, Resources, Paddings, Groups),
}

pub enum Groups {
    Known([u32; 3]),
    Indirect(Memory),
}

impl Kernel {
    pub fn new(entry: &'static EntryPoint, constants: &[(u32, f64)]) -> Result<Arc<Self>, Error> {
        if entry.bytecode.is_empty() {
            return Err(Error::incompatible(entry.named(), "uses something that needs a GPU"));
        }
        let program = Program::load(entry.bytecode, entry.name);
        let program = program.map_err(|error| failure(entry.named(), error))?;
        Ok(Arc::new(Self { entry, program, constants: constants.to_vec() }))
    }

    /// Takes arguments and a grid that have been checked.
    pub fn dispatch(
        self: &Arc<Self>,
        arguments: &Arguments<'_>,
        grid: Grid<'_>,
        size: [u32; 3],
    ) -> Result<Command, Error> {
        let groups = match grid {
            Grid::Groups(groups) => Groups::Known(groups),
            Grid::Threads(threads) => {
                Groups::Known([0, 1, 2].map(|it| threads[it].div_ceil(size[it])))
            }
            Grid::Indirect(buffer) => Groups::Indirect(Memory::of(buffer.region())?),
        };
        let paddings = Paddings::new(&[self.entry], arguments);
        Ok(Command::Dispatch(self.clone(), Resources::new(arguments)?, paddings, groups))
    }
}

/// What a context has on the CPU.
pub struct Executor {
    /// Held during each submission, read and write, which thus take turns as in a queue.
    checks: Mutex<Option<Checks>>,
    wave_size: WaveSize,
    has_lent_queue: AtomicBool,
}

impl Executor {
    /// `None` unless the device is one that runs nothing itself.
    pub fn of(device: &wgpu::Device) -> Option<Self> {
        let info = device.adapter_info();
        if info.backend != wgpu::Backend::Noop {
            return None;
        }
        // An application's own device of that kind may offer a range of sizes.
        let is_fixed = info.subgroup_min_size == info.subgroup_max_size;
        let wave_size = if is_fixed { WaveSize::new(info.subgroup_min_size) } else { None };
        Some(Self {
            checks: Mutex::new(crate::gpu::asks_for_checks().then(Checks::default)),
            wave_size: wave_size.unwrap_or_default(),
            has_lent_queue: AtomicBool::new(false),
        })
    }

    pub fn set_checks(&self, checks: Checks) {
        *lock(&self.checks) = Some(checks);
    }

    pub fn lend_queue(&self) {
        self.has_lent_queue.store(true, Relaxed);
    }

    /// Reads or writes between two submissions.
    pub fn access<T>(&self, access: impl FnOnce() -> T) -> Result<T, Error> {
        self.check_queue()?;
        let _turn = lock(&self.checks);
        Ok(access())
    }

    /// Whatever was given to wgpu's queue is lost, so no later result can be trusted.
    fn check_queue(&self) -> Result<(), Error> {
        match self.has_lent_queue.load(Relaxed) {
            true => Err(Error::NeedsGpu { what: "`Context::queue`".into() }),
            false => Ok(()),
        }
    }

    /// Runs the commands up to the first that fails.
    pub fn submit(&self, commands: &[Command]) -> Result<(), Error> {
        self.check_queue()?;
        let checks = lock(&self.checks);
        for command in commands {
            match command {
                Command::Write(memory, bytes) => memory.write(bytes),
                Command::Clear(memory) => memory.clear(),
                Command::Copy { from, to } => to.write(&from.read()),
                Command::Mipmaps(image) => image.view().generate_mipmaps(),
                Command::Dispatch(kernel, resources, paddings, groups) => {
                    let constants = kernel.constants.iter().copied();
                    let dispatch = Dispatch {
                        groups: match groups {
                            Groups::Known(groups) => *groups,
                            Groups::Indirect(memory) => memory.groups(),
                        },
                        bindings: &resources.bindings(),
                        push_constant: &resources.push_constant,
                        constants: &Vec::from_iter(constants.chain(paddings.values(kernel.entry))),
                        checks: *checks,
                    };
                    let print = &mut |text: &str| print!("{text}");
                    let allowed = kernel.program.wave_sizes();
                    let size = allowed.map_or(self.wave_size, |sizes| sizes.choose(self.wave_size));
                    let outcome = kernel.program.run_with_wave_size(size, &dispatch, print);
                    outcome.map_err(|error| failure(kernel.entry.named(), error))?;
                }
            }
        }
        Ok(())
    }
}
