//! The declarations of a random program.
//!
//! A program means one thing under any order of evaluation. Expressions have no effects, divisors,
//! shifts and indices are in range, each variable has a value, each loop a bound, and no call gets
//! one variable for two `inout` parameters. Threads share only atomic sums.

use std::fmt::Write;
use std::rc::Rc;

use fastrand::Rng;

use super::types::{INT, Length, Scalar, Struct, Type, UINT, combine};

/// The most in one struct, which bounds the size of the buffers.
pub const SCALARS: u32 = 12;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Access {
    Read,
    /// A callee may see it too, so that it is no argument for `inout`.
    Write,
    Lend,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub result: Type,
    /// With `""`, `"out "` or `"inout "`.
    pub params: Vec<(&'static str, Type)>,
    pub is_generic: bool,
    pub is_pure: bool,
}

/// What a jump from the statement that is being made can lead to.
#[derive(Default)]
pub struct Targets {
    pub result: Option<Type>,
    pub labels: Vec<String>,
    pub can_break: bool,
    pub can_continue: bool,
}

pub struct Generator {
    pub random: Rng,
    pub structs: Vec<Type>,
    pub functions: Vec<Function>,
    pub scope: Vec<Variable>,
    pub targets: Targets,
    /// `T` and `N` are declared.
    pub is_generic: bool,
    /// How many more statements the function may have.
    pub budget: u32,
    names: u32,
    text: String,
}

/// A namespace with a struct `Data` and `uint run(uint thread, uint word)`, which uses the member of each
/// buffer's element that has the name `member`.
pub fn program(seed: u64, member: &str) -> String {
    let mut g = Generator {
        random: Rng::with_seed(seed),
        structs: Vec::new(),
        functions: Vec::new(),
        scope: Vec::new(),
        targets: Targets::default(),
        is_generic: false,
        budget: 0,
        names: 0,
        text: "interface IMix { uint digest(); [mutating] void stir(uint by); }\n".into(),
    };
    for _ in 0..g.random.u32(1..=2) {
        g.plain_struct();
    }
    let data = g.structs[g.structs.len() - 1].clone();
    writeln!(g.text, "typealias Data = {data};").unwrap();
    if g.one_in(3) {
        g.generic_struct();
    }
    if g.one_in(2) {
        let ty = g.numbers(false);
        let (name, value) = (g.name("s"), g.value(&ty, 0));
        writeln!(g.text, "static {ty} {name} = {value};").unwrap();
        g.declare(name, ty, Access::Write);
    }
    for _ in 0..g.pick(&[0, 1, 1, 2]) {
        g.function();
    }

    g.declare("thread".into(), Type::UINT, Access::Read);
    g.declare("word".into(), Type::UINT, Access::Read);
    let source = g.pick(&[
        format!("uniforms.{member}"),
        format!("plain[thread % 2].{member}"),
        format!("packed[thread / 2].{member}"),
        "bytes.Load<Data>(thread * 8)".into(),
    ]);
    // Drivers are slow to compile each access to a buffer, so most programs work on a copy.
    let (copy, output) = (format!("data = {source};"), format!("output[thread].{member}"));
    let write = if g.one_in(3) { format!("{output} = data;") } else { String::new() };
    match g.random.u32(0..6) {
        0 => g.declare(source, data.clone(), Access::Read),
        1 => g.declare(output, data.clone(), Access::Lend),
        _ => {}
    }
    g.declare("data".into(), data, Access::Lend);
    let body = g.body(Type::UINT, 4);
    format!(
        "{}uint work(uint thread, uint word, inout Data data)\n{body}\
        uint run(uint thread, uint word)\n{{\nData {copy}\nlet value = work(thread, word, data);\n\
        {write}\nreturn value + weigh(data);\n}}\n",
        g.text
    )
}

impl Generator {
    pub fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(0..count) == 0
    }

    pub fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.random.usize(0..all.len())].clone()
    }

    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn declare(&mut self, name: String, ty: Type, access: Access) {
        self.scope.push(Variable { name, ty, access });
    }

    pub fn integer(&mut self) -> Scalar {
        let bits = if self.one_in(5) { self.pick(&[8, 16, 64]) } else { 32 };
        Scalar::Integer { bits, is_signed: self.random.bool() }
    }

    fn numbers(&mut self, is_stored: bool) -> Type {
        let scalar = match self.random.u32(0..8) {
            0 => Scalar::Bool,
            1 | 2 if is_stored => Scalar::Float,
            _ if is_stored => self.pick(&[INT, UINT]),
            _ => self.integer(),
        };
        Type::Numbers(scalar, self.pick(&[1, 1, 1, 1, 1, 2, 3, 4]))
    }

    /// `is_stored` is for what a buffer holds.
    pub fn any_type(&mut self, is_stored: bool) -> Type {
        match self.random.u32(0..10) {
            0 | 1 => {
                let element = self.any_type(is_stored);
                let len = self.pick(&[1, 2, 3]);
                if element.scalar_count() * len > SCALARS / 2 {
                    element
                } else {
                    Type::Array(element.into(), Length::Fixed(len))
                }
            }
            2 | 3 if !self.structs.is_empty() => self.pick(&self.structs.clone()),
            4 if is_stored => Type::Matrix(self.random.u32(2..=4), self.random.u32(2..=4)),
            4 | 5 if self.is_generic => Type::Parameter,
            _ => self.numbers(is_stored),
        }
    }

    fn plain_struct(&mut self) {
        let mut fields = vec![self.numbers(true)];
        for _ in 0..self.random.u32(0..4) {
            let field = self.any_type(true);
            if fields.iter().chain([&field]).map(Type::scalar_count).sum::<u32>() <= SCALARS {
                fields.insert(self.random.usize(..=fields.len()), field);
            }
        }
        // Only its namespace tells the struct, and its overload of `weigh`, from the others.
        let namespace = self.name("n");
        writeln!(self.text, "namespace {namespace}\n{{").unwrap();
        self.define_struct("S", &fields);
        let (name, weight) = (format!("{namespace}::S"), self.random.u32(1..1000));
        writeln!(self.text, "}}\nuint weigh({name} s) {{ return s.digest() * {weight}u; }}")
            .unwrap();
        self.structs.push(Type::Struct(Rc::new(Struct { name, fields })));
    }

    fn generic_struct(&mut self) {
        let fields = [self.numbers(false), Type::Array(Type::Parameter.into(), Length::Parameter)];
        self.define_struct("Box<T : IMix, let N : int>", &fields);
        let (object, count) = (self.structs[0].clone(), self.random.u32(1..=2));
        let fields = fields.iter().map(|field| field.instance(&object, count)).collect();
        self.structs.push(Type::Struct(Rc::new(Struct {
            name: format!("Box<{object}, {count}>"),
            fields,
        })));
    }

    fn define_struct(&mut self, head: &str, fields: &[Type]) {
        let mut members = String::new();
        for (index, field) in fields.iter().enumerate() {
            let order = match field {
                Type::Matrix(..) => self.pick(&["", "row_major ", "column_major "]),
                _ => "",
            };
            writeln!(members, "{order}{field} f{index};").unwrap();
            self.declare(format!("f{index}"), field.clone(), Access::Lend);
        }
        let digest = combine(self.scope.iter().map(|variable| variable.ty.digest(&variable.name)));
        self.declare("by".into(), Type::UINT, Access::Lend);
        let stir = self.assignment();
        self.scope.clear();
        writeln!(
            self.text,
            "struct {head} : IMix\n{{\n{members}uint digest() {{ return {digest}; }}"
        )
        .unwrap();
        writeln!(self.text, "[mutating] void stir(uint by) {{ {} }}\n}};", stir.trim_end())
            .unwrap();
    }

    fn function(&mut self) {
        let (outer, is_pure) = (self.scope.len(), self.one_in(4));
        self.is_generic = !is_pure && self.one_in(3);
        let mut params = vec![("", Type::UINT)];
        if self.is_generic {
            params.push((self.pick(&["", "inout "]), Type::Parameter));
            let element = self.numbers(false).into();
            params.push((self.pick(&["", "inout "]), Type::Array(element, Length::Parameter)));
        }
        for _ in 0..self.random.u32(1..=2) {
            let mode = if is_pure { "" } else { self.pick(&["", "inout ", "inout ", "out "]) };
            params.push((mode, self.any_type(false)));
        }
        let (namespace, result) = (self.name("n"), self.any_type(false));

        let (mut declared, mut outs) = (Vec::new(), String::new());
        for (mode, ty) in &params {
            let param = self.name("p");
            declared.push(format!("{mode}{ty} {param}"));
            if *mode == "out " {
                writeln!(outs, "{param} = {};", self.value(ty, 1)).unwrap();
            }
            self.declare(param, ty.clone(), Access::Lend);
        }
        let body = if is_pure {
            let [test, a, b] = [&Type::BOOL, &result, &result].map(|ty| self.value(ty, 2));
            format!("{{\nif ({test}) return {a};\nreturn {b};\n}}\n")
        } else {
            self.body(result.clone(), 2).replacen('\n', &format!("\n{outs}"), 1)
        };
        let generics = if self.is_generic { "<T : IMix, let N : int>" } else { "" };
        let attribute = self.pick(&["", "", "", "[ForceInline] "]);
        let head = format!("{attribute}{result} g{generics}({})", declared.join(", "));
        writeln!(self.text, "namespace {namespace}\n{{\n{head}\n{body}}}").unwrap();
        let name = format!("{namespace}::g");
        self.scope.truncate(outer);
        let is_generic = std::mem::take(&mut self.is_generic);
        self.functions.push(Function { name, result, params, is_generic, is_pure });
    }
}
