//! Document symbols and semantic tokens.

use serde_json::{Value, json};

use crate::editor::{Editor, list};
use crate::inline_and_in_a_file;

const SHADER: &str = "#define N 2
namespace geo {
    enum Side { Left, Right = 4 }
    struct Disc {
        float inner, outer;
        [mutating] void grow(float by) { /* 🦀 */ outer += abs(by) * N; }
    }
}
#if 0
old
#endif
static const int SLOT = 1;";

fn tree(symbols: &Value) -> String {
    let show = |symbol: &Value| match &symbol["children"] {
        Value::Null => symbol["name"].as_str().unwrap().to_owned(),
        children => format!("{}({})", symbol["name"].as_str().unwrap(), tree(children)),
    };
    list(symbols).iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn symbols_nest_as_the_declarations_do() {
    inline_and_in_a_file(SHADER, |editor, name| {
        let mut symbols = editor.request("textDocument/documentSymbol", editor.document(name));
        if name.ends_with(".rs") {
            assert_eq!(editor.text_in(name, &symbols[0]["selectionRange"]), "effect");
            symbols = symbols[0]["children"].take();
        }
        assert_eq!(tree(&symbols), "N geo(Side(Left Right) Disc(inner outer grow)) SLOT");
        let grow = &symbols[1]["children"][1]["children"][2];
        assert_eq!(editor.text_in(name, &grow["selectionRange"]), "grow");
        let whole = editor.text_in(name, &grow["range"]);
        assert!(whole.starts_with("[mutating] void") && whole.ends_with("N; }"), "{whole}");
    });
}

/// Each token as its text, its type and its modifiers.
pub fn semantic_tokens(editor: &mut Editor, name: &str) -> Vec<String> {
    let answer = editor.request("textDocument/semanticTokens/full", editor.document(name));
    let numbers: Vec<u64> = serde_json::from_value(answer["data"].clone()).unwrap();
    let legend = &editor.capabilities["semanticTokensProvider"]["legend"];
    let (mut line, mut column, mut tokens) = (0, 0, Vec::new());
    for &[down, right, len, class, bits] in numbers.as_chunks().0 {
        (line, column) = (line + down, if down == 0 { column + right } else { right });
        let [start, end] =
            [column, column + len].map(|at| json!({ "line": line, "character": at }));
        let mut token = editor.text_in(name, &json!({ "start": start, "end": end }));
        let modifiers = list(&legend["tokenModifiers"]).iter().enumerate();
        let set = modifiers.filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, word)| word);
        for word in [&legend["tokenTypes"][class as usize]].into_iter().chain(set) {
            token = format!("{token} {}", word.as_str().unwrap());
        }
        tokens.push(token);
    }
    tokens
}

#[test]
fn tokens_are_classed_by_what_they_mean() {
    inline_and_in_a_file(SHADER, |editor, name| {
        let tokens = semantic_tokens(editor, name);
        for expected in [
            "geo namespace declaration",
            "Left enumMember declaration",
            "struct keyword",
            "float type defaultLibrary",
            "grow method declaration",
            "outer property",
            "abs function defaultLibrary",
            "by parameter",
            "N macro",
            "old comment",
        ] {
            assert!(tokens.contains(&expected.into()), "no `{expected}` in {tokens:#?}");
        }
        // None is in the Rust around the module.
        assert_eq!(tokens[0], "N macro declaration");
        assert_eq!(tokens[tokens.len() - 1], "SLOT variable declaration readonly");
    });
}
