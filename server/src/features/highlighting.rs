//! Semantic tokens: a class for each word, by what it means.

use std::collections::HashMap;

use inslang_compiler::Origin;
use inslang_compiler::analysis::{Analysis, Declaration, DeclarationKind};
use lsp_types::{
    Position, SemanticToken, SemanticTokenModifier, SemanticTokenType as Class, SemanticTokens,
    SemanticTokensLegend, SemanticTokensParams,
};

use super::{VOCABULARY, is_among};
use crate::text::lexer::{Language, lex};
use crate::workspace::{Site, Workspace};

const CLASSES: [Class; 15] = [
    Class::NAMESPACE,
    Class::TYPE,
    Class::STRUCT,
    Class::INTERFACE,
    Class::ENUM,
    Class::ENUM_MEMBER,
    Class::TYPE_PARAMETER,
    Class::PROPERTY,
    Class::VARIABLE,
    Class::PARAMETER,
    Class::FUNCTION,
    Class::METHOD,
    Class::MACRO,
    Class::KEYWORD,
    Class::COMMENT,
];

// The bits of the modifiers, in the order of the legend.
const DECLARATION: u32 = 1;
const READONLY: u32 = 2;
const DEFAULT_LIBRARY: u32 = 4;

#[derive(Clone)]
struct Style {
    class: Class,
    modifiers: u32,
}

pub fn legend() -> SemanticTokensLegend {
    use SemanticTokenModifier as Modifier;
    let token_modifiers =
        vec![Modifier::DECLARATION, Modifier::READONLY, Modifier::DEFAULT_LIBRARY];
    SemanticTokensLegend { token_types: CLASSES.into(), token_modifiers }
}

pub fn tokens(workspace: &mut Workspace, asked: &SemanticTokensParams) -> SemanticTokens {
    let (mut data, mut last) = (Vec::new(), Position::default());
    for site in workspace.sites(&asked.text_document.uri) {
        let (named, file) = (names(&site), site.file());
        let skipped = &site.program.analysis().skipped;
        for token in lex(site.view.text(), Language::Slang).tokens {
            let plain = |class, modifiers| Style { class, modifiers };
            let is_skipped = |file| skipped.iter().any(|place| place.touches(file, token.start));
            let style = match named.get(&token.start) {
                Some(style) => style.clone(),
                None if file.is_some_and(is_skipped) => plain(Class::COMMENT, 0),
                None if !token.is_word() => continue,
                None if is_among(&VOCABULARY.types, token.text) => {
                    plain(Class::TYPE, DEFAULT_LIBRARY)
                }
                None if is_among(&VOCABULARY.keywords, token.text) => plain(Class::KEYWORD, 0),
                None => continue,
            };
            let span = site.view.span(&token.range());
            let lsp_types::Range { start, end } = span.positions(workspace.encoding);
            // The `import` that stands for a `use` is not in the document.
            if span.text() != token.text && style.class != Class::NAMESPACE
                || start.line != end.line
            {
                continue;
            }
            let line_start = if start.line == last.line { last.character } else { 0 };
            let class = CLASSES.iter().position(|class| *class == style.class);
            data.push(SemanticToken {
                delta_line: start.line - last.line,
                delta_start: start.character - line_start,
                length: end.character - start.character,
                token_type: class.expect("the legend has each class") as u32,
                token_modifiers_bitset: style.modifiers,
            });
            last = start;
        }
    }
    SemanticTokens { result_id: None, data }
}

/// The style of each declared or used name, by its offset.
fn names(site: &Site) -> HashMap<usize, Style> {
    let (analysis, file) = (site.program.analysis(), site.file());
    let mut styles = HashMap::new();
    for declaration in &analysis.declarations {
        if let Some(place) = declaration.place.as_ref().filter(|place| Some(place.file) == file)
            && site.view.text().get(place.range.clone()) == Some(&declaration.name)
        {
            styles.insert(place.range.start, style(analysis, declaration, DECLARATION));
        }
    }
    for used in analysis.uses.iter().filter(|used| Some(used.place.file) == file) {
        styles.insert(used.place.range.start, style(analysis, &analysis[used.declaration], 0));
    }
    styles
}

fn style(analysis: &Analysis, declaration: &Declaration, mut modifiers: u32) -> Style {
    use DeclarationKind::*;
    if declaration
        .place
        .as_ref()
        .is_some_and(|place| analysis[place.file].origin == Origin::Library)
    {
        modifiers |= DEFAULT_LIBRARY;
    }
    if declaration.kind == Constant {
        modifiers |= READONLY;
    }
    let owner = declaration.parent.map(|parent| analysis[parent].kind);
    let class = match declaration.kind {
        Module | Namespace => Class::NAMESPACE,
        Struct => Class::STRUCT,
        Interface => Class::INTERFACE,
        Enum => Class::ENUM,
        EnumCase => Class::ENUM_MEMBER,
        Alias | AssociatedType | Extension => Class::TYPE,
        GenericParameter => Class::TYPE_PARAMETER,
        Field | Property => Class::PROPERTY,
        Parameter => Class::PARAMETER,
        Function if matches!(owner, Some(Struct | Interface | Extension)) => Class::METHOD,
        Function => Class::FUNCTION,
        Constructor | Subscript => Class::KEYWORD,
        Macro => Class::MACRO,
        _ => Class::VARIABLE,
    };
    Style { class, modifiers }
}
