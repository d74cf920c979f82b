//! Expressions: operators, conversions, and the parts of values and of memory.

use super::function::Body;
use super::types::shape_name;
use crate::base::{BinaryOp, Handle, Scalar, UnaryOp};
use crate::ir::{Inst, Op, Term, Ty, Value};

/// How tightly an expression binds. WGSL has no order among those from `Sum` on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Name,
    Primary,
    Unary,
    Product,
    Sum,
    Comparison,
    Other,
}

pub(super) struct Text {
    pub text: String,
    binding: Binding,
}

impl Text {
    pub fn primary(text: String) -> Self {
        Self { text, binding: Binding::Primary }
    }

    pub fn name(text: String) -> Self {
        Self { text, binding: Binding::Name }
    }

    /// In parentheses, unless it binds at least so tightly.
    fn within(self, loosest: Binding) -> String {
        if self.binding <= loosest { self.text } else { format!("({})", self.text) }
    }

    /// In a list, `a < b, c > d` would read as a template.
    pub fn argument(self) -> String {
        if self.binding == Binding::Comparison { self.within(Binding::Sum) } else { self.text }
    }

    pub fn member(self, member: &str) -> Self {
        Self::primary(format!("{}.{member}", self.within(Binding::Primary)))
    }

    pub fn unary(self, op: UnaryOp) -> Self {
        let text = format!("{}{}", op.symbol(), self.within(Binding::Primary));
        Self { text, binding: Binding::Unary }
    }

    pub fn binary(self, op: BinaryOp, right: Self) -> Self {
        use BinaryOp::*;
        let (binding, left_limit, right_limit) = match op {
            Multiply | Divide | Remainder => (Binding::Product, Binding::Product, Binding::Unary),
            Add | Subtract => (Binding::Sum, Binding::Sum, Binding::Product),
            _ if op.is_comparison() => (Binding::Comparison, Binding::Sum, Binding::Sum),
            _ => (Binding::Other, Binding::Unary, Binding::Unary),
        };
        let (left, right) = (self.within(left_limit), right.within(right_limit));
        Self { text: format!("{left} {} {right}", op.symbol()), binding }
    }
}

pub(super) fn call(function: &str, args: impl IntoIterator<Item = Text>) -> Text {
    let args: Vec<_> = args.into_iter().map(Text::argument).collect();
    Text::primary(format!("{function}({})", args.join(", ")))
}

const LANES: &str = "xyzw";

impl Body<'_, '_> {
    pub fn type_of(&self, value: Value) -> Ty {
        self.function.insts[value].ty
    }

    pub fn pointee(&self, address: Value) -> Ty {
        self.writer.module.terms.pointee(self.type_of(address)).expect("the value is an address")
    }

    /// The scalar type and the number of components of a scalar or a vector.
    pub fn shape_of(&self, ty: Ty) -> (Scalar, u32) {
        match self.writer.module.terms[ty] {
            Term::Scalar(scalar) => (scalar, 1),
            Term::Vector(scalar, len) | Term::Matrix(scalar, _, len) => (scalar, len),
            other => unreachable!("{other:?} holds no numbers"),
        }
    }

    pub fn is_constant(&self, value: Value) -> bool {
        self.plans[value.index()].is_constant
    }

    /// For an address, the place.
    pub fn value(&mut self, value: Value) -> Text {
        match &self.names[value.index()] {
            name if name.is_empty() => self.compute(value),
            name => Text::name(name.clone()),
        }
    }

    pub fn values(&mut self, values: &[Value]) -> Vec<Text> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// The value in a form that can be repeated.
    pub fn named(&mut self, value: Value) -> String {
        match self.value(value) {
            Text { text, binding: Binding::Name } => text,
            Text { text, .. } => self.declare("let", &text),
        }
    }

    /// The same value, where WGSL does not evaluate it early. Drivers still fold it.
    pub fn hidden(&mut self, value: Value) -> Text {
        let text = self.value(value).text;
        Text::name(self.declare("var", &text))
    }

    /// The arguments of a computation, of which at least one is no constant to WGSL.
    pub fn operands(&mut self, inst: &Inst) -> Vec<Text> {
        let are_constant = inst.args.iter().all(|&arg| self.is_constant(arg));
        let mut texts = Vec::with_capacity(inst.args.len());
        for (index, &arg) in inst.args.iter().enumerate() {
            let is_refused = match index {
                0 => are_constant,
                _ => self.is_constant(arg) && self.is_refused(inst, index),
            };
            texts.push(if is_refused { self.hidden(arg) } else { self.value(arg) });
        }
        texts
    }

    /// Whether WGSL may refuse the constant that is this argument.
    fn is_refused(&self, inst: &Inst, index: usize) -> bool {
        let arg = inst.args[index];
        match inst.op {
            Op::Binary(BinaryOp::Divide | BinaryOp::Remainder) => {
                self.has_lane(arg, &|bits| bits << 1 == 0)
            }
            Op::Binary(op) if op.is_shift() => {
                let width = 8 * self.shape_of(inst.ty).0.size() as u64;
                self.has_lane(arg, &|bits| bits >= width)
            }
            Op::Intrinsic(intrinsic) => self.refuses_constant(intrinsic, inst, index),
            _ => false,
        }
    }

    /// Whether a value that is constant to WGSL may have such a component.
    pub fn has_lane(&self, value: Value, test: &dyn Fn(u64) -> bool) -> bool {
        let terms = &self.writer.module.terms;
        let is_such = |&constant: &Ty| match terms[constant] {
            Term::Number(_, bits) => test(bits),
            _ => test(0),
        };
        self.function.constant(value).is_none_or(|constant| match terms[constant] {
            Term::Composite(_, parts) => terms[parts].iter().any(is_such),
            _ => is_such(&constant),
        })
    }

    pub fn compute(&mut self, value: Value) -> Text {
        let inst = &self.function.insts[value];
        match inst.op {
            Op::Param(index) => Text::name(self.params[index as usize].clone()),
            Op::Constant(constant) => self.constant(constant),
            Op::Global(id, _) => Text::name(self.writer.globals[&id].clone()),
            Op::Load if self.writer.is_atomic(self.function, inst.args[0]) => {
                call("atomicLoad", [self.pointer(inst.args[0])])
            }
            Op::Load => Text::primary(self.value(inst.args[0]).text),
            Op::Field(index) | Op::FieldAddress(index) => self.field(inst.args[0], index),
            Op::ElementAddress if let Some(place) = self.mesh_output(inst) => place,
            Op::Element | Op::ElementAddress => self.element(inst.args[0], inst.args[1]),
            Op::Swizzle { lanes, len } => {
                let lanes = lanes[..len as usize].iter();
                let lanes: String =
                    lanes.map(|&lane| LANES.as_bytes()[lane as usize] as char).collect();
                self.value(inst.args[0]).member(&lanes)
            }
            Op::Construct | Op::Splat => call(&self.writer.ty(inst.ty), self.values(&inst.args)),
            Op::Call(callee) => {
                let args = self.values(&inst.args);
                call(&self.writer.functions[&callee], args)
            }
            Op::Intrinsic(intrinsic) => self.intrinsic(intrinsic, inst),
            _ => self.operator(inst),
        }
    }

    pub fn pointer(&mut self, address: Value) -> Text {
        Text { text: format!("&{}", self.value(address).text), binding: Binding::Unary }
    }

    /// WGSL has no infinite constants, and no NaN.
    fn constant(&mut self, constant: Ty) -> Text {
        let terms = &self.writer.module.terms;
        match terms[constant] {
            Term::Number(scalar, bits) if !terms.is_finite(constant) => {
                let bits = format!("{:#x}u", (f64::from_bits(bits) as f32).to_bits());
                let float = Text::primary(format!("bitcast<f32>({})", self.declare("var", &bits)));
                convert(float, Scalar::F32, scalar, 1)
            }
            Term::Composite(ty, parts) if !terms.is_finite(constant) => {
                let parts: Vec<_> = terms[parts].iter().map(|&part| self.constant(part)).collect();
                call(&self.writer.ty(ty), parts)
            }
            _ => {
                let text = self.writer.constant(constant);
                let binding = if text.starts_with('-') { Binding::Unary } else { Binding::Primary };
                Text { text, binding }
            }
        }
    }

    /// The type of a value, or of what it points to.
    fn whole_type(&self, whole: Value) -> Ty {
        let ty = self.type_of(whole);
        self.writer.module.terms.pointee(ty).unwrap_or(ty)
    }

    fn field(&mut self, whole: Value, index: u32) -> Text {
        let (text, ty) = (self.value(whole), self.whole_type(whole));
        match self.function.insts[whole].op {
            Op::Global(id, _) if self.writer.unwrapped(id).is_some() => text,
            _ => text.member(self.writer.field(ty, index)),
        }
    }

    fn element(&mut self, whole: Value, index: Value) -> Text {
        let (terms, ty) = (&self.writer.module.terms, self.whole_type(whole));
        let len = terms.element_count(ty).unwrap_or(i32::MAX as u32);
        let known = self.function.constant(index).and_then(|constant| terms.as_integer(constant));
        let known = known.filter(|known| (0..len as i64).contains(known));
        let is_vector = matches!(terms[ty], Term::Vector(..));
        let text = match self.function.constant(whole) {
            Some(table) if known.is_none() && !is_vector && self.is_constant(whole) => {
                Text::name(self.writer.table(table))
            }
            _ => self.value(whole),
        };
        let index = match known {
            Some(lane) if is_vector => return text.member(&LANES[lane as usize..][..1]),
            Some(known) => known.to_string(),
            // WGSL refuses a constant index that is out of range, and clamps any other.
            None if self.is_constant(index) => self.hidden(index).text,
            None => self.value(index).text,
        };
        Text::primary(format!("{}[{index}]", text.within(Binding::Primary)))
    }

    fn operator(&mut self, inst: &Inst) -> Text {
        let (scalar, len) = self.shape_of(self.type_of(inst.args[0]));
        let mut args = self.operands(inst).into_iter();
        let mut next = || args.next().expect("the operator has its operands");
        let first = next();
        match inst.op {
            Op::Convert => convert(first, scalar, self.shape_of(inst.ty).0, len),
            Op::Select => {
                let then = next();
                call("select", [next(), then, first])
            }
            Op::Unary(UnaryOp::Negate) if scalar.is_unsigned_integer() => {
                zero(scalar, len).binary(BinaryOp::Subtract, first)
            }
            Op::Unary(_) if scalar == Scalar::Bool => first.unary(UnaryOp::Not),
            Op::Unary(op) => first.unary(op),
            // `&&` would make its right side conditional, and takes no vectors.
            Op::Binary(BinaryOp::And) => first.binary(BinaryOp::BitAnd, next()),
            Op::Binary(BinaryOp::Or) => first.binary(BinaryOp::BitOr, next()),
            Op::Binary(BinaryOp::BitXor) if scalar == Scalar::Bool => {
                differs(first, next(), scalar)
            }
            Op::Binary(BinaryOp::NotEqual) => differs(first, next(), scalar),
            Op::Binary(op) => first.binary(op, next()),
            ref other => unreachable!("{other:?} is gone after legalization"),
        }
    }
}

fn zero(scalar: Scalar, len: u32) -> Text {
    match len {
        1 => Text::primary(super::constants::literal(scalar, 0)),
        _ => call(&shape_name(scalar, len), []),
    }
}

/// Naga's own `!=` is false for a NaN.
fn differs(left: Text, right: Text, scalar: Scalar) -> Text {
    if scalar.is_float() {
        left.binary(BinaryOp::Equal, right).unary(UnaryOp::Not)
    } else {
        left.binary(BinaryOp::NotEqual, right)
    }
}

pub(super) fn convert(value: Text, from: Scalar, to: Scalar, len: u32) -> Text {
    match to {
        _ if from == to => value,
        Scalar::Bool => differs(value, zero(from, len), from),
        // The width changes first, with the sign of the source.
        Scalar::U64 if from == Scalar::I32 => {
            convert(convert(value, from, Scalar::I64, len), Scalar::I64, to, len)
        }
        Scalar::I64 if from == Scalar::U32 => {
            convert(convert(value, from, Scalar::U64, len), Scalar::U64, to, len)
        }
        _ => Text::primary(format!("{}({})", shape_name(to, len), value.text)),
    }
}
