//! Functions and their statements.

use std::fmt::Write;

use inslang_types::FINITE_LOOP;

use super::Writer;
use super::expression::Text;
use super::schedule::{self, Plan, has_effect};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::{Handle, Name, UnaryOp};
use crate::ir::{Function, FunctionId, Inst, Op, RegionId, Switch, Ty, Value};

#[derive(Default)]
pub(super) struct Signature {
    pub attributes: String,
    pub params: Vec<String>,
    pub result: Option<String>,
    /// The attribute of a result that is no struct.
    pub result_attribute: &'static str,
    /// The variable that an entry point returns.
    pub output: Option<String>,
    /// The statements that an entry point starts with.
    pub prologue: Vec<String>,
}

pub(super) fn write(writer: &mut Writer, id: FunctionId) {
    let function = &writer.module.functions[id];
    let name = writer.names.global(&writer.session.names[function.symbol.name]);
    writer.functions.insert(id, name);
    let result = if function.result != Ty::VOID { Some(writer.ty(function.result)) } else { None };
    write_as(writer, id, Signature { result, ..Signature::default() });
}

pub(super) fn write_as(writer: &mut Writer, id: FunctionId, mut signature: Signature) {
    let function = &writer.module.functions[id];
    let mut params = Vec::new();
    for param in &function.params {
        let ty = writer.ty(param.ty);
        let name = params.push_mut(writer.names.local(&writer.session.names[param.name]));
        signature.params.push(format!("{name}: {ty}"));
    }
    let mut body = Body {
        plans: schedule::plan(writer.module, function),
        names: vec![String::new(); function.insts.len()],
        writer,
        id,
        function,
        signature: &signature,
        params,
        out: String::new(),
        nesting: 1,
    };
    if let (Some(output), Some(ty)) = (&signature.output, &signature.result) {
        body.line(format_args!("var {output}: {ty};"));
    }
    for statement in &signature.prologue {
        body.line(format_args!("{statement};"));
    }
    let is_void = signature.result.is_none();
    let implied = if is_void { Some(&Op::Return) } else { None };
    if body.region(Function::BODY, implied) && !is_void {
        body.return_nothing();
    }
    let statements = body.out;

    let (name, out) = (&writer.functions[&id], &mut writer.sections.functions);
    let mut params = signature.params.join(", ");
    if name.len() + params.len() > 80 {
        params = format!("\n    {},\n", signature.params.join(",\n    "));
    }
    let result = signature
        .result
        .map_or(String::new(), |ty| format!(" -> {}{ty}", signature.result_attribute));
    _ = writeln!(out, "{}fn {name}({params}){result} {{\n{statements}}}\n", signature.attributes);
    writer.names.leave_function();
}

pub(super) struct Body<'a, 'w> {
    pub writer: &'a mut Writer<'w>,
    pub function: &'w Function,
    pub plans: Vec<Plan>,
    /// Empty for a value that has none.
    pub names: Vec<String>,
    pub params: Vec<String>,
    id: FunctionId,
    signature: &'a Signature,
    out: String,
    nesting: usize,
}

impl Body<'_, '_> {
    pub fn line(&mut self, text: std::fmt::Arguments) {
        for _ in 0..self.nesting {
            self.out.push_str("    ");
        }
        _ = self.out.write_fmt(text);
        self.out.push('\n');
    }

    /// Declares a temporary before the statement that is being put together.
    pub fn declare(&mut self, keyword: &str, value: &str) -> String {
        let name = self.writer.names.temporary();
        self.line(format_args!("{keyword} {name} = {value};"));
        name
    }

    /// Returns whether control reaches the end. `implied` is the jump that the end stands for.
    fn region(&mut self, region: RegionId, implied: Option<&Op>) -> bool {
        let function = self.function;
        for &value in &function.regions[region] {
            let inst = &function.insts[value];
            if inst.op.is_terminator() {
                if Some(&inst.op) != implied {
                    self.jump(inst);
                }
                return false;
            }
            let plan = &self.plans[value.index()];
            if !plan.is_inline && (plan.uses > 0 || has_effect(&inst.op)) {
                self.statement(value, inst);
            }
        }
        true
    }

    fn nested(&mut self, construct: &Inst, region: RegionId, implied: Option<&Op>) {
        // One level is kept free for the loop of a compare-exchange.
        if self.nesting + 2 >= limits::WGSL_NESTING {
            let message =
                format!("WGSL nests at most {} blocks, and this is deeper", limits::WGSL_NESTING);
            let span = self.function.symbol.span;
            if !self.writer.session.has_errors() {
                (self.writer.session.report(Code::LimitExceeded, construct.span, message))
                    .related(span, "in this function");
            }
            return;
        }
        self.nesting += 1;
        self.region(region, implied);
        self.nesting -= 1;
    }

    fn statement(&mut self, value: Value, inst: &Inst) {
        match &inst.op {
            &Op::Variable(name) => {
                let (ty, name) = (self.writer.ty(self.pointee(value)), self.variable(value, name));
                self.line(format_args!("var {name}: {ty};"));
            }
            Op::Store => self.store(inst.args[0], inst.args[1]),
            &Op::If(then, otherwise) => self.selection(value, inst, then, otherwise),
            Op::Switch(switch) => self.switch(value, inst, switch),
            &Op::Loop(body, _) => {
                if self.function.finite_loops.contains(&value) {
                    self.line(format_args!("loop {{ // {FINITE_LOOP}"));
                } else {
                    self.line(format_args!("loop {{"));
                }
                if self.plans[value.index()].uses == 0 {
                    self.line(format_args!("    if false {{ break; }} // WGSL wants a way out."));
                }
                self.nested(inst, body, Some(&Op::Continue(value)));
                self.line(format_args!("}}"));
            }
            _ => {
                let text = self.compute(value).text;
                if self.plans[value.index()].uses > 0 && inst.ty != Ty::VOID {
                    self.names[value.index()] = self.declare("let", &text);
                } else if text.ends_with(')') {
                    self.line(format_args!("{text};"));
                }
            }
        }
    }

    fn variable(&mut self, value: Value, name: Name) -> String {
        let name = self.writer.names.local(&self.writer.session.names[name]);
        self.names[value.index()] = name.clone();
        name
    }

    fn store(&mut self, address: Value, value: Value) {
        let value = self.value(value);
        if let Op::Variable(name) = self.function.insts[address].op
            && self.names[address.index()].is_empty()
        {
            let name = self.variable(address, name);
            return self.line(format_args!("var {name} = {};", value.text));
        }
        let place = self.value(address).text;
        if self.writer.is_atomic(self.function, address) {
            self.line(format_args!("atomicStore(&{place}, {});", value.text));
        } else {
            self.line(format_args!("{place} = {};", value.text));
        }
    }

    fn jump(&mut self, inst: &Inst) {
        match (&inst.op, &inst.args[..]) {
            (Op::Exit(_), _) => self.line(format_args!("break;")),
            (Op::Continue(_), _) => self.line(format_args!("continue;")),
            (Op::Return, &[value]) if self.function.result != Ty::VOID => {
                let value = self.value(value).text;
                self.line(format_args!("return {value};"));
            }
            (Op::Discard, _) => {
                // WGSL's goes on running, without effects.
                self.line(format_args!("discard;"));
                self.return_nothing();
            }
            _ => self.return_nothing(),
        }
    }

    /// WGSL wants a value even where control cannot come.
    fn return_nothing(&mut self) {
        match self.signature {
            Signature { output: Some(output), .. } => self.line(format_args!("return {output};")),
            Signature { result: Some(ty), .. } => self.line(format_args!("return {ty}();")),
            _ => self.line(format_args!("return;")),
        }
    }

    /// What an `If` or a `Switch` tests.
    fn condition(&mut self, construct: Value, inst: &Inst) -> Text {
        let value = self.value(inst.args[0]);
        if !self.writer.uniformity.needs_agreement(self.id, construct) {
            return value;
        }
        let ty = self.writer.ty(self.type_of(inst.args[0]));
        Text::primary(format!("{ty}({}(u32({})))", self.writer.agree(), value.text))
    }

    fn selection(&mut self, value: Value, inst: &Inst, mut then: RegionId, mut other: RegionId) {
        let function = self.function;
        let ends_in_jump = |region: RegionId| {
            function.regions[region]
                .last()
                .is_some_and(|&last| function.insts[last].op.is_terminator())
        };
        let len = |region: RegionId| function.regions[region].len();
        let mut condition = self.condition(value, inst);
        // The arm that leaves comes first, so that the other need not be nested.
        if len(then) == 0
            || (ends_in_jump(other) && (!ends_in_jump(then) || len(other) < len(then)))
        {
            (then, other) = (other, then);
            condition = condition.unary(UnaryOp::Not);
        }
        self.line(format_args!("if {} {{", condition.text));
        self.nested(inst, then, None);
        if ends_in_jump(then) && !ends_in_jump(other) {
            self.line(format_args!("}}"));
            self.region(other, None);
            return;
        }
        if len(other) > 0 {
            self.line(format_args!("}} else {{"));
            self.nested(inst, other, None);
        }
        self.line(format_args!("}}"));
    }

    fn switch(&mut self, value: Value, inst: &Inst, switch: &Switch) {
        let (selector, implied) = (self.condition(value, inst).text, Op::Exit(value));
        self.line(format_args!("switch {selector} {{"));
        self.nesting += 1;
        for case in switch.cases.iter().filter(|case| !case.values.is_empty()) {
            let values: Vec<_> =
                case.values.iter().map(|&label| self.writer.constant(label)).collect();
            self.line(format_args!("case {} {{", values.join(", ")));
            self.nested(inst, case.body, Some(&implied));
            self.line(format_args!("}}"));
        }
        self.line(format_args!("default {{"));
        self.nested(inst, switch.default, Some(&implied));
        self.line(format_args!("}}"));
        self.nesting -= 1;
        self.line(format_args!("}}"));
    }
}
