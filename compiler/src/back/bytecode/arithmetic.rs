//! Operators and mathematics, a number at a time.

use inslang_vm::format::{Op, Type};

use super::values::{Held, type_of};
use super::{Body, Register, ZERO};
use crate::base::{BinaryOp, Scalar, UnaryOp};
use crate::ir::{self, Inst, Intrinsic, Term, Value};

/// A scalar. One of 32 bits has its register twice.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub ty: Type,
    pub words: [Register; 2],
}

impl Number {
    pub fn word(ty: Type, register: Register) -> Self {
        Self { ty, words: [register; 2] }
    }

    #[inline(always)]
    pub fn registers(&self) -> &[Register] {
        &self.words[..self.ty.words()]
    }
}

/// The instruction for a row that has one of its own, on each component.
fn instruction_for(intrinsic: Intrinsic) -> Option<Op> {
    macro_rules! same {
        ($($name:ident)*) => {
            match intrinsic {
                $(Intrinsic::$name => Op::$name,)*
                Intrinsic::Fma => Op::MultiplyAdd,
                _ => return None,
            }
        };
    }
    Some(same! {
        Abs Min Max Floor Ceil Round Trunc Sqrt InverseSqrt Exp Exp2 Log Log2 Pow
        Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Asinh Acosh Atanh
        CountBits ReverseBits FirstBitHigh FirstBitLow ExtractBits InsertBits
        WaveSum WaveProduct WaveMin WaveMax WaveAnd WaveOr WaveXor WavePrefixSum WavePrefixProduct
    })
}

impl Body<'_, '_> {
    fn scalar_of(&self, value: Value) -> Scalar {
        let (terms, ty) = (&self.writer.module.terms, self.type_of(value));
        // Some matrices have become arrays of their rows.
        let ty = if let Term::Array(row, _) = terms[ty] { row } else { ty };
        terms.scalar_of(ty).expect("the value holds numbers")
    }

    /// Those of a matrix come row by row.
    pub fn numbers(&self, value: Value) -> Vec<Number> {
        let (ty, registers) = (type_of(self.scalar_of(value)), self.held(value).registers());
        let (mut numbers, width) = (Vec::with_capacity(registers.len()), ty.words());
        let mut at = 0;
        while at < registers.len() {
            numbers.push(Number { ty, words: [registers[at], registers[at + width - 1]] });
            at += width;
        }
        numbers
    }

    /// The result of an instruction. Operations on halves work on floats, so this rounds them.
    fn gather(&mut self, inst: &Inst, numbers: &[Number]) -> Held {
        let is_half = self.writer.module.terms.scalar_of(inst.ty) == Some(Scalar::F16);
        let mut registers = Vec::with_capacity(numbers.len());
        for number in numbers {
            if is_half {
                let bits = self.word(Op::PackHalf, number.registers());
                registers.push(self.word(Op::UnpackHalf, &[bits]));
            } else {
                registers.extend_from_slice(number.registers());
            }
        }
        Held::Registers(registers)
    }

    /// An operation of the first argument's type.
    fn apply_as(&mut self, op: Op, ty: Type, args: &[Number]) -> Number {
        let mut inputs = Vec::with_capacity(4);
        for arg in args {
            inputs.extend_from_slice(arg.registers());
        }
        let result = self.new_number(ty);
        self.emit(op, args[0].ty, [&[], result.registers(), &inputs]);
        result
    }

    pub fn new_number(&mut self, ty: Type) -> Number {
        let low = self.draft.temporary();
        Number { ty, words: [low, if ty.words() == 2 { self.draft.temporary() } else { low }] }
    }

    fn apply(&mut self, op: Op, args: &[Number]) -> Number {
        self.apply_as(op, args[0].ty, args)
    }

    fn number(&mut self, ty: Type, value: i64) -> Number {
        let bits = match ty {
            Type::F32 => (value as f32).to_bits() as u64,
            Type::F64 => (value as f64).to_bits(),
            _ => value as u64,
        };
        let low = self.writer.uint(bits as u32);
        let high = if ty.words() == 2 { self.writer.uint((bits >> 32) as u32) } else { low };
        Number { ty, words: [low, high] }
    }

    /// Computes each component of the result. Scalar arguments go to all.
    fn componentwise(
        &mut self,
        inst: &Inst,
        compute: &dyn Fn(&mut Self, &[Number]) -> Number,
    ) -> Held {
        let mut all = Vec::with_capacity(inst.args.len());
        for &arg in &inst.args {
            all.push(self.numbers(arg));
        }
        let count = self.writer.module.terms.lane_count(inst.ty).unwrap_or(0) as usize;
        let (mut results, mut args) = (Vec::with_capacity(count), Vec::with_capacity(all.len()));
        while results.len() < count {
            args.clear();
            for numbers in &all {
                args.push(numbers[results.len() % numbers.len()]);
            }
            results.push(compute(self, &args));
        }
        self.gather(inst, &results)
    }

    pub fn operator(&mut self, inst: &Inst) -> Held {
        let scalar = self.scalar_of(inst.args[0]);
        self.componentwise(inst, &|this, args| match inst.op {
            ir::Op::Binary(op) => this.binary(op, args[0], args[1]),
            ir::Op::Unary(UnaryOp::Negate) => this.apply(Op::Negate, args),
            ir::Op::Unary(_) => {
                let ones = this.number(args[0].ty, if scalar == Scalar::Bool { 1 } else { -1 });
                this.apply(Op::Xor, &[args[0], ones])
            }
            ir::Op::Select => this.by_words(args[1], &|this, word| {
                let inputs = [args[0].words[0], args[1].words[word], args[2].words[word]];
                this.word(Op::Select, &inputs)
            }),
            _ => {
                this.convert(args[0], this.writer.module.terms.scalar_of(inst.ty).unwrap_or(scalar))
            }
        })
    }

    /// A number like the given one, from an operation that only moves bits.
    fn by_words(&mut self, like: Number, compute: &dyn Fn(&mut Self, usize) -> Register) -> Number {
        let low = compute(self, 0);
        Number { words: [low, if like.ty.words() == 2 { compute(self, 1) } else { low }], ..like }
    }

    fn binary(&mut self, op: BinaryOp, a: Number, b: Number) -> Number {
        let (instruction, args) = match op {
            BinaryOp::Add => (Op::Add, [a, b]),
            BinaryOp::Subtract => (Op::Subtract, [a, b]),
            BinaryOp::Multiply => (Op::Multiply, [a, b]),
            BinaryOp::Divide => (Op::Divide, [a, b]),
            BinaryOp::Remainder => (Op::Remainder, [a, b]),
            BinaryOp::ShiftLeft => (Op::ShiftLeft, [a, b]),
            BinaryOp::ShiftRight => (Op::ShiftRight, [a, b]),
            BinaryOp::BitAnd | BinaryOp::And => (Op::And, [a, b]),
            BinaryOp::BitOr | BinaryOp::Or => (Op::Or, [a, b]),
            BinaryOp::BitXor => (Op::Xor, [a, b]),
            BinaryOp::Equal => (Op::Equal, [a, b]),
            BinaryOp::NotEqual => (Op::NotEqual, [a, b]),
            BinaryOp::Less => (Op::Less, [a, b]),
            BinaryOp::LessEqual => (Op::LessEqual, [a, b]),
            BinaryOp::Greater => (Op::Less, [b, a]),
            BinaryOp::GreaterEqual => (Op::LessEqual, [b, a]),
        };
        self.apply_as(instruction, if op.is_comparison() { Type::U32 } else { a.ty }, &args)
    }

    fn convert(&mut self, number: Number, to: Scalar) -> Number {
        let (from, ty) = (number.ty, type_of(to));
        if to == Scalar::Bool {
            return self.binary(BinaryOp::NotEqual, number, Number::word(from, ZERO));
        }
        if from == ty || !from.is_float() && !ty.is_float() && ty.words() <= from.words() {
            return Number { ty, words: [number.words[0], number.words[ty.words() - 1]] };
        }
        let op = match ty {
            Type::U32 => Op::ToU32,
            Type::I32 => Op::ToI32,
            Type::F32 => Op::ToF32,
            Type::U64 => Op::ToU64,
            Type::I64 => Op::ToI64,
            Type::F64 => Op::ToF64,
        };
        self.apply_as(op, ty, &[number])
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Held {
        use Intrinsic::*;
        if let Some(op) = instruction_for(intrinsic) {
            return self.componentwise(inst, &|this, args| this.apply(op, args));
        }
        match intrinsic {
            BitCast => self.held(inst.args[0]).clone(),
            ArrayLength => Held::Registers(vec![self.length(inst.args[0])]),
            Clamp => self.componentwise(inst, &|this, args| {
                let raised = this.apply(Op::Max, &args[..2]);
                this.apply(Op::Min, &[raised, args[2]])
            }),
            Fract => self.componentwise(inst, &|this, args| {
                let whole = this.apply(Op::Floor, args);
                this.apply(Op::Subtract, &[args[0], whole])
            }),
            Lerp => self.componentwise(inst, &|this, args| {
                let one = this.number(args[0].ty, 1);
                let rest = this.apply(Op::Subtract, &[one, args[2]]);
                this.dot(&args[..2], &[rest, args[2]])
            }),
            WaveReadFirst => self.componentwise(inst, &|this, args| {
                this.by_words(args[0], &|this, it| {
                    this.word(Op::WaveReadFirst, &[args[0].words[it]])
                })
            }),
            WaveReadLane => self.componentwise(inst, &|this, args| {
                this.by_words(args[0], &|this, it| {
                    this.word(Op::WaveReadLane, &[args[0].words[it], args[1].words[0]])
                })
            }),
            _ if intrinsic.is_between(Dot, UnpackHalf2) => {
                let numbers = self.combine(intrinsic, &inst.args);
                self.gather(inst, &numbers)
            }
            _ if intrinsic.is_texture_access() => self.texture(intrinsic, inst),
            _ => self.shared(intrinsic, inst),
        }
    }

    /// The rows that combine the components of their arguments.
    fn combine(&mut self, intrinsic: Intrinsic, args: &[Value]) -> Vec<Number> {
        let (a, b) = (self.numbers(args[0]), self.numbers(args[args.len() - 1]));
        let width = match self.writer.module.terms[self.type_of(args[0])] {
            Term::Matrix(_, _, columns) => columns as usize,
            _ => a.len(),
        };
        let column = |all: &[Number], first, width| -> Vec<_> {
            all[first..].iter().step_by(width).copied().collect()
        };
        match intrinsic {
            Intrinsic::Dot => vec![self.dot(&a, &b)],
            Intrinsic::Length => vec![self.length_of(&a)],
            Intrinsic::Normalize => {
                let length = self.length_of(&a);
                a.iter().map(|&it| self.apply(Op::Divide, &[it, length])).collect()
            }
            Intrinsic::Cross => [(1, 2), (2, 0), (0, 1)]
                .map(|(i, j)| self.determinant(&[a[i], a[j], b[i], b[j]], 2, &[0, 1]))
                .into(),
            Intrinsic::Any | Intrinsic::All => {
                let op = if intrinsic == Intrinsic::Any { Op::Or } else { Op::And };
                vec![a[1..].iter().fold(a[0], |result, &it| self.apply(op, &[result, it]))]
            }
            Intrinsic::MatrixProduct => {
                let columns = b.len() / width;
                let entry = |at: usize| (&a[at / columns * width..][..width], at % columns);
                let entries = (0..a.len() / width * columns).map(entry);
                entries.map(|(row, index)| self.dot(row, &column(&b, index, columns))).collect()
            }
            Intrinsic::Transpose => (0..width).flat_map(|it| column(&a, it, width)).collect(),
            Intrinsic::Determinant => vec![self.determinant(&a, width, &[0, 1, 2, 3][..width])],
            Intrinsic::PackHalf2 => {
                let [low, high] = [a[0], a[1]].map(|it| self.word(Op::PackHalf, it.registers()));
                let shift = self.writer.uint(16);
                let high = self.word(Op::ShiftLeft, &[high, shift]);
                vec![Number::word(Type::U32, self.word(Op::Or, &[low, high]))]
            }
            _ => {
                let (low, shift) = (a[0].words[0], self.writer.uint(16));
                let halves = [low, self.word(Op::ShiftRight, &[low, shift])];
                halves.map(|it| Number::word(Type::F32, self.word(Op::UnpackHalf, &[it]))).into()
            }
        }
    }

    fn dot(&mut self, a: &[Number], b: &[Number]) -> Number {
        let first = self.apply(Op::Multiply, &[a[0], b[0]]);
        (1..a.len()).fold(first, |sum, at| self.apply(Op::MultiplyAdd, &[a[at], b[at], sum]))
    }

    fn length_of(&mut self, vector: &[Number]) -> Number {
        let square = self.dot(vector, vector);
        self.apply(Op::Sqrt, &[square])
    }

    /// Of these columns, by Laplace's expansion along the first row.
    fn determinant(&mut self, rows: &[Number], width: usize, columns: &[usize]) -> Number {
        if let &[only] = columns {
            return rows[only];
        }
        let terms = (0..columns.len()).map(|index| {
            let others = [&columns[..index], &columns[index + 1..]].concat();
            let minor = self.determinant(&rows[width..], width, &others);
            self.apply(Op::Multiply, &[rows[columns[index]], minor])
        });
        let terms: Vec<_> = terms.collect();
        let signs = [Op::Subtract, Op::Add].into_iter().cycle();
        terms[1..].iter().zip(signs).fold(terms[0], |sum, (&term, op)| self.apply(op, &[sum, term]))
    }
}
