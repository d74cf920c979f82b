//! Who asked for an instance, for errors and limits.

use super::Specializer;
use crate::base::diagnostic::Code;
use crate::base::handle;
use crate::base::limits;
use crate::base::source::Span;
use crate::ir::{List, Symbol, Symbolic, Term, Ty};

handle!(RequestId);

/// The first need of an instance of a function or a struct.
pub(super) struct Request {
    instance: Ty,
    symbol: Symbol,
    site: Site,
    /// How many generic instances lead here.
    depth: u32,
}

/// A place in an instance, or outside any.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub request: Option<RequestId>,
    pub span: Span,
}

impl Site {
    pub const NONE: Site = Site::at(Span::NONE);

    pub const fn at(span: Span) -> Self {
        Self { request: None, span }
    }
}

impl Specializer<'_> {
    pub(super) fn request(&mut self, instance: Ty, symbol: Symbol) -> RequestId {
        let is_generic = self.instance_args(instance) != List::EMPTY;
        let depth = self.site.request.map_or(0, |id| self.requests[id].depth) + is_generic as u32;
        self.instances += usize::from(is_generic);
        if self.instances > limits::INSTANCES
            || depth > limits::INSTANCE_DEPTH
            || self.size_of_term(instance) > limits::TERM_SIZE
        {
            let name = &self.session.names[symbol.name];
            let message = format!("the instances of `{name}` keep asking for new instances");
            self.site.span = self.user_site().span;
            self.site.request = None;
            self.stop(message);
        }
        self.requests.push(Request { instance, symbol, site: self.site, depth })
    }

    fn instance_args(&self, instance: Ty) -> List {
        match self.generic.terms[instance] {
            Term::Struct(_, args) | Term::Symbolic(Symbolic::Function(_, args)) => args,
            _ => List::EMPTY,
        }
    }

    /// The nearest site that is outside the library.
    pub(super) fn user_site(&self) -> Site {
        let mut site = self.site;
        while self.session.sources.is_library(site.span)
            && let Some(request) = site.request
        {
            site = self.requests[request].site;
        }
        site
    }

    /// Reports an error at the current site, once for all instances that share the place.
    pub(super) fn error(&mut self, code: Code, message: String) {
        self.failed = true;
        if !self.stopped {
            let (span, related) = (self.user_site().span, self.requesters());
            if let Some(report) = self.session.report_once(code, span, message) {
                report.related = related;
            }
        }
    }

    /// Reports what is wrong with a term, once for all the places that use it.
    pub(super) fn error_about(&mut self, code: Code, subject: Ty, message: String) {
        self.failed = true;
        if self.refused.insert((code, subject)) {
            self.error(code, message);
        }
    }

    /// The places that asked for the instances around the current site, innermost first.
    pub(super) fn requesters(&mut self) -> Vec<(Span, String)> {
        let (mut site, mut related) = (self.user_site(), Vec::new());
        while let Some(id) = site.request
            && related.len() < limits::SHOWN_INSTANCES
        {
            let Request { instance, symbol, site: outer, .. } = self.requests[id];
            let args = self.instance_args(instance);
            if args != List::EMPTY && !self.session.sources.is_library(outer.span) {
                let name = self.instance_name(symbol, args);
                related.push((outer.span, format!("`{name}` is asked for here")));
            }
            site = outer;
        }
        related
    }

    /// `Pair<float>`
    pub(super) fn instance_name(&mut self, symbol: Symbol, args: List) -> String {
        let args = self.without_witnesses(args);
        let names = &self.session.names;
        self.generic.display_applied(names, &names[symbol.name], args)
    }

    /// A closed term of the generic module.
    pub(super) fn show(&self, ty: Ty) -> String {
        self.generic.display(&self.session.names, ty)
    }
}
