//! The invariants of regions, visibility and jumps.

use super::{Checked, Fault, IrForm, require};
use crate::base::Handle;
use crate::ir::{Function, Inst, Op, RegionId, ShortList, Ty, Value};

/// `check_instruction` gets each instruction whose arguments are known to be visible.
pub(super) fn check_function(
    function: &Function,
    form: IrForm,
    check_instruction: &mut dyn FnMut(&Inst) -> Checked,
) -> Result<(), Fault> {
    let mut walk = Walk {
        function,
        is_concrete: form >= IrForm::Concrete,
        check_instruction,
        states: vec![State::Unseen; function.insts.len()],
        labels: Vec::new(),
        at: Value(0),
    };
    match walk.region(Function::BODY) {
        Ok(_) => Ok(()),
        Err(reason) => Err(Fault { at: walk.at, reason }),
    }
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    Visible,
    OutOfScope,
}

/// A construct that encloses the current instruction.
struct Label {
    construct: Value,
    results: ShortList<Ty>,
    is_exited: bool,
}

struct Walk<'a> {
    function: &'a Function,
    is_concrete: bool,
    check_instruction: &'a mut dyn FnMut(&Inst) -> Checked,
    /// By value.
    states: Vec<State>,
    labels: Vec<Label>,
    at: Value,
}

impl Walk<'_> {
    fn have_types(&self, values: &[Value], types: impl Iterator<Item = Ty>) -> bool {
        values.iter().map(|&value| self.function.insts[value].ty).eq(types)
    }

    /// Gives whether control can reach the end.
    fn region(&mut self, region: RegionId) -> Checked<bool> {
        let values = self.function.regions[region].as_slice();
        let mut goes_on = true;
        for (position, &value) in values.iter().enumerate() {
            let inst = &self.function.insts[value];
            self.at = value;
            require(
                matches!(self.states[value.index()], State::Unseen),
                "it stands in two places",
            )?;
            for arg in &inst.args {
                let is_visible = matches!(self.states.get(arg.index()), Some(State::Visible));
                require(is_visible, "an argument is not visible")?;
            }
            match inst.op {
                _ if inst.op.is_construct() => {
                    goes_on &= self.construct(value, inst, &values[position + 1..])?;
                }
                Op::Exit(target) | Op::Continue(target) | Op::LoopParam(target, _) => {
                    self.use_of_label(inst, target)?;
                }
                Op::Result(..) => {
                    let follows_construct = values[..position].last().is_some_and(|&before| {
                        let op = &self.function.insts[before].op;
                        op.is_construct() || matches!(op, Op::Result(..))
                    });
                    require(follows_construct, "a result is misplaced")?;
                }
                _ => {}
            }
            if inst.op.is_terminator() {
                // Specialization drops the dead code that lowering leaves.
                let is_last = position + 1 == values.len();
                require(is_last || !self.is_concrete, "something follows a terminator")?;
                goes_on = false;
            }
            (self.check_instruction)(inst)?;
            let is_statement = matches!(inst.op, Op::Store) || inst.op.is_construct();
            self.states[value.index()] =
                if is_statement && self.is_concrete { State::OutOfScope } else { State::Visible };
        }
        for value in values {
            self.states[value.index()] = State::OutOfScope;
        }
        Ok(goes_on)
    }

    /// Gives whether control can get past the construct. `rest` is what follows it in its region.
    fn construct(&mut self, value: Value, inst: &Inst, rest: &[Value]) -> Checked<bool> {
        let mut results = ShortList::Empty;
        for &next in rest {
            let next = &self.function.insts[next];
            let Op::Result(construct, index) = next.op else { break };
            require((construct, index) == (value, results.len() as u32), "a result is misplaced")?;
            results.push(next.ty);
        }
        let is_loop = matches!(inst.op, Op::Loop(..));
        let may_fall_off = if is_loop { inst.args.is_empty() } else { results.is_empty() };
        self.labels.push(Label { construct: value, results, is_exited: false });
        let mut falls_off = false;
        for region in inst.op.regions() {
            falls_off |= self.region(region)?;
        }
        self.at = value;
        require(may_fall_off || !falls_off, "a region ends without passing values")?;
        let label = self.labels.pop().expect("the construct's own label is the last");
        Ok(label.is_exited || falls_off && !is_loop)
    }

    fn use_of_label(&mut self, inst: &Inst, target: Value) -> Checked {
        let Some(depth) = self.labels.iter().rposition(|label| label.construct == target) else {
            return Err("its construct does not enclose it");
        };
        if let Op::Exit(_) = inst.op {
            self.labels[depth].is_exited = true;
            let passes = self.have_types(&inst.args, self.labels[depth].results.iter().copied());
            return require(passes, "it does not pass the construct's results");
        }
        let insts = &self.function.insts;
        require(matches!(insts[target].op, Op::Loop(..)), "its construct is no loop")?;
        let mut params = insts[target].args.iter().map(|&first| insts[first].ty);
        if let Op::LoopParam(_, index) = inst.op {
            return require(
                params.nth(index as usize) == Some(inst.ty),
                "the loop has no such value",
            );
        }
        require(self.have_types(&inst.args, params), "it does not pass the loop's parameters")
    }
}
