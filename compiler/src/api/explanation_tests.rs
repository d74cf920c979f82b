//! The examples in the explanation of each code give what they say.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::base::diagnostic::Code;
use crate::explain;
use crate::{Diagnostic, Options, Profile, Source, Target, compile};

fn diagnostics(text: &str, code: Code) -> Vec<Diagnostic> {
    let (profile, targets) = match code {
        Code::NotInWebGpu => (Profile::WebGpu, vec![Target::Spirv, Target::Wgsl]),
        Code::InvalidAssembly => (Profile::Vulkan, vec![Target::Spirv]),
        _ => (Profile::Wgpu, vec![Target::Spirv, Target::Wgsl]),
    };
    let path = PathBuf::from("example.slang");
    let files = HashMap::from([(path.clone(), text.to_owned())]);
    let options = Options {
        targets,
        profile,
        spirv_stands_alone: matches!(code, Code::FixedConstant | Code::NeedsWgsl),
        ..Options::default()
    };
    compile(&Source::File(path), &options, Arc::new(files)).diagnostics
}

fn check(code: Code) -> Result<(), String> {
    let text = explain(code.text()).ok_or("it has no section in explanations.md")?;
    let examples = text.split("```slang\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let [wrong, right] = examples
        .map(|text| diagnostics(text, code))
        .collect::<Vec<_>>()
        .try_into()
        .or(Err("it needs two examples"))?;
    let print = |found: &[Diagnostic]| {
        found.iter().map(|diagnostic| format!("\n{diagnostic}")).collect::<String>()
    };
    if wrong.len() != 1 || wrong[0].code != code.text() {
        return Err(format!("the wrong example gives:{}", print(&wrong)));
    }
    if right.is_empty() {
        Ok(())
    } else {
        Err(format!("the right example gives:{}", print(&right)))
    }
}

#[test]
fn every_code_has_true_examples() {
    // No text in a Markdown file causes these.
    let (bare, shown): (Vec<Code>, _) = Code::ALL.iter().partition(|code| {
        matches!(code, Code::Internal | Code::Encoding | Code::InvalidModule | Code::InvalidSpirv)
    });
    assert!(bare.iter().all(|code| explain(code.text()).is_some()));
    let failure = |code: Code| Some(format!("{}: {}", code.text(), check(code).err()?));
    let failures: Vec<_> = shown.into_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}
