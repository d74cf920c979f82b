//! The buffer through which `assert` and `printf` reach the host from a GPU.
//!
//! Each read and wait fetches it. Fetching clears what was printed, but a failure stays on the device
//! until it has been reported, so a read that is abandoned cannot hide one.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use inslang_vm::format::log::{CURSOR, Contents, Message, WORDS};
use wgpu::BufferUsages;

use super::readback::Copying;
use super::{Context, Error, platform};
use crate::sync::lock;
use crate::table::EntryPoint;

const WHAT: &str = "the log of `assert` and `printf`";

/// Where the words about a failure end, and those of `printf` start.
const PRINTED: u64 = 4 * CURSOR as u64;

/// A context makes it for its first shader that needs it.
pub(crate) struct Log {
    pub buffer: wgpu::Buffer,
    messages: Mutex<HashMap<u32, Message>>,
}

impl Log {
    pub fn new(ctx: &Context) -> Result<Self, Error> {
        let descriptor = wgpu::BufferDescriptor {
            label: Some("inslang log"),
            size: 4 * u64::from(WORDS),
            usage: BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        let buffer = ctx.guard(WHAT, |device| device.create_buffer(&descriptor))?;
        Ok(Self { buffer, messages: Mutex::default() })
    }

    /// Takes the messages of some code that is about to be loaded.
    pub fn learn(&self, encoded: &[u8]) {
        let messages = Message::decode_all(encoded).expect("this release has written them");
        lock(&self.messages).extend(messages.into_iter().map(|message| (message.id(), message)));
    }

    /// Starts to fetch what the submitted work has written, if it can have written anything.
    pub fn fetch(ctx: &Context) -> Result<Option<Copying>, Error> {
        let Some(Self { buffer, .. }) = ctx.existing_log() else { return Ok(None) };
        let copy = Copying::start(ctx, buffer.size(), |encoder, staging| {
            encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, None);
            encoder.clear_buffer(buffer, PRINTED, None);
        });
        copy.map(Some)
    }

    /// Prints what the bytes of a log hold, and fails if an `assert` has.
    pub fn judge(ctx: &Context, bytes: &[u8]) -> Result<(), Error> {
        let Some(log) = ctx.existing_log() else { return Ok(()) };
        let Contents { mut text, lost, fault } = {
            let messages = lock(&log.messages);
            Contents::read(bytemuck::cast_slice(bytes), |id| messages.get(&id))
        };
        if lost > 0 {
            text +=
                &format!("[{lost} more calls of printf did not fit; read or wait more often]\n");
        }
        // A page has no standard output.
        if !platform::IS_WEB {
            print!("{text}");
        } else if !text.is_empty() {
            log::info!("{text}");
        }
        let Some(fault) = fault else { return Ok(()) };
        ctx.guard(WHAT, |_| ctx.queue().write_buffer(&log.buffer, 0, &[0; PRINTED as usize]))?;
        Err(Error::Fault(Box::new(fault)))
    }
}

/// The shaders whose user has been told that they run without their log.
#[derive(Default)]
pub(crate) struct Silenced(Mutex<HashSet<&'static str>>);

impl Silenced {
    pub fn warn_once(&self, shader: &EntryPoint, reason: &str) {
        if lock(&self.0).insert(shader.name) {
            log::warn!("{} runs without its `assert` and `printf`: {reason}", shader.named());
        }
    }
}
