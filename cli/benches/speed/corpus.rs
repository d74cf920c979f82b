//! The project's realistic shaders.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use inslang_compiler::{Compilation, Disk, Options, Source, Target, compile};

use crate::measure::{repository, scratch};

const FOLDERS: [&str; 3] = ["cli/benches/shaders", "tests/benches/kernels", "tests/cases/samples"];

pub struct Shader {
    pub path: PathBuf,
    pub lines: usize,
}

pub fn include_dir() -> PathBuf {
    repository().join("tests/cases/support")
}

/// By size, with what each includes.
pub fn shaders() -> Vec<Shader> {
    let files = FOLDERS.iter().flat_map(|folder| fs::read_dir(repository().join(folder)).unwrap());
    let mut shaders =
        Vec::from_iter(files.map(|file| Shader { path: file.unwrap().path(), lines: 0 }));
    for shader in &mut shaders {
        let read = shader.compile(Target::Spirv).files.into_iter();
        shader.lines = read.map(|path| fs::read_to_string(path).unwrap().lines().count()).sum();
    }
    shaders.sort_by_key(|shader| (shader.lines, shader.path.clone()));
    shaders
}

impl Shader {
    pub fn label(&self) -> String {
        format!("{:5} {}", self.lines, self.path.file_stem().unwrap().display())
    }

    /// Into one module, as the command and the peers do.
    pub fn compile(&self, target: Target) -> Compilation {
        let (targets, include_dirs) = (vec![target], vec![include_dir()]);
        let options = Options::default()
            .with_targets(targets)
            .with_include_dirs(include_dirs)
            .with_single_module(true);
        let compilation = compile(&Source::File(self.path.clone()), &options, Arc::new(Disk));
        assert!(compilation.module.is_some(), "{}", compilation.diagnostics[0]);
        compilation
    }

    pub fn inslangc(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_inslangc"))
    }

    pub fn slangc(&self) -> Command {
        let mut command = self.command("slangc");
        command.arg("-O0").stderr(std::process::Stdio::null());
        command
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.arg(&self.path).args(["-target", "spirv", "-I"]).arg(include_dir());
        command.arg("-o").arg(scratch("out.spv"));
        command
    }
}
