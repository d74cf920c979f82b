//! A verified module as text.

use std::fmt::{self, Display, Formatter};

use super::op::Types;
use super::{Instruction, Kernel, Module, Preset, ResourceKind, Type, VERSION};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "; inslang bytecode, version {VERSION}")?;
        self.kernels.iter().try_for_each(|kernel| write!(f, "\n{kernel}"))
    }
}

impl Display for Kernel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Err(error) = self.verify() {
            return writeln!(f, "; {error}");
        }
        let size =
            self.workgroup_size.map(|register| self.register(register, Type::U32)).join(", ");
        writeln!(f, "kernel {}: workgroup [{size}], {} registers", self.name, self.registers)?;
        if let Some(sizes) = self.wave_sizes {
            let preferred = sizes.preferred().map(|size| format!(", preferably {}", size.lanes()));
            writeln!(f, "  waves of {sizes}{}", preferred.unwrap_or_default())?;
        }
        for (index, resource) in (0..).zip(&self.resources) {
            let kind = match &resource.kind {
                ResourceKind::Table(words) => format!("Table({words:x?})"),
                kind => format!("{kind:?}"),
            };
            writeln!(f, "  {} = {kind}", self.resource(index))?;
        }
        let mut last_line = None;
        for (at, instruction) in (0..).zip(&self.code) {
            if let Ok(function) = self.functions.binary_search(&at) {
                writeln!(f, "function {function}:")?;
            }
            let place = self.places[instruction.place as usize];
            if last_line.replace(place) != Some(place) {
                writeln!(f, "        ; {}:{}", self.files[place.file as usize], place.line)?;
            }
            writeln!(f, "{at:6}  {}", self.instruction(instruction))?;
        }
        Ok(())
    }
}

impl Kernel {
    fn instruction(&self, instruction: &Instruction) -> String {
        let Instruction { op, ty, .. } = *instruction;
        let ([literals, outputs, inputs], signature) =
            (self.operands_of(instruction), op.signature());
        let literals =
            signature.literals.chars().zip(literals).map(|(letter, &literal)| match letter {
                'n' => literal.to_string(),
                'j' => format!("to {literal}"),
                'f' => format!("function {literal}"),
                'p' => format!("{:?}", self.prints[literal as usize].pattern),
                _ => self.resource(literal),
            });
        let operands: Vec<_> =
            literals.chain(inputs.iter().map(|&register| self.register(register, ty))).collect();
        let outputs: Vec<_> = outputs.iter().map(|&register| self.register(register, ty)).collect();
        let assigned = if outputs.is_empty() { String::new() } else { outputs.join(", ") + " = " };
        let suffix = match signature.types {
            Types::Untyped => String::new(),
            _ => format!(".{ty:?}").to_lowercase(),
        };
        format!("{assigned}{}{suffix} {}", op.name(), operands.join(", ")).trim_end().to_owned()
    }

    fn resource(&self, index: u32) -> String {
        format!("{}@{index}", self.resources[index as usize].name)
    }

    fn register(&self, register: u32, ty: Type) -> String {
        match self.presets.get(register as usize) {
            None => format!("r{register}"),
            Some(&Preset::Constant(bits)) => match ty {
                Type::F32 => format!("{:?}", f32::from_bits(bits)),
                Type::I32 => (bits as i32).to_string(),
                _ if bits < 1 << 16 => bits.to_string(),
                _ => format!("{bits:#x}"),
            },
            Some(Preset::HighWord { id, .. }) => format!("high(constant({id}))"),
            Some(Preset::Specialization { id, .. }) => format!("constant({id})"),
            Some(&Preset::Length { resource, .. }) => {
                format!("length({})", self.resource(resource))
            }
            Some(Preset::System(value, axis)) => format!("{value:?}[{axis}]"),
        }
    }
}
