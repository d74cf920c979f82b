//! What a struct stores: its base, its fields, and the words that hold its bit fields.

use super::{DeclId, Kind, typing};
use crate::base::diagnostic::Code;
use crate::base::{Scalar, Set, limits};
use crate::front::check::{Database, Ty, Type, bodies, types};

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

pub(super) fn check_fields(db: &mut Database, decl: DeclId) -> Vec<FieldInfo> {
    let own = db.own_reference(decl);
    let base = typing::base_struct(db, own).map(|ty| FieldInfo { ty, role: FieldRole::Base });
    let mut fields: Vec<_> = base.into_iter().collect();
    // The bits that are taken in the last word, while further bit fields can join it.
    let mut used = None;
    for member in db.decls[decl].members.clone() {
        if db.decls[member].kind != Kind::Field {
            continue;
        }
        let ty = db.type_of(member);
        let Some((scalar, width)) = bit_width(db, member, ty) else {
            fields.push(FieldInfo { ty, role: FieldRole::Declared(member) });
            used = None;
            continue;
        };
        let open = fields.last().and_then(|field| types::integer_scalar(db, field.ty)).zip(used);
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
                .find(|word| word.is_unsigned_integer() && word.size() == size);
            *ty = word.map_or(Ty::ERROR, Ty::scalar);
            packed.push((member, Bits { offset, width }));
        }
        used = if width > 0 { Some(offset + width) } else { None };
    }
    fields
}

fn bit_width(db: &mut Database, field: DeclId, ty: Ty) -> Option<(Scalar, u32)> {
    db.decls[field].variable()?.bit_width.as_ref()?;
    let syntax = db.decls[field].variable()?.bit_width.clone()?;
    let width = bodies::integer(db, &syntax, "the width of a bit field")?;
    let message = match db.types[ty] {
        Type::Error => return None,
        Type::Scalar(scalar) if !scalar.is_float() => match u32::try_from(width) {
            Ok(width) if width <= 8 * scalar.size() => return Some((scalar, width)),
            _ => format!("`{}` has {} bits, not {width}", scalar.name(), 8 * scalar.size()),
        },
        _ => format!("a bit field must be an integer, not `{}`", ty.show(db)),
    };
    db.error(Code::InvalidDeclaration, db.decls[field].span, message);
    None
}

/// Where a field is stored in its struct.
pub fn field_position(db: &mut Database, field: DeclId) -> Option<(u32, Option<Bits>)> {
    let fields = db.fields(db.decls[field].parent);
    fields.iter().zip(0..).find_map(|(info, at)| match &info.role {
        FieldRole::Declared(decl) if *decl == field => Some((at, None)),
        FieldRole::BitFields(packed) => {
            packed.iter().find(|&&(packed, _)| packed == field).map(|&(_, bits)| (at, Some(bits)))
        }
        _ => None,
    })
}

/// Whether the test holds for the type, or for one that it stores.
pub fn stores(db: &mut Database, ty: Ty, test: &dyn Fn(&Database, Ty) -> bool) -> bool {
    let is_leaf = |db: &Database, ty| {
        !matches!(db.types[ty], Type::Named(_) | Type::Array(..) | Type::Tuple(_) | Type::Pack(_))
    };
    if is_leaf(db, ty) {
        return test(db, ty);
    }
    let (mut seen, mut pending) = (Set::default(), vec![(ty, 0)]);
    while let Some((ty, depth)) = pending.pop() {
        if test(db, ty) {
            return true;
        }
        match db.types[ty] {
            Type::Array(..) | Type::Tuple(_) | Type::Pack(_) if seen.insert(ty) => {
                pending.extend(db.types.parts(ty).into_iter().map(|part| (part, depth)));
            }
            Type::Named(named) if db.decls[named.decl].kind == Kind::Struct && seen.insert(ty) => {
                if depth > limits::STRUCT_DEPTH {
                    let message = format!(
                        "structs hold each other over {} levels deep",
                        limits::STRUCT_DEPTH
                    );
                    db.error(Code::LimitExceeded, db.decls[named.decl].span, message);
                    db.session.halt();
                    return false;
                }
                for field in db.fields(named.decl).iter() {
                    let stored = types::subst(db, field.ty, named.args);
                    if !is_leaf(db, stored) {
                        pending.push((stored, depth + 1));
                    } else if test(db, stored) {
                        return true;
                    }
                }
            }
            _ => {}
        }
    }
    false
}
