//! The log: a buffer of words in which `assert` and `printf` leave their traces on a GPU.
//!
//! The compiler writes the code that fills it, and the runtime reads it, so both take its layout from
//! here. A record names its call by a [`Message`], which stays on the host.

use super::decode::Reader;
use super::encode::Writer;
use super::{Print, Slot, Type};
use crate::fault::Fault;

/// Where compiled code has the log. No shader has such a set, and the runtime moves the binding.
pub const SLOT: Slot = Slot { set: 1000, binding: 0 };

/// Not zero once an `assert` has failed. The thread that sets it fills the next words.
pub const HAS_FAILED: u32 = 0;
/// The id of that assert's message, then the thread's `SV_DispatchThreadID`, then its group's size.
pub const FAILURE: u32 = 1;
/// A group's size is one word: so many bits for each axis, less one, from the lowest for x.
pub const SIZE_BITS: u32 = 10;
/// How many words the records have asked for, which may be more than there are.
pub const CURSOR: u32 = 6;
/// How many records did not fit.
pub const LOST: u32 = 7;
/// The records: each is the id of a message, and the words of its values.
pub const RECORDS: u32 = 8;
/// The length of the log, which makes it 1 MiB.
pub const WORDS: u32 = 1 << 18;

/// A call of `printf` or `assert`.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// The path of the source file.
    pub file: String,
    /// The line, counting from 1.
    pub line: u32,
    /// What it prints, which is nothing for an `assert`.
    pub print: Print,
}

impl Message {
    /// A hash that is never zero, so that the messages of all shaders can share one log.
    pub fn id(&self) -> u32 {
        super::checksum(&Self::encode_all(std::slice::from_ref(self))).max(1)
    }

    /// The messages as bytes, which only this release reads.
    pub fn encode_all(messages: &[Self]) -> Vec<u8> {
        let mut writer = Writer(Vec::new());
        writer.list(messages, |writer, message| {
            writer.text(&message.file);
            writer.number(message.line);
            writer.print(&message.print);
        });
        writer.0
    }

    /// Reads what [`encode_all`](Self::encode_all) has written.
    pub fn decode_all(bytes: &[u8]) -> Option<Vec<Self>> {
        let message = |reader: &mut Reader| {
            Ok(Self { file: reader.text()?, line: reader.number()?, print: reader.print()? })
        };
        Reader(bytes).list(message).ok()
    }
}

/// What a log holds.
#[derive(Debug, Default)]
pub struct Contents {
    /// All that was printed and did fit.
    pub text: String,
    /// The number of calls of `printf` that did not fit.
    pub lost: u32,
    /// The first `assert` that failed.
    pub fault: Option<Fault>,
}

impl Contents {
    /// Reads all [`WORDS`] of a log. `find` gives the message that has an id.
    pub fn read<'m>(words: &[u32], find: impl Fn(u32) -> Option<&'m Message>) -> Self {
        let mut contents = Self { lost: words[LOST as usize], ..Self::default() };
        if let [id, x, y, z, size, ..] = words[FAILURE as usize..]
            && let Some(Message { file, line, .. }) = find(id)
        {
            let size = [0, 1, 2].map(|axis| (size >> (axis * SIZE_BITS)) % (1 << SIZE_BITS) + 1);
            contents.fault = Some(Fault::assertion(file.clone(), *line, [x, y, z], size));
        }
        // The words after the last record that did fit are zero, which is no id.
        let mut records = words[RECORDS as usize..].iter().copied();
        while let Some(message) = records.next().and_then(&find) {
            let mut word = || u64::from(records.next().unwrap_or(0));
            let bits = |ty: Type| if ty.words() == 2 { word() | word() << 32 } else { word() };
            contents.text += &message.print.text(bits);
        }
        contents
    }
}
