//! One layout for each `ParameterBlock`: in all entry points, and in every module that imports it.
//!
//! The declaring module records what it has inferred for each member, and its importers are given
//! that record as an option.

use super::{Leaf, Site, Usage};
use crate::base::diagnostic::Code;
use crate::base::reflect::{
    Access, BindingKind, BlockLayouts, Inferred, MemberKey, MemberLayout, SampleType, SamplerKind,
    Stages,
};
use crate::base::session::Session;
use crate::base::source::Origin;
use crate::interface::attributes::{ACCESSES, SAMPLE_TYPES, SAMPLERS, STAGES};
use crate::ir::{Module, Stage};

/// Fixes the kind and the visibility of every member, and gives the record for importers.
pub(super) fn settle_blocks(
    session: &mut Session,
    module: &Module,
    leaves: &mut [Leaf],
    kinds: &mut [BindingKind],
    usages: &[Usage],
) -> BlockLayouts {
    let mut members = Vec::new();
    for ((leaf, kind), usage) in leaves.iter_mut().zip(kinds).zip(usages) {
        if leaf.block.is_none() || leaf.site == Site::Nowhere {
            continue;
        }
        let mut visibility = leaf.attributes.visibility.get(session);
        for &entry in &usage.entry_points {
            visibility.insert(module.entry_points[entry].stage);
        }
        let key = key(session, leaf);
        if let Some(settled) = imported(session, leaf, &key) {
            let needed = inferred_part(*kind);
            if !usage.entry_points.is_empty() && !serves(settled.inferred, needed) {
                refuse(session, leaf, &advice_for(needed));
            } else if !settled.visibility.contains(visibility) {
                refuse(session, leaf, &visibility_advice(visibility.union(settled.visibility)));
            }
            set_inferred_part(kind, settled.inferred);
            visibility = settled.visibility;
        } else if visibility.is_empty() {
            visibility = Stages::COMPUTE.union(Stages::FRAGMENT);
            // Writing in a vertex shader takes a feature.
            if !kind.is_writable() {
                visibility.insert(Stage::Vertex);
            }
        }
        leaf.block_visibility = Some(visibility);
        members.push(MemberLayout { key, inferred: inferred_part(*kind), visibility });
    }
    BlockLayouts { members }
}

fn key(session: &Session, leaf: &Leaf) -> MemberKey {
    let path = leaf.path_to(session, None);
    let Some(position) = session.sources.position(leaf.span) else {
        return MemberKey { path, ..MemberKey::default() };
    };
    let file_name = position.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    MemberKey { file_name, line: position.line, path }
}

/// What the declaring module has settled on, if that is another one.
fn imported(session: &Session, leaf: &Leaf, key: &MemberKey) -> Option<MemberLayout> {
    let source = session.sources.source_of(leaf.span)?;
    if session.sources[source].origin != Origin::Module {
        return None;
    }
    session.options.block_layouts.members.iter().find(|member| member.key == *key).cloned()
}

fn inferred_part(kind: BindingKind) -> Inferred {
    match kind {
        BindingKind::Texture { sample_type, .. } => Inferred::SampleType(sample_type),
        BindingKind::StorageTexture { access, .. } => Inferred::Access(access),
        BindingKind::Sampler(kind) => Inferred::Sampler(kind),
        _ => Inferred::Nothing,
    }
}

fn set_inferred_part(kind: &mut BindingKind, inferred: Inferred) {
    match (kind, inferred) {
        (BindingKind::Texture { sample_type, .. }, Inferred::SampleType(new)) => *sample_type = new,
        (BindingKind::StorageTexture { access, .. }, Inferred::Access(new)) => *access = new,
        (BindingKind::Sampler(kind), Inferred::Sampler(new)) => *kind = new,
        _ => {}
    }
}

/// Whether code that has inferred `needed` works with a binding that has `settled`.
fn serves(settled: Inferred, needed: Inferred) -> bool {
    match (settled, needed) {
        (Inferred::SampleType(have), Inferred::SampleType(need)) => {
            have == need
                || have == SampleType::Depth
                || need == SampleType::Float { filterable: false }
        }
        (Inferred::Access(have), Inferred::Access(need)) => {
            have == need || have == Access::ReadWrite && need != Access::Atomic
        }
        (Inferred::Sampler(have), Inferred::Sampler(need)) => {
            have == need || (have, need) == (SamplerKind::NonFiltering, SamplerKind::Filtering)
        }
        _ => true,
    }
}

fn refuse(session: &mut Session, leaf: &Leaf, advice: &str) {
    let name = leaf.path_to(session, None).join(".");
    let message = format!(
        "the block's layout, which its own module decides, does not allow this module's use of \
         `{name}`; {advice}"
    );
    session.report(Code::BindingConflict, leaf.span, message);
}

/// What would make the declaring module settle on `needed`.
fn advice_for(needed: Inferred) -> String {
    fn word<T: PartialEq>(words: &[(&'static str, T)], wanted: T) -> Option<&'static str> {
        words.iter().find(|(_, value)| *value == wanted).map(|&(word, _)| word)
    }
    let (attribute, argument) = match needed {
        Inferred::Access(Access::Atomic) => {
            return "update it atomically in that module too".into();
        }
        Inferred::Access(access) => ("access", word(&ACCESSES, access)),
        Inferred::SampleType(sample_type) => ("sample_type", word(&SAMPLE_TYPES, sample_type)),
        Inferred::Sampler(kind) => ("sampler", word(&SAMPLERS, kind)),
        Inferred::Nothing => unreachable!("every layout serves a binding that infers nothing"),
    };
    match argument {
        Some(argument) => format!("mark it `[wgpu::{attribute}(\"{argument}\")]`"),
        None => "use it in the same way in that module too".into(),
    }
}

fn visibility_advice(needed: Stages) -> String {
    let stages = STAGES.iter().filter(|(_, stage)| needed.contains(stage.mask()));
    let words = Vec::from_iter(stages.map(|&(word, _)| word));
    format!("mark it `[wgpu::visibility(\"{}\")]`", words.join(", "))
}
