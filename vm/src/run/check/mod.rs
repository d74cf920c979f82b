//! Checked mode. It runs the workgroups in order on one thread, so a fault is the same each time.

mod shadow;

pub use shadow::Touch;

use super::arithmetic::{Compute, Operands};
use super::group::{Group, Outcome, Wave};
use super::lanes::{lanes_of, read_bits, to_float, to_integer};
use super::memory::Space;
use super::{Checks, FaultKind};
use crate::format::{Instruction, Kernel, Op, OpKind, ResourceKind, Type};
use shadow::{Event, Problem, Shadow};

pub struct Checker {
    checks: Checks,
    /// The shadow memory of each resource. It is `None` where threads cannot race.
    shadows: Vec<Option<Shadow>>,
    /// Where the cells of each resource lie. Bindings may overlap, so all buffers use one shadow,
    /// in which a cell is numbered by its address.
    placements: Vec<Placement>,
}

#[derive(Clone, Copy)]
struct Placement {
    /// An index into [`Checker::shadows`].
    shadow: usize,
    first_cell: u64,
}

impl Checker {
    pub fn new(checks: Checks, kernel: &Kernel, spaces: &[Space]) -> Self {
        let shadows = kernel.resources.iter().map(|resource| match resource.kind {
            ResourceKind::Group(_) => Some(Shadow::new(false)),
            ResourceKind::WritableBuffer(_) => Some(Shadow::new(true)),
            _ => None,
        });
        let mut shadows: Vec<_> = shadows.collect();
        for store in kernel.code.iter().filter(|instruction| instruction.op == Op::TexelStore) {
            let [literals, _, _] = kernel.operands_of(store);
            shadows[literals[0] as usize] = Some(Shadow::new(true));
        }
        let (mut first_buffer, mut placements) = (None, Vec::new());
        for (index, (resource, space)) in kernel.resources.iter().zip(spaces).enumerate() {
            placements.push(match (&resource.kind, space) {
                (ResourceKind::WritableBuffer(_), Space::Shared(words)) => Placement {
                    shadow: *first_buffer.get_or_insert(index),
                    first_cell: words.as_ptr() as u64 / 4,
                },
                _ => Placement { shadow: index, first_cell: 0 },
            });
        }
        Self { checks, shadows, placements }
    }

    pub fn start_group(&mut self, kernel: &Kernel) {
        for (shadow, resource) in self.shadows.iter_mut().zip(&kernel.resources) {
            if let ResourceKind::Group(_) = resource.kind {
                *shadow = Some(Shadow::new(false));
            }
        }
    }
}

impl Group<'_> {
    pub fn compute_checked(&self, wave: &mut Wave, compute: Compute, at: &Operands) -> Outcome {
        let Instruction { op, ty, .. } = self.plan.program.kernel.code[wave.current()];
        let [literals, outputs, inputs] = self.operands(wave);
        if let Op::Index | Op::IndexTail = op {
            let len = wave.registers[inputs[2] as usize].lane(0);
            for lane in lanes_of(wave.control.active) {
                self.check_index(wave, lane, literals[0], (ty, inputs[1]), len)?;
            }
        }
        compute(&mut wave.registers, at);

        let traps = self.checker.as_ref().is_some_and(|checker| checker.checks.trap_nan);
        // A comparison's result is no float, and a conversion's is not of the instruction's type.
        if !traps || !ty.is_float() || matches!(op.kind(), OpKind::Comparison | OpKind::Conversion)
        {
            return Ok(());
        }
        let value = |at: &[u32], lane| to_float(ty, read_bits(&wave.registers, at, ty, lane));
        let Some(lane) = lanes_of(wave.control.active).find(|&lane| value(outputs, lane).is_nan())
        else {
            return Ok(());
        };
        // The compiler never gives an instruction's output the register of an input.
        let operands = inputs.chunks(ty.words()).map(|at| value(at, lane)).collect();
        self.fail(wave, lane, FaultKind::NotANumber { operation: op.name().into(), operands })
    }

    /// In checked mode, fails unless the index in a register is less than `len`.
    pub fn check_index(
        &self,
        wave: &Wave,
        lane: usize,
        resource: u32,
        (ty, register): (Type, u32),
        len: u32,
    ) -> Outcome {
        let index = wave.registers[register as usize].lane(lane);
        if index < len || self.checker.is_none() {
            return Ok(());
        }
        let (name, index) = (self.name_of(resource), to_integer(ty, index as u64) as i64);
        self.fail(wave, lane, FaultKind::IndexOutOfRange { name, index, len })
    }

    pub fn name_of(&self, resource: u32) -> String {
        self.plan.program.kernel.resources[resource as usize].name.clone()
    }

    /// Notes an access to a word of memory.
    #[inline(always)]
    pub fn check_access(
        &mut self,
        wave: &Wave,
        lane: usize,
        resource: u32,
        word: usize,
        touch: Touch,
    ) -> Outcome {
        let stride = self.plan.program.kernel.resources[resource as usize].stride as usize;
        self.check_cell(wave, lane, (resource, word as u64), touch, &|| match stride {
            0 if word == 0 => String::new(),
            0 => format!(" + {} bytes", word * 4),
            _ => format!("[{}]", word * 4 / stride),
        })
    }

    /// Notes an access to a numbered cell of a resource. `suffix` names that cell, for a message.
    pub fn check_cell(
        &mut self,
        wave: &Wave,
        lane: usize,
        (resource, cell): (u32, u64),
        touch: Touch,
        suffix: &dyn Fn() -> String,
    ) -> Outcome {
        let Some(checker) = &mut self.checker else { return Ok(()) };
        let Placement { shadow, first_cell } = checker.placements[resource as usize];
        let Some(shadow) = &mut checker.shadows[shadow] else { return Ok(()) };
        let (thread, instruction) = (wave.first_thread + lane as u32, wave.current() as u32);
        let (wave_index, wave_barriers) = (thread / self.plan.wave_size, wave.barriers);
        let event =
            Event { group: self.index, thread, wave_index, wave_barriers, instruction, touch };
        let Err(problem) = shadow.record(first_cell + cell, event) else { return Ok(()) };
        let location = self.name_of(resource) + &suffix();
        let kind = match problem {
            Problem::Uninitialized => FaultKind::Uninitialized { location },
            Problem::Race(other) => FaultKind::Race {
                location,
                access: touch.access(),
                other_access: other.touch.access(),
                other: self.site(other.instruction as usize, other.group, other.thread),
            },
        };
        self.fail(wave, lane, kind)
    }

    pub fn count_iteration(&self, wave: &mut Wave) -> Outcome {
        let limit = self.checker.as_ref().map_or(u64::MAX, |checker| checker.checks.step_limit);
        wave.iterations += 1;
        if wave.iterations <= limit {
            return Ok(());
        }
        self.fail(
            wave,
            wave.control.active.trailing_zeros() as usize,
            FaultKind::StepLimit { limit },
        )
    }

    /// Every wave has finished or is at a barrier, which must be the same for all threads.
    pub fn check_barrier(&mut self, waves: &[Wave]) -> Outcome {
        let Some(first) = waves.iter().find(|wave| !wave.control.is_finished()) else {
            return Ok(());
        };
        for wave in waves {
            let present =
                if wave.control.is_with(&first.control) { wave.control.active } else { 0 };
            if let Some(lane) = lanes_of(wave.threads & !present).next() {
                let absent = self.plan.thread(self.index, wave.first_thread + lane as u32);
                let waiting = first.control.active.trailing_zeros() as usize;
                return self.fail(first, waiting, FaultKind::DivergentBarrier { absent });
            }
        }
        let kernel = &self.plan.program.kernel;
        let orders_all = kernel.code[first.current()].op == Op::DeviceBarrier;
        let shadows = self.checker.iter_mut().flat_map(|checker| &mut checker.shadows);
        for (shadow, resource) in shadows.zip(&kernel.resources) {
            if let Some(shadow) = shadow
                && (orders_all || matches!(resource.kind, ResourceKind::Group(_)))
            {
                shadow.pass_barrier();
            }
        }
        Ok(())
    }
}
