//! Values as words: in registers, or if there are many, in the thread's private memory.
//!
//! There and in group memory, the numbers of a value follow each other with no gaps, and a `half`
//! takes a word, as it does in a register.

use inslang_vm::format::{Op, ResourceKind, Type};

use super::{Body, Register, SIGNATURE, Writer, ZERO};
use crate::base::{Handle, Scalar};
use crate::ir::{self, Inst, Term, Ty, number_to_memory};

/// The words of the largest value that lies in registers.
const MAX_REGISTERS: u32 = 64;

#[derive(Clone, PartialEq)]
pub(super) enum Held {
    Registers(Vec<Register>),
    Memory(Address),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Address {
    pub resource: u32,
    /// Bytes that are added to `offset`. For a texture or a sampler, the element of its array.
    pub base: Register,
    pub offset: u32,
}

impl Held {
    pub const NOTHING: Self = Self::Registers(Vec::new());

    pub fn registers(&self) -> &[Register] {
        match self {
            Self::Registers(registers) => registers,
            Self::Memory(_) => unreachable!("small values lie in registers"),
        }
    }

    pub fn address(&self) -> Address {
        match *self {
            Self::Memory(address) => address,
            Self::Registers(_) => unreachable!("only inputs have an address in registers"),
        }
    }
}

impl Address {
    pub fn of(resource: u32) -> Self {
        Self { resource, base: ZERO, offset: 0 }
    }

    pub fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset.wrapping_add(bytes), ..self }
    }
}

pub(super) fn type_of(scalar: Scalar) -> Type {
    match scalar {
        Scalar::F16 | Scalar::F32 => Type::F32,
        Scalar::F64 => Type::F64,
        Scalar::I64 => Type::I64,
        Scalar::U64 => Type::U64,
        Scalar::I8 | Scalar::I16 | Scalar::I32 => Type::I32,
        Scalar::Bool | Scalar::U8 | Scalar::U16 | Scalar::U32 => Type::U32,
    }
}

impl Writer<'_> {
    pub fn words(&mut self, ty: Ty) -> u32 {
        if let Some(known) = self.sizes[ty.index()] {
            return known;
        }
        let module = self.module;
        let words = match module.terms[ty] {
            Term::Scalar(scalar) => type_of(scalar).words() as u32,
            Term::Vector(scalar, len) => type_of(scalar).words() as u32 * len,
            Term::Matrix(scalar, rows, columns) => type_of(scalar).words() as u32 * rows * columns,
            Term::Array(element, len) => self.words(element).saturating_mul(len),
            _ => (module.fields(ty).iter())
                .fold(0, |words, field| self.words(field.ty).saturating_add(words)),
        };
        *self.sizes[ty.index()].insert(words)
    }

    pub fn variable(&mut self, name: &str, ty: Ty) -> Address {
        let words = self.words(ty);
        Address::of(self.resource(name, 0, ResourceKind::Private(words)))
    }

    /// Room for a parameter or a result.
    pub fn signature_part(&mut self, ty: Ty) -> Held {
        let words = self.words(ty);
        if words > MAX_REGISTERS {
            return Held::Memory(self.variable("", ty));
        }
        let first = SIGNATURE + self.signature_registers;
        self.signature_registers += words;
        Held::Registers((first..first + words).collect())
    }

    pub fn constant(&mut self, constant: Ty, ty: Ty) -> Held {
        if self.words(ty) > MAX_REGISTERS {
            return Held::Memory(self.table(constant));
        }
        let mut words = Vec::new();
        self.flatten(constant, &mut words);
        for word in &mut words {
            *word = self.uint(*word);
        }
        Held::Registers(words)
    }

    pub fn table(&mut self, constant: Ty) -> Address {
        if let Some(&resource) = self.tables.get(&constant) {
            return Address::of(resource);
        }
        // Loads outside a table give zero.
        let mut words = Vec::new();
        if !self.module.terms.is_zero(constant) {
            self.flatten(constant, &mut words);
        }
        let resource = self.resource("", 0, ResourceKind::Table(words));
        self.tables.insert(constant, resource);
        Address::of(resource)
    }

    pub fn flatten(&mut self, constant: Ty, words: &mut Vec<u32>) {
        let terms = &self.module.terms;
        match terms[constant] {
            Term::Number(Scalar::F16, bits) => words.push((f64::from_bits(bits) as f32).to_bits()),
            Term::Number(scalar, bits) => {
                let bits = number_to_memory(scalar, bits);
                words.push(bits as u32);
                if scalar.size() == 8 {
                    words.push((bits >> 32) as u32);
                }
            }
            Term::Composite(_, parts) => {
                terms[parts].iter().for_each(|&part| self.flatten(part, words))
            }
            Term::Zero(ty) => words.resize(words.len() + self.words(ty) as usize, 0),
            _ => {}
        }
    }
}

impl Body<'_, '_> {
    pub fn room_for(&mut self, ty: Ty) -> Held {
        match self.writer.words(ty) {
            words @ ..=MAX_REGISTERS => Held::Registers(self.draft.temporaries(words)),
            _ => Held::Memory(self.writer.variable("", ty)),
        }
    }

    /// Copies a value in the active lanes.
    pub fn assign(&mut self, target: &Held, source: &Held, ty: Ty) {
        match (target, source) {
            (Held::Registers(targets), Held::Registers(sources)) => {
                for (&target, &source) in targets.iter().zip(sources) {
                    if target != source {
                        self.emit(Op::Move, Type::U32, [&[], &[target], &[source]]);
                    }
                }
            }
            (Held::Registers(targets), &Held::Memory(from)) => self.load(from, ty, targets),
            (&Held::Memory(to), Held::Registers(sources)) => self.store(to, ty, sources),
            (Held::Memory(to), Held::Memory(from)) => {
                let words = self.writer.words(ty);
                let literals = [to.resource, to.offset, from.resource, from.offset, words];
                self.emit(Op::Copy, Type::U32, [&literals, &[], &[to.base, from.base]]);
            }
        }
    }

    pub fn copy_of(&mut self, source: &Held, ty: Ty) -> Held {
        let copy = self.room_for(ty);
        self.assign(&copy, source, ty);
        copy
    }

    /// A part of a value as a value of its own.
    pub fn settle(&mut self, part: Held, ty: Ty) -> Held {
        match part {
            Held::Memory(_) if self.writer.words(ty) <= MAX_REGISTERS => self.copy_of(&part, ty),
            _ => part,
        }
    }

    pub fn compose(&mut self, inst: &Inst) -> Held {
        let words = self.writer.words(inst.ty);
        if words > MAX_REGISTERS {
            let whole = self.writer.variable("", inst.ty);
            let mut next = whole;
            for &arg in &inst.args {
                let (part, ty) = (self.held(arg).clone(), self.type_of(arg));
                self.assign(&Held::Memory(next), &part, ty);
                next = next.plus(4 * self.writer.words(ty));
            }
            return Held::Memory(whole);
        }
        let mut registers = Vec::with_capacity(words as usize);
        match inst.op {
            ir::Op::Splat => {
                let part = self.held(inst.args[0]).registers();
                registers = part.repeat(words as usize / part.len());
            }
            ir::Op::Swizzle { lanes, len } => {
                let (whole, width) = (self.held(inst.args[0]), words as usize / len as usize);
                for &lane in &lanes[..len as usize] {
                    registers.extend(&whole.registers()[lane as usize * width..][..width]);
                }
            }
            _ => inst.args.iter().for_each(|&arg| registers.extend(self.held(arg).registers())),
        }
        Held::Registers(registers)
    }
}
