//! The table of declarations, and the queries on one declaration.

mod binary;
mod builtin;
mod collect;
mod fields;
mod linking;
mod modules;
mod signature;
mod typing;

pub(crate) use builtin::{Builtin, LibraryItem, Opaque, Primitive};
pub(crate) use fields::{Bits, FieldInfo, FieldRole};
pub(crate) use modules::{Module, ModuleId};
pub(crate) use signature::{Mode, Parameter, Receiver, Signature};

use std::rc::Rc;

use super::{Args, Body, Checker, Constraint, DeclRef, Ty, Type};
use crate::base::source::Span;
use crate::base::{Name, handle};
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
    /// One module's part of the top level, or of a namespace: its names are filed under the other.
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
    /// For a declaration that the compiler makes up, that of whatever it is made for.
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
    pub params: Vec<DeclId>,
    /// How many of those the user wrote.
    written_params: u32,
    /// How many generic parameters the declarations around it have.
    pub first_param: u32,
    /// For the struct of a `cbuffer`, its variable.
    pub block_variable: Option<DeclId>,

    /// Of a variable or value parameter; the target of an alias or extension; an enum's scalar.
    pub ty: Query<Ty>,
    /// Of a constant or enum case; the default of a generic parameter.
    pub value: Query<Option<Ty>>,
    pub signature: Query<Rc<Signature>>,
    pub bases: Query<Rc<[(Ty, Span)]>>,
    pub fields: Query<Rc<[FieldInfo]>>,
    pub body: Query<Option<Rc<Body>>>,
    /// Grows while its query runs, since a constraint may use the ones before it.
    pub constraints: Option<Rc<Vec<Constraint>>>,
    /// The argument of `[OverloadRank]`, once it has been evaluated.
    pub overload_rank: Option<i64>,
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
            ast::DeclKind::Function(it) | ast::DeclKind::Constructor(it) => Some(it),
            _ => None,
        }
    }

    pub fn variable(&self) -> Option<&ast::Variable> {
        if let ast::DeclKind::Variable(it) = &self.syntax.kind { Some(it) } else { None }
    }

    pub fn has_initializer(&self) -> bool {
        self.variable().is_some_and(|it| it.init.is_some())
    }

    pub fn has_body(&self) -> bool {
        self.function().is_some_and(|it| it.body.is_some())
    }
}

impl Checker<'_> {
    /// The arguments with which a declaration refers to itself.
    pub fn identity(&mut self, decl: DeclId) -> Args {
        let Decl { identity, parent, first_param, .. } = self.decls[decl];
        if let Some(args) = identity {
            return args;
        }
        let mut args = if first_param == 0 { Args::EMPTY } else { self.identity(parent) };
        if !self.decls[decl].params.is_empty() {
            let mut all = self.types[args].to_vec();
            for param in self.decls[decl].params.clone() {
                all.push(self.param_type(param));
            }
            args = self.types.list(&all);
        }
        self.decls[decl].identity = Some(args);
        args
    }

    pub fn own_reference(&mut self, decl: DeclId) -> DeclRef {
        DeclRef { decl, args: self.identity(decl) }
    }

    pub fn param_type(&mut self, param: DeclId) -> Ty {
        self.types.intern(Type::Param(param, self.decls[param].first_param))
    }

    /// The declarations that have generic parameters, from the outermost down to `decl`.
    pub fn generic_levels(&self, mut decl: DeclId) -> Vec<DeclId> {
        let mut levels = Vec::new();
        while self.decls[decl].param_count() > 0 {
            let it = &self.decls[decl];
            if !it.params.is_empty()
                || !it.syntax.generics.constraints.is_empty()
                || it.constraints.as_ref().is_some_and(|it| !it.is_empty())
            {
                levels.push(decl);
            }
            decl = it.parent;
        }
        levels.reverse();
        levels
    }

    /// The type that a struct, enum or interface is inside itself.
    pub fn declared_type(&mut self, decl: DeclId) -> Ty {
        let mut args = self.identity(decl);
        if self.decls[decl].kind == Kind::Interface {
            args = self.prefix(args, self.decls[decl].param_count() - 1);
        }
        self.type_of_reference(DeclRef { decl, args })
    }

    pub fn prefix(&mut self, args: Args, len: usize) -> Args {
        let all = self.types[args].clone();
        if all.len() == len { args } else { self.types.list(&all[..len]) }
    }

    /// The type of `this` in the members of a struct, interface or extension.
    pub fn self_type(&mut self, owner: DeclId) -> Ty {
        match (self.decls[owner].kind, self.decls[owner].params.last()) {
            (Kind::Interface, Some(&this)) => self.param_type(this),
            (Kind::Extension, _) => self.type_of(owner),
            _ => self.declared_type(owner),
        }
    }

    /// The struct, interface or extension that a declaration is a member of.
    pub fn owner(&self, decl: DeclId) -> Option<DeclId> {
        let parent = self.decls[decl].parent;
        match self.decls[parent].kind {
            Kind::Property | Kind::Subscript => self.owner(parent),
            kind => kind.has_instances().then_some(parent),
        }
    }

    /// The interface that a declaration is a requirement of.
    pub fn requirement_of(&self, decl: DeclId) -> Option<DeclId> {
        self.owner(decl).filter(|&owner| self.decls[owner].kind == Kind::Interface)
    }

    /// The type that a reference to a requirement is about.
    pub fn this_of(&self, it: DeclRef) -> Ty {
        let interface = self.requirement_of(it.decl);
        interface
            .map_or(Ty::ERROR, |owner| self.types[it.args][self.decls[owner].param_count() - 1])
    }

    /// The interface that a reference to a requirement goes through.
    pub fn interface_of(&mut self, it: DeclRef) -> Ty {
        let Some(owner) = self.requirement_of(it.decl) else { return Ty::ERROR };
        let args = self.prefix(it.args, self.decls[owner].param_count() - 1);
        self.named(owner, args)
    }

    /// The declarations from `decl` outwards.
    pub fn ancestors(&self, decl: DeclId) -> impl Iterator<Item = DeclId> + '_ {
        let parent = |&decl: &DeclId| (decl != DeclId::LIBRARY).then(|| self.decls[decl].parent);
        std::iter::successors(Some(decl), parent)
    }

    pub(super) fn is_inside(&self, decl: DeclId) -> bool {
        self.ancestors(self.cx.scope).any(|scope| scope == decl)
    }

    pub fn attribute(&self, decl: DeclId, kind: AttributeKind) -> Option<&ast::Attribute> {
        self.decls[decl].syntax.modifiers.attribute(kind)
    }

    pub fn has_attribute(&self, decl: DeclId, kind: AttributeKind) -> bool {
        self.attribute(decl, kind).is_some()
    }

    /// The string literal that is an attribute's first argument.
    pub fn attribute_text(&self, decl: DeclId, kind: AttributeKind) -> Option<&str> {
        Some(self.text(self.attribute(decl, kind)?.text()?))
    }

    /// Whether the compiler made a function up, for a lambda or to meet a requirement.
    pub fn is_made_up(&self, function: DeclId) -> bool {
        self.decls[function].function().is_none()
    }

    /// Tells apart the declarations of one name in a scope, in the order in which they were made.
    pub fn ordinal(&self, decl: DeclId) -> u32 {
        self.decls[decl].ordinal
    }

    pub fn accessor(&self, decl: DeclId, kind: AccessorKind) -> Option<DeclId> {
        let mut members = self.decls[decl].members.iter().copied();
        members.find(|&member| self.decls[member].kind == Kind::Accessor(kind))
    }
}
