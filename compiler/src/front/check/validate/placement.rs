//! Attributes that are valid on some variables, and would do nothing on the one where they stand.
//!
//! Where the shader would then compute something else than its author meant, that is an error. A
//! binding number that slangc ignores too is a warning, since reflection has the real one.

use super::Bearer;
use crate::base::diagnostic::Code;
use crate::front::check::{Builtin, Checker, Kind, Opaque, Storage, Ty, Type};
use crate::front::syntax::ast::{self, AttributeKind};
use crate::ir::BufferKind;

impl Checker<'_> {
    /// For a variable, a field or a parameter of this type.
    pub(in crate::front::check) fn check_placement(
        &mut self,
        syntax: &ast::Decl,
        bearer: Bearer,
        ty: Ty,
    ) {
        if ty == Ty::ERROR {
            return;
        }
        for attribute in &syntax.modifiers.attributes {
            if let Some(place) = self.required_place(attribute.kind, bearer, ty) {
                let shown = self.scoped_name(attribute);
                let message = format!("`[{shown}]` applies only to {place}");
                self.error(Code::InvalidAttribute, attribute.name.span, message);
            } else if attribute.kind == AttributeKind::Binding
                && let Some(reason) = self.why_unnumbered(bearer, ty)
            {
                let shown = self.scoped_name(attribute);
                let message = format!("`[{shown}]` has no effect here: {reason}");
                self.warn(Code::UnknownAttribute, attribute.name.span, message);
            }
        }
        if let Some(register) = syntax.modifiers.register
            && bearer != Bearer::Local
            && let Some(reason) = self.why_unnumbered(bearer, ty)
        {
            let message = format!("`register` has no effect here: {reason}");
            self.warn(Code::UnknownAttribute, register.span, message);
        }
    }

    /// The name of an attribute with its scope put back, as in `vk::binding`.
    fn scoped_name(&self, attribute: &ast::Attribute) -> String {
        let name = self.text(attribute.name.name).to_ascii_lowercase();
        name.replacen("vk_", "vk::", 1).replacen("gl_", "gl::", 1)
    }

    /// What the attribute is for, if this is not such a thing.
    fn required_place(
        &mut self,
        kind: AttributeKind,
        bearer: Bearer,
        ty: Ty,
    ) -> Option<&'static str> {
        let is_member = matches!(bearer, Bearer::Parameter | Bearer::Declaration(Kind::Field));
        let (is_met, place) = match kind {
            AttributeKind::BuiltInVarying
            | AttributeKind::BlendSource
            | AttributeKind::PerPrimitive => {
                (is_member, "the inputs and outputs of an entry point")
            }
            _ if kind.marks_specialization_constant() => {
                (matches!(bearer, Bearer::Declaration(_)), "a global constant")
            }
            AttributeKind::Format => (self.is_texture(ty), "a texture"),
            AttributeKind::PushConstant => {
                let is_buffer =
                    matches!(self.as_builtin(ty), Some((Builtin::Buffer(BufferKind::Constant), _)));
                let is_resource = self.wrapped_resource(ty).is_some();
                let is_met = bearer != Bearer::Local && (is_buffer || !is_resource);
                (is_met, "a `ConstantBuffer` or plain data that the host supplies")
            }
            _ => return None,
        };
        if is_met { None } else { Some(place) }
    }

    /// Whether it is a texture or an array of them, or may be one in some instance.
    fn is_texture(&mut self, mut ty: Ty) -> bool {
        while let Type::Array(element, _) = self.types[ty] {
            ty = element;
        }
        let resource = self.wrapped_resource(ty).and_then(|resource| self.as_builtin(resource));
        self.is_abstract(ty) || matches!(resource, Some((Builtin::Opaque(Opaque::Texture), _)))
    }

    /// Why a binding number does nothing for it.
    fn why_unnumbered(&mut self, bearer: Bearer, ty: Ty) -> Option<&'static str> {
        match bearer {
            Bearer::Declaration(Kind::Field) => {
                Some("the resources in a struct are numbered in their order, as in slangc")
            }
            Bearer::Parameter | Bearer::Declaration(Kind::Variable(Storage::Parameter)) => {
                if self.is_abstract(ty) || self.stores(ty, &Self::is_resource) {
                    return None;
                }
                Some("plain data shares one buffer; put it in a `ConstantBuffer` of its own")
            }
            _ => Some("the host does not supply this variable"),
        }
    }
}
