//! Expressions as values.

use super::emitter::Emitter;
use super::places::Access;
use super::stmts::LONGEST_NESTED_CHAIN;
use super::{Code, Lowerer};
use crate::base::{Name, Scalar};
use crate::front::check::{ExprId, ExprKind, StmtKind, Ty, Type, Update};
use crate::ir::{self, Op, Operands, Symbolic, Term, Value};

impl Lowerer<'_, '_> {
    pub(super) fn literal(&mut self, value: ExprId) -> Option<ir::Ty> {
        let ty = self.checked.ty(value);
        match (self.checked.expr(value).kind.clone(), self.checked.types()[ty]) {
            (ExprKind::Int(number), _) => {
                Some(self.module.terms.integer(self.checked.integer_scalar(ty)?, number))
            }
            (ExprKind::Float(number), Type::Scalar(scalar)) => {
                Some(self.module.terms.float(scalar, number))
            }
            _ => None,
        }
    }
}

impl Emitter<'_, '_, '_> {
    pub(super) fn value(&mut self, expr: ExprId) -> Value {
        let span = self.lowerer.checked.expr(expr).span;
        let outer = std::mem::replace(&mut self.lowerer.span, span);
        let value = self.evaluate(expr);
        self.lowerer.span = outer;
        value
    }

    pub(super) fn values(&mut self, all: &[ExprId]) -> Operands {
        let mut values = Operands::Empty;
        for &expr in all {
            values.push(self.value(expr));
        }
        values
    }

    fn evaluate(&mut self, expr: ExprId) -> Value {
        let (kind, ty) = (self.lowerer.checked.expr(expr).kind.clone(), self.type_of(expr));
        let (op, args) = match kind {
            ExprKind::Error | ExprKind::List(_) | ExprKind::Zero => return self.zero(ty),
            ExprKind::Int(_) | ExprKind::Float(_) => match self.lowerer.literal(expr) {
                Some(constant) => (Op::Constant(constant), Operands::Empty),
                None => return self.zero(ty),
            },
            ExprKind::Text(text) => {
                (Op::Constant(self.lowerer.module.terms.intern(Term::Text(text))), Operands::Empty)
            }
            ExprKind::Term(term) => return self.term_value(term, self.lowerer.checked.ty(expr)),
            ExprKind::Initializer(target, this) => {
                let callee = match self.lowerer.checked.decls().requirement_of(target.decl) {
                    Some(_) => self.lowerer.requirement(target),
                    None => match self.literal_body(Code::Body(target.decl)) {
                        Some(literal) => return self.value(literal),
                        None => self.lowerer.function_term(Code::Body(target.decl), target),
                    },
                };
                (Op::GenericCall(callee), self.values(this.as_slice()))
            }
            ExprKind::DefaultArgument(target, at) => match self
                .literal_body(Code::DefaultArgument(target.decl, at))
            {
                Some(literal) => return self.value(literal),
                None => (
                    Op::GenericCall(
                        self.lowerer.function_term(Code::DefaultArgument(target.decl, at), target),
                    ),
                    Operands::Empty,
                ),
            },
            ExprKind::Swizzle(vector, lanes)
                if matches!(
                    self.lowerer.checked.types()[self.lowerer.checked.ty(vector)],
                    Type::Vector(..)
                ) =>
            {
                let len = lanes.len() as u8;
                let lanes =
                    std::array::from_fn(|at| lanes.get(at).map_or(0, |&(lane, _)| lane as u8));
                (Op::Swizzle { lanes, len }, self.values(&[vector]))
            }
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Field(..)
            | ExprKind::BitField(..)
            | ExprKind::Element(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Contents(_)
            | ExprKind::Accessed(..) => {
                let place = self.place(expr, Access::Read);
                return self.read(&place);
            }
            ExprKind::Call(call) => return self.call(&call, ty),
            ExprKind::FunctionValue(target) => {
                (Op::Constant(self.lowerer.callee(target, false)), Operands::Empty)
            }
            ExprKind::CallValue(callee, args) => {
                (Op::CallValue, self.values(&[&[callee], &args[..]].concat()))
            }
            ExprKind::Construct(parts) => {
                let parts = self.values(&parts);
                for (index, &part) in parts.iter().enumerate() {
                    if self.is_precise_field(self.lowerer.checked.ty(expr), index) {
                        self.mark_precise(part);
                    }
                }
                (Op::Construct, parts)
            }
            ExprKind::Concat(packs) if packs.len() == 1 => return self.value(packs[0]),
            ExprKind::Concat(packs) => (Op::Concat, self.values(&packs)),
            ExprKind::Splat(a) => (Op::Splat, self.values(&[a])),
            ExprKind::Convert(a) if self.type_of(a) == ty => return self.value(a),
            ExprKind::Convert(a) => (Op::Convert, self.values(&[a])),
            ExprKind::Unary(op, a) => (Op::Unary(op), self.values(&[a])),
            ExprKind::Binary(op, a, b) => (Op::Binary(op), self.values(&[a, b])),
            ExprKind::Select(condition, a, b) => (Op::Select, self.values(&[condition, a, b])),
            ExprKind::Conditional(condition, a, b) => {
                return self.conditional(condition, [a, b], ty);
            }
            ExprKind::Assign(place, value) => {
                let is_precise = self.is_precise(place);
                return self.writing(place, |this, place| {
                    let value = this.value(value);
                    if is_precise {
                        this.mark_precise(value);
                    }
                    this.write(place, value);
                    value
                });
            }
            ExprKind::Update(update) => return self.update(update),
            ExprKind::Let(local, value, body) => {
                let value = self.value(value);
                self.bind(local, value);
                return self.value(body);
            }
            ExprKind::Sequence(first, second) => return self.values(&[first, second])[1],
            ExprKind::Wrap(inner) => {
                let checked = &self.lowerer.checked;
                let witness = self.lowerer.witness(checked.ty(inner), checked.ty(expr));
                (Op::Wrap(witness), self.values(&[inner]))
            }
            ExprKind::Open(inner) => (self.open(expr), self.values(&[inner])),
            ExprKind::Expand(pattern, over) => {
                return self.expand(over, ty, |this| this.value(pattern));
            }
            ExprKind::Pick(part, pack) => (Op::Pick(part), self.values(&[pack])),
            ExprKind::Each(pack) => (Op::Each, self.values(&[pack])),
        };
        self.emit(op, &args, ty)
    }

    pub(super) fn open(&self, expr: ExprId) -> Op {
        match self.lowerer.checked.types()[self.lowerer.checked.ty(expr)] {
            Type::Opened(slot, _) => Op::Open { slot },
            _ => Op::Convert,
        }
    }

    /// The expression, if all that the code does is to return a number.
    fn literal_body(&mut self, code: Code) -> Option<ExprId> {
        let checked = &mut *self.lowerer.checked;
        let body = match code {
            Code::Body(decl) if checked.decls().is_extern(decl) => return None,
            Code::Body(decl) => checked.body(decl)?,
            Code::DefaultArgument(decl, at) => checked.default_argument(decl, at),
        };
        let StmtKind::Return(Some(value)) = body.code.kind else { return None };
        let is_number = matches!(checked.expr(value).kind, ExprKind::Int(_) | ExprKind::Float(_));
        if is_number && checked.types().is_closed(checked.ty(value)) { Some(value) } else { None }
    }

    pub(super) fn term_value(&mut self, term: Ty, ty: Ty) -> Value {
        let lowered = self.term(ty);
        if self.lowerer.checked.is_pack(term) {
            let term_element = self.lowerer.checked.each(term);
            let element = self.lowerer.checked.each(ty);
            return self.expand(term, lowered, |this| this.term_value(term_element, element));
        }
        let scalar = self.lowerer.checked.integer_scalar(ty);
        let constant = self.lowerer.constant(term, scalar.unwrap_or(Scalar::I64));
        if scalar.is_some() {
            return self.emit(Op::Constant(constant), &[], lowered);
        }
        let wide = self.emit(Op::Constant(constant), &[], ir::Ty::scalar(Scalar::I64));
        self.emit(Op::Convert, &[wide], lowered)
    }

    fn expand(&mut self, over: Ty, ty: ir::Ty, pattern: impl FnOnce(&mut Self) -> Value) -> Value {
        let (over, body) = (self.term(over), self.new_region());
        self.inside(body, |this| {
            let value = pattern(this);
            // The result is that of the region's last instruction.
            if ty != ir::Ty::VOID && this.function.regions[body].last() != Some(&value) {
                let copy = this.variable_with(Name::EMPTY, value);
                this.load(copy);
            }
        });
        self.emit(Op::Expand { over, body }, &[], ty)
    }

    fn conditional(&mut self, condition: ExprId, sides: [ExprId; 2], ty: ir::Ty) -> Value {
        let condition = self.value(condition);
        let is_number =
            !matches!(self.lowerer.module.terms[ty], Term::Symbolic(Symbolic::Existential { .. }))
                && self.lowerer.module.terms.scalar_of(ty).is_some();
        if is_number && sides.iter().all(|&side| self.is_harmless(side, 0)) {
            let [a, b] = sides.map(|side| self.value(side));
            return self.emit(Op::Select, &[condition, a, b], ty);
        }
        let result = if ty != ir::Ty::VOID { Some(self.variable(Name::EMPTY, ty)) } else { None };
        let give = |this: &mut Self, side| {
            let value = this.value(side);
            if let Some(result) = result {
                this.store(result, value);
            }
        };
        // In `a ? x : b ? y : z`, each further condition continues the chain.
        let (mut arms, mut otherwise) = (Vec::new(), sides[1]);
        while let ExprKind::Conditional(condition, then, next) =
            self.lowerer.checked.expr(otherwise).kind
        {
            arms.push((condition, then));
            otherwise = next;
        }
        let (if_true, if_false) = self.branch(condition);
        self.inside(if_true, |this| give(this, sides[0]));
        self.inside(if_false, |this| {
            if arms.len() > LONGEST_NESTED_CHAIN {
                this.flat_chain(&arms, Some(otherwise), give);
            } else {
                give(this, sides[1]);
            }
        });
        result.map_or(condition, |result| self.load(result))
    }

    /// Whether an expression is cheap, and safe to evaluate when its value is not wanted.
    fn is_harmless(&self, expr: ExprId, depth: u32) -> bool {
        use crate::base::BinaryOp::{Divide, Remainder};
        let checked = &self.lowerer.checked;
        match checked.expr(expr).kind {
            ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::Local(_) => true,
            _ if depth == 3 => false,
            ExprKind::Binary(Divide | Remainder, ..) => false,
            ExprKind::Binary(_, a, b) => {
                self.is_harmless(a, depth + 1) && self.is_harmless(b, depth + 1)
            }
            ExprKind::Element(a, index) if matches!(checked.expr(index).kind, ExprKind::Int(_)) => {
                matches!(self.lowerer.checked.types()[checked.expr(a).ty], Type::Vector(_, len) if self.lowerer.checked.types().is_closed(len))
                    && self.is_harmless(a, depth + 1)
            }
            ExprKind::Unary(_, a)
            | ExprKind::Convert(a)
            | ExprKind::Splat(a)
            | ExprKind::Swizzle(a, _)
            | ExprKind::Field(a, _) => self.is_harmless(a, depth + 1),
            _ => false,
        }
    }

    fn update(&mut self, update: Update) -> Value {
        self.writing(update.place, |this, place| {
            let operand = this.value(update.operand);
            this.bind(update.held, operand);
            let old = this.read(place);
            this.bind(update.old, old);
            let new = this.value(update.new);
            if this.is_precise(update.place) {
                this.mark_precise(new);
            }
            this.write(place, new);
            if update.yields_old { old } else { new }
        })
    }
}
