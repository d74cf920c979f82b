//! What differentiation needs to know of structs and functions. None of it is lowered, or even
//! checked, until the program takes a derivative.

use super::{Code, Lowerer};
use crate::base::{Handle, Map, Set};
use crate::front::check::{DeclId, DeclRef, ModuleId, TableKey};
use crate::front::syntax::ast::AttributeKind;
use crate::ir::{self, Intrinsic, IntrinsicClass, Op, Symbolic};

#[derive(Default)]
pub(super) struct Derivatives {
    pub is_wanted: bool,
    /// The structs that have been lowered, in the order of their handles.
    pub structs: Vec<DeclId>,
    described_structs: usize,
    /// What each function was made for, unless only a body in a binary module declares it.
    pub sources: Map<ir::FunctionId, Code>,
    described_functions: usize,
    described_tables: usize,
    /// The requirement that each synthesized method meets.
    pub requirements: Map<DeclId, DeclId>,
    /// Functions that derivatives pass through without being marked.
    open: Set<ir::FunctionId>,
    /// Functions whose callees are yet to be opened.
    opening: Vec<ir::FunctionId>,
    intrinsics: Set<Intrinsic>,
}

impl Lowerer<'_, '_> {
    /// The term of a function, if that is a `fwd_diff` or a `bwd_diff`.
    pub(super) fn derivative_term(&mut self, target: DeclRef) -> Option<ir::Ty> {
        let origin = self.checked.derivatives().origin(target.decl)?;
        self.derivatives.is_wanted = true;
        let function = self.callee(DeclRef { decl: origin.original, ..target }, false);
        let mut pairs = Vec::new();
        for pair in origin.pairs {
            let pair = self.checked.subst(pair, target.args);
            pairs.push(self.term(pair));
        }
        let pairs = self.module.terms.list(&pairs);
        Some(self.symbolic(Symbolic::Derivative { mode: origin.direction, function, pairs }))
    }

    /// Describes what has been lowered since the last time, and tells whether that asks for more.
    pub(super) fn describe_derivatives(&mut self) -> bool {
        let is_precompiling = self.checked.is_precompiling();
        if !is_precompiling && !self.derivatives.is_wanted && !self.uses_supplied_arithmetic() {
            return false;
        }
        if !is_precompiling {
            self.describe_arithmetic();
        }
        self.open_callees();
        // An importer describes for itself whatever it can name.
        let is_due = |this: &Self, decl| !is_precompiling || this.checked.decls().is_local(decl);
        let [structs, functions] = [self.derivatives.structs.len(), self.module.functions.len()];
        for at in std::mem::replace(&mut self.derivatives.described_structs, structs)..structs {
            let decl = self.derivatives.structs[at];
            if is_due(self, decl) {
                let fields = &mut self.module.structs[self.structs[&decl]].fields;
                for (field, derivative) in
                    fields.iter_mut().zip(self.checked.derivatives().derivative_fields(decl))
                {
                    field.derivative = derivative;
                }
            }
        }
        let described = std::mem::replace(&mut self.derivatives.described_functions, functions);
        for id in (described..functions).map(ir::FunctionId::new) {
            if !is_precompiling {
                self.lower_partials(id);
            }
            if let Some(&Code::Body(decl)) = self.derivatives.sources.get(&id)
                && self.checked.decls()[decl].kind.has_signature()
                && is_due(self, decl)
            {
                self.module.functions[id].differentiable = self.describe_function(decl, id);
            }
        }
        !self.jobs.is_empty() || !self.derivatives.opening.is_empty()
    }

    /// The supplied `dzero` and `dadd` go field by field, even where no derivative is taken.
    fn uses_supplied_arithmetic(&mut self) -> bool {
        self.derivatives.sources.values().any(
            |&code| matches!(code, Code::Body(decl) if self.checked.derivatives().is_arithmetic_requirement(decl)))
    }

    /// Gives each table of `IDifferentiable` its `dzero` and `dadd`, and the witnesses of its fields.
    fn describe_arithmetic(&mut self) {
        let supplied =
            self.checked.derivatives().arithmetic_requirements().map(|decl| ir::Supplied {
                key: self.key(TableKey::Requirement(decl)),
                body: self.function_id(Code::Body(decl)),
            });
        self.module.derivatives.supplied = Some(supplied);

        let count = self.module.tables.len();
        let described = std::mem::replace(&mut self.derivatives.described_tables, count);
        let mut tables = Vec::from_iter(self.tables.ids.iter().map(|(&table, &id)| (id, table)));
        tables.retain(|(id, _)| id.index() >= described);
        tables.sort();
        for (id, table) in tables {
            let table = self.checked.conformances().table(table);
            self.enter(table.owner);
            let Some(fields) = self.checked.derivatives().differentiable_fields(table) else {
                continue;
            };
            let witnesses = fields.into_iter().map(|field| self.witness(field, table.interface));
            let witnesses = Vec::from_iter(witnesses);
            let witnesses = self.module.terms.list(&witnesses);
            self.module.derivatives.field_witnesses.insert(id, witnesses);
        }
    }

    /// Tells how a function is differentiated. `None` lets all derivatives through it.
    fn describe_function(
        &mut self,
        decl: DeclId,
        id: ir::FunctionId,
    ) -> Option<ir::Differentiable<ir::Ty>> {
        self.enter(decl);
        let requirement = self.derivatives.requirements.get(&decl).copied();
        let marks = requirement.unwrap_or(decl);
        let customs = self.checked.derivatives().customs(decl);
        let customs = [customs.forward, customs.backward, customs.substitute];
        let has_customs = customs.iter().any(Option::is_some);
        let is_library = self.checked.decls()[marks].module == ModuleId::LIBRARY;
        if is_library && requirement.is_some() {
            self.derivatives.opening.push(id);
        }
        if !has_customs
            && (is_library || self.checked.decls().is_synthesized(marks) && requirement.is_none())
        {
            return None;
        }
        let is_treated =
            self.checked.derivatives().is_treated_as_differentiable(marks) && requirement.is_none();
        let mut description = ir::Differentiable {
            pairs: ir::List::EMPTY,
            forward: None,
            backward: None,
            substitute: None,
            is_derived: false,
            preference: self.preference(decl),
        };
        if !has_customs && (is_treated || !self.checked.derivatives().is_differentiable(marks)) {
            return if is_treated || !self.derivatives.open.contains(&id) {
                Some(description)
            } else {
                None
            };
        }
        let forward = customs[0].map(|forward| self.function_id(Code::Body(forward)));
        self.derivatives.opening.extend(forward);
        let pairs = self.checked.derivatives().pairs(decl, marks);
        let mut pairs: Vec<ir::Ty> = pairs.into_iter().map(|pair| self.term(pair)).collect();
        if self.checked.signature(decl).throws.is_some() {
            pairs.splice(pairs.len() - 1..pairs.len() - 1, [ir::Ty::VOID; 2]);
        }
        let own = self.checked.own_reference(decl);
        [description.forward, description.backward, description.substitute] =
            customs.map(|custom| Some(self.function_term(Code::Body(custom?), own)));
        description.pairs = self.module.terms.list(&pairs);
        description.is_derived =
            !has_customs || !is_treated && self.checked.derivatives().is_derived(marks);
        Some(description)
    }

    fn preference(&self, decl: DeclId) -> Option<ir::Preference> {
        if self.checked.decls().is_marked(decl, AttributeKind::PreferCheckpoint) {
            return Some(ir::Preference::Store);
        }
        if self.checked.decls().is_marked(decl, AttributeKind::PreferRecompute) {
            Some(ir::Preference::Recompute)
        } else {
            None
        }
    }

    /// The library's interfaces ask for no marks, and a forward derivative needs none to be
    /// transposed or differentiated again; so all that these call has to let derivatives through.
    fn open_callees(&mut self) {
        while let Some(caller) = self.derivatives.opening.pop() {
            let calls =
                self.module.functions[caller].insts.iter().filter_map(|(_, inst)| match inst.op {
                    Op::GenericCall(callee) => Some(self.module.terms[callee]),
                    _ => None,
                });
            for call in calls.collect::<Vec<_>>() {
                let ir::Term::Symbolic(Symbolic::Function(callee, _)) = call else { continue };
                if let Some(&Code::Body(decl)) = self.derivatives.sources.get(&callee)
                    && self.checked.decls()[decl].kind.has_signature()
                    && !self.checked.derivatives().is_differentiable(decl)
                    && self.derivatives.open.insert(callee)
                {
                    self.module.functions[callee].differentiable = None;
                    self.derivatives.opening.push(callee);
                }
            }
        }
    }

    fn lower_partials(&mut self, id: ir::FunctionId) {
        for at in 0..self.module.functions[id].insts.len() {
            let inst = &self.module.functions[id].insts[ir::Value::new(at)];
            let (&Op::Intrinsic(intrinsic), args) = (&inst.op, inst.args.len() as u32) else {
                continue;
            };
            if intrinsic.class() != IntrinsicClass::Componentwise
                || !self.derivatives.intrinsics.insert(intrinsic)
            {
                continue;
            }
            for arg in 0..args {
                if let Some(rule) = self.checked.derivatives().partial(intrinsic, arg) {
                    let function = self.function_id(Code::Body(rule));
                    self.module.partials.push(ir::Partial { intrinsic, arg, function });
                }
            }
        }
    }
}
