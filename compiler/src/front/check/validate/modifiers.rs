//! Which keywords may stand on which declarations.

use crate::base::diagnostic::Code;
use crate::front::check::{Database, DeclId, Kind, Storage};
use crate::front::syntax::ast::{self, Keyword};

/// At most one keyword of each group.
const EXCLUSIVE: [&[Keyword]; 7] = [
    &[Keyword::NoInterpolation, Keyword::NoPerspective, Keyword::Linear],
    &[Keyword::Centroid, Keyword::Sample],
    &[Keyword::Public, Keyword::Internal, Keyword::Private],
    &[Keyword::RowMajor, Keyword::ColumnMajor],
    &[Keyword::Out, Keyword::InOut, Keyword::Ref, Keyword::ConstRef],
    &[Keyword::Uniform, Keyword::Static],
    &[Keyword::Unorm, Keyword::Snorm],
];

/// What a keyword can stand on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bearer {
    Declaration(Kind),
    Local,
    Parameter,
}

pub fn check_modifiers(db: &mut Database, syntax: &ast::Decl, bearer: Bearer) {
    if let ast::DeclKind::Variable(ast::Variable { bit_width: Some(width), .. }) = &syntax.kind
        && bearer != Bearer::Declaration(Kind::Field)
    {
        db.error(Code::InvalidModifier, width.span, "only a field can have a width in bits");
    }
    if let (Some(register), Bearer::Local) = (syntax.modifiers.register, bearer) {
        db.error(Code::InvalidModifier, register.span, "a local variable has no `register`");
    }
    let keywords = &syntax.modifiers.keywords;
    for (at, &(keyword, span)) in keywords.iter().enumerate() {
        let group = EXCLUSIVE.iter().find(|group| group.contains(&keyword));
        let rival = keywords[..at].iter().find(|&&(other, _)| {
            other != keyword && group.is_some_and(|group| group.contains(&other))
        });
        let problem = match rival {
            _ if keywords[..at].iter().any(|&(other, _)| other == keyword) => {
                "is written twice".into()
            }
            Some(&(_, rival)) => {
                format!("cannot be combined with `{}`", db.session.sources.text(rival))
            }
            None if is_allowed(keyword, bearer) => continue,
            None => match bearer {
                Bearer::Declaration(kind) => format!("does not apply to this {}", kind.noun()),
                Bearer::Local => "does not apply to a local variable".into(),
                Bearer::Parameter => "does not apply to a parameter".into(),
            },
        };
        db.error(
            Code::InvalidModifier,
            span,
            format!("`{}` {problem}", db.session.sources.text(span)),
        );
    }
}

/// A field lives wherever its struct does, so only a `static` member can be `groupshared`.
pub fn check_groupshared_member(db: &mut Database, decl: DeclId) {
    let member = &db.decls[decl];
    if member.kind == Kind::Variable(Storage::Groupshared)
        && db.decls[member.parent].kind.has_instances()
        && !member.has(Keyword::Static)
    {
        let message = "`groupshared` does not apply to a field; a `static` member can have it";
        db.error(Code::InvalidModifier, member.span, message);
    }
}

fn is_allowed(keyword: Keyword, bearer: Bearer) -> bool {
    use Keyword::*;
    let is_variable = matches!(bearer, Bearer::Declaration(Kind::Variable(_) | Kind::Field));
    let is_type = matches!(
        bearer,
        Bearer::Declaration(Kind::Struct | Kind::Enum | Kind::Interface | Kind::Extension)
    );
    match keyword {
        In | Out | InOut | Ref | ConstRef => bearer == Bearer::Parameter,
        Public | Internal | Private | Extern | Export => matches!(bearer, Bearer::Declaration(_)),
        Static | Const | Precise | Volatile if is_type => false,
        Inline => matches!(bearer, Bearer::Declaration(kind) if kind.has_signature()),
        Dyn => !is_type || bearer == Bearer::Declaration(Kind::Interface),
        NoInterpolation | NoPerspective | Linear | Centroid | Sample => {
            is_variable || bearer == Bearer::Parameter
        }
        Uniform => is_variable || bearer == Bearer::Parameter,
        Groupshared => is_variable || matches!(bearer, Bearer::Local | Bearer::Parameter),
        Override => matches!(bearer, Bearer::Declaration(kind) if kind.has_signature()),
        _ => true,
    }
}
