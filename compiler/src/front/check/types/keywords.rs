//! Keywords such as `unorm`, which a type as written has and the checked type does not.

use crate::base::Set;
use crate::base::source::Span;
use crate::front::check::exprs::Meaning;
use crate::front::check::{Checker, DeclId, Kind};
use crate::front::syntax::ast::{self, DeclKind, ExprKind, Keyword};

impl Checker<'_> {
    /// The keywords inside a variable's type and in the aliases that it names.
    pub fn type_keywords(&mut self, declaration: &ast::Decl) -> Vec<Keyword> {
        let mut keywords = Vec::new();
        let DeclKind::Variable(ast::Variable { ty: Some(ty), .. }) = &declaration.kind else {
            return keywords;
        };
        let mut pending = Vec::new();
        self.gather_keywords(ty, &mut keywords, &mut pending);
        // The aliases of a binary module are checked on use, so one may still name itself.
        let mut seen = Set::default();
        while let Some(alias) = pending.pop() {
            let syntax = self.decls[alias].syntax.clone();
            let DeclKind::Alias { target, .. } = &syntax.kind else { continue };
            if seen.insert(alias) {
                let written = syntax.modifiers.keywords.iter().filter(|it| it.1 != Span::NONE);
                keywords.extend(written.map(|it| it.0));
                self.within(alias, |this| {
                    this.gather_keywords(target, &mut keywords, &mut pending)
                });
            }
        }
        keywords
    }

    fn gather_keywords(
        &mut self,
        written: &ast::Expr,
        keywords: &mut Vec<Keyword>,
        aliases: &mut Vec<DeclId>,
    ) {
        aliases.extend(self.named_alias(written));
        match &written.kind {
            ExprKind::Modified(keyword, inner) => {
                keywords.push(*keyword);
                self.gather_keywords(inner, keywords, aliases);
            }
            ExprKind::Index(element, _) => self.gather_keywords(element, keywords, aliases),
            ExprKind::Generic(_, args) => {
                args.iter().for_each(|arg| self.gather_keywords(arg, keywords, aliases));
            }
            _ => {}
        }
    }

    /// The alias that a type names, as in `A`, `::A`, `Outer.A` or `A<int>`.
    pub(in crate::front::check) fn named_alias(&mut self, written: &ast::Expr) -> Option<DeclId> {
        let mut found = Vec::new();
        match &written.kind {
            &ExprKind::Name(name) => found = self.lookup(name),
            &ExprKind::GlobalName(name) => self.lookup_in_namespace(DeclId::ROOT, name, &mut found),
            ExprKind::Member(outer, name) => match self.attempt(|this| this.meaning(outer)).0 {
                Meaning::Namespace(outer) => self.lookup_in_namespace(outer, name.name, &mut found),
                Meaning::Type(outer) => found = self.members(outer, name.name),
                _ => {}
            },
            ExprKind::Generic(generic, _) => return self.named_alias(generic),
            _ => {}
        }
        let nearest = found.iter().min_by_key(|it| it.distance)?.decl;
        (self.decls[nearest].kind == Kind::Alias).then_some(nearest)
    }
}
