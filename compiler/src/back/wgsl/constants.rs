//! Constants.

use std::fmt::Write;

use super::Writer;
use crate::base::Scalar;
use crate::ir::{Term, Ty};

const LONG_PART_BYTES: usize = 1024;

/// `bits` are those of a finite [`Term::Number`].
pub(super) fn literal(scalar: Scalar, bits: u64) -> String {
    let (integer, float) = (bits as i64, f64::from_bits(bits));
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        // The magnitude of the least integer is out of range.
        Scalar::I32 if integer == i32::MIN as i64 => format!("i32({integer})"),
        Scalar::I64 if integer == i64::MIN => format!("i64({} - 1)", integer + 1),
        Scalar::I32 => format!("{integer}i"),
        Scalar::I64 => format!("{integer}li"),
        Scalar::U64 => format!("{bits}lu"),
        Scalar::F16 => format!("{:?}h", float as f32),
        // The shortest digits of the greatest float lie above it, which browsers refuse.
        Scalar::F32 if float.abs() == f32::MAX as f64 => format!("{float:?}f"),
        Scalar::F32 => format!("{:?}f", float as f32),
        Scalar::F64 => format!("{float:?}lf"),
        _ => format!("{bits}u"),
    }
}

impl Writer<'_> {
    /// A finite constant.
    pub(super) fn constant(&mut self, constant: Ty) -> String {
        let terms = &self.module.terms;
        match terms[constant] {
            Term::Number(scalar, bits) => literal(scalar, bits),
            Term::Zero(ty) => match terms[ty] {
                Term::Scalar(scalar) => literal(scalar, 0),
                _ => self.ty(ty) + "()",
            },
            Term::Composite(ty, parts) => {
                let mut parts = &terms[parts][..];
                // naga's GLSL writer panics on a texel offset that is written as one number.
                let may_shorten = matches!(terms[ty], Term::Vector(of, _) if of != Scalar::I32);
                if may_shorten && parts.iter().all(|&part| part == parts[0]) {
                    parts = &parts[..1];
                }
                let parts: Vec<_> = parts.iter().map(|&part| self.part(part)).collect();
                format!("{}({})", self.ty(ty), parts.join(", "))
            }
            other => unreachable!("{other:?} is no constant after legalization"),
        }
    }

    /// A long part of a constant gets a name, since the constant may hold it any number of times.
    fn part(&mut self, part: Ty) -> String {
        if let Some(known) = self.long_parts.get(&part) {
            return known.clone();
        }
        let value = self.constant(part);
        if value.len() < LONG_PART_BYTES {
            return value;
        }
        let name = self.names.global("part");
        _ = writeln!(self.sections.globals, "const {name} = {value};");
        self.long_parts.insert(part, name.clone());
        name
    }

    /// A variable that holds the constant. Naga would copy a `const` wherever it is indexed.
    pub(super) fn table(&mut self, constant: Ty) -> String {
        if let Some(known) = self.tables.get(&constant) {
            return known.clone();
        }
        let (name, value) = (self.names.global("table"), self.constant(constant));
        _ = writeln!(self.sections.globals, "var<private> {name} = {value};");
        self.tables.insert(constant, name.clone());
        name
    }
}
