//! The bytes that `S s = {};` has under a layout.

use crate::base::Map;
use crate::base::limits;
use crate::base::reflect::{Layout, Varying};
use crate::interface::stage::InputSource;
use crate::ir::layout::{Form, LaidId, Layouts};
use crate::ir::{
    Function, FunctionId, MatrixOrder, Module, Op, StructDefault, Term, Ty, Value, number_to_memory,
};

/// Notes what a simplified function returns as the default of that struct.
pub(super) fn note_default(module: &mut Module, id: FunctionId) {
    let function = module.functions[id].take_body();
    if let Term::Struct(id, _) = module.terms[function.result] {
        let value = returned_value(module, &function);
        module.structs[id].default = value.map_or(StructDefault::Unknown, StructDefault::Constant);
    }
}

/// Simplification does not spell out a long array of equal elements, which code is better without.
fn returned_value(module: &mut Module, function: &Function) -> Option<Ty> {
    let mut known = Map::<Value, Ty>::default();
    for &value in &function.regions[Function::BODY] {
        let inst = &function.insts[value];
        let args = inst.args.iter().map(|arg| known.get(arg).copied());
        let args = args.collect::<Option<Vec<_>>>()?;
        let constant = match (&inst.op, module.terms[inst.ty]) {
            (&Op::Constant(constant), _) => constant,
            (Op::Construct, Term::Struct(..) | Term::Array(..)) => {
                module.terms.composite(inst.ty, &args)
            }
            (Op::Splat, Term::Array(_, len @ ..=limits::HOST_CONSTANT_BYTES)) => {
                module.terms.composite(inst.ty, &vec![args[0]; len as usize])
            }
            (Op::Return, _) => return args.first().copied(),
            _ => return None,
        };
        known.insert(value, constant);
    }
    None
}

/// Without the zeros at the end. `None` if the default is no constant, or too large.
pub(super) fn default_bytes(module: &Module, layouts: &Layouts, laid: LaidId) -> Option<Vec<u8>> {
    let mut bytes = Bytes::default();
    match layouts[laid].form {
        Form::Struct(id, ref fields) => match module.structs[id].default {
            StructDefault::Unknown => return None,
            StructDefault::Constant(value) => bytes.constant(module, layouts, laid, value, 0)?,
            StructDefault::OfFields => {
                for &(offset, field) in fields {
                    bytes.write(offset, &default_bytes(module, layouts, field)?)?;
                }
            }
        },
        Form::Array { element, len: Some(len), stride } => {
            let element = default_bytes(module, layouts, element)?;
            if !element.is_empty() {
                (0..len).try_for_each(|index| bytes.write(index.checked_mul(stride)?, &element))?;
            }
        }
        _ => {}
    }
    Some(bytes.0)
}

/// The part of its parameter's default that a vertex input holds.
pub(super) fn input_default(
    module: &Module,
    layouts: &mut Layouts,
    input: &Varying,
    source: &InputSource,
) -> Option<Vec<u8>> {
    let mut laid = layouts.lay_out(module, source.ty, Layout::Scalar, None);
    let (whole, mut offset) = (default_bytes(module, layouts, laid)?, 0);
    if whole.is_empty() {
        return Some(whole);
    }
    for &index in &source.route {
        let (start, part) = match layouts[laid].form {
            Form::Struct(_, ref fields) => fields[index as usize],
            Form::Array { element, stride, .. } => (index * stride, element),
            // A matrix is read by the vectors that it stores.
            Form::Matrix { stride, .. } => (index * stride, laid),
            _ => return None,
        };
        (offset, laid) = (offset + start, part);
    }
    let (Form::Scalar(scalar) | Form::Vector(scalar, _) | Form::Matrix { scalar, .. }) =
        layouts[laid].form
    else {
        return None;
    };
    let own = whole.into_iter().skip(offset as usize);
    let own = Vec::from_iter(own.take((scalar.size() * input.components) as usize));
    let mut bytes = Bytes::default();
    bytes.write(0, &own)?;
    if bytes.0.is_empty() || scalar == input.scalar { Some(bytes.0) } else { None }
}

/// Bytes that do not end in a zero.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn write(&mut self, offset: u32, bytes: &[u8]) -> Option<()> {
        let Some(last) = bytes.iter().rposition(|&byte| byte != 0) else { return Some(()) };
        let (start, end) = (offset as usize, offset as usize + last + 1);
        if end > limits::HOST_CONSTANT_BYTES as usize {
            return None;
        }
        self.0.resize(self.0.len().max(end), 0);
        self.0[start..end].copy_from_slice(&bytes[..=last]);
        Some(())
    }

    fn constant(
        &mut self,
        module: &Module,
        layouts: &Layouts,
        laid: LaidId,
        value: Ty,
        offset: u32,
    ) -> Option<()> {
        let form = &layouts[laid].form;
        let Term::Composite(_, parts) = module.terms[value] else {
            return self.numbers(module, value, offset, 0);
        };
        for (index, &part) in (0..).zip(module.terms[parts].iter()) {
            match *form {
                Form::Nothing => {}
                Form::Scalar(scalar) | Form::Vector(scalar, _) => {
                    self.numbers(module, part, offset + index * scalar.size(), 0)?;
                }
                Form::Matrix { scalar, order, stride, .. } => {
                    let (between_rows, between_columns) = match order {
                        MatrixOrder::RowMajor => (stride, scalar.size()),
                        MatrixOrder::ColumnMajor => (scalar.size(), stride),
                    };
                    self.numbers(module, part, offset + index * between_rows, between_columns)?;
                }
                Form::Array { element, stride, .. } => {
                    let start = offset.checked_add(index.checked_mul(stride)?)?;
                    self.constant(module, layouts, element, part, start)?;
                }
                Form::Struct(_, ref fields) => {
                    let (start, field) = fields[index as usize];
                    if !layouts.is_empty(field) {
                        self.constant(module, layouts, field, part, offset.checked_add(start)?)?;
                    }
                }
            }
        }
        Some(())
    }

    /// Writes a number, or those of a vector `stride` bytes apart.
    fn numbers(&mut self, module: &Module, value: Ty, offset: u32, stride: u32) -> Option<()> {
        match module.terms[value] {
            Term::Number(scalar, bits) => {
                self.write(offset, &number_to_memory(scalar, bits).to_le_bytes())
            }
            Term::Composite(_, parts) => {
                (0..).zip(module.terms[parts].iter()).try_for_each(|(index, &part)| {
                    self.numbers(module, part, offset + index * stride, 0)
                })
            }
            Term::Zero(_) => Some(()),
            _ => None,
        }
    }
}
