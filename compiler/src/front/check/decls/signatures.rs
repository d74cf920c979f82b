//! What callers need to know of a function, constructor, property, subscript or accessor.

use std::rc::Rc;

use super::collect::is_unsized_array;
use super::{DeclId, Kind, attribute_text};
use crate::base::Name;
use crate::base::source::Span;
use crate::front::check::{Database, ModuleId, Ty, Type, bodies, generics, types};
use crate::front::syntax::ast::{
    self, AccessorKind, AttributeKind, DeclKind, Keyword, MeshRole, StageKeyword,
};

#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub receiver: Option<Receiver>,
    pub params: Vec<Parameter>,
    pub result: Ty,
    pub throws: Option<Ty>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Receiver {
    pub ty: Ty,
    pub mode: Mode,
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: Name,
    pub span: Span,
    pub ty: Ty,
    pub mode: Mode,
    pub has_default: bool,
    /// A parameter that the compiler synthesized has no syntax.
    pub syntax: Option<Rc<ast::Decl>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    In,
    Out,
    InOut,
    /// The place itself, never a copy.
    Ref,
    ConstRef,
}

impl Mode {
    pub fn writes(self) -> bool {
        matches!(self, Self::Out | Self::InOut | Self::Ref)
    }
}

impl Parameter {
    pub fn by_value(name: Name, span: Span, ty: Ty) -> Self {
        Self { name, span, ty, mode: Mode::In, has_default: false, syntax: None }
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.syntax.as_ref().is_some_and(|syntax| syntax.modifiers.has(keyword))
    }
}

pub(super) fn check_signature(db: &mut Database, decl: DeclId) -> Signature {
    let syntax = db.decls[decl].syntax.clone();
    let receiver = receiver(db, decl);
    match (db.decls[decl].kind, &syntax.kind) {
        (Kind::Accessor(kind), DeclKind::Function(function)) => {
            let whole = db.signature(db.decls[decl].parent);
            let mut signature = Signature { receiver, ..(*whole).clone() };
            if let (AccessorKind::Set, [value]) = (kind, &function.params[..]) {
                let value = Parameter::by_value(value.name.name, value.name.span, whole.result);
                signature.params.push(value);
                signature.result = Ty::VOID;
            }
            signature
        }
        (_, DeclKind::Property(accessed) | DeclKind::Subscript(accessed)) => {
            let params = bodies::parameters(db, &accessed.params);
            Signature {
                receiver,
                params,
                result: bodies::value_type(db, &accessed.ty),
                throws: None,
            }
        }
        (kind, DeclKind::Function(function) | DeclKind::Constructor(function)) => {
            let mut params = bodies::parameters(db, &function.params);
            generalize_lengths(db, decl, &mut params);
            let result = match &function.result {
                _ if kind == Kind::Constructor => db.self_type(db.decls[decl].parent),
                Some(result) => bodies::written_type(db, result),
                None => Ty::VOID,
            };
            let throws = function.throws.as_ref().map(|error| bodies::value_type(db, error));
            Signature { receiver, params, result, throws }
        }
        _ => Signature { receiver, params: Vec::new(), result: Ty::ERROR, throws: None },
    }
}

fn receiver(db: &mut Database, decl: DeclId) -> Option<Receiver> {
    let owner = db.decls.owner(decl)?;
    let declaration = &db.decls[decl];
    let is_accessor = matches!(declaration.kind, Kind::Accessor(_));
    if declaration.kind == Kind::Constructor
        || declaration.has(Keyword::Static)
        || is_accessor && db.decls[declaration.parent].has(Keyword::Static)
    {
        return None;
    }
    let has = |kind| db.decls.has_attribute(decl, kind);
    let mode = match declaration.kind {
        _ if has(AttributeKind::Mutating) => Mode::InOut,
        _ if has(AttributeKind::Ref) => Mode::Ref,
        _ if has(AttributeKind::Indirect) => Mode::In,
        _ if has(AttributeKind::ConstRef) => Mode::ConstRef,
        Kind::Accessor(AccessorKind::Set) if !has(AttributeKind::NonMutating) => Mode::InOut,
        Kind::Accessor(AccessorKind::Ref) => Mode::Ref,
        _ => Mode::In,
    };
    Some(Receiver { ty: db.self_type(owner), mode })
}

/// The role that a parameter's keyword or its type gives it in a mesh or task shader.
pub fn mesh_role(db: &Database, param: &ast::Decl, ty: Ty) -> Option<MeshRole> {
    for &(keyword, _) in &param.modifiers.keywords {
        if let Keyword::Stage(StageKeyword::Mesh(role)) = keyword {
            return Some(role);
        }
    }
    let Type::Named(named) = db.types[ty] else { return None };
    if db.decls[named.decl].module != ModuleId::LIBRARY {
        return None;
    }
    match StageKeyword::named(attribute_text(db, named.decl, AttributeKind::MeshOutput)?)? {
        StageKeyword::Mesh(role) => Some(role),
        _ => None,
    }
}

/// Gives each `T name[]` the generic parameter that was made for its length.
fn generalize_lengths(db: &mut Database, decl: DeclId, params: &mut [Parameter]) {
    let open =
        params.iter_mut().filter(|param| param.syntax.as_deref().is_some_and(is_unsized_array));
    for (next, param) in (db.decls[decl].written_params().len()..).zip(open) {
        let len = db.param_type(db.decls[decl].params[next]);
        if let Type::Array(element, _) = db.types[param.ty] {
            param.ty = db.types.intern(Type::Array(element, len));
        }
    }
}

/// Whether two functions of one name cannot be told apart by a call.
pub fn has_same_parameters(db: &mut Database, a: DeclId, b: DeclId) -> bool {
    let (first, second) = (db.signature(a), db.signature(b));
    let (params, others) = (&db.decls[a].params, &db.decls[b].params);
    if first.params.len() != second.params.len()
        || db.decls[a].param_count() != db.decls[b].param_count()
        || params.len() != others.len()
        || params.iter().zip(others).any(|(&x, &y)| db.decls[x].kind != db.decls[y].kind)
    {
        return false;
    }
    let args = db.identity(a);
    db.within(a, |db| {
        let (ours, theirs) = (db.constraints(a), db.constraints(b));
        first.params.iter().zip(&second.params).all(|(x, y)| {
            x.ty != Ty::ERROR
                && x.mode.writes() == y.mode.writes()
                && x.ty == types::subst(db, y.ty, args)
        }) && ours.len() == theirs.len()
            && ours
                .iter()
                .zip(theirs.iter())
                .all(|(x, &y)| *x == generics::subst_constraint(db, y, args))
    })
}

/// The declaration that holds the body of a function, which may be declared more than once.
pub fn definition(db: &mut Database, decl: DeclId) -> Option<DeclId> {
    let declaration = &db.decls[decl];
    let is_open = declaration.has(Keyword::Extern) && db.is_precompiling;
    if declaration.has_body() && !declaration.has(Keyword::Extern)
        || db.decls.is_synthesized(decl)
        || is_open
    {
        return Some(decl);
    }
    let namesakes =
        db.index.declared(db.decls.declaring_scope(declaration.parent), declaration.name).to_vec();
    let other = namesakes.into_iter().find(|&other| {
        other != decl
            && (!db.is_precompiling || db.decls[other].module == db.decls[decl].module)
            && db.decls[other].kind == db.decls[decl].kind
            && db.decls[other].has_body()
            && !db.decls[other].has(Keyword::Extern)
            && has_same_parameters(db, decl, other)
    });
    if other.is_none() && db.decls[decl].has_body() { Some(decl) } else { other }
}
