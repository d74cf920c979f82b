//! Building structs, arrays, vectors and matrices, and taking them apart.

use super::evaluator::Evaluator;
use super::tables::SMALL_ARRAY;
use crate::ir::{Op, Operands, ShortList, Term, Ty, Value};

impl Evaluator<'_> {
    /// A field, or an element or row at an index that is in range.
    pub fn part(&mut self, whole: Value, index: u32) -> Value {
        let (inst, term) = (self.b.inst(whole), self.term_of_type(whole));
        let whole_type = inst.ty;
        if self.tables.is_flattening
            && self.is_summed_with_whole(whole_type, index)
            && self.as_constant(whole).is_none()
        {
            let ty = self.b.module.part_type(whole_type, index);
            return self.reuse_or_emit(Op::Field(index), &[whole], ty, self.current_call, false);
        }
        match (&inst.op, term) {
            (Op::Construct, Term::Vector(..)) => return self.lane_of_construct(whole, index),
            (Op::Construct, _) => return inst.args[index as usize],
            (Op::Splat, Term::Vector(..) | Term::Array(..)) => return inst.args[0],
            (&Op::Swizzle { lanes, .. }, _) => {
                return self.part(inst.args[0], lanes[index as usize] as u32);
            }
            _ => {}
        }
        let ty = self.b.module.part_type(whole_type, index);
        match (&self.b.inst(whole).op, term) {
            (&Op::Constant(constant), _) => {
                let part = self.b.module.constant_part(constant, index);
                self.constant(part, ty)
            }
            (Op::Splat, _) => self.splat(ty, self.b.inst(whole).args[0]),
            (Op::Load, Term::Struct(..) | Term::Array(..) | Term::RuntimeArray(_)) => {
                self.narrow_load(whole, index, ty)
            }
            (_, Term::Struct(..)) => self.pure(Op::Field(index), &[whole], ty),
            _ => {
                let index = self.uint(index);
                self.pure(Op::Element, &[whole, index], ty)
            }
        }
    }

    /// Whether the derivatives of this field are added by the struct's own `dadd`. Each call must
    /// then read it with an instruction of its own, since the derivatives of two uses of one float
    /// meet in a plain sum. Within one call they do so in slangc too.
    pub fn is_summed_with_whole(&self, ty: Ty, index: u32) -> bool {
        let module = &*self.b.module;
        if !module.is_differentiated_whole(ty) {
            return false;
        }
        let field = &module.fields(ty)[index as usize];
        field.derivative.is_some() && module.carries_derivative(field.ty)
    }

    fn lane_of_construct(&mut self, vector: Value, mut lane: u32) -> Value {
        for at in 0.. {
            let piece = self.b.inst(vector).args[at];
            match self.term_of_type(piece) {
                Term::Vector(_, len) if lane < len => return self.part(piece, lane),
                Term::Vector(_, len) => lane -= len,
                _ if lane == 0 => return piece,
                _ => lane -= 1,
            }
        }
        unreachable!("the lane is in range")
    }

    pub fn parts(&mut self, whole: Value) -> Operands {
        let inst = self.b.inst(whole);
        let count = self.b.module.part_count(inst.ty).expect("the type has parts");
        let mut parts = match inst.op {
            _ if self.tables.is_flattening && self.b.module.is_differentiated_whole(inst.ty) => {
                Operands::Empty
            }
            Op::Construct if !matches!(self.term_of_type(whole), Term::Vector(..)) => {
                inst.args.clone()
            }
            _ => Operands::Empty,
        };
        self.spend(count as usize / 16);
        for index in parts.len() as u32..count {
            parts.push(self.part(whole, index));
        }
        parts
    }

    /// `whole` with another value at the end of a path of fields and indices.
    pub fn with_part_at(&mut self, whole: Value, path: &[u32], value: Value) -> Value {
        let Some((&index, rest)) = path.split_first() else { return value };
        let mut parts = self.parts(whole);
        parts[index as usize] = self.with_part_at(parts[index as usize], rest, value);
        self.construct(self.b.ty(whole), parts)
    }

    pub fn element(&mut self, whole: Value, index: Value) -> Value {
        let whole_type = self.b.ty(whole);
        let count = self.b.module.terms.element_count(whole_type).unwrap_or(u32::MAX);
        let known = if count == 1 { Some(0) } else { self.clamped_index(index, count) };
        if let Some(index) = known
            && count > 0
        {
            return self.part(whole, index);
        }
        let ty = self.b.module.part_type(whole_type, 0);
        let constant = self.as_constant(whole).map(|constant| self.b.module.terms[constant]);
        if count == 0 || matches!(constant, Some(Term::Zero(_))) {
            return self.zero(ty);
        }
        if self.b.inst(whole).op == Op::Splat {
            return self.part(whole, 0);
        }
        if matches!(self.term_of_type(whole), Term::Array(..) | Term::RuntimeArray(_))
            && constant.is_none()
            && (self.is_current_load(whole) || !self.contents(ty).opaque)
        {
            let address = self.address_of_array(whole);
            return self.load_element(address, index, ty);
        }
        self.pure(Op::Element, &[whole, index], ty)
    }

    pub fn construct(&mut self, ty: Ty, mut parts: Operands) -> Value {
        let term = self.b.module.terms[ty];
        if let [only] = *parts
            && self.b.ty(only) == ty
        {
            return only;
        }
        if let Some(whole) = self.reassembled(ty, &parts) {
            return whole;
        }
        if !parts.iter().all(|&part| self.as_constant(part).is_some()) {
            return self.pure(Op::Construct, &parts, ty);
        }
        if let Term::Vector(..) = term {
            for piece in std::mem::take(&mut parts) {
                match self.term_of_type(piece) {
                    Term::Vector(..) => parts.extend(self.parts(piece)),
                    _ => parts.push(piece),
                }
            }
        }
        let parts: ShortList<Ty> =
            parts.iter().filter_map(|&part| self.as_constant(part)).collect();
        let constant = self.b.module.terms.composite(ty, &parts);
        self.constant(constant, ty)
    }

    /// The value whose parts these are, in order.
    fn reassembled(&self, ty: Ty, parts: &[Value]) -> Option<Value> {
        let mut whole = None;
        for (&part, position) in parts.iter().zip(0..) {
            let inst = self.b.inst(part);
            let index = match inst.op {
                Op::Field(index) => index as i64,
                Op::Element => self.as_integer(inst.args[1])?,
                _ => return None,
            };
            if index != position || *whole.get_or_insert(inst.args[0]) != inst.args[0] {
                return None;
            }
        }
        whole.filter(|&whole| self.b.ty(whole) == ty)
    }

    pub fn splat(&mut self, ty: Ty, element: Value) -> Value {
        if self.b.ty(element) == ty {
            return element;
        }
        let count = self.b.module.terms.element_count(ty).expect("the type has elements");
        match self.as_constant(element) {
            Some(constant) if self.b.module.terms.is_zero(constant) => self.zero(ty),
            Some(_) if count <= SMALL_ARRAY => {
                let part = self.b.module.part_type(ty, 0);
                let part = self.splat(part, element);
                self.construct(ty, (0..count).map(|_| part).collect())
            }
            _ => self.pure(Op::Splat, &[element], ty),
        }
    }

    pub fn swizzle(&mut self, vector: Value, mut lanes: [u8; 4], len: u8, ty: Ty) -> Value {
        let inst = self.b.inst(vector);
        let used = &lanes[..len as usize];
        if inst.ty == ty && used == &[0, 1, 2, 3][..used.len()] {
            return vector;
        }
        match inst.op {
            Op::Swizzle { lanes: inner, .. } => {
                self.swizzle(inst.args[0], lanes.map(|lane| inner[lane as usize % 4]), len, ty)
            }
            Op::Splat => self.splat(ty, inst.args[0]),
            Op::Constant(_) | Op::Construct => {
                let parts = used.iter().map(|&lane| self.part(vector, lane as u32)).collect();
                self.construct(ty, parts)
            }
            _ => {
                lanes[len as usize..].fill(0);
                self.pure(Op::Swizzle { lanes, len }, &[vector], ty)
            }
        }
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        if then == otherwise {
            return then;
        }
        if let Some(known) = self.uniform_lane(condition) {
            return if known != 0 { then } else { otherwise };
        }
        let ty = self.b.ty(then);
        let is_choice = self.b.ty(condition) == Ty::BOOL;
        let term = self.b.module.terms[ty];
        let by_parts = match term {
            Term::Resource(_) if self.as_constant(then).is_some() => return otherwise,
            Term::Resource(_) if self.as_constant(otherwise).is_some() => return then,
            Term::Scalar(_) if ty == Ty::BOOL => {
                match (self.as_integer(then), self.as_integer(otherwise)) {
                    (Some(1), Some(0)) => return condition,
                    (Some(0), Some(1)) => return self.unary(crate::base::UnaryOp::Not, condition),
                    _ => false,
                }
            }
            Term::Struct(..) => !self.b.module.is_differentiated_whole(ty),
            Term::Array(_, len) => len <= SMALL_ARRAY && self.contents(ty).opaque,
            _ => self.as_constant(condition).is_some(),
        };
        if !by_parts {
            return self.pure(Op::Select, &[condition, then, otherwise], ty);
        }
        let mut parts = self.parts(then);
        for (part, index) in parts.iter_mut().zip(0..) {
            let condition = if is_choice { condition } else { self.part(condition, index) };
            let otherwise = self.part(otherwise, index);
            *part = self.select(condition, *part, otherwise);
        }
        self.construct(ty, parts)
    }
}
