//! The text of a call of `printf`.

use super::{Conversion, Piece, Print, Type, parse_pattern};

impl Print {
    /// `next` gives the bits of each component of each argument in turn.
    pub(crate) fn text(&self, mut next: impl FnMut(Type) -> u64) -> String {
        let (mut text, mut arguments) = (String::new(), self.arguments.iter());
        for piece in parse_pattern(&self.pattern).unwrap_or_default() {
            match piece {
                Piece::Text(plain) => text += plain,
                Piece::Conversion(conversion) => {
                    let components = arguments.next().into_iter().flatten();
                    let components = components.map(|&ty| convert(&conversion, ty, next(ty)));
                    text += &components.collect::<Vec<_>>().join(", ");
                }
            }
        }
        text
    }
}

/// The value of a number, to the nearest `f64`.
pub fn to_float(ty: Type, bits: u64) -> f64 {
    match ty {
        Type::F32 => f32::from_bits(bits as u32) as f64,
        Type::F64 => f64::from_bits(bits),
        _ => to_integer(ty, bits) as f64,
    }
}

/// The value of a number, without its fraction.
pub fn to_integer(ty: Type, bits: u64) -> i128 {
    match ty {
        Type::U32 | Type::U64 => bits as i128,
        Type::I32 => bits as i32 as i128,
        Type::I64 => bits as i64 as i128,
        Type::F32 | Type::F64 => to_float(ty, bits) as i128,
    }
}

/// Formats a number as C does, except that a number of the wrong type is converted.
fn convert(conversion: &Conversion, ty: Type, bits: u64) -> String {
    let Conversion { flags, width, precision, letter } = *conversion;
    let (integer, precision) = (to_integer(ty, bits), precision.map(usize::from));
    let (unsigned, least) =
        (if ty.is_float() { integer as u64 } else { bits }, precision.unwrap_or(1));
    let (is_negative, digits) = match letter.to_ascii_lowercase() {
        'd' | 'i' => (integer < 0, format!("{:0least$}", integer.unsigned_abs())),
        'u' => (false, format!("{unsigned:0least$}")),
        'x' => (false, format!("{unsigned:0least$x}")),
        'o' => (false, format!("{unsigned:0least$o}")),
        'c' => (false, char::from_u32(unsigned as u32).unwrap_or('\u{fffd}').to_string()),
        letter => {
            let value = to_float(ty, bits);
            let is_negative = value.is_sign_negative() && !value.is_nan();
            (is_negative, float(value.abs(), letter, precision.unwrap_or(6)))
        }
    };
    let prefix = match letter {
        _ if is_negative => "-",
        'x' | 'X' if flags.contains('#') => "0x",
        'o' if flags.contains('#') => "0",
        'u' | 'x' | 'X' | 'o' | 'c' => "",
        _ if flags.contains('+') => "+",
        _ if flags.contains(' ') => " ",
        _ => "",
    };
    let width = width as usize;
    let text = if flags.contains('-') {
        format!("{:width$}", format!("{prefix}{digits}"))
    } else if flags.contains('0') {
        format!("{prefix}{digits:0>0$}", width.saturating_sub(prefix.len()))
    } else {
        format!("{:>width$}", format!("{prefix}{digits}"))
    };
    if letter.is_ascii_uppercase() { text.to_uppercase() } else { text }
}

fn float(value: f64, letter: char, precision: usize) -> String {
    if !value.is_finite() {
        return value.to_string().to_lowercase();
    }
    let decimals = if letter == 'g' { precision.saturating_sub(1) } else { precision };
    let scientific = format!("{value:.decimals$e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or(0);
    let trim = |digits: &str| {
        if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.').to_owned()
        } else {
            digits.to_owned()
        }
    };
    match letter {
        'f' => format!("{value:.decimals$}"),
        'e' => format!("{mantissa}e{exponent:+03}"),
        _ if (-4..=decimals as i32).contains(&exponent) => {
            trim(&format!("{value:.0$}", (decimals as i32 - exponent) as usize))
        }
        _ => format!("{}e{exponent:+03}", trim(mantissa)),
    }
}
