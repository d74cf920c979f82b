//! The signature, the doc comment and the layout of what is under the pointer.

use inslang_compiler::analysis::{Analysis, Declaration, DeclarationKind};
use lsp_types::{Hover, HoverContents, HoverParams};

use super::{layouts, markdown};
use crate::text::lexer::{Kind, Language, lex};
use crate::workspace::Workspace;

pub fn hover(workspace: &mut Workspace, asked: &HoverParams) -> Option<Hover> {
    let site = workspace.site(&asked.text_document_position_params)?;
    let (analysis, file) = (site.program.analysis(), site.file()?);
    let used = analysis.use_at(file, site.offset);
    let (range, sections) = if let Some(id) = analysis.declaration_at(file, site.offset) {
        let declaration = &analysis[used.and_then(|used| used.constructor).unwrap_or(id)];
        let place = used.map(|used| &used.place).or(declaration.place.as_ref())?;
        let mut sections = vec![code(&heading(analysis, declaration))];
        sections.extend(declaration.doc.clone().or_else(|| inherited_doc(analysis, declaration)));
        sections.extend(layouts::describe(&site.program, declaration));
        (place.range.clone(), sections)
    } else {
        // A swizzle, a literal or a built-in type.
        let tokens = lex(site.view.text(), Language::Slang).tokens;
        let token = tokens.iter().find(|token| token.range().contains(&site.offset))?;
        let expression = analysis.expression_at(file, site.offset)?;
        if token.kind == Kind::Punctuation || expression.place.range.end != token.end() {
            return None;
        }
        (expression.place.range.clone(), vec![code(&expression.ty)])
    };
    Some(Hover {
        contents: HoverContents::Markup(markdown(sections.join("\n\n"))),
        range: Some(site.view.span(&range).positions(workspace.encoding)),
    })
}

/// The signature, under the name of the type or namespace that holds the declaration.
fn heading(analysis: &Analysis, declaration: &Declaration) -> String {
    use DeclarationKind::{Extension, Interface, Namespace, Struct};
    let owner = match declaration.parent.map(|parent| &analysis[parent]) {
        Some(Declaration { kind: Struct | Interface | Namespace, name, .. }) => name,
        Some(Declaration { kind: Extension, ty: Some(ty), .. }) => ty,
        _ => return declaration.signature.clone(),
    };
    format!("// In {owner}\n{}", declaration.signature)
}

/// The comment of the requirement that a member meets, of a prototype's definition, or of the type
/// that a constructor makes.
fn inherited_doc(analysis: &Analysis, declaration: &Declaration) -> Option<String> {
    let is_constructor = declaration.kind == DeclarationKind::Constructor;
    let made = if is_constructor { declaration.parent } else { None };
    let mut related = declaration.requirements.iter().chain(&declaration.definition).chain(&made);
    related.find_map(|&other| analysis[other].doc.clone())
}

fn code(text: &str) -> String {
    // The text of a macro may hold a fence of its own.
    let mut fence = "```".to_owned();
    while text.contains(&fence) {
        fence.push('`');
    }
    format!("{fence}slang\n{text}\n{fence}")
}
