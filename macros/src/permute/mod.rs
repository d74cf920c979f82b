//! A module with `#[permutations]`: each combination is compiled, and their reflections become one.

mod blocks;
mod merge;
mod types;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use inslang_compiler::reflect::{self, Declaration};
use inslang_compiler::{Compilation, Diagnostic, FileSystem, Location, Options, Source};
use inslang_options::Permutations;

use crate::report::{Message, Reporter, Site};
use merge::Merger;

/// What the permutations of a module add to its reflection.
pub struct Permuted<'a> {
    pub source: &'a Permutations,
    /// For each entry point, and then for each permutation, an index into the reflection's entry
    /// points. Equal versions are there once, and those of the first permutation come first.
    pub versions: Vec<Vec<usize>>,
}

/// Something that permutations disagree on, though Rust has it once.
struct Conflict {
    location: Option<Location>,
    what: String,
    advice: &'static str,
}

impl Conflict {
    fn new(kind: &str, declaration: &Declaration, advice: &'static str) -> Box<Self> {
        let what = format!("{kind} `{}`", declaration.name);
        Box::new(Self { location: declaration.location.clone(), what, advice })
    }
}

/// The message for something that differs in one permutation from what Rust has already.
pub fn differs(what: &str, label: &str, advice: &str) -> String {
    format!("{what} differs between the permutation {label} and an earlier one; {advice}")
}

/// Compiles every permutation, on all cores. The imports are binary modules, which they share.
pub fn compile(
    permutations: &Permutations,
    source: &Source,
    options: &Options,
    files: Arc<dyn FileSystem>,
) -> Vec<Compilation> {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let shares = permutations.all.chunks(permutations.all.len().div_ceil(cores));
    // Tokens must stay on their own thread, and a `Permutation` holds none.
    thread::scope(|scope| {
        let threads = Vec::from_iter(shares.map(|share| {
            scope.spawn(|| {
                Vec::from_iter(share.iter().map(|permutation| {
                    inslang_compiler::compile(source, &permutation.apply(options), files.clone())
                }))
            })
        }));
        threads.into_iter().flat_map(|one| one.join().expect("`compile` never panics")).collect()
    })
}

/// Each diagnostic once. Unless all permutations have it, a note says which do.
pub fn diagnostics(
    permutations: Option<&Permutations>,
    compilations: &[Compilation],
) -> Vec<Diagnostic> {
    let Some(permutations) = permutations else { return compilations[0].diagnostics.clone() };
    let mut found = Vec::<(&Diagnostic, Vec<&str>)>::new();
    for (permutation, compilation) in permutations.all.iter().zip(compilations) {
        for new in &compilation.diagnostics {
            let is_same = |old: &Diagnostic| {
                (old.code, &old.location, &old.message) == (new.code, &new.location, &new.message)
            };
            match found.iter_mut().find(|(old, _)| is_same(old)) {
                Some((_, labels)) if labels.last() == Some(&&*permutation.label) => {}
                Some((_, labels)) => labels.push(&permutation.label),
                None => found.push((new, vec![&permutation.label])),
            }
        }
    }
    let with_note = |(diagnostic, labels): (&Diagnostic, Vec<&str>)| {
        let (mut diagnostic, first) = (diagnostic.clone(), labels[0]);
        diagnostic.notes.push(match labels.len() {
            count if count == compilations.len() => return diagnostic,
            1 => format!("in the permutation {first}"),
            count => format!("in {count} of {} permutations, such as {first}", compilations.len()),
        });
        diagnostic
    };
    found.into_iter().map(with_note).collect()
}

/// Every file that any permutation has read.
pub fn files(compilations: &[Compilation]) -> Vec<PathBuf> {
    let mut files = compilations[0].files.clone();
    for file in compilations[1..].iter().flat_map(|compilation| &compilation.files) {
        if !files.contains(file) {
            files.push(file.clone());
        }
    }
    files
}

/// One reflection for all permutations.
pub fn merge<'a>(
    permutations: &'a Permutations,
    compilations: Vec<Compilation>,
    reporter: &mut Reporter,
) -> Option<(reflect::Module, Permuted<'a>)> {
    let mut merger = Merger::default();
    for (permutation, compilation) in permutations.all.iter().zip(compilations) {
        if let Err(conflict) = merger.add(compilation.module?) {
            let message = differs(&conflict.what, &permutation.label, conflict.advice);
            reporter.error(conflict.location.as_ref(), message, None);
            return None;
        }
    }
    let (module, versions) = merger.finish();
    Some((module, Permuted { source: permutations, versions }))
}

impl Permuted<'_> {
    /// The versions of an entry point, each once, starting with that of the first permutation.
    pub fn distinct_versions(&self, entry: usize) -> Vec<usize> {
        let mut versions = self.versions[entry].clone();
        versions.sort_unstable();
        versions.dedup();
        versions
    }

    /// The first permutation that has this version of an entry point.
    pub fn label_of(&self, version: usize) -> &str {
        let place = |versions: &Vec<usize>| versions.iter().position(|&other| other == version);
        let index = self.versions.iter().find_map(place).expect("a permutation has each version");
        &self.source.all[index].label
    }

    /// Nothing else would tell of a misspelt switch, since `#if` takes any name.
    pub fn warn_of_idle_switches(&self, reporter: &mut Reporter) {
        let all = &self.source.all;
        for (at, switch) in self.source.switches.iter().enumerate() {
            let mut order = Vec::from_iter(0..all.len());
            let others = |index: usize| (&all[index].choices[..at], &all[index].choices[at + 1..]);
            order.sort_by_key(|&index| others(index));
            let mut pairs =
                order.array_windows().filter(|&&[a, b]| others(a) == others(b)).peekable();
            let is_same = |&[a, b]: &[usize; 2]| self.versions.iter().all(|of| of[a] == of[b]);
            if pairs.peek().is_some() && pairs.all(is_same) {
                let text = format!("the switch `{}` changes no entry point", switch.name);
                reporter.warn(Message { site: Site::Switch(at), text, mentions: Vec::new() });
            }
        }
    }
}
