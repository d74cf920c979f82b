//! What lowering may ask of the checker.
//!
//! [`Checked`] gives the tables to read, and answers the questions that all of lowering has. Each
//! special job has its own few questions: [`Conformances`], [`Derivatives`], [`Host`] and
//! [`Links`]. Most questions take `&mut self`, since the library is checked only as far as it is
//! reached.

mod conformances;
mod derivatives;
mod dump;
mod host;
mod links;

pub(crate) use conformances::{Conformances, TableEntry, TableKey, Witnessed};
pub(crate) use derivatives::Derivatives;
pub(crate) use host::Host;
pub(crate) use links::Links;

use std::rc::Rc;

use super::database::Scope;
use super::{
    Args, Body, Database, DeclId, DeclRef, Decls, Expr, ExprId, FieldInfo, Kind, Local, LocalId,
    Module, ModuleId, Signature, Ty, Types, decls, generics, types, validate,
};
use crate::base::analysis::{Analysis, Candidate, Completion};
use crate::base::diagnostic::{Code, Report};
use crate::base::session::{ModuleFile, Session};
use crate::base::source::{Origin, Span};
use crate::base::{Arena, Name, Names, Scalar};
use crate::front::syntax::ast::Keyword;

/// What a program is checked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Program,
    /// Its `extern`s stay open for the importers.
    BinaryModule,
}

/// A program whose declarations have all been checked, though it may have had errors.
pub(crate) struct Checked<'s> {
    db: Database<'s>,
}

impl<'s> Checked<'s> {
    /// Checks a module and all that it imports. `None` if one of them cannot be loaded.
    pub fn new(session: &'s mut Session, root: ModuleFile, goal: Goal) -> Option<Self> {
        let mut checked = Self { db: Database::new(session) };
        let db = &mut checked.db;
        db.is_precompiling = goal == Goal::BinaryModule;
        decls::load_module(db, root, Span::NONE)?;
        for source in db.session.options.linked.clone() {
            let file = db.session.load_source(&source, Origin::File)?;
            let linked = decls::load_module(db, file, Span::NONE)?;
            decls::add_import(db, linked, ModuleId::ROOT, false);
        }
        db.scope.decl = db.modules[ModuleId::ROOT].scope;
        validate::validate(db);
        Some(checked)
    }

    /// Changes the goal from a program to a binary module, if all that has been checked holds for
    /// both. It does unless something is `extern`: a program has closed those, and importers may not
    /// see that.
    pub fn reuse_for_binary_module(&mut self) -> bool {
        let db = &mut self.db;
        db.is_precompiling = db.decls.iter().all(|(_, decl)| !decl.has(Keyword::Extern));
        db.is_precompiling
    }

    /// What has been found out, without the diagnostics. The session must be analyzing.
    pub fn into_analysis(mut self) -> Analysis {
        super::analysis::build(&mut self.db)
    }

    /// What can stand at the cursor, if the checker has come across one.
    pub fn into_completion(mut self) -> Option<Completion> {
        super::analysis::complete(&mut self.db)
    }

    /// The top-level declarations of the standard library. The session must be analyzing.
    pub fn library_candidates(session: &mut Session) -> Vec<Candidate> {
        super::analysis::library_candidates(&mut Database::new(session))
    }

    pub fn conformances(&mut self) -> Conformances<'_, 's> {
        Conformances { db: &mut self.db }
    }

    pub fn derivatives(&mut self) -> Derivatives<'_, 's> {
        Derivatives { db: &mut self.db }
    }

    pub fn host(&mut self) -> Host<'_, 's> {
        Host { db: &mut self.db }
    }

    pub fn links(&mut self) -> Links<'_, 's> {
        Links { db: &mut self.db }
    }
}

/// The tables. Their accessors are inlined even at opt-level 0, where the macro runs.
impl Checked<'_> {
    /// The names, options and diagnostics of the compilation.
    pub fn session(&mut self) -> &mut Session {
        self.db.session
    }

    /// The interned types and constants.
    #[inline(always)]
    pub fn types(&self) -> &Types {
        &self.db.types
    }

    /// The declarations, and how they nest.
    #[inline(always)]
    pub fn decls(&self) -> &Decls {
        &self.db.decls
    }

    /// The library, the root module and its imports.
    #[inline(always)]
    pub fn modules(&self) -> &Arena<ModuleId, Module> {
        &self.db.modules
    }

    /// A node of a checked body.
    #[inline(always)]
    pub fn expr(&self, expr: ExprId) -> &Expr {
        &self.db.exprs[expr]
    }

    /// A variable of a checked body.
    #[inline(always)]
    pub fn local(&self, local: LocalId) -> &Local {
        &self.db.locals[local]
    }

    /// The type of an expression.
    #[inline(always)]
    pub fn ty(&self, expr: ExprId) -> Ty {
        self.db.ty(expr)
    }

    /// The text of a name.
    pub fn names(&self) -> &Names {
        &self.db.session.names
    }

    pub fn text(&self, name: Name) -> &str {
        self.db.text(name)
    }

    /// The name with this text.
    pub fn intern(&mut self, text: &str) -> Name {
        self.db.session.names.intern(text)
    }

    /// The name of a declaration.
    pub fn name(&self, decl: DeclId) -> &str {
        self.db.name(decl)
    }

    /// Whether the goal is a binary module.
    pub fn is_precompiling(&self) -> bool {
        self.db.is_precompiling
    }

    /// Reports an error that only lowering finds.
    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) -> &mut Report {
        self.db.error(code, span, message)
    }

    /// Reports a type that grew past a limit, which has no place of its own.
    pub fn report_overflow(&mut self) {
        validate::report_overflow(&mut self.db)
    }
}

/// Declarations. Each answer is in terms of the declaration's own generic parameters.
impl Checked<'_> {
    /// The type of a variable or a field.
    pub fn type_of(&mut self, decl: DeclId) -> Ty {
        self.db.type_of(decl)
    }

    /// The receiver, parameters and result of a function.
    pub fn signature(&mut self, decl: DeclId) -> Rc<Signature> {
        self.db.signature(decl)
    }

    /// What a struct stores.
    pub fn fields(&mut self, decl: DeclId) -> Rc<[FieldInfo]> {
        self.db.fields(decl)
    }

    /// The type of `this` in a struct or an extension.
    pub fn self_type(&mut self, decl: DeclId) -> Ty {
        self.db.self_type(decl)
    }

    /// A declaration with its own parameters as its arguments.
    pub fn own_reference(&mut self, decl: DeclId) -> DeclRef {
        self.db.own_reference(decl)
    }

    /// The value of an enum case or of an integer constant.
    pub fn constant_value(&mut self, decl: DeclId) -> Option<Ty> {
        self.db.constant_value(decl)
    }

    /// The declaration that holds the body of a function.
    pub fn definition(&mut self, decl: DeclId) -> Option<DeclId> {
        decls::definition(&mut self.db, decl)
    }

    /// The code of a function, or the initializer of a variable.
    pub fn body(&mut self, decl: DeclId) -> Option<Rc<Body>> {
        self.db.body(decl)
    }

    /// The code that gives the default of a parameter.
    pub fn default_argument(&mut self, function: DeclId, at: u32) -> Rc<Body> {
        self.db.default_argument(function, at)
    }
}

/// Types, as they are in the scope that was last entered.
impl Checked<'_> {
    /// Puts the constraints of a declaration in force, and gives the scope that is left.
    pub fn enter(&mut self, decl: DeclId) -> Scope {
        let outer = std::mem::replace(&mut self.db.scope, Scope::new(decl));
        self.db.scope.assumes_all = true;
        generics::assume_equalities(&mut self.db);
        outer
    }

    /// Goes back to a scope that [`Self::enter`] left.
    pub fn go_back(&mut self, outer: Scope) {
        self.db.scope = outer;
    }

    /// The type as a user would write it.
    pub fn show(&self, ty: Ty) -> String {
        ty.show(&self.db)
    }

    /// Puts generic arguments in the type of a value.
    pub fn subst(&mut self, ty: Ty, args: Args) -> Ty {
        types::subst(&mut self.db, ty, args)
    }

    /// Puts generic arguments in a type, which keeps its matrix order.
    pub fn subst_ordered(&mut self, ty: Ty, args: Args) -> Ty {
        types::subst_ordered(&mut self.db, ty, args)
    }

    /// The declaration and arguments of a struct, enum or interface type of this kind.
    pub fn as_kind(&self, ty: Ty, kind: Kind) -> Option<DeclRef> {
        ty.as_kind(&self.db, kind)
    }

    /// Whether the term stands for any number of types or constants.
    pub fn is_pack(&self, ty: Ty) -> bool {
        ty.is_pack(&self.db)
    }

    /// Any one element of a pack.
    pub fn each(&mut self, pack: Ty) -> Ty {
        self.db.types.each(pack)
    }

    /// The type and the number of the elements of an array, a vector or a matrix.
    pub fn elements_of(&mut self, ty: Ty) -> Option<(Ty, Ty)> {
        self.db.types.elements_of(ty)
    }

    /// The scalar that holds an integer, a bool or an enum.
    pub fn integer_scalar(&mut self, ty: Ty) -> Option<Scalar> {
        types::integer_scalar(&mut self.db, ty)
    }

    /// Whether a value cannot be copied, since it holds an atomic or has no size.
    pub fn is_pinned(&mut self, ty: Ty) -> bool {
        decls::stores(&mut self.db, ty, &|db, part| part.is_atomic(db) || part.lacks_length(db))
    }

    /// The variable whose contents an opened type is the type of, if it still is at the end.
    pub fn opened_variable(&self, slot: u32) -> Option<LocalId> {
        let local = *self.db.opened_variables.get(&slot)?;
        if self.db.locals[local].slot == Some(slot) { Some(local) } else { None }
    }
}
