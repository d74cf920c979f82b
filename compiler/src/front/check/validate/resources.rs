//! The rules on declarations of resources.

use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{Builtin, Checker, DeclId, Kind, ModuleId, Opaque, Ty, Type};
use crate::front::syntax::ast::{AttributeKind, RegisterClass};
use crate::ir::{BufferKind, TextureClass};

impl Checker<'_> {
    /// For a variable or a field.
    pub(super) fn check_resource(&mut self, decl: DeclId, mut ty: Ty) {
        let (syntax, span) = (self.decls[decl].syntax.clone(), self.decls[decl].span);
        self.check_optional(ty, span);
        while let Type::Array(element, _) = self.types[ty] {
            ty = element;
        }
        let Some(resource) = self.wrapped_resource(ty) else { return };
        if let Some(attribute) = self.attribute(decl, AttributeKind::Location) {
            let message = "`vk::location` is for varyings; a resource takes `vk::binding`";
            self.error(Code::InvalidBinding, attribute.name.span, message);
        }
        let classes = self.register_classes(ty, resource);
        if let Some(register) = syntax.modifiers.register.filter(|it| !classes.contains(&it.class))
        {
            let (name, wanted) = (self.show(ty), classes[0].letter());
            let message = format!(
                "a `{name}` needs a `{wanted}` register, not `{}`",
                register.class.letter()
            );
            self.error(Code::InvalidBinding, register.span, message);
        }
        if let Some((Builtin::Opaque(Opaque::Texture), texel)) = self.as_builtin(resource)
            && matches!(self.types[texel], Type::Matrix(..) | Type::Array(..))
        {
            let message = format!("a texel is one to four numbers, not `{}`", self.show(texel));
            self.error(Code::InvalidType, span, message);
        }
    }

    pub(super) fn check_optional(&mut self, ty: Ty, span: Span) {
        if let Some(held) = self.optional_of(ty).filter(|&it| self.stores(it, &Self::is_resource)) {
            let message = format!(
                "an `Optional` cannot hold `{}`: a resource is never absent",
                self.show(held)
            );
            self.error(Code::InvalidType, span, message);
        }
    }

    /// The resource that the type is, or that the library's struct starts with.
    pub(super) fn wrapped_resource(&mut self, ty: Ty) -> Option<Ty> {
        if self.is_resource(ty) {
            return Some(ty);
        }
        let Type::Named(it) = self.types[ty] else { return None };
        let decl = &self.decls[it.decl];
        if decl.module != ModuleId::LIBRARY || decl.kind != Kind::Struct {
            return None;
        }
        let first = self.fields(it.decl).first()?.ty;
        let first = self.subst(first, it.args);
        self.wrapped_resource(first)
    }

    /// The classes that the `register` of a resource may have, with the usual one first.
    fn register_classes(&mut self, declared: Ty, resource: Ty) -> &'static [RegisterClass] {
        use RegisterClass::*;
        let is_sampler = |this: &Self, ty| {
            matches!(this.as_builtin(ty), Some((Builtin::Opaque(Opaque::Sampler { .. }), _)))
        };
        match self.as_builtin(resource).map(|(builtin, _)| builtin) {
            Some(Builtin::Buffer(BufferKind::ParameterBlock)) => {
                &[ConstantBuffer, ReadOnly, Writable, Sampler]
            }
            Some(Builtin::Buffer(BufferKind::Constant)) => &[ConstantBuffer],
            Some(Builtin::Buffer(kind)) if kind.is_writable() => &[Writable],
            Some(Builtin::Opaque(Opaque::Sampler { .. })) => &[Sampler],
            Some(Builtin::Opaque(Opaque::Texture)) if self.stores(declared, &is_sampler) => {
                &[ReadOnly, Sampler]
            }
            Some(Builtin::Opaque(Opaque::Texture)) if self.is_writable_texture(resource) => {
                &[Writable]
            }
            _ => &[ReadOnly],
        }
    }

    fn is_writable_texture(&self, texture: Ty) -> bool {
        // The last argument is a case of `__Class`, which has the order of `TextureClass`.
        let class = self.types.parts(texture).last().and_then(|&class| self.types.as_int(class));
        class == Some(TextureClass::ReadWrite as i64)
            || class == Some(TextureClass::WriteOnly as i64)
    }
}
