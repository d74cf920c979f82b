//! Checks a concrete module. The invariants:
//!
//! - No term is symbolic, and no instruction is one that only generic code has.
//! - An instruction stands in one region at most, and its arguments are visible there. No
//!   store or construct is an argument.
//! - Nothing follows a terminator in its region.
//! - `Exit`, `Continue` and `LoopParam` name an enclosing construct; `Result` follows its construct.
//! - Every jump passes the types that the construct's results or parameters have, and control only
//!   falls off the end of a region where there are none to pass.
//! - Arguments and results have the types that [`Op`] describes.

use super::{Function, Inst, Intrinsic, Module, Op, RegionId, ShortList, Storage, Term, Ty, Value};
use crate::base::session::Session;
use crate::base::{BinaryOp, Handle, Names, Scalar, UnaryOp};

type Checked = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Module {
    /// Ends a pass that gives a concrete module: dumps and verifies it, as far as the options ask.
    pub fn checkpoint(&mut self, session: &mut Session, pass: &str) {
        if session.options.dump_ir {
            session.ir_dump += &format!("### after {pass}\n{}\n", self.dump(&session.names));
        }
        if session.options.verify_ir
            && !session.has_errors()
            && let Err(fault) = self.verify(&session.names)
        {
            panic!("the IR is invalid after {pass}: {fault}");
        }
    }

    /// Gives whether the code is valid. Only a binary module can bring any that is not.
    pub fn check_imported_code(&mut self, session: &mut Session) -> bool {
        let fault = match session.has_binary_modules {
            true if !self.has_valid_roots() => Some("a body does not fit its declaration".into()),
            true => self.verify(&session.names).err(),
            false => None,
        };
        if let Some(fault) = &fault {
            session.report_inconsistency(fault.lines().next().unwrap_or_default());
        }
        fault.is_none()
    }

    /// Comes after inlining, before which an address may be on its way to a callee that loads it.
    pub fn check_imported_addresses(&self, session: &mut Session) {
        let is_specialized = |op: &Op| {
            matches!(*op, Op::Global(id, _)
                if matches!(self.globals[id].storage, Storage::SpecializationConstant { .. }))
        };
        if !session.has_binary_modules || session.has_errors() {
            return;
        }
        let mut fault = None;
        for (_, function) in self.functions.iter() {
            function.walk(Function::BODY, &mut |_, inst| {
                for arg in inst.args.iter().map(|&arg| &function.insts[arg]) {
                    if inst.op != Op::Load && is_specialized(&arg.op) {
                        fault = Some("a specialization constant is written");
                    } else if matches!(arg.op, Op::Constant(_))
                        && self.terms.pointee(arg.ty).is_some()
                        && !inst.op.is_terminator()
                    {
                        fault = Some("an address is a constant");
                    }
                }
            });
        }
        if let Some(fault) = fault {
            session.report_inconsistency(fault);
        }
    }

    /// Gives the first fault, with the text of its function.
    fn verify(&mut self, names: &Names) -> Result<(), String> {
        if (0..self.terms.len()).any(|at| matches!(self.terms[Ty::new(at)], Term::Symbolic(_))) {
            return Err("a symbolic term remains".into());
        }
        if !self.has_valid_terms() {
            return Err("a type or a constant is malformed".into());
        }
        for id in self.functions.handles() {
            let function = &self.functions[id].clone();
            let states = vec![State::Unseen; function.insts.len()];
            let (labels, at) = (Vec::new(), Value(0));
            let mut verifier = Verifier { module: self, function, states, labels, at };
            if let Err(fault) = verifier.region(Function::BODY) {
                let at = verifier.at.0;
                return Err(format!("%{at}: {fault}{}", self.dump_function(names, function)));
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    Visible,
    OutOfScope,
}

struct Label {
    construct: Value,
    results: Vec<Ty>,
    is_exited: bool,
}

struct Verifier<'a> {
    module: &'a mut Module,
    function: &'a Function,
    states: Vec<State>,
    labels: Vec<Label>,
    at: Value,
}

impl Verifier<'_> {
    fn ty(&self, value: Value) -> Ty {
        self.function.insts[value].ty
    }

    fn types(&self, values: &[Value]) -> ShortList<Ty> {
        values.iter().map(|&value| self.ty(value)).collect()
    }

    /// Gives whether control can reach the end.
    fn region(&mut self, region: RegionId) -> Result<bool, &'static str> {
        let values = &self.function.regions[region];
        let mut goes_on = true;
        for (position, &value) in values.iter().enumerate() {
            let inst = &self.function.insts[value];
            self.at = value;
            require(self.states[value.index()] == State::Unseen, "it stands in two places")?;
            let is_visible = |arg: &Value| self.states.get(arg.index()) == Some(&State::Visible);
            require(inst.args.iter().all(is_visible), "an argument is not visible")?;
            if inst.op.is_construct() {
                goes_on &= self.construct(value, inst, &values[position + 1..])?;
            } else if inst.op.is_terminator() {
                require(position + 1 == values.len(), "something follows a terminator")?;
                goes_on = false;
            }
            self.at = value;
            self.control(inst, position.checked_sub(1).map(|before| values[before]))?;
            self.operation(inst)?;
            let gives_value = inst.op != Op::Store && !inst.op.is_construct();
            self.states[value.index()] =
                if gives_value { State::Visible } else { State::OutOfScope };
        }
        values.iter().for_each(|value| self.states[value.index()] = State::OutOfScope);
        Ok(goes_on)
    }

    fn construct(
        &mut self,
        value: Value,
        inst: &Inst,
        rest: &[Value],
    ) -> Result<bool, &'static str> {
        let mut results = Vec::new();
        for &next in rest {
            let Op::Result(construct, index) = self.function.insts[next].op else { break };
            require((construct, index) == (value, results.len() as u32), "a result is misplaced")?;
            results.push(self.ty(next));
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
        Ok(self.labels.pop().is_some_and(|label| label.is_exited) || falls_off && !is_loop)
    }

    fn control(&mut self, inst: &Inst, previous: Option<Value>) -> Checked {
        let args = self.types(&inst.args);
        let (Op::Exit(target) | Op::Continue(target) | Op::LoopParam(target, _)) = inst.op else {
            let follows = |it: Value| {
                let op = &self.function.insts[it].op;
                op.is_construct() || matches!(op, Op::Result(..))
            };
            let is_result = matches!(inst.op, Op::Result(..));
            return require(!is_result || previous.is_some_and(follows), "a result is misplaced");
        };
        let params = self.types(&self.function.insts[target].args);
        let label = self.labels.iter_mut().rfind(|label| label.construct == target);
        let label = label.ok_or("its construct does not enclose it")?;
        if let Op::Exit(_) = inst.op {
            label.is_exited = true;
            return require(*args == *label.results, "it does not pass the construct's results");
        }
        require(matches!(self.function.insts[target].op, Op::Loop(..)), "that is no loop")?;
        match inst.op {
            Op::LoopParam(_, index) => {
                require(params.get(index as usize) == Some(&inst.ty), "the loop has no such value")
            }
            _ => require(*args == *params, "it does not pass the loop's parameters"),
        }
    }

    fn part_type(&mut self, whole: Option<Ty>, field: Option<u32>) -> Option<Ty> {
        match field {
            Some(index) => Some(self.module.fields(whole?).get(index as usize)?.ty),
            None => self.module.terms.element_type(whole?),
        }
    }

    fn is_integer(&self, ty: Ty) -> bool {
        matches!(self.module.terms[ty], Term::Scalar(scalar) if scalar.is_integer())
    }

    /// Whether two types are numeric, and differ in their scalars at most.
    fn have_one_shape(&mut self, a: Ty, b: Ty) -> bool {
        let terms = &mut self.module.terms;
        terms.scalar_of(a).is_some()
            && terms.scalar_of(b).is_some_and(|it| terms.with_scalar(a, it) == b)
    }

    fn operation(&mut self, inst: &Inst) -> Checked {
        let (args, ty) = (self.types(&inst.args), inst.ty);
        let terms = &self.module.terms;
        let (pointee, target) = (args.first().and_then(|&it| terms.pointee(it)), terms.pointee(ty));
        let scalar = terms.scalar_of(ty);
        let fits = match (&inst.op, &*args) {
            (&Op::Param(index), []) => {
                self.function.params.get(index as usize).map(|it| it.ty) == Some(ty)
            }
            (&Op::Constant(constant), []) => self.module.terms.type_of_constant(constant) == ty,
            (Op::Variable(_), []) => target.is_some(),
            (&Op::Global(id, _), []) => target == Some(self.module.globals[id].ty),
            (Op::Contents, &[buffer]) => {
                matches!(terms[buffer], Term::Resource(_)) && target.is_some()
            }
            (&Op::FieldAddress(index), [_]) => {
                target.is_some() && self.part_type(pointee, Some(index)) == target
            }
            (Op::ElementAddress, &[_, index]) => {
                self.is_integer(index)
                    && target.is_some()
                    && self.part_type(pointee, None) == target
            }
            (Op::Load, [_]) => pointee == Some(ty),
            (Op::Store, &[_, value]) => pointee == Some(value),
            (Op::Construct, _) => self.constructs(ty, &args),
            (Op::Splat, &[element]) => match terms[ty] {
                Term::Array(expected, _) => element == expected,
                _ => scalar.map(Ty::scalar) == Some(element),
            },
            (&Op::Field(index), &[whole]) => self.part_type(Some(whole), Some(index)) == Some(ty),
            (Op::Element, &[whole, index]) => {
                self.is_integer(index) && self.part_type(Some(whole), None) == Some(ty)
            }
            (&Op::Swizzle { lanes, len }, &[vector]) => {
                matches!(terms[vector], Term::Vector(of, count)
                if terms[ty] == Term::Vector(of, len as u32)
                    && lanes.iter().take(len.into()).all(|&lane| (lane as u32) < count))
            }
            (&Op::Unary(op), &[operand]) => {
                operand == ty && scalar.is_some_and(|it| op == UnaryOp::Negate || !it.is_float())
            }
            (&Op::Binary(op), &[left, right]) => {
                let is_float = |ty| terms.scalar_of(ty).is_some_and(Scalar::is_float);
                let is_on_bits = (BinaryOp::ShiftLeft..=BinaryOp::Or).contains(&op);
                !(is_on_bits && (is_float(left) || is_float(right)))
                    && (left == right || op.is_shift())
                    && (if op.is_comparison() { scalar == Some(Scalar::Bool) } else { left == ty })
                    && self.have_one_shape(left, right)
                    && self.have_one_shape(left, ty)
            }
            (Op::Convert, &[operand]) => self.have_one_shape(operand, ty),
            (Op::Select, &[condition, then, otherwise]) => {
                (then, otherwise, terms.scalar_of(condition)) == (ty, ty, Some(Scalar::Bool))
                    && (condition == Ty::BOOL || self.have_one_shape(condition, ty))
            }
            (&Op::Call(callee), _) => {
                let callee = &self.module.functions[callee];
                callee.result == ty && callee.params.iter().map(|it| it.ty).eq(args.iter().copied())
            }
            (Op::If(..), &[condition]) => condition == Ty::BOOL,
            (Op::Switch(switch), &[selector]) => {
                let mut values = switch.cases.iter().flat_map(|case| &case.values);
                self.is_integer(selector)
                    && values.all(|&value| self.module.terms.type_of_constant(value) == selector)
            }
            (Op::Return, []) => self.function.result == Ty::VOID,
            (Op::Return, &[value]) => self.function.result == value,
            (Op::Intrinsic(Intrinsic::Generic(_)), _) => false,
            (&Op::Intrinsic(intrinsic), _) => intrinsic.signature().fits(self.module, &args, ty),
            (Op::Loop(..) | Op::Exit(_) | Op::Continue(_), _) => true,
            (
                Op::Block(_) | Op::LoopParam(..) | Op::Result(..) | Op::Discard | Op::Unreachable,
                [],
            ) => true,
            _ => return Err("it is generic, or has the wrong number of arguments"),
        };
        require(fits && self.module.is_type(ty), "its types do not fit")
    }

    fn constructs(&mut self, ty: Ty, args: &[Ty]) -> bool {
        let terms = &self.module.terms;
        if let Term::Vector(scalar, len) = terms[ty] {
            return args.iter().all(|&arg| terms.scalar_of(arg) == Some(scalar))
                && args.iter().filter_map(|&arg| terms.lane_count(arg)).sum::<u32>() == len;
        }
        self.module.part_count(ty) == Some(args.len() as u32)
            && args.iter().zip(0..).all(|(&arg, index)| self.module.part_type(ty, index) == arg)
    }
}
