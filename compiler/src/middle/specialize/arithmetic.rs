//! Finds the types that have their own `dzero` or `dadd`, and makes the supplied ones of the types
//! around them call those.
//!
//! The search starts at each `DifferentialPair` and at each supplied `dzero` or `dadd` in use, and
//! follows witnesses of `IDifferentiable` through generic arguments and fields. A type that it does
//! not reach only has derivatives through its fields, where plain sums are right.

use super::Specializer;
use crate::base::Set;
use crate::ir::{FunctionId, List, Op, OwnArithmetic, Supplied, Symbolic, TableId, Term, Ty};
use crate::middle::differentiate::{sum, zero_differential};

#[derive(Default)]
pub(super) struct Search {
    /// Closed terms.
    visited: Set<Ty>,
    /// The instances of the supplied `dzero` and `dadd` that have their final bodies.
    completed: Set<FunctionId>,
}

impl Specializer<'_> {
    pub(super) fn find_own_arithmetic(&mut self, closed: List) {
        let mut pending = self.generic.terms[closed].to_vec();
        while let Some(term) = pending.pop() {
            if self.stopped || !self.rules.search.visited.insert(term) {
                continue;
            }
            let parts = match self.generic.terms[term] {
                Term::Struct(_, parts) | Term::Symbolic(Symbolic::Pack(parts)) => parts,
                Term::Symbolic(Symbolic::Table(table, args)) => {
                    self.record_own_arithmetic(term, table, args);
                    if let Some(&fields) = self.generic.derivatives.field_witnesses.get(&table) {
                        let scope = self.scope(args);
                        let fields = self.substitute_list(fields, &scope);
                        pending.extend(self.generic.terms[fields].iter());
                    }
                    args
                }
                _ => continue,
            };
            pending.extend(self.generic.terms[parts].iter());
        }
    }

    /// `witness` is the closed term of the table with the arguments.
    fn record_own_arithmetic(&mut self, witness: Ty, table: TableId, args: List) {
        let Some(supplied) = self.generic.derivatives.supplied else { return };
        let [dzero, dadd] = supplied.map(|method| self.own_method(witness, table, method));
        if dzero.is_none() && dadd.is_none() {
            return;
        }
        let scope = self.scope(args);
        let subject = self.resolve(self.generic.tables[table].subject, &scope);
        if let Term::Struct(id, _) = self.b.module.terms[subject] {
            self.b.module.derivatives.arithmetic.insert(id, OwnArithmetic { dzero, dadd });
        }
    }

    /// `None` if the table is of another interface, or its entry only calls the supplied method.
    fn own_method(&mut self, witness: Ty, table: TableId, method: Supplied) -> Option<FunctionId> {
        let function_of = |term| match self.generic.terms[term] {
            Term::Symbolic(Symbolic::Function(id, _)) => Some(id),
            _ => None,
        };
        let entries = &self.generic.tables[table].entries;
        let &(_, entry) = entries.iter().find(|(key, _)| *key == method.key)?;
        let is_supplied = self.bodies[function_of(entry)?].insts.iter().any(|(_, inst)| {
            matches!(inst.op, Op::GenericCall(callee) if function_of(callee) == Some(method.body))
        });
        if is_supplied {
            return None;
        }
        let own = self.look_up(witness, method.key, List::EMPTY);
        self.callee(own)
    }

    /// The library's `dzero` and `dadd` work float by float. This replaces the instances whose type
    /// holds one with its own. Gives whether it came upon any new instance.
    pub(super) fn complete_supplied_arithmetic(&mut self) -> bool {
        let Some([dzero, dadd]) = self.generic.derivatives.supplied else { return false };
        let mut instances = Vec::new();
        for (&term, &id) in self.functions.iter() {
            if let Term::Symbolic(Symbolic::Function(source, args)) = self.generic.terms[term]
                && (source == dzero.body || source == dadd.body)
                // One that still waits for its first body is left for the next round.
                && !self.pending.iter().any(|instance| instance.target == id)
                && self.rules.search.completed.insert(id)
            {
                instances.push((id, source == dzero.body, args));
            }
        }
        instances.sort_by_key(|&(id, ..)| id);
        for &(id, is_dzero, args) in &instances {
            self.find_own_arithmetic(args);
            let Some(&this) = self.generic.terms[args].first() else { continue };
            let primal = self.concretize(this);
            if self.failed || !self.b.module.holds_own_arithmetic(primal) {
                continue;
            }
            self.define(id, |Specializer { b, .. }| {
                let result = if is_dzero {
                    zero_differential(b, primal, b.function.result)
                } else {
                    let (left, right) = (b.param(0), b.param(1));
                    sum(b, primal, left, right)
                };
                b.return_value(result);
            });
        }
        !instances.is_empty()
    }
}
