//! Gives each buffer a storage type, and turns accesses to its contents into accesses to that.

mod atomic;
mod padding;
mod place;
mod storage;
mod words;

pub(super) use atomic::on_word;

use atomic::Need;
use padding::Paddings;
use place::{At, Index, Place};
use storage::{Space, Storages, Style};
use words::Words;

use super::bits::with_uint;
use super::coherence;
use crate::base::diagnostic::Code;
use crate::base::limits;

use crate::base::reflect::BindingKind;
use crate::base::session::Session;
use crate::base::{BinaryOp, Handle, Map, Scalar};
use crate::interface::bind::{Bindings, Site, array_of};
use crate::ir::layout::{Form, LaidId, Layouts};
use crate::ir::{
    BufferOp, Builder, ExperimentalOp, GlobalId, Intrinsic, MathOp, Module, Op, Rewritten, Storage,
    Term, Ty, Value, rewrite,
};

pub(crate) fn lower_memory(
    session: &mut Session,
    module: &mut Module,
    layouts: &mut Layouts,
    bindings: &Bindings,
) -> Paddings {
    debug_assert!(
bindings.slots.iter().all(|(id, slot)| matches!(module.globals[slot.global].storage, Storage::Bound(own, _) if own == id)), "each slot has a global of its own");
    let paddings = Paddings::new(module, bindings);
    let mut needs = atomic::find_needs(session, module, bindings);
    let accessed_atomically = coherence::accessed_atomically(session, module, bindings);
    needs.extend(accessed_atomically.iter().map(|&global| (global, Need::Words)));
    if session.has_errors() {
        return paddings;
    }
    let storages = Storages::new(session, layouts);
    let mut lowering = Lowering {
        storages,
        bindings,
        needs,
        paddings,
        buffers: Map::default(),
        pending: Vec::new(),
    };
    for id in module.functions.handles() {
        lowering.pending.clear();
        lowering.pending.resize(module.functions[id].insts.len(), Pending::Nothing);
        rewrite(module, id, |builder, value| lowering.visit(builder, value));
    }
    coherence::make_accesses_atomic(module, &accessed_atomically);
    lowering.paddings
}

/// How a global holds its contents.
#[derive(Clone, Copy)]
struct Buffer {
    laid: LaidId,
    space: Space,
    has_words: bool,
    /// Whether its contents, or its words, are its first member and not all of it.
    is_wrapped: bool,
}

/// What stands for an instruction that was removed.
#[derive(Clone, Copy)]
enum Pending {
    Nothing,
    /// The address of an array of buffers.
    Buffers(GlobalId),
    Address(Place),
    /// An array or a struct from read-only memory, of which only the parts that are used are loaded.
    Loaded(Place),
}

struct Lowering<'a> {
    storages: Storages<'a>,
    bindings: &'a Bindings,
    needs: Map<GlobalId, Need>,
    paddings: Paddings,
    buffers: Map<GlobalId, Option<Buffer>>,
    pending: Vec<Pending>,
}

impl Lowering<'_> {
    fn visit(&mut self, builder: &mut Builder, value: Value) -> Rewritten {
        let inst = builder.inst(value);
        if let Op::Global(id, _) = inst.op {
            if let Storage::Bound(slot, _) = builder.module.globals[id].storage
                && self.bindings.slots[slot].is_buffer_array()
            {
                return self.defer(value, Pending::Buffers(id));
            }
            return match self.root(builder, id, None) {
                Some(place) => self.defer(value, Pending::Address(place)),
                None => Rewritten::Keep,
            };
        }
        if inst.args.is_empty() {
            return Rewritten::Keep;
        }
        let first = self.pending(inst.args[0]);
        match (&inst.op, first) {
            (Op::ElementAddress, Pending::Buffers(id)) => {
                let place = self.root(builder, id, Some(inst.args[1]));
                return self.defer(value, Pending::Address(place.expect("a buffer has a place")));
            }
            (&Op::FieldAddress(index), Pending::Address(place)) => {
                let place = self.storages.part(builder, place, Index::Known(index));
                return self.defer(value, Pending::Address(place));
            }
            (&Op::Field(index), Pending::Loaded(place)) => {
                let place = self.storages.part(builder, place, Index::Known(index));
                return self.read(builder, value, place);
            }
            (Op::ElementAddress, Pending::Address(place)) => {
                let index = inst.args[1];
                if let Some(place) = self.element(builder, place, index) {
                    return self.defer(value, Pending::Address(place));
                }
                let whole = self.storages.load(builder, place);
                let copy = builder.spill(whole);
                return Rewritten::Replace(builder.element_address(copy, index));
            }
            (Op::Element, Pending::Loaded(place)) => {
                let index = inst.args[1];
                if let Some(place) = self.element(builder, place, index) {
                    return self.read(builder, value, place);
                }
            }
            (Op::Load, Pending::Address(place)) => return self.read(builder, value, place),
            (&Op::Field(index), Pending::Nothing)
                if builder.inst(inst.args[0]).op == Op::Construct =>
            {
                return Rewritten::Replace(builder.inst(inst.args[0]).args[index as usize]);
            }
            _ => {}
        }
        for index in 0..builder.inst(value).args.len() {
            if let Pending::Loaded(place) = self.pending(builder.inst(value).args[index]) {
                builder.function.insts[value].args[index] = self.load(builder, place);
            }
        }
        match first {
            Pending::Address(place) => self.access(builder, value, place),
            _ => Rewritten::Keep,
        }
    }

    #[inline(always)]
    fn pending(&self, value: Value) -> Pending {
        if value.index() < self.pending.len() {
            self.pending[value.index()]
        } else {
            Pending::Nothing
        }
    }

    fn defer(&mut self, value: Value, pending: Pending) -> Rewritten {
        self.pending[value.index()] = pending;
        Rewritten::Remove
    }

    /// `None` in a push constant, where a run-time index needs a copy.
    fn element(&mut self, builder: &mut Builder, place: Place, index: Value) -> Option<Place> {
        match Index::of(builder, index) {
            Index::Dynamic(_) if place.space == Space::PushConstant => None,
            index => Some(self.storages.part(builder, place, index)),
        }
    }

    fn read(&mut self, builder: &mut Builder, value: Value, place: Place) -> Rewritten {
        match self.storages.layouts[place.laid].form {
            Form::Array { .. } | Form::Struct(..) if place.space != Space::Writable => {
                self.defer(value, Pending::Loaded(place))
            }
            _ => Rewritten::Replace(self.load(builder, place)),
        }
    }

    fn load(&mut self, builder: &mut Builder, place: Place) -> Value {
        if self.is_copyable(builder, place) {
            self.storages.load(builder, place)
        } else {
            builder.zero(self.storages.layouts[place.laid].ty)
        }
    }

    fn is_copyable(&mut self, builder: &Builder, place: Place) -> bool {
        let Storages { session, layouts, .. } = &mut self.storages;
        let laid = &layouts[place.laid];
        if layouts.tail(place.laid).is_none() && laid.footprint.size <= limits::VARIABLE_BYTES {
            return true;
        }
        let ty = builder.module.display(&session.names, laid.ty);
        let message =
            format!("a `{ty}` has no fixed size, or is too large to copy; use its elements");
        session.report(Code::InvalidType, builder.span, message);
        false
    }

    fn access(&mut self, builder: &mut Builder, value: Value, place: Place) -> Rewritten {
        let mut inst = builder.inst(value).clone();
        let intrinsic = match inst.op {
            Op::Intrinsic(intrinsic) => intrinsic,
            Op::Store => {
                if place.space != Space::Writable {
                    let message = "this writes to a buffer that is read-only";
                    self.storages.session.report(Code::NotAssignable, inst.span, message);
                } else if self.is_copyable(builder, place) {
                    self.storages.store(builder, place, inst.args[1]);
                }
                return Rewritten::Remove;
            }
            _ => unreachable!("addresses are only loaded from, stored to and given to intrinsics"),
        };
        Rewritten::Replace(match (intrinsic, place.at) {
            (Intrinsic::Buffer(BufferOp::ArrayLength), _) => self.length(builder, place),
            (Intrinsic::Buffer(BufferOp::ByteLoad), _) => {
                let place = self.bytes(builder, place, inst.args[1], inst.ty);
                return self.read(builder, value, place);
            }
            (Intrinsic::Buffer(BufferOp::ByteStore), _) => {
                let place = self.bytes(builder, place, inst.args[1], builder.ty(inst.args[2]));
                self.storages.store(builder, place, inst.args[2]);
                return Rewritten::Remove;
            }
            (Intrinsic::Experimental(op), At::Typed(address))
                if op == ExperimentalOp::MatrixLoad || place.space == Space::Writable =>
            {
                inst.args[0] = address;
                builder.intrinsic(intrinsic, &inst.args, inst.ty)
            }
            (Intrinsic::Experimental(_), _) => {
                let message = "wgpu takes a cooperative matrix only from memory that holds its numbers as they are, and no atomics";
                self.storages.session.report(Code::Unsupported, inst.span, message);
                return Rewritten::Keep;
            }
            (Intrinsic::Atomic(op), At::Typed(address)) => {
                inst.args[0] = address;
                atomic::on_scalar(builder, op, &mut inst.args, inst.ty)
            }
            (Intrinsic::Atomic(op), at) => match (at, &self.storages.layouts[place.laid].form) {
                (At::Words(words), &Form::Scalar(scalar)) if scalar.size() == 4 => {
                    inst.args[0] = words.word(builder);
                    atomic::on_word(builder, op, &mut inst.args, scalar)
                }
                _ => {
                    let message = "a 64-bit atomic cannot share its buffer with data that wgpu has no type for";
                    self.storages.session.report(Code::InvalidAtomic, inst.span, message);
                    return Rewritten::Keep;
                }
            },
            _ => unreachable!("`{}` takes no address in a buffer", intrinsic.name()),
        })
    }

    fn length(&mut self, builder: &mut Builder, place: Place) -> Value {
        match (&self.storages.layouts[place.laid].form, place.at) {
            (&Form::Array { len: None, stride, .. }, At::Typed(array)) => {
                let count = builder.intrinsic(BufferOp::ArrayLength, &[array], Ty::UINT);
                let padding = self.paddings.bytes(self.storages.session, builder, array, stride);
                let Some(padding) = padding else { return count };
                let spare = with_uint(builder, BinaryOp::Divide, padding, stride);
                let spare = builder.intrinsic(MathOp::Min, &[spare, count], Ty::UINT);
                builder.binary(BinaryOp::Subtract, count, spare)
            }
            (&Form::Array { len: None, stride, .. }, At::Words(words)) => {
                let padding =
                    self.paddings.bytes(self.storages.session, builder, words.buffer, stride);
                words.count(builder, stride, padding)
            }
            _ => {
                let ty = self.storages.type_of(builder, place);
                builder.uint(builder.module.part_count(ty).unwrap_or(0))
            }
        }
    }

    /// A value at an offset in a byte-address buffer.
    fn bytes(&mut self, builder: &mut Builder, buffer: Place, offset: Value, ty: Ty) -> Place {
        let Storages { session, layouts, .. } = &mut self.storages;
        let layout = crate::interface::bind::byte_layout(&session.options);
        let laid = layouts.lay_out(builder.module, ty, layout, None);
        if ty == Ty::VOID || !builder.module.is_plain_data(ty) {
            let ty = builder.module.display(&session.names, ty);
            let message = format!("a byte-address buffer holds plain data, which `{ty}` is not");
            session.report(Code::InvalidBufferContents, builder.span, message);
            return Place { laid, at: At::Nowhere, ..buffer };
        }
        let start = match buffer.at {
            At::Typed(buffer) => Words { buffer, dynamic: None, known: 0 },
            At::Words(words) => words,
            At::Nowhere => unreachable!("words take bytes"),
        };
        let words = match Index::of(builder, offset) {
            Index::Known(known) => start.plus(known),
            Index::Dynamic(offset) => {
                Words { dynamic: Some(builder.convert(offset, Scalar::U32)), ..start }
            }
        };
        Place { laid, at: At::Words(words), ..buffer }
    }

    /// The contents of a global, or those of one element if it is an array of buffers.
    fn root(
        &mut self,
        builder: &mut Builder,
        id: GlobalId,
        element: Option<Value>,
    ) -> Option<Place> {
        let buffer = match self.buffers.get(&id) {
            Some(&known) => known,
            None => {
                let buffer = self.retype(builder.module, id);
                self.buffers.insert(id, buffer);
                buffer
            }
        };
        let Buffer { laid, space, has_words, is_wrapped } = buffer?;
        let mut address = builder.global(id);
        if let Some(element) = element {
            address = builder.element_address(address, element);
        }
        if is_wrapped {
            address = builder.field_address(address, 0);
        }
        let at = if self.storages.layouts.is_empty(laid) {
            At::Nowhere
        } else if has_words {
            At::Words(Words { buffer: address, dynamic: None, known: 0 })
        } else {
            At::Typed(address)
        };
        Some(Place { laid, space, at, row: None })
    }

    /// `None` for a global whose accesses stay as they are.
    fn retype(&mut self, module: &mut Module, id: GlobalId) -> Option<Buffer> {
        let (need, global) = (self.needs.get(&id).copied(), &module.globals[id]);
        let symbol = global.symbol;
        let (laid, space) = match global.storage {
            Storage::Bound(slot, _) => {
                let slot = &self.bindings.slots[slot];
                let space = match (slot.kind, slot.site) {
                    (BindingKind::Uniform { .. }, Site::PushConstant) => Space::PushConstant,
                    (BindingKind::Uniform { .. }, _) => Space::Uniform,
                    (BindingKind::Storage { writable: false, .. }, _) => Space::ReadOnly,
                    (BindingKind::Storage { writable: true, .. }, _) => Space::Writable,
                    _ => return None,
                };
                (slot.contents?, space)
            }
            Storage::Workgroup if need.is_some() => {
                (self.storages.layouts.natural(module, global.ty), Space::Writable)
            }
            _ => return None,
        };
        let styles: &[bool] = match need {
            None | Some(Need::Scalars) => &[true, false],
            Some(Need::NoVectors) => &[false],
            Some(Need::Words) => &[],
        };
        let typed = (styles.iter()).find_map(|&has_vectors| {
            self.storages.storage(module, laid, Style { space, has_vectors })
        });

        let size = self.storages.layouts[laid].footprint.size.max(1);
        let has_tail = self.storages.layouts.tail(laid).is_some();
        let contents = match (typed, space) {
            (Some(ty), _) => ty,
            (None, Space::PushConstant) => {
                if size > limits::SPLIT_PUSH_CONSTANT_BYTES {
                    let message =
                        format!("a push constant of {size} bytes is too large; use a buffer");
                    self.storages.session.report(Code::LimitExceeded, symbol.span, message);
                    return None;
                }
                self.storages.wrap(module, symbol.name, &vec![Ty::UINT; size.div_ceil(4) as usize])
            }
            (None, Space::Uniform) => {
                let quad = module.terms.vector(Scalar::U32, 4);
                module.terms.array(quad, size.div_ceil(16))
            }
            (None, _) if has_tail => module.terms.intern(Term::RuntimeArray(Ty::UINT)),
            (None, _) => module.terms.array(Ty::UINT, size.div_ceil(4)),
        };
        let is_wrapped = !matches!(module.terms[contents], Term::Struct(..));
        let mut ty = if is_wrapped {
            self.storages.wrap(module, symbol.name, &[contents])
        } else {
            contents
        };
        if let Storage::Bound(slot, _) = module.globals[id].storage {
            ty = array_of(module, ty, self.bindings.slots[slot].count);
        }
        module.globals[id].ty = ty;
        Some(Buffer { laid, space, has_words: typed.is_none(), is_wrapped })
    }
}
