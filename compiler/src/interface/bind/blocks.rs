//! One layout for each `ParameterBlock`: in all entry points, and in every module that imports it.
//!
//! The declaring module writes a line for each member, which its importers are given as an option.

use std::fmt::Write;

use super::infer::{ACCESSES, SAMPLE_TYPES, SAMPLERS, STAGES};
use super::{Leaf, Site, SlotKind, Usage};
use crate::base::diagnostic::Code;
use crate::base::reflect::{Access, SampleType, SamplerKind, Stages};
use crate::base::session::Session;
use crate::base::source::Origin;
use crate::ir::{Module, Stage};

/// Fixes the type and the visibility of every member, and gives the lines for importers.
pub(super) fn settle_blocks(
    session: &mut Session,
    module: &Module,
    leaves: &mut [Leaf],
    kinds: &mut [SlotKind],
    usages: &[Usage],
) -> String {
    let mut lines = String::new();
    for ((leaf, kind), usage) in leaves.iter_mut().zip(kinds).zip(usages) {
        if leaf.block.is_none() || leaf.site == Site::Nowhere {
            continue;
        }
        let mut stages = leaf.declared_visibility(session, module);
        usage.entry_points.iter().for_each(|&it| stages.insert(module.entry_points[it].stage));
        let key = key(session, leaf);
        if let Some((word, visible)) = imported(session, leaf, &key) {
            let settled = kind.with_word(&word);
            if !usage.entry_points.is_empty() && !settled.serves(*kind) {
                refuse(session, leaf, kind.attribute());
            } else if stages.union(visible) != visible {
                let all = STAGES.iter().filter(|it| stages.union(visible).contains(it.1));
                let all: Vec<_> = all.map(|it| it.0).collect();
                refuse(session, leaf, ("visibility", &all.join(", ")));
            }
            (*kind, stages) = (settled, visible);
        } else if stages.is_empty() {
            stages.insert(Stage::Compute);
            stages.insert(Stage::Fragment);
            // Writing in a vertex shader takes a feature.
            if !kind.is_writable() {
                stages.insert(Stage::Vertex);
            }
        }
        leaf.block_visibility = Some(stages);
        _ = writeln!(lines, "{key}\t{}\t{}", kind.attribute().1, stages.0);
    }
    lines
}

/// The same in every module. A binary module has relative paths.
fn key(session: &Session, leaf: &Leaf) -> String {
    let place = session.sources.position(leaf.span).map(|at| (at.path.file_name(), at.line));
    format!("{place:?} {:?}", leaf.path_to(session, None))
}

/// What the declaring module has settled on, if that is another one.
fn imported(session: &Session, leaf: &Leaf, key: &str) -> Option<(String, Stages)> {
    let source = session.sources.source_of(leaf.span)?;
    let mut lines = session.options.block_layouts.lines();
    let line = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix('\t'));
    let (word, stages) =
        line.filter(|_| session.sources[source].origin == Origin::Module)?.split_once('\t')?;
    Some((word.to_owned(), Stages(stages.parse().ok()?)))
}

fn refuse(session: &mut Session, leaf: &Leaf, (attribute, word): (&str, &str)) {
    let name = leaf.path_to(session, None).join(".");
    let advice = match word {
        "atomic" => "update it atomically in that module too".into(),
        _ => format!("mark it `[wgpu::{attribute}(\"{word}\")]`"),
    };
    let message = format!(
        "the block's layout, which its own module decides, does not allow this module's use of \
         `{name}`; {advice}"
    );
    session.report(Code::BindingConflict, leaf.span, message);
}

impl SlotKind {
    /// The attribute that says what inference has chosen, and its argument.
    fn attribute(self) -> (&'static str, &'static str) {
        fn word<T: PartialEq>(words: &[(&'static str, T)], value: T) -> Option<&'static str> {
            words.iter().find(|it| it.1 == value).map(|it| it.0)
        }
        match self {
            Self::Texture { sample_type, .. } => {
                ("sample_type", word(&SAMPLE_TYPES, sample_type).unwrap_or(""))
            }
            Self::StorageTexture { access, .. } => {
                ("access", word(&ACCESSES, access).unwrap_or("atomic"))
            }
            Self::Sampler(kind) => ("sampler", word(&SAMPLERS, kind).unwrap_or("comparison")),
            _ => ("", ""),
        }
    }

    /// The inverse of [`Self::attribute`].
    fn with_word(mut self, word: &str) -> Self {
        fn value<T: Copy>(words: &[(&str, T)], word: &str) -> Option<T> {
            words.iter().find(|it| it.0 == word).map(|it| it.1)
        }
        match &mut self {
            Self::Texture { sample_type, .. } => {
                *sample_type = value(&SAMPLE_TYPES, word).unwrap_or(*sample_type);
            }
            Self::StorageTexture { access, .. } => {
                *access = value(&ACCESSES, word).unwrap_or(Access::Atomic);
            }
            Self::Sampler(kind) => {
                *kind = value(&SAMPLERS, word).unwrap_or(SamplerKind::Comparison)
            }
            _ => {}
        }
        self
    }

    /// Whether code that needs a binding of one kind works with this one.
    fn serves(self, needed: Self) -> bool {
        match (self, needed) {
            (Self::Texture { sample_type: have, .. }, Self::Texture { sample_type: need, .. }) => {
                have == need
                    || have == SampleType::Depth
                    || need == SampleType::Float { filterable: false }
            }
            (
                Self::StorageTexture { access: have, .. },
                Self::StorageTexture { access: need, .. },
            ) => have == need || have == Access::ReadWrite && need != Access::Atomic,
            (Self::Sampler(have), Self::Sampler(need)) => {
                have == need || (have, need) == (SamplerKind::NonFiltering, SamplerKind::Filtering)
            }
            _ => true,
        }
    }
}
