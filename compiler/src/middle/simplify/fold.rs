//! Operators and conversions: on constants, and where an operand makes them trivial.

use super::evaluator::Evaluator;
use crate::base::{BinaryOp, Scalar, ShortList, UnaryOp};
use crate::ir::{Op, Term, Ty, Value, convert_number};

impl Evaluator<'_> {
    pub fn scalar_of(&self, value: Value) -> Scalar {
        self.b.module.terms.scalar_of(self.b.ty(value)).expect("the value is numeric")
    }

    /// The bits of each number in a constant scalar, vector or matrix, row by row.
    pub fn lanes(&self, value: Value) -> Option<ShortList<u64>> {
        let mut lanes = ShortList::Empty;
        self.push_lanes(self.as_constant(value)?, &mut lanes)?;
        Some(lanes)
    }

    fn push_lanes(&self, constant: Ty, lanes: &mut ShortList<u64>) -> Option<()> {
        let terms = &self.b.module.terms;
        match terms[constant] {
            Term::Number(_, bits) => lanes.push(bits),
            Term::Composite(ty, parts) if terms.scalar_of(ty).is_some() => {
                terms[parts].iter().try_for_each(|&part| self.push_lanes(part, lanes))?;
            }
            Term::Zero(ty) => lanes.extend((0..terms.lane_count(ty)?).map(|_| 0)),
            _ => return None,
        }
        Some(())
    }

    /// The bits of a constant whose numbers are all the same.
    pub fn uniform_lane(&self, value: Value) -> Option<u64> {
        if let Term::Number(_, bits) = self.b.module.terms[self.as_constant(value)?] {
            return Some(bits);
        }
        let lanes = self.lanes(value)?;
        if lanes.iter().all(|&lane| lane == lanes[0]) { Some(lanes[0]) } else { None }
    }

    pub fn constant_of_lanes(&mut self, ty: Ty, lanes: &[u64]) -> Value {
        let constant = self.term_of_lanes(ty, lanes);
        self.constant(constant, ty)
    }

    fn term_of_lanes(&mut self, ty: Ty, lanes: &[u64]) -> Ty {
        let terms = &mut self.b.module.terms;
        if let Term::Scalar(scalar) = terms[ty] {
            return terms.intern(Term::Number(scalar, lanes[0]));
        }
        let count = terms.element_count(ty).expect("the type is numeric") as usize;
        let part = self.b.module.part_type(ty, 0);
        let parts = lanes.chunks(lanes.len() / count).map(|chunk| self.term_of_lanes(part, chunk));
        let parts: Vec<Ty> = parts.collect();
        self.b.module.terms.composite(ty, &parts)
    }

    pub fn unary(&mut self, op: UnaryOp, operand: Value) -> Value {
        let (inst, scalar) = (self.b.inst(operand), self.scalar_of(operand));
        let ty = inst.ty;
        if let Some(mut lanes) = self.lanes(operand) {
            for lane in &mut lanes {
                *lane = op.on_number(scalar, *lane);
            }
            return self.constant_of_lanes(ty, &lanes);
        }
        match inst.op {
            Op::Unary(inner) if inner == op => inst.args[0],
            _ => self.pure(Op::Unary(op), &[operand], ty),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, mut right: Value, ty: Ty) -> Value {
        if self.as_constant(left).is_none()
            && self.as_constant(right).is_none()
            && left.0 != right.0
        {
            return self.pure(Op::Binary(op), &[left, right], ty);
        }
        let scalar = self.scalar_of(left);
        if let Some(mut others) = self.lanes(right) {
            if let Some(lanes) = self.lanes(left) {
                let results = lanes.iter().zip(&others).map(|(&a, &b)| op.on_numbers(scalar, a, b));
                if let Some(results) = results.collect::<Option<Vec<u64>>>() {
                    return self.constant_of_lanes(ty, &results);
                }
            } else if op.is_shift() {
                // A distance counts modulo the width. Reducing it here leaves no constant that a
                // target could refuse as too large.
                for distance in &mut others {
                    *distance &= u64::from(scalar.shift_mask());
                }
                right = self.constant_of_lanes(self.b.ty(right), &others);
            }
        }
        match self.shortcut(op, scalar, left, right, ty) {
            Some(value) => value,
            None => self.pure(Op::Binary(op), &[left, right], ty),
        }
    }

    /// Applies algebraic identities, if they are exact. `x * 0.0` stays, since `x` may be infinite,
    /// and `x + 0.0` since `x` may be a negative zero.
    fn shortcut(
        &mut self,
        op: BinaryOp,
        scalar: Scalar,
        left: Value,
        right: Value,
        ty: Ty,
    ) -> Option<Value> {
        use BinaryOp::*;
        let is_exact = !scalar.is_float();
        if left == right && is_exact {
            return match op {
                And | Or | BitAnd | BitOr => Some(left),
                Subtract | BitXor | NotEqual | Less | Greater => Some(self.zero(ty)),
                Equal | LessEqual | GreaterEqual => {
                    let lanes = vec![1; self.b.module.terms.lane_count(ty)? as usize];
                    Some(self.constant_of_lanes(ty, &lanes))
                }
                _ => None,
            };
        }
        let commutes = matches!(op, Add | Multiply | BitAnd | BitOr | BitXor | And | Or);
        let (variable, constant, bits) = match self.uniform_lane(right) {
            Some(bits) => (left, right, bits),
            None if commutes => (right, left, self.uniform_lane(left)?),
            None => return None,
        };
        if op.is_comparison()
            && let Some(choice) = self.compare_choice(op, variable, constant, ty)
        {
            return Some(choice);
        }
        let one = if is_exact { 1 } else { 1f64.to_bits() };
        let all_ones = if is_exact { scalar.wrap(-1) as u64 } else { 0 };
        let neutral_term = if is_exact { 0 } else { (-0f64).to_bits() };
        match op {
            Multiply | Divide if bits == one => Some(variable),
            Add if bits == neutral_term => Some(variable),
            Subtract if bits == 0 => Some(variable),
            _ if !is_exact => None,
            BitOr | BitXor | Or | ShiftLeft | ShiftRight if bits == 0 => Some(variable),
            Multiply | BitAnd | And if bits == 0 => Some(constant),
            BitAnd | And if bits == all_ones => Some(variable),
            BitOr | Or if bits == all_ones => Some(constant),
            _ => None,
        }
    }

    /// Compares a choice between two constants with a third.
    fn compare_choice(
        &mut self,
        op: BinaryOp,
        choice: Value,
        other: Value,
        ty: Ty,
    ) -> Option<Value> {
        let inst = self.b.inst(choice);
        let (Op::Select, &[condition, then, otherwise]) = (&inst.op, &inst.args[..]) else {
            return None;
        };
        self.as_constant(then).and(self.as_constant(otherwise))?;
        let [then, otherwise] = [then, otherwise].map(|side| self.binary(op, side, other, ty));
        Some(self.select(condition, then, otherwise))
    }

    pub fn convert(&mut self, operand: Value, ty: Ty) -> Value {
        let inst = self.b.inst(operand);
        if inst.ty == ty {
            return operand;
        }
        let from = self.scalar_of(operand);
        let to = self.b.module.terms.scalar_of(ty).expect("the type is numeric");
        if let Some(mut lanes) = self.lanes(operand) {
            for lane in &mut lanes {
                *lane = convert_number(from, *lane, to);
            }
            return self.constant_of_lanes(ty, &lanes);
        }
        let keeps_all = from.is_float() == to.is_float() && from.size() >= to.size();
        if inst.op == Op::Convert
            && self.b.ty(inst.args[0]) == ty
            && from != Scalar::Bool
            && (keeps_all || to == Scalar::Bool)
        {
            return inst.args[0];
        }
        self.pure(Op::Convert, &[operand], ty)
    }
}
