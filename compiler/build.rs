//! Indexes `library/*.slang`, so that the compiler parses only the declarations that a shader names.
//!
//! Each top-level declaration is a chunk, indexed by its name. An extension is indexed by
//! `.member` for each of its members, and by `:` if it declares a conformance. The methods of a
//! struct are set apart by their names, since a shader calls few of them. Each text is also cut into
//! numbered pieces, so that a compilation lexes every word of the library at most once.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=library");
    let mut paths: Vec<_> =
        fs::read_dir("library").unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();

    let files: Vec<(&str, String)> = paths
        .iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == "slang"))
        .map(|path| {
            (path.file_name().unwrap().to_str().unwrap(), fs::read_to_string(path).unwrap())
        })
        .collect();

    let (mut chunks, mut pieces) = (Vec::new(), Pieces::default());
    let mut index: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let mut structs = BTreeMap::new();
    for (file, text) in &files {
        let tokens = tokens(text);
        let mut start = 0;
        for declaration in declarations(&tokens) {
            let end = declaration[declaration.len() - 1].end;
            let whole = text[start..end].trim_start();
            let (outline, methods) = split_methods(text, declaration);
            let methods: String = methods
                .iter()
                .map(|(name, text)| {
                    format!("Method {{ name: {name:?}, text: {} }},", pieces.cut(text))
                })
                .collect();
            let outline = pieces.cut(&outline);
            for key in keys(declaration) {
                let positions = index.entry(key).or_default();
                if positions.last() != Some(&chunks.len()) {
                    positions.push(chunks.len());
                }
            }
            let words = head(declaration, &["{", ";", "(", ":", "where"]);
            if words.contains(&"struct") {
                structs.insert(name(declaration), chunks.len());
            }
            let extended = if words[0] == "extension" { words[1] } else { "" };
            let fields = format!(
                "file: {file:?}, whole: {whole:?}, outline: {outline}, methods: &[{methods}]"
            );
            chunks.push((fields, extended));
            start = end;
        }
    }
    // Values of these types exist without their declarations.
    structs.retain(|name, _| !matches!(&**name, "vector" | "matrix" | "Array" | "Tuple"));

    let mut code = String::from("static CHUNKS: &[Chunk] = &[\n");
    for (fields, extended) in chunks {
        writeln!(code, "Chunk {{ {fields}, extends: {:?} }},", structs.get(extended)).unwrap();
    }
    code += "];\nstatic INDEX: &[(&str, &[u16])] = &[\n";
    for (key, positions) in index {
        writeln!(code, "({key:?}, &{positions:?}),").unwrap();
    }
    writeln!(code, "];\nconst PIECES: usize = {};", pieces.numbers.len()).unwrap();
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("library.rs"), code).unwrap();
}

/// Numbers the words, the strings and the runs of marks.
#[derive(Default)]
struct Pieces {
    numbers: BTreeMap<String, u16>,
}

impl Pieces {
    /// The Rust expression for the `CutText` of some Slang, which leaves out comments and indentation.
    fn cut(&mut self, source: &str) -> String {
        let (mut text, mut codes, mut at) = (String::new(), Vec::new(), 0);
        let tokens = tokens(source);
        let is_mark =
            |token: &Token| !token.text.starts_with(|first| is_word(first) || first == '"');
        let are_joined = |first: &Token, second: &Token| {
            // A number such as `1.5e-3` or `1#INF` has both words and marks.
            let is_in_number = |token: &Token| {
                token.text.starts_with(|first: char| first.is_ascii_digit() || ".#".contains(first))
            };
            second.end - second.text.len() == first.end
                && (is_mark(first) == is_mark(second)
                    || is_in_number(first)
                    || is_in_number(second))
        };
        for run in tokens.chunk_by(are_joined) {
            let (piece, end) = (text_of(source, run), run[run.len() - 1].end);
            let gap = &source[at..end - piece.len()];
            let gap = if gap.contains('\n') { "\n" } else { &" "[..gap.len().min(1)] };
            let next = self.numbers.len().try_into().unwrap();
            let number = *self.numbers.entry(piece.to_owned()).or_insert(next);
            codes.extend(number.to_le_bytes());
            codes.push(u8::try_from(piece.len()).expect("a piece of the library is too long"));
            text.extend([gap, piece]);
            at = end;
        }
        format!("CutText {{ text: {text:?}, pieces: b\"{}\" }}", codes.escape_ascii())
    }
}

struct Token<'a> {
    text: &'a str,
    end: usize,
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Words, strings and single marks.
fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            '"' => rest[1..].find('"').expect("an unclosed string") + 2,
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        at += length;
        if !first.is_whitespace() && !rest.starts_with("//") {
            found.push(Token { text: &rest[..length], end: at });
        }
    }
    found
}

/// Splits after each `;` or `}` that is outside all braces.
fn declarations<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        let goes_on = tokens.get(at + 1).is_some_and(|next| matches!(next.text, ";" | ")" | ","));
        if depth == 0 && (token.text == ";" || token.text == "}" && !goes_on) {
            found.push(&tokens[start..=at]);
            start = at + 1;
        }
    }
    found
}

/// The text from the first of these tokens to the last.
fn text_of<'a>(text: &'a str, tokens: &[Token]) -> &'a str {
    &text[tokens[0].end - tokens[0].text.len()..tokens[tokens.len() - 1].end]
}

/// The text of a declaration without the methods of a struct, and the overloads of each of those.
fn split_methods(text: &str, declaration: &[Token]) -> (String, BTreeMap<String, String>) {
    let mut methods = BTreeMap::<String, String>::new();
    let words = head(declaration, &["{", ";", "("]);
    if !words.contains(&"struct") || words.last() != Some(&"{") {
        return (text_of(text, declaration).to_owned(), methods);
    }
    let open = declaration.iter().position(|token| token.text == "{").unwrap();
    let close = declaration.iter().rposition(|token| token.text == "}").unwrap();
    let mut outline = text_of(text, &declaration[..=open]).to_owned();
    for member in declarations(&declaration[open + 1..close]) {
        let words = head(member, &["(", "=", ";", "{", "operator", "__init", "__subscript"]);
        let part = if words.last() == Some(&"(") {
            methods.entry(name(member)).or_default()
        } else {
            &mut outline
        };
        *part += text_of(text, member);
        part.push('\n');
    }
    (outline + "}", methods)
}

/// The tokens outside `<…>` and `[…]`, up to and including the first of `stops`.
fn head<'a>(declaration: &[Token<'a>], stops: &[&str]) -> Vec<&'a str> {
    let (mut found, mut depth) = (Vec::new(), 0);
    for token in declaration {
        match token.text {
            "<" | "[" => depth += 1,
            ">" | "]" => depth -= 1,
            text if depth == 0 => {
                found.push(text);
                if stops.contains(&text) {
                    break;
                }
            }
            _ => {}
        }
    }
    found
}

fn name(declaration: &[Token]) -> String {
    let words = head(declaration, &["(", "=", ";", "{", ":", "where", "operator"]);
    if words.last() != Some(&"operator") {
        return words[words.len() - 2].to_owned();
    }
    // The symbol is the marks that touch the keyword; a space sets off its generic parameters.
    let at = declaration.iter().position(|token| token.text == "operator").unwrap();
    let mut name = String::from("operator");
    for pair in declaration[at..].windows(2) {
        if pair[1].end != pair[0].end + 1 || pair[1].text == "(" && name != "operator" {
            break;
        }
        name += pair[1].text;
    }
    name
}

fn keys(declaration: &[Token]) -> Vec<String> {
    let words = head(declaration, &["{", ";", "(", "where", "operator"]);
    if !words.contains(&"extension") {
        return vec![name(declaration)];
    }
    let open = declaration.iter().position(|token| token.text == "{").unwrap();
    let members = declarations(&declaration[open + 1..declaration.len() - 1]);
    let mut keys: Vec<_> = members.into_iter().map(|member| format!(".{}", name(member))).collect();
    // These load with a member of their interface, so that they cost other shaders nothing.
    let is_rare = keys.iter().any(|key| key == ".Differential" || key == ".descriptorAccess");
    if words.contains(&":") && !is_rare {
        keys.push(":".to_owned());
    }
    keys
}
