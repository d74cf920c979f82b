//! The values and types of literals.

use crate::base::Scalar;

pub(super) enum Number {
    Integer(u64, Scalar),
    Float(f64, Scalar),
}

/// A valid number, with the warning that it deserves.
pub(super) type Checked = (Number, Option<String>);

/// The types are those of C++, but `L` means nothing and a decimal number is never `uint`. After a
/// minus sign, the most negative value of a type has that type.
pub(super) fn number(text: &str, is_negated: bool) -> Result<Checked, String> {
    if let Some(joined) = without_separators(text) {
        return number(&joined, is_negated);
    }
    let bytes = text.as_bytes();
    let (radix, start) = match bytes {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', b'0'..=b'9', ..] => (8, 0),
        _ => (10, 0),
    };
    let end = skip_digits(bytes, start, radix == 16);
    if end < bytes.len()
        && matches!(
            (bytes[end], radix),
            (b'.' | b'#', _) | (b'e' | b'E', 8 | 10) | (b'p' | b'P', 16)
        )
    {
        return float(text, radix == 16);
    }
    if end == start {
        return Err(format!("`{text:.40}` has no digits"));
    }
    let (mut value, mut at) = (0u128, start);
    while at < end {
        let digit =
            if bytes[at] <= b'9' { bytes[at] - b'0' } else { (bytes[at] | 0x20) - b'a' + 10 };
        if digit >= radix {
            return Err(format!("`{}` is not a digit in base {radix}", bytes[at] as char));
        }
        value = value * radix as u128 + digit as u128;
        if value > u64::MAX as u128 {
            return Err("this integer does not fit in 64 bits".to_owned());
        }
        at += 1;
    }
    let (is_unsigned, is_wide) =
        if end == bytes.len() { (false, false) } else { integer_suffix(&text[end..])? };
    let value = value as u64;
    let signed_reach = value - (is_negated && radix == 10 && value > 0) as u64;
    let scalar = match () {
        _ if !is_wide && !is_unsigned && signed_reach <= i32::MAX as u64 => Scalar::I32,
        _ if !is_wide && (is_unsigned || radix != 10) && value <= u32::MAX as u64 => Scalar::U32,
        _ if !is_unsigned && signed_reach <= i64::MAX as u64 => Scalar::I64,
        _ => Scalar::U64,
    };
    let warning = if matches!(scalar, Scalar::U64) && !is_unsigned && radix == 10 {
        Some("this integer is too large for `int64_t`, so it is a `uint64_t`".to_owned())
    } else {
        None
    };
    Ok((Number::Integer(value, scalar), warning))
}

/// An integer may have `_` between its digits.
fn without_separators(text: &str) -> Option<String> {
    let has_separators = text.len() > 2 && text.as_bytes().contains(&b'_') && !text.contains('.');
    if has_separators { Some(text.replace('_', "")) } else { None }
}

fn skip_digits(bytes: &[u8], mut at: usize, is_hex: bool) -> usize {
    while at < bytes.len()
        && (bytes[at].is_ascii_digit() || is_hex && bytes[at].is_ascii_hexdigit())
    {
        at += 1;
    }
    at
}

/// Whether it is unsigned, and whether it has 64 bits.
fn integer_suffix(suffix: &str) -> Result<(bool, bool), String> {
    match suffix.to_ascii_lowercase().as_str() {
        "l" => Ok((false, false)),
        "u" | "ul" | "lu" => Ok((true, false)),
        "ll" | "z" => Ok((false, true)),
        "ull" | "llu" | "uz" | "zu" => Ok((true, true)),
        "f" | "h" => {
            Err(format!("an integer cannot have the suffix `{suffix}`; write `.0{suffix}`"))
        }
        _ => Err(format!("invalid suffix `{suffix:.40}` on an integer")),
    }
}

fn float(text: &str, is_hex: bool) -> Result<Checked, String> {
    let bytes = text.as_bytes();
    let start = 2 * is_hex as usize;
    let mut end = skip_digits(bytes, start, is_hex);
    if end < bytes.len() && bytes[end] == b'.' {
        end = skip_digits(bytes, end + 1, is_hex);
    }
    let significand = end;
    let is_infinite = end < bytes.len() && bytes[end] == b'#';
    if is_infinite {
        end += "#INF".len();
    } else if end < bytes.len() && bytes[end] | 0x20 == if is_hex { b'p' } else { b'e' } {
        let digits = end + 1 + matches!(bytes.get(end + 1), Some(b'+' | b'-')) as usize;
        end = skip_digits(bytes, digits, false);
        if end == digits {
            return Err("this exponent has no digits".to_owned());
        }
    }
    let (scalar, largest, smallest) = match &bytes[end..] {
        b"" | b"f" | b"F" => (Scalar::F32, 3.4028235677973366e38, 7.006492321624085e-46),
        b"h" | b"H" | b"hf" | b"HF" | b"fh" | b"FH" => {
            (Scalar::F16, 65520.0, 2.9802322387695312e-8)
        }
        b"l" | b"L" | b"lf" | b"LF" | b"fl" | b"FL" => (Scalar::F64, f64::INFINITY, 0.0),
        _ => {
            return Err(format!(
                "invalid suffix `{:.40}` on a floating-point number",
                &text[end..]
            ));
        }
    };
    if is_infinite {
        return Ok((Number::Float(f64::INFINITY, scalar), None));
    }
    let value = if is_hex {
        hex_float(&text[start..significand], text.get(significand + 1..end).unwrap_or("0"))
    } else {
        text[..end].parse().map_err(|_| format!("`{text:.40}` is not a number"))?
    };
    let is_nonzero = || bytes[start..significand].iter().any(|byte| !matches!(byte, b'0' | b'.'));
    let warning = if value >= largest {
        Some(format!("this number is too large for `{}`, so it is infinite", scalar.name()))
    } else if value <= smallest && is_nonzero() {
        Some(format!("this number is too small for `{}`, so it is zero", scalar.name()))
    } else {
        None
    };
    Ok((Number::Float(value, scalar), warning))
}

fn hex_float(digits: &str, exponent: &str) -> f64 {
    let overflow = if exponent.starts_with('-') { i32::MIN } else { i32::MAX };
    let mut exponent = exponent.parse().unwrap_or(overflow) as i64;
    let (mut significand, mut in_fraction) = (0u64, false);
    for digit in digits.chars() {
        let Some(digit) = digit.to_digit(16) else {
            in_fraction = true;
            continue;
        };
        if significand >> 60 == 0 {
            significand = significand << 4 | digit as u64;
        } else {
            // Digits past the precision only break ties.
            significand |= (digit != 0) as u64;
            exponent += 4;
        }
        exponent -= 4 * in_fraction as i64;
    }
    // Two steps keep each power of two in range.
    let exponent = exponent.clamp(-2000, 2000) as i32;
    significand as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
}

/// What a string literal stands for.
pub(super) fn unquote(spelling: &str) -> Result<String, String> {
    let inner = &spelling[1..spelling.len() - 1];
    if spelling.starts_with('R') {
        let open = inner.find('(').unwrap_or(0);
        return Ok(inner[open + 1..inner.len() - open].to_owned());
    }
    if !inner.contains('\\') {
        return Ok(inner.to_owned());
    }
    let decode =
        |code| char::from_u32(code).ok_or_else(|| format!("U+{code:X} is not a character"));
    unescape(inner)?.into_iter().map(decode).collect()
}

pub(super) fn character(spelling: &str) -> Result<u32, String> {
    match unescape(&spelling[1..spelling.len() - 1])?[..] {
        [only] => Ok(only),
        _ => Err("a character literal holds exactly one character".to_owned()),
    }
}

fn unescape(text: &str) -> Result<Vec<u32>, String> {
    let (mut codes, mut chars) = (Vec::new(), text.chars().peekable());
    while let Some(plain) = chars.next() {
        let Some(escaped) = chars.next_if(|_| plain == '\\') else {
            codes.push(plain as u32);
            continue;
        };
        let mut number = |first: u32, radix: u32, most: usize| {
            let digit = || chars.next_if(|c| c.is_digit(radix))?.to_digit(radix);
            std::iter::from_fn(digit).take(most).fold(first, |code, digit| code * radix + digit)
        };
        codes.push(match escaped {
            '\'' | '"' | '\\' | '?' => escaped as u32,
            'a' => 0x07,
            'b' => 0x08,
            't' => 0x09,
            'n' => 0x0a,
            'v' => 0x0b,
            'f' => 0x0c,
            'r' => 0x0d,
            '0'..='7' => number(escaped as u32 - '0' as u32, 8, 2),
            'x' => number(0, 16, 2),
            'u' => number(0, 16, 4),
            'U' => number(0, 16, 8),
            '\r' | '\n' => {
                chars.next_if(|&next| escaped == '\r' && next == '\n');
                continue;
            }
            _ => return Err(format!("unknown escape `\\{escaped}`")),
        });
    }
    Ok(codes)
}

/// The string literal that stands for `text`.
pub(super) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
