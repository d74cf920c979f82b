//! The memoized queries on a declaration.
//!
//! Each runs once, in the declaration's own scope, so its answer does not depend on who asks first.
//! A query that asks for its own answer has found a cycle in the user's definitions.

use std::rc::Rc;

use super::{fields, signatures, typing};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::{
    Args, Body, Constraint, Database, Decl, DeclId, DeclRef, FieldInfo, Kind, Query, Signature, Ty,
    Type, bodies, generics, types,
};

impl Database<'_> {
    /// The type of a variable or a value parameter, the target of an alias or an extension, or the
    /// scalar of an enum.
    pub fn type_of(&mut self, decl: DeclId) -> Ty {
        match self.decls[decl].ty.clone() {
            Query::Done(ty) => return ty,
            Query::Running => self.report_cycle(decl),
            Query::Pending if self.is_too_deep(decl) => {}
            Query::Pending => {
                self.decls[decl].ty = Query::Running;
                let ty = self.within(decl, |db| typing::check_type_of(db, decl));
                self.decls[decl].ty = Query::Done(ty);
                return ty;
            }
        }
        Ty::ERROR
    }

    /// The value of a constant or an enum case, or the default of a generic parameter.
    /// `None` for a constant that is no integer, or does not fold.
    pub fn constant_value(&mut self, decl: DeclId) -> Option<Ty> {
        match self.decls[decl].value.clone() {
            Query::Done(value) => return value,
            Query::Running => self.report_cycle(decl),
            Query::Pending if self.is_too_deep(decl) => {}
            Query::Pending => {
                self.decls[decl].value = Query::Running;
                let value = self.within(decl, |db| typing::check_constant_value(db, decl));
                self.decls[decl].value = Query::Done(value);
                return value;
            }
        }
        Some(Ty::ERROR)
    }

    /// What a declaration names after its colon, with conjunctions taken apart. While they are
    /// being resolved there are none, since that looks names up in the declaration itself.
    pub fn bases(&mut self, decl: DeclId) -> Rc<[(Ty, Span)]> {
        match &self.decls[decl].bases {
            Query::Done(bases) => return bases.clone(),
            Query::Running => self.provisional += 1,
            Query::Pending => {
                if self.is_too_deep(decl) {
                    self.session.halt();
                    self.decls[decl].bases = Query::Done([].into());
                    return Rc::new([]);
                }
                self.decls[decl].bases = Query::Running;
                let bases: Rc<[_]> = self.within(decl, |db| typing::check_bases(db, decl)).into();
                self.decls[decl].bases = Query::Done(bases.clone());
                return bases;
            }
        }
        Rc::new([])
    }

    pub fn report_cycle(&mut self, decl: DeclId) {
        let message = match self.decls[decl].kind {
            Kind::Extension => "the type of this extension depends on itself".into(),
            _ => format!("`{}` is defined in terms of itself", self.name(decl)),
        };
        self.session.report(Code::Cycle, self.decls[decl].span, message);
    }

    pub fn signature(&mut self, decl: DeclId) -> Rc<Signature> {
        match &self.decls[decl].signature {
            Query::Done(signature) => return signature.clone(),
            Query::Running => self.report_cycle(decl),
            Query::Pending => {
                self.decls[decl].signature = Query::Running;
                let signature =
                    Rc::new(self.within(decl, |db| signatures::check_signature(db, decl)));
                self.decls[decl].signature = Query::Done(signature.clone());
                return signature;
            }
        }
        Rc::new(Signature { receiver: None, params: Vec::new(), result: Ty::ERROR, throws: None })
    }

    pub fn fields(&mut self, decl: DeclId) -> Rc<[FieldInfo]> {
        match &self.decls[decl].fields {
            Query::Done(fields) => return fields.clone(),
            Query::Running => self.report_cycle(decl),
            Query::Pending => {
                self.decls[decl].fields = Query::Running;
                let fields: Rc<[_]> = self.within(decl, |db| fields::check_fields(db, decl)).into();
                self.decls[decl].fields = Query::Done(fields.clone());
                return fields;
            }
        }
        Rc::new([])
    }

    /// What a declaration demands of its generic arguments. For an associated type, what it
    /// promises; an interface's last constraint is that `This` conforms to it.
    pub fn constraints(&mut self, decl: DeclId) -> Rc<Vec<Constraint>> {
        if self.decls[decl].constraints.is_none() {
            self.decls[decl].constraints = Some(Rc::default());
            self.within(decl, |db| generics::check_constraints_of(db, decl));
        }
        self.decls[decl].constraints.clone().unwrap_or_default()
    }

    /// The checked code of a function, or the initializer of a variable, if it has one.
    pub fn body(&mut self, decl: DeclId) -> Option<Rc<Body>> {
        let declaration = &self.decls[decl];
        if matches!(declaration.kind, Kind::Field | Kind::Variable(_)) {
            // Inferring the type checks the initializer.
            self.type_of(decl);
        }
        match self.decls[decl].body.clone() {
            Query::Done(body) => return body,
            Query::Running => self.report_cycle(decl),
            Query::Pending if self.is_too_deep(decl) => {}
            Query::Pending => {
                self.decls[decl].body = Query::Running;
                let body = self.within(decl, |db| bodies::check_body(db, decl));
                let body = body.map(Rc::new);
                self.decls[decl].body = Query::Done(body.clone());
                return body;
            }
        }
        None
    }

    /// The default of a parameter, in terms of the function's generic parameters.
    pub fn default_argument(&mut self, function: DeclId, at: u32) -> Rc<Body> {
        if let Some(known) = self.default_arguments.get(&(function, at)) {
            return known.clone();
        }
        let param = self.signature(function).params[at as usize].clone();
        let body = self.within(function, |db| bodies::check_default_argument(db, &param));
        self.default_arguments.entry((function, at)).or_insert(Rc::new(body)).clone()
    }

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

    /// The type that a struct, enum or interface is inside itself.
    pub fn declared_type(&mut self, decl: DeclId) -> Ty {
        let mut args = self.identity(decl);
        if self.decls[decl].kind == Kind::Interface {
            args = self.types.prefix(args, self.decls[decl].param_count() - 1);
        }
        types::type_of_reference(self, DeclRef { decl, args })
    }

    /// The type of `this` in the members of a struct, interface or extension.
    pub fn self_type(&mut self, owner: DeclId) -> Ty {
        match (self.decls[owner].kind, self.decls[owner].params.last()) {
            (Kind::Interface, Some(&this)) => self.param_type(this),
            (Kind::Extension, _) => self.type_of(owner),
            _ => self.declared_type(owner),
        }
    }
}
