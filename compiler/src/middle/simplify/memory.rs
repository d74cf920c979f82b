//! Variables, addresses, loads and stores.
//!
//! A *cell* holds the current value of a variable. Most variables are nothing more, and neither they
//! nor their addresses are emitted. An array that may be indexed at run time also lives in memory:
//! its stores are emitted, and its cell spares loads for as long as its contents are known. A struct
//! around such an array is split into a variable for each field: scalar replacement of aggregates.
//!
//! The *trail* is an undo log. When the walk leaves one side of a branch, it restores the cells from
//! there, so the cost is that of the changes and not that of all variables.

use super::evaluator::{Evaluator, NONE};
use super::tables::SMALL_ARRAY;
use crate::base::{BinaryOp, Handle, Name, Scalar, handle};
use crate::ir::{
    AddressSpace, GlobalId, Inst, Intrinsic, List, Op, Operands, Resource, ShortList, Storage,
    Term, Ty, Value,
};

handle!(CellId);

/// What an address points into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Root {
    Cell(CellId),
    /// The address is a `Construct` of the addresses of a struct's fields.
    Split,
    ReadOnly,
    Shared,
}

pub(super) struct Cell {
    /// [`NONE`] if only memory knows it.
    pub value: Value,
    /// For a variable in memory, a number that changes with each write.
    pub memory: Option<u32>,
    /// The length of the trail after the cell's last entry.
    trailed: usize,
}

/// An entry of the trail: what a cell held before.
pub(super) struct Change {
    cell: CellId,
    value: Value,
    trailed: usize,
}

/// The fields and constant indices that lead from a variable towards an address.
pub(super) struct Path {
    pub indices: ShortList<u32>,
    /// No other index follows.
    pub is_complete: bool,
}

impl Evaluator<'_> {
    /// Also logs the old value, unless the innermost label has no need of it or has it already.
    pub fn set_cell(&mut self, id: CellId, value: Value) {
        let cell = &mut self.cells.as_mut_slice()[id.index()];
        if let [.., label] = self.labels.as_slice()
            && id.index() < label.cell_count
            && cell.trailed <= label.trail_len
        {
            self.trail.push(Change { cell: id, value: cell.value, trailed: cell.trailed });
            cell.trailed = self.trail.len();
        }
        cell.value = value;
    }

    pub fn undo_to(&mut self, trail_len: usize) {
        while self.trail.len() > trail_len {
            let change = self.trail.pop().expect("the trail is longer");
            let cell = &mut self.cells[change.cell.index()];
            (cell.value, cell.trailed) = (change.value, change.trailed);
        }
    }

    /// The cells from before a label that have changed inside it, with their current values.
    pub fn changes_since(&mut self, label: usize) -> Vec<(CellId, Value)> {
        let label = &self.labels[label];
        let mut changes = Vec::new();
        for change in &self.trail[label.trail_len..] {
            if change.cell.index() < label.cell_count {
                changes.push((change.cell, self.cells[change.cell.index()].value));
            }
        }
        self.tables.steps += changes.len() / 16;
        changes
    }

    fn with_root(&mut self, value: Value, root: Root) -> Value {
        self.facts.as_mut_slice()[value.index()].root = root;
        value
    }

    pub fn variable(&mut self, name: Name, ty: Ty, is_promotable: bool) -> Value {
        let contents = self.contents(ty);
        let pointer = self.b.module.terms.pointer(ty, AddressSpace::Function);
        let needs_memory = contents.array && !is_promotable;
        if needs_memory
            && let Term::Struct(id, _) = self.b.module.terms[ty]
            && !self.b.module.is_differentiated_whole(ty)
        {
            let mut fields = Vec::new();
            for index in 0..self.b.module.structs[id].fields.len() {
                let field = &self.b.module.structs[id].fields[index];
                fields.push(self.variable(field.name, field.ty, false));
            }
            let address = self.create(Op::Construct, &fields, pointer);
            return self.with_root(address, Root::Split);
        }
        let memory = if needs_memory && !contents.opaque { Some(0) } else { None };
        let address = match memory {
            Some(_) => self.append(Op::Variable(name), &[], pointer),
            None => self.create(Op::Variable(name), &[], pointer),
        };
        let value = self.zero(ty);
        self.cells.push(Cell { value, memory, trailed: 0 });
        self.with_root(address, Root::Cell(CellId::new(self.cells.len() - 1)))
    }

    pub fn declare_promoted_globals(&mut self) {
        for id in self.b.module.globals.handles() {
            if self.tables.is_promoted(self.b.module, id) {
                let global = &self.b.module.globals[id];
                let variable = self.variable(global.symbol.name, global.ty, false);
                self.globals.insert(id, variable);
            }
        }
    }

    pub fn global(&mut self, id: GlobalId) -> Value {
        if let Some(&known) = self.globals.get(&id) {
            return known;
        }
        let global = &self.b.module.globals[id];
        let ty = self.b.module.terms.pointer(global.ty, global.storage.address_space());
        let root = match global.storage {
            Storage::Parameter
            | Storage::SpecializationConstant { .. }
            | Storage::Input(_)
            | Storage::Payload => Root::ReadOnly,
            _ => Root::Shared,
        };
        let address = self.hoist(Op::Global(id, List::EMPTY), &[], ty);
        self.globals.insert(id, address);
        self.with_root(address, root)
    }

    pub fn buffer_contents(&mut self, buffer: Value, ty: Ty) -> Value {
        let root = match self.term_of_type(buffer) {
            Term::Resource(Resource::Buffer { kind, .. }) if !kind.is_writable() => Root::ReadOnly,
            _ => Root::Shared,
        };
        let address = self.pure(Op::Contents, &[buffer], ty);
        self.with_root(address, root)
    }

    /// The cell of an address whose variable is not in memory.
    #[inline(always)]
    fn register(&self, address: Value) -> Option<CellId> {
        match self.facts(address).root {
            Root::Cell(cell) if self.cells.as_slice()[cell.index()].memory.is_none() => Some(cell),
            _ => None,
        }
    }

    /// The source may not have known the address space, if the base was one of its parameters.
    fn derive_address(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        let ty = self.b.module.terms.in_space_of(ty, self.b.ty(args[0]));
        let address = match self.register(args[0]) {
            Some(_) => self.create(op, args, ty),
            None => self.pure(op, args, ty),
        };
        self.with_root(address, self.facts(args[0]).root)
    }

    pub fn field_address(&mut self, address: Value, index: u32, ty: Ty) -> Value {
        match self.facts(address).root {
            Root::Split => self.b.inst(address).args[index as usize],
            _ => self.derive_address(Op::FieldAddress(index), &[address], ty),
        }
    }

    pub fn element_address(&mut self, address: Value, mut index: Value, ty: Ty) -> Value {
        if let Some(count) = self.b.module.terms.element_count(self.b.pointee(address))
            && let Some(known) = self.clamped_index(index, count)
        {
            index = self.uint(known);
        }
        self.derive_address(Op::ElementAddress, &[address, index], ty)
    }

    /// The value of a constant index. An index that is out of range is clamped, as at run time.
    pub fn clamped_index(&self, index: Value, count: u32) -> Option<u32> {
        Some((self.as_integer(index)? as u64).min(count.saturating_sub(1) as u64) as u32)
    }

    /// The `FieldAddress` and `ElementAddress` instructions from a variable to an address.
    fn steps_to(&self, mut address: Value) -> Operands {
        let mut steps = Operands::Empty;
        while !matches!(self.b.inst(address).op, Op::Variable(_)) {
            steps.push(address);
            address = self.b.inst(address).args[0];
        }
        steps.reverse();
        steps
    }

    /// `None` for an index that is not a constant, or that has no element to name.
    fn constant_step(&self, step: Value) -> Option<u32> {
        let inst = self.b.inst(step);
        match inst.op {
            Op::FieldAddress(index) => Some(index),
            _ if self.b.module.part_count(self.b.pointee(inst.args[0])) == Some(0) => None,
            _ => Some(self.as_integer(inst.args[1])? as u32),
        }
    }

    pub fn constant_path(&self, address: Value) -> Path {
        let steps = self.steps_to(address);
        let indices: ShortList<u32> =
            steps.iter().map_while(|&step| self.constant_step(step)).collect();
        Path { is_complete: indices.len() == steps.len(), indices }
    }

    fn version(&self, root: Root) -> u32 {
        match root {
            Root::Cell(cell) => self.cells[cell.index()].memory.unwrap_or(0),
            Root::Shared => self.shared_version,
            Root::Split | Root::ReadOnly => 0,
        }
    }

    /// Whether the value is a load of memory that has not changed since.
    pub fn is_current_load(&self, value: Value) -> bool {
        let facts = self.facts(value);
        matches!(self.b.inst(value).op, Op::Load) && facts.version == self.version(facts.root)
    }

    pub fn load(&mut self, address: Value, ty: Ty) -> Value {
        let root = self.facts(address).root;
        match root {
            Root::Cell(cell) => {
                if let Some(known) = self.known_contents(cell, address) {
                    return known;
                }
                if self.tables.is_flattening && self.leads_into_summed_field(address) {
                    return self.load_as_part(address);
                }
            }
            Root::Split => {
                let mut fields = self.b.inst(address).args.clone();
                for field in &mut fields {
                    *field = self.load(*field, self.b.pointee(*field));
                }
                return self.construct(ty, fields);
            }
            Root::ReadOnly | Root::Shared => {}
        }
        self.load_from_memory(address, ty)
    }

    fn known_contents(&mut self, cell: CellId, address: Value) -> Option<Value> {
        let Cell { value, memory, .. } = self.cells.as_slice()[cell.index()];
        let inst = self.b.inst(address);
        match inst.op {
            _ if value.0 == NONE.0 => None,
            Op::Variable(_) => Some(value),
            Op::FieldAddress(index) => {
                let outer = self.known_contents(cell, inst.args[0])?;
                Some(self.part(outer, index))
            }
            _ => {
                let index = inst.args[1];
                let outer = self.known_contents(cell, inst.args[0])?;
                let is_free = self.as_constant(index).is_some()
                    || self.as_constant(outer).is_some()
                    || self.is_current_load(outer)
                    || !matches!(self.term_of_type(outer), Term::Array(..));
                if memory.is_none() || is_free { Some(self.element(outer, index)) } else { None }
            }
        }
    }

    pub fn store(&mut self, address: Value, value: Value) {
        match self.facts(address).root {
            Root::Cell(cell) if self.register(address).is_some() => {
                let value = match self.b.inst(address).op {
                    Op::Variable(_) => value,
                    _ => {
                        self.updated(self.cells[cell.index()].value, &self.steps_to(address), value)
                    }
                };
                self.set_cell(cell, value);
            }
            Root::Cell(cell) => self.store_in_memory(cell, address, value),
            Root::Split => {
                for (field, index) in self.b.inst(address).args.clone().into_iter().zip(0..) {
                    let part = self.part(value, index);
                    self.store(field, part);
                }
            }
            Root::ReadOnly | Root::Shared => {
                self.shared_version += 1;
                self.append(Op::Store, &[address, value], Ty::VOID);
            }
        }
    }

    fn store_in_memory(&mut self, cell: CellId, address: Value, value: Value) {
        let old = self.cells[cell.index()].value;
        let path = self.constant_path(address);
        let known = if !path.is_complete {
            NONE
        } else if path.indices.is_empty() {
            value
        } else if old != NONE
            && matches!(self.b.inst(old).op, Op::Construct | Op::Constant(_) | Op::Splat)
            && self.contents(self.b.ty(old)).elements <= self.followed_elements()
        {
            self.with_part_at(old, &path.indices, value)
        } else {
            NONE
        };
        let is_there = self.is_current_load(value) && self.b.inst(value).args[0] == address;
        if is_there || known == old && known != NONE {
            return;
        }
        self.append(Op::Store, &[address, value], Ty::VOID);
        let version = &mut self.cells[cell.index()].memory;
        *version = version.map(|number| number + 1);
        self.set_cell(cell, known);
    }

    /// A table that a constant's initializer fills may be longer.
    fn followed_elements(&self) -> u32 {
        match self.goal {
            super::evaluator::Goal::Code => SMALL_ARRAY,
            super::evaluator::Goal::Constant => 16 * SMALL_ARRAY,
        }
    }

    /// `whole` with `value` at the end of the address steps.
    fn updated(&mut self, whole: Value, steps: &[Value], value: Value) -> Value {
        let Some((&step, rest)) = steps.split_first() else { return value };
        let mut parts = self.parts(whole);
        match self.constant_step(step) {
            Some(index) => parts[index as usize] = self.updated(parts[index as usize], rest, value),
            None => {
                let index = self.convert(self.b.inst(step).args[1], Ty::scalar(Scalar::U32));
                for (part, position) in parts.iter_mut().zip(0..) {
                    let position = self.uint(position);
                    let is_hit = self.binary(BinaryOp::Equal, index, position, Ty::BOOL);
                    let changed = self.updated(*part, rest, value);
                    *part = self.select(is_hit, changed, *part);
                }
            }
        }
        self.construct(self.b.ty(whole), parts)
    }

    /// An intrinsic that acts on memory gets a copy of each variable that has none.
    pub fn intrinsic_with_effect(
        &mut self,
        intrinsic: Intrinsic,
        mut args: Operands,
        ty: Ty,
    ) -> Value {
        let mut copies = Vec::new();
        for arg in &mut args {
            if let (Term::Pointer(pointee, _), Root::Cell(_) | Root::Split) =
                (self.term_of_type(*arg), self.facts(*arg).root)
            {
                let value = self.load(*arg, pointee);
                let copy = self.append(Op::Variable(Name::EMPTY), &[], self.b.ty(*arg));
                self.append(Op::Store, &[copy, value], Ty::VOID);
                copies.push((std::mem::replace(arg, copy), copy, pointee));
            }
        }
        self.shared_version += 1;
        let result = self.append(Op::Intrinsic(intrinsic), &args, ty);
        for (address, copy, pointee) in copies {
            let value = self.load(copy, pointee);
            self.store(address, value);
        }
        result
    }

    /// Reads one part of what a load reads, at the same moment.
    pub fn narrow_load(&mut self, load: Value, index: u32, ty: Ty) -> Value {
        if let Some(&known) = self.narrowed.get(&(load, index)) {
            return known;
        }
        let (whole, facts) = (self.b.inst(load).args[0], *self.facts(load));
        let (op, args) = match self.term_of_type(load) {
            Term::Struct(..) => (Op::FieldAddress(index), Operands::One([whole])),
            _ => (Op::ElementAddress, Operands::Two([whole, self.uint(index)])),
        };
        let pointer = self.b.module.terms.pointer(ty, self.b.address_space(whole));
        let address = self.insert_after(load, op, &args, pointer);
        self.with_root(address, facts.root);
        let part = self.insert_after(load, Op::Load, &[address], ty);
        self.facts[part.index()].version = facts.version;
        self.narrowed.insert((load, index), part);
        self.with_root(part, facts.root)
    }

    /// An address at which an array value can be indexed. A copy is made once, where the value is.
    pub fn address_of_array(&mut self, array: Value) -> Value {
        if self.is_current_load(array) {
            return self.b.inst(array).args[0];
        }
        if let Some(&known) = self.spilled.get(&array) {
            return known;
        }
        let pointer = self.b.module.terms.pointer(self.b.ty(array), AddressSpace::Function);
        let variable = self.insert_after(array, Op::Variable(Name::EMPTY), &[], pointer);
        self.insert_after(array, Op::Store, &[variable, array], Ty::VOID);
        self.spilled.insert(array, variable);
        self.with_root(variable, Root::ReadOnly)
    }

    /// Reads memory itself, whatever a cell knows.
    pub fn load_element(&mut self, array: Value, index: Value, ty: Ty) -> Value {
        let pointer = self.b.module.terms.pointer(ty, self.b.address_space(array));
        let address = self.element_address(array, index, pointer);
        self.load_from_memory(address, ty)
    }

    /// Whether the address lies in a field for which [`Self::is_summed_with_whole`] holds.
    fn leads_into_summed_field(&self, mut address: Value) -> bool {
        loop {
            let inst = self.b.inst(address);
            match inst.op {
                Op::FieldAddress(index)
                    if self.is_summed_with_whole(self.b.pointee(inst.args[0]), index) =>
                {
                    return true;
                }
                Op::FieldAddress(_) | Op::ElementAddress => address = inst.args[0],
                _ => return false,
            }
        }
    }

    /// Loads what is around the address and takes a part of that, so that [`Self::part`] sees the read.
    fn load_as_part(&mut self, address: Value) -> Value {
        let Inst { op, args, .. } = self.b.inst(address).clone();
        let whole = self.load(args[0], self.b.pointee(args[0]));
        match op {
            Op::FieldAddress(index) => self.part(whole, index),
            _ => self.element(whole, args[1]),
        }
    }

    fn load_from_memory(&mut self, address: Value, ty: Ty) -> Value {
        let root = self.facts(address).root;
        let version = self.version(root);
        let value = self.reuse_or_emit(Op::Load, &[address], ty, version, root == Root::ReadOnly);
        if root == Root::Shared && self.program.has_coherent_memory {
            self.shared_version += 1;
        }
        self.with_root(value, root)
    }
}
