//! Random statements. All that a block has declared goes into the trace at its end.

use std::fmt::Write;
use std::mem;

use super::program::{Access, Function, Generator, Targets};
use super::types::{Scalar, Type};

const NESTING: u32 = 3;

impl Generator {
    pub fn body(&mut self, result: Type, statements: u32) -> String {
        let outer = self.scope.len();
        self.targets = Targets { result: Some(result.clone()), ..Targets::default() };
        self.budget = statements;
        let mut text = self.declaration();
        while self.budget > 0 {
            text += &self.statement(NESTING);
        }
        // So that few functions are never called.
        let last = self.functions.last().cloned();
        text.extend(last.map(|callee| self.call(&callee)));
        let value = self.value(&result, 2);
        format!("{{\n{text}{}return {value};\n}}\n", self.close_scope(outer))
    }

    fn close_scope(&mut self, outer: usize) -> String {
        self.scope
            .drain(outer..)
            .map(|variable| format!("note({});\n", variable.ty.digest(&variable.name)))
            .collect()
    }

    fn block(&mut self, depth: u32) -> String {
        let outer = self.scope.len();
        let mut text = self.statement(depth);
        while self.budget > 0 && !self.one_in(3) {
            text += &self.statement(depth);
        }
        text += &self.close_scope(outer);
        let jump = if self.one_in(6) { self.jump() + "\n" } else { String::new() };
        format!("{{\n{text}{jump}}}\n")
    }

    fn statement(&mut self, depth: u32) -> String {
        self.budget = self.budget.saturating_sub(1);
        match self.random.u32(0..if depth == 0 { 10 } else { 17 }) {
            0 => self.declaration(),
            1 if !self.functions.is_empty() => {
                let callee = self.pick(&self.functions.clone());
                self.call(&callee)
            }
            2 if let Some((object, ..)) = self.place(Access::Write, 1, &Type::is_object) => {
                format!("{object}.stir({});\n", self.value(&Type::UINT, 1))
            }
            3 | 4 if depth < NESTING => {
                format!("if ({}) {}\n", self.value(&Type::BOOL, 1), self.jump())
            }
            5 => {
                let (test, operator) = (self.value(&Type::BOOL, 1), self.pick(&["&&", "||"]));
                format!("if ({test} {operator} tick()) note({});\n", self.value(&Type::UINT, 2))
            }
            6 if self.one_in(2) => self.atomic(),
            7 if let Some((object, ..)) = self.place(Access::Read, 1, &Type::is_plain_struct) => {
                format!("note(weigh({object}));\n")
            }
            10 | 11 => {
                let (test, then) = (self.value(&Type::BOOL, 2), self.block(depth - 1));
                let otherwise = if self.one_in(2) {
                    format!("else {}", self.block(depth - 1))
                } else {
                    String::new()
                };
                format!("if ({test}) {then}{otherwise}")
            }
            12 | 13 => self.switch(depth - 1),
            14.. => self.repeat(depth - 1),
            _ => self.assignment(),
        }
    }

    /// Each thread has a cell in a buffer and one in group memory, so it knows what it will find there.
    fn atomic(&mut self) -> String {
        let (cell, value) =
            (self.pick(&["cells[lane]", "groupCells[lane]"]), self.value(&Type::UINT, 1));
        let operation = self.pick(&["Add", "Min", "Max", "And", "Or", "Xor", "Exchange"]);
        let update = match self.random.u32(0..6) {
            0 => return format!("InterlockedAdd(cells[SHARED], {value});\n"),
            1 => {
                let other = self.value(&Type::UINT, 0);
                let expected = self.pick(&[cell, &other]);
                format!("InterlockedCompareExchange({cell}, {expected}, {value}, old);")
            }
            _ => format!("Interlocked{operation}({cell}, {value}, old);"),
        };
        // The plain reads around it must not be merged.
        format!("{{ uint old; note({cell}); {update} note(old); note({cell}); }}\n")
    }

    fn declaration(&mut self) -> String {
        let ty = if self.one_in(10) { Type::Interface } else { self.any_type(false) };
        let (name, value) = (self.name("v"), self.value(&ty, 2));
        let mut text = format!("{ty} {name} = {value};\n");
        if ty == Type::Interface {
            let [test, other] = [&Type::BOOL, &ty].map(|ty| self.value(ty, 1));
            writeln!(text, "if ({test}) {name} = {other};").unwrap();
        }
        self.declare(name, ty, Access::Lend);
        text
    }

    pub fn assignment(&mut self) -> String {
        let (mut place, mut ty, _) =
            self.place(Access::Write, 2, &|_| true).expect("there is a variable");
        if let Type::Numbers(scalar, len @ 2..) = ty
            && self.one_in(2)
        {
            let mut lanes = ['x', 'y', 'z', 'w'][..len as usize].to_vec();
            self.random.shuffle(&mut lanes);
            lanes.truncate(self.random.usize(1..=lanes.len()));
            (place, ty) = (
                format!("{place}.{}", String::from_iter(&lanes)),
                Type::Numbers(scalar, lanes.len() as u32),
            );
        }
        let operator = match ty {
            Type::Numbers(Scalar::Integer { .. }, _) if self.one_in(8) => {
                return format!("{place}{};\n", self.pick(&["++", "--"]));
            }
            Type::Numbers(Scalar::Integer { .. }, _) => {
                self.pick(&["=", "=", "+=", "-=", "*=", "^="])
            }
            _ => "=",
        };
        format!("{place} {operator} {};\n", self.value(&ty, 2))
    }

    fn call(&mut self, callee: &Function) -> String {
        let (object, count) = (self.pick(&self.structs.clone()), self.random.u32(1..=3));
        let (mut text, mut lent, mut args) = (String::new(), Vec::new(), Vec::new());
        for (mode, ty) in &callee.params {
            let ty = ty.instance(&object, count);
            if mode.is_empty() {
                args.push(self.value(&ty, 1));
                continue;
            }
            let place = self
                .place(Access::Lend, 1, &|candidate| *candidate == ty)
                .filter(|(_, _, root)| !lent.contains(root));
            let (place, _, variable) = place.unwrap_or_else(|| {
                let name = self.name("v");
                writeln!(text, "{ty} {name} = {};", self.value(&ty, 1)).unwrap();
                self.declare(name.clone(), ty.clone(), Access::Lend);
                (name.clone(), ty, name)
            });
            lent.push(variable);
            args.push(place);
        }
        let generics =
            if callee.is_generic { format!("<{object}, {count}>") } else { String::new() };
        let name = self.name("v");
        writeln!(text, "var {name} = {}{generics}({});", callee.name, args.join(", ")).unwrap();
        self.declare(name, callee.result.instance(&object, count), Access::Lend);
        text
    }

    fn jump(&mut self) -> String {
        match self.random.u32(0..8) {
            0..3 if self.targets.can_continue => "continue;".into(),
            0..5 if self.targets.can_break => "break;".into(),
            0..7 if let Some(label) = self.random.choice(&self.targets.labels) => {
                format!("break {label};")
            }
            _ => {
                let result = self.targets.result.clone().expect("a function is being made");
                format!("return {};", self.value(&result, 1))
            }
        }
    }

    fn switch(&mut self, depth: u32) -> String {
        let mut text = format!("switch ({} % 4u)\n{{\n", self.value(&Type::UINT, 1));
        let mut labels = ["case 0:", "case 1:", "case 2: case 5:", "default:"];
        self.random.shuffle(&mut labels);
        let outer = mem::replace(&mut self.targets.can_break, true);
        for label in &labels[..self.random.usize(1..=3)] {
            let end = self.pick(&["break;\n", "break;\n", ""]);
            write!(text, "{label} {}{end}", self.block(depth)).unwrap();
        }
        self.targets.can_break = outer;
        text + "}\n"
    }

    fn repeat(&mut self, depth: u32) -> String {
        let (label, i, kind) = (self.name("loop"), self.name("i"), self.random.u32(0..6));
        let limit = match kind {
            0 | 1 if self.is_generic => "uint(N)".into(),
            0..3 => format!("{}u", self.random.u32(1..=3)),
            _ => format!("({} & 3u)", self.value(&Type::UINT, 1)),
        };
        self.targets.labels.push(label.clone());
        self.declare(i.clone(), Type::UINT, Access::Read);
        let outer = (self.targets.can_break, self.targets.can_continue);
        (self.targets.can_break, self.targets.can_continue) = (true, true);
        let body = self.block(depth);
        (self.targets.can_break, self.targets.can_continue) = outer;
        self.scope.pop();
        self.targets.labels.pop();
        let attribute = match kind {
            0 => self.pick(&["[ForceUnroll] ", "[unroll] "]),
            4 => return format!("{{ uint {i} = 0;\n{label}: while ({i}++ < {limit}) {body}}}\n"),
            5 => {
                return format!(
                    "{{ uint {i} = 0;\n{label}: do {body}while (++{i} < {limit}); }}\n"
                );
            }
            _ => "",
        };
        format!("{label}: {attribute}for (uint {i} = 0; {i} < {limit}; {i}++) {body}")
    }
}
