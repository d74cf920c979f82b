//! `printf`

use super::group::{Group, Wave};
use super::lanes::{lanes_of, read_bits, to_float, to_integer};
use crate::format::{Conversion, Piece, Type, parse_pattern};

impl Group<'_> {
    pub fn print(&mut self, wave: &Wave) {
        let [literals, _, inputs] = self.operands(wave);
        let print = &self.plan.program.kernel.prints[literals[0] as usize];
        let pieces = parse_pattern(&print.pattern).unwrap_or_default();
        for lane in lanes_of(wave.control.active) {
            let (mut text, mut arguments, mut inputs) =
                (String::new(), print.arguments.iter(), inputs);
            for piece in &pieces {
                match piece {
                    Piece::Text(plain) => text += plain,
                    Piece::Conversion(conversion) => {
                        let components = arguments.next().into_iter().flatten().map(|&ty| {
                            let bits = read_bits(&wave.registers, inputs, ty, lane);
                            inputs = &inputs[ty.words()..];
                            convert(conversion, ty, bits)
                        });
                        text += &components.collect::<Vec<_>>().join(", ");
                    }
                }
            }
            (self.print)(&text);
        }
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
