//! Errors for names that mean nothing, with the nearest name that does.

use super::library;
use crate::base::diagnostic::Code;
use crate::base::{Name, Scalar};
use crate::front::check::{Checker, DeclId, Kind, Ty, Type};
use crate::front::syntax::ast::Ident;

impl Checker<'_> {
    pub(in crate::front::check) fn report_unknown_name(&mut self, name: Ident) {
        let scopes: Vec<DeclId> = self.ancestors(self.cx.scope).collect();
        if scopes.iter().any(|it| self.index.broken.contains(it)) {
            return;
        }
        if scopes.iter().any(|&scope| self.report_hidden(self.filing_scope(scope), name)) {
            return;
        }
        let mut errors = self.session.reports.iter().filter(|it| !it.code.is_warning());
        let hint = match errors.nth(crate::base::limits::SUGGESTIONS) {
            None => self.suggest_name(name, &scopes),
            Some(_) => String::new(),
        };
        let message = format!("unknown name `{}`{hint}", self.text(name.name));
        self.error(Code::UnknownName, name.span, message);
    }

    fn suggest_name(&mut self, name: Ident, scopes: &[DeclId]) -> String {
        let mut known = self.cx.frame.local_names();
        for &scope in scopes {
            let whole = self.filing_scope(scope);
            known.extend(self.names_in(whole));
            if self.decls[scope].kind == Kind::Extension && !self.decls[scope].ty.is_running() {
                let ty = self.self_type(scope);
                known.extend(self.member_names(ty));
            }
        }
        let shapes = ["", "2", "3", "4", "2x2", "3x3", "4x4"];
        let types: Vec<String> = Scalar::ALL
            .iter()
            .flat_map(|it| shapes.map(|shape| [it.name(), shape].concat()))
            .collect();
        let mut texts: Vec<&str> = known.iter().map(|&name| self.text(name)).collect();
        texts.extend(types.iter().map(String::as_str));
        for name in library::public_names() {
            texts.push(name);
        }
        hint(self.text(name.name), &texts)
    }

    /// Explains a name that exists, but not for this module.
    fn report_hidden(&mut self, scope: DeclId, name: Ident) -> bool {
        let Some(&decl) = self.filed(scope, name.name).first() else { return false };
        if self.is_imported(decl) {
            self.report_inaccessible(decl, name.span);
        } else {
            let module = self.text(self.modules[self.decls[decl].module].name);
            let message = format!(
                "`{}` is in the module `{module}`, which is not imported here",
                self.name(decl)
            );
            self.error(Code::UnknownName, name.span, message);
        }
        true
    }

    pub(in crate::front::check) fn report_inaccessible(
        &mut self,
        decl: DeclId,
        span: crate::base::source::Span,
    ) {
        let it = &self.decls[decl];
        let reason = match it.visibility {
            crate::front::check::Visibility::Private => "private".into(),
            _ if it.module == crate::front::check::ModuleId::LIBRARY => {
                "internal to the standard library".into()
            }
            _ => format!("internal to the module `{}`", self.text(self.modules[it.module].name)),
        };
        let (message, place) =
            (format!("the {} `{}` is {reason}", it.kind.noun(), self.name(decl)), it.span);
        self.error(Code::NotVisible, span, message).related(place, "declared here");
    }

    pub(in crate::front::check) fn report_unknown_member(&mut self, ty: Ty, name: Ident) {
        if self.is_broken(ty) {
            return;
        }
        let known = self.member_names(ty);
        let texts: Vec<&str> = known.iter().map(|&name| self.text(name)).collect();
        let hint = hint(self.text(name.name), &texts);
        let shown = if let Type::Opened(_, interface) = self.types[ty] { interface } else { ty };
        let message =
            format!("`{}` has no member `{}`{hint}", self.show(shown), self.text(name.name));
        let is_param = matches!(self.types[ty], Type::Param(..)) && hint.is_empty();
        let report = self.error(Code::UnknownMember, name.span, message);
        if is_param {
            report.note("a generic type has only the members that its constraints promise");
        }
    }

    pub(in crate::front::check) fn report_unknown_in_namespace(
        &mut self,
        namespace: DeclId,
        name: Ident,
    ) {
        if self.report_hidden(namespace, name) {
            return;
        }
        let known = self.names_in(namespace);
        let texts: Vec<&str> = known.iter().map(|&name| self.text(name)).collect();
        let (text, scope) = (self.text(name.name), self.name(namespace));
        let message = format!("there is no `{text}` in `{scope}::`{}", hint(text, &texts));
        self.error(Code::UnknownMember, name.span, message);
    }

    fn names_in(&self, scope: DeclId) -> Vec<Name> {
        if scope == DeclId::LIBRARY {
            return Vec::new();
        }
        let mut names: Vec<Name> =
            self.index.filed.keys().filter(|key| key.0 == scope).map(|key| key.1).collect();
        names.sort();
        names
    }

    fn member_names(&mut self, ty: Ty) -> Vec<Name> {
        let mut owners = vec![ty];
        owners.extend(self.bounds(ty).into_iter().map(|it| it.0));
        let mut names = Vec::new();
        while let Some(ty) = owners.pop() {
            if let Type::Named(it) = self.types[ty] {
                let members = self.decls[it.decl].members.iter();
                names.extend(members.map(|&member| self.decls[member].name));
                owners.extend(self.base_struct(it));
            }
        }
        let mut shared: Vec<Name> = self.index.shared_members.keys().copied().collect();
        shared.sort();
        shared.retain(|&name| !self.members(ty, name).is_empty());
        [names, shared].concat()
    }
}

/// "; did you mean `x`?", or nothing. The first of equally near names wins.
pub(in crate::front::check) fn hint(wrong: &str, known: &[&str]) -> String {
    let wrong: Vec<char> = wrong.to_lowercase().chars().collect();
    let allowed = wrong.len() / 3;
    let near = known
        .iter()
        .filter(|it| it.len().abs_diff(wrong.len()) <= allowed && !it.starts_with("__"));
    let best = near
        .map(|it| (distance(&wrong, &it.to_lowercase().chars().collect::<Vec<_>>()), it))
        .min_by_key(|it| it.0);
    match best {
        Some((distance, name)) if distance <= allowed => format!("; did you mean `{name}`?"),
        _ => String::new(),
    }
}

/// The insertions, deletions, replacements and swaps of neighbours that turn one into the other.
fn distance(a: &[char], b: &[char]) -> usize {
    let (mut older, mut old) = (Vec::new(), (0..=b.len()).collect::<Vec<_>>());
    for i in 0..a.len() {
        let mut row = vec![i + 1];
        for j in 0..b.len() {
            let mut cost = (old[j] + usize::from(a[i] != b[j])).min(old[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                cost = cost.min(older[j - 1] + 1usize);
            }
            row.push(cost);
        }
        older = std::mem::replace(&mut old, row);
    }
    old[b.len()]
}
