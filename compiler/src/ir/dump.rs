//! The IR as text, for people.

use std::fmt::Write;

use super::{Function, Inst, List, Module, Op, RegionId, Ty, Unrolling, Value};
use crate::base::Names;

impl Module {
    pub fn dump(&self, names: &Names) -> String {
        let mut printer = Printer { module: self, names, text: String::new(), depth: 0 };
        printer.declarations();
        for (id, function) in self.functions.iter() {
            printer.function(&format!("{}#{}", &names[function.symbol.name], id.0), function);
        }
        printer.text
    }

    pub fn dump_function(&self, names: &Names, function: &Function) -> String {
        let mut printer = Printer { module: self, names, text: String::new(), depth: 0 };
        printer.function(&names[function.symbol.name], function);
        printer.text
    }
}

struct Printer<'a> {
    module: &'a Module,
    names: &'a Names,
    text: String,
    depth: usize,
}

impl Printer<'_> {
    fn line(&mut self, line: &str) {
        let _ = writeln!(self.text, "{:1$}{line}", "", self.depth * 2);
    }

    fn show(&self, ty: Ty) -> String {
        self.module.display(self.names, ty)
    }

    fn declarations(&mut self) {
        let (module, names) = (self.module, self.names);
        for (_, definition) in module.structs.iter() {
            let fields = definition.fields.iter();
            let fields = join(
                fields.map(|field| format!("{}: {}", &names[field.name], self.show(field.ty))),
            );
            self.line(&format!("struct {} {{ {fields} }}", &names[definition.symbol.name]));
        }
        for (id, global) in module.globals.iter() {
            let (name, ty) = (&names[global.symbol.name], self.show(global.ty));
            let initializer =
                global.initializer.map_or(String::new(), |id| format!(" = #{}", id.0));
            self.line(&format!(
                "global {name}#{}: {ty} in {:?}{initializer}",
                id.0, global.storage
            ));
        }
        for (id, table) in module.tables.iter() {
            self.line(&format!("table#{} for {}", id.0, self.show(table.subject)));
            for &(key, entry) in &table.entries {
                self.line(&format!("  {} = {}", &names[key], self.show(entry)));
            }
        }
        for entry in &module.entry_points {
            let name = module.display_applied(names, &names[entry.name], entry.args);
            self.line(&format!("entry {name}: {:?} = #{}", entry.stage, entry.function.0));
        }
    }

    fn function(&mut self, name: &str, function: &Function) {
        let params = function.params.iter();
        let params = join(
            params.map(|param| format!("{}: {}", &self.names[param.name], self.show(param.ty))),
        );
        self.line("");
        self.line(&format!("function {name}({params}) -> {}", self.show(function.result)));
        self.region(function, Function::BODY);
    }

    fn region(&mut self, function: &Function, region: RegionId) {
        self.depth += 1;
        for &value in &function.regions[region] {
            self.instruction(function, value);
        }
        self.depth -= 1;
    }

    fn instruction(&mut self, function: &Function, value: Value) {
        let inst = &function.insts[value];
        let args = join(inst.args.iter().map(|arg| format!("%{}", arg.0)));
        let operation = format!("{} {args}", self.operation(inst));
        let operation = operation.trim_end();
        match inst.ty {
            _ if inst.op.is_construct() => self.line(&format!("%{} = {operation}", value.0)),
            Ty::VOID => self.line(operation),
            ty => self.line(&format!("%{}: {} = {operation}", value.0, self.show(ty))),
        }
        for (index, region) in inst.op.regions().into_iter().enumerate() {
            match &inst.op {
                Op::If(..) if index == 1 && !function.regions[region].is_empty() => {
                    self.line("else")
                }
                Op::Switch(switch) => match switch.cases.get(index) {
                    Some(case) => {
                        let values = join(case.values.iter().map(|&value| self.show(value)));
                        self.line(&format!("case {values}"));
                    }
                    None => self.line("default"),
                },
                _ => {}
            }
            self.region(function, region);
        }
    }

    fn operation(&self, inst: &Inst) -> String {
        let (module, names) = (self.module, self.names);
        let named = |name, id: u32, args| {
            module.display_applied(names, &format!("{}#{id}", &names[name]), args)
        };
        match inst.op {
            Op::Param(index) => format!("param {index}"),
            Op::Constant(constant) => self.show(constant),
            Op::Variable(name) => format!("variable {}", &names[name]),
            Op::Global(id, args) => {
                format!("global {}", named(module.globals[id].symbol.name, id.0, args))
            }
            Op::FieldAddress(index) => format!("field_address {index} of"),
            Op::ElementAddress => "element_address".into(),
            Op::Field(index) => format!("field {index} of"),
            Op::Swizzle { lanes, len } => format!("swizzle {:?} of", &lanes[..len as usize]),
            Op::Unary(op) => op.symbol().into(),
            Op::Binary(op) => op.symbol().into(),
            Op::Intrinsic(intrinsic) => intrinsic.name().into(),
            Op::GenericCall(callee) => format!("call {}", self.show(callee)),
            Op::Call(id) => {
                format!("call {}", named(module.functions[id].symbol.name, id.0, List::EMPTY))
            }
            Op::If(..) => "if".into(),
            Op::Switch(_) => "switch".into(),
            Op::Loop(_, Unrolling::None) => "loop".into(),
            Op::Loop(_, unrolling) => format!("loop [{unrolling:?}]"),
            Op::Block(_) => "block".into(),
            Op::LoopParam(label, index) => format!("param {index} of %{}", label.0),
            Op::Result(label, index) => format!("result {index} of %{}", label.0),
            Op::Exit(label) => format!("exit(%{})", label.0),
            Op::Continue(label) => format!("continue(%{})", label.0),
            Op::Wrap(witness) => format!("wrap {}", self.show(witness)),
            Op::Open { slot } => format!("open[{slot}]"),
            Op::Expand { over, .. } => format!("expand {}", self.show(over)),
            ref op => format!("{op:?}").to_lowercase(),
        }
    }
}

fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
