//! The rules on declarations of resources.

use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{Builtin, Checker, DeclId, Kind, ModuleId, Ty, Type};
use crate::ir::BufferKind;

impl Checker<'_> {
    /// For a variable or a field.
    pub(super) fn check_resource(&mut self, decl: DeclId, mut ty: Ty) {
        let (syntax, span) = (self.decls[decl].syntax.clone(), self.decls[decl].span);
        self.check_optional(ty, span);
        while let Type::Array(element, _) = self.types[ty] {
            ty = element;
        }
        let Some(resource) = self.wrapped_resource(ty) else { return };
        if let Some(attribute) = self.attribute(decl, "vk_location") {
            let message = "`vk::location` is for varyings; a resource takes `vk::binding`";
            self.error(Code::InvalidBinding, attribute.name.span, message);
        }
        let classes = self.register_classes(ty, resource);
        if let Some(register) = syntax.modifiers.register.filter(|it| !classes.contains(it.class)) {
            let (name, wanted) = (self.show(ty), &classes[..1]);
            let message =
                format!("a `{name}` needs a `{wanted}` register, not `{}`", register.class);
            self.error(Code::InvalidBinding, register.span, message);
        }
        if let Some((Builtin::Opaque(name), texel)) = self.as_builtin(resource)
            && self.text(name) == "texture"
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

    /// The letters that its `register` may have.
    fn register_classes(&mut self, declared: Ty, resource: Ty) -> &'static str {
        match self.as_builtin(resource).map(|it| it.0) {
            Some(Builtin::Buffer(BufferKind::ParameterBlock)) => "btus",
            Some(Builtin::Buffer(BufferKind::Constant)) => "b",
            Some(Builtin::Buffer(kind)) if kind.is_writable() => "u",
            Some(Builtin::Buffer(_)) => "t",
            _ => match self.show(declared) {
                name if name.ends_with("State") => "s",
                name if name.starts_with("Sampler") => "ts",
                name if name.starts_with("RW") || name.starts_with('W') => "u",
                _ => "t",
            },
        }
    }
}
