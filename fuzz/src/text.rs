//! The mutator for Slang source.

use libfuzzer_sys::fuzzer_mutate;

use crate::{give, rearrange};

const WORDS: &str = "bool int uint half float double int64_t uint8_t int16_t float2 float3 int4 bool2 \
    float2x3 half4x4 float1 int1x1 void This let var const static inout out uniform groupshared \
    no_diff this sizeof break continue return discard";
const NUMBERS: &str = "0 1 2 3 5 31 32 64 65535 2147483647 0x80000000 4294967295u 1e39 0.0 1.5h -1 \
    0xffffffffffffffff";

/// Changing whole words and lines keeps most inputs valid enough to reach the later phases.
pub fn mutate_source(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let text = &data[..size];
    let mut parts: Vec<&[u8]> = match random.u8(..8) {
        0 => return fuzzer_mutate(data, size, max_size),
        1 | 2 => {
            let mut lines = Vec::from_iter(text.split_inclusive(|byte| b";\n".contains(byte)));
            rearrange(&mut lines, &mut random);
            let new = lines.concat();
            return give(data, max_size, &new);
        }
        _ => text.chunk_by(|a, b| is_word(a) && is_word(b)).collect(),
    };
    let kind =
        |part: &[u8]| (is_word(&part[0]), part[0].is_ascii_digit(), part[0].is_ascii_whitespace());
    let Some(at) = random.choice(Vec::from_iter((0..parts.len()).filter(|&at| !kind(parts[at]).2)))
    else {
        return fuzzer_mutate(data, size, max_size);
    };
    let own = kind(parts[at]);
    let others: Vec<&[u8]> = match own {
        (_, true, _) => NUMBERS.split(' ').map(str::as_bytes).collect(),
        (true, ..) if random.u8(..3) == 0 => WORDS.split(' ').map(str::as_bytes).collect(),
        _ => parts.iter().copied().filter(|part| kind(part) == own).collect(),
    };
    parts[at] = others[random.usize(..others.len())];
    let new = parts.concat();
    give(data, max_size, &new)
}
