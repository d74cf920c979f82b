//! Interface values in a closed world: a tag, and a payload for one of the candidate types.
//!
//! A *dependent* type mentions the type inside an interface value. An opened type is represented
//! like its interface, and a struct, tuple or array by its parts. Any other is a *union*: a payload
//! without a tag, for whatever the type turns out to be.

use std::ops::Index;

use super::Specializer;
use super::payload::PayloadId;
use super::request::Site;
use super::substitute::Opening;
use crate::base::limits;
use crate::base::{Arena, Map, Scalar, handle};
use crate::ir::{List, Op, Operands, Struct, Symbolic, Term, Ty, Value};

handle!(InterfaceId);

/// The fields of an interface value that are used. The 16 bytes before the payload are slangc's.
pub(super) const TAG: u32 = 1;
pub(super) const PAYLOAD: u32 = 3;

#[derive(Default)]
pub(super) struct Interfaces {
    all: Arena<InterfaceId, Interface>,
    /// By closed existential.
    ids: Map<Ty, InterfaceId>,
    /// By closed type, with its slots erased.
    unions: Map<Ty, PayloadId>,
}

impl Index<InterfaceId> for Interfaces {
    type Output = Interface;

    fn index(&self, id: InterfaceId) -> &Interface {
        &self.all[id]
    }
}

pub(super) struct Interface {
    pub existential: Ty,
    pub value_type: Ty,
    pub payload: PayloadId,
    pub candidates: Vec<Candidate>,
    /// Whether [`crate::ir::Module::conformances`] has been looked at.
    has_listed: bool,
    next_tag: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub subject: Ty,
    pub witness: Ty,
    pub tag: u32,
}

impl Specializer<'_> {
    pub(super) fn interface(&mut self, existential: Ty) -> InterfaceId {
        if let Some(&known) = self.interfaces.ids.get(&existential) {
            return known;
        }
        let payload_size = match self.generic.terms[existential] {
            Term::Symbolic(Symbolic::Existential { payload_size, .. }) => payload_size,
            _ => {
                self.inconsistent("what is no interface is used as one");
                None
            }
        };
        let name = self.show(existential);
        let payload = self.new_payload(&name, payload_size);
        let mut value = Struct::new(self.helper_symbol(&name));
        value.is_interface_value = true;
        let type_id = self.b.module.terms.vector(Scalar::U32, 2);
        let fields = [
            self.helper_field("typeId", type_id),
            self.helper_field("tag", Ty::UINT),
            self.helper_field("unused", Ty::UINT),
            self.helper_field("payload", self.payloads.type_of(payload)),
        ];
        for field in fields {
            value.push_own_derivative(field);
        }
        let value_type = self.add_struct(value);
        let id = self.interfaces.all.push(Interface {
            existential,
            value_type,
            payload,
            candidates: Vec::new(),
            has_listed: false,
            next_tag: 0,
        });
        self.interfaces.ids.insert(existential, id);
        id
    }

    pub(super) fn is_interface_value(&self, ty: Ty) -> bool {
        let module = &*self.b.module;
        matches!(module.terms[ty], Term::Struct(id, _) if module.structs[id].is_interface_value)
    }

    /// The interface that a closed opened type comes from.
    pub(super) fn interface_of_opened(&mut self, opened: Ty) -> InterfaceId {
        match self.generic.terms[opened] {
            Term::Symbolic(Symbolic::Opened { existential, .. }) => self.interface(existential),
            _ => unreachable!("the type is opened"),
        }
    }

    /// Adds the types that the host may supply to every interface. This waits until no type is in
    /// progress, since a candidate may hold a struct that holds the interface.
    pub(super) fn list_conformances(&mut self) {
        let mut next = 0;
        while next < self.interfaces.all.len() {
            self.list_conformances_of(InterfaceId(next as u32));
            next += 1;
        }
    }

    fn list_conformances_of(&mut self, id: InterfaceId) {
        if std::mem::replace(&mut self.interfaces.all[id].has_listed, true) {
            return;
        }
        let scope = self.scope(List::EMPTY);
        for conformance in self.generic.conformances.clone() {
            if self.substitute(conformance.interface, &scope) != self.interfaces[id].existential {
                continue;
            }
            let interface = &mut self.interfaces.all[id];
            interface.next_tag = interface.next_tag.max(conformance.id.saturating_add(1));
            let subject = self.substitute(conformance.subject, &scope);
            let witness = self.substitute(conformance.witness, &scope);
            self.add_listed(id, Candidate { subject, witness, tag: conformance.id });
        }
    }

    /// Bytes from the host cannot be a type that holds a resource, or the interface itself.
    fn add_listed(&mut self, id: InterfaceId, candidate: Candidate) {
        let member = self.concretize(candidate.subject);
        let Interface { value_type, payload, .. } = self.interfaces[id];
        let module = &*self.b.module;
        let itself = module.terms[value_type];
        if module.is_plain_data(member) && !module.contains(member, &|term| term == itself) {
            let outer = self.site;
            if let Term::Struct(id, _) = module.terms[member] {
                self.site = Site::at(module.structs[id].symbol.span);
            }
            self.add_member(payload, member);
            self.site = outer;
            self.interfaces.all[id].candidates.push(candidate);
            self.b.module.conformances.push(crate::ir::Conformance {
                interface: value_type,
                subject: member,
                witness: Ty::VOID,
                id: candidate.tag,
            });
        }
    }

    /// The tag of a type in an interface, of which it becomes a candidate.
    fn tag_of(&mut self, id: InterfaceId, subject: Ty, witness: Ty) -> u32 {
        self.list_conformances_of(id);
        let interface = &mut self.interfaces.all[id];
        if let Some(known) =
            interface.candidates.iter().find(|candidate| candidate.subject == subject)
        {
            return known.tag;
        }
        let tag = interface.next_tag;
        interface.next_tag = tag.wrapping_add(1);
        interface.candidates.push(Candidate { subject, witness, tag });
        let (count, existential) = (interface.candidates.len(), interface.existential);
        if count > limits::DISPATCH_CASES || self.size_of_term(subject) > limits::CANDIDATE_SIZE {
            self.stop(format!(
                "values of `{}` can hold ever more types; is one built around the contents of \
                 another?",
                self.show(existential)
            ));
        }
        tag
    }

    /// Makes an interface value. The three terms are closed.
    pub(super) fn wrap(&mut self, value: Value, subject: Ty, witness: Ty, interface: Ty) -> Value {
        let id = self.interface(interface);
        let tag = self.tag_of(id, subject, witness);
        let tag = self.b.uint(tag);
        let payload = self.pack(self.interfaces[id].payload, value);
        self.interface_value(id, tag, payload)
    }

    pub(super) fn interface_value(&mut self, id: InterfaceId, tag: Value, payload: Value) -> Value {
        let ty = self.interfaces[id].value_type;
        let type_id = self.b.module.part_type(ty, 0);
        let parts = [self.b.zero(type_id), tag, self.b.uint(0), payload];
        self.b.construct(ty, &parts)
    }

    pub(super) fn is_union(&mut self, ty: Ty) -> bool {
        self.is_dependent(ty)
            && !matches!(
                self.generic.terms[ty],
                Term::Struct(..)
                    | Term::Array(..)
                    | Term::Pointer(..)
                    | Term::Symbolic(Symbolic::Pack(_) | Symbolic::Opened { .. })
            )
    }

    pub(super) fn union_type(&mut self, ty: Ty) -> Ty {
        let payload = self.union_payload(ty);
        self.payloads.type_of(payload)
    }

    fn union_payload(&mut self, ty: Ty) -> PayloadId {
        let key = self.erase_slots(ty).unwrap_or(ty);
        if let Some(&known) = self.interfaces.unions.get(&key) {
            return known;
        }
        let payload = self.new_payload(&self.show(key), None);
        self.interfaces.unions.insert(key, payload);
        payload
    }

    /// The type with slot 0 for every slot, if that differs: representations know no slots.
    pub(super) fn erase_slots(&mut self, ty: Ty) -> Option<Ty> {
        let mut opened = Vec::new();
        self.collect_opened(ty, &mut opened);
        if opened.is_empty() {
            return None;
        }
        let openings: Vec<_> = opened.iter().map(|&ty| self.move_to_slot(ty, 0)).collect();
        if openings.iter().all(|opening| opening.opened == opening.subject) {
            return None;
        }
        let scope = self.scope_of_openings(&openings);
        Some(self.substitute(ty, &scope))
    }

    pub(super) fn move_to_slot(&mut self, opened: Ty, slot: u32) -> Opening {
        let terms = &mut self.generic.terms;
        let Term::Symbolic(Symbolic::Opened { existential, .. }) = terms[opened] else {
            unreachable!("the type is opened");
        };
        let subject = terms.symbolic(Symbolic::Opened { slot, existential });
        Opening { opened, subject, witness: terms.symbolic(Symbolic::OpenedWitness(subject)) }
    }

    /// Converts a value of a dependent type to the type that this is in one case.
    pub(super) fn narrow(&mut self, value: Value, dependent: Ty, actual: Ty) -> Value {
        if !self.is_dependent(dependent) {
            return value;
        }
        let ty = self.concretize(actual);
        if let Term::Symbolic(Symbolic::Opened { .. }) = self.generic.terms[dependent] {
            let interface = self.interface_of_opened(dependent);
            if self.failed {
                return self.b.zero(ty);
            }
            let payload = self.b.field(value, PAYLOAD);
            return self.unpack(self.interfaces[interface].payload, payload, ty);
        }
        if self.is_union(dependent) {
            let payload = self.union_payload(dependent);
            return self.unpack(payload, value, ty);
        }
        let parts = self.convert_parts(value, dependent, actual, &mut Self::narrow);
        self.perform(Op::Construct, parts, ty)
    }

    /// The inverse of [`Self::narrow`].
    pub(super) fn widen(
        &mut self,
        value: Value,
        dependent: Ty,
        actual: Ty,
        case: &[Opening],
    ) -> Value {
        if !self.is_dependent(dependent) {
            return value;
        }
        if let Some(opening) = case.iter().find(|opening| opening.opened == dependent) {
            let interface = self.interface_of_opened(dependent);
            return self.wrap(
                value,
                actual,
                opening.witness,
                self.interfaces[interface].existential,
            );
        }
        if self.is_union(dependent) {
            let payload = self.union_payload(dependent);
            return self.pack(payload, value);
        }
        let widen = &mut |this: &mut Self, part, from, to| this.widen(part, from, to, case);
        let parts = self.convert_parts(value, dependent, actual, widen);
        let ty = self.concretize(dependent);
        self.perform(Op::Construct, parts, ty)
    }

    fn convert_parts(
        &mut self,
        value: Value,
        dependent: Ty,
        actual: Ty,
        convert: &mut dyn FnMut(&mut Self, Value, Ty, Ty) -> Value,
    ) -> Operands {
        if !self.failed && self.b.module.part_count(self.b.ty(value)).is_none() {
            self.inconsistent("a type holds the contents of an interface value that is not open");
        }
        if self.failed {
            return Operands::Empty;
        }
        let mut parts = self.declared_parts(value, actual);
        let types = self.part_types(dependent).into_iter().zip(self.part_types(actual));
        for (part, (dependent, actual)) in parts.iter_mut().zip(types) {
            *part = convert(self, *part, dependent, actual);
        }
        parts
    }
}
