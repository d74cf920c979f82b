//! Attributes that are valid on some variables, and would do nothing on the one where they stand.
//!
//! Where the shader would then compute something else than its author meant, that is an error. A
//! binding number that slangc ignores too is a warning, since reflection has the real one.

use super::{Bearer, attributes};
use crate::base::diagnostic::Code;
use crate::front::check::{Builtin, Database, Kind, Storage, Ty, Type, decls, types};
use crate::front::syntax::ast::{self, AttributeKind};
use crate::ir::BufferKind;

/// Checks the attributes on a variable, a field or a parameter of this type.
pub fn check_placement(db: &mut Database, syntax: &ast::Decl, bearer: Bearer, ty: Ty) {
    if ty == Ty::ERROR {
        return;
    }
    for attribute in &syntax.modifiers.attributes {
        let kind = attributes::attribute_meaning(db, attribute);
        if let Some(place) = required_place(db, kind, bearer, ty) {
            let shown = scoped_name(db, attribute);
            let message = format!("`[{shown}]` applies only to {place}");
            db.error(Code::InvalidAttribute, attribute.name.span, message);
        } else if attribute.kind == AttributeKind::Binding
            && let Some(reason) = why_unnumbered(db, bearer, ty)
        {
            let shown = scoped_name(db, attribute);
            let message = format!("`[{shown}]` has no effect here: {reason}");
            db.warn(Code::UnknownAttribute, attribute.name.span, message);
        }
    }
    if let Some(register) = syntax.modifiers.register
        && bearer != Bearer::Local
        && let Some(reason) = why_unnumbered(db, bearer, ty)
    {
        let message = format!("`register` has no effect here: {reason}");
        db.warn(Code::UnknownAttribute, register.span, message);
    }
}

/// The name of an attribute with its scope put back, as in `vk::binding`.
fn scoped_name(db: &Database, attribute: &ast::Attribute) -> String {
    let name = db.text(attribute.name.name).to_ascii_lowercase();
    name.replacen("vk_", "vk::", 1).replacen("gl_", "gl::", 1)
}

/// What the attribute is for, if this is not such a thing.
fn required_place(
    db: &mut Database,
    kind: AttributeKind,
    bearer: Bearer,
    ty: Ty,
) -> Option<&'static str> {
    let is_member = matches!(bearer, Bearer::Parameter | Bearer::Declaration(Kind::Field));
    let (is_met, place) = match kind {
        AttributeKind::BuiltInVarying
        | AttributeKind::BlendSource
        | AttributeKind::PerPrimitive => (is_member, "the inputs and outputs of an entry point"),
        _ if kind.marks_specialization_constant() => {
            (matches!(bearer, Bearer::Declaration(_)), "a global constant")
        }
        AttributeKind::ShaderRecord | AttributeKind::CounterBinding => {
            (bearer == Bearer::Declaration(Kind::Variable(Storage::Parameter)), "a global buffer")
        }
        AttributeKind::Format => (is_texture(db, ty), "a texture"),
        AttributeKind::PushConstant => {
            let is_buffer =
                matches!(ty.as_builtin(db), Some((Builtin::Buffer(BufferKind::Constant), _)));
            let is_resource = types::wrapped_resource(db, ty).is_some();
            let is_met = bearer != Bearer::Local && (is_buffer || !is_resource);
            (is_met, "a `ConstantBuffer` or plain data that the host supplies")
        }
        _ => return None,
    };
    if is_met { None } else { Some(place) }
}

/// Whether it is a texture or an array of them, or may be one in some instance.
fn is_texture(db: &mut Database, mut ty: Ty) -> bool {
    while let Type::Array(element, _) = db.types[ty] {
        ty = element;
    }
    ty.is_abstract(db) || types::is_texel_resource(db, ty)
}

/// Why a binding number does nothing for it.
fn why_unnumbered(db: &mut Database, bearer: Bearer, ty: Ty) -> Option<&'static str> {
    match bearer {
        Bearer::Declaration(Kind::Field) => {
            Some("the resources in a struct are numbered in their order, as in slangc")
        }
        Bearer::Parameter | Bearer::Declaration(Kind::Variable(Storage::Parameter)) => {
            if ty.is_abstract(db) || decls::stores(db, ty, &|db, ty| ty.is_resource(db)) {
                return None;
            }
            Some("plain data shares one buffer; put it in a `ConstantBuffer` of its own")
        }
        _ => Some("the host does not supply this variable"),
    }
}
