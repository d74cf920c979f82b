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

/// The tokens that a message is about. Unlike a span, it means the same in a later expansion.
#[derive(Clone, Copy)]
pub enum Site {
    /// The start and the end of a range of the inline source.
    Source(usize, usize),
    /// An index into the words of the options.
    Word(usize),
    /// An index into the switches of `#[permutations]`.
    Switch(usize),
    Module,
}

/// An error or a warning, in a form that the cache can keep.
pub struct Message {
    pub site: Site,
    pub text: String,
    /// The further places that it tells of, in the order of the text.
    pub mentions: Vec<Mention>,
}

/// A place whose line and column go into a message. A column can change while the source stays the
/// same, since that has none of the user's spaces.
pub struct Mention {
    pub in_text: usize,
    pub in_source: usize,
}

pub struct Reporter<'a> {
    input: &'a ModuleInput,
    messages: TokenStream,
    /// The first error, for importers to repeat.
    first_error: Option<TokenStream>,
    warnings: Vec<Message>,
}

impl<'a> Reporter<'a> {
    pub fn new(input: &'a ModuleInput) -> Self {
        let messages = input.errors.iter().map(syn::Error::to_compile_error).collect();
        Self {
            input,
            messages,
            first_error: input.errors.first().map(syn::Error::to_compile_error),
            warnings: Vec::new(),
        }
    }

    pub fn has_errors(&self) -> bool {
        self.first_error.is_some()
    }

    pub fn warnings(&self) -> &[Message] {
        &self.warnings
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
        self.emit_error((span, span), &message);
    }

    /// Reports a doubt. Stable Rust lets a macro warn only by using something deprecated.
    pub fn warn(&mut self, warning: Message) {
        let ((span, _), text) = (self.spans(warning.site), self.text(&warning));
        let call = quote_spanned!(span=> shader_warning! {});
        let name = quote_spanned!(span=> shader_warning);
        self.messages.extend(quote! {
            const _: () = {
                #[deprecated(note = #text)]
                macro_rules! #name { () => {} }
                #call
            };
        });
        self.warnings.push(warning);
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
        let site = match location {
            Some(location) if location.origin != Origin::Option => self.in_source(location),
            _ => self.in_options(place),
        };
        if let (Some(location), None) = (location, site) {
            write_snippet(&mut text, location);
        }
        for note in notes {
            _ = write!(text, "\nnote: {note}");
        }
        // A second `compile_error!` would count as a second mistake.
        let mut mentions = Vec::new();
        for Related { message, location, .. } in related {
            _ = write!(text, "\nnote: {message}");
            if self.in_source(location).is_some() {
                mentions.push(Mention { in_text: text.len(), in_source: location.range.start });
            } else {
                write_snippet(&mut text, location);
            }
        }
        let message = Message { site: site.unwrap_or(Site::Module), text, mentions };
        match severity {
            Severity::Error => self.emit_error(self.spans(message.site), &self.text(&message)),
            Severity::Warning => self.warn(message),
        }
    }

    /// The location, if it has tokens in the inline source.
    fn in_source(&self, Location { origin, range, .. }: &Location) -> Option<Site> {
        if *origin != Origin::Root {
            return None;
        }
        self.input.inline()?.spans(range)?;
        Some(Site::Source(range.start, range.end))
    }

    /// The name in the module's options that stands at the location, or that is the subject.
    fn in_options(&self, place: Place) -> Option<Site> {
        let located =
            place.location.and_then(|location| location.source_line.get(location.range.clone()));
        let words = &self.input.options.words;
        let mut names = located.into_iter().chain(place.subject);
        names.find_map(|name| words.iter().position(|word| word == name)).map(Site::Word)
    }

    /// The first and the last token of a site.
    fn spans(&self, site: Site) -> (Span, Span) {
        let (input, options) = (self.input, &self.input.options);
        let of_word = |word: &Ident| (word.span(), word.span());
        let spans = match site {
            Site::Source(start, end) => input.inline().and_then(|body| body.spans(&(start..end))),
            Site::Word(index) => options.words.get(index).map(of_word),
            Site::Switch(index) => {
                let switch = options.permutations.as_ref().and_then(|all| all.switches.get(index));
                switch.map(|switch| of_word(&switch.name))
            }
            Site::Module => None,
        };
        spans.unwrap_or((input.anchor(), input.anchor()))
    }

    /// A message's text, with the position of each place that it mentions.
    fn text(&self, message: &Message) -> String {
        let mut text = message.text.clone();
        for &Mention { in_text, in_source } in message.mentions.iter().rev() {
            let (span, _) = self.spans(Site::Source(in_source, in_source));
            let at = span.unwrap();
            // Some editors name no files.
            if !at.file().is_empty() {
                text.insert_str(
                    in_text,
                    &format!(" ({}:{}:{})", at.file(), at.line(), at.column()),
                );
            }
        }
        text
    }

    fn emit_error(&mut self, (first, last): (Span, Span), text: &str) {
        let mut error = quote_spanned!(first=> ::core::compile_error!);
        error.extend(quote_spanned!(last=> { #text }));
        self.messages.extend(error.clone());
        self.first_error.get_or_insert(error);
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
