//! The outline of a module that has mistakes in the bodies of its functions.
//!
//! It is the module compiled with a stub for each of those bodies. Its Rust items stand beside the
//! `compile_error!`, so that a typo costs neither completion nor further errors. Its code never runs.

mod functions;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use inslang_compiler::analysis::Analysis;
use inslang_compiler::reflect::{self, Contents, Role, Shape};
use inslang_compiler::{
    Compilation, Disk, FileSystem, Options, Origin, Severity, Source, analyze,
    compile_and_precompile,
};

use functions::{Function, Functions};

/// Each round can bring to light the errors of a later phase, or a stub that does not fit.
const ROUNDS: usize = 4;

/// What stands for a body.
#[derive(Clone, Copy)]
enum Stub {
    Empty,
    ReturnsDefault,
    /// For a result that has no default, such as a texture.
    NeverReturns,
}

impl Stub {
    const ALL: [Self; 3] = [Self::Empty, Self::ReturnsDefault, Self::NeverReturns];

    fn text(self) -> &'static str {
        match self {
            Self::Empty => "{}",
            Self::ReturnsDefault => "{ return {}; }",
            Self::NeverReturns => "{ for (;;) {} }",
        }
    }
}

/// Compiles the outline of a module, or gives `None` if a mistake lies outside all bodies.
///
/// `compilation` is that of the module as it is. `imports_outline` says whether an import is itself
/// an outline.
pub fn compile(
    source: &Source,
    options: &Options,
    mut compilation: Compilation,
    imports_outline: bool,
) -> Option<Compilation> {
    let analysis = analyze(source, options, Arc::new(Disk));
    let (functions, mut stubs) = (Functions::new(&analysis), BTreeMap::new());
    for _ in 0..ROUNDS {
        if compilation.module.is_some() {
            break;
        }
        let errors =
            compilation.diagnostics.iter().filter(|found| found.severity == Severity::Error);
        let broken = errors.map(|error| {
            // An error in an import is tied to this module by the call that led to it.
            let related = error.related.iter().map(|related| &related.location);
            match error.location.as_ref()? {
                location if location.origin != Origin::Module => functions.at(location),
                _ => related.filter_map(|location| functions.at(location)).next(),
            }
        });
        for index in broken.collect::<Option<BTreeSet<_>>>()? {
            let stub = match stubs.get(&index) {
                None if functions.all[index].returns_value => Stub::ReturnsDefault,
                None => Stub::Empty,
                Some(Stub::ReturnsDefault) => Stub::NeverReturns,
                Some(Stub::Empty | Stub::NeverReturns) => return None,
            };
            stubs.insert(index, stub);
        }
        compilation = compile_with_stubs(source, options, &analysis, &functions, &stubs)?;
    }
    let stubbed = stubs.keys().map(|&index| functions.all[index].name).collect();
    restore_uses(compilation.module.as_mut()?, &functions, &stubbed, imports_outline);
    Some(compilation)
}

/// Each stub is a macro with a name of one letter. That fits in any body, so no offset changes.
fn compile_with_stubs(
    source: &Source,
    options: &Options,
    analysis: &Analysis,
    functions: &Functions,
    stubs: &BTreeMap<usize, Stub>,
) -> Option<Compilation> {
    let is_defined = |name: &str| options.defines.iter().any(|(defined, _)| defined == name);
    let mut free = (b'A'..=b'Z').chain(b'a'..=b'z').rev().filter(|&letter| {
        let name = char::from(letter).to_string();
        !functions.words.contains(&*name) && !is_defined(&name)
    });
    let (letters, mut options) = ([free.next()?, free.next()?, free.next()?], options.clone());
    for stub in Stub::ALL {
        options.defines.push((char::from(letters[stub as usize]).into(), stub.text().into()));
    }

    let mut edited = BTreeMap::new();
    for (&index, &stub) in stubs {
        let function = &functions.all[index];
        let file = &analysis[function.file];
        let text =
            edited.entry(file.path.clone()).or_insert_with(|| file.text.clone().into_bytes());
        replace_body(text, function, letters[stub as usize]);
    }
    let source = match source {
        Source::Text { path, .. } if let Some(text) = edited.remove(path) => {
            &Source::Text { path: path.clone(), text: String::from_utf8(text).ok()? }
        }
        other => other,
    };
    Some(compile_and_precompile(source, &options, Arc::new(Edited(edited))))
}

/// Blanks a body but for its line ends and directives, and ends it with the letter.
fn replace_body(text: &mut [u8], Function { body, directives, .. }: &Function, letter: u8) {
    for at in body.clone() {
        if text[at] != b'\n' && !directives.iter().any(|directive| directive.contains(&at)) {
            text[at] = b' ';
        }
    }
    text[body.end - 1] = letter;
}

/// The disk, with other contents for some files.
struct Edited(BTreeMap<PathBuf, Vec<u8>>);

impl FileSystem for Edited {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).map_or_else(|| Disk.read(path), |text| Ok(text.clone()))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}

/// An entry point's `Bindings` has just what its code uses, and a stub uses nothing. So one that
/// reaches a stub is taken to use each resource whose name it reaches.
fn restore_uses(
    module: &mut reflect::Module,
    functions: &Functions,
    stubbed: &BTreeSet<&str>,
    imports_outline: bool,
) {
    for (index, entry) in module.entry_points.iter_mut().enumerate() {
        let function = entry.declaration.location.as_ref().and_then(|name| functions.at(name));
        let reached = functions.reach(function.map(|function| functions.all[function].name));
        let lost = functions.reach(reached.intersection(stubbed).copied());
        let has_lost_import =
            functions.has_imported(if imports_outline { &reached } else { &lost });
        if lost.is_empty() && !has_lost_import {
            continue;
        }
        let is_reached = |declaration: &reflect::Declaration| {
            let origin = declaration.location.as_ref().map(|location| location.origin);
            reached.contains(&*declaration.name)
                || has_lost_import && origin == Some(Origin::Module)
        };
        let has_reached_field = |ty: &reflect::Type| match &ty.shape {
            Shape::Struct(holder) => {
                holder.fields.iter().any(|field| is_reached(&field.declaration))
            }
            _ => false,
        };

        for (number, binding) in module.bindings.iter().enumerate() {
            let is_used = match (&binding.path[..], &binding.contents) {
                ([], Some(Contents::Whole(ty))) => has_reached_field(ty),
                // The members of a `cbuffer` are named without it.
                (_, Some(Contents::Whole(ty))) if functions.is_open(&binding.declaration) => {
                    has_reached_field(ty)
                }
                ([root, ..], _) if binding.block.is_some() && reached.contains(&**root) => true,
                ([root, _, ..], _) if !has_lost_import && !reached.contains(&**root) => false,
                _ => is_reached(&binding.declaration),
            };
            if is_used && binding.entry_point.is_none_or(|owner| owner == index) {
                entry.bindings.push(number);
            }
        }
        entry.bindings.sort_unstable();
        entry.bindings.dedup();
        if entry.push_constant.is_none() {
            entry.push_constant = module.push_constants.iter().position(|push| {
                let holds = |field: &reflect::Field| {
                    let owner = field.declaration.location.as_ref().and_then(|at| functions.at(at));
                    owner == function && is_reached(&field.declaration)
                };
                match &push.ty.shape {
                    Shape::Struct(uniforms) if push.role == Role::EntryUniforms => {
                        uniforms.fields.iter().any(holds)
                    }
                    _ if functions.is_open(&push.declaration) => has_reached_field(&push.ty),
                    _ => is_reached(&push.declaration),
                }
            });
        }
    }
}
