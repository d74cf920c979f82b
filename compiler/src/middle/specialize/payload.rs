//! Payloads: structs that hold a value of one of several member types.
//!
//! Plain data shares a run of words, under slangc's layout: scalar, with matrices by column. Any
//! other member has a field to itself. The members are only known at the end, so until then a
//! payload has no fields, and the functions that pack and unpack it have no bodies.

use super::request::Site;
use super::{Specializer, helper_function};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::reflect::Layout;
use crate::base::{Arena, BinaryOp, Map, Scalar, handle};
use crate::ir::layout::Footprint;
use crate::ir::{
    AutodiffOp, CastOp, FunctionId, Global, Inlining, MatrixOrder, Module, Resource, Storage,
    Struct, StructId, Term, Ty, Value,
};

handle!(PayloadId);

#[derive(Default)]
pub(super) struct Payloads {
    all: Arena<PayloadId, Payload>,
    by_struct: Map<StructId, PayloadId>,
    functions: Map<Conversion, FunctionId>,
    /// The keys of `functions`, in order.
    conversions: Vec<Conversion>,
}

struct Payload {
    ty: Ty,
    name: String,
    /// `[anyValueSize]`
    declared_size: Option<u32>,
    members: Vec<Member>,
    words: u32,
    state: State,
}

#[derive(Clone, Copy)]
struct Member {
    ty: Ty,
    site: Site,
    /// `None` if it is packed into the words.
    field: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Growing,
    Finishing,
    Finished,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Conversion {
    payload: PayloadId,
    direction: Direction,
    ty: Ty,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Direction {
    Pack,
    Unpack,
    /// From the bytes of a type that is no member.
    Fill,
}

impl Payloads {
    pub fn type_of(&self, id: PayloadId) -> Ty {
        self.all[id].ty
    }

    fn of_term(&self, term: Term) -> Option<PayloadId> {
        let Term::Struct(id, _) = term else { return None };
        self.by_struct.get(&id).copied()
    }

    /// Whether no payload in the type can still grow.
    pub fn have_fixed_size(&self, module: &Module, ty: Ty) -> bool {
        let can_grow = |id| self.all[id].declared_size.is_none();
        !module.contains(ty, &|term| self.of_term(term).is_some_and(can_grow))
    }
}

/// Where a value lies among the words of a payload.
#[derive(Clone, Copy, Default)]
struct Place {
    offset: u32,
    /// What the nearest field says of its matrices.
    order: Option<MatrixOrder>,
    /// The distance between the scalars of a row, in a matrix that is stored by columns.
    lane_stride: Option<u32>,
}

impl Specializer<'_> {
    pub(super) fn new_payload(&mut self, name: &str, declared_size: Option<u32>) -> PayloadId {
        let definition = Struct::new(self.helper_symbol(&format!("Payload<{name}>")));
        let ty = self.add_struct(definition);
        let id = self.payloads.all.push(Payload {
            ty,
            name: name.into(),
            declared_size,
            members: Vec::new(),
            words: 0,
            state: State::Growing,
        });
        let Term::Struct(struct_id, _) = self.b.module.terms[ty] else { unreachable!() };
        self.payloads.by_struct.insert(struct_id, id);
        match declared_size.unwrap_or(0) {
            size if size > limits::PAYLOAD_BYTES => {
                let limit = limits::PAYLOAD_BYTES;
                self.stop(format!("the `[anyValueSize]` of `{name}` is over the limit of {limit}"));
            }
            size => self.grow(id, size),
        }
        id
    }

    fn grow(&mut self, id: PayloadId, bytes: u32) {
        while self.payloads.all[id].words < bytes.div_ceil(4) {
            self.add_field(id, &format!("word{}", self.payloads.all[id].words), Ty::UINT);
            self.payloads.all[id].words += 1;
        }
    }

    fn add_field(&mut self, id: PayloadId, name: &str, ty: Ty) -> u32 {
        let field = self.helper_field(name, ty);
        let Term::Struct(id, _) = self.b.module.terms[self.payloads.type_of(id)] else {
            unreachable!("a payload is a struct");
        };
        self.b.module.structs[id].push_own_derivative(field)
    }

    pub(super) fn add_member(&mut self, id: PayloadId, ty: Ty) {
        let members = &mut self.payloads.all[id].members;
        if !members.iter().any(|member| member.ty == ty) {
            members.push(Member { ty, site: self.site, field: None });
        }
    }

    pub(super) fn pack(&mut self, payload: PayloadId, value: Value) -> Value {
        let ty = self.b.ty(value);
        if ty == Ty::VOID {
            return self.b.zero(self.payloads.type_of(payload));
        }
        self.convert(Conversion { payload, direction: Direction::Pack, ty }, value)
    }

    pub(super) fn unpack(&mut self, payload: PayloadId, value: Value, ty: Ty) -> Value {
        self.convert(Conversion { payload, direction: Direction::Unpack, ty }, value)
    }

    /// A payload whose words begin with the bytes of `data`.
    pub(super) fn fill_payload(&mut self, payload: PayloadId, data: Value) -> Value {
        let ty = self.b.ty(data);
        if !self.b.module.is_plain_data(ty) {
            let name = self.b.module.display(&self.session.names, ty);
            let message = format!("an interface value cannot be made from the bytes of `{name}`");
            self.error(Code::InvalidDynamicType, message);
        }
        self.convert(Conversion { payload, direction: Direction::Fill, ty }, data)
    }

    fn convert(&mut self, conversion: Conversion, value: Value) -> Value {
        if let Some(&known) = self.payloads.functions.get(&conversion) {
            return self.b.call(known, &[value]);
        }
        let Conversion { payload, direction, ty } = conversion;
        if direction != Direction::Fill {
            self.add_member(payload, ty);
        }
        let (name, from, to) = match direction {
            Direction::Unpack => ("unpack", self.payloads.type_of(payload), ty),
            _ => ("pack", ty, self.payloads.type_of(payload)),
        };
        let mut function = helper_function(self.session.names.intern(name), &[from], to);
        function.inlining = Inlining::Always;
        let function = self.b.module.functions.push(function);
        self.payloads.functions.insert(conversion, function);
        self.payloads.conversions.push(conversion);
        self.b.call(function, &[value])
    }

    /// Lays out every payload, now that no member can be added, and defines the conversions.
    pub(super) fn finish_payloads(&mut self) {
        for id in self.payloads.all.handles() {
            self.finish_payload(id);
        }
        for conversion in std::mem::take(&mut self.payloads.conversions) {
            if self.failed {
                return;
            }
            self.define(self.payloads.functions[&conversion], |this| {
                let value = this.b.param(0);
                let result = this.build_conversion(conversion, value);
                this.b.return_value(result);
            });
        }
    }

    fn finish_payload(&mut self, id: PayloadId) {
        if self.payloads.all[id].state != State::Growing {
            return;
        }
        self.payloads.all[id].state = State::Finishing;
        let mut apart = Vec::new();
        for (index, member) in self.payloads.all[id].members.clone().into_iter().enumerate() {
            if !self.finish_payloads_in(member) {
                return;
            }
            let size = self.footprint(member.ty).size;
            let is_atomic = |term| matches!(term, Term::Atomic(_));
            if !self.b.module.is_plain_data(member.ty)
                || self.b.module.contains(member.ty, &is_atomic)
            {
                apart.push(index);
            } else if self.payloads.all[id].declared_size.is_some_and(|declared| size > declared) {
                self.report_oversized(id, member, size);
            } else if size > limits::PAYLOAD_BYTES || self.needs_derivative(id, member.ty) {
                apart.push(index);
            } else {
                self.grow(id, size);
            }
        }
        for index in apart {
            let ty = self.payloads.all[id].members[index].ty;
            let field = self.add_field(id, &format!("member{index}"), ty);
            self.payloads.all[id].members[index].field = Some(field);
        }
        self.payloads.all[id].state = State::Finished;
    }

    /// Words carry no derivative. An interface that the host supplies has to keep them all the same.
    fn needs_derivative(&self, id: PayloadId, member: Ty) -> bool {
        let module = &*self.b.module;
        let is_supplied =
            |global: &Global| global.storage == Storage::Parameter && self.reaches(global.ty, id);
        self.differentiates()
            && module.carries_derivative(member)
            && !module.globals.iter().any(|(_, global)| is_supplied(global))
    }

    /// Whether a type holds the payload, also through buffers.
    fn reaches(&self, ty: Ty, id: PayloadId) -> bool {
        self.b.module.contains(ty, &|term| match (term, self.payloads.of_term(term)) {
            (Term::Resource(Resource::Buffer { contents, .. }), _) => self.reaches(contents, id),
            (_, found) => found == Some(id),
        })
    }

    /// A member's size needs those of the payloads in it. Gives whether they have one.
    fn finish_payloads_in(&mut self, member: Member) -> bool {
        loop {
            let unfinished = std::cell::Cell::new(None);
            self.b.module.contains(member.ty, &|term| {
                let id = self.payloads.of_term(term);
                unfinished.set(id.filter(|&id| self.payloads.all[id].state != State::Finished));
                unfinished.get().is_some()
            });
            let Some(inner) = unfinished.get() else { return true };
            if self.payloads.all[inner].state == State::Growing {
                self.finish_payload(inner);
            } else if !self.failed {
                self.site = member.site;
                let message = format!(
                    "`{}` holds a value of `{1}`, so a value of `{1}` cannot hold it: it would \
                     have no end",
                    self.b.module.display(&self.session.names, member.ty),
                    self.payloads.all[inner].name
                );
                self.error(Code::InvalidDynamicType, message);
            }
            if self.failed {
                return false;
            }
        }
    }

    fn report_oversized(&mut self, id: PayloadId, member: Member, size: u32) {
        self.site = member.site;
        if let Term::Struct(definition, _) = self.b.module.terms[member.ty] {
            let span = self.b.module.structs[definition].symbol.span;
            if !self.session.sources.is_library(span) {
                self.site = Site::at(span);
            }
        }
        let payload = &self.payloads.all[id];
        let message = format!(
            "`{}` takes {size} bytes, but the `[anyValueSize]` of `{}` is {}",
            self.b.module.display(&self.session.names, member.ty),
            payload.name,
            payload.declared_size.unwrap_or(0)
        );
        self.error(Code::InvalidDynamicType, message);
    }

    fn footprint(&self, ty: Ty) -> Footprint {
        match self.b.module.terms[ty] {
            Term::Scalar(scalar) => Footprint::scalar(scalar),
            Term::Vector(scalar, len) => Footprint::vector(Layout::Scalar, scalar, len),
            Term::Matrix(scalar, rows, columns) => {
                Footprint::vector(Layout::Scalar, scalar, rows).array(Layout::Scalar, columns)
            }
            Term::Array(element, len) => self.footprint(element).array(Layout::Scalar, len),
            _ => {
                let mut footprint = Footprint::EMPTY;
                for field in self.b.module.fields(ty) {
                    footprint.push(self.footprint(field.ty));
                }
                footprint
            }
        }
    }

    /// Where each part of a value lies.
    fn places_of_parts(&self, ty: Ty, whole: Place) -> Vec<Place> {
        let every = |stride: u32, len: u32, lane_stride| {
            let offsets = (0..len).map(|index| whole.offset + index * stride);
            offsets.map(|offset| Place { offset, lane_stride, ..whole }).collect()
        };
        match self.b.module.terms[ty] {
            Term::Vector(scalar, len) => {
                every(whole.lane_stride.unwrap_or(scalar.size()), len, None)
            }
            Term::Matrix(scalar, rows, columns) => {
                match whole.order.unwrap_or(self.layouts.default_order) {
                    MatrixOrder::RowMajor => every(scalar.size() * columns, rows, None),
                    MatrixOrder::ColumnMajor => {
                        every(scalar.size(), rows, Some(scalar.size() * rows))
                    }
                }
            }
            Term::Array(element, len) => {
                every(self.footprint(element).stride(Layout::Scalar), len, None)
            }
            _ => {
                let mut footprint = Footprint::EMPTY;
                let places = self.b.module.fields(ty).iter().map(|field| Place {
                    offset: whole.offset + footprint.push(self.footprint(field.ty)),
                    order: field.decorations.matrix_order,
                    lane_stride: None,
                });
                places.collect()
            }
        }
    }

    fn build_conversion(&mut self, conversion: Conversion, value: Value) -> Value {
        let payload = &self.payloads.all[conversion.payload];
        let (payload_type, words) = (payload.ty, payload.words as usize);
        let member = payload.members.iter().find(|member| member.ty == conversion.ty);
        let field = member.and_then(|member| member.field);
        if conversion.direction == Direction::Unpack {
            return match field {
                Some(field) => self.b.field(value, field),
                None => self.read(value, conversion.ty, Place::default()),
            };
        }
        let mut parts = vec![None; self.b.module.fields(payload_type).len()];
        match field {
            Some(field) if conversion.direction == Direction::Pack => {
                parts[field as usize] = Some(value);
            }
            _ if conversion.direction == Direction::Pack
                && self.differentiates()
                && self.b.module.carries_derivative(conversion.ty) =>
            {
                let value = self.b.intrinsic(AutodiffOp::Underived, &[value], conversion.ty);
                self.write(&mut parts[..words], value, Place::default());
            }
            _ => self.write(&mut parts[..words], value, Place::default()),
        }
        if conversion.direction == Direction::Fill {
            self.fill_members(conversion.payload, value, &mut parts);
        }
        let parts = parts.iter().zip(0..).map(|(part, index)| {
            part.unwrap_or_else(|| {
                let ty = self.b.module.part_type(payload_type, index);
                self.b.zero(ty)
            })
        });
        let parts: Vec<Value> = parts.collect();
        self.b.construct(payload_type, &parts)
    }

    /// Gives each member with a field of its own the value that the bytes of `data` make.
    fn fill_members(&mut self, id: PayloadId, data: Value, parts: &mut [Option<Value>]) {
        for member in self.payloads.all[id].members.clone() {
            if let Some(field) = member.field
                && self.b.module.is_plain_data(member.ty)
            {
                let value = self.b.intrinsic(CastOp::Reinterpret, &[data], member.ty);
                parts[field as usize] =
                    Some(self.b.intrinsic(AutodiffOp::Detach, &[value], member.ty));
            }
        }
    }

    fn read(&mut self, payload: Value, ty: Ty, place: Place) -> Value {
        let offset = place.offset;
        let Term::Scalar(scalar) = self.b.module.terms[ty] else {
            let parts =
                self.places_of_parts(ty, place).into_iter().zip(0..).map(|(place, index)| {
                    let part = self.b.module.part_type(ty, index);
                    self.read(payload, part, place)
                });
            let parts: Vec<Value> = parts.collect();
            return self.b.construct(ty, &parts);
        };
        let word = self.b.field(payload, offset / 4);
        let bits = match scalar.size() {
            _ if scalar == Scalar::Bool => return self.b.convert(word, scalar),
            4 => word,
            8 => {
                let halves = [word, self.b.field(payload, offset / 4 + 1)];
                let pair = self.b.module.terms.vector(Scalar::U32, 2);
                self.b.construct(pair, &halves)
            }
            size => {
                let distance = self.b.uint(offset % 4 * 8);
                let shifted = self.b.binary(BinaryOp::ShiftRight, word, distance);
                self.b.convert(shifted, narrow_unsigned(size))
            }
        };
        self.b.bit_cast(bits, ty)
    }

    /// Bytes past the last word are dropped.
    fn write(&mut self, words: &mut [Option<Value>], value: Value, place: Place) {
        let offset = place.offset;
        let (ty, at) = (self.b.ty(value), offset as usize / 4);
        if at >= words.len() {
            return;
        }
        let Term::Scalar(scalar) = self.b.module.terms[ty] else {
            for (place, index) in self.places_of_parts(ty, place).into_iter().zip(0..) {
                let part = self.b.part(value, index);
                self.write(words, part, place);
            }
            return;
        };
        words[at] = Some(match scalar.size() {
            _ if scalar == Scalar::Bool => self.b.convert(value, Scalar::U32),
            4 => self.b.bit_cast(value, Ty::UINT),
            8 => {
                let pair = self.b.module.terms.vector(Scalar::U32, 2);
                let halves = self.b.bit_cast(value, pair);
                if let Some(high) = words.get_mut(at + 1) {
                    *high = Some(self.b.part(halves, 1));
                }
                self.b.part(halves, 0)
            }
            size => {
                let bits = self.b.bit_cast(value, Ty::scalar(narrow_unsigned(size)));
                let (bits, distance) =
                    (self.b.convert(bits, Scalar::U32), self.b.uint(offset % 4 * 8));
                let shifted = self.b.binary(BinaryOp::ShiftLeft, bits, distance);
                words[at].map_or(shifted, |word| self.b.binary(BinaryOp::BitOr, word, shifted))
            }
        });
    }
}

fn narrow_unsigned(size: u32) -> Scalar {
    if size == 1 { Scalar::U8 } else { Scalar::U16 }
}
