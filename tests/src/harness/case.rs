//! Reading what a case's comments ask for.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use inslang_compiler::*;

use super::Outcome;
use super::files::Overlay;
use super::value::{self, Value};

#[derive(Default)]
pub struct Case {
    pub path: PathBuf,
    pub text: String,
    pub options: Options,
    pub groups: [u32; 3],
    pub inputs: BTreeMap<String, Vec<Value>>,
    pub outputs: BTreeMap<String, Vec<Value>>,
    pub printed: String,
    pub diagnostics: Vec<Expected>,
    /// Names, and words that their reflection must have.
    pub reflected: Vec<(String, String)>,
    /// By id.
    pub constants: Vec<(String, f64)>,
    /// Whether the SPIR-V goes to the driver as it is.
    pub bypasses_naga: bool,
    /// Whether it needs features that lavapipe lacks.
    pub has_rare_features: bool,
    /// Whether the interpreter runs in checked mode.
    pub is_checked: bool,
    only_validates: bool,
    skips: Vec<Skip>,
}

/// A target that a case may leave out, if it says so.
#[derive(Clone, Copy, PartialEq)]
pub enum Skip {
    Interpreter,
    /// naga's SPIR-V reader, and with it our own reader and naga's writers.
    Naga,
    NagaWgsl,
    NagaHlsl,
    NagaMsl,
    /// The Vulkan profile.
    Vulkan,
}

impl Skip {
    const NAMES: [(Skip, &str); 6] = [
        (Skip::Interpreter, "interpreter"),
        (Skip::Naga, "naga"),
        (Skip::NagaWgsl, "naga-wgsl"),
        (Skip::NagaHlsl, "naga-hlsl"),
        (Skip::NagaMsl, "naga-msl"),
        (Skip::Vulkan, "vulkan"),
    ];
}

pub struct Expected {
    /// `None` for a place outside the case's file.
    pub line: Option<u32>,
    pub code: String,
    pub text: String,
}

impl Case {
    pub fn read(path: &Path) -> Result<Case, String> {
        let text = std::fs::read_to_string(path).map_err(|error| error.to_string())?;
        Case::parse(path, text)
    }

    pub fn parse(path: &Path, text: String) -> Result<Case, String> {
        let mut case = Case { path: path.into(), groups: [1; 3], ..Case::default() };
        case.options.include_dirs.push(super::cases_folder().join("support"));
        case.options.verify_ir = true;
        case.options.targets = vec![Target::Spirv, Target::Wgsl, Target::Bytecode];
        for (number, line) in (1..).zip(text.lines()) {
            for comment in line.split("//").skip(1) {
                case.add(comment, number)
                    .ok_or(format!("line {number}: cannot read `//{comment}`"))?;
            }
        }
        if !case.runs()
            && case.diagnostics.is_empty()
            && case.reflected.is_empty()
            && !case.only_validates
        {
            return Err("it expects nothing".to_owned());
        }
        Ok(Case { text, ..case })
    }

    /// Whether the case expects anything of running its entry points.
    pub fn runs(&self) -> bool {
        !self.outputs.is_empty() || !self.printed.is_empty()
    }

    /// Whether the case says that it leaves out the target.
    pub fn skips(&self, target: Skip) -> bool {
        self.skips.contains(&target)
    }

    /// Fails unless the case says that it leaves out the target. `why` is what stands in the way.
    pub fn skip(&self, target: Skip, why: &str) -> Outcome {
        if self.skips(target) {
            return Ok(());
        }
        let (_, name) = Skip::NAMES.iter().find(|(skip, _)| *skip == target).unwrap();
        Err(format!("{why}; if that is meant, write `//@ skip {name}: <reason>`"))
    }

    /// Compiles a version of the case's text, with its options.
    pub fn compile(&self, text: &str, optimization: Optimization) -> Compilation {
        let source = Source::Text { path: self.path.clone(), text: text.to_owned() };
        compile(&source, &self.options.clone().with_optimization(optimization), Arc::new(Disk))
    }

    /// Writes a version of the case's text as a binary module, and compiles that.
    pub fn compile_through_binary_module(&self, text: &str) -> Result<reflect::Module, String> {
        let source = Source::Text { path: self.path.clone(), text: text.to_owned() };
        let written = precompile(&source, &self.options, Arc::new(Disk));
        let Some(bytes) = written.binary else {
            return Err(format!("it cannot be written: {}", written.diagnostics[0]));
        };
        let path = "case.inslang-module";
        let files = Overlay(HashMap::from([(path.into(), bytes)]));
        let loaded = compile(&Source::File(path.into()), &self.options, Arc::new(files));
        loaded.module.ok_or_else(|| format!("it cannot be loaded: {}", loaded.diagnostics[0]))
    }

    /// The bytes that the case gives, padded to hold what it expects and at least `size`.
    pub fn initial_bytes(&self, name: &str, size: u32) -> Vec<u8> {
        let encoded =
            |values: Option<&Vec<_>>| values.map_or(Vec::new(), |values| value::encode(values));
        let mut bytes = encoded(self.inputs.get(name));
        let size = bytes.len().max(encoded(self.outputs.get(name)).len()).max(size as usize);
        bytes.resize(size.max(4).next_multiple_of(4), 0);
        bytes
    }

    fn add(&mut self, comment: &str, line: u32) -> Option<()> {
        let Some((mark, rest)) = comment.split_at_checked(1) else { return Some(()) };
        match mark {
            "<" | "=" => {
                let (name, values) = rest.split_once(':').unwrap_or(("result", rest));
                let buffers = if mark == "<" { &mut self.inputs } else { &mut self.outputs };
                buffers
                    .entry(name.trim().to_owned())
                    .or_default()
                    .extend(value::parse(values, line)?);
            }
            ">" => self.printed += &format!("{}\n", rest.strip_prefix(' ')?),
            "~" => {
                let (place, rest) = rest.split_once(' ')?;
                let (code, text) = rest.split_once(' ').unwrap_or((rest, ""));
                let line = if place == "?" { None } else { Some(line - place.len() as u32) };
                self.diagnostics.push(Expected {
                    line,
                    code: code.into(),
                    text: text.trim().into(),
                });
            }
            "#" => {
                let (name, words) = rest.split_once(':')?;
                self.reflected.push((name.trim().into(), words.into()));
            }
            "@" => {
                let (name, rest) = rest.trim().split_once(' ').unwrap_or((rest.trim(), ""));
                self.set(name, rest.trim())?;
            }
            _ => {}
        }
        Some(())
    }

    fn set(&mut self, setting: &str, value: &str) -> Option<()> {
        let options = &mut self.options;
        match setting {
            "valid" => self.only_validates = true,
            "rare-features" => self.has_rare_features = true,
            "skip" => {
                let (target, _reason) = value.split_once(": ")?;
                self.skips.push(Skip::NAMES.iter().find(|(_, name)| *name == target)?.0);
            }
            "groups" => {
                let counts: Option<Vec<u32>> =
                    value.split(' ').map(|count| count.parse().ok()).collect();
                self.groups = counts?.try_into().ok()?;
            }
            "entry" => {
                let (name, stage) = match value.split_once(' ') {
                    None => (value, Stage::Compute),
                    Some((name, "vertex")) => (name, Stage::Vertex),
                    Some((name, "fragment")) => (name, Stage::Fragment),
                    Some(_) => return None,
                };
                options.entry_points.push(EntryRequest::new(name, Some(stage)));
            }
            "define" => {
                let (name, text) = value.split_once('=').unwrap_or((value, ""));
                options.defines.push((name.into(), text.into()));
            }
            "constant" => {
                let (id, value) = value.split_once('=')?;
                self.constants.push((id.into(), value.parse().ok()?));
            }
            "conformance" => options.conformances.push(value.into()),
            "row-major" => options.matrix_order = MatrixOrder::RowMajor,
            "scalar-layout" => options.scalar_layout = true,
            "type-argument" => options.type_arguments.push(value.into()),
            "instance" => {
                let (name, rest) = value.split_once('=')?;
                let (entry_point, arguments) = rest.split_once(':')?;
                options.instances.push(Instance::new(
                    name.trim(),
                    entry_point.trim(),
                    arguments.split(';').map(|argument| argument.trim().into()).collect(),
                ));
            }
            _ => return None,
        }
        Some(())
    }
}
