//! The rules on declarations of resources.

use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{
    Builtin, Database, DeclId, Kind, ModuleId, Opaque, Ty, Type, decls, types,
};
use crate::front::syntax::ast::{AttributeKind, RegisterClass};
use crate::ir::{BufferKind, TextureClass};

/// Checks the register, the attributes and the texel of a variable or a field that is a resource.
pub(super) fn check_resource(db: &mut Database, decl: DeclId, mut ty: Ty) {
    let (syntax, span) = (db.decls[decl].syntax.clone(), db.decls[decl].span);
    check_optional(db, ty, span);
    while let Type::Array(element, _) = db.types[ty] {
        ty = element;
    }
    let Some(resource) = wrapped_resource(db, ty) else { return };
    if let Some(attribute) = db.decls.attribute(decl, AttributeKind::Location) {
        let message = "`vk::location` is for varyings; a resource takes `vk::binding`";
        db.error(Code::InvalidBinding, attribute.name.span, message);
    }
    let classes = register_classes(db, ty, resource);
    if let Some(register) =
        syntax.modifiers.register.filter(|register| !classes.contains(&register.class))
    {
        let (name, wanted) = (ty.show(db), classes[0].letter());
        let message =
            format!("a `{name}` needs a `{wanted}` register, not `{}`", register.class.letter());
        db.error(Code::InvalidBinding, register.span, message);
    }
    if let Some((Builtin::Opaque(Opaque::Texture), texel)) = resource.as_builtin(db)
        && matches!(db.types[texel], Type::Matrix(..) | Type::Array(..))
    {
        let message = format!("a texel is one to four numbers, not `{}`", texel.show(db));
        db.error(Code::InvalidType, span, message);
    }
}

pub(super) fn check_optional(db: &mut Database, ty: Ty, span: Span) {
    if let Some(held) =
        ty.optional_of(db).filter(|&held| decls::stores(db, held, &|db, ty| ty.is_resource(db)))
    {
        let message =
            format!("an `Optional` cannot hold `{}`: a resource is never absent", held.show(db));
        db.error(Code::InvalidType, span, message);
    }
}

/// The resource that the type is, or that the library's struct starts with.
pub(super) fn wrapped_resource(db: &mut Database, ty: Ty) -> Option<Ty> {
    if ty.is_resource(db) {
        return Some(ty);
    }
    let Type::Named(named) = db.types[ty] else { return None };
    let decl = &db.decls[named.decl];
    if decl.module != ModuleId::LIBRARY || decl.kind != Kind::Struct {
        return None;
    }
    let first = db.fields(named.decl).first()?.ty;
    let first = types::subst(db, first, named.args);
    wrapped_resource(db, first)
}

/// The classes that the `register` of a resource may have, with the usual one first.
fn register_classes(db: &mut Database, declared: Ty, resource: Ty) -> &'static [RegisterClass] {
    use RegisterClass::*;
    let is_sampler = |db: &Database, ty: Ty| {
        matches!(ty.as_builtin(db), Some((Builtin::Opaque(Opaque::Sampler { .. }), _)))
    };
    match resource.as_builtin(db).map(|(builtin, _)| builtin) {
        Some(Builtin::Buffer(BufferKind::ParameterBlock)) => {
            &[ConstantBuffer, ReadOnly, Writable, Sampler]
        }
        Some(Builtin::Buffer(BufferKind::Constant)) => &[ConstantBuffer],
        Some(Builtin::Buffer(kind)) if kind.is_writable() => &[Writable],
        Some(Builtin::Opaque(Opaque::Sampler { .. })) => &[Sampler],
        Some(Builtin::Opaque(Opaque::Texture)) if decls::stores(db, declared, &is_sampler) => {
            &[ReadOnly, Sampler]
        }
        Some(Builtin::Opaque(Opaque::Texture)) if is_writable_texture(db, resource) => &[Writable],
        _ => &[ReadOnly],
    }
}

fn is_writable_texture(db: &Database, texture: Ty) -> bool {
    // The last argument is a case of `__Class`, which has the order of `TextureClass`.
    let class = db.types.parts(texture).last().and_then(|&class| db.types.as_int(class));
    class == Some(TextureClass::ReadWrite as i64) || class == Some(TextureClass::WriteOnly as i64)
}
