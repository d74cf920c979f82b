//! The rules on declarations of resources.

use crate::base::RegisterClass;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{Builtin, Database, DeclId, Opaque, Ty, Type, decls, types};
use crate::front::syntax::ast::AttributeKind;
use crate::ir::BufferKind;

/// Checks the register, the attributes and the texel of a variable or a field that is a resource.
pub(super) fn check_resource(db: &mut Database, decl: DeclId, mut ty: Ty) {
    let (syntax, span) = (db.decls[decl].syntax.clone(), db.decls[decl].span);
    check_optional(db, ty, span);
    while let Type::Array(element, _) = db.types[ty] {
        ty = element;
    }
    let Some(resource) = types::wrapped_resource(db, ty) else { return };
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
        Some(Builtin::Opaque(Opaque::Texture)) if types::is_writable_texture(db, resource) => {
            &[Writable]
        }
        _ => &[ReadOnly],
    }
}
