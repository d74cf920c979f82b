//! Integer terms in normal form: sums of products of whatever does not fold.

use super::{DeclRef, Operation, Ty, Type};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::reflect::Layout;
use crate::base::{BinaryOp, Map, UnaryOp};
use crate::front::check::{Builtin, Checker, Kind};
use crate::ir::LayoutRule;
use crate::ir::layout::Footprint;

/// Sorted factors, and their coefficient.
type Monomial = (Vec<Ty>, i64);

impl Checker<'_> {
    pub fn apply(&mut self, operation: Operation, operands: &[Ty]) -> Ty {
        if operands.contains(&Ty::ERROR) {
            return Ty::ERROR;
        }
        if let Some(value) = self.evaluate(operation, operands) {
            return self.types.int(value);
        }
        match (operation, operands) {
            (Operation::Binary(BinaryOp::Add, _), _) => self.sum(operands),
            (Operation::Binary(BinaryOp::Multiply, _), _) => self.product(1, operands),
            (Operation::Unary(UnaryOp::Negate, _), _) => self.product(-1, operands),
            (Operation::Binary(BinaryOp::Subtract, _), &[a, b]) => {
                let negated = self.product(-1, &[b]);
                self.sum(&[a, negated])
            }
            // Terms are untyped, and each operation converts its operands.
            (Operation::Convert(to), &[a]) if to.is_integer() && to.size() >= 4 => a,
            (Operation::Select, &[condition, a, b]) if self.types.as_int(condition).is_some() => {
                if self.types.as_int(condition) == Some(0) {
                    b
                } else {
                    a
                }
            }
            _ => {
                let operands = self.types.list(operands);
                self.types.intern(Type::Apply(operation, operands))
            }
        }
    }

    fn evaluate(&mut self, operation: Operation, operands: &[Ty]) -> Option<i64> {
        let int = |at: usize| self.types.as_int(operands[at]);
        match operation {
            Operation::Unary(op, scalar) => Some(op.on_integer(scalar, scalar.wrap(int(0)?))),
            Operation::Binary(op, scalar) => {
                op.on_integers(scalar, scalar.wrap(int(0)?), scalar.wrap(int(1)?))
            }
            Operation::Convert(scalar) => Some(scalar.wrap(int(0)?)),
            Operation::Select => None,
            Operation::CountOf => Some(self.pack_elements(operands[0])?.len() as i64),
            Operation::SameType if operands[0] == operands[1] => Some(1),
            Operation::SameType => operands.iter().all(|&ty| self.types.is_closed(ty)).then_some(0),
            Operation::Conforms if !self.types.is_closed(operands[0]) => None,
            Operation::Conforms => Some(self.witness(operands[0], operands[1]).is_some() as i64),
            Operation::SizeOf | Operation::AlignOf => {
                let (Builtin::Layout(LayoutRule::Scalar), _) = self.as_builtin(operands[1])? else {
                    return None;
                };
                let Footprint { size, alignment } =
                    self.footprint(operands[0], 0, &mut Map::default())?;
                Some(if operation == Operation::SizeOf { size } else { alignment }.into())
            }
        }
    }

    /// The room that a plain type takes under scalar layout. Other questions wait for the IR.
    /// As in slangc, a `bool` is one byte here and four there.
    fn footprint(
        &mut self,
        ty: Ty,
        depth: u16,
        known: &mut Map<Ty, Footprint>,
    ) -> Option<Footprint> {
        const RULE: Layout = Layout::Scalar;
        let length = |this: &Self, len| u32::try_from(this.types.as_int(len)?).ok();
        let depth = depth.checked_add(1).filter(|&depth| depth < limits::TYPE_DEPTH)?;
        match self.types[ty] {
            Type::Scalar(crate::base::Scalar::Bool) => Some(Footprint { size: 1, alignment: 1 }),
            Type::Scalar(scalar) => Some(Footprint::scalar(scalar)),
            Type::Vector(element, len) | Type::Array(element, len) => {
                Some(self.footprint(element, depth, known)?.array(RULE, length(self, len)?))
            }
            Type::Matrix(element, rows, columns) => {
                let count = length(self, rows)?.checked_mul(length(self, columns)?)?;
                Some(self.footprint(element, depth, known)?.array(RULE, count))
            }
            Type::Named(it) => match (self.decls[it.decl].kind, self.decls[it.decl].builtin) {
                (Kind::Enum, _) => Some(Footprint::scalar(self.enum_scalar(it.decl))),
                _ if known.contains_key(&ty) => Some(known[&ty]),
                (Kind::Struct, None) => {
                    let mut whole = Footprint::EMPTY;
                    for field in self.fields(it.decl).iter() {
                        let ty = self.subst(field.ty, it.args);
                        whole.push(self.footprint(ty, depth, known)?);
                    }
                    Some(*known.entry(ty).or_insert(whole.finish(RULE)))
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn sum(&mut self, terms: &[Ty]) -> Ty {
        let monomials = terms.iter().flat_map(|&term| self.monomials(term)).collect();
        self.polynomial(monomials)
    }

    pub(super) fn product(&mut self, coefficient: i64, factors: &[Ty]) -> Ty {
        let mut monomials = vec![(Vec::new(), coefficient)];
        for &factor in factors {
            let mut next = Vec::new();
            for (right, b) in self.monomials(factor) {
                for (left, a) in &monomials {
                    let mut factors = [&left[..], &right].concat();
                    factors.sort();
                    next.push((factors, a.wrapping_mul(b)));
                }
            }
            monomials = next;
        }
        self.polynomial(monomials)
    }

    pub fn monomials(&self, term: Ty) -> Vec<Monomial> {
        match self.types[term] {
            Type::Int(value) => vec![(Vec::new(), value)],
            Type::Product(coefficient, factors) => {
                vec![(self.types[factors].to_vec(), coefficient)]
            }
            Type::Sum(terms) => {
                self.types[terms].iter().flat_map(|&it| self.monomials(it)).collect()
            }
            _ => vec![(vec![term], 1)],
        }
    }

    fn polynomial(&mut self, mut monomials: Vec<Monomial>) -> Ty {
        monomials.sort();
        monomials.dedup_by(|next, kept| {
            let is_alike = next.0 == kept.0;
            if is_alike {
                kept.1 = kept.1.wrapping_add(next.1);
            }
            is_alike
        });
        monomials.retain(|it| it.1 != 0);
        if monomials.iter().map(|it| 1 + it.0.len()).sum::<usize>() > limits::POLYNOMIAL_TERMS {
            self.types.overflowed = true;
            return Ty::ERROR;
        }
        let mut terms = Vec::new();
        for (factors, coefficient) in monomials {
            terms.push(match (&factors[..], coefficient) {
                ([], _) => self.types.int(coefficient),
                (&[only], 1) => only,
                _ => {
                    let factors = self.types.list(&factors);
                    self.types.intern(Type::Product(coefficient, factors))
                }
            });
        }
        match terms[..] {
            [] => self.types.int(0),
            [only] => only,
            _ => {
                let terms = self.types.list(&terms);
                self.types.intern(Type::Sum(terms))
            }
        }
    }

    /// The value of a recursive constant, which unfolds once its arguments are known.
    pub fn deferred(&mut self, constant: DeclRef) -> Ty {
        let term = self.types.intern(Type::Deferred(constant));
        if !self.types.is_closed(term) || self.decls[constant.decl].value.is_running() {
            return term;
        }
        if let Some(&known) = self.index.unfolded.get(&constant) {
            return known;
        }
        if self.is_too_deep(constant.decl) {
            return Ty::ERROR;
        }
        self.depth += 1;
        let value = match self.constant_value(constant.decl) {
            Some(value) => self.subst(value, constant.args),
            None => {
                let message = format!("`{}` is not a constant", self.name(constant.decl));
                self.error(Code::NotConstant, self.decls[constant.decl].span, message);
                Ty::ERROR
            }
        };
        self.depth -= 1;
        self.index.unfolded.insert(constant, value);
        value
    }
}
