//! Keywords such as `unorm`, which a type as written has and the checked type does not.

use crate::base::Set;
use crate::base::source::Span;
use crate::front::check::{Database, DeclId, bodies};
use crate::front::syntax::ast::{self, DeclKind, ExprKind, Keyword};

/// The keywords inside a variable's type and in the aliases that it names.
pub fn type_keywords(db: &mut Database, declaration: &ast::Decl) -> Vec<Keyword> {
    let mut keywords = Vec::new();
    let DeclKind::Variable(ast::Variable { ty: Some(ty), .. }) = &declaration.kind else {
        return keywords;
    };
    let mut pending = Vec::new();
    gather_keywords(db, ty, &mut keywords, &mut pending);
    // The aliases of a binary module are checked on use, so one may still name itself.
    let mut seen = Set::default();
    while let Some(alias) = pending.pop() {
        let syntax = db.decls[alias].syntax.clone();
        let DeclKind::Alias { target, .. } = &syntax.kind else { continue };
        if seen.insert(alias) {
            let written = syntax.modifiers.keywords.iter().filter(|&&(_, span)| span != Span::NONE);
            keywords.extend(written.map(|&(keyword, _)| keyword));
            db.within(alias, |db| gather_keywords(db, target, &mut keywords, &mut pending));
        }
    }
    keywords
}

fn gather_keywords(
    db: &mut Database,
    written: &ast::Expr,
    keywords: &mut Vec<Keyword>,
    aliases: &mut Vec<DeclId>,
) {
    aliases.extend(bodies::named_alias(db, written));
    match &written.kind {
        ExprKind::Modified(keyword, inner) => {
            keywords.push(*keyword);
            gather_keywords(db, inner, keywords, aliases);
        }
        ExprKind::Index(element, _) => gather_keywords(db, element, keywords, aliases),
        ExprKind::Generic(_, args) => {
            for arg in args.iter() {
                gather_keywords(db, arg, keywords, aliases);
            }
        }
        _ => {}
    }
}
