//! Indexes `library/*.slang`, so that the compiler parses only the declarations that a shader names.
//!
//! Each top-level declaration is a chunk, indexed by its name. An extension is indexed by
//! `.member` for each of its members, and by `:` if it declares a conformance. The methods of a
//! struct are set apart by their names, since a shader calls few of them.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=library");
    let mut paths: Vec<_> =
        fs::read_dir("library").unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();

    let mut chunks = String::new();
    let mut index: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    let mut count = 0;
    for path in paths.iter().filter(|path| path.extension().is_some_and(|ending| ending == "slang"))
    {
        let file = path.file_name().unwrap().to_str().unwrap();
        let text = fs::read_to_string(path).unwrap();
        let tokens = tokens(&text);
        let mut start = 0;
        for declaration in declarations(&tokens) {
            let end = declaration[declaration.len() - 1].end;
            let whole = text[start..end].trim_start();
            let (outline, methods) = split_methods(&text, declaration);
            let methods: String = methods
                .iter()
                .map(|(name, text)| format!("Method {{ name: {name:?}, text: {text:?} }},"))
                .collect();
            let fields = format!("file: {file:?}, whole: {whole:?}, outline: {outline:?}");
            writeln!(chunks, "Chunk {{ {fields}, methods: &[{methods}] }},").unwrap();
            for key in keys(declaration) {
                let positions = index.entry(key).or_default();
                if positions.last() != Some(&count) {
                    positions.push(count);
                }
            }
            (start, count) = (end, count + 1);
        }
    }

    let rows: String =
        index.iter().map(|(key, positions)| format!("({key:?}, &{positions:?}),\n")).collect();
    let code = format!(
        "static CHUNKS: &[Chunk] = &[\n{chunks}];\nstatic INDEX: &[(&str, &[u16])] = &[\n{rows}];\n"
    );
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("library.rs"), code).unwrap();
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
