//! Follows a Rust path to a `shader!` module, through `mod`, `use` and dependencies.
//!
//! Visibility and `#[cfg]` are ignored, and no macro is expanded.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::document::{Document, ShaderRef};
use super::files::Reader;
use crate::rust::{Packages, RustPath, Target, package_folder};

pub struct Resolver<'a> {
    reader: &'a Reader,
    packages: &'a mut Packages,
    /// The folder of the package whose module is being checked.
    start: PathBuf,
    /// The lookups in progress, since `use` items may lead in a circle.
    open: HashSet<NameInModule>,
    /// Globs can lead to one module in exponentially many ways.
    budget: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct NameInModule {
    file: PathBuf,
    scope: usize,
    name: String,
}

/// A Rust module.
struct Module {
    document: Arc<Document>,
    /// Its place in the document's outline.
    scope: usize,
    /// Where the files of its children lie.
    folder: PathBuf,
    parent: Option<Rc<Module>>,
}

enum Named {
    Module(Rc<Module>),
    Shader(ShaderRef),
}

impl<'a> Resolver<'a> {
    pub fn new(reader: &'a Reader, packages: &'a mut Packages, file: &Path) -> Self {
        let start = package_folder(file).unwrap_or(file).into();
        Self { reader, packages, start, open: HashSet::new(), budget: 0 }
    }

    /// The module that a path means inside the importer.
    pub fn shader(&mut self, importer: &ShaderRef, path: &RustPath) -> Option<ShaderRef> {
        self.budget = 10_000;
        let around = self.module_around(importer);
        let named = match &path.segments[..] {
            [first, rest @ ..] if first == "super" => self.follow(Named::Module(around), rest),
            // An importer has no Rust items of its own, so any other name is a crate.
            [first, ..] => {
                self.resolve(&around, &RustPath { is_global: first != "crate", ..path.clone() })
            }
            [] => None,
        };
        if let Named::Shader(shader) = named? { Some(shader) } else { None }
    }

    fn module_around(&mut self, shader: &ShaderRef) -> Rc<Module> {
        let document = &shader.document;
        let roots = package_folder(&document.path).map(|folder| self.packages.crate_roots(folder));
        let mut roots = roots.into_iter().flatten().filter_map(|root| self.crate_root(&root));
        let in_crate = roots.find_map(|root| self.find_file(root, &document.path));
        let mut module = in_crate.unwrap_or_else(|| root_module(document.clone()));

        let scopes = &document.outline().scopes;
        let outwards = std::iter::successors(Some(shader.scope), |&scope| scopes[scope].parent);
        for scope in Vec::from_iter(outwards).into_iter().rev().skip(1) {
            module = self.child(&module, scope).expect("a module that holds a shader is inline");
        }
        module
    }

    fn crate_root(&self, file: &Path) -> Option<Rc<Module>> {
        Some(root_module(self.reader.document(file)?))
    }

    /// The module, at or under this one, whose file this is.
    fn find_file(&self, module: Rc<Module>, file: &Path) -> Option<Rc<Module>> {
        if module.document.path == file {
            return Some(module);
        }
        for (index, scope) in module.document.outline().scopes.iter().enumerate() {
            let usual = module.folder.join(&scope.name);
            let may_hold = scope.path.is_some()
                || file.starts_with(&usual)
                || file == usual.with_extension("rs");
            if scope.parent == Some(module.scope)
                && may_hold
                && let Some(child) = self.child(&module, index)
                // `#[path]` can make a file its own child.
                && (child.scope != 0 || !is_ancestor(&module, &child.document))
                && let Some(found) = self.find_file(child, file)
            {
                return Some(found);
            }
        }
        None
    }

    fn child(&self, parent: &Rc<Module>, index: usize) -> Option<Rc<Module>> {
        let scope = &parent.document.outline().scopes[index];
        let mut folder = match &scope.path {
            Some(path) if parent.scope == 0 => parent.document.folder().join(path),
            Some(path) => parent.folder.join(path),
            None => parent.folder.join(&scope.name),
        };
        let (document, scope) = if !scope.is_in_own_file {
            (parent.document.clone(), index)
        } else if scope.path.is_some() {
            let document = self.reader.document(&folder)?;
            folder = document.folder().into();
            (document, 0)
        } else {
            let files = [folder.with_extension("rs"), folder.join("mod.rs")];
            (files.iter().find_map(|file| self.reader.document(file))?, 0)
        };
        Some(Rc::new(Module { document, scope, folder, parent: Some(parent.clone()) }))
    }

    fn resolve(&mut self, module: &Rc<Module>, path: &RustPath) -> Option<Named> {
        let (first, rest) = path.segments.split_first()?;
        let near = if path.is_global { None } else { self.lookup(module, first) };
        let start = near.or_else(|| {
            let folder = package_folder(&module.document.path)?;
            let root = self.packages.library(&self.start, folder, first)?;
            Some(Named::Module(self.crate_root(&root)?))
        })?;
        self.follow(start, rest)
    }

    fn follow(&mut self, start: Named, segments: &[String]) -> Option<Named> {
        segments.iter().try_fold(start, |named, segment| match named {
            Named::Module(module) => self.lookup(&module, segment),
            Named::Shader(_) => None,
        })
    }

    fn lookup(&mut self, module: &Rc<Module>, name: &str) -> Option<Named> {
        match name {
            "self" => return Some(Named::Module(module.clone())),
            "super" => return module.parent.clone().map(Named::Module),
            "crate" => return ancestors(module).last().cloned().map(Named::Module),
            _ => {}
        }
        self.budget = self.budget.checked_sub(1)?;
        let key = NameInModule {
            file: module.document.path.clone(),
            scope: module.scope,
            name: name.into(),
        };
        if !self.open.insert(key.clone()) {
            return None;
        }
        let items = module.document.outline().scopes[module.scope].items.iter();
        let mut items = items.filter(|item| item.name.as_ref().is_none_or(|own| own == name));
        let named = items.find_map(|item| match &item.target {
            &Target::Scope(scope) => self.child(module, scope).map(Named::Module),
            &Target::Shader(index) => {
                Some(Named::Shader(ShaderRef { document: module.document.clone(), index }))
            }
            Target::Path(path) if item.name.is_some() => self.resolve(module, path),
            Target::Path(path) => {
                let glob = self.resolve(module, path)?;
                self.follow(glob, &[name.to_owned()])
            }
        });
        self.open.remove(&key);
        named
    }
}

fn root_module(document: Arc<Document>) -> Rc<Module> {
    Rc::new(Module { folder: document.folder().into(), document, scope: 0, parent: None })
}

fn ancestors(module: &Rc<Module>) -> impl Iterator<Item = &Rc<Module>> {
    std::iter::successors(Some(module), |module| module.parent.as_ref())
}

fn is_ancestor(module: &Rc<Module>, document: &Document) -> bool {
    ancestors(module).any(|ancestor| ancestor.document.path == document.path)
}
