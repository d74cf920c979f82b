//! Random places and values.

use super::program::{Access, Generator, Variable};
use super::types::{Length, Scalar, Type, UINT};

const EDGES: [u64; 8] = [0, 1, 2, 31, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff, u64::MAX];

impl Generator {
    /// A variable or a part of one, whose type passes the test. Also gives the variable's name.
    pub fn place(
        &mut self,
        access: Access,
        depth: u32,
        fits: &dyn Fn(&Type) -> bool,
    ) -> Option<(String, Type, String)> {
        let roots = self
            .scope
            .iter()
            .filter(|variable| variable.access >= access && holds(&variable.ty, fits));
        let Variable { name, mut ty, .. } = self.random.choice(roots.collect::<Vec<_>>())?.clone();
        let mut text = name.clone();
        loop {
            let inner: Vec<_> =
                parts(&ty).into_iter().zip(0..).filter(|(part, _)| holds(part, fits)).collect();
            if fits(&ty) && (inner.is_empty() || self.one_in(2)) {
                return Some((text, ty, name));
            }
            let (part, field) = self.pick(&inner);
            text += &match ty.elements() {
                Some((_, len)) => format!("[{}]", self.index(len, depth)),
                None => format!(".f{field}"),
            };
            ty = part;
        }
    }

    fn index(&mut self, len: Length, depth: u32) -> String {
        match len {
            _ if depth > 0 && self.one_in(2) => {
                format!("{} % uint({len})", self.value(&Type::UINT, depth - 1))
            }
            Length::Fixed(len) => self.random.u32(0..len).to_string(),
            Length::Parameter => self.pick(&["0", "N - 1", "N / 2"]).into(),
        }
    }

    pub fn value(&mut self, ty: &Type, depth: u32) -> String {
        let wants_place =
            *ty == Type::Parameter || self.random.u32(0..8) < [7, 3, 2, 1][depth as usize];
        if wants_place
            && let Some((text, ..)) = self.place(Access::Read, depth, &|candidate| candidate == ty)
        {
            return text;
        }
        let callees =
            self.functions.iter().filter(|function| function.is_pure && function.result == *ty);
        if depth > 0
            && let Some(callee) = self.random.choice(callees.cloned().collect::<Vec<_>>())
            && self.one_in(2)
        {
            let args: Vec<_> =
                callee.params.iter().map(|(_, ty)| self.value(ty, depth - 1)).collect();
            return format!("{}({})", callee.name, args.join(", "));
        }
        let below = depth.saturating_sub(1);
        match *ty {
            Type::Interface => {
                let object = self.pick(&self.structs.clone());
                self.value(&object, below)
            }
            _ if depth > 0 && self.one_in(10) => {
                let [test, a, b] = [&Type::BOOL, ty, ty].map(|ty| self.value(ty, below));
                format!("({test} ? {a} : {b})")
            }
            Type::Numbers(scalar, len) if depth > 0 => self.operation(scalar, len, below),
            Type::Numbers(scalar, len) => self.leaf(scalar, len),
            Type::Array(ref element, len) => {
                format!(
                    "filled<{element}, {len}>({}, {})",
                    self.value(element, below),
                    self.value(element, 0)
                )
            }
            Type::Matrix(rows, columns) => {
                self.construct(ty, &vec![Type::Numbers(Scalar::Float, columns); rows as usize], 0)
            }
            Type::Struct(ref it) => self.construct(ty, &it.fields, below),
            Type::Parameter => unreachable!("a generic has a parameter of its type"),
        }
    }

    fn construct(&mut self, ty: &Type, parts: &[Type], depth: u32) -> String {
        let parts: Vec<_> = parts.iter().map(|part| self.value(part, depth)).collect();
        format!("{ty}({})", parts.join(", "))
    }

    /// A literal, or a converted integer.
    fn leaf(&mut self, scalar: Scalar, len: u32) -> String {
        let ty = Type::Numbers(scalar, len);
        let is_integer = |ty: &Type| matches!(ty, Type::Numbers(Scalar::Integer { .. }, 1));
        if len > 1 {
            let count = self.pick(&[1, len as usize]);
            return self.construct(&ty, &vec![Type::Numbers(scalar, 1); count], 0);
        }
        let place = self.place(Access::Read, 0, &is_integer);
        let known = if place.is_some() && self.one_in(2) { place } else { None };
        let bits = match self.random.u32(0..3) {
            0 => self.pick(&EDGES),
            1 => self.random.u64(0..10),
            _ => self.random.u64(..),
        };
        match (scalar, known) {
            (Scalar::Bool, Some((known, ..))) => format!("(uint({known}) % 3u == 1u)"),
            (Scalar::Bool, None) => (bits % 2 == 0).to_string(),
            (Scalar::Float, Some((known, ..))) => format!("float(uint({known}) & 255u)"),
            (Scalar::Float, None) => format!("{}.5", bits % 100),
            (_, Some((known, ..))) => format!("{ty}({known})"),
            (Scalar::Integer { bits: 64, .. }, None) => format!("{ty}({bits:#x}ull)"),
            (_, None) => format!("{ty}({:#x}u)", bits as u32),
        }
    }

    fn operation(&mut self, scalar: Scalar, len: u32, depth: u32) -> String {
        let (ty, bools) = (Type::Numbers(scalar, len), Type::Numbers(Scalar::Bool, len));
        match (self.random.u32(0..12), scalar) {
            (0, _) => {
                let from = self.random.usize(2..=4);
                let lanes: String =
                    (0..len).map(|_| self.pick(&['x', 'y', 'z', 'w'][..from])).collect();
                format!("({}).{lanes}", self.value(&Type::Numbers(scalar, from as u32), depth))
            }
            (1, _) if len > 1 => {
                let first = self.random.u32(1..len);
                self.construct(
                    &ty,
                    &[first, len - first].map(|count| Type::Numbers(scalar, count)),
                    depth,
                )
            }
            (2, _) => {
                let [test, a, b] = [&bools, &ty, &ty].map(|ty| self.value(ty, depth));
                format!("select({test}, {a}, {b})")
            }
            (_, Scalar::Float) => self.leaf(scalar, len),
            (_, Scalar::Bool) => self.test(len, depth),
            (3, _) => {
                let from = if self.one_in(4) { Scalar::Bool } else { self.integer() };
                self.construct(&ty, &[Type::Numbers(from, len)], depth)
            }
            (4, UINT) if len == 1 => match self.place(Access::Read, depth, &Type::is_object) {
                Some((object, ty, _)) => ty.digest(&object),
                None => self.leaf(scalar, len),
            },
            (_, Scalar::Integer { bits, is_signed }) => {
                self.arithmetic(&ty, bits, is_signed, depth)
            }
        }
    }

    fn test(&mut self, len: u32, depth: u32) -> String {
        let bools = Type::Numbers(Scalar::Bool, len);
        let (operators, operand): (&[_], _) = match self.random.u32(0..8) {
            0 => return format!("(!{})", self.value(&bools, depth)),
            1 if len == 1 => {
                let many = Type::Numbers(Scalar::Bool, self.random.u32(2..=4));
                return format!("{}({})", self.pick(&["any", "all"]), self.value(&many, depth));
            }
            2 | 3 if len == 1 => (&["&&", "||", "==", "!="], bools),
            _ => (&["<", "<=", ">", ">=", "!="], Type::Numbers(self.integer(), len)),
        };
        let [a, b] = [(); 2].map(|()| self.value(&operand, depth));
        // Parentheses keep `a < b, c > (d)` from being a generic.
        format!("(({a}) {} {b})", self.pick(operators))
    }

    fn arithmetic(&mut self, ty: &Type, bits: u32, is_signed: bool, depth: u32) -> String {
        let [a, b] = [(); 2].map(|()| self.value(ty, depth));
        let text = match self.random.u32(0..16) {
            0 => format!("{}{a} ^ {b}", self.pick(&["-", "~"])),
            1 | 2 => format!("{a} {} ({b} & {ty}({}))", self.pick(&["<<", ">>"]), bits - 1),
            3 | 4 => {
                let sign = if is_signed && self.one_in(2) { "-" } else { "" };
                format!("{a} {} {sign}(({b} & {ty}(63)) + {ty}(2))", self.pick(&["/", "%"]))
            }
            5 => format!("{}({a}, {b})", self.pick(&["min", "max"])),
            6 if bits == 32 => {
                let name = self.pick(&["countbits", "firstbitlow", "firstbithigh"]);
                format!("{ty}({name}({a})) + {b}")
            }
            7 if is_signed => format!("abs({a} / {ty}(2)) + {b}"),
            _ => format!("{a} {} {b}", self.pick(&["+", "+", "-", "*", "*", "^", "&", "|"])),
        };
        if bits < 32 { format!("{ty}({text})") } else { format!("({text})") }
    }
}

fn parts(ty: &Type) -> Vec<Type> {
    match ty {
        Type::Struct(structure) => structure.fields.clone(),
        _ => ty.elements().into_iter().map(|(element, _)| element).collect(),
    }
}

fn holds(ty: &Type, fits: &dyn Fn(&Type) -> bool) -> bool {
    fits(ty) || parts(ty).iter().any(|part| holds(part, fits))
}
