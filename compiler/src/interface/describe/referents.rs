//! Reflects what pointers and descriptor handles lead to.

use super::declarations::Describer;
use crate::base::reflect::{self, Contents, Layout, Referent};
use crate::base::session::Session;
use crate::interface::bind::{default_layout, descriptor_type};
use crate::ir::layout::Layouts;
use crate::ir::{BufferKind, Indirection, MatrixOrder, Module, Resource, Term, Ty};

/// The referents have the order of the module's indirections.
pub(crate) fn describe_referents(
    session: &Session,
    module: &Module,
    layouts: &mut Layouts,
    out: &mut reflect::Module,
) {
    for &Indirection { owner, target, layout, order } in &module.indirections {
        let mut referent = Referent { descriptor: None, dimension: None, contents: None };
        if module.structs[owner].is_pointer() {
            referent.contents = elements(
                session,
                module,
                layouts,
                target,
                layout.of_pointee(&session.options),
                order,
            );
        } else {
            referent.descriptor = descriptor_type(module, target);
            match resource_in(module, target) {
                Some(Resource::Texture { shape, .. }) => {
                    referent.dimension = Some(shape.dimension())
                }
                Some(Resource::Buffer { kind: BufferKind::ByteAddress { .. }, .. }) => {
                    referent.contents = Some(Contents::Bytes)
                }
                Some(Resource::Buffer { kind, contents, layout })
                    if let Term::Layout(rule) = module.terms[layout] =>
                {
                    let layout = rule.or(default_layout(&session.options, kind, false));
                    referent.contents =
                        match elements(session, module, layouts, contents, layout, order) {
                            Some(Contents::Elements { element, .. })
                                if !matches!(kind, BufferKind::Structured { .. }) =>
                            {
                                Some(Contents::Whole(element))
                            }
                            other => other,
                        };
                }
                _ => {}
            }
        }
        out.referents.push(referent);
    }
}

/// `None` for a type that takes no bytes.
fn elements(
    session: &Session,
    module: &Module,
    layouts: &mut Layouts,
    ty: Ty,
    layout: Layout,
    order: Option<MatrixOrder>,
) -> Option<Contents> {
    let laid = layouts.lay_out(module, ty, layout, order);
    if layouts.is_empty(laid) {
        return None;
    }
    let element = Describer { session, module, layouts }.ty(laid, None);
    Some(Contents::Elements { element, stride: layouts[laid].footprint.stride(layout) })
}

/// The resource that the type is, or starts with.
fn resource_in(module: &Module, ty: Ty) -> Option<Resource> {
    match module.terms[ty] {
        Term::Resource(resource) => Some(resource),
        Term::RuntimeArray(layer) => resource_in(module, layer),
        _ => resource_in(module, module.fields(ty).first()?.ty),
    }
}
