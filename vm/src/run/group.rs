//! Runs workgroups, one at a time: each wave up to its next barrier, until all have finished.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::check::Checker;
use super::control::Control;
use super::dispatch::Plan;
use super::lanes::{Lanes, Mask, each_lane};
use super::memory::Space;
use super::register::Register;
use super::{Fault, FaultKind, Site, Step, wide};
use crate::format::{LANES, Op, OpKind, Preset, System};

pub type Outcome = Result<(), Box<Fault>>;

/// A wave of up to 32 threads, or such a part of a wider one.
pub struct Wave {
    pub registers: Vec<Register>,
    /// The private variables, a row for each word.
    pub private: Vec<Lanes>,
    pub control: Control,
    /// The index of lane 0 in the workgroup.
    pub first_thread: u32,
    /// The lanes that have a thread.
    pub threads: Mask,
    /// `SV_GroupThreadID`
    local_ids: [Register; 3],
    /// The loop iterations so far, which only checked mode counts.
    pub iterations: u64,
    /// How many barriers for the wave it has passed, which only checked mode asks.
    pub barriers: u32,
}

/// What the waves of a workgroup share.
pub struct Group<'a> {
    pub plan: &'a Plan<'a>,
    pub index: u64,
    pub spaces: Vec<Space<'a>>,
    pub checker: Option<Checker>,
    pub print: &'a mut dyn FnMut(&str),
}

/// The state of one of the host's threads, which it uses for each of its workgroups.
pub struct Worker<'a> {
    group: Group<'a>,
    waves: Vec<Wave>,
    /// One for each wave, if those are wider than a [`Wave`].
    wide_controls: Vec<Control<u128>>,
    memories: &'a [Vec<AtomicU32>],
    /// The presets that differ between workgroups: the register, the value and the axis.
    ids: Vec<(usize, System, usize)>,
}

impl<'a> Worker<'a> {
    /// A worker whose group memory is `memories`, which has an element for each resource.
    pub fn new(
        plan: &'a Plan<'a>,
        memories: &'a [Vec<AtomicU32>],
        print: &'a mut dyn FnMut(&str),
    ) -> Self {
        let kernel = &plan.program.kernel;
        let spaces = (plan.spaces.iter().zip(memories))
            .map(|(&space, words)| if words.is_empty() { space } else { Space::Shared(words) })
            .collect();
        let ids =
            kernel.presets.iter().enumerate().filter_map(|(register, preset)| match *preset {
                Preset::System(value @ (System::GroupId | System::DispatchThreadId), axis) => {
                    Some((register, value, axis as usize))
                }
                _ => None,
            });
        let checker = plan.checks.map(|checks| Checker::new(checks, kernel, &plan.spaces));
        let firsts = (0..plan.threads).step_by(LANES.min(plan.wave_size as usize));
        let wide_waves =
            if plan.wave_size > LANES as u32 { plan.threads.div_ceil(plan.wave_size) } else { 0 };
        Self {
            group: Group { plan, index: 0, spaces, checker, print },
            waves: firsts.map(|first| Wave::new(plan, first)).collect(),
            wide_controls: (0..wide_waves).map(|_| Control::default()).collect(),
            memories,
            ids: ids.collect(),
        }
    }

    pub fn run(&mut self, index: u64) -> Outcome {
        self.start(index);
        loop {
            if self.wide_controls.is_empty() {
                for wave in self.waves.iter_mut().filter(|wave| !wave.control.is_finished()) {
                    self.group.run(wave)?;
                }
            } else {
                let waves = self.waves.chunks_mut(self.group.plan.wave_size as usize / LANES);
                for (control, parts) in self.wide_controls.iter_mut().zip(waves) {
                    self.group.run_wide(control, parts)?;
                }
            }
            if self.waves.iter().all(|wave| wave.control.is_finished()) {
                return Ok(());
            }
            if self.group.checker.is_some() {
                self.group.check_barrier(&self.waves)?;
            }
        }
    }

    fn start(&mut self, index: u64) {
        let plan = self.group.plan;
        self.group.index = index;
        if let Some(checker) = &mut self.group.checker {
            checker.start_group(&plan.program.kernel);
        }
        for word in self.memories.iter().flatten() {
            word.store(0, Relaxed);
        }
        let (id, entry) = (plan.group_id(index), plan.program.kernel.functions.last());
        for wave in &mut self.waves {
            wave.control.start(entry.map_or(0, |&at| at as usize), wave.threads);
            wave.iterations = 0;
            for &(register, value, axis) in &self.ids {
                let register = &mut wave.registers[register];
                let (first, local) =
                    (id[axis].wrapping_mul(plan.size[axis]), &wave.local_ids[axis]);
                if value == System::GroupId {
                    *register = Register::splat(id[axis]);
                } else if local.is_uniform() {
                    *register = Register::splat(first.wrapping_add(local.lane(0)));
                } else {
                    let lanes = register.lanes_mut();
                    each_lane!(lane => lanes.0[lane] = first.wrapping_add(local.lane(lane)));
                }
            }
        }
        let waves = self.waves.chunks((plan.wave_size as usize).div_ceil(LANES));
        for (control, parts) in self.wide_controls.iter_mut().zip(waves) {
            control.start(parts[0].control.at, wide::gather(parts, |part| part.threads));
        }
    }
}

impl Wave {
    fn new(plan: &Plan, first_thread: u32) -> Self {
        let kernel = &plan.program.kernel;
        let counting = |first: u32| Lanes(std::array::from_fn(|lane| first + lane as u32));
        let locals = counting(first_thread).0.map(|index| plan.thread(0, index).local);
        let local_ids = [0, 1, 2].map(|axis| Register::of(Lanes(locals.map(|id| id[axis]))));
        let mut registers = vec![Register::splat(0); kernel.registers as usize];
        for ((register, preset), &bits) in
            registers.iter_mut().zip(&kernel.presets).zip(&plan.presets)
        {
            *register = match *preset {
                Preset::System(System::GroupThreadId, axis) => local_ids[axis as usize],
                Preset::System(System::GroupIndex, _) => Register::of(counting(first_thread)),
                Preset::System(System::GroupCount, axis) => {
                    Register::splat(plan.groups[axis as usize])
                }
                Preset::System(System::LaneIndex, _) => {
                    Register::of(counting(first_thread % plan.wave_size))
                }
                Preset::System(System::LaneCount, _) => Register::splat(plan.wave_size),
                Preset::System(System::WaveIndex, _) => {
                    Register::splat(first_thread / plan.wave_size)
                }
                Preset::System(System::WaveCount, _) => {
                    Register::splat(plan.threads.div_ceil(plan.wave_size))
                }
                _ => Register::splat(bits),
            };
        }
        let threads = plan.wave_size.min(plan.threads - first_thread);
        Self {
            registers,
            private: vec![Lanes::ZERO; plan.private_words],
            control: Control::default(),
            first_thread,
            threads: Mask::MAX >> (LANES as u32).saturating_sub(threads),
            local_ids,
            iterations: 0,
            barriers: 0,
        }
    }

    /// The instruction that is being run.
    pub fn current(&self) -> usize {
        self.control.at - 1
    }
}

impl<'a> Group<'a> {
    /// Runs a wave until it is past a barrier, or has finished.
    fn run(&mut self, wave: &mut Wave) -> Outcome {
        let (program, is_checked) = (self.plan.program, self.checker.is_some());
        let steps = &program.steps[..];
        loop {
            if !is_checked {
                self.run_converged(wave);
            }
            let (at, meeting) = (wave.control.at, wave.control.next_meeting);
            if at == meeting {
                wave.control.meet();
                continue;
            }
            let step = &steps[at];
            wave.control.at = at + 1;
            let (active, [first, second, ..]) = (wave.control.active, step.operands);
            let (first, second) = (first as usize, second as usize);
            match step.op {
                Op::Jump => self.jump(wave, active, first)?,
                Op::JumpIf => self.jump(wave, active & wave.registers[second].mask(), first)?,
                Op::JumpUnless => {
                    self.jump(wave, active & !wave.registers[second].mask(), first)?
                }
                Op::Call => wave.control.call(program.kernel.functions[first] as usize),
                Op::Return => {
                    wave.control.leave();
                    if wave.control.is_finished() {
                        return Ok(());
                    }
                }
                Op::GroupBarrier | Op::DeviceBarrier => return Ok(()),
                _ => self.execute(wave, step)?,
            }
        }
    }

    /// Runs the common instructions for as long as the active lanes stay the same. Nearly all time
    /// is spent here, so it keeps its state in locals.
    #[inline(never)]
    fn run_converged(&self, wave: &mut Wave) {
        let (steps, registers) = (&self.plan.program.steps[..], &mut wave.registers[..]);
        let Control { mut at, active, next_meeting, .. } = wave.control;
        // Lanes without a thread may be overwritten.
        let written = if active == wave.threads { Mask::MAX } else { active };
        while at != next_meeting {
            let step = &steps[at];
            if let Some(compute) = step.compute {
                compute(registers, &step.operands);
                at += 1;
                continue;
            }
            let [first, second, ..] = step.operands.map(|operand| operand as usize);
            let jumping = match step.op {
                Op::Move => {
                    move_lanes(registers, first, second, written);
                    0
                }
                Op::Load if self.load_quickly(registers, active, step) => 0,
                Op::Jump => active,
                Op::JumpIf => active & registers[second].mask(),
                Op::JumpUnless => active & !registers[second].mask(),
                _ => break,
            };
            at = match jumping {
                0 => at + 1,
                _ if jumping == active && first <= next_meeting => first,
                _ => break,
            };
        }
        wave.control.at = at;
    }

    /// Runs an instruction that leaves the control of the wave alone.
    #[inline(always)]
    pub(super) fn execute(&mut self, wave: &mut Wave, step: &Step) -> Outcome {
        match (step.op, step.compute) {
            (Op::Move, _) => {
                let [target, source, ..] = step.operands;
                move_lanes(
                    &mut wave.registers,
                    target as usize,
                    source as usize,
                    wave.control.active,
                );
                Ok(())
            }
            (Op::Load, _) => self.load(wave),
            (Op::Store, _) => self.store(wave),
            (_, Some(compute)) => self.compute_checked(wave, compute, &step.operands),
            (op, None) => self.run_rare(wave, op),
        }
    }

    #[inline(always)]
    fn jump(&self, wave: &mut Wave, lanes: Mask, target: usize) -> Outcome {
        if self.checker.is_some() && lanes != 0 && target < wave.control.at {
            self.count_iteration(wave)?;
        }
        wave.control.jump(lanes, target);
        Ok(())
    }

    #[inline(never)]
    fn run_rare(&mut self, wave: &mut Wave, op: Op) -> Outcome {
        match op.kind() {
            OpKind::Copy => return self.copy(wave),
            OpKind::Clear => self.clear(wave),
            OpKind::StoreBits => return self.store_bits(wave),
            OpKind::Print => self.print(wave),
            OpKind::WaveBarrier => wave.barriers = wave.barriers.wrapping_add(1),
            OpKind::Assert => {
                let [_, _, inputs] = self.operands(wave);
                let failed = wave.control.active & !wave.registers[inputs[0] as usize].mask();
                if failed != 0 {
                    return self.fail(wave, failed.trailing_zeros() as usize, FaultKind::Assertion);
                }
            }
            OpKind::Atomic => return self.atomic(wave),
            OpKind::Wave => self.across_lanes(std::slice::from_mut(wave)),
            OpKind::Texture => return self.texture(wave, op),
            OpKind::Arithmetic
            | OpKind::Comparison
            | OpKind::Conversion
            | OpKind::Move
            | OpKind::Load
            | OpKind::Store
            | OpKind::Control => unreachable!("the callers run `{}` themselves", op.name()),
        }
        Ok(())
    }

    /// The literals, outputs and inputs of the current instruction.
    #[inline(always)]
    pub fn operands(&self, wave: &Wave) -> [&'a [u32]; 3] {
        let kernel = &self.plan.program.kernel;
        kernel.operands_of(&kernel.code[wave.current()])
    }

    pub fn site(&self, instruction: usize, group: u64, thread: u32) -> Site {
        let kernel = &self.plan.program.kernel;
        let place = kernel.places[kernel.code[instruction].place as usize];
        let (file, thread) =
            (kernel.files[place.file as usize].clone(), self.plan.thread(group, thread));
        Site { file, line: place.line, thread }
    }

    /// Blames a lane's thread, at the current instruction.
    #[cold]
    pub fn fail(&self, wave: &Wave, lane: usize, kind: FaultKind) -> Outcome {
        let site = self.site(wave.current(), self.index, wave.first_thread + lane as u32);
        Err(Box::new(Fault { kind, site }))
    }
}

#[inline(always)]
fn move_lanes(registers: &mut [Register], target: usize, source: usize, lanes: Mask) {
    // This fails only for a move to itself, which does nothing.
    if let Ok([target, source]) = registers.get_disjoint_mut([target, source]) {
        target.blend(source, lanes);
    }
}
