//! Checks a module for an editor.

use std::sync::Arc;

use super::guard::{guarded, on_large_stack};
use crate::base::analysis::Analysis;
use crate::base::diagnostic::Code;
use crate::base::options::Options;
use crate::base::session::Session;
use crate::base::source::{FileSystem, Origin, Source, Span};
use crate::front::check::{Checked, Goal};

/// Parses and checks a module, and tells what its names mean and what types its expressions have.
///
/// Every body is checked, whether or not an entry point reaches it, and a mistake costs only the
/// statement or declaration that holds it. No code is generated, so the errors that depend on
/// instances, layouts or the target come from [`compile`](crate::compile) alone. This never panics.
pub fn analyze(source: &Source, options: &Options, files: Arc<dyn FileSystem>) -> Analysis {
    let analysis = on_large_stack(|| {
        let mut session = Session::new(options.clone(), files);
        session.is_analyzing = true;
        let analysis = guarded(&mut session, |session| {
            if source.spirv_path().is_some() {
                session.report(Code::Unsupported, Span::NONE, "SPIR-V has no source to analyze");
                return None;
            }
            let root = session.load_source(source, Origin::Root)?;
            let mut checked = Checked::new(session, root, Goal::Program)?;
            checked.host().entry_points();
            Some(checked.into_analysis())
        });
        Analysis { diagnostics: session.take_diagnostics(), ..analysis.unwrap_or_default() }
    });
    analysis.unwrap_or_else(|diagnostics| Analysis { diagnostics, ..Analysis::default() })
}
