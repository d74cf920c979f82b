//! The types of the arguments and results of concrete instructions.

use super::terms::is_type;
use super::{Checked, require};
use crate::base::{Arena, Scalar, UnaryOp};
use crate::ir::{Function, FunctionId, Inst, Module, Op, ShortList, Term, Ty};

pub(super) struct Checker<'a> {
    /// Its own list of functions is empty for now.
    pub module: &'a mut Module,
    pub functions: &'a Arena<FunctionId, Function>,
    pub function: &'a Function,
}

impl Checker<'_> {
    /// The type of a field, or of an element if no field is given.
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
            && terms.scalar_of(b).is_some_and(|scalar| terms.with_scalar(a, scalar) == b)
    }

    pub fn check_types(&mut self, inst: &Inst) -> Checked {
        let mut args = ShortList::Empty;
        for &arg in &inst.args {
            args.push(self.function.insts[arg].ty);
        }
        let ty = inst.ty;
        let terms = &self.module.terms;
        let (pointee, target) =
            (args.first().and_then(|&first| terms.pointee(first)), terms.pointee(ty));
        let scalar = terms.scalar_of(ty);
        let fits = match (&inst.op, &*args) {
            (&Op::Param(index), []) => {
                self.function.params.get(index as usize).map(|param| param.ty) == Some(ty)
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
                operand == ty
                    && scalar.is_some_and(|scalar| op == UnaryOp::Negate || !scalar.is_float())
            }
            (&Op::Binary(op), &[left, right]) => {
                let is_float = |ty| terms.scalar_of(ty).is_some_and(Scalar::is_float);
                !(op.is_on_bits() && (is_float(left) || is_float(right)))
                    && (left == right || op.is_shift())
                    && (if op.is_comparison() { scalar == Some(Scalar::Bool) } else { left == ty })
                    && self.have_one_shape(left, right)
                    && self.have_one_shape(left, ty)
            }
            (Op::Convert, &[operand]) => self.have_one_shape(operand, ty),
            (Op::Select, &[condition, then, otherwise]) => {
                terms.is_assignable(then, ty)
                    && terms.is_assignable(otherwise, ty)
                    && terms.scalar_of(condition) == Some(Scalar::Bool)
                    && (condition == Ty::BOOL || self.have_one_shape(condition, ty))
            }
            (&Op::Call(callee), _) => {
                let callee = &self.functions[callee];
                callee.result == ty
                    && callee.params.len() == args.len()
                    && args
                        .iter()
                        .zip(&callee.params)
                        .all(|(&arg, param)| terms.is_assignable(arg, param.ty))
            }
            (Op::If(..), &[condition]) => condition == Ty::BOOL,
            (Op::Switch(switch), &[selector]) => {
                let mut values = switch.cases.iter().flat_map(|case| &case.values);
                self.is_integer(selector)
                    && values.all(|&value| self.module.terms.type_of_constant(value) == selector)
            }
            (Op::Return, []) => self.function.result == Ty::VOID,
            (Op::Return, &[value]) => terms.is_assignable(value, self.function.result),

            (&Op::Intrinsic(intrinsic), _) => intrinsic.signature().fits(self.module, &args, ty),
            (Op::Loop(..) | Op::Exit(_) | Op::Continue(_), _) => true,
            (
                Op::Block(_) | Op::LoopParam(..) | Op::Result(..) | Op::Discard | Op::Unreachable,
                [],
            ) => true,
            _ => return Err("it is generic, or has the wrong number of arguments"),
        };
        require(fits && is_type(&self.module.terms, ty), "its types do not fit")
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
