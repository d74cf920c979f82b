//! In SPIR-V a value can be used wherever its block dominates, as after the loop that makes it. In
//! the IR it ends with its region, so such a value travels through a variable.

use std::mem::take;

use crate::base::{Handle, Map, Name};
use crate::ir::{Builder, Function, Operands, RegionId, Value};

/// Also moves the prologue to the start of the function.
pub(super) fn repair(builder: &mut Builder, prologue: RegionId) {
    let mut is_visible = vec![false; builder.function.insts.len()];
    for value in &builder.function.regions[prologue] {
        is_visible[value.index()] = true;
    }
    let mut repair = Repair { builder, prologue, is_visible, variables: Map::default() };
    repair.load_at_uses(Function::BODY);
    repair.store_at_definitions();
    let regions = &mut builder.function.regions;
    let first = take(&mut regions[prologue]);
    regions[Function::BODY].splice(..0, first);
}

struct Repair<'a, 'm> {
    builder: &'a mut Builder<'m>,
    prologue: RegionId,
    is_visible: Vec<bool>,
    variables: Map<Value, Value>,
}

impl Repair<'_, '_> {
    fn load_at_uses(&mut self, region: RegionId) {
        let values = take(&mut self.builder.function.regions[region]);
        for &value in &values {
            (self.builder.region, self.builder.span) = (region, self.builder.inst(value).span);
            for index in 0..self.builder.inst(value).args.len() {
                self.builder.function.insts[value].args[index] =
                    self.fetch(self.builder.inst(value).args[index]);
            }
            self.builder.function.regions[region].push(value);
            for inner in self.builder.inst(value).op.regions() {
                self.load_at_uses(inner);
            }
            self.is_visible[value.index()] = true;
        }
        values.iter().for_each(|value| self.is_visible[value.index()] = false);
    }

    fn fetch(&mut self, value: Value) -> Value {
        if self.is_visible.get(value.index()) == Some(&true) {
            return value;
        }
        let inst = self.builder.inst(value).clone();
        // No variable can hold an address, so it is worked out again.
        if self.builder.module.terms.pointee(inst.ty).is_some() {
            let args: Operands = inst.args.iter().map(|&arg| self.fetch(arg)).collect();
            return self.builder.emit(inst.op, &args, inst.ty);
        }
        let create =
            || self.builder.inside(self.prologue, |builder| builder.variable(Name::EMPTY, inst.ty));
        let variable = *self.variables.entry(value).or_insert_with(create);
        self.builder.load(variable)
    }

    fn store_at_definitions(&mut self) {
        if self.variables.is_empty() {
            return;
        }
        for region in self.builder.function.regions.handles() {
            self.builder.region = region;
            for value in take(&mut self.builder.function.regions[region]) {
                self.builder.function.regions[region].push(value);
                if let Some(&variable) = self.variables.get(&value) {
                    self.builder.span = self.builder.inst(value).span;
                    self.builder.store(variable, value);
                }
            }
        }
    }
}
