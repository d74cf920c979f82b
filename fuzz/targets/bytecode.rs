//! Bytecode, through the loader, the disassembler and the interpreter.
#![no_main]

use std::sync::atomic::AtomicU32;

use inslang_vm::format::{Module, ResourceKind};
use inslang_vm::run::{Bound, Checks, Dispatch, Filter, Image, Program, Sampler, StorageFormat};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    let bytes = with_checksum(bytes);
    inslang_fuzz::collecting("a.bc", &bytes, || load_and_run(&bytes));
});

fn load_and_run(bytes: &[u8]) {
    let Ok(module) = Module::decode(bytes) else { return };
    assert_eq!(Module::decode(&module.encode()).as_ref(), Ok(&module));
    _ = module.to_string();

    let words = Vec::from_iter((0..64).map(AtomicU32::new));
    let image = Image::new(StorageFormat::Rgba8Unorm.into(), [4, 4, 6], false, 2).unwrap();
    let sampler = Sampler { magnify: Filter::Linear, mipmap: Filter::Linear, ..Sampler::default() };
    for kernel in &module.kernels {
        let bindings = kernel.resources.iter().filter_map(|resource| match resource.kind {
            ResourceKind::Buffer(slot) | ResourceKind::WritableBuffer(slot) => {
                Some((slot, Bound::Buffer(&words)))
            }
            ResourceKind::Texture(slot, _) => {
                Some((slot, Bound::Textures(vec![image.view(0..2, 0..6).unwrap()])))
            }
            ResourceKind::Sampler(slot) => Some((slot, Bound::Samplers(vec![sampler]))),
            _ => None,
        });
        let bindings = Vec::from_iter(bindings);
        // Only checked mode ends an endless loop.
        let checks = Checks::default().with_step_limit(100);
        let dispatch = Dispatch::new([1; 3])
            .with_bindings(&bindings)
            .with_push_constant(&[1; 128])
            .with_checks(Some(checks));
        _ = Program::load(bytes, &kernel.name).unwrap().run(&dispatch, &mut |_| {});
    }
}

/// Otherwise the checksum would stop nearly every input.
fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    if let Some((header, rest)) = bytes.split_at_mut_checked(12) {
        let sum = rest
            .iter()
            .fold(0x811c_9dc5, |sum, &byte| (sum ^ byte as u32).wrapping_mul(0x0100_0193));
        header[8..].copy_from_slice(&u32::to_le_bytes(sum));
    }
    bytes
}
