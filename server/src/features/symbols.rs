//! The outline of a document.

use std::ops::Range;

use inslang_compiler::analysis::{Declaration, DeclarationKind};
use lsp_types::{DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, SymbolKind};

use crate::text::Encoding;
use crate::text::lexer::{Language, Token, lex};
use crate::workspace::{Site, Span, Workspace};

pub fn list(workspace: &mut Workspace, asked: &DocumentSymbolParams) -> DocumentSymbolResponse {
    let (mut symbols, encoding) = (Vec::new(), workspace.encoding);
    for site in workspace.sites(&asked.text_document.uri) {
        let declared = declared(&site, encoding);
        let Some(shader) = site.view.shader() else {
            symbols.extend(declared);
            continue;
        };
        let [whole, name] = [&shader.range, &shader.name_range].map(|range| {
            Span { document: site.view.document.clone(), range: range.clone() }.positions(encoding)
        });
        let module = symbol(&shader.name, SymbolKind::MODULE, whole, name);
        symbols.push(DocumentSymbol { children: Some(declared), ..module });
    }
    symbols.into()
}

fn declared(site: &Site, encoding: Encoding) -> Vec<DocumentSymbol> {
    let (analysis, file) = (site.program.analysis(), site.file());
    let tokens = lex(site.view.text(), Language::Slang).tokens;
    let mut symbols = Vec::new();
    for Declaration { name, kind, place, signature, .. } in &analysis.declarations {
        if let Some(place) = place.as_ref().filter(|place| Some(place.file) == file)
            && let Some(symbol_kind) = symbol_kind(*kind)
        {
            let [whole, selected] = [&extent(&tokens, &place.range, *kind), &place.range]
                .map(|range| site.view.span(range).positions(encoding));
            let symbol = symbol(
                if name.is_empty() { signature } else { name },
                symbol_kind,
                whole,
                selected,
            );
            symbols.push(DocumentSymbol { detail: Some(signature.clone()), ..symbol });
        }
    }
    symbols.sort_by_key(|symbol| symbol.selection_range.start);
    // A file that two modules include has each declaration twice.
    symbols.dedup();

    let mut top = Vec::new();
    for symbol in symbols {
        insert(&mut top, symbol);
    }
    top
}

/// Adds a symbol to the innermost one that holds it. Symbols must come in the order of the text.
fn insert(siblings: &mut Vec<DocumentSymbol>, symbol: DocumentSymbol) {
    match siblings.last_mut() {
        Some(last)
            if last.range.start < symbol.range.start && symbol.range.end <= last.range.end =>
        {
            insert(last.children.get_or_insert_default(), symbol)
        }
        _ => siblings.push(symbol),
    }
}

/// The whole declaration around a name, from its attributes to its `;` or `}`.
pub fn extent(tokens: &[Token], name: &Range<usize>, kind: DeclarationKind) -> Range<usize> {
    let (before, after) = tokens.split_at(tokens.partition_point(|token| token.start < name.start));
    if kind == DeclarationKind::Macro {
        let line = after.iter().take_while(|token| !token.starts_line);
        return name.start..line.last().map_or(name.end, Token::end);
    }
    let separates = |token: &Token| kind == DeclarationKind::EnumCase && token.text == ",";
    let head = before.iter().rev().take_while(|token| !token.ends_statement() && !separates(token));
    let start = head.last().map_or(name.start, |first| first.start);

    let (mut depth, mut end) = (0, name.end);
    for token in after.iter().filter(|token| !token.is_in_directive) {
        depth += token.nesting();
        if depth < 0 || depth == 0 && separates(token) {
            break;
        }
        end = end.max(token.end());
        if depth == 0 && matches!(token.text, ";" | "}") {
            break;
        }
    }
    start..end
}

fn symbol(
    name: &str,
    kind: SymbolKind,
    range: lsp_types::Range,
    selection_range: lsp_types::Range,
) -> DocumentSymbol {
    #[expect(deprecated, reason = "the struct has no default")]
    DocumentSymbol {
        name: name.into(),
        detail: None,
        kind,
        tags: None,
        deprecated: None,
        range,
        selection_range,
        children: None,
    }
}

fn symbol_kind(kind: DeclarationKind) -> Option<SymbolKind> {
    use DeclarationKind::*;
    Some(match kind {
        Namespace => SymbolKind::NAMESPACE,
        Struct => SymbolKind::STRUCT,
        Interface => SymbolKind::INTERFACE,
        Extension => SymbolKind::OBJECT,
        Enum => SymbolKind::ENUM,
        EnumCase => SymbolKind::ENUM_MEMBER,
        Alias | AssociatedType => SymbolKind::TYPE_PARAMETER,
        Field => SymbolKind::FIELD,
        Constant | Macro => SymbolKind::CONSTANT,
        ShaderParameter | Variable => SymbolKind::VARIABLE,
        Function | Subscript => SymbolKind::FUNCTION,
        Constructor => SymbolKind::CONSTRUCTOR,
        Property => SymbolKind::PROPERTY,
        _ => return None,
    })
}
