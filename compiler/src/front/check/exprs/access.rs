//! `a.b` and `a[i]`.

use super::{Meaning, Object, Overloads};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{Builtin, Checker, ExprId, ExprKind, ModuleId, Numeric, Shape, Ty, Type};
use crate::front::syntax::ast::Ident;
use crate::ir::BufferKind;

/// A row, component or tuple element, and a matrix's column.
type Lane = (u32, u32);

impl Checker<'_> {
    pub(in crate::front::check) fn member(
        &mut self,
        object: Meaning,
        name: Ident,
        span: Span,
    ) -> Meaning {
        let meaning = match object {
            Meaning::Namespace(namespace) => {
                let mut found = Vec::new();
                self.lookup_in_namespace(namespace, name.name, &mut found);
                self.link(&mut found);
                if found.is_empty() {
                    self.report_unknown_in_namespace(namespace, name);
                    return Meaning::Value(self.error_value(span));
                }
                self.meaning_of(found, Object::Type, name)
            }
            Meaning::Type(_) | Meaning::Generic(_) => {
                let ty = self.expect_type(object, span);
                self.type_member(ty, Object::Type, name)
            }
            other => {
                let value = self.expect_value(other, span);
                self.value_member(value, name)
            }
        };
        if let Meaning::Value(value) = meaning {
            self.exprs[value].span = span;
        }
        meaning
    }

    fn type_member(&mut self, ty: Ty, object: Object, name: Ident) -> Meaning {
        if name.name == Name::THIS_TYPE && !self.is_interface(ty) {
            return Meaning::Type(ty);
        }
        let found = if ty == Ty::ERROR { Vec::new() } else { self.members(ty, name.name) };
        if !found.is_empty() {
            return self.meaning_of(found, object, name);
        }
        if self.text(name.name) == "__Tag" && self.is_enum(ty) {
            return Meaning::Type(self.scalar_of(ty));
        }
        match self.types[ty] {
            Type::Named(it)
                if self.is_interface(ty) && !self.filed(it.decl, name.name).is_empty() =>
            {
                let (member, interface) = (self.text(name.name), self.show(ty));
                let message = format!(
                    "`{member}` belongs to the types that conform to `{interface}`, not to the interface"
                );
                self.error(Code::NeedsInstance, name.span, message);
            }
            _ => self.report_unknown_member(ty, name),
        }
        Meaning::Value(self.error_value(name.span))
    }

    fn value_member(&mut self, value: ExprId, name: Ident) -> Meaning {
        if self.module() == ModuleId::LIBRARY && self.text(name.name) == "__contents" {
            return Meaning::Value(self.contents(value));
        }
        let value = self.look_through(value);
        let ty = self.ty(value);
        match self.swizzle(value, name) {
            Some(Ok(swizzle)) => Meaning::Value(swizzle),
            Some(Err(problem)) if self.members(ty, name.name).is_empty() => {
                Meaning::Value(self.fail(Code::UnknownMember, name.span, problem))
            }
            _ => self.type_member(ty, Object::Value(value), name),
        }
    }

    /// What a buffer holds, as a place.
    pub(super) fn contents(&mut self, buffer: ExprId) -> ExprId {
        let ty = match self.as_builtin(self.ty(buffer)) {
            Some((Builtin::Buffer(BufferKind::Structured { .. }), element)) => {
                self.types.intern(Type::Array(element, Ty::UNSIZED))
            }
            Some((Builtin::Buffer(BufferKind::ByteAddress { .. }), _)) => {
                self.types.intern(Type::Array(Ty::UINT, Ty::UNSIZED))
            }
            Some((Builtin::Buffer(_), contents)) => contents,
            _ => Ty::ERROR,
        };
        self.push(ExprKind::Contents(buffer), ty, self.exprs[buffer].span)
    }

    /// A constant buffer or parameter block stands for what it holds.
    pub(in crate::front::check) fn dereference(&mut self, mut value: ExprId) -> ExprId {
        while self.transparent_contents(self.ty(value)).is_some() {
            value = self.contents(value);
        }
        value
    }

    /// The value whose members are meant: inside buffers, and inside an interface value.
    pub(super) fn look_through(&mut self, value: ExprId) -> ExprId {
        let value = self.dereference(value);
        if self.is_interface(self.ty(value)) { self.open(value) } else { value }
    }

    /// `None` if the name is not shaped like a swizzle of this type.
    fn swizzle(&mut self, value: ExprId, name: Ident) -> Option<Result<ExprId, String>> {
        let (ty, span) = (self.ty(value), name.span);
        if let Type::Tuple(pack) = self.types[ty] {
            return self.tuple_swizzle(value, pack, name);
        }
        let Numeric { shape, element, .. } = self.numeric(ty)?;
        let text = self.text(name.name);
        let size = |size| self.types.as_int(size).unwrap_or(4) as u32;
        let (lanes, limit) = match shape {
            Shape::Scalar => (vector_lanes(text)?, (1, 1)),
            Shape::Vector(len) => (vector_lanes(text)?, (size(len), 1)),
            Shape::Matrix(rows, columns) => (matrix_lanes(text)?, (size(rows), size(columns))),
            Shape::Like(_) => return None,
        };
        if lanes.len() > 4 {
            return Some(Err(format!(
                "a swizzle has at most 4 components, and `{text}` has {}",
                lanes.len()
            )));
        }
        if lanes.iter().any(|lane| lane.0 >= limit.0 || lane.1 >= limit.1) {
            return Some(Err(format!(
                "`{text}` names a component that `{}` does not have",
                self.show(ty)
            )));
        }
        let result =
            if lanes.len() == 1 { element } else { self.types.vector(element, lanes.len()) };
        Some(Ok(match (shape, &lanes[..]) {
            (Shape::Scalar, [_]) => value,
            (Shape::Scalar, _) => self.push(ExprKind::Splat(value), result, span),
            (Shape::Matrix(..), &[(row, column)]) => {
                let row = self.part(value, row, span);
                self.part(row, column, span)
            }
            (_, &[(lane, _)]) => self.part(value, lane, span),
            _ => self.push(ExprKind::Swizzle(value, lanes.into()), result, span),
        }))
    }

    fn tuple_swizzle(
        &mut self,
        value: ExprId,
        pack: Ty,
        name: Ident,
    ) -> Option<Result<ExprId, String>> {
        let numbers = self.text(name.name).strip_prefix('_')?.split('_');
        let lanes: Vec<Lane> =
            numbers.map(|it| Some((it.parse().ok()?, 0))).collect::<Option<_>>()?;
        let mut known = if let Type::Pack(all) = self.types[pack] {
            self.types[all].to_vec()
        } else {
            Vec::new()
        };
        known.truncate(known.iter().position(|&it| self.is_pack(it)).unwrap_or(known.len()));
        let Some(types) = lanes
            .iter()
            .map(|lane| known.get(lane.0 as usize).copied())
            .collect::<Option<Vec<_>>>()
        else {
            return Some(Err(format!(
                "`{}` has no element `{}`",
                self.show(self.ty(value)),
                self.text(name.name)
            )));
        };
        Some(Ok(match lanes[..] {
            [(lane, _)] => self.push(ExprKind::Field(value, lane), types[0], name.span),
            _ => {
                let pack = self.pack(&types);
                let ty = self.types.intern(Type::Tuple(pack));
                self.push(ExprKind::Swizzle(value, lanes.into()), ty, name.span)
            }
        }))
    }

    /// The type and the number of the elements of an array, a vector or a matrix.
    pub fn elements_of(&mut self, ty: Ty) -> Option<(Ty, Ty)> {
        match self.types[ty] {
            Type::Array(element, len) | Type::Vector(element, len) => Some((element, len)),
            Type::Matrix(element, rows, columns) => {
                Some((self.types.intern(Type::Vector(element, columns)), rows))
            }
            _ => None,
        }
    }

    /// An element at an index that is known to be in range.
    pub(super) fn part(&mut self, whole: ExprId, at: u32, span: Span) -> ExprId {
        let element = self.elements_of(self.ty(whole)).map_or(Ty::ERROR, |it| it.0);
        let index = self.push(ExprKind::Int(at.into()), Ty::INT, span);
        self.push(ExprKind::Element(whole, index), element, span)
    }

    pub(in crate::front::check) fn index(
        &mut self,
        object: ExprId,
        indices: &[ExprId],
        span: Span,
    ) -> ExprId {
        if self.any_error(&[object]) || self.any_error(indices) {
            return self.error_value(span);
        }
        let object = self.look_through(object);
        let ty = self.ty(object);
        let array = match self.as_builtin(ty) {
            Some((Builtin::Buffer(BufferKind::Structured { .. }), _)) => self.contents(object),
            _ => object,
        };
        let elements = self.elements_of(self.ty(array));
        if let (Some((element, len)), &[index]) = (elements, indices)
            && let Some(index) = self.as_index(index)
        {
            self.check_index(index, len, ty);
            return self.push(ExprKind::Element(array, index), element, span);
        }
        let candidates = self.members(ty, Name::SUBSCRIPT);
        if !candidates.is_empty() {
            let name = Ident { name: Name::SUBSCRIPT, span };
            let overloads =
                Overloads { name, candidates, object: Object::Value(object), explicit: None };
            return self.call(Meaning::Functions(overloads), indices, span);
        }
        let message = match elements {
            _ if self.is_broken(ty) => return self.error_value(span),
            Some(_) => format!(
                "`{}` takes one integer as its index, not `{}`",
                self.show(ty),
                self.show_arguments(indices)
            ),
            None => format!("a value of type `{}` cannot be indexed", self.show(ty)),
        };
        self.fail(Code::InvalidOperands, span, message)
    }

    fn as_index(&mut self, index: ExprId) -> Option<ExprId> {
        let (ty, span) = (self.ty(index), self.exprs[index].span);
        match self.integer_scalar(ty) {
            Some(scalar) if scalar.is_integer() => {
                Some(self.convert_element(index, Ty::scalar(scalar), span))
            }
            _ if self.numeric(ty).is_some_and(|it| it.shape == Shape::Scalar)
                && self.is_abstract(ty) =>
            {
                Some(self.convert_element(index, Ty::INT, span))
            }
            _ => self.price(index, Ty::INT).map(|_| self.coerce(index, Ty::INT)),
        }
    }

    fn check_index(&mut self, index: ExprId, len: Ty, ty: Ty) {
        let (ExprKind::Int(at), Some(len)) = (&self.exprs[index].kind, self.types.as_int(len))
        else {
            return;
        };
        // A negative length is reported where the type is made.
        if len >= 0 && !(0..len).contains(at) {
            let message = format!("the index {at} is out of range for `{}`", self.show(ty));
            self.error(Code::IndexOutOfRange, self.exprs[index].span, message);
        }
    }
}

fn vector_lanes(text: &str) -> Option<Vec<Lane>> {
    let mut lanes = Vec::new();
    for letter in text.bytes() {
        lanes.push(match letter {
            b'x' | b'r' => (0, 0),
            b'y' | b'g' => (1, 0),
            b'z' | b'b' => (2, 0),
            b'w' | b'a' => (3, 0),
            _ => return None,
        });
    }
    Some(lanes)
}

/// `_m01_m10` counts from 0 and `_12_21` from 1.
fn matrix_lanes(text: &str) -> Option<Vec<Lane>> {
    let is_zero_based = text.starts_with("_m");
    let lane = |part: &str| {
        let (digits, first) =
            if is_zero_based { (part.strip_prefix('m')?, b'0') } else { (part, b'1') };
        match *digits.as_bytes() {
            [row @ b'0'..=b'9', column @ b'0'..=b'9'] => {
                Some((row.wrapping_sub(first).into(), column.wrapping_sub(first).into()))
            }
            _ => None,
        }
    };
    text.strip_prefix('_')?.split('_').map(lane).collect()
}
