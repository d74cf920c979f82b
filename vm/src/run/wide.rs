//! Waves of more than 32 threads: several [`Wave`]s that run in lockstep under one control.

use super::control::Control;
use super::group::{Group, Outcome, Wave};
use super::lanes::Mask;
use crate::format::{LANES, Op, OpKind};

/// Joins a set of lanes from each part of a wave.
pub fn gather(parts: &[Wave], lanes: impl Fn(&Wave) -> Mask) -> u128 {
    parts.iter().rev().fold(0, |all, part| all << LANES | u128::from(lanes(part)))
}

fn lanes_in_part(lanes: u128, part: usize) -> Mask {
    (lanes >> (part * LANES)) as Mask
}

impl Group<'_> {
    /// Runs a wave until it is past a barrier, or has finished. Each part then tells where it
    /// stands.
    pub fn run_wide(&mut self, control: &mut Control<u128>, parts: &mut [Wave]) -> Outcome {
        let program = self.plan.program;
        while !control.is_finished() {
            if control.at == control.next_meeting {
                control.meet();
                continue;
            }
            let step = &program.steps[control.at];
            control.at += 1;
            for (index, part) in parts.iter_mut().enumerate() {
                part.control.at = control.at;
                part.control.active = lanes_in_part(control.active, index);
            }
            let (first, second) = (step.operands[0] as usize, step.operands[1] as usize);
            let holds = |parts: &[Wave]| gather(parts, |part| part.registers[second].mask());
            match step.op {
                Op::Jump => self.jump_wide(control, parts, u128::MAX, first)?,
                Op::JumpIf => self.jump_wide(control, parts, holds(parts), first)?,
                Op::JumpUnless => self.jump_wide(control, parts, !holds(parts), first)?,
                Op::Call => control.call(program.kernel.functions[first] as usize),
                Op::Return => control.leave(),
                Op::GroupBarrier | Op::DeviceBarrier => break,
                op if matches!(op.kind(), OpKind::Wave) => self.across_lanes(parts),
                _ => {
                    for part in parts.iter_mut().filter(|part| part.control.active != 0) {
                        self.execute(part, step)?;
                    }
                }
            }
        }
        for (index, part) in parts.iter_mut().enumerate() {
            part.control = control.view(|lanes| lanes_in_part(lanes, index));
        }
        Ok(())
    }

    /// Sends the active ones among `lanes` to an instruction.
    fn jump_wide(
        &self,
        control: &mut Control<u128>,
        parts: &mut [Wave],
        lanes: u128,
        target: usize,
    ) -> Outcome {
        let lanes = lanes & control.active;
        if self.checker.is_some() && target < control.at {
            for (index, part) in parts.iter_mut().enumerate() {
                if lanes_in_part(lanes, index) != 0 {
                    self.count_iteration(part)?;
                }
            }
        }
        control.jump(lanes, target);
        Ok(())
    }
}
