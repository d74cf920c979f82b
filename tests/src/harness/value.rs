//! The numbers in a case's comments.

use half::f16;

#[derive(Clone, Copy)]
pub struct Value {
    number: Number,
    size: usize,
    line: u32,
}

#[derive(Clone, Copy)]
enum Number {
    Any,
    Integer(i128),
    Float(f64),
}

pub fn parse(text: &str, line: u32) -> Option<Vec<Value>> {
    let mut values = Vec::new();
    for word in text.split_whitespace() {
        let (count, word) = word.split_once('*').unwrap_or(("1", word));
        let size = if word.ends_with('l') {
            8
        } else if word.ends_with('h') {
            2
        } else {
            4
        };
        let number = match word.trim_end_matches(['l', 'h']) {
            "_" => Number::Any,
            "false" => Number::Integer(0),
            "true" => Number::Integer(1),
            hex if hex.starts_with("0x") => {
                Number::Integer(i128::from_str_radix(&hex[2..], 16).ok()?)
            }
            digits => {
                digits.parse().map(Number::Integer).or(digits.parse().map(Number::Float)).ok()?
            }
        };
        values.extend(std::iter::repeat_n(Value { number, size, line }, count.parse().ok()?));
    }
    Some(values)
}

pub fn encode(values: &[Value]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for value in values {
        let bits = match (value.number, value.size) {
            (Number::Any, _) => 0,
            (Number::Integer(integer), _) => integer as u64,
            (Number::Float(float), 2) => f16::from_f64(float).to_bits().into(),
            (Number::Float(float), 4) => (float as f32).to_bits().into(),
            (Number::Float(float), _) => float.to_bits(),
        };
        bytes.extend(&bits.to_le_bytes()[..value.size]);
    }
    bytes
}

/// Lists each of the values that `bytes` does not start with.
pub fn compare(values: &[Value], mut bytes: &[u8]) -> Result<(), String> {
    let mut problems = String::new();
    for (index, value) in values.iter().enumerate() {
        let mut word = [0; 8];
        word[..value.size].copy_from_slice(bytes.split_off(..value.size).unwrap());
        if let Some(difference) = value.differs_from(u64::from_le_bytes(word)) {
            problems += &format!("\nline {}, value {index}: {difference}", value.line);
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

impl Value {
    fn differs_from(self, bits: u64) -> Option<String> {
        match self.number {
            Number::Any => None,
            Number::Integer(wanted) => {
                let unused = 64 - 8 * self.size;
                let signed = (bits as i64) << unused >> unused;
                if wanted == bits.into() || wanted == signed.into() {
                    return None;
                }
                Some(format!("expected {wanted}, found {signed} ({bits:#x})"))
            }
            Number::Float(wanted) => {
                let (found, tolerance) = match self.size {
                    2 => (f16::from_bits(bits as u16).to_f64(), 2e-3),
                    4 => (f32::from_bits(bits as u32).into(), 1e-4),
                    _ => (f64::from_bits(bits), 1e-12),
                };
                let is_close = wanted.is_finite()
                    && (found - wanted).abs() <= tolerance * wanted.abs().max(1.0);
                let is_same = found == wanted || found.is_nan() && wanted.is_nan();
                if is_close || is_same {
                    return None;
                }
                Some(format!("expected {wanted:?}, found {found:?} ({bits:#x})"))
            }
        }
    }
}
