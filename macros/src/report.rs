//! Errors and warnings, on the user's tokens.

use std::fmt::Write;

use inslang_compiler::{Code, Diagnostic, Location, Origin, Related, Severity};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use crate::editor::is_editor;
use crate::input::ModuleInput;

/// Where a mistake is: in the source, or at a name in the module's options.
#[derive(Clone, Copy)]
struct Place<'a> {
    location: Option<&'a Location>,
    subject: Option<&'a str>,
}

pub struct Reporter<'a> {
    input: &'a ModuleInput,
    messages: TokenStream,
    /// The first error, for importers to repeat.
    first_error: Option<TokenStream>,
}

impl<'a> Reporter<'a> {
    pub fn new(input: &'a ModuleInput) -> Self {
        let messages = input.errors.iter().map(syn::Error::to_compile_error).collect();
        Self {
            input,
            messages,
            first_error: input.errors.first().map(syn::Error::to_compile_error),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.first_error.is_some()
    }

    pub fn is_silent(&self) -> bool {
        self.messages.is_empty() && !self.has_errors()
    }

    pub fn first_error(&self) -> Option<&TokenStream> {
        self.first_error.as_ref()
    }

    /// Takes on the error of an imported module. rustc shows equal errors once, but an editor
    /// would show each.
    pub fn repeat(&mut self, error: TokenStream) {
        // Passing through a `macro_rules!` has marked the spans.
        let unmark = |mut tree: TokenTree| {
            tree.set_span(tree.span().resolved_at(self.input.name.span()));
            tree
        };
        let error: TokenStream = error.into_iter().map(unmark).collect();
        if !is_editor() {
            self.messages.extend(error.clone());
        }
        self.first_error.get_or_insert(error);
    }

    pub fn finish(self) -> TokenStream {
        self.messages
    }

    /// Reports what the compiler found.
    pub fn diagnostic(&mut self, diagnostic: &Diagnostic) {
        let Diagnostic { severity, code, message, location, related, notes, subject, .. } =
            diagnostic;
        let notes = Vec::from_iter(notes.iter().cloned().chain(advice(diagnostic)));
        let place = Place { location: location.as_ref(), subject: subject.as_deref() };
        self.report(*severity, format!("{message} [{code}]"), place, related, &notes);
    }

    /// Reports a mistake in the shader that only shows in Rust.
    pub fn error(&mut self, at: Option<&Location>, message: String, related: Option<Related>) {
        self.report(
            Severity::Error,
            message,
            Place { location: at, subject: None },
            related.as_slice(),
            &[],
        );
    }

    /// Reports a mistake in an option.
    pub fn error_at(&mut self, span: Span, message: String) {
        self.emit(Severity::Error, (span, span), &message);
    }

    /// Reports a doubt about an option.
    pub fn warning_at(&mut self, span: Span, message: String) {
        self.emit(Severity::Warning, (span, span), &message);
    }

    fn report(
        &mut self,
        severity: Severity,
        mut text: String,
        place: Place,
        related: &[Related],
        notes: &[String],
    ) {
        let location = place.location;
        let spans = match location {
            Some(location) if location.origin != Origin::Option => self.spans(location),
            _ => self.in_options(place).map(|span| (span, span)),
        };
        if let (Some(location), None) = (location, spans) {
            write_snippet(&mut text, location);
        }
        for note in notes {
            _ = write!(text, "\nnote: {note}");
        }
        // A second `compile_error!` would count as a second mistake.
        for Related { message, location, .. } in related {
            _ = write!(text, "\nnote: {message}");
            match self.spans(location).map(|(first, _)| first.unwrap()) {
                Some(at) if at.file().is_empty() => {}
                Some(at) => _ = write!(text, " ({}:{}:{})", at.file(), at.line(), at.column()),
                None => write_snippet(&mut text, location),
            }
        }
        let anchor = self.input.anchor();
        self.emit(severity, spans.unwrap_or((anchor, anchor)), &text);
    }

    fn spans(&self, location: &Location) -> Option<(Span, Span)> {
        if location.origin != Origin::Root {
            return None;
        }
        self.input.inline()?.spans(&location.range)
    }

    /// The name in the module's options that stands at the location, or that is the subject.
    fn in_options(&self, place: Place) -> Option<Span> {
        let located =
            place.location.and_then(|location| location.source_line.get(location.range.clone()));
        let words = &self.input.options.words;
        let mut names = located.into_iter().chain(place.subject);
        names.find_map(|name| words.iter().find(|word| *word == name)).map(Ident::span)
    }

    fn emit(&mut self, severity: Severity, (first, last): (Span, Span), text: &str) {
        match severity {
            Severity::Error => {
                let mut error = quote_spanned!(first=> ::core::compile_error!);
                error.extend(quote_spanned!(last=> { #text }));
                self.messages.extend(error.clone());
                self.first_error.get_or_insert(error);
            }
            // Stable Rust lets a macro warn only by using something deprecated.
            Severity::Warning => {
                let call = quote_spanned!(first=> shader_warning! {});
                let name = quote_spanned!(first=> shader_warning);
                self.messages.extend(quote! {
                    const _: () = {
                        #[deprecated(note = #text)]
                        macro_rules! #name { () => {} }
                        #call
                    };
                });
            }
        }
    }
}

/// Names the attribute that helps, which the compiler knows nothing of.
fn advice(diagnostic: &Diagnostic) -> Option<String> {
    let attribute = if diagnostic.is(Code::UnspecializedEntryPoint) {
        "#[specialize(name = entryPoint<arguments>)]"
    } else if diagnostic.is(Code::UnboundTypeParam) {
        "#[type_arguments(Type)]"
    } else if diagnostic.is(Code::NoConformingType) {
        "#[conformance(Type: IInterface)]"
    } else if diagnostic.is(Code::NoForwardDerivative) {
        let code = diagnostic.code;
        return Some(format!("if zero is meant, put `#[allow_warnings({code})]` on the module"));
    } else {
        return None;
    };
    Some(format!("put `{attribute}` on the module"))
}

/// Shows a place that no span can reach.
fn write_snippet(text: &mut String, location: &Location) {
    let mut location = location.clone();
    // As rustc does, so that editors and terminals find the file.
    if let Ok(folder) = std::env::current_dir()
        && let Ok(relative) = location.file.strip_prefix(folder)
    {
        location.file = relative.into();
    }
    _ = write!(text, "{}", location.snippet());
}
