//! What can be typed at the cursor.

use std::collections::HashMap;
use std::ops::Range;

use inslang_compiler::analysis::{Candidate, DeclarationKind, Lookup};
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionParams, CompletionResponse,
    Documentation,
};

use super::probe::probe;
use super::{VOCABULARY, is_among, markdown};
use crate::text::lexer::{Kind, Language, Lexed, Token, lex, opening};
use crate::workspace::{Site, Workspace};

const DIRECTIVES: [&str; 14] = [
    "define", "elif", "else", "endif", "error", "if", "ifdef", "ifndef", "include", "language",
    "line", "pragma", "undef", "warning",
];

/// Any name is a semantic. These are the customary ones.
const USUAL_SEMANTICS: [&str; 6] =
    ["COLOR", "NORMAL", "POSITION", "TANGENT", "TEXCOORD0", "register"];

/// What the tokens before the cursor call for.
enum Context {
    Name,
    Member,
    /// The scope that is already typed, as in `[vk::`, is empty or ends in `::`.
    Attribute(String),
    Semantic,
    Directive,
    Macro,
}

/// Editors sort by this first, and then by name.
#[derive(Clone, Copy)]
enum Rank {
    Local,
    Declared,
    Library,
    Keyword,
}

pub fn complete(workspace: &mut Workspace, asked: &CompletionParams) -> Option<CompletionResponse> {
    let site = workspace.site(&asked.text_document_position)?;
    let lexed = lex(site.view.text(), Language::Slang);
    let word = word_at(&site, &lexed)?;
    let tokens = &lexed.tokens[..];
    let before = &tokens[..tokens.partition_point(|token| token.start < word.start)];
    let gap = &site.view.text()[before.last().map_or(0, Token::end)..word.start];
    let is_triggered = asked.context.as_ref().is_some_and(|how| how.trigger_character.is_some());

    let mut list = List::default();
    match context(before, gap.contains('\n'))? {
        // The `[` of an index, or the `:` of a conditional.
        Context::Name if is_triggered => return None,
        Context::Name => {
            let found = probe(&site, tokens, &word, "");
            list.add_candidates(found.iter().flat_map(|found| &found.candidates), Rank::Declared);
            let parameters = generic_parameters(statement(before));
            list.add_words(parameters, CompletionItemKind::TYPE_PARAMETER, Rank::Local);
            list.add_candidates(&VOCABULARY.library, Rank::Library);
            list.add_words(&VOCABULARY.types, CompletionItemKind::STRUCT, Rank::Library);
            list.add_words(&VOCABULARY.keywords, CompletionItemKind::KEYWORD, Rank::Keyword);
        }
        Context::Member => {
            let found = probe(&site, tokens, &word, "")?;
            list.add_swizzles(&found.candidates, &site.view.text()[word.start..site.offset]);
            list.add_candidates(&found.candidates, Rank::Declared);
            if found.lookup == Lookup::Scope {
                list.add_candidates(&VOCABULARY.library, Rank::Library);
            }
        }
        Context::Attribute(scope) => {
            let built_in =
                VOCABULARY.attributes.iter().filter_map(|name| name.strip_prefix(&scope));
            list.add_words(built_in, CompletionItemKind::KEYWORD, Rank::Library);
            if scope.is_empty() {
                let own = declared(&site, DeclarationKind::Struct);
                let library = VOCABULARY.library.iter().map(|candidate| &*candidate.name);
                let names = own.chain(library).filter_map(|name| name.strip_suffix("Attribute"));
                list.add_words(names, CompletionItemKind::STRUCT, Rank::Declared);
            }
        }
        Context::Semantic => {
            list.add_words(&VOCABULARY.semantics, CompletionItemKind::CONSTANT, Rank::Library);
            list.add_words(USUAL_SEMANTICS, CompletionItemKind::CONSTANT, Rank::Keyword);
        }
        Context::Directive => {
            list.add_words(DIRECTIVES, CompletionItemKind::KEYWORD, Rank::Keyword)
        }
        Context::Macro if is_triggered => return None,
        Context::Macro => {
            let names = declared(&site, DeclarationKind::Macro);
            list.add_words(names, CompletionItemKind::CONSTANT, Rank::Declared);
        }
    }
    Some(CompletionList { is_incomplete: list.has_swizzles, items: list.items }.into())
}

fn declared(site: &Site, kind: DeclarationKind) -> impl Iterator<Item = &str> {
    let declarations = site.program.analysis().declarations.iter();
    declarations.filter(move |found| found.kind == kind).map(|found| &*found.name)
}

/// The word that is being typed, which may be empty. `None` in a comment, a literal or a `::`.
fn word_at(site: &Site, lexed: &Lexed) -> Option<Range<usize>> {
    let offset = site.offset;
    let is_typed_in = |range: &Range<usize>| range.start < offset && offset <= range.end;
    if let Some(comment) = lexed.comments.iter().find(|comment| is_typed_in(comment))
        && (offset < comment.end || site.view.text()[comment.start..].starts_with("//"))
    {
        return None;
    }
    if lexed.tokens.iter().any(|token| token.text == "::" && token.start + 1 == offset) {
        return None;
    }
    let mut touching =
        lexed.tokens.iter().filter(|token| token.start <= offset && offset <= token.end());
    match touching.find(|token| token.kind != Kind::Punctuation) {
        Some(token) if token.is_word() => Some(token.range()),
        Some(literal) if literal.start < offset => None,
        _ => Some(offset..offset),
    }
}

/// `None` where a new name is being made up.
fn context(before: &[Token], starts_line: bool) -> Option<Context> {
    if !starts_line && before.last().is_some_and(|last| last.is_in_directive) {
        let line = &before[before.iter().rposition(|token| token.starts_line)?..];
        return match line {
            [_] => Some(Context::Directive),
            [_, Token { text: "define", .. }] => None,
            [
                _,
                Token { text: "if" | "elif" | "ifdef" | "ifndef" | "undef" | "define", .. },
                ..,
            ] => Some(Context::Macro),
            _ => None,
        };
    }
    let statement = statement(before);
    Some(match statement {
        [rest @ .., scope, Token { text: "::", .. }] if starts_attribute(rest) => {
            Context::Attribute(format!("{}::", scope.text))
        }
        _ if starts_attribute(statement) => Context::Attribute(String::new()),
        [Token { text: "import" | "__include" | "module" | "implementing", .. }, ..] => {
            return None;
        }
        [.., Token { text: "." | "::", .. }]
        | [.., Token { text: "-", .. }, Token { text: ">", .. }] => Context::Member,
        [rest @ .., Token { text: ":", .. }] if takes_semantic(rest) => Context::Semantic,
        [.., last] if last.is_word() && !starts_line && declares_name(last.text) => return None,
        _ => Context::Name,
    })
}

/// The tokens of the last statement or declaration, as far as it is typed.
fn statement<'a, 't>(before: &'a [Token<'t>]) -> &'a [Token<'t>] {
    &before[before.iter().rposition(Token::ends_statement).map_or(0, |end| end + 1)..]
}

/// The `T` and `N` of `void f<T, let N : int>(`. The parser drops a header that is unfinished.
fn generic_parameters<'t>(statement: &[Token<'t>]) -> Vec<&'t str> {
    let opens_list = |[before, name, open]: &[Token; 3]| {
        open.text == "<" && name.is_word() && (before.is_word() || before.text == ">")
    };
    let list = match statement {
        [Token { text: "extension" | "__generic", .. }, Token { text: "<", .. }, ..] => Some(1),
        _ => statement.array_windows().position(opens_list).map(|before| before + 2),
    };
    let (mut names, mut depth) = (Vec::new(), 1);
    for [before, name, after] in statement[list.unwrap_or(statement.len())..].array_windows() {
        depth += i32::from(name.text == "<") - i32::from(name.text == ">");
        if depth == 0 {
            break;
        }
        let is_declared =
            !matches!(before.text, ":" | "=") && matches!(after.text, "," | ":" | "=" | ">");
        if depth == 1 && name.is_word() && is_declared {
            names.push(name.text);
        }
    }
    names
}

/// Whether a name after this word is a new one.
fn declares_name(word: &str) -> bool {
    matches!(word, "struct" | "interface" | "enum" | "namespace" | "let" | "var" | "typealias")
        || !is_among(&VOCABULARY.keywords, word) && !word.starts_with("__")
}

/// Whether the statement so far ends in a `[` that indexes nothing.
fn starts_attribute(statement: &[Token]) -> bool {
    let [rest @ .., bracket @ Token { text: "[", .. }] = statement else { return false };
    match rest {
        [] | [.., Token { text: "(" | "," | "[" | "else", .. }] => true,
        [.., Token { text: "]", .. }] => {
            opening(rest).is_some_and(|open| starts_attribute(&rest[..=open]))
        }
        _ => bracket.starts_line,
    }
}

/// Whether the statement so far declares a variable or a function, so that a `:` starts a semantic.
fn takes_semantic(statement: &[Token]) -> bool {
    const OTHER_COLONS: [&str; 15] = [
        "?",
        "case",
        "struct",
        "class",
        "interface",
        "extension",
        "enum",
        "where",
        "let",
        "var",
        "func",
        "each",
        "associatedtype",
        "type_param",
        "property",
    ];
    let is_declaration = match statement {
        [.., Token { text: ")" | "]", .. }] => true,
        [.., ty, name] => name.is_word() && (ty.is_word() || ty.text == ">"),
        _ => false,
    };
    is_declaration && !statement.iter().any(|token| OTHER_COLONS.contains(&token.text))
}

/// Holds one item for each name: the first that was added.
#[derive(Default)]
struct List {
    items: Vec<CompletionItem>,
    by_name: HashMap<String, usize>,
    has_swizzles: bool,
}

impl List {
    /// `None` if the name is there already.
    fn add(
        &mut self,
        name: &str,
        kind: CompletionItemKind,
        rank: Rank,
    ) -> Option<&mut CompletionItem> {
        if self.by_name.contains_key(name) {
            return None;
        }
        self.by_name.insert(name.into(), self.items.len());
        Some(self.items.push_mut(CompletionItem {
            label: name.into(),
            kind: Some(kind),
            sort_text: Some(format!("{}{name}", rank as u8)),
            ..CompletionItem::default()
        }))
    }

    fn add_words(
        &mut self,
        words: impl IntoIterator<Item = impl AsRef<str>>,
        kind: CompletionItemKind,
        rank: Rank,
    ) {
        for word in words {
            self.add(word.as_ref(), kind, rank);
        }
    }

    fn add_candidates<'c>(&mut self, all: impl IntoIterator<Item = &'c Candidate>, rank: Rank) {
        use DeclarationKind::{Component, Constructor, Field, Local};
        for candidate in all.into_iter().filter(|candidate| candidate.kind != Constructor) {
            let is_near = matches!(candidate.kind, Local | Field | Component);
            let rank = if is_near { Rank::Local } else { rank };
            if let Some(item) = self.add(&candidate.name, item_kind(candidate.kind), rank) {
                item.detail = Some(candidate.signature.clone());
                let doc = candidate.doc.as_ref();
                item.documentation = doc.map(|doc| Documentation::MarkupContent(markdown(doc)));
            }
        }
    }

    /// A vector has hundreds of swizzles. These are the common ones, and each that is one letter
    /// longer than what is typed.
    fn add_swizzles(&mut self, candidates: &[Candidate], typed: &str) {
        let components =
            || candidates.iter().filter(|found| found.kind == DeclarationKind::Component);
        let Some(element) = components().find(|found| found.name == "x") else { return };
        self.has_swizzles = true;
        for set in ["xyzw", "rgba"] {
            let len = components().filter(|found| set.contains(&found.name)).count();
            let mut swizzles: Vec<String> = (2..=len).map(|len| set[..len].to_owned()).collect();
            if typed.chars().all(|letter| set[..len].contains(letter)) {
                swizzles.push(typed.into());
                swizzles.extend(set[..len].chars().map(|letter| format!("{typed}{letter}")));
            }
            for swizzle in swizzles.iter().filter(|swizzle| (2..=4).contains(&swizzle.len())) {
                if let Some(item) = self.add(swizzle, CompletionItemKind::FIELD, Rank::Local) {
                    item.detail = Some(format!("{}{}", element.signature, swizzle.len()));
                }
            }
        }
    }
}

fn item_kind(kind: DeclarationKind) -> CompletionItemKind {
    use DeclarationKind::*;
    match kind {
        Module | Namespace => CompletionItemKind::MODULE,
        Struct | Extension | Alias => CompletionItemKind::STRUCT,
        Interface => CompletionItemKind::INTERFACE,
        Enum => CompletionItemKind::ENUM,
        EnumCase => CompletionItemKind::ENUM_MEMBER,
        AssociatedType | GenericParameter => CompletionItemKind::TYPE_PARAMETER,
        Field | Component => CompletionItemKind::FIELD,
        Property => CompletionItemKind::PROPERTY,
        Constant | Macro => CompletionItemKind::CONSTANT,
        Function | Constructor | Subscript => CompletionItemKind::FUNCTION,
        _ => CompletionItemKind::VARIABLE,
    }
}
