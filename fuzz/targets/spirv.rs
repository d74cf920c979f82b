//! SPIR-V, through the reader and the back end.
#![no_main]

use inslang_fuzz::{compile_file, give, rearrange};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

const HEADER_WORDS: usize = 5;

fuzz_target!(|bytes: &[u8]| compile_file("a.spv", bytes));

// Keeps the instructions whole, and mostly changes an opcode or an id to a near one.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let words =
        Vec::from_iter(data[..size].as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)));
    let (header, mut rest) = words.split_at(HEADER_WORDS.min(words.len()));
    let mut instructions = Vec::new();
    while let Some(whole) =
        rest.first().and_then(|&first| rest.split_off(..(first as usize >> 16).max(1)))
    {
        instructions.push(whole.to_vec());
    }
    if instructions.is_empty() || random.u8(..8) == 0 {
        return fuzzer_mutate(data, size, max_size);
    }
    let donor = instructions[random.usize(..instructions.len())].clone();
    let at = random.usize(..instructions.len());
    let instruction = &mut instructions[at];
    let index = random.usize(..instruction.len());
    match random.u8(..10) {
        0 | 1 => instruction[index] = instruction[index].wrapping_add_signed(random.i32(-8..=8)),
        2 => {
            instruction[index] =
                [0, 1, 2, 3, 4, 8, 16, 64, 1 << 20, 1 << 31, u32::MAX][random.usize(..11)]
        }
        3 | 4 => instruction[index] = donor[index.min(donor.len() - 1)],
        5 => instruction[0] = random.u32(..400),
        6 => instruction[index] = random.u32(..=header[3]),
        7 => rearrange(instruction, &mut random),
        _ => rearrange(&mut instructions, &mut random),
    }
    for instruction in instructions.iter_mut().filter(|words| !words.is_empty()) {
        instruction[0] = (instruction.len() as u32) << 16 | instruction[0] & 0xffff;
    }
    let words = header.iter().chain(instructions.iter().flatten());
    give(data, max_size, &Vec::from_iter(words.flat_map(|word| word.to_le_bytes())))
});
