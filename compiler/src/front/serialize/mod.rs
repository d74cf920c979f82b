//! Binary modules: a module's declarations without their bodies, and the bodies as IR.
//! `docs/module-format.md` describes the bytes.

mod code;
mod codec;
mod container;
mod interface;
mod lines;
mod syntax;

pub(crate) use code::{Item, Key, Stored};
pub(crate) use codec::{Codec, Damaged, Decoded, Entity, Names, Reader, Sink, Source, Writer};
pub(crate) use container::{checksum, identity, with_bundle};
pub(crate) use interface::units;

use std::cell::RefCell;
use std::rc::Rc;

use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::source::{SourceId, Span};
use crate::base::{Map, Name};
use codec::{codec_enum, codec_struct};
use container::{Chunk, Table, TableWriter};

pub(crate) struct Head {
    pub name: Name,
    /// The year of the language.
    pub version: u32,
    pub hides_by_default: bool,
    /// The identity of each import, and whether it is `__exported`.
    pub imports: Vec<(u64, bool)>,
    /// The units that matter even if nothing names them.
    pub eager: Vec<u32>,
}
codec_struct!(Head { name, version, hides_by_default, imports, eager });

/// A declaration, as a link names it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Symbol {
    /// 0 is the standard library, 1 the module itself, and its imports follow, depth first.
    pub module: u32,
    /// What its unit is stored under.
    pub key: Name,
    pub name: Name,
    pub namesake: Namesake,
}

impl Codec for Symbol {
    fn write(&self, w: &mut Writer) {
        ((self.module, self.key), (self.name, self.namesake)).write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        let ((module, key), name) = Codec::read(r)?;
        let namesake = match r.version() {
            1 => Namesake::Hash(Hash::read(r)?),
            _ => Namesake::read(r)?,
        };
        Ok(Self { module, key, name, namesake })
    }
}

/// Picks one of the declarations in a module that have the same key and the same name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Namesake {
    /// Its index in the order of the source. An import is one exact file, so that cannot change.
    Place(u32),
    /// The `Differential` that the compiler synthesizes inside the one with this index.
    DifferentialOf(u32),
    /// A digest of its mangled path and signature, for a declaration of the standard library.
    Signature(Digest),
    /// A hash that several declarations may share. Only format version 1 has it.
    Hash(Hash),
}
codec_enum!(Namesake { 0 Place(a), 1 DifferentialOf(a), 2 Signature(a) } else Self::Hash(_));

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Hash(pub u32);

/// The [`checksum`] of a mangled signature. A test shows that no two in the library are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Digest(pub u64);

impl Codec for Digest {
    fn write(&self, w: &mut Writer) {
        (Hash((self.0 >> 32) as u32), Hash(self.0 as u32)).write(w);
    }

    fn read(r: &mut Reader) -> Decoded<Self> {
        let (Hash(high), Hash(low)) = Codec::read(r)?;
        Ok(Self(u64::from(high) << 32 | u64::from(low)))
    }
}

/// One of the conformances that a struct, an enum or an extension states or inherits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Conformance {
    pub owner: Symbol,
    pub interface: Symbol,
    /// Counts the owner's conformances to that interface, which differ in its generic arguments.
    pub index: u32,
}
codec_struct!(Conformance { owner, interface, index });

/// What code refers to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Link {
    /// Something that only a body declares.
    Item(u32, ItemKind),
    /// A struct, an enum or an interface.
    Type(Symbol),
    Global(Symbol),
    /// A function, or the initializer of a variable.
    Function(Symbol),
    DefaultArgument(Symbol, u32),
    Table(Conformance),
    /// A conformance in format version 1: the declaration that states it, and a hash of the
    /// interface.
    HashedTable(Symbol, Hash),
    Requirement(Symbol),
    Base(Symbol, u32),
    Bound(Symbol, u32),
}
codec_enum!(Link {
    0 Item(a, b), 1 Type(a), 2 Global(a), 3 Function(a), 4 DefaultArgument(a, b),
    5 HashedTable(a, b), 6 Requirement(a), 7 Base(a, b), 8 Bound(a, b), 9 Table(a)
});

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ItemKind {
    Function,
    Struct,
    Enum,
    Global,
    Table,
}
codec_enum!(ItemKind { 0 Function, 1 Struct, 2 Enum, 3 Global, 4 Table });

/// Which table a record is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    Units,
    Items,
    Terms,
    Links,
}

/// A file that has been opened. Its records are decoded one by one, when they are needed.
pub(crate) struct BinaryModule {
    pub bytes: Rc<[u8]>,
    /// A hash that equal modules share, with or without their source locations and bundle.
    pub identity: u64,
    /// The version of its format.
    pub version: u32,
    pub head: Head,
    /// Every module that it imports, however indirectly, by identity.
    pub bundled: Vec<(u64, Rc<[u8]>)>,
    /// The import that errors in the file are reported at.
    pub span: Span,
    strings: Table,
    names: RefCell<Vec<Option<Name>>>,
    keys: Table,
    sections: [Table; 4],
    lines: Option<lines::Lines>,
}

impl BinaryModule {
    /// `label` names the file in errors.
    pub fn open(session: &mut Session, bytes: Rc<[u8]>, label: &str, span: Span) -> Option<Self> {
        session.has_binary_modules = true;
        let opened = Self::parse(session, bytes, span);
        if let Err(Damaged(reason)) = &opened {
            session.report(
                Code::InvalidModule,
                span,
                format!("cannot load the module `{label}`: {reason}"),
            );
        }
        opened.ok()
    }

    fn parse(session: &mut Session, bytes: Rc<[u8]>, span: Span) -> Decoded<Self> {
        let chunks = container::read(&bytes)?;
        let table = |chunk| {
            Table::read(&bytes, chunks.get(chunk).ok_or(Damaged::new("a part of it is missing"))?)
        };
        let strings = table(Chunk::Strings)?;
        let bundled = table(Chunk::Bundled)?;
        let head = table(Chunk::Head)?;
        let mut module = Self {
            identity: chunks.identity,
            version: chunks.version,
            head: Head {
                name: Name::EMPTY,
                version: 0,
                hides_by_default: false,
                imports: Vec::new(),
                eager: Vec::new(),
            },
            bundled: (0..bundled.len())
                .map(|at| {
                    bundled.get(&bytes, at).and_then(|file| Ok((identity(file)?, file.into())))
                })
                .collect::<Decoded<_>>()?,
            span,
            names: RefCell::new(vec![None; strings.len() as usize]),
            strings,
            keys: table(Chunk::Keys)?,
            sections: [
                table(Chunk::Units)?,
                table(Chunk::Items)?,
                table(Chunk::Terms)?,
                table(Chunk::Links)?,
            ],
            lines: chunks
                .get(Chunk::Lines)
                .map(|range| lines::Lines::read(session, &bytes, range))
                .transpose()?,
            bytes: bytes.clone(),
        };
        module.head =
            Reader::new(&module, head.get(&bytes, 0)?, None, &mut Names(session)).whole()?;
        Ok(module)
    }

    pub fn has_locations(&self) -> bool {
        self.lines.is_some()
    }

    pub fn len(&self, section: Section) -> u32 {
        self.sections[section as usize].len()
    }

    pub fn decode<T: Codec>(
        &self,
        section: Section,
        at: u32,
        source: &mut dyn Source,
    ) -> Decoded<T> {
        let bytes = self.sections[section as usize].get(&self.bytes, at)?;
        let spans = match (&self.lines, section) {
            (Some(lines), Section::Units) => Some(lines.spans(&self.bytes, at)?),
            (Some(lines), Section::Items) => {
                Some(lines.spans(&self.bytes, self.len(Section::Units) + at)?)
            }
            _ => None,
        };
        Reader::new(self, bytes, spans, source).whole()
    }

    fn name(&self, session: &mut Session, at: u32) -> Decoded<Name> {
        if let Some(&Some(name)) = self.names.borrow().get(at as usize) {
            return Ok(name);
        }
        let text =
            str::from_utf8(self.strings.get(&self.bytes, at)?).map_err(|_| Damaged::default())?;
        Ok(*self.names.borrow_mut()[at as usize].insert(session.names.intern(text)))
    }

    /// The units that are indexed under a key, by binary search.
    pub fn indexed_under(&self, key: &str) -> Decoded<Vec<u32>> {
        let (mut low, mut high) = (0, self.keys.len());
        while low < high {
            let middle = low + (high - low) / 2;
            let mut entry = self.keys.get(&self.bytes, middle)?;
            match self
                .strings
                .get(&self.bytes, container::read_u32(&mut entry)?)?
                .cmp(key.as_bytes())
            {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => {
                    let mut units = Vec::new();
                    while !entry.is_empty() {
                        units.push(container::read_u32(&mut entry)?);
                    }
                    return Ok(units);
                }
            }
        }
        Ok(Vec::new())
    }

    pub fn report(&self, session: &mut Session, Damaged(reason): Damaged) {
        let message =
            format!("cannot load the module `{}`: {reason}", &session.names[self.head.name]);
        session.report(Code::InvalidModule, self.span, message);
        session.halt();
    }
}

/// One encoded entry of a table, with the locations in it.
#[derive(Default)]
pub(crate) struct Record {
    bytes: Vec<u8>,
    spans: Vec<Span>,
}

/// A module that is being written.
#[derive(Default)]
pub(crate) struct Output {
    strings: Vec<Name>,
    string_numbers: Map<Name, u32>,
    sections: [Vec<Record>; 4],
    keys: Vec<(Name, u32)>,
}

impl Output {
    fn string(&mut self, name: Name) -> u32 {
        *self.string_numbers.entry(name).or_insert_with(|| {
            self.strings.push(name);
            self.strings.len() as u32 - 1
        })
    }

    pub fn add(&mut self, section: Section, record: Record) -> u32 {
        let records = &mut self.sections[section as usize];
        records.push(record);
        records.len() as u32 - 1
    }

    pub fn replace(&mut self, section: Section, at: u32, record: Record) {
        self.sections[section as usize][at as usize] = record;
    }

    /// Makes a unit findable under a key.
    pub fn index(&mut self, key: Name, unit: u32) {
        self.keys.push((key, unit));
    }

    /// Paths are stored relative to the folder of `main`.
    pub fn finish(
        mut self,
        session: &Session,
        head: Record,
        provenance: Option<String>,
        main: SourceId,
    ) -> Vec<u8> {
        let mut indexed = std::mem::take(&mut self.keys);
        indexed.sort_by_key(|&(key, unit)| (&session.names[key], unit));
        indexed.dedup();
        let mut keys = TableWriter::default();
        for entry in indexed.chunk_by(|(first, _), (second, _)| first == second) {
            let (key, _) = entry[0];
            let mut bytes = Vec::new();
            container::write_number(&mut bytes, self.string(key).into());
            for &(_, unit) in entry.iter() {
                container::write_number(&mut bytes, unit.into());
            }
            keys.push(&bytes);
        }
        let section = |section: Section| {
            self.sections[section as usize]
                .iter()
                .map(|record| &record.bytes[..])
                .collect::<TableWriter>()
        };
        let located = self.sections[..2].iter().flatten().map(|record| &record.spans[..]);
        let mut heads = TableWriter::from_iter([&head.bytes[..]]);
        // Nothing reads this record. It is there to be part of the module's identity.
        if let Some(provenance) = provenance {
            heads.push(provenance.as_bytes());
        }
        container::write([
            (Chunk::Head, heads),
            (
                Chunk::Strings,
                self.strings.iter().map(|&name| session.names[name].as_bytes()).collect(),
            ),
            (Chunk::Keys, keys),
            (Chunk::Units, section(Section::Units)),
            (Chunk::Items, section(Section::Items)),
            (Chunk::Terms, section(Section::Terms)),
            (Chunk::Links, section(Section::Links)),
            (Chunk::Bundled, TableWriter::default()),
            (Chunk::Lines, lines::write(&session.sources, main, located)),
        ])
    }
}
