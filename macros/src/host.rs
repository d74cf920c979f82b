//! What the generated items are built for.

/// A macro cannot tell its output's target, nor which features `inslang` has there: Cargo merges
/// the macro's own features with those that build scripts want. So `inslang` picks one of four
/// macros, which differ only in this.
#[derive(Clone, Copy, Debug, Default)]
pub struct Host {
    pub is_web: bool,
    pub has_runtime: bool,
}

impl Host {
    /// Whether the runtime decides which loops get a counter. A browser does that itself.
    pub fn bounds_loops(self) -> bool {
        self.has_runtime && !self.is_web
    }
}
