//! Operators and mathematics, a number at a time.

use inslang_vm::format::{Op, Type};

use super::values::{Held, type_of};
use super::{Body, Register, ZERO};
use crate::base::{BinaryOp, Scalar, UnaryOp};
use crate::ir::{
    self, BitOp, BufferOp, CastOp, GeometryOp, Inst, Intrinsic, MathOp, MeshOp, Term, Value,
};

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

fn bit_instruction(op: BitOp) -> Op {
    match op {
        BitOp::Count => Op::CountBits,
        BitOp::Reverse => Op::ReverseBits,
        BitOp::FirstHigh => Op::FirstBitHigh,
        BitOp::FirstLow => Op::FirstBitLow,
        BitOp::Extract => Op::ExtractBits,
        BitOp::Insert => Op::InsertBits,
    }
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
    pub fn componentwise(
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
                let to = this.writer.module.terms.scalar_of(inst.ty).unwrap_or(scalar);
                let converted = this.convert(args[0], to);
                if scalar.is_float() && to.is_integer() {
                    return this.clamp_converted(converted, scalar, to);
                }
                converted
            }
        })
    }

    /// A number like the given one, from an operation that only moves bits.
    pub fn by_words(
        &mut self,
        like: Number,
        compute: &dyn Fn(&mut Self, usize) -> Register,
    ) -> Number {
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

    /// The interpreter's conversions saturate, and wgpu's stop at the last number that the float has.
    fn clamp_converted(&mut self, mut integer: Number, from: Scalar, to: Scalar) -> Number {
        let (least, greatest) = ir::conversion_bounds(from, to);
        // Every other float type has the least integer.
        if from == Scalar::F16 {
            let least = self.number(integer.ty, least as i64);
            integer = self.apply(Op::Max, &[integer, least]);
        }
        let greatest = self.number(integer.ty, greatest as i64);
        self.apply(Op::Min, &[integer, greatest])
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
        match intrinsic {
            Intrinsic::Math(op) => self.componentwise(inst, &|this, args| this.math(op, args)),
            Intrinsic::Bits(op) => self.on_each(bit_instruction(op), inst),
            Intrinsic::Geometry(op) => {
                let numbers = self.geometry(op, &inst.args);
                self.gather(inst, &numbers)
            }
            Intrinsic::Cast(CastOp::PackHalf2) => self.pack_halves(inst),
            Intrinsic::Cast(CastOp::UnpackHalf2) => self.unpack_halves(inst),
            Intrinsic::Cast(CastOp::BitCast) => self.held(inst.args[0]).clone(),
            Intrinsic::Debug(op) => self.debug(op, inst),
            Intrinsic::Buffer(BufferOp::ArrayLength) => {
                Held::Registers(vec![self.length(inst.args[0])])
            }
            Intrinsic::Buffer(BufferOp::StoreBits) => self.store_bits(inst),
            Intrinsic::Atomic(op) => self.atomic(op, inst),
            Intrinsic::Barrier(barrier) => self.barrier(barrier),
            Intrinsic::Wave(op) => self.wave(op, inst),
            Intrinsic::Texture(op) => self.texture(op, inst),
            Intrinsic::Derivative(_) | Intrinsic::Ray(_) | Intrinsic::Mesh(MeshOp::Counts) => {
                unreachable!("the stage or the profile rules out `{}`", intrinsic.name())
            }
            Intrinsic::Annotation(_)
            | Intrinsic::Autodiff(_)
            | Intrinsic::Generic(_)
            | Intrinsic::Static(_)
            | Intrinsic::Requires(_)
            | Intrinsic::Input(_)
            | Intrinsic::Thread(_)
            | Intrinsic::Handle(_)
            | Intrinsic::Vulkan(_)
            | Intrinsic::Experimental(_)
            | Intrinsic::Cast(CastOp::Reinterpret)
            | Intrinsic::Buffer(
                BufferOp::Stride
                | BufferOp::ByteLoad
                | BufferOp::ByteStore
                | BufferOp::TexelAddress,
            )
            | Intrinsic::Mesh(MeshOp::Payload | MeshOp::Grid) => {
                unreachable!("`{}` is gone after legalization", intrinsic.name())
            }
        }
    }

    /// Applies one instruction to each component.
    pub fn on_each(&mut self, op: Op, inst: &Inst) -> Held {
        self.componentwise(inst, &|this, args| this.apply(op, args))
    }

    fn math(&mut self, op: MathOp, args: &[Number]) -> Number {
        let instruction = match op {
            MathOp::Abs => Op::Abs,
            MathOp::Min => Op::Min,
            MathOp::Max => Op::Max,
            MathOp::Floor => Op::Floor,
            MathOp::Ceil => Op::Ceil,
            MathOp::Round => Op::Round,
            MathOp::Trunc => Op::Trunc,
            MathOp::Sqrt => Op::Sqrt,
            MathOp::InverseSqrt => Op::InverseSqrt,
            MathOp::Exp => Op::Exp,
            MathOp::Exp2 => Op::Exp2,
            MathOp::Log => Op::Log,
            MathOp::Log2 => Op::Log2,
            MathOp::Pow => Op::Pow,
            MathOp::Sin => Op::Sin,
            MathOp::Cos => Op::Cos,
            MathOp::Tan => Op::Tan,
            MathOp::Asin => Op::Asin,
            MathOp::Acos => Op::Acos,
            MathOp::Atan => Op::Atan,
            MathOp::Atan2 => Op::Atan2,
            MathOp::Sinh => Op::Sinh,
            MathOp::Cosh => Op::Cosh,
            MathOp::Tanh => Op::Tanh,
            MathOp::Asinh => Op::Asinh,
            MathOp::Acosh => Op::Acosh,
            MathOp::Atanh => Op::Atanh,
            MathOp::Fma => Op::MultiplyAdd,
            MathOp::Clamp => {
                let raised = self.apply(Op::Max, &args[..2]);
                return self.apply(Op::Min, &[raised, args[2]]);
            }
            MathOp::Fract => {
                let whole = self.apply(Op::Floor, args);
                return self.apply(Op::Subtract, &[args[0], whole]);
            }
            MathOp::Lerp => {
                let one = self.number(args[0].ty, 1);
                let rest = self.apply(Op::Subtract, &[one, args[2]]);
                return self.dot(&args[..2], &[rest, args[2]]);
            }
        };
        self.apply(instruction, args)
    }

    fn pack_halves(&mut self, inst: &Inst) -> Held {
        let pair = self.numbers(inst.args[0]);
        let [low, high] = [pair[0], pair[1]].map(|half| self.word(Op::PackHalf, half.registers()));
        let shift = self.writer.uint(16);
        let high = self.word(Op::ShiftLeft, &[high, shift]);
        Held::Registers(vec![self.word(Op::Or, &[low, high])])
    }

    fn unpack_halves(&mut self, inst: &Inst) -> Held {
        let (low, shift) = (self.held(inst.args[0]).registers()[0], self.writer.uint(16));
        let halves = [low, self.word(Op::ShiftRight, &[low, shift])];
        Held::Registers(halves.map(|half| self.word(Op::UnpackHalf, &[half])).into())
    }

    fn geometry(&mut self, intrinsic: GeometryOp, args: &[Value]) -> Vec<Number> {
        let (a, b) = (self.numbers(args[0]), self.numbers(args[args.len() - 1]));
        let width = match self.writer.module.terms[self.type_of(args[0])] {
            Term::Matrix(_, _, columns) => columns as usize,
            _ => a.len(),
        };
        let column = |all: &[Number], first, width| -> Vec<_> {
            all[first..].iter().step_by(width).copied().collect()
        };
        match intrinsic {
            GeometryOp::Dot => vec![self.dot(&a, &b)],
            GeometryOp::Length => vec![self.length_of(&a)],
            GeometryOp::Normalize => {
                let length = self.length_of(&a);
                a.iter().map(|&component| self.apply(Op::Divide, &[component, length])).collect()
            }
            GeometryOp::Cross => [(1, 2), (2, 0), (0, 1)]
                .map(|(i, j)| self.determinant(&[a[i], a[j], b[i], b[j]], 2, &[0, 1]))
                .into(),
            GeometryOp::Any | GeometryOp::All => {
                let op = if intrinsic == GeometryOp::Any { Op::Or } else { Op::And };
                vec![a[1..].iter().fold(a[0], |result, &next| self.apply(op, &[result, next]))]
            }
            GeometryOp::MatrixProduct => {
                let columns = b.len() / width;
                let entry = |at: usize| (&a[at / columns * width..][..width], at % columns);
                let entries = (0..a.len() / width * columns).map(entry);
                entries.map(|(row, index)| self.dot(row, &column(&b, index, columns))).collect()
            }
            GeometryOp::Transpose => {
                (0..width).flat_map(|position| column(&a, position, width)).collect()
            }
            GeometryOp::Determinant => vec![self.determinant(&a, width, &[0, 1, 2, 3][..width])],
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
