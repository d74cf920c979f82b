//! Damaged bytecode is refused, and whatever is accepted runs without a panic.

use std::sync::atomic::AtomicU32;

use inslang_compiler::Optimization;
use inslang_tests::case::Case;
use inslang_tests::{case_files, cases_folder};
use inslang_vm::format::{Kernel, LoadError, Module, Op, ResourceKind, VERSION};
use inslang_vm::run::*;

/// Between them they use loops, calls, private and group memory, atomics, waves and textures.
fn kernels() -> Vec<Kernel> {
    let names = ["interpreter/divergence", "interpreter/printf", "interpreter/sharing"];
    let kernels = names.map(|name| {
        let case = Case::read(&cases_folder().join(name).with_extension("slang")).unwrap();
        let module = case.compile(&case.text, Optimization::None).module.unwrap();
        module
            .entry_points
            .into_iter()
            .flat_map(|entry| Module::decode(&entry.bytecode).unwrap().kernels)
    });
    kernels.into_iter().flatten().collect()
}

#[test]
fn a_file_survives_the_round_trip_and_no_damage() {
    let module = Module { kernels: kernels() };
    let bytes = module.encode();
    assert_eq!(Module::decode(&bytes).as_ref(), Ok(&module));
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        assert!(Module::decode(&changed).is_err() && Module::decode(&bytes[..at]).is_err(), "{at}");
    }
    let newer = [&bytes[..4], &(VERSION + 1).to_le_bytes(), &bytes[8..]].concat();
    assert_eq!(Module::decode(&newer), Err(LoadError::Version(VERSION + 1)));
    assert_eq!(Module::decode(b"\x03\x02\x23\x07"), Err(LoadError::NotBytecode));
}

fn mutate(kernel: &mut Kernel, random: &mut fastrand::Rng) {
    let [at, other] = [(); 2].map(|()| random.usize(..kernel.code.len()));
    let operand = random.usize(..kernel.operands.len());
    match random.u8(..5) {
        0 => kernel.code.swap(at, other),
        1 => kernel.code[at].ty = kernel.code[other].ty,
        2 => kernel.code[at].op = kernel.code[other].op,
        3 => kernel.operands[operand] = random.u32(..kernel.registers),
        _ => kernel.operands[operand] = random.u32(..) >> random.u32(..32),
    }
}

fn run(program: &Program, kernel: &Kernel) -> Result<(), Error> {
    let words = Vec::from_iter((0..64).map(AtomicU32::new));
    let image = Image::new(StorageFormat::Rgba8Unorm.into(), [4, 4, 1], false, 2)?;
    let bindings = kernel.resources.iter().filter_map(|resource| match resource.kind {
        ResourceKind::Buffer(slot) | ResourceKind::WritableBuffer(slot) => {
            Some((slot, Bound::Buffer(&words)))
        }
        ResourceKind::Texture(slot, _) => {
            Some((slot, Bound::Textures(vec![image.view(0..2, 0..1)?])))
        }
        ResourceKind::Sampler(slot) => Some((slot, Bound::Samplers(vec![Sampler::default()]))),
        _ => None,
    });
    let bindings = Vec::from_iter(bindings);
    let checks = Checks::default().with_step_limit(2000).with_trap_nan(true);
    let dispatch = Dispatch::new([1; 3]).with_bindings(&bindings).with_checks(Some(checks));
    program.run(&dispatch, &mut |_| {})
}

#[test]
fn whatever_is_verified_runs() {
    let (kernels, mut random) = (kernels(), fastrand::Rng::with_seed(6));
    let (mut refused, mut finished, mut stopped) = (0, 0, 0);
    for round in 0..3000 {
        let mut kernel = kernels[round % kernels.len()].clone();
        (0..random.u8(1..3)).for_each(|_| mutate(&mut kernel, &mut random));
        match Program::load(&kernel.encode(), &kernel.name).map(|program| run(&program, &kernel)) {
            Err(_) => refused += 1,
            Ok(Ok(())) => finished += 1,
            Ok(Err(_)) => stopped += 1,
        }
    }
    assert!(refused > 300 && finished > 300 && stopped > 30, "{refused} {finished} {stopped}");
}

#[test]
fn the_stored_bytecode_has_every_operation_of_version_1() {
    let mut is_used = [false; Op::Assert as usize + 1];
    for path in case_files(&cases_folder().join("version_1"), "bytecode") {
        let module = Module::decode(&std::fs::read(path).unwrap()).unwrap();
        for instruction in module.kernels.iter().flat_map(|kernel| &kernel.code) {
            is_used[instruction.op as usize] = true;
        }
    }
    let unused = Vec::from_iter((0..is_used.len()).filter(|&number| !is_used[number]));
    assert!(unused.is_empty(), "no file has the operations {unused:?}");
}
