//! The functions of a module's files, and the names that each can reach.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use inslang_compiler::analysis::{Analysis, Declaration, DeclarationKind, FileId};
use inslang_compiler::{Diagnostic, Location, Origin, reflect};

use super::text::{self, Kind, Token};

/// A function, a constructor or an accessor that has a body.
pub struct Function<'a> {
    /// The word by which code uses it: its own name, or for one that has none, that of its type.
    pub name: &'a str,
    pub file: FileId,
    /// The bytes from the name to the end of the body.
    extent: Range<usize>,
    /// The bytes of the body, with its braces.
    pub body: Range<usize>,
    /// The bytes of each directive in the body.
    pub directives: Vec<Range<usize>>,
    pub returns_value: bool,
}

pub struct Functions<'a> {
    analysis: &'a Analysis,
    pub all: Vec<Function<'a>>,
    /// The words in the bodies of the functions and macros of each name.
    mentions: BTreeMap<&'a str, BTreeSet<&'a str>>,
    open_blocks: BTreeSet<&'a str>,
    /// Every word of every file.
    pub words: BTreeSet<&'a str>,
}

impl<'a> Functions<'a> {
    pub fn new(analysis: &'a Analysis) -> Self {
        let mut functions = Self {
            analysis,
            all: Vec::new(),
            mentions: BTreeMap::new(),
            open_blocks: BTreeSet::new(),
            words: BTreeSet::new(),
        };
        for (id, file) in analysis.files() {
            if matches!(file.origin, Origin::Root | Origin::File) {
                functions.add_file(id);
            }
        }
        // A misspelled resource is used too.
        for Diagnostic { suggestion, location, .. } in &analysis.diagnostics {
            if let Some(suggestion) = suggestion
                && let Some(index) = location.as_ref().and_then(|location| functions.at(location))
            {
                let mentions = functions.mentions.entry(functions.all[index].name).or_default();
                mentions.extend(text::words(&suggestion.text));
            }
        }
        functions
    }

    fn add_file(&mut self, file: FileId) {
        let (analysis, text) = (self.analysis, &self.analysis[file].text);
        let skipped = Vec::from_iter(analysis.skipped.iter().filter(|place| place.file == file));
        let mut tokens = text::tokens(text);
        tokens.retain(|token| {
            let is_skipped = skipped.iter().any(|place| place.range.contains(&token.range.start));
            token.kind == Kind::Directive || !is_skipped
        });
        for token in &tokens {
            let mut words = text::words(&text[token.range.clone()]);
            self.words.extend(text::words(&text[token.range.clone()]));
            if token.kind == Kind::Directive
                && let (Some("define"), Some(name)) = (words.next(), words.next())
            {
                self.mentions.entry(name).or_default().extend(words);
            }
        }
        for [keyword, name] in tokens.array_windows() {
            if matches!(&text[keyword.range.clone()], "cbuffer" | "tbuffer") {
                self.open_blocks.insert(&text[name.range.clone()]);
            }
        }
        // No body names a custom derivative, so whatever differentiates is taken to reach it.
        for [attribute, _, derivative] in tokens.array_windows() {
            let operator = match &text[attribute.range.clone()] {
                "BackwardDerivative" => "bwd_diff",
                "ForwardDerivative" => "fwd_diff",
                _ => continue,
            };
            self.mentions.entry(operator).or_default().insert(&text[derivative.range.clone()]);
        }
        for (_, declaration) in analysis.declarations() {
            if let Some(place) = declaration.place.as_ref().filter(|place| place.file == file) {
                let name = tokens.partition_point(|token| token.range.start < place.range.start);
                self.add_declaration(file, declaration, &tokens[name..]);
            }
        }
    }

    /// `tokens` start at the declaration's name.
    fn add_declaration(&mut self, file: FileId, declaration: &'a Declaration, tokens: &[Token]) {
        use DeclarationKind::{Constructor, Property, Subscript};
        let name = match (declaration.kind, declaration.parent) {
            (Constructor | Subscript, Some(parent)) => &self.analysis[parent].name,
            (DeclarationKind::Function | Property, _) => &declaration.name,
            _ => return,
        };
        let Some(braces) = text::next_braces(tokens) else { return };
        if !matches!(declaration.kind, Property | Subscript) {
            let is_void = declaration.kind == Constructor || declaration.ty.is_none();
            return self.add(name, file, tokens, braces, !is_void);
        }
        let mut accessors = &tokens[braces.start + 1..];
        while let Some(braces) = text::next_braces(accessors) {
            let is_get = |token: &Token| self.analysis[file].text[token.range.clone()] == *"get";
            let returns_value = accessors[..braces.start].iter().any(is_get);
            self.add(name, file, accessors, braces.clone(), returns_value);
            accessors = &accessors[braces.end..];
        }
    }

    fn add(
        &mut self,
        name: &'a str,
        file: FileId,
        tokens: &[Token],
        braces: Range<usize>,
        returns_value: bool,
    ) {
        let body = tokens[braces.start].range.start..tokens[braces.end - 1].range.end;
        let (mentions, mut directives) = (self.mentions.entry(name).or_default(), Vec::new());
        for Token { kind, range } in &tokens[braces] {
            match kind {
                Kind::Word => _ = mentions.insert(&self.analysis[file].text[range.clone()]),
                Kind::Directive => directives.push(range.clone()),
                Kind::Mark(_) => {}
            }
        }
        let extent = tokens[0].range.start..body.end;
        self.all.push(Function { name, file, extent, body, directives, returns_value });
    }

    /// The index of the outermost function that holds a location.
    pub fn at(&self, location: &Location) -> Option<usize> {
        let file = self.analysis.file(location.renamed_from.as_ref().unwrap_or(&location.file))?;
        let holders = self.all.iter().enumerate().filter(|(_, function)| {
            function.file == file && function.extent.contains(&location.range.start)
        });
        holders.min_by_key(|(_, function)| function.extent.start).map(|(index, _)| index)
    }

    /// These names, the words in the functions and macros that have them, and so on.
    pub fn reach(&self, names: impl IntoIterator<Item = &'a str>) -> BTreeSet<&'a str> {
        let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(names));
        while let Some(name) = pending.pop() {
            if reached.insert(name) {
                pending.extend(self.mentions.get(name).into_iter().flatten());
            }
        }
        reached
    }

    /// Whether a shader parameter is a `cbuffer` or a `tbuffer`, whose members are global names.
    pub fn is_open(&self, parameter: &reflect::Declaration) -> bool {
        self.open_blocks.contains(&*parameter.name)
    }

    /// Whether one of the names is that of a function in a binary module, whose body has no text.
    pub fn has_imported(&self, names: &BTreeSet<&str>) -> bool {
        self.analysis.declarations().any(|(_, declaration)| {
            let origin = declaration.place.as_ref().map(|place| self.analysis[place.file].origin);
            declaration.kind == DeclarationKind::Function
                && origin == Some(Origin::Module)
                && names.contains(&*declaration.name)
        })
    }
}
