//! Asks cargo where the crates of a package and of its dependencies start.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use serde::Deserialize;

use crate::text::uri::canonical;

/// cargo's answers, by the folder of the package that it was asked about. `None` where it failed.
#[derive(Clone, Default)]
pub struct Packages {
    answers: HashMap<(PathBuf, Depth), Option<Arc<Metadata>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Depth {
    /// Only the manifests of the workspace are read, which is quick and needs no lock file.
    Members,
    Dependencies,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    resolve: Option<Graph>,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    rename: Option<String>,
    path: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Graph {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    name: String,
    pkg: String,
}

/// The folder of the nearest `Cargo.toml`.
pub fn package_folder(file: &Path) -> Option<&Path> {
    let mut folders = file.ancestors().skip(1).take_while(|folder| folder.is_absolute());
    folders.find(|folder| folder.join("Cargo.toml").is_file())
}

impl Packages {
    /// The first file of each crate of the package in this folder.
    pub fn crate_roots(&mut self, folder: &Path) -> Vec<PathBuf> {
        let metadata = self.metadata(folder, Depth::Members);
        let package = metadata.as_ref().and_then(|metadata| metadata.package_in(folder));
        let targets = package.into_iter().flat_map(|package| &package.targets);
        targets.map(|target| target.src_path.clone()).collect()
    }

    /// The first file of the library that the package in `folder` knows by this name. Only the
    /// package in `start`, at which the search began, has the lock file that decides on versions.
    pub fn library(&mut self, start: &Path, folder: &Path, name: &str) -> Option<PathBuf> {
        self.library_by_path(folder, name).or_else(|| self.locked_library(start, folder, name))
    }

    fn library_by_path(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let metadata = self.metadata(folder, Depth::Members)?;
        let package = metadata.package_in(folder)?;
        if let Some(own) = package.library().filter(|own| own.name == name) {
            return Some(own.src_path.clone());
        }
        let dependency = package.dependencies.iter().find(|dependency| {
            dependency.rename.as_ref().unwrap_or(&dependency.name).replace('-', "_") == name
        })?;
        let folder = canonical(dependency.path.as_ref()?);
        Some(
            self.metadata(&folder, Depth::Members)?
                .package_in(&folder)?
                .library()?
                .src_path
                .clone(),
        )
    }

    fn locked_library(&mut self, start: &Path, folder: &Path, name: &str) -> Option<PathBuf> {
        let metadata = self.metadata(start, Depth::Dependencies)?;
        let id = &metadata.package_in(folder)?.id;
        let node = metadata.resolve.as_ref()?.nodes.iter().find(|node| node.id == *id)?;
        let edge = node.deps.iter().find(|edge| edge.name == name)?;
        let package = metadata.packages.iter().find(|package| package.id == edge.pkg)?;
        Some(package.library()?.src_path.clone())
    }

    fn metadata(&mut self, folder: &Path, depth: Depth) -> Option<Arc<Metadata>> {
        self.answers.entry((folder.into(), depth)).or_insert_with(|| ask(folder, depth)).clone()
    }
}

fn ask(folder: &Path, depth: Depth) -> Option<Arc<Metadata>> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // With `--frozen`, cargo downloads nothing and leaves the lock file alone.
    cargo.args(["metadata", "--format-version=1", "--frozen"]).current_dir(folder);
    match depth {
        Depth::Members => cargo.arg("--no-deps"),
        // A build does not download the dependencies of other platforms.
        Depth::Dependencies => cargo.arg("--filter-platform=host-tuple"),
    };
    let output = cargo.stdin(Stdio::null()).output().ok()?;
    Some(Arc::new(serde_json::from_slice(&output.stdout).ok()?))
}

impl Metadata {
    fn package_in(&self, folder: &Path) -> Option<&Package> {
        let manifest = folder.join("Cargo.toml");
        let mut packages = self.packages.iter();
        // Comparing the paths as they are spares most of the system calls.
        let exact = packages.clone().find(|package| package.manifest_path == manifest);
        exact.or_else(|| packages.find(|package| canonical(&package.manifest_path) == manifest))
    }
}

impl Package {
    fn library(&self) -> Option<&Target> {
        self.targets.iter().find(|target| target.kind.iter().any(|kind| kind.ends_with("lib")))
    }
}
