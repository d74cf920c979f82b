//! The overloads of the call that the cursor is in.

use inslang_compiler::analysis::{Candidate, DeclarationKind, Lookup};
use lsp_types::{
    Documentation, ParameterInformation, ParameterLabel, SignatureHelp, SignatureHelpParams,
    SignatureInformation,
};

use super::probe::probe;
use super::{VOCABULARY, is_among, markdown};
use crate::text::Encoding;
use crate::text::lexer::{Language, Token, lex, opening};
use crate::workspace::{Site, Workspace};

struct Call<'t> {
    name: Token<'t>,
    /// Where the `(` stands, after any generic arguments.
    paren: usize,
    /// The index of the argument that holds the cursor.
    argument: usize,
}

pub fn help(workspace: &mut Workspace, asked: &SignatureHelpParams) -> Option<SignatureHelp> {
    let site = workspace.site(&asked.text_document_position_params)?;
    let tokens = lex(site.view.text(), Language::Slang).tokens;
    let call = open_call(&tokens[..tokens.partition_point(|token| token.start < site.offset)])?;
    let overloads = overloads(&site, &tokens, &call)?;

    let analysis = site.program.analysis();
    let used = analysis.use_at(site.file()?, call.name.start).filter(|used| !used.is_guess);
    let chosen = used.map(|used| &analysis[used.constructor.unwrap_or(used.declaration)].signature);
    let active = overloads.iter().enumerate().min_by_key(|(_, overload)| {
        (overload.parameters.len() <= call.argument, Some(&overload.signature) != chosen)
    });
    Some(SignatureHelp {
        active_signature: Some(active?.0 as u32),
        active_parameter: Some(call.argument as u32),
        signatures: overloads.iter().map(|found| describe(found, workspace.encoding)).collect(),
    })
}

/// The innermost call whose `)` has not come yet.
fn open_call<'t>(before: &[Token<'t>]) -> Option<Call<'t>> {
    let (mut depth, mut argument) = (0, 0);
    for (at, token) in before.iter().enumerate().rev() {
        if token.text == ";" || token.is_in_directive {
            return None;
        }
        depth += token.nesting();
        argument += usize::from(depth == 0 && token.text == ",");
        if depth <= 0 {
            continue;
        }
        let mut callee = &before[..at];
        if callee.last()?.text == ">" {
            callee = &callee[..opening(callee).unwrap_or(at)];
        }
        let name = *callee.last()?;
        if token.text == "(" && name.is_word() && !is_among(&VOCABULARY.keywords, name.text) {
            return Some(Call { name, paren: token.start, argument });
        }
        // A list or an index is part of an argument, but a block is not.
        if token.text == "{" && !matches!(name.text, "(" | "," | "{") {
            return None;
        }
        (depth, argument) = (0, 0);
    }
    None
}

fn overloads(site: &Site, tokens: &[Token], call: &Call) -> Option<Vec<Candidate>> {
    use DeclarationKind::{Alias, Constructor, Function, GenericParameter, Macro, Struct};
    let found = probe(site, tokens, &call.name.range(), "")?;
    let library = if found.lookup == Lookup::Scope { &VOCABULARY.library[..] } else { &[] };
    let all = found.candidates.iter().chain(library);
    let mut named: Vec<Candidate> =
        all.filter(|found| found.name == call.name.text).cloned().collect();
    if matches!(named.first()?.kind, Struct | Alias | GenericParameter) {
        let ty = call.name.start..call.paren;
        named =
            probe(site, tokens, &ty, &format!("{}.", &site.view.text()[ty.clone()]))?.candidates;
        named.retain(|member| member.kind == Constructor);
    }
    named.retain(|found| matches!(found.kind, Function | Constructor | Macro));
    Some(named)
}

fn describe(overload: &Candidate, encoding: Encoding) -> SignatureInformation {
    let label = &overload.signature;
    let column = |offset: usize| match encoding {
        Encoding::Utf8 => offset as u32,
        Encoding::Utf16 => label[..offset].encode_utf16().count() as u32,
    };
    let list = format!("({})", overload.parameters.join(", "));
    let mut start = label.find(&list).map_or(0, |open| open + 1);
    let parameters = overload.parameters.iter().map(|parameter| {
        let offsets = [column(start), column(start + parameter.len())];
        start += parameter.len() + ", ".len();
        ParameterInformation { label: ParameterLabel::LabelOffsets(offsets), documentation: None }
    });
    SignatureInformation {
        label: label.clone(),
        documentation: overload.doc.as_ref().map(|doc| Documentation::MarkupContent(markdown(doc))),
        parameters: Some(parameters.collect()),
        active_parameter: None,
    }
}
