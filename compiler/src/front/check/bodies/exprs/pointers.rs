//! `T*`, `*p` and `&x`. A pointer is the library's `Ptr`, whose members do the rest.

use super::{Meaning, access, any_error, calls, places, written};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Name, Scalar};
use crate::front::check::bodies::BodyContext;
use crate::front::check::{
    Database, ExprId, ExprKind, LibraryItem, Shape, Ty, Type, decls, names, types,
};
use crate::front::syntax::ast::{self, Ident};

pub(super) fn pointer_type(cx: &mut BodyContext, pointee: &ast::Expr) -> Ty {
    match written::written_type(cx, pointee) {
        Ty::ERROR => Ty::ERROR,
        pointee => names::library_type(cx.db, LibraryItem::Pointer, &[pointee]),
    }
}

fn library_item(db: &Database, ty: Ty) -> Option<LibraryItem> {
    let Type::Named(named) = db.types[ty] else { return None };
    db.decls[named.decl].item
}

/// Whether values of the type stand for a `__pointee`, which `.` and `[]` reach too.
pub(super) fn is_indirect(db: &Database, ty: Ty) -> bool {
    use LibraryItem::{ConstBufferPointer, DescriptorHandle, Pointer, Reference, TextureBuffer};
    matches!(
        library_item(db, ty),
        Some(Pointer | Reference | ConstBufferPointer | DescriptorHandle | TextureBuffer)
    )
}

/// The resource of type `to` that a `DescriptorHandle` or an element of a descriptor heap stands for.
pub(super) fn described_resource(cx: &mut BodyContext, value: ExprId, to: Ty) -> Option<ExprId> {
    let (from, span) = (cx.ty(value), cx.db.exprs[value].span);
    match library_item(cx.db, from)? {
        LibraryItem::DescriptorHandle if cx.db.types.parts(from)[0] == to => {
            Some(dereference(cx, value, span))
        }
        LibraryItem::HeapDescriptor if decls::stores(cx.db, to, &|db, ty| ty.is_resource(db)) => {
            Some(calls::call_library(cx, LibraryItem::HeapResource, &[to], &[value], span))
        }
        LibraryItem::DynamicResource if decls::stores(cx.db, to, &|db, ty| ty.is_resource(db)) => {
            Some(calls::call_library(cx, LibraryItem::AliasedResource, &[to], &[value], span))
        }
        _ => None,
    }
}

/// `*pointer`
pub(super) fn dereference(cx: &mut BodyContext, pointer: ExprId, span: Span) -> ExprId {
    if any_error(cx.db, &[pointer]) {
        return cx.error_value(span);
    }
    let is_buffer = cx.ty(pointer).transparent_contents(cx.db).is_some();
    let pointer = access::dereference(cx, pointer);
    let ty = cx.ty(pointer);
    if !is_indirect(cx.db, ty) {
        if is_buffer {
            return pointer;
        }
        let message = format!("a value of type `{}` is no pointer", ty.show(cx.db));
        return cx.fail(Code::InvalidOperands, span, message);
    }
    let name = Ident { name: Name::POINTEE, span };
    let pointee = access::member(cx, Meaning::Value(pointer), name, span);
    cx.expect_value(pointee, span)
}

/// `&place`
pub(super) fn address_of(cx: &mut BodyContext, place: ExprId, span: Span) -> ExprId {
    use ExprKind::{Accessed, Contents, Element, Error, Field, Global, Local};
    let kind = &cx.db.exprs[place].kind;
    if !matches!(
        kind,
        Local(_) | Global(_) | Field(..) | Element(..) | Contents(_) | Accessed(..) | Error
    ) {
        return cx.fail(Code::InvalidOperands, span, "a temporary value has no address");
    }
    // Anything may be stored through the pointer.
    places::assume_written(cx.db, &[place]);
    calls::call_library(cx, LibraryItem::AddressOf, &[], &[place], span)
}

/// The address in a pointer, as a `uint64_t`. `None` if the value is no pointer.
pub(super) fn address_bits(cx: &mut BodyContext, value: ExprId) -> Option<ExprId> {
    if library_item(cx.db, cx.ty(value)) != Some(LibraryItem::Pointer) {
        return None;
    }
    Some(cx.push(ExprKind::Field(value, 0), Ty::scalar(Scalar::U64), cx.db.exprs[value].span))
}

/// A `DescriptorHandle` as a `uint2` or a `uint64_t`. `None` for any other value or type.
pub(super) fn handle_bits(cx: &mut BodyContext, value: ExprId, to: Ty) -> Option<ExprId> {
    if library_item(cx.db, cx.ty(value)) != Some(LibraryItem::DescriptorHandle) {
        return None;
    }
    let (span, numeric) = (cx.db.exprs[value].span, types::numeric(cx.db, to)?);
    let item = match numeric.shape {
        Shape::Scalar => LibraryItem::HandleNumber,
        _ => LibraryItem::HandleWords,
    };
    Some(calls::call_library(cx, item, &[], &[value], span))
}
