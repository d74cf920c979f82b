//! Text handling for constants, where `format!` and `==` are not available.

/// Panics with the pieces as one message, which rustc shows if a constant is being evaluated.
pub(super) const fn fail(pieces: &[&str]) -> ! {
    let (mut bytes, mut len, mut rest) = ([0; 1024], 0, pieces);
    while let [piece, later @ ..] = rest
        && len + piece.len() <= bytes.len()
    {
        let (_, free) = bytes.split_at_mut(len);
        free.split_at_mut(piece.len()).0.copy_from_slice(piece.as_bytes());
        (len, rest) = (len + piece.len(), later);
    }
    match str::from_utf8(bytes.split_at(len).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}

pub(super) const fn is_same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (after_x, after_y);
    }
    a.is_empty() && b.is_empty()
}
