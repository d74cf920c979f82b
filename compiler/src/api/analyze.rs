//! Checks a module for an editor.

use std::sync::Arc;

use super::guard::{guarded, on_large_stack};
use crate::base::Scalar;
use crate::base::analysis::{Analysis, Completion, Vocabulary};
use crate::base::diagnostic::{Code, Diagnostic};
use crate::base::options::Options;
use crate::base::session::Session;
use crate::base::source::{FileSystem, Origin, Source, Span};
use crate::front::check::{Checked, Goal};
use crate::front::syntax::ast::AttributeKind;
use crate::front::syntax::keywords;
use crate::interface::stage::system_values;

/// Parses and checks a module, and tells what its names mean and what types its expressions have.
///
/// Every body is checked, whether or not an entry point reaches it, and a mistake costs only the
/// statement or declaration that holds it. No code is generated, so the errors that depend on
/// instances, layouts or the target come from [`compile`](crate::compile) alone. This never panics.
pub fn analyze(source: &Source, options: &Options, files: Arc<dyn FileSystem>) -> Analysis {
    let (analysis, diagnostics) = inspect(source, options, files, |mut checked| {
        checked.host().entry_points();
        checked.into_analysis()
    });
    Analysis { diagnostics, ..analysis.unwrap_or_default() }
}

/// Tells what can stand in the place of the name [`CURSOR`](crate::analysis::CURSOR), which the
/// caller has put in the source or in one of its files.
///
/// The result is `None` if that name is no expression and no type, or if a mistake has cost the
/// statement that holds it. This never panics.
pub fn complete(
    source: &Source,
    options: &Options,
    files: Arc<dyn FileSystem>,
) -> Option<Completion> {
    let (completion, _) = inspect(source, options, files, |checked| checked.into_completion());
    completion?
}

/// The standard library's names, the keywords, the attributes and the semantics. It checks all the
/// library's signatures, so keep the result.
pub fn vocabulary() -> Vocabulary {
    let library = on_large_stack(|| {
        let mut session = Session::default();
        session.is_analyzing = true;
        Checked::library_candidates(&mut session)
    });
    let mut shapes = vec![String::new()];
    for rows in 2..=4 {
        shapes.push(rows.to_string());
        shapes.extend((2..=4).map(|columns| format!("{rows}x{columns}")));
    }
    let numeric = Scalar::ALL
        .iter()
        .flat_map(|scalar| shapes.iter().map(|shape| format!("{}{shape}", scalar.name())));
    let attributes = AttributeKind::KNOWN.iter().flat_map(|kind| kind.spellings());
    Vocabulary {
        library: library.unwrap_or_default(),
        types: public_words(numeric.chain(["void".to_owned()])),
        keywords: public_words(keywords().map(String::from)),
        attributes: public_words(attributes.map(|name| name.replace("vk_", "vk::"))),
        semantics: public_words(system_values().map(String::from)),
    }
}

fn public_words(words: impl Iterator<Item = String>) -> Vec<String> {
    let mut words: Vec<String> = words.filter(|word| !word.starts_with("__")).collect();
    words.sort();
    words.dedup();
    words
}

/// Checks a module with a record of what is found, and asks a question of the result.
fn inspect<T: Send>(
    source: &Source,
    options: &Options,
    files: Arc<dyn FileSystem>,
    question: fn(Checked) -> T,
) -> (Option<T>, Vec<Diagnostic>) {
    let outcome = on_large_stack(|| {
        let mut session = Session::new(options.clone(), files);
        session.is_analyzing = true;
        let answer = guarded(&mut session, |session| {
            if source.spirv_path().is_some() {
                session.report(Code::Unsupported, Span::NONE, "SPIR-V has no source to analyze");
                return None;
            }
            let root = session.load_source(source, Origin::Root)?;
            Some(question(Checked::new(session, root, Goal::Program)?))
        });
        (answer, session.take_diagnostics())
    });
    outcome.unwrap_or_else(|diagnostics| (None, diagnostics))
}
