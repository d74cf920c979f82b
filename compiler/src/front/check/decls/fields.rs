//! What a struct stores: its base, its fields, and the words that hold its bit fields.

use std::rc::Rc;

use super::{DeclId, Kind, Query};
use crate::base::Scalar;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::front::check::{Checker, Ty, Type};

#[derive(Clone, Debug)]
pub(crate) struct FieldInfo {
    pub ty: Ty,
    pub role: FieldRole,
}

#[derive(Clone, Debug)]
pub(crate) enum FieldRole {
    Base,
    Declared(DeclId),
    BitFields(Vec<(DeclId, Bits)>),
    /// A lambda's copy of an outer variable.
    Capture,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits {
    pub offset: u32,
    pub width: u32,
}

impl Checker<'_> {
    pub fn fields(&mut self, decl: DeclId) -> Rc<[FieldInfo]> {
        match &self.decls[decl].fields {
            Query::Done(fields) => return fields.clone(),
            Query::Running => self.report_cycle(decl),
            Query::Pending => {
                self.decls[decl].fields = Query::Running;
                let fields: Rc<[_]> = self.within(decl, |this| this.check_fields(decl)).into();
                self.decls[decl].fields = Query::Done(fields.clone());
                return fields;
            }
        }
        Rc::new([])
    }

    fn check_fields(&mut self, decl: DeclId) -> Vec<FieldInfo> {
        let own = self.own_reference(decl);
        let base = self.base_struct(own).map(|ty| FieldInfo { ty, role: FieldRole::Base });
        let mut fields: Vec<_> = base.into_iter().collect();
        // The bits that are taken in the last word, while further bit fields can join it.
        let mut used = None;
        for member in self.decls[decl].members.clone() {
            if self.decls[member].kind != Kind::Field {
                continue;
            }
            let ty = self.type_of(member);
            let Some((scalar, width)) = self.bit_width(member, ty) else {
                fields.push(FieldInfo { ty, role: FieldRole::Declared(member) });
                used = None;
                continue;
            };
            let open = fields.last().and_then(|it| self.integer_scalar(it.ty)).zip(used);
            let size = open.map_or(0, |(word, _)| word.size()).max(scalar.size());
            let (size, offset) = match open {
                Some((_, used)) if used + width <= 8 * size => (size, used),
                _ => {
                    fields.push(FieldInfo { ty, role: FieldRole::BitFields(Vec::new()) });
                    (scalar.size(), 0)
                }
            };
            if let Some(FieldInfo { ty, role: FieldRole::BitFields(packed) }) = fields.last_mut() {
                let word = Scalar::ALL
                    .into_iter()
                    .find(|it| it.is_unsigned_integer() && it.size() == size);
                *ty = word.map_or(Ty::ERROR, Ty::scalar);
                packed.push((member, Bits { offset, width }));
            }
            used = (width > 0).then_some(offset + width);
        }
        fields
    }

    fn bit_width(&mut self, field: DeclId, ty: Ty) -> Option<(Scalar, u32)> {
        self.decls[field].variable()?.bit_width.as_ref()?;
        let syntax = self.decls[field].variable()?.bit_width.clone()?;
        let width = self.integer(&syntax, "the width of a bit field")?;
        let message = match self.types[ty] {
            Type::Error => return None,
            Type::Scalar(scalar) if !scalar.is_float() => match u32::try_from(width) {
                Ok(width) if width <= 8 * scalar.size() => return Some((scalar, width)),
                _ => format!("`{}` has {} bits, not {width}", scalar.name(), 8 * scalar.size()),
            },
            _ => format!("a bit field must be an integer, not `{}`", self.show(ty)),
        };
        self.error(Code::InvalidDeclaration, self.decls[field].span, message);
        None
    }

    /// Where a field is stored in its struct.
    pub fn field_position(&mut self, field: DeclId) -> Option<(u32, Option<Bits>)> {
        let fields = self.fields(self.decls[field].parent);
        fields.iter().zip(0..).find_map(|(info, at)| match &info.role {
            FieldRole::Declared(decl) if *decl == field => Some((at, None)),
            FieldRole::BitFields(packed) => {
                packed.iter().find(|it| it.0 == field).map(|it| (at, Some(it.1)))
            }
            _ => None,
        })
    }

    /// Whether the test holds for the type, or for one that it stores.
    pub fn stores(&mut self, ty: Ty, test: &dyn Fn(&Self, Ty) -> bool) -> bool {
        let (mut seen, mut pending) = (crate::base::Set::default(), vec![(ty, 0)]);
        while let Some((ty, depth)) = pending.pop() {
            if test(self, ty) {
                return true;
            }
            match self.types[ty] {
                Type::Array(..) | Type::Tuple(_) | Type::Pack(_) if seen.insert(ty) => {
                    pending.extend(self.types.parts(ty).into_iter().map(|part| (part, depth)));
                }
                Type::Named(it) if self.decls[it.decl].kind == Kind::Struct && seen.insert(ty) => {
                    if depth > limits::STRUCT_DEPTH {
                        let message = format!(
                            "structs hold each other over {} levels deep",
                            limits::STRUCT_DEPTH
                        );
                        self.error(Code::LimitExceeded, self.decls[it.decl].span, message);
                        self.session.halt();
                        return false;
                    }
                    for field in self.fields(it.decl).iter() {
                        pending.push((self.subst(field.ty, it.args), depth + 1));
                    }
                }
                _ => {}
            }
        }
        false
    }
}
