//! The library's structs that stand for a resource, and the longer ways to write a texture type.

use super::texture_form::{TextureAccess, TextureForm, TextureShape};
use super::{instantiate, subst};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::names::{self, Found};
use crate::front::check::{
    Args, Builtin, Database, DeclId, Kind, LibraryItem, ModuleId, Opaque, Ty, Type,
};
use crate::ir::TextureClass;

/// The resource that the type is, or that the library's struct starts with.
pub fn wrapped_resource(db: &mut Database, ty: Ty) -> Option<Ty> {
    if ty.is_resource(db) {
        return Some(ty);
    }
    let Type::Named(named) = db.types[ty] else { return None };
    let decl = &db.decls[named.decl];
    if decl.module != ModuleId::LIBRARY || decl.kind != Kind::Struct {
        return None;
    }
    let first = db.fields(named.decl).first()?.ty;
    let first = match db.types[first] {
        Type::Array(layer, Ty::UNSIZED) => layer,
        _ => first,
    };
    let first = subst(db, first, named.args);
    wrapped_resource(db, first)
}

/// Whether the type is a texture or a texel buffer.
pub fn is_texel_resource(db: &mut Database, ty: Ty) -> bool {
    is_texel_buffer(db, ty) || texture_class(db, ty).is_some()
}

fn is_texel_buffer(db: &Database, ty: Ty) -> bool {
    let Type::Named(named) = db.types[ty] else { return false };
    let mut members = db.decls[named.decl].members.iter();
    members.any(|&member| db.decls[member].item == Some(LibraryItem::TexelsField))
}

/// A case of `__Class`, which has the order of [`TextureClass`]. `None` if the type is no texture.
fn texture_class(db: &mut Database, ty: Ty) -> Option<Ty> {
    let image = wrapped_resource(db, ty)?;
    let (Builtin::Opaque(Opaque::Texture), _) = image.as_builtin(db)? else { return None };
    db.types.parts(image).last().copied()
}

/// Whether the type is a storage texture.
pub fn is_writable_texture(db: &mut Database, ty: Ty) -> bool {
    let class = texture_class(db, ty).and_then(|class| db.types.as_int(class));
    class == Some(TextureClass::ReadWrite as i64) || class == Some(TextureClass::WriteOnly as i64)
}

/// Drops the sample count and the format that Slang's texture types take last, and ours do not.
/// `None` after an error.
pub(super) fn without_extra_arguments<'a>(
    db: &mut Database,
    decl: DeclId,
    written: &'a [Ty],
    span: Span,
) -> Option<&'a [Ty]> {
    let own = db.decls[decl].written_params().len();
    if written.len() <= own
        || db.decls[decl].module != ModuleId::LIBRARY
        || !matches!(db.decls[decl].kind, Kind::Struct | Kind::Alias)
    {
        return Some(written);
    }
    let ty =
        if db.decls[decl].kind == Kind::Alias { db.type_of(decl) } else { db.declared_type(decl) };
    let most = match own {
        0 => 1,
        _ if is_texel_buffer(db, ty) => 2,
        _ => 3,
    };
    let (kept, extra) = written.split_at(own);
    if written.len() > most
        || !is_texel_resource(db, ty)
        || !extra.iter().all(|argument| argument.is_value_term(db))
    {
        return Some(written);
    }
    let has_format = written.len() == most
        && db.types.as_int(written[most - 1]).is_some_and(|format| format != 0);
    if has_format && (is_texel_buffer(db, ty) || is_writable_texture(db, ty)) {
        let report = db.error(Code::Unsupported, span, "a format cannot be given by its number");
        report.note("name it on the variable, as in `[format(\"rgba8\")]`");
        return None;
    }
    for &argument in extra {
        if let Type::Param(param, _) = db.types[argument] {
            db.decls[param].is_dropped_argument = true;
        }
    }
    Some(kept)
}

/// The type that `_Texture` stands for, if its shape and its flags are known.
pub(super) fn named_texture(db: &mut Database, written: &[Ty], span: Span) -> Option<Ty> {
    let &[texel, shape, is_array, is_multisampled, samples, access, is_shadow, is_combined, format] =
        written
    else {
        return None;
    };
    let flag = |term| Some(db.types.as_int(term)? != 0);
    let Type::Named(shape) = db.types[shape] else { return None };
    let form = TextureForm {
        shape: TextureShape::of(db.decls[shape.decl].item?)?,
        access: TextureAccess::numbered(db.types.as_int(access)?)?,
        is_array: flag(is_array)?,
        is_multisampled: flag(is_multisampled)?,
        is_shadow: flag(is_shadow)?,
        is_combined: flag(is_combined)?,
    };
    let args = match form.shape {
        _ if form.is_shadow => vec![format],
        TextureShape::Buffer => vec![texel, format],
        _ => vec![texel, samples, format],
    };
    let decl = names::library_function(db, &form.type_name())?;
    Some(instantiate(db, Found { decl, outer: Args::EMPTY, distance: 0 }, &args, span))
}
