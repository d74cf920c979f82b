//! What callers need to know of a function, constructor, property, subscript or accessor.

use std::rc::Rc;

use super::collect::is_unsized_array;
use super::{DeclId, Kind, Query};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{Checker, Ty, Type};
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
    /// `None` where the compiler made the parameter up.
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
        self.syntax.as_ref().is_some_and(|it| it.modifiers.has(keyword))
    }
}

impl Checker<'_> {
    pub fn signature(&mut self, decl: DeclId) -> Rc<Signature> {
        match &self.decls[decl].signature {
            Query::Done(signature) => return signature.clone(),
            Query::Running => self.report_cycle(decl),
            Query::Pending => {
                self.decls[decl].signature = Query::Running;
                let signature = Rc::new(self.within(decl, |this| this.check_signature(decl)));
                self.decls[decl].signature = Query::Done(signature.clone());
                return signature;
            }
        }
        Rc::new(Signature { receiver: None, params: Vec::new(), result: Ty::ERROR, throws: None })
    }

    fn check_signature(&mut self, decl: DeclId) -> Signature {
        let syntax = self.decls[decl].syntax.clone();
        let receiver = self.receiver(decl);
        match (self.decls[decl].kind, &syntax.kind) {
            (Kind::Accessor(kind), DeclKind::Function(function)) => {
                let whole = self.signature(self.decls[decl].parent);
                let mut signature = Signature { receiver, ..(*whole).clone() };
                if let (AccessorKind::Set, [value]) = (kind, &function.params[..]) {
                    let value = Parameter::by_value(value.name.name, value.name.span, whole.result);
                    signature.params.push(value);
                    signature.result = Ty::VOID;
                }
                signature
            }
            (_, DeclKind::Property(accessed) | DeclKind::Subscript(accessed)) => {
                let params = self.parameters(&accessed.params);
                Signature { receiver, params, result: self.value_type(&accessed.ty), throws: None }
            }
            (kind, DeclKind::Function(function) | DeclKind::Constructor(function)) => {
                let mut params = self.parameters(&function.params);
                self.generalize_lengths(decl, &mut params);
                let result = match &function.result {
                    _ if kind == Kind::Constructor => self.self_type(self.decls[decl].parent),
                    Some(result) => self.written_type(result),
                    None => Ty::VOID,
                };
                let throws = function.throws.as_ref().map(|it| self.value_type(it));
                Signature { receiver, params, result, throws }
            }
            _ => Signature { receiver, params: Vec::new(), result: Ty::ERROR, throws: None },
        }
    }

    fn receiver(&mut self, decl: DeclId) -> Option<Receiver> {
        let owner = self.owner(decl)?;
        let it = &self.decls[decl];
        let is_accessor = matches!(it.kind, Kind::Accessor(_));
        if it.kind == Kind::Constructor
            || it.has(Keyword::Static)
            || is_accessor && self.decls[it.parent].has(Keyword::Static)
        {
            return None;
        }
        let has = |kind| self.has_attribute(decl, kind);
        let mode = match it.kind {
            _ if has(AttributeKind::Mutating) => Mode::InOut,
            _ if has(AttributeKind::Ref) => Mode::Ref,
            _ if has(AttributeKind::ConstRef) => Mode::ConstRef,
            Kind::Accessor(AccessorKind::Set) if !has(AttributeKind::NonMutating) => Mode::InOut,
            Kind::Accessor(AccessorKind::Ref) => Mode::Ref,
            _ => Mode::In,
        };
        Some(Receiver { ty: self.self_type(owner), mode })
    }

    pub(in crate::front::check) fn parameters(&mut self, all: &[Rc<ast::Decl>]) -> Vec<Parameter> {
        let mut params = Vec::new();
        for syntax in all {
            let ast::Ident { name, span } = syntax.name;
            let (ty, has_default) = match &syntax.kind {
                DeclKind::Variable(ast::Variable { ty: Some(ty), init, .. }) => {
                    (self.value_type(ty), init.is_some())
                }
                DeclKind::Variable(_) => {
                    self.error(Code::InvalidDeclaration, span, "a parameter needs a type");
                    (Ty::ERROR, false)
                }
                _ => (Ty::ERROR, false),
            };
            let mode = syntax.modifiers.keywords.iter().find_map(|(keyword, _)| match keyword {
                Keyword::Out => Some(Mode::Out),
                Keyword::InOut => Some(Mode::InOut),
                Keyword::Ref | Keyword::Groupshared => Some(Mode::Ref),
                Keyword::ConstRef => Some(Mode::ConstRef),
                _ => None,
            });
            let follows_default = params.last().is_some_and(|it: &Parameter| it.has_default);
            if follows_default && !has_default && !self.is_pack(ty) {
                let message = "this parameter needs a default value, since the one before has one";
                self.error(Code::InvalidDeclaration, span, message);
            }
            if matches!(mode, Some(Mode::Out | Mode::InOut)) && self.is_pack(ty) {
                self.error(
                    Code::InvalidPack,
                    span,
                    "a pack cannot be `out` or `inout`; return a `Tuple`",
                );
            }
            if has_default && matches!(mode, Some(Mode::Out | Mode::InOut)) {
                self.error(
                    Code::InvalidDeclaration,
                    span,
                    "an `out` or `inout` parameter cannot have a default value",
                );
            }
            // Unlike an `out` parameter, an output of a mesh shader need not be written whole.
            let is_output =
                self.mesh_role(syntax, ty).is_some_and(|role| role != MeshRole::Payload);
            let mode = if is_output { Some(Mode::Ref) } else { mode };
            let (mode, syntax) = (mode.unwrap_or(Mode::In), Some(syntax.clone()));
            params.push(Parameter { name, span, ty, mode, has_default, syntax });
        }
        params
    }

    /// The role that a parameter's keyword or its type gives it in a mesh or task shader.
    pub fn mesh_role(&self, param: &ast::Decl, ty: Ty) -> Option<MeshRole> {
        for &(keyword, _) in &param.modifiers.keywords {
            if let Keyword::Stage(StageKeyword::Mesh(role)) = keyword {
                return Some(role);
            }
        }
        let Type::Named(named) = self.types[ty] else { return None };
        if self.decls[named.decl].module != crate::front::check::ModuleId::LIBRARY {
            return None;
        }
        match StageKeyword::named(self.attribute_text(named.decl, AttributeKind::MeshOutput)?)? {
            StageKeyword::Mesh(role) => Some(role),
            _ => None,
        }
    }

    /// Gives each `T name[]` the generic parameter that was made for its length.
    fn generalize_lengths(&mut self, decl: DeclId, params: &mut [Parameter]) {
        let open =
            params.iter_mut().filter(|it| it.syntax.as_deref().is_some_and(is_unsized_array));
        for (next, param) in (self.decls[decl].written_params().len()..).zip(open) {
            let len = self.param_type(self.decls[decl].params[next]);
            if let Type::Array(element, _) = self.types[param.ty] {
                param.ty = self.types.intern(Type::Array(element, len));
            }
        }
    }

    /// Whether two functions of one name cannot be told apart by a call.
    pub fn has_same_parameters(&mut self, a: DeclId, b: DeclId) -> bool {
        let (first, second) = (self.signature(a), self.signature(b));
        let (params, others) = (&self.decls[a].params, &self.decls[b].params);
        if first.params.len() != second.params.len()
            || self.decls[a].param_count() != self.decls[b].param_count()
            || params.len() != others.len()
            || params.iter().zip(others).any(|(&x, &y)| self.decls[x].kind != self.decls[y].kind)
        {
            return false;
        }
        let args = self.identity(a);
        self.within(a, |this| {
            let (ours, theirs) = (this.constraints(a), this.constraints(b));
            first.params.iter().zip(&second.params).all(|(x, y)| {
                x.ty != Ty::ERROR
                    && x.mode.writes() == y.mode.writes()
                    && x.ty == this.subst(y.ty, args)
            }) && ours.len() == theirs.len()
                && ours
                    .iter()
                    .zip(theirs.iter())
                    .all(|(x, &y)| *x == this.subst_constraint(y, args))
        })
    }

    /// The declaration that holds the body of a function, which may be declared more than once.
    pub fn definition(&mut self, decl: DeclId) -> Option<DeclId> {
        let it = &self.decls[decl];
        let is_open = it.has(Keyword::Extern) && self.is_precompiling;
        if it.has_body() && !it.has(Keyword::Extern) || self.is_made_up(decl) || is_open {
            return Some(decl);
        }
        let namesakes = self.filed(self.filing_scope(it.parent), it.name).to_vec();
        let other = namesakes.into_iter().find(|&other| {
            other != decl
                && (!self.is_precompiling || self.decls[other].module == self.decls[decl].module)
                && self.decls[other].kind == self.decls[decl].kind
                && self.decls[other].has_body()
                && !self.decls[other].has(Keyword::Extern)
                && self.has_same_parameters(decl, other)
        });
        other.or(self.decls[decl].has_body().then_some(decl))
    }
}
