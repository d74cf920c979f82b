//! The RIFF container, and the tables that its chunks hold.

use std::ops::Range;

use super::codec::{Damaged, Decoded};

const FORM: &[u8; 4] = b"INSL";
const VERSION_ID: &[u8; 4] = b"VERS";
/// The version that is written. Every earlier one is read too.
const VERSION: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Chunk {
    Head,
    Strings,
    Keys,
    Units,
    Items,
    Terms,
    Links,
    Bundled,
    Lines,
}

/// The id of each [`Chunk`]. A reader may skip a chunk whose id begins in lower case.
const IDS: [&[u8; 4]; 9] =
    [b"HEAD", b"STRS", b"KEYS", b"UNIT", b"ITEM", b"TERM", b"LINK", b"DEPS", b"line"];

pub(super) struct Chunks {
    ranges: [Option<Range<usize>>; IDS.len()],
    pub version: u32,
    pub identity: u64,
}

impl Chunks {
    pub fn get(&self, chunk: Chunk) -> Option<Range<usize>> {
        self.ranges[chunk as usize].clone()
    }
}

/// FNV-1a over little-endian 64-bit words, with the high half folded down after each step. It is
/// part of the format, unlike the hash of the compiler's maps.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks::<8>();
    let mut last = [0; 8];
    last[..rest.len()].copy_from_slice(rest);
    let (mut hash, mut at) = (0xcbf2_9ce4_8422_2325 ^ bytes.len() as u64, 0);
    while at <= words.len() {
        hash = (hash ^ u64::from_le_bytes(if at < words.len() { words[at] } else { last }))
            .wrapping_mul(0x100_0000_01b3);
        hash ^= hash >> 32;
        at += 1;
    }
    hash
}

pub(super) fn write(chunks: [(Chunk, TableWriter); IDS.len()]) -> Vec<u8> {
    assemble(VERSION, chunks.map(|(chunk, table)| (chunk, table.finish())))
}

fn assemble(version: u32, chunks: impl IntoIterator<Item = (Chunk, Vec<u8>)>) -> Vec<u8> {
    let mut file = [&b"RIFF"[..], &[0; 4], FORM].concat();
    let mut add = |id: &[u8; 4], parts: [&[u8]; 2]| {
        file.extend(id);
        file.extend(((parts[0].len() + parts[1].len()) as u32).to_le_bytes());
        file.extend(parts.concat());
        file.resize(file.len().next_multiple_of(2), 0);
    };
    add(VERSION_ID, [&version.to_le_bytes(), &[]]);
    for (chunk, bytes) in chunks {
        add(IDS[chunk as usize], [&bytes, &(checksum(&bytes) as u32).to_le_bytes()]);
    }
    let size = (file.len() as u32 - 8).to_le_bytes();
    file[4..8].copy_from_slice(&size);
    file
}

pub(crate) fn identity(file: &[u8]) -> Decoded<u64> {
    read(file).map(|chunks| chunks.identity)
}

/// The same module with these others bundled in it. They lose their own bundles, so that a module
/// which many import is stored once.
pub(crate) fn with_bundle(
    file: &[u8],
    others: &[&[u8]],
    strip_locations: bool,
) -> Decoded<Vec<u8>> {
    use Chunk::*;
    let (chunks, mut bundle) = (read(file)?, TableWriter::default());
    for other in others {
        bundle.push(&with_bundle(other, &[], strip_locations)?);
    }
    let kept = |chunk| Some((chunk, file[chunks.get(chunk)?].to_vec()));
    let before = [Head, Strings, Keys, Units, Items, Terms, Links].into_iter().filter_map(kept);
    let lines = if strip_locations { None } else { kept(Lines) };
    Ok(assemble(chunks.version, before.chain([(Bundled, bundle.finish())]).chain(lines)))
}

pub(super) fn read(file: &[u8]) -> Decoded<Chunks> {
    let truncated = || Damaged::new("it is cut short");
    let word =
        |at: usize| file.get(at..).and_then(|rest| rest.first_chunk::<4>()).ok_or_else(truncated);
    let number = |at| word(at).map(|bytes| u32::from_le_bytes(*bytes));
    if word(0)? != b"RIFF" || word(8)? != FORM || word(12)? != VERSION_ID {
        return Err(Damaged::new("it is not an inslang module"));
    }
    let version = number(20)?;
    if !(1..=VERSION).contains(&version) {
        return Err(Damaged(format!(
            "its format is version {version}, and this compiler reads versions 1 to {VERSION}; update inslang"
        )));
    }
    match (number(4)? as usize + 8).cmp(&file.len()) {
        std::cmp::Ordering::Greater => return Err(truncated()),
        std::cmp::Ordering::Less => return Err(Damaged::new("there are bytes after its end")),
        std::cmp::Ordering::Equal => {}
    }
    let mut chunks = Chunks { ranges: Default::default(), version, identity: 0 };
    let mut hashes = Vec::new();
    let mut at = 12;
    while at < file.len() {
        let (id, start) = (word(at)?, at + 8);
        let end = start + number(at + 4)? as usize;
        let payload = file.get(start..end).ok_or_else(truncated)?;
        match IDS.iter().position(|known| *known == id) {
            Some(chunk) => {
                let (data, stored) =
                    payload.split_last_chunk::<4>().ok_or_else(Damaged::default)?;
                let hash = checksum(data);
                if hash as u32 != u32::from_le_bytes(*stored)
                    || chunks.ranges[chunk].replace(start..end - 4).is_some()
                {
                    return Err(Damaged::default());
                }
                if chunk < Chunk::Bundled as usize {
                    hashes.extend(hash.to_le_bytes());
                }
            }
            None if id == VERSION_ID || id[0].is_ascii_lowercase() => {}
            None => {
                return Err(Damaged(format!(
                    "it needs the chunk `{}`, which this compiler does not know",
                    id.escape_ascii()
                )));
            }
        }
        at = end.next_multiple_of(2);
    }
    chunks.identity = checksum(&hashes);
    Ok(chunks)
}

/// A count, the length of each record, and the records.
#[derive(Default)]
pub(super) struct TableWriter {
    count: u32,
    lengths: Vec<u8>,
    records: Vec<u8>,
}

impl TableWriter {
    pub fn push(&mut self, record: &[u8]) {
        self.count += 1;
        write_number(&mut self.lengths, record.len() as u64);
        self.records.extend_from_slice(record);
    }

    fn finish(self) -> Vec<u8> {
        let mut count = Vec::new();
        write_number(&mut count, self.count.into());
        [count, self.lengths, self.records].concat()
    }
}

impl<'a> FromIterator<&'a [u8]> for TableWriter {
    fn from_iter<I: IntoIterator<Item = &'a [u8]>>(records: I) -> Self {
        let mut table = Self::default();
        for record in records {
            table.push(record);
        }
        table
    }
}

pub(super) struct Table {
    /// Where the records begin in the file.
    base: usize,
    /// The start of each record after `base`, and the end of the last.
    starts: Vec<usize>,
}

impl Table {
    pub fn read(file: &[u8], range: Range<usize>) -> Decoded<Self> {
        let mut bytes = &file[range.clone()];
        let (count, mut starts, mut end) = (read_u32(&mut bytes)? as usize, vec![0], 0);
        while starts.len() <= count {
            end += read_u32(&mut bytes)? as usize;
            starts.push(end);
        }
        if end != bytes.len() {
            return Err(Damaged::default());
        }
        Ok(Self { base: range.end - end, starts })
    }

    pub fn len(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn get<'a>(&self, file: &'a [u8], at: u32) -> Decoded<&'a [u8]> {
        match self.starts.get(at as usize..) {
            Some(&[start, end, ..]) => Ok(&file[self.base + start..self.base + end]),
            _ => Err(Damaged::default()),
        }
    }
}

/// Outside the records of declarations and code, a digit is a whole byte.
pub(super) fn write_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

pub(super) fn read_number(bytes: &mut &[u8]) -> Decoded<u64> {
    let (mut number, mut shift) = (0, 0);
    while let ([byte, rest @ ..], 0..64) = (*bytes, shift) {
        *bytes = rest;
        number |= ((*byte & 0x7f) as u64) << shift;
        if *byte < 0x80 {
            return Ok(number);
        }
        shift += 7;
    }
    Err(Damaged::default())
}

pub(super) fn read_u32(bytes: &mut &[u8]) -> Decoded<u32> {
    match read_number(bytes)? {
        number @ 0..=0xffff_ffff => Ok(number as u32),
        _ => Err(Damaged::default()),
    }
}
