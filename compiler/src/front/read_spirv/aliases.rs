//! Storage buffers that share a binding, to see its bytes as several types. wgpu allows an entry
//! point only one variable for each binding, so together they become a byte-address buffer.

use rspirv::spirv::{Op, StorageClass, Word};

use super::Reader;
use super::annotations::BlockKind;
use super::decode::Instruction;
use super::types::storage_class;
use crate::base::{Map, Set};
use crate::ir::{BufferKind, Global, GlobalId, LayoutRule, Module, Resource, Term, Ty};

/// A set and a binding.
type Number = (u32, u32);

/// The bindings that have several variables in one entry point, with their global once it is made.
pub(super) type Aliases = Map<Number, Option<GlobalId>>;

impl Reader<'_> {
    /// Comes after the decorations, and before the variables.
    pub fn find_aliases(&mut self) {
        let all = &self.binary.instructions;
        let numbers: Map<Word, Number> = all
            .iter()
            .filter_map(|variable| Some((variable.result, self.storage_number(variable)?)))
            .collect();
        if Set::from_iter(numbers.values()).len() == numbers.len() {
            return;
        }
        // The storage buffers and the callees of each function.
        let mut named: Map<Word, Set<Word>> = Map::default();
        for code in all.chunk_by(|_, next| next.op != Op::Function) {
            let ids = code
                .iter()
                .flat_map(|instruction| &instruction.operands)
                .filter_map(|operand| operand.id_ref_any());
            let callees = code
                .iter()
                .filter(|instruction| instruction.op == Op::FunctionCall)
                .flat_map(|instruction| instruction.id(0));
            if code[0].op == Op::Function {
                named.insert(
                    code[0].result,
                    ids.filter(|id| numbers.contains_key(id)).chain(callees).collect(),
                );
            }
        }
        for entry in all.iter().filter(|declared| declared.op == Op::EntryPoint) {
            let (mut pending, mut seen, mut taken) =
                (Vec::from_iter(entry.id(1)), Set::default(), Set::default());
            while let Some(id) = pending.pop() {
                pending.extend(
                    named
                        .get(&id)
                        .into_iter()
                        .flat_map(Set::iter)
                        .filter(|&&next| seen.insert(next)),
                );
                if let Some(&number) = numbers.get(&id).filter(|&&number| !taken.insert(number)) {
                    self.aliases.insert(number, None);
                }
            }
        }
    }

    /// For a variable that is one storage buffer.
    fn storage_number(&self, variable: &Instruction) -> Option<Number> {
        if variable.op != Op::Variable {
            return None;
        }
        let class = storage_class(variable).ok()?;
        let block = self.annotations.of(self.binary.pointee(variable.result_type).ok()?).block?;
        let own = self.annotations.of(variable.result);
        let is_storage = class == StorageClass::StorageBuffer
            || (class, block) == (StorageClass::Uniform, BlockKind::BufferBlock);
        if is_storage { Some((own.set.unwrap_or(0), own.binding?)) } else { None }
    }

    /// The byte-address buffer that takes the place of `own`, if its binding is shared.
    pub fn shared_buffer(
        &mut self,
        module: &mut Module,
        variable: &Instruction,
        own: &Global,
    ) -> Option<GlobalId> {
        let number = self.storage_number(variable)?;
        let shared = *self.aliases.get_mut(&number)?.get_or_insert_with(|| {
            let mut global = own.clone();
            global.decorations.strides.clear();
            module.globals.push(global)
        });
        let coherence = &mut module.globals[shared].decorations.coherence;
        *coherence = own.decorations.coherence.max(*coherence);
        let writable = [own.ty, module.globals[shared].ty].iter().any(|&ty| {
            matches!(module.terms[ty], Term::Resource(Resource::Buffer { kind, .. }) if kind.is_writable())
        });
        let (kind, layout) = (
            BufferKind::ByteAddress { writable },
            module.terms.intern(Term::Layout(LayoutRule::Default)),
        );
        module.globals[shared].ty = module.terms.intern(Term::Resource(Resource::Buffer {
            kind,
            contents: Ty::VOID,
            layout,
        }));
        Some(shared)
    }
}
