//! Integer terms in normal form: sums of products of whatever does not fold.

use super::{DeclRef, Operation, Ty, Type, substitute};
use crate::base::diagnostic::Code;
use crate::base::reflect::Layout;
use crate::base::{BinaryOp, Map, Scalar, UnaryOp, limits};
use crate::front::check::decls::Storage;
use crate::front::check::{Builtin, Database, Kind, Types, decls, generics};
use crate::ir::LayoutRule;
use crate::ir::layout::Footprint;

/// Sorted factors, and their coefficient.
type Monomial = (Vec<Ty>, i64);

impl Types {
    pub fn sum(&mut self, terms: &[Ty]) -> Ty {
        let monomials = terms.iter().flat_map(|&term| self.monomials(term)).collect();
        self.polynomial(monomials)
    }

    pub fn product(&mut self, coefficient: i64, factors: &[Ty]) -> Ty {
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
        match self[term] {
            Type::Int(value) => vec![(Vec::new(), value)],
            Type::Product(coefficient, factors) => {
                vec![(self[factors].to_vec(), coefficient)]
            }
            Type::Sum(terms) => {
                self[terms].iter().flat_map(|&summand| self.monomials(summand)).collect()
            }
            _ => vec![(vec![term], 1)],
        }
    }

    fn polynomial(&mut self, mut monomials: Vec<Monomial>) -> Ty {
        monomials.sort();
        monomials.dedup_by(|(factors, coefficient), (kept_factors, total)| {
            let is_alike = factors == kept_factors;
            if is_alike {
                *total = total.wrapping_add(*coefficient);
            }
            is_alike
        });
        monomials.retain(|&(_, coefficient)| coefficient != 0);
        if monomials.iter().map(|(factors, _)| 1 + factors.len()).sum::<usize>()
            > limits::POLYNOMIAL_TERMS
        {
            self.overflowed = true;
            return Ty::ERROR;
        }
        let mut terms = Vec::new();
        for (factors, coefficient) in monomials {
            terms.push(match (&factors[..], coefficient) {
                ([], _) => self.int(coefficient),
                (&[only], 1) => only,
                _ => {
                    let factors = self.list(&factors);
                    self.intern(Type::Product(coefficient, factors))
                }
            });
        }
        match terms[..] {
            [] => self.int(0),
            [only] => only,
            _ => {
                let terms = self.list(&terms);
                self.intern(Type::Sum(terms))
            }
        }
    }
}

pub fn apply(db: &mut Database, operation: Operation, operands: &[Ty]) -> Ty {
    if operands.contains(&Ty::ERROR) {
        return Ty::ERROR;
    }
    if let Some(value) = evaluate(db, operation, operands) {
        return db.types.int(value);
    }
    match (operation, operands) {
        (Operation::Binary(BinaryOp::Add, _), _) => db.types.sum(operands),
        (Operation::Binary(BinaryOp::Multiply, _), _) => db.types.product(1, operands),
        (Operation::Unary(UnaryOp::Negate, _), _) => db.types.product(-1, operands),
        (Operation::Binary(BinaryOp::Subtract, _), &[a, b]) => {
            let negated = db.types.product(-1, &[b]);
            db.types.sum(&[a, negated])
        }
        // Terms are untyped, and each operation converts its operands.
        (Operation::Convert(to), &[a]) if to.is_integer() && to.size() >= 4 => a,
        (Operation::Select, &[condition, a, b]) if db.types.as_int(condition).is_some() => {
            if db.types.as_int(condition) == Some(0) { b } else { a }
        }
        _ => {
            let operands = db.types.list(operands);
            db.types.intern(Type::Apply(operation, operands))
        }
    }
}

fn evaluate(db: &mut Database, operation: Operation, operands: &[Ty]) -> Option<i64> {
    let int = |at: usize| db.types.as_int(operands[at]);
    match operation {
        Operation::Unary(op, scalar) => Some(op.on_integer(scalar, scalar.wrap(int(0)?))),
        Operation::Binary(op, scalar) => {
            op.on_integers(scalar, scalar.wrap(int(0)?), scalar.wrap(int(1)?))
        }
        Operation::Convert(scalar) => Some(scalar.wrap(int(0)?)),
        Operation::Select => None,
        Operation::CountOf => Some(operands[0].pack_elements(db)?.len() as i64),
        Operation::SameType if operands[0] == operands[1] => Some(1),
        Operation::SameType => {
            if operands.iter().all(|&ty| db.types.is_closed(ty)) {
                Some(0)
            } else {
                None
            }
        }
        Operation::Conforms if !db.types.is_closed(operands[0]) => None,
        Operation::Conforms => {
            Some(generics::witness(db, operands[0], operands[1]).is_some() as i64)
        }
        Operation::SizeOf | Operation::AlignOf => {
            let (Builtin::Layout(LayoutRule::Scalar), _) = operands[1].as_builtin(db)? else {
                return None;
            };
            let Footprint { size, alignment } = footprint(db, operands[0], 0, &mut Map::default())?;
            Some(if operation == Operation::SizeOf { size } else { alignment }.into())
        }
    }
}

/// The room that a plain type takes under scalar layout. Other questions wait for the IR.
/// As in slangc, a `bool` is one byte here and four there.
fn footprint(
    db: &mut Database,
    ty: Ty,
    depth: u16,
    known: &mut Map<Ty, Footprint>,
) -> Option<Footprint> {
    const RULE: Layout = Layout::Scalar;
    let length = |db: &Database, len| u32::try_from(db.types.as_int(len)?).ok();
    let depth = depth.checked_add(1).filter(|&depth| depth < limits::TYPE_DEPTH)?;
    match db.types[ty] {
        Type::Scalar(Scalar::Bool) => Some(Footprint { size: 1, alignment: 1 }),
        Type::Scalar(scalar) => Some(Footprint::scalar(scalar)),
        Type::Vector(element, len) | Type::Array(element, len) => {
            Some(footprint(db, element, depth, known)?.array(RULE, length(db, len)?))
        }
        Type::Matrix(element, rows, columns) => {
            let count = length(db, rows)?.checked_mul(length(db, columns)?)?;
            Some(footprint(db, element, depth, known)?.array(RULE, count))
        }
        Type::Named(named) => match (db.decls[named.decl].kind, db.decls[named.decl].builtin) {
            (Kind::Enum, _) => Some(Footprint::scalar(decls::enum_scalar(db, named.decl))),
            _ if known.contains_key(&ty) => Some(known[&ty]),
            (Kind::Struct, None) => {
                let mut whole = Footprint::EMPTY;
                for field in db.fields(named.decl).iter() {
                    let ty = substitute::subst(db, field.ty, named.args);
                    whole.push(footprint(db, ty, depth, known)?);
                }
                Some(*known.entry(ty).or_insert(whole.finish(RULE)))
            }
            _ => None,
        },
        _ => None,
    }
}

/// The value of a recursive constant, which unfolds once its arguments are known.
pub(super) fn deferred(db: &mut Database, constant: DeclRef) -> Ty {
    let term = db.types.intern(Type::Deferred(constant));
    let is_specialized = db.decls[constant.decl].kind == Kind::Variable(Storage::Specialization);
    if is_specialized || !db.types.is_closed(term) || db.decls[constant.decl].value.is_running() {
        return term;
    }
    if let Some(&known) = db.unfolded.get(&constant) {
        return known;
    }
    if db.is_too_deep(constant.decl) {
        return Ty::ERROR;
    }
    db.depth += 1;
    let value = match db.constant_value(constant.decl) {
        Some(value) => substitute::subst(db, value, constant.args),
        None => {
            let message = format!("`{}` is not a constant", db.name(constant.decl));
            db.error(Code::NotConstant, db.decls[constant.decl].span, message);
            Ty::ERROR
        }
    };
    db.depth -= 1;
    db.unfolded.insert(constant, value);
    value
}
