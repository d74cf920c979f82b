//! `T*`, `*p` and `&x`. A pointer is the library's `Ptr`, whose members do the rest.

use super::{Meaning, access, any_error, calls, places, written};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Name, Scalar};
use crate::front::check::bodies::BodyContext;
use crate::front::check::{
    Database, ExprId, ExprKind, Kind, LibraryItem, Shape, Storage, Ty, Type, decls, names, types,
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

/// The two ways to take an address.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Taken {
    /// `&place`, whose type is a plain pointer for `groupshared` memory too.
    ByOperator,
    /// `__getAddress(place)`
    ByFunction,
}

/// The numbers of cases of the library's `Access` and `AddressSpace`.
const READ_WRITE: i64 = 0;
const GROUP_SHARED: i64 = 1;

pub(super) fn address_of(cx: &mut BodyContext, place: ExprId, taken: Taken, span: Span) -> ExprId {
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
    if any_error(cx.db, &[place]) {
        return cx.error_value(span);
    }
    let mut args = vec![types::ordered_type_of(cx.db, place)];
    args.extend(qualifiers(cx.db, place, taken));
    let pointer = names::library_type(cx.db, LibraryItem::Pointer, &args);
    let with_defaults = cx.db.types.parts(pointer);
    calls::call_library(cx, LibraryItem::PointerTo, &with_defaults, &[place], span)
}

/// The access, address space and layout of a pointer to the place, as far as they are not the
/// defaults. A part of what another pointer leads to has that pointer's.
fn qualifiers(db: &mut Database, place: ExprId, taken: Taken) -> Vec<Ty> {
    match db.exprs[place].kind.clone() {
        ExprKind::Field(whole, _) | ExprKind::Element(whole, _) | ExprKind::Swizzle(whole, _) => {
            qualifiers(db, whole, taken)
        }
        ExprKind::Accessed(_, args) if let Some(&owner) = args.first() => {
            match library_item(db, db.ty(owner)) {
                Some(LibraryItem::Pointer | LibraryItem::Reference) => {
                    db.types.parts(db.ty(owner))[1..].to_vec()
                }
                // A `ref` accessor gives a part of its receiver.
                _ => qualifiers(db, owner, taken),
            }
        }
        ExprKind::Global(global)
            if taken == Taken::ByFunction
                && db.decls[global.decl].kind == Kind::Variable(Storage::Groupshared) =>
        {
            vec![db.types.int(READ_WRITE), db.types.int(GROUP_SHARED)]
        }
        _ => Vec::new(),
    }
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
