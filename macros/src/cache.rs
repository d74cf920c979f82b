//! Expansions that are kept in the target folder, since rustc expands every module on every check.
//!
//! An entry holds all that went into it, whole and not as a hash or a time: the macro's build, the
//! user's tokens, and each answer that the compiler got from the disk, "not found" too. It is used
//! only if all of that is still the same. A cache that cannot be read or written is a miss.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{env, fs, io, process};

use inslang_compiler::{Disk, FileSystem, Source};

use crate::blobs::Blobs;
use crate::code::Code;
use crate::fingerprint::fingerprint;
use crate::input::library::Binary;
use crate::input::{Invocation, ModuleInput, in_crate};
use crate::link::Answer;
use crate::report::{Mention, Message, Site};

/// The mark that `build.rs` has left. It is read only once, since an editor may keep this build of the
/// macro loaded after cargo has made another.
static BUILD: LazyLock<Option<String>> =
    LazyLock::new(|| fs::read_to_string(concat!(env!("EXPANSIONS"), "/build")).ok());

/// What a module expands to, without its errors and warnings.
pub struct Expansion {
    pub items: Code,
    pub blobs: Blobs,
    pub answer: Answer,
}

/// The place of one module in the cache.
pub struct Slot {
    path: PathBuf,
    key: String,
}

impl Slot {
    /// The module's place in the cache. It has none if its tokens mean more than their text says.
    pub fn of(invocation: &Invocation, input: &ModuleInput) -> Option<Self> {
        let tokens = input.tokens.to_string();
        if tokens.contains("$crate") {
            return None;
        }
        #[warn(clippy::wildcard_enum_match_arm)]
        let (path, text) = match input.source() {
            Source::File(path) => (path, None),
            Source::Text { path, text } => (path, Some(text)),
            _ => unreachable!("every kind of source is listed"),
        };
        // An editor and cargo each get a slot, and an edit to a body overwrites its entry.
        let place = format!(
            "{:?}",
            (
                (env::current_exe().ok(), env::current_dir().ok(), in_crate("")),
                (input.name.span().unwrap().file(), path, invocation.host),
                if text.is_none() { Some(&tokens) } else { None },
            )
        );
        let received = invocation.received.to_string();
        // Printed tokens do not show the brackets around another macro's fragments; these texts do.
        let (text, options) = (text.unwrap_or_default(), format!("{:?}", input.options.compiler));
        let key = [BUILD.as_deref()?, &place, &tokens, &text, &options, &received].join("\0");
        let name = format!("{:016x}", fingerprint(&place));
        Some(Self { path: Path::new(env!("EXPANSIONS")).join(name), key })
    }

    /// The kept expansion, and its warnings.
    pub fn load(&self) -> Option<(Expansion, Vec<Message>)> {
        let bytes = fs::read(&self.path).ok()?;
        let fields = split(&bytes)?;
        let ([key, items, blobs, types, binary, refusal, warnings], files) =
            fields.split_first_chunk()?;
        let is_current = |[path, answers]: &[&[u8]; 2]| {
            str::from_utf8(path).is_ok_and(|path| {
                Recorder::answers(Path::new(path), &Disk.read(Path::new(path))) == *answers
            })
        };
        if *key != self.key.as_bytes() || !files.as_chunks().0.iter().all(is_current) {
            return None;
        }
        let code = |text| Some(Code::token(str::from_utf8(text).ok()?));
        let blobs = Blobs::new(split(blobs)?.into_iter().map(<[u8]>::to_vec).collect());
        let binary = match *binary {
            [] => Binary::Refused(str::from_utf8(refusal).ok()?.into()),
            bytes => Binary::Bytes(bytes.into()),
        };
        let answer = Answer { binary, types: code(types)? };
        let warnings = split(warnings)?.into_iter().map(decode_warning).collect::<Option<_>>()?;
        Some((Expansion { items: code(items)?, blobs, answer }, warnings))
    }

    pub fn store(
        &self,
        expansion: &mut Expansion,
        warnings: &[Message],
        files: &Recorder,
    ) -> Option<()> {
        let Expansion { items, blobs, answer: Answer { binary, types } } = expansion;
        let blobs = join(&Vec::from_iter(blobs.all().iter().map(Vec::as_slice)));
        let (binary, refusal) = match binary {
            Binary::Bytes(bytes) => (&bytes[..], ""),
            Binary::Refused(reason) => (&[][..], reason.as_str()),
        };
        let [key, items, types, refusal] =
            [&self.key, items.as_str(), types.as_str(), refusal].map(str::as_bytes);
        let warnings = Vec::from_iter(warnings.iter().map(encode_warning));
        let warnings = join(&Vec::from_iter(warnings.iter().map(Vec::as_slice)));
        let mut fields = vec![key, items, &blobs, types, binary, refusal, &warnings];
        let files = files.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (path, answers) in files.iter() {
            fields.extend([path.to_str()?.as_bytes(), answers.as_deref()?]);
        }
        // Another rustc may be reading the entry.
        let draft = self.path.with_extension(process::id().to_string());
        fs::write(&draft, join(&fields)).and_then(|()| fs::rename(draft, &self.path)).ok()
    }
}

/// The disk, with a record of what it said about each path. `None` marks a file that has changed
/// between two reads.
#[derive(Default)]
pub struct Recorder(Mutex<BTreeMap<PathBuf, Option<Vec<u8>>>>);

impl Recorder {
    /// Each path that the compiler has asked about.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
    }

    fn answers(path: &Path, contents: &io::Result<Vec<u8>>) -> Vec<u8> {
        let identity = Disk.identity(path).into_os_string().into_encoded_bytes();
        match contents {
            Ok(bytes) => join(&[&identity, bytes]),
            Err(error) => error.kind().to_string().into_bytes(),
        }
    }
}

impl FileSystem for Recorder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let contents = Disk.read(path);
        let answers = Some(Self::answers(path, &contents));
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = files.entry(path.into()).or_insert_with(|| answers.clone());
        if *known != answers {
            *known = None;
        }
        contents
    }

    fn identity(&self, path: &Path) -> PathBuf {
        _ = self.read(path);
        Disk.identity(path)
    }
}

/// Encodes the text, three numbers for the site, and two for each mention.
fn encode_warning(Message { site, text, mentions }: &Message) -> Vec<u8> {
    let site = match *site {
        Site::Source(start, end) => [0, start, end],
        Site::Word(index) => [1, index, 0],
        Site::Switch(index) => [2, index, 0],
        Site::Module => [3, 0, 0],
    };
    let mentions = mentions.iter().flat_map(|mention| [mention.in_text, mention.in_source]);
    let numbers = Vec::from_iter(site.into_iter().chain(mentions).flat_map(usize::to_le_bytes));
    join(&[text.as_bytes(), &numbers])
}

fn decode_warning(bytes: &[u8]) -> Option<Message> {
    let [text, numbers] = split(bytes)?[..] else { return None };
    let text = str::from_utf8(text).ok()?;
    let numbers = Vec::from_iter(numbers.as_chunks().0.iter().copied().map(usize::from_le_bytes));
    let (site, places) = numbers.split_first_chunk()?;
    let site = match *site {
        [0, start, end] => Site::Source(start, end),
        [1, index, _] => Site::Word(index),
        [2, index, _] => Site::Switch(index),
        _ => Site::Module,
    };
    let mut mentions = Vec::new();
    for &[in_text, in_source] in places.as_chunks().0 {
        if !text.is_char_boundary(in_text) {
            return None;
        }
        mentions.push(Mention { in_text, in_source });
    }
    Some(Message { site, text: text.into(), mentions })
}

/// Encodes the count of fields, and then each field after its length.
fn join(fields: &[&[u8]]) -> Vec<u8> {
    let mut bytes = fields.len().to_le_bytes().to_vec();
    for field in fields {
        bytes.extend_from_slice(&field.len().to_le_bytes());
        bytes.extend_from_slice(field);
    }
    bytes
}

/// Decodes what [`join`] has encoded.
fn split(bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let (count, mut rest) = bytes.split_first_chunk()?;
    let field = |_| {
        let (len, after) = rest.split_first_chunk()?;
        let field;
        (field, rest) = after.split_at_checked(usize::from_le_bytes(*len))?;
        Some(field)
    };
    (0..usize::from_le_bytes(*count)).map(field).collect()
}
