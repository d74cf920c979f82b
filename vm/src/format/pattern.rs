//! The patterns of `printf`.

/// A part of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// Text that is printed as it is.
    Text(&'a str),
    /// A conversion, which prints the next argument.
    Conversion(Conversion<'a>),
}

/// `%`, flags, a width, a precision and a letter, as in C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversion<'a> {
    /// The flags, which are any of `-+ #0`.
    pub flags: &'a str,
    /// The least number of characters.
    pub width: u8,
    /// The number after the dot.
    pub precision: Option<u8>,
    /// The letter, which is one of `diuxXocfFeEgG`.
    pub letter: char,
}

/// Splits a pattern. The argument's type gives its size, so `l`, `h` and Vulkan's `v3` are skipped.
pub fn parse_pattern(mut rest: &str) -> Result<Vec<Piece<'_>>, String> {
    let mut pieces = Vec::new();
    while let Some((text, after)) = rest.split_once('%') {
        pieces.push(Piece::Text(text));
        rest = after;
        if let Some(after) = rest.strip_prefix('%') {
            pieces.push(Piece::Text("%"));
            rest = after;
            continue;
        }
        let flags = take(&mut rest, "-+ #0");
        let width = number(&mut rest)?;
        let precision = match take(&mut rest, ".") {
            "" => None,
            _ => Some(number(&mut rest)?),
        };
        take(&mut rest, "v234lhz");
        match rest.chars().next() {
            Some(letter) if "diuxXocfFeEgG".contains(letter) => {
                pieces.push(Piece::Conversion(Conversion { flags, width, precision, letter }));
                rest = &rest[1..];
            }
            Some(letter) => return Err(format!("`printf` has no conversion `%{letter}`")),
            None => return Err("the pattern ends within a conversion; `%%` prints a `%`".into()),
        }
    }
    pieces.push(Piece::Text(rest));
    Ok(pieces)
}

fn take<'a>(rest: &mut &'a str, allowed: &str) -> &'a str {
    let taken;
    (taken, *rest) =
        rest.split_at(rest.find(|letter| !allowed.contains(letter)).unwrap_or(rest.len()));
    taken
}

fn number(rest: &mut &str) -> Result<u8, String> {
    match take(rest, "0123456789") {
        "" => Ok(0),
        digits => digits.parse().map_err(|_| "a width or a precision is at most 255".to_owned()),
    }
}
