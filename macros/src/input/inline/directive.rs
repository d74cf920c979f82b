//! Where a preprocessor directive ends, among tokens that have no line ends.

use super::template;
use super::tokens::{Kind, LongLine, Place, Token, tree_len};

/// The tokens of a directive, from its `#` on.
pub struct Extent {
    pub len: usize,
    /// Whether a `(` touches the third token, as in `#define F(x)`.
    pub has_parameters: bool,
}

pub const NAMES: [&str; 9] =
    ["define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif"];

/// Finds the directive at the start of `tokens`. `enclosing` is the range of the brackets around
/// it. Brackets that are still open continue its line, since Rust has no backslash for that.
pub fn measure(tokens: &[Token], enclosing: Option<Place>) -> syn::Result<Extent> {
    let extent = match enclosing.and_then(|enclosing| by_positions(tokens, &enclosing)) {
        Some(extent) => extent,
        None => template::follow(tokens).ok_or_else(|| {
            let message = "after passing through another macro, it is not clear where this \
                directive ends; put code that has no `$` after it, or use `#[define(…)]` on the \
                module";
            syn::Error::new(tokens[0].span, message)
        })?,
    };
    let is_swallowed =
        |[hash, name]: &&[Token; 2]| hash.text == "#" && NAMES.contains(&&*name.text);
    match tokens[1..extent.len].array_windows().find(is_swallowed) {
        Some([hash, _]) if !matches!(&*tokens[1].text, "error" | "warning") => {
            let message = "this directive is inside another, which goes on to the end of its \
                line and of every bracket that it opens";
            Err(syn::Error::new(hash.span, message))
        }
        _ => Ok(extent),
    }
}

/// `None` if a token comes from elsewhere, so that its position says nothing about this line.
fn by_positions(tokens: &[Token], enclosing: &Place) -> Option<Extent> {
    let own_place = |token: &Token| token.place().filter(|place| enclosing.contains(place));
    let mut last = own_place(&tokens[0]).filter(|place| tokens[0].is_as_typed(place))?;
    let (mut extent, mut long_line) =
        (Extent { len: 1, has_parameters: false }, LongLine::default());
    while let rest @ [token, ..] = &tokens[extent.len..]
        && token.kind != Kind::Close
    {
        let len = tree_len(rest);
        if !long_line.spares_question(rest) {
            let place = own_place(token)?;
            if place.start.line > last.end.line {
                break;
            }
            if !last.precedes_on_line(&place) {
                return None;
            }
            extent.has_parameters |= extent.len == 3 && token.text == "(" && last.touches(&place);
            last = if len == 1 { place } else { own_place(&rest[len - 1])? };
        }
        extent.len += len;
    }
    Some(extent)
}
