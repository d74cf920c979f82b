//! `printf`

use super::group::{Group, Wave};
use super::lanes::{lanes_of, read_bits};

impl Group<'_> {
    pub fn print(&mut self, wave: &Wave) {
        let [literals, _, all_inputs] = self.operands(wave);
        let print = &self.plan.program.kernel.prints[literals[0] as usize];
        for lane in lanes_of(wave.control.active) {
            let mut inputs = all_inputs;
            let text = print.text(|ty| {
                let bits = read_bits(&wave.registers, inputs, ty, lane);
                inputs = &inputs[ty.words()..];
                bits
            });
            (self.print)(&text);
        }
    }
}
