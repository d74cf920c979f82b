//! Binary modules, through the loader and every later phase.
#![no_main]

use inslang_fuzz::compile_file;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

/// After `RIFF`, the size, the form and the chunk with the version.
const FIRST_CHUNK: usize = 24;

fuzz_target!(|bytes: &[u8]| compile_file("a.inslang-module", bytes));

// Tables hold offsets, so most changes keep the length. The checksums are then made right, since
// they would stop nearly every input.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let size = match random.u8(..8) {
        _ if size == 0 => fuzzer_mutate(data, size, max_size),
        0 => fuzzer_mutate(data, size, max_size),
        kind => {
            let at = random.usize(..size);
            data[at] = if kind < 5 {
                data[at].wrapping_add_signed(random.i8(-4..=4))
            } else {
                random.u8(..40)
            };
            size
        }
    };
    let mut rest = data[..size].get_mut(FIRST_CHUNK..).unwrap_or_default();
    while let Some(&mut [_, _, _, _, a, b, c, d]) = rest.split_off_mut(..8) {
        let len = u32::from_le_bytes([a, b, c, d]) as usize;
        let Some(chunk) = rest.split_off_mut(..len.next_multiple_of(2)) else { break };
        if let Some((payload, sum)) = chunk[..len].split_last_chunk_mut() {
            *sum = (checksum(payload) as u32).to_le_bytes();
        }
    }
    size
});

fn checksum(bytes: &[u8]) -> u64 {
    let mut padded = bytes.to_vec();
    padded.resize(bytes.len() / 8 * 8 + 8, 0);
    padded.as_chunks().0.iter().fold(0xcbf2_9ce4_8422_2325 ^ bytes.len() as u64, |hash, &word| {
        let hash = (hash ^ u64::from_le_bytes(word)).wrapping_mul(0x100_0000_01b3);
        hash ^ hash >> 32
    })
}
