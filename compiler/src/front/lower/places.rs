//! Expressions as places. The indices in a place are evaluated once, however often it is accessed.

use super::emitter::Emitter;
use crate::base::diagnostic::Code;
use crate::base::{BinaryOp, Name, Scalar};
use crate::front::check::{Bits, DeclRef, ExprId, ExprKind, Type};
use crate::front::syntax::ast::AccessorKind;
use crate::ir::{self, Op, Value};

#[derive(Clone)]
pub(super) enum Place {
    Address(Value),
    /// No place at all: it can only be read.
    Value(Value),
    /// A vector, tuple or pack whose parts lie elsewhere.
    Gathered {
        parts: Vec<(Place, ir::Ty)>,
        is_vector: bool,
        ty: ir::Ty,
    },
    Bits {
        word: Box<Place>,
        bits: Bits,
        scalars: (Scalar, Scalar),
    },
    /// An integer place, seen with the other sign.
    Converted {
        inner: Box<Place>,
        from: ir::Ty,
        to: ir::Ty,
    },
    /// A property or subscript, with its receiver's place and its indices.
    Accessed {
        target: DeclRef,
        receiver: Option<Box<Place>>,
        indices: Vec<Value>,
        ty: ir::Ty,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
}

/// A field by its number, or an element by its index.
#[derive(Clone, Copy)]
enum Selector {
    Field(u32),
    Element(Value),
}

impl Emitter<'_, '_, '_> {
    /// Hands `change` the place, then stores back the temporaries that reaching it took.
    pub(super) fn writing(
        &mut self,
        expr: ExprId,
        change: impl FnOnce(&mut Self, &Place) -> Value,
    ) -> Value {
        let pending = self.write_backs.len();
        let place = self.place(expr, Access::Write);
        let value = change(self, &place);
        self.write_back(pending);
        value
    }

    pub(super) fn write_back(&mut self, keep: usize) {
        for (place, temporary) in self.write_backs.split_off(keep).into_iter().rev() {
            let value = self.load(temporary);
            self.write(&place, value);
        }
    }

    pub(super) fn global(&mut self, target: DeclRef, ty: ir::Ty) -> Value {
        self.require_capability_of(target.decl);
        let global = self.lowerer.global_id(target.decl);
        let args = self.lowerer.arguments(target);
        let ty = self.pointer(ty);
        self.emit(Op::Global(global, args), &[], ty)
    }

    pub(super) fn place(&mut self, expr: ExprId, access: Access) -> Place {
        let kind = self.lowerer.checked.expr(expr).kind.clone();
        if let ExprKind::Local(local) = kind {
            return self.locals[&local].clone();
        }
        let ty = self.type_of(expr);
        match kind {
            ExprKind::Global(target) => Place::Address(self.global(target, ty)),
            ExprKind::Contents(buffer) => {
                let (buffer, ty) = (self.value(buffer), self.pointer(ty));
                Place::Address(self.emit(Op::Contents, &[buffer], ty))
            }
            ExprKind::Field(whole, at) => {
                let whole = self.whole(whole, access);
                self.select(&whole, Selector::Field(at), ty)
            }
            ExprKind::Element(whole, index) => {
                let (whole, index) = (self.whole(whole, access), self.value(index));
                self.select(&whole, Selector::Element(index), ty)
            }
            ExprKind::Swizzle(whole, lanes)
                if access == Access::Write || !self.is_vector(whole) =>
            {
                self.swizzle(whole, &lanes, access, ty)
            }
            ExprKind::BitField(word, bits) => {
                let checked = &mut *self.lowerer.checked;
                let [stored, seen] = [word, expr]
                    .map(|side| checked.integer_scalar(checked.ty(side)).unwrap_or(Scalar::U32));
                Place::Bits {
                    word: Box::new(self.place(word, access)),
                    bits,
                    scalars: (stored, seen),
                }
            }
            ExprKind::Accessed(target, args) => self.accessed(target, &args, access, ty),
            _ if access == Access::Read => Place::Value(self.value(expr)),
            ExprKind::Open(inner) => {
                let (address, ty) = (self.address_of(inner), self.pointer(ty));
                Place::Address(self.emit(self.open(expr), &[address], ty))
            }
            ExprKind::Convert(inner) => Place::Converted {
                from: self.type_of(inner),
                inner: Box::new(self.place(inner, access)),
                to: ty,
            },
            ExprKind::Construct(parts)
                if self.lowerer.checked.is_pack(self.lowerer.checked.ty(expr)) =>
            {
                let parts = parts
                    .iter()
                    .map(|&part| (self.place(part, access), self.type_of(part)))
                    .collect();
                Place::Gathered { parts, is_vector: false, ty }
            }
            ExprKind::Each(_) | ExprKind::Concat(_) => {
                self.lowerer.checked.error(
                    Code::Unsupported,
                    self.lowerer.span,
                    "writing to the elements of a pack is not supported",
                );
                Place::Value(self.value(expr))
            }
            _ => Place::Value(self.value(expr)),
        }
    }

    fn is_vector(&self, expr: ExprId) -> bool {
        matches!(self.lowerer.checked.types()[self.lowerer.checked.ty(expr)], Type::Vector(..))
    }

    /// A place whose parts can be selected: an address or a value.
    fn whole(&mut self, expr: ExprId, access: Access) -> Place {
        match self.place(expr, access) {
            place @ (Place::Address(_) | Place::Value(_)) => place,
            place if access == Access::Read => Place::Value(self.read(&place)),
            place => Place::Address(self.address(place)),
        }
    }

    fn select(&mut self, whole: &Place, selector: Selector, ty: ir::Ty) -> Place {
        let (base, is_address) = match *whole {
            Place::Address(address) => (address, true),
            _ => (self.read(whole), false),
        };
        let (op, args) = match selector {
            Selector::Field(at) => {
                (if is_address { Op::FieldAddress(at) } else { Op::Field(at) }, vec![base])
            }
            Selector::Element(index) => {
                (if is_address { Op::ElementAddress } else { Op::Element }, vec![base, index])
            }
        };
        if !is_address {
            return Place::Value(self.emit(op, &args, ty));
        }
        let ty = self.pointer(ty);
        Place::Address(self.emit(op, &args, ty))
    }

    fn element(&mut self, whole: &Place, at: u32, ty: ir::Ty) -> Place {
        let index = self.integer(Scalar::I32, at.into());
        self.select(whole, Selector::Element(index), ty)
    }

    /// Each component is stored on its own, since other threads may write the rest.
    fn swizzle(&mut self, expr: ExprId, lanes: &[(u32, u32)], access: Access, ty: ir::Ty) -> Place {
        let (whole, source) = (self.whole(expr, access), self.lowerer.checked.ty(expr));
        let mut parts = Vec::new();
        for &(first, second) in lanes {
            parts.push(
                match (
                    self.lowerer.checked.types()[source],
                    self.lowerer.checked.elements_of(source),
                ) {
                    (Type::Matrix(scalar, ..), Some((row, _))) => {
                        let (row, scalar) = (self.term(row), self.term(scalar));
                        let row = self.element(&whole, first, row);
                        (self.element(&row, second, scalar), scalar)
                    }
                    (_, Some((scalar, _))) => {
                        let scalar = self.term(scalar);
                        (self.element(&whole, first, scalar), scalar)
                    }
                    _ => {
                        let types = self.lowerer.checked.types();
                        let element =
                            self.term(types.parts(types.parts(source)[0])[first as usize]);
                        (self.select(&whole, Selector::Field(first), element), element)
                    }
                },
            );
        }
        Place::Gathered {
            parts,
            is_vector: !matches!(self.lowerer.checked.types()[source], Type::Tuple(_)),
            ty,
        }
    }

    fn accessed(&mut self, target: DeclRef, args: &[ExprId], access: Access, ty: ir::Ty) -> Place {
        let checked = &mut *self.lowerer.checked;
        let wanted = if access == Access::Read { AccessorKind::Get } else { AccessorKind::Set };
        let reference = match checked.decls().accessor(target.decl, wanted) {
            Some(_) => None,
            None => checked.decls().accessor(target.decl, AccessorKind::Ref),
        };
        let accessor =
            reference.or(checked.decls().accessor(target.decl, wanted)).unwrap_or(target.decl);
        let mode = checked.signature(accessor).receiver.map(|receiver| receiver.mode);
        let receiver = mode.map(|mode| {
            let place =
                self.place(args[0], if mode.writes() { Access::Write } else { Access::Read });
            Box::new(place)
        });
        let indices = self.values(&args[receiver.is_some().into()..]).to_vec();
        let Some(decl) = reference else {
            return Place::Accessed { target, receiver, indices, ty };
        };
        let ty = self.pointer(ty);
        Place::Address(self.call_accessor(
            DeclRef { decl, ..target },
            receiver.as_deref(),
            indices,
            ty,
        ))
    }

    pub(super) fn address_of(&mut self, expr: ExprId) -> Value {
        let place = self.place(expr, Access::Write);
        self.address(place)
    }

    /// A place without an address is copied to a temporary, which waits in `write_backs`.
    pub(super) fn address(&mut self, place: Place) -> Value {
        if let Place::Address(address) = place {
            return address;
        }
        let value = self.read(&place);
        let temporary = self.variable_with(Name::EMPTY, value);
        if !matches!(place, Place::Value(_)) {
            self.write_backs.push((place, temporary));
        }
        temporary
    }

    pub(super) fn read(&mut self, place: &Place) -> Value {
        match *place {
            Place::Value(value) => value,
            Place::Address(address) => self.load(address),
            Place::Gathered { ref parts, ty, .. } => {
                let parts: ir::Operands = parts.iter().map(|(part, _)| self.read(part)).collect();
                self.emit(Op::Construct, &parts, ty)
            }
            Place::Converted { ref inner, to, .. } => {
                let value = self.read(inner);
                self.emit(Op::Convert, &[value], to)
            }
            Place::Bits { ref word, bits, scalars: (stored, seen) } => {
                if bits.width == 0 {
                    return self.integer(seen, 0);
                }
                // Up to the top, then down again with the field's own sign.
                let (word, unused) = (self.read(word), 8 * seen.size() - bits.width);
                let low = self.with_number(BinaryOp::ShiftRight, word, stored, bits.offset.into());
                let low = self.emit(Op::Convert, &[low], ir::Ty::scalar(seen));
                let high = self.with_number(BinaryOp::ShiftLeft, low, seen, unused.into());
                self.with_number(BinaryOp::ShiftRight, high, seen, unused.into())
            }
            Place::Accessed { target, ref receiver, ref indices, ty } => {
                let Some(decl) =
                    self.lowerer.checked.decls().accessor(target.decl, AccessorKind::Get)
                else {
                    let message = "this can only be written, since it has no getter";
                    self.lowerer.checked.error(Code::InvalidOperands, self.lowerer.span, message);
                    return self.zero(ty);
                };
                self.call_accessor(
                    DeclRef { decl, ..target },
                    receiver.as_deref(),
                    indices.clone(),
                    ty,
                )
            }
        }
    }

    pub(super) fn write(&mut self, place: &Place, value: Value) {
        match *place {
            Place::Value(_) => {}
            Place::Address(address) => self.store(address, value),
            Place::Gathered { ref parts, is_vector, .. } => {
                for ((part, ty), at) in parts.iter().zip(0..) {
                    let whole = Place::Value(value);
                    let piece = if is_vector {
                        self.element(&whole, at, *ty)
                    } else {
                        self.select(&whole, Selector::Field(at), *ty)
                    };
                    let piece = self.read(&piece);
                    self.write(part, piece);
                }
            }
            Place::Converted { ref inner, from, .. } => {
                let value = self.emit(Op::Convert, &[value], from);
                self.write(inner, value);
            }
            Place::Bits { bits: Bits { width: 0, .. }, .. } => {}
            Place::Bits { ref word, bits, scalars: (stored, _) } => {
                let mask = (u64::MAX >> (64 - bits.width) << bits.offset) as i64;
                let ty = ir::Ty::scalar(stored);
                let new = self.emit(Op::Convert, &[value], ty);
                let new = self.with_number(BinaryOp::ShiftLeft, new, stored, bits.offset.into());
                let new = self.with_number(BinaryOp::BitAnd, new, stored, mask);
                let old = self.read(word);
                let kept = self.with_number(BinaryOp::BitAnd, old, stored, !mask);
                let joined = self.emit(Op::Binary(BinaryOp::BitOr), &[kept, new], ty);
                self.write(word, joined);
            }
            Place::Accessed { target, ref receiver, ref indices, .. } => {
                if let Some(decl) =
                    self.lowerer.checked.decls().accessor(target.decl, AccessorKind::Set)
                {
                    self.call_accessor(
                        DeclRef { decl, ..target },
                        receiver.as_deref(),
                        [&indices[..], &[value]].concat(),
                        ir::Ty::VOID,
                    );
                }
            }
        }
    }

    fn with_number(&mut self, op: BinaryOp, value: Value, scalar: Scalar, number: i64) -> Value {
        let number = self.integer(scalar, number);
        self.emit(Op::Binary(op), &[value, number], ir::Ty::scalar(scalar))
    }
}
