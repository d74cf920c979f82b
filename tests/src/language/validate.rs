//! Checks SPIR-V with the Khronos validator, and with naga as wgpu uses it.

use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};

use wgpu::naga;

pub fn spirv(words: &[u32]) -> Result<(), String> {
    with_spirv_val(words)?;
    let options = naga::front::spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: true,
        block_ctx_dump_prefix: None,
    };
    let module = naga::front::spv::Frontend::new(words.iter().copied(), &options).parse();
    let module = module.map_err(|error| format!("naga: {}", describe(&error)))?;
    let mut validator =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all());
    validator.validate(&module).map(drop).map_err(|error| format!("naga: {}", describe(&error)))
}

fn describe(error: &dyn Error) -> String {
    error.source().map_or(error.to_string(), |cause| format!("{error}: {}", describe(cause)))
}

fn with_spirv_val(words: &[u32]) -> Result<(), String> {
    let program = std::env::var_os("SPIRV_VAL").unwrap_or("spirv-val".into());
    let mut command = Command::new(program);
    command.args(["--target-env", "vulkan1.1", "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| {
        format!("cannot run spirv-val ({error}); install spirv-tools, or set SPIRV_VAL to its path")
    })?;
    child.stdin.take().unwrap().write_all(bytemuck::cast_slice(words)).unwrap();
    let output = child.wait_with_output().unwrap();
    match output.status.success() {
        true => Ok(()),
        false => Err(format!("spirv-val: {}", String::from_utf8_lossy(&output.stderr))),
    }
}
