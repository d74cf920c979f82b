//! Slang source, through every phase of the Vulkan profile.
#![no_main]

use inslang_fuzz::{compile_for_vulkan, mutate_source};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|bytes: &[u8]| compile_for_vulkan("a.slang", bytes));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_source(data, size, max_size, seed)
});
