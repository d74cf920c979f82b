//! Expressions in the places where a type or a generic argument stands.

use super::{Args, Ty, Type};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::exprs::Meaning;
use crate::front::check::generics::Obligation;
use crate::front::check::names::Found;
use crate::front::check::{Builtin, Checker, DeclId, DeclRef, Kind, count};
use crate::front::syntax::ast;

impl Checker<'_> {
    pub fn written_type(&mut self, syntax: &ast::Expr) -> Ty {
        let ty = self.ordered_type(syntax);
        self.types.unordered(ty)
    }

    /// A written type, with its matrix order.
    pub fn ordered_type(&mut self, syntax: &ast::Expr) -> Ty {
        let meaning = self.ordered_meaning(syntax);
        self.expect_ordered_type(meaning, syntax.span)
    }

    /// The type of a variable, field, parameter or element.
    pub fn value_type(&mut self, syntax: &ast::Expr) -> Ty {
        let ty = self.written_type(syntax);
        let message = match self.types[ty] {
            Type::Void => "a value cannot have the type `void`",
            Type::Both(..) => {
                "a conjunction of interfaces is a constraint, not the type of a value; \
                 declare an interface that inherits from both"
            }
            _ => return ty,
        };
        self.error(Code::InvalidType, syntax.span, message);
        Ty::ERROR
    }

    /// The type of a variable or field, which unlike a parameter cannot stand for a whole pack.
    pub fn variable_type(&mut self, syntax: &ast::Expr) -> Ty {
        let ty = self.value_type(syntax);
        if !self.is_pack(ty) {
            return ty;
        }
        let message = format!("a variable cannot hold a pack; write `Tuple<{}>`", self.show(ty));
        self.error(Code::InvalidPack, syntax.span, message);
        Ty::ERROR
    }

    pub(in crate::front::check) fn expect_type(&mut self, meaning: Meaning, span: Span) -> Ty {
        let ty = self.expect_ordered_type(meaning, span);
        self.types.unordered(ty)
    }

    pub(in crate::front::check) fn expect_ordered_type(
        &mut self,
        meaning: Meaning,
        span: Span,
    ) -> Ty {
        match meaning {
            Meaning::Type(ty) => self.canonical(ty),
            Meaning::Generic(found)
                if self.decls[self.decls[found.decl].params[0]].is_pack()
                    && !self.is_inside(found.decl) =>
            {
                let message = format!(
                    "`{0}` needs generic arguments; `{0}<>` has none",
                    self.name(found.decl)
                );
                self.error(Code::GenericArguments, span, message);
                Ty::ERROR
            }
            Meaning::Generic(found) => self.instantiate(found, &[], span),
            Meaning::Value(value) if self.exprs[value].ty == Ty::ERROR => Ty::ERROR,
            other => {
                let message = format!("expected a type, found {}", self.describe(&other));
                self.error(Code::WrongKindOfName, span, message);
                Ty::ERROR
            }
        }
    }

    /// A type, or a constant.
    pub fn generic_argument(&mut self, syntax: &ast::Expr) -> Ty {
        self.generic_argument_for(None, syntax)
    }

    /// Terms have no types, so this is the last chance to see that an enum parameter gets that enum.
    pub fn generic_argument_for(&mut self, param: Option<DeclId>, syntax: &ast::Expr) -> Ty {
        match self.ordered_meaning(syntax) {
            Meaning::Value(mut value) => {
                if let Some(param) = param.filter(|&it| {
                    self.decls[it].is_value_param()
                        && !self.decls[it].is_pack()
                        && !self.decls[it].ty.is_running()
                }) {
                    let wanted = self.type_of(param);
                    if self.as_kind(wanted, Kind::Enum).is_some() && self.types.is_closed(wanted) {
                        value = self.coerce(value, wanted);
                    }
                }
                self.expect_constant(value, "a generic argument")
            }
            other => self.expect_ordered_type(other, syntax.span),
        }
    }

    /// Whether the term is a constant, or a pack of them, and not a type.
    pub fn is_value_term(&self, term: Ty) -> bool {
        match self.types[term] {
            Type::Int(_) | Type::Unsized | Type::Sum(_) | Type::Product(..) => true,
            Type::Apply(..) | Type::Deferred(_) => true,
            Type::Param(decl, _) => self.decls[decl].is_value_param(),
            Type::Member(it) => !self.decls[it.decl].kind.is_type(),
            Type::Each(inner) | Type::Expand(inner, _) | Type::Pick(_, inner) => {
                self.is_value_term(inner)
            }
            Type::Pack(all) => self.types[all].first().is_some_and(|&it| self.is_value_term(it)),
            _ => false,
        }
    }

    pub(in crate::front::check) fn array_type(
        &mut self,
        element: Ty,
        sizes: &[ast::Expr],
        span: Span,
    ) -> Ty {
        let len = match sizes {
            [] => Ty::UNSIZED,
            [size] => {
                let value = self.value(size);
                self.expect_constant(value, "the length of an array")
            }
            _ => {
                self.error(Code::InvalidType, span, "an array has one length; write `T[2][3]`");
                Ty::ERROR
            }
        };
        let ty = self.hoist_order(Type::Array(element, len));
        self.check_shape(ty, span)
    }

    /// Refuses vectors, matrices and arrays that cannot exist.
    fn check_shape(&mut self, ty: Ty, span: Span) -> Ty {
        let is_bad_size = |size| self.types.as_int(size).is_some_and(|it| !(1..=4).contains(&it));
        let is_bad_element = |element| {
            !matches!(self.types[element], Type::Scalar(_) | Type::ScalarOf(_))
                && !self.is_abstract(element)
        };
        let problem = match self.types[self.types.unordered(ty)] {
            Type::Vector(element, _) | Type::Matrix(element, ..) if is_bad_element(element) => {
                "its elements must be scalars"
            }
            Type::Vector(_, len) if is_bad_size(len) => "a vector has 1 to 4 components",
            Type::Matrix(_, rows, columns) if is_bad_size(rows) || is_bad_size(columns) => {
                "a matrix has 1 to 4 rows and columns"
            }
            Type::Array(Ty::VOID, _) => "an array cannot hold `void`",
            Type::Array(element, _) if self.lacks_length(element) => {
                "the elements of an array need a fixed length"
            }
            Type::Named(it)
                if matches!(self.decls[it.decl].builtin, Some(Builtin::Buffer(_)))
                    && self.types[it.args].first() == Some(&Ty::VOID) =>
            {
                "a buffer cannot hold `void`"
            }
            Type::Array(_, len) if self.types.as_int(len).is_some_and(|len| len < 0) => {
                "the length of an array cannot be negative"
            }
            _ => return ty,
        };
        self.error(
            Code::InvalidType,
            span,
            format!("`{}` is not a type: {problem}", self.show(ty)),
        );
        Ty::ERROR
    }

    /// Applies a generic type to the arguments that are written, and to defaults for the rest.
    pub(in crate::front::check) fn instantiate(
        &mut self,
        found: Found,
        written: &[Ty],
        span: Span,
    ) -> Ty {
        let decl = found.decl;
        if written.contains(&Ty::ERROR) {
            return Ty::ERROR;
        }
        // A matrix of any order converts to any other, so a parameter for the order can be anything.
        let written = match (self.decls[decl].builtin, written) {
            (Some(Builtin::Matrix), &[_, _, _, order])
                if let Type::Param(param, _) = self.types[order] =>
            {
                self.index.matrix_orders.insert(param);
                &written[..3]
            }
            _ => written,
        };
        let mut args = self.types[found.outer].to_vec();
        match self.assign_arguments(decl, written, true) {
            Ok(own) => args.extend(own),
            Err(problem) => {
                self.error(Code::GenericArguments, span, problem);
                return Ty::ERROR;
            }
        }
        let params = self.decls[decl].written_params().to_vec();
        for &param in &params[args.len() - self.types[found.outer].len()..] {
            let known = self.types.list(&args);
            match self.default_argument_of(param, known) {
                Some(default) => args.push(default),
                None if written.is_empty() && self.is_inside(decl) => {
                    return self.declared_type(decl);
                }
                None => {
                    let (name, param) = (self.name(decl), self.name(param));
                    let message = format!("`{name}` needs a generic argument for `{param}`");
                    self.error(Code::GenericArguments, span, message);
                    return Ty::ERROR;
                }
            }
        }
        let target = DeclRef { decl, args: self.types.list(&args) };
        if self.module() != crate::front::check::ModuleId::LIBRARY {
            self.obligations.push(Obligation::new(self, target, span));
        }
        let mut ty = self.type_of_reference(target);
        if self.predates_ordered_arguments() {
            ty = self.without_inner_orders(ty);
        }
        self.check_shape(ty, span)
    }

    /// The type that a type declaration stands for with these arguments.
    pub(in crate::front::check) fn type_of_reference(&mut self, it: DeclRef) -> Ty {
        match self.decls[it.decl].kind {
            _ if self.is_open(it.decl) => self.types.intern(Type::Member(it)),
            Kind::Alias | Kind::GlobalTypeParam => {
                let target = self.type_of(it.decl);
                self.subst_ordered(target, it.args)
            }
            Kind::AssociatedType => self.associated(it),
            _ => self.named(it.decl, it.args),
        }
    }

    /// Matches written arguments with the first of a declaration's own parameters. Packs share
    /// what the others leave; they may be empty only if no more is to be inferred.
    pub(in crate::front::check) fn assign_arguments(
        &mut self,
        decl: DeclId,
        written: &[Ty],
        is_complete: bool,
    ) -> Result<Vec<Ty>, String> {
        let params = self.decls[decl].written_params().to_vec();
        let mut flat = Vec::new();
        for &argument in written {
            flat.extend(self.pack_elements(argument).unwrap_or_else(|| vec![argument]));
        }
        let packs = params.iter().filter(|&&param| self.decls[param].is_pack()).count();
        let spare = flat.len().saturating_sub(params.len() - packs);
        if packs == 0 && spare > 0 {
            let expected = count(params.len(), "generic argument");
            return Err(format!("`{}` takes {expected}, not {}", self.name(decl), flat.len()));
        }
        if packs > 0 && spare % packs != 0 {
            return Err(format!("{spare} generic arguments cannot be shared by {packs} packs"));
        }
        let (mut assigned, mut rest) = (Vec::new(), &flat[..]);
        for param in params {
            let is_pack = self.decls[param].is_pack();
            if rest.is_empty() && !(is_pack && is_complete) {
                break;
            }
            let taken;
            (taken, rest) = rest.split_at(if is_pack { spare / packs } else { 1 });
            for &argument in taken {
                let expected = match self.decls[param].is_value_param() {
                    wanted if wanted == self.is_value_term(argument) => {
                        match self.is_pack(argument) {
                            true if !is_pack => "one argument",
                            _ => continue,
                        }
                    }
                    true => "a constant",
                    false => "a type",
                };
                let (name, found) = (self.name(param), self.show(argument));
                return Err(format!(
                    "the generic parameter `{name}` takes {expected}, not `{found}`"
                ));
            }
            assigned.push(if is_pack { self.pack(taken) } else { taken[0] });
        }
        Ok(assigned)
    }

    /// The default of a generic parameter, given the arguments before it.
    pub(in crate::front::check) fn default_argument_of(
        &mut self,
        param: DeclId,
        known: Args,
    ) -> Option<Ty> {
        let default = self.constant_value(param)?;
        Some(self.subst_ordered(default, known))
    }
}
