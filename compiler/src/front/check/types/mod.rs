//! The checker's types. Constants that can be generic arguments are terms of the same table.
//!
//! Terms are hash-consed and kept in normal form, so two types are equal just if their handles are.

mod arithmetic;
mod classify;
mod display;
mod instantiate;
mod keywords;
mod numeric;
mod order;
mod resources;
mod substitute;
mod texture_form;

pub(super) use arithmetic::apply;
pub(super) use display::{show_arguments, show_declaration};
pub(super) use instantiate::{
    check_inhabited, check_shape, default_argument_of, given_arguments, instantiate, lambda_type,
    type_of_reference,
};
pub(super) use keywords::type_keywords;
pub(super) use numeric::{LOSSY, scalar_cost};
pub(crate) use numeric::{Numeric, NumericClass, ScalarSet, Shape};
pub(super) use numeric::{integer_scalar, is_enum, is_in_class, numeric, numeric_type_named};
pub(super) use order::{
    differ_only_in_order, hoist_order, order_of, ordered_parts, ordered_type_of,
    predates_ordered_arguments, with_order,
};
pub(super) use resources::{is_texel_resource, is_writable_texture, wrapped_resource};
pub(super) use substitute::{canonical, named, pack_of, pick, scalar_of, subst, subst_ordered};

use std::ops::Index;
use std::rc::Rc;

use super::{DeclId, Decls, Parts};
use crate::base::{BinaryOp, Handle, Interner, Scalar, UnaryOp, handle, limits};
use crate::ir::{MatrixOrder, PackPart};

handle! {
    /// An interned [`Type`].
    Ty
}
handle! {
    /// An interned list of types.
    Args
}

/// A declaration with an argument for each generic parameter around it and on it, outermost first.
/// Inside an interface, `This` follows the interface's own parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DeclRef {
    pub decl: DeclId,
    pub args: Args,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Error,
    Void,
    /// The type of `none`.
    None,
    /// The type of `{…}`.
    List,
    Scalar(Scalar),
    Vector(Ty, Ty),
    Matrix(Ty, Ty, Ty),
    Array(Ty, Ty),
    /// `row_major` or `column_major` on a matrix, or on an array or buffer of them. See [`order`].
    Ordered(MatrixOrder, Ty),
    /// A tuple of the types in a pack.
    Tuple(Ty),
    /// A struct, an enum or an interface, whose arguments leave out `This`.
    Named(DeclRef),
    Function(Args, Ty),
    /// `IA & IB`
    Both(Ty, Ty),

    /// A generic parameter, and its place among the arguments.
    Param(DeclId, u32),
    /// An associated type or constant of a type that is not known yet.
    Member(DeclRef),
    /// The type inside an interface value.
    Opened(u32, Ty),
    /// The first type's shape, with the second as its scalar.
    Like(Ty, Ty),
    ScalarOf(Ty),

    /// An element that is itself a pack is spliced in.
    Pack(Args),
    /// A pattern, and the pack that it is repeated for.
    Expand(Ty, Ty),
    Each(Ty),
    /// A part of a pack whose ends are not known.
    Pick(PackPart, Ty),

    /// An integer has no type, so that `Foo<3>` is `Foo<3u>`.
    Int(i64),
    /// The length of `T[]`.
    Unsized,
    /// A sum of products, which are sorted so that `N + 1` is `1 + N`.
    Sum(Args),
    Product(i64, Args),
    Apply(Operation, Args),
    /// The value of a constant that mentions itself with other arguments.
    Deferred(DeclRef),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Unary(UnaryOp, Scalar),
    Binary(BinaryOp, Scalar),
    Convert(Scalar),
    Select,
    /// The size of a type under a layout.
    SizeOf,
    AlignOf,
    CountOf,
    SameType,
    /// Whether a type meets an interface that an optional constraint names.
    Conforms,
}

impl Args {
    pub const EMPTY: Args = Args(0);
}

const FIXED: [Type; 5] = [Type::Error, Type::Void, Type::None, Type::List, Type::Unsized];

/// The sizes of vectors and matrices have fixed handles, after the scalars, to save hashing them.
const SMALL_INTS: i64 = 5;

impl Ty {
    pub const ERROR: Ty = Ty(0);
    pub const VOID: Ty = Ty(1);
    pub const NONE: Ty = Ty(2);
    pub const LIST: Ty = Ty(3);
    pub const UNSIZED: Ty = Ty(4);
    pub const BOOL: Ty = Ty::scalar(Scalar::Bool);
    pub const INT: Ty = Ty::scalar(Scalar::I32);
    pub const UINT: Ty = Ty::scalar(Scalar::U32);

    pub const fn scalar(scalar: Scalar) -> Ty {
        Ty(FIXED.len() as u32 + scalar as u32)
    }
}

/// What a term holds, anywhere inside.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contents {
    pub params: bool,
    pub opened: bool,
    pub order: bool,
    depth: u16,
    /// The terms that substitution visits: those that hold a parameter, as often as they occur.
    open_size: u16,
}

pub(crate) struct Types {
    types: Interner<Ty, Type>,
    lists: Interner<Args, Rc<[Ty]>>,
    contents: Vec<Contents>,
    /// Set when a type grew past the limit and became an error.
    pub overflowed: bool,
}

impl Default for Types {
    fn default() -> Self {
        let (types, lists) = Default::default();
        let mut types = Self { types, lists, contents: Vec::new(), overflowed: false };
        for ty in FIXED.into_iter().chain(Scalar::ALL.map(Type::Scalar)) {
            types.intern(ty);
        }
        assert_eq!(types.lists.intern_slice(&[]), Args::EMPTY);
        for value in 0..SMALL_INTS {
            assert_eq!(types.intern(Type::Int(value)), types.int(value));
        }
        types
    }
}

impl Types {
    /// A term that holds an error is an error.
    pub fn intern(&mut self, term: Type) -> Ty {
        let ty = self.types.intern(term);
        if ty.index() == self.contents.len() {
            let mut contents = Contents {
                params: matches!(term, Type::Param(..)),
                opened: matches!(term, Type::Opened(..)),
                order: matches!(term, Type::Ordered(..)),
                depth: 0,
                open_size: 0,
            };
            for part in self.parts(ty) {
                let inner = self.contents[part.index()];
                contents.params |= inner.params;
                contents.opened |= inner.opened;
                contents.order |= inner.order;
                let depth = if part == Ty::ERROR { u16::MAX } else { inner.depth + 1 };
                contents.depth = contents.depth.max(depth);
                if inner.params || inner.opened {
                    contents.open_size = contents.open_size.saturating_add(inner.open_size + 1);
                }
            }
            if contents.open_size > limits::OPEN_TYPE_SIZE {
                (contents.open_size, contents.depth) = (0, contents.depth.max(limits::TYPE_DEPTH));
            }
            self.overflowed |= contents.depth == limits::TYPE_DEPTH;
            self.contents.push(contents);
        }
        if self.contents[ty.index()].depth >= limits::TYPE_DEPTH { Ty::ERROR } else { ty }
    }

    pub fn list(&mut self, items: &[Ty]) -> Args {
        if items.is_empty() {
            return Args::EMPTY;
        }
        self.lists.intern_slice(items)
    }

    pub fn int(&mut self, value: i64) -> Ty {
        if let 0..SMALL_INTS = value {
            return Ty((FIXED.len() + Scalar::ALL.len()) as u32 + value as u32);
        }
        self.intern(Type::Int(value))
    }

    pub fn as_int(&self, term: Ty) -> Option<i64> {
        if let Type::Int(value) = self[term] { Some(value) } else { None }
    }

    pub fn vector(&mut self, element: Ty, len: usize) -> Ty {
        let len = self.int(len as i64);
        self.intern(Type::Vector(element, len))
    }

    #[inline(always)]
    pub fn contents(&self, ty: Ty) -> Contents {
        self.contents.as_slice()[ty.index()]
    }

    /// Whether the term means the same in every scope.
    pub fn is_closed(&self, ty: Ty) -> bool {
        let contents = self.contents(ty);
        !contents.params && !contents.opened
    }

    /// The terms directly inside one.
    pub fn parts(&self, ty: Ty) -> Parts<Ty> {
        use Type::*;
        match self[ty] {
            Error | Void | None | List | Scalar(_) | Param(..) | Int(_) | Unsized => Parts::None,
            Tuple(a) | Opened(_, a) | ScalarOf(a) | Each(a) | Pick(_, a) | Ordered(_, a) => {
                Parts::One([a])
            }
            Vector(a, b) | Array(a, b) | Both(a, b) | Like(a, b) | Expand(a, b) => {
                Parts::Two([a, b])
            }
            Matrix(a, b, c) => Parts::Three([a, b, c]),
            Named(target) | Member(target) | Deferred(target) => {
                Parts::Shared(self[target.args].clone())
            }
            Pack(all) | Sum(all) | Product(_, all) | Apply(_, all) => {
                Parts::Shared(self[all].clone())
            }
            Function(params, result) => {
                Parts::Shared(self[params].iter().copied().chain([result]).collect())
            }
        }
    }

    /// The type that a reference to a requirement of an interface is about.
    pub fn this_of(&self, decls: &Decls, requirement: DeclRef) -> Ty {
        let Some(interface) = decls.requirement_of(requirement.decl) else { return Ty::ERROR };
        self[requirement.args][decls[interface].param_count() - 1]
    }

    pub fn mentions(&self, ty: Ty, part: Ty) -> bool {
        ty == part
            || (self.is_closed(part) || !self.is_closed(ty))
                && self.parts(ty).into_iter().any(|inner| self.mentions(inner, part))
    }
}

impl Index<Ty> for Types {
    type Output = Type;

    #[inline(always)]
    fn index(&self, ty: Ty) -> &Type {
        &self.types[ty]
    }
}

impl Index<Args> for Types {
    type Output = Rc<[Ty]>;

    #[inline(always)]
    fn index(&self, list: Args) -> &Rc<[Ty]> {
        &self.lists[list]
    }
}

impl Types {
    pub fn conjuncts(&self, ty: Ty) -> Vec<Ty> {
        match self[ty] {
            Type::Both(a, b) => [self.conjuncts(a), self.conjuncts(b)].concat(),
            _ => vec![ty],
        }
    }

    pub fn prefix(&mut self, args: Args, len: usize) -> Args {
        let all = self[args].clone();
        if all.len() == len { args } else { self.list(&all[..len]) }
    }

    /// The arguments for the members of an interface.
    pub fn with_this(&mut self, interface: Ty, this: Ty) -> Args {
        let mut args = self.parts(interface).to_vec();
        args.push(this);
        self.list(&args)
    }

    /// The type and the number of the elements of an array, a vector or a matrix.
    pub fn elements_of(&mut self, ty: Ty) -> Option<(Ty, Ty)> {
        match self[ty] {
            Type::Array(element, len) | Type::Vector(element, len) => Some((element, len)),
            Type::Matrix(element, rows, columns) => {
                Some((self.intern(Type::Vector(element, columns)), rows))
            }
            _ => None,
        }
    }

    pub fn each(&mut self, pack: Ty) -> Ty {
        match self[pack] {
            Type::Expand(pattern, _) => pattern,
            _ => self.intern(Type::Each(pack)),
        }
    }

    pub fn expand(&mut self, pattern: Ty, over: Ty) -> Ty {
        match (self[pattern], self[over]) {
            (Type::Each(pack), _) => pack,
            (_, Type::Expand(_, inner)) => self.expand(pattern, inner),
            _ => self.intern(Type::Expand(pattern, over)),
        }
    }

    pub fn is_one(&self, term: Ty) -> bool {
        self[term] == Type::Int(1)
    }
}
