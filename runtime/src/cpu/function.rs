//! Calls of shader functions from Rust.

use std::sync::OnceLock;

use bytemuck::Pod;
use inslang_vm::run::{Bound, Buffer, Checks, Dispatch, Program};

/// A function that is marked `[HostCallable]`: a kernel whose one buffer is a [`Frame`].
pub struct Function {
    name: &'static str,
    bytecode: &'static [u8],
    program: OnceLock<Program>,
}

/// The parameters and the result of a call.
pub struct Frame(Buffer);

impl Function {
    /// A function whose bytecode is loaded at its first call.
    pub const fn new(name: &'static str, bytecode: &'static [u8]) -> Self {
        Self { name, bytecode, program: OnceLock::new() }
    }

    /// Runs the function. As in Rust, a mistake is a panic, and a loop may take as long as it
    /// likes.
    #[track_caller]
    pub fn call(&self, frame: &Frame) {
        let load =
            || Program::load(self.bytecode, self.name).expect("the macro wrote the bytecode");
        let program = self.program.get_or_init(load);
        let bindings = program.slots().map(|slot| (slot, Bound::Buffer(frame.0.words())));
        let bindings = Vec::from_iter(bindings);
        let checks = Checks::default().with_step_limit(u64::MAX);
        let dispatch = Dispatch::new([1; 3]).with_bindings(&bindings).with_checks(Some(checks));
        if let Err(error) = program.run(&dispatch, &mut |text| print!("{text}")) {
            panic!("in the shader function `{}`: {error}", self.name);
        }
    }
}

impl Frame {
    /// A frame of `size` bytes, which are zero.
    pub fn new(size: usize) -> Self {
        // The final padding of a Rust type may reach past the shader's, by less than a `double4`.
        Self(Buffer::zeroed(size + 32))
    }

    /// Stores a value. Values must be set by ascending offset, since one may start within another's
    /// final padding.
    pub fn set<T: Pod>(&self, offset: usize, value: T) {
        let mut bytes = self.0.read(offset - offset % 4..offset);
        bytes.extend_from_slice(bytemuck::bytes_of(&value));
        self.0.write(offset - offset % 4, &bytes);
    }

    /// The value at an offset.
    pub fn get<T: Pod>(&self, offset: usize) -> T {
        bytemuck::pod_read_unaligned(&self.0.read(offset..offset + size_of::<T>()))
    }
}
