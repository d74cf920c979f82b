//! The table of declarations, and the queries on one declaration.

mod binary;
mod builtin;
mod collect;
mod fields;
mod linking;
mod modules;
mod queries;
mod signatures;
mod table;
mod type_params;
mod typing;

pub(super) use binary::{load_all_units, load_units};
pub(crate) use builtin::{Builtin, LibraryItem, Opaque, Primitive};
pub(super) use collect::{add_param, add_synthesized, add_twin, collect, declare_roots};
pub(crate) use fields::{Bits, FieldInfo, FieldRole};
pub(super) use fields::{field_position, stores};
pub(super) use linking::{is_open, linked_term, supplier};
pub(crate) use modules::{Module, ModuleId};
pub(super) use modules::{
    add_import, is_accessible, is_imported, linked_modules, load_module, top_level,
};
pub(crate) use signatures::{Mode, Parameter, Receiver, Signature};
pub(super) use signatures::{definition, has_same_parameters, mesh_role};
pub(crate) use table::Decls;
pub(super) use typing::{base_struct, enum_scalar, inherits_from, missing_type};

use std::rc::Rc;

use super::{Args, Body, Constraint, Database, DeclRef, Ty, types};
use crate::base::source::Span;
use crate::base::{Name, ShortList, handle};
use crate::front::syntax::ast::{self, AccessorKind, AttributeKind, Keyword};

handle!(DeclId);

impl DeclId {
    /// Holds the standard library, around everything else.
    pub const LIBRARY: DeclId = DeclId(0);
    /// Holds the top-level names of all modules.
    pub const ROOT: DeclId = DeclId(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Root,
    /// One module's part of the top level, or of a namespace: its names are declared in the other.
    Section(DeclId),
    Namespace,
    /// Holds a type or a `using` that stands in a function's body.
    Block,
    Struct,
    /// The struct of a lambda's captures.
    Lambda,
    Interface,
    Extension,
    Enum,
    EnumCase,
    Alias,
    AssociatedType,
    GlobalTypeParam,
    GenericParam(ParamKind),
    Field,
    Variable(Storage),
    Function,
    Constructor,
    Property,
    Subscript,
    Accessor(AccessorKind),
    Using,
    StaticAssert,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ParamKind {
    pub is_value: bool,
    pub is_pack: bool,
    /// `This`, or the length of an array parameter.
    pub is_implicit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Constant,
    Parameter,
    Static,
    Groupshared,
    Specialization,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Visibility {
    Private,
    Internal,
    Public,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Query<T> {
    #[default]
    Pending,
    Running,
    Done(T),
}

impl<T> Query<T> {
    pub fn is_running(&self) -> bool {
        matches!(self, Self::Running)
    }
}

pub(crate) struct Decl {
    pub name: Name,
    pub span: Span,
    pub kind: Kind,
    pub parent: DeclId,
    pub module: ModuleId,
    /// A synthesized declaration has a stub here.
    pub syntax: Rc<ast::Decl>,
    pub visibility: Visibility,
    /// What the compiler supplies for one of the library's structs or interfaces.
    pub builtin: Option<Builtin>,
    /// What a call of one of the library's `[__intrinsic]` functions becomes.
    pub primitive: Option<Primitive>,
    /// Set on the library's declarations that the compiler refers to or recognizes.
    pub item: Option<LibraryItem>,
    pub members: Vec<DeclId>,
    /// Its own generic parameters.
    pub params: ShortList<DeclId>,
    /// How many of those the user wrote.
    written_params: u32,
    /// How many generic parameters the declarations around it have.
    pub first_param: u32,
    /// For the struct of a `cbuffer`, its variable.
    pub block_variable: Option<DeclId>,

    /// The memo of [`Database::type_of`].
    pub(super) ty: Query<Ty>,
    /// The memo of [`Database::constant_value`].
    pub(super) value: Query<Option<Ty>>,
    pub(super) signature: Query<Rc<Signature>>,
    pub(super) bases: Query<Rc<[(Ty, Span)]>>,
    pub(super) fields: Query<Rc<[FieldInfo]>>,
    pub(super) body: Query<Option<Rc<Body>>>,
    /// The list grows while its query runs, since a constraint may use the ones before it.
    pub(super) constraints: Option<Rc<Vec<Constraint>>>,
    /// Set where a base or a member was reported, since that may have supplied anything.
    pub(super) is_broken: bool,
    /// Set on a generic parameter that stands for what no type keeps: the order of a matrix, or
    /// the sample count or the format of a texture.
    pub(super) is_dropped_argument: bool,
    /// Set on a method that some conformance uses in the place of a default.
    pub(super) overrides: bool,
    /// The argument of `[OverloadRank]`, once it has been evaluated.
    pub(super) overload_rank: Option<i64>,
    identity: Option<Args>,
    ordinal: u32,
}

impl Kind {
    pub fn has_signature(self) -> bool {
        use Kind::*;
        matches!(self, Function | Constructor | Property | Subscript | Accessor(_))
    }

    pub fn is_overloadable(self) -> bool {
        matches!(self, Self::Function | Self::Constructor | Self::Subscript)
    }

    pub fn is_type(self) -> bool {
        match self {
            Self::GenericParam(param) => !param.is_value,
            Self::Struct | Self::Interface | Self::Enum | Self::Alias => true,
            Self::AssociatedType | Self::GlobalTypeParam => true,
            _ => false,
        }
    }

    /// Whether its members can have a `this`.
    pub fn has_instances(self) -> bool {
        matches!(self, Self::Struct | Self::Lambda | Self::Interface | Self::Extension)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Root | Self::Section(_) => "module",
            Self::Namespace => "namespace",
            Self::Block => "function body",
            Self::Struct | Self::Lambda => "struct",
            Self::Interface => "interface",
            Self::Extension => "extension",
            Self::Enum => "enum",
            Self::EnumCase => "enum case",
            Self::Alias => "type alias",
            Self::AssociatedType => "associated type",
            Self::GlobalTypeParam | Self::GenericParam(_) => "generic parameter",
            Self::Field => "field",
            Self::Variable(Storage::Constant) => "constant",
            Self::Variable(_) => "variable",
            Self::Function => "function",
            Self::Constructor => "constructor",
            Self::Property => "property",
            Self::Subscript => "subscript",
            Self::Accessor(_) => "accessor",
            Self::Using | Self::StaticAssert | Self::Error => "declaration",
        }
    }
}

impl Decl {
    pub fn has(&self, keyword: Keyword) -> bool {
        self.syntax.modifiers.has(keyword)
    }

    pub fn is_pack(&self) -> bool {
        matches!(self.kind, Kind::GenericParam(param) if param.is_pack)
    }

    pub fn is_value_param(&self) -> bool {
        matches!(self.kind, Kind::GenericParam(param) if param.is_value)
    }

    pub fn written_params(&self) -> &[DeclId] {
        &self.params[..self.written_params as usize]
    }

    /// The number of arguments that a reference to one of its members has.
    pub fn param_count(&self) -> usize {
        self.first_param as usize + self.params.len()
    }

    pub fn function(&self) -> Option<&ast::Function> {
        match &self.syntax.kind {
            ast::DeclKind::Function(function) | ast::DeclKind::Constructor(function) => {
                Some(function)
            }
            _ => None,
        }
    }

    pub fn variable(&self) -> Option<&ast::Variable> {
        if let ast::DeclKind::Variable(variable) = &self.syntax.kind {
            Some(variable)
        } else {
            None
        }
    }

    /// Whether it is the variable of a `cbuffer`, or the struct of its fields.
    pub fn is_constant_block(&self) -> bool {
        self.block_variable.is_some() || matches!(self.syntax.kind, ast::DeclKind::ConstantBlock(_))
    }

    /// Whether it is a `__constraint` in an interface.
    pub fn is_interface_clause(&self) -> bool {
        self.kind == Kind::AssociatedType && self.name == Name::EMPTY
    }

    /// Whether a body has been checked or synthesized for it.
    pub fn has_checked_body(&self) -> bool {
        matches!(self.body, Query::Done(Some(_)))
    }

    pub fn has_initializer(&self) -> bool {
        self.variable().is_some_and(|variable| variable.init.is_some())
    }

    pub fn has_body(&self) -> bool {
        self.function().is_some_and(|function| function.body.is_some())
    }
}

/// The interface that a reference to a requirement goes through.
pub(super) fn interface_of(db: &mut Database, target: DeclRef) -> Ty {
    let Some(owner) = db.decls.requirement_of(target.decl) else { return Ty::ERROR };
    let args = db.types.prefix(target.args, db.decls[owner].param_count() - 1);
    types::named(db, owner, args)
}

/// The string literal that is an attribute's first argument.
pub(super) fn attribute_text<'d>(
    db: &'d Database,
    decl: DeclId,
    kind: AttributeKind,
) -> Option<&'d str> {
    Some(db.text(db.decls.attribute(decl, kind)?.text()?))
}
