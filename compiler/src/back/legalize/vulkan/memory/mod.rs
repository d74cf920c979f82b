//! Gives every access to a buffer or through a pointer its place under the declared layout.
//!
//! A buffer keeps its shape, with the offsets and strides of [`storage`]. A pointer is a number, so
//! an access through it computes the address of each scalar or vector, and a struct may point to itself.

mod atomic;
mod place;
mod storage;

use place::{At, Buffer, Index, Place, Places};
use storage::{Floats, StorageTypes, block_around};

use crate::back::legalize::bits::with_uint;
use crate::back::legalize::sweep;
use crate::base::diagnostic::Code;
use crate::base::reflect::DescriptorType;
use crate::base::session::Session;
use crate::base::{BinaryOp, Map, Scalar, Set, limits};
use crate::interface::bind::{Bindings, array_of, byte_layout};
use crate::ir::layout::{Form, LaidId, Layouts};
use crate::ir::{
    BufferKind, BufferOp, Builder, Dereference, GlobalId, Inst, Intrinsic, Module, Op, Resource,
    Rewritten, SlotId, StaticOp, Storage, Term, TextureQuery, Ty, Value, VulkanOp, rewrite,
};

pub(crate) fn lay_out_memory(
    session: &mut Session,
    module: &mut Module,
    layouts: &mut Layouts,
    bindings: &Bindings,
) {
    let mut lowering = Lowering {
        session,
        places: Places { layouts, bindings, views: Map::default() },
        types: StorageTypes::default(),
        compared_floats: atomic::globals_with_compared_floats(module),
        roots: Map::default(),
        pending: Map::default(),
        origins: Map::default(),
    };
    for id in module.functions.handles() {
        lowering.pending.clear();
        lowering.origins.clear();
        rewrite(module, id, |builder, value| lowering.visit(builder, value));
        sweep::remove_unused(&mut module.functions[id]);
    }
}

/// How a global holds its contents.
#[derive(Clone, Copy)]
struct Root {
    laid: LaidId,
    form: RootForm,
    is_writable: bool,
}

#[derive(Clone, Copy)]
enum RootForm {
    Empty,
    /// The contents are its type, or the one member of that.
    Typed {
        floats: Floats,
        is_wrapped: bool,
    },
    Bytes(SlotId),
    Texels,
}

/// What stands for an address that was removed.
#[derive(Clone, Copy)]
enum Pending {
    /// An array of buffers.
    Buffers(GlobalId),
    Place(Place),
}

struct Lowering<'a> {
    session: &'a mut Session,
    places: Places<'a>,
    types: StorageTypes,
    compared_floats: Set<GlobalId>,
    roots: Map<GlobalId, Option<Root>>,
    pending: Map<Value, Pending>,
    /// For the bits of a pointer into memory that has no device address: the address in the IR.
    origins: Map<Value, Value>,
}

impl Lowering<'_> {
    fn visit(&mut self, builder: &mut Builder, value: Value) -> Rewritten {
        let inst = builder.inst(value).clone();
        let first = inst.args.first().and_then(|first| self.pending.get(first)).copied();
        let pending = match (&inst.op, first) {
            (&Op::Global(id, _), _) => match builder.module.globals[id].storage {
                Storage::Bound(slot, _) if self.places.bindings.slots[slot].is_buffer_array() => {
                    Pending::Buffers(id)
                }
                _ => match self.root(builder, id, None) {
                    Some(place) => Pending::Place(place),
                    None => return Rewritten::Keep,
                },
            },
            (Op::ElementAddress, Some(Pending::Buffers(id))) => {
                let place = self.root(builder, id, Some(inst.args[1]));
                Pending::Place(place.expect("a buffer has a place"))
            }
            (Op::ElementAddress, Some(Pending::Place(place))) => {
                let index = Index::of(builder, inst.args[1]);
                Pending::Place(self.places.part(builder, place, index))
            }
            (&Op::FieldAddress(index), Some(Pending::Place(place))) => {
                Pending::Place(self.places.part(builder, place, Index::Known(index)))
            }
            (Op::Intrinsic(Intrinsic::Vulkan(VulkanOp::Dereference)), _) => {
                return self.dereference(builder, value, &inst);
            }
            (Op::Intrinsic(Intrinsic::Vulkan(VulkanOp::AddressOf)), _) => {
                let bits = self.address_of(builder, inst.args[0]);
                return Rewritten::Replace(builder.construct(inst.ty, &[bits]));
            }
            (Op::Intrinsic(Intrinsic::Vulkan(VulkanOp::Assembly)), _) => {
                self.assembly_operands(builder, value);
                return Rewritten::Keep;
            }
            // Only the parts of a loaded struct that are used stay.
            (&Op::Field(index), None) if builder.inst(inst.args[0]).op == Op::Construct => {
                return Rewritten::Replace(builder.inst(inst.args[0]).args[index as usize]);
            }
            (Op::Intrinsic(Intrinsic::Atomic(_)), None) => {
                atomic::check_variable(self.session, builder, &inst);
                return Rewritten::Keep;
            }
            (_, Some(Pending::Place(place))) => return self.access(builder, inst, place),
            _ => return Rewritten::Keep,
        };
        self.pending.insert(value, pending);
        Rewritten::Remove
    }

    fn access(&mut self, builder: &mut Builder, inst: Inst, mut place: Place) -> Rewritten {
        let stored = inst.args.last().copied();
        if let Op::Intrinsic(Intrinsic::Buffer(op @ (BufferOp::ByteLoad | BufferOp::ByteStore))) =
            inst.op
        {
            let ty = if op == BufferOp::ByteLoad { inst.ty } else { builder.ty(inst.args[2]) };
            place = self.bytes(builder, place, inst.args[1], ty);
        }
        let result = match inst.op {
            Op::Intrinsic(Intrinsic::Buffer(BufferOp::ArrayLength)) => self.length(builder, place),
            Op::Intrinsic(Intrinsic::Atomic(op)) => {
                atomic::apply(self.session, &mut self.places, builder, op, &inst, place)
            }
            _ if !self.is_copyable(builder, place) => builder.zero(inst.ty),
            Op::Load | Op::Intrinsic(Intrinsic::Buffer(BufferOp::ByteLoad)) => {
                self.places.load(builder, place)
            }
            Op::Store | Op::Intrinsic(Intrinsic::Buffer(BufferOp::ByteStore)) => {
                if place.is_writable {
                    self.places.store(builder, place, stored.expect("a store has a value"));
                } else {
                    let message = "this writes to memory that is read-only";
                    self.session.report(Code::NotAssignable, inst.span, message);
                }
                return Rewritten::Remove;
            }
            _ => unreachable!("addresses are only loaded from, stored to and given to intrinsics"),
        };
        Rewritten::Replace(result)
    }

    fn is_copyable(&mut self, builder: &Builder, place: Place) -> bool {
        let layouts = &self.places.layouts;
        let laid = &layouts[place.laid];
        if layouts.tail(place.laid).is_none() && laid.footprint.size <= limits::VARIABLE_BYTES {
            return true;
        }
        let ty = builder.module.display(&self.session.names, laid.ty);
        let message =
            format!("a `{ty}` has no fixed size, or is too large to copy; use its elements");
        self.session.report(Code::InvalidType, builder.span, message);
        false
    }

    fn length(&mut self, builder: &mut Builder, place: Place) -> Value {
        if let Form::Array { len: Some(len), .. } = self.places.layouts[place.laid].form {
            return builder.uint(len);
        }
        let array = match place.at {
            At::Typed(array, _) => array,
            At::Bytes { buffer, known, .. } => {
                let words = self.places.view(builder, buffer, Scalar::U32);
                let words = builder.intrinsic(BufferOp::ArrayLength, &[words], Ty::UINT);
                return match self.places.layouts[place.laid].form {
                    Form::Array { stride, .. } if (known, stride) != (0, 4) => {
                        let bytes = with_uint(builder, BinaryOp::Multiply, words, 4);
                        let bytes = with_uint(builder, BinaryOp::Subtract, bytes, known);
                        with_uint(builder, BinaryOp::Divide, bytes, stride)
                    }
                    _ => words,
                };
            }
            At::Texels { image, .. } => {
                let level = builder.uint(0);
                return builder.intrinsic(TextureQuery::Size, &[image, level], Ty::UINT);
            }
            At::Nowhere => return builder.uint(0),
            At::Physical { .. } => {
                return self.unavailable(
                    builder,
                    "an array behind a pointer has no length",
                    Ty::UINT,
                );
            }
        };
        builder.intrinsic(BufferOp::ArrayLength, &[array], Ty::UINT)
    }

    /// A value that is an error if anything uses it.
    fn unavailable(&mut self, builder: &mut Builder, why: &str, ty: Ty) -> Value {
        let why = builder.module.terms.intern(Term::Text(self.session.names.intern(why)));
        let why = builder.constant(why);
        builder.intrinsic(StaticOp::Unavailable, &[why], ty)
    }

    /// A value at an offset in a byte-address buffer.
    fn bytes(&mut self, builder: &mut Builder, buffer: Place, offset: Value, ty: Ty) -> Place {
        let layout = byte_layout(&self.session.options);
        let laid = self.places.layouts.lay_out(builder.module, ty, layout, None);
        if ty == Ty::VOID || !builder.module.is_plain_data(ty) {
            let ty = builder.module.display(&self.session.names, ty);
            let message = format!("a byte-address buffer holds plain data, which `{ty}` is not");
            self.session.report(Code::InvalidBufferContents, builder.span, message);
            return Place { laid, at: At::Nowhere, ..buffer };
        }
        let offset = Index::of(builder, offset);
        Place { laid, at: buffer.at.step(builder, offset, 1), ..buffer }
    }

    fn dereference(&mut self, builder: &mut Builder, value: Value, inst: &Inst) -> Rewritten {
        let Dereference { layout, is_writable, alignment } =
            Dereference::of(&builder.module.terms, &builder.function, inst);
        let (ty, count) = (builder.pointee(value), Index::of(builder, inst.args[1]));
        let base = match builder.inst(inst.args[0]) {
            pointer if pointer.op == Op::Construct => pointer.args[0],
            _ => builder.field(inst.args[0], 0),
        };
        if let Some(&origin) = self.origins.get(&base)
            && builder.pointee(origin) == ty
            && let Some(address) = self.beside(builder, origin, count)
        {
            return Rewritten::Replace(address);
        }
        if builder.module.holds_resource(ty) {
            let ty = builder.module.display(&self.session.names, ty);
            let message = format!("a pointer leads to plain data, but `{ty}` is or has a resource");
            self.session.report_once(Code::InvalidBufferContents, builder.span, message);
        }
        let layout = layout.of_pointee(&self.session.options);
        let order = builder.module.order_behind(builder.ty(inst.args[0]));
        let laid = self.places.layouts.lay_out(builder.module, ty, layout, order);
        let footprint = self.places.layouts[laid].footprint;
        let stride = if ty == Ty::VOID { 1 } else { footprint.stride(layout) };
        let at = At::Physical { base, known: 0, alignment: alignment.max(1) };
        let at = at.step(builder, count, stride);
        self.pending.insert(value, Pending::Place(Place { laid, at, row: None, is_writable }));
        Rewritten::Remove
    }

    /// The address that lies `count` elements after `origin`, if that is in an array.
    fn beside(&mut self, builder: &mut Builder, origin: Value, count: Index) -> Option<Value> {
        let inst = builder.inst(origin).clone();
        let address = match count {
            Index::Known(0) => origin,
            _ if inst.op != Op::ElementAddress => return None,
            _ => {
                let [own, count] = [inst.args[1], count.value(builder)]
                    .map(|index| builder.convert(index, Scalar::I32));
                let index = builder.binary(BinaryOp::Add, own, count);
                let address = builder.emit(Op::ElementAddress, &[inst.args[0], index], inst.ty);
                if let Some(&Pending::Place(array)) = self.pending.get(&inst.args[0]) {
                    // Like each address in a buffer, it stays only as a key to its place.
                    builder.function.regions[builder.region].pop();
                    let place = self.places.part(builder, array, Index::Dynamic(index));
                    self.pending.insert(address, Pending::Place(place));
                }
                address
            }
        };
        Some(address)
    }

    fn address_of(&mut self, builder: &mut Builder, address: Value) -> Value {
        if let Some(Pending::Place(Place { at, row: None, .. })) = self.pending.get(&address)
            && let Some(bits) = at.physical_address(builder)
        {
            return bits;
        }
        let why = "this has no device address, so a pointer to it can only be followed, as it is \
                   or moved within its array, and not stored, compared or chosen at run time";
        let bits = self.unavailable(builder, why, Ty::scalar(Scalar::U64));
        self.origins.insert(bits, address);
        bits
    }

    /// Assembly takes the address of a whole buffer, or of what SPIR-V can load at once.
    fn assembly_operands(&mut self, builder: &mut Builder, assembly: Value) {
        for index in 1..builder.inst(assembly).args.len() {
            let operand = builder.inst(assembly).args[index];
            let Some(&Pending::Place(place)) = self.pending.get(&operand) else { continue };
            let is_whole = matches!(builder.inst(operand).op, Op::Global(..));
            let address = match place.at {
                At::Texels { image, texel: None, .. } => Some(image),
                At::Typed(address, _) if is_whole => Some(builder.function.base_of(address)),
                _ => self.places.leaf_address(builder, place),
            };
            let Some(address) = address else {
                let message =
                    "assembly takes a whole buffer, or the address of a scalar or a vector in one";
                self.session.report_once(Code::InvalidAssembly, builder.span, message.into());
                continue;
            };
            builder.function.insts[assembly].args[index] = address;
        }
    }

    /// The contents of a global, or those of one element if it is an array of buffers.
    fn root(
        &mut self,
        builder: &mut Builder,
        id: GlobalId,
        element: Option<Value>,
    ) -> Option<Place> {
        if !self.roots.contains_key(&id) {
            let root = self.retype(builder.module, id);
            self.roots.insert(id, root);
        }
        let Root { laid, form, is_writable } = self.roots[&id]?;
        let mut whole = || {
            let address = builder.global(id);
            element.map_or(address, |element| builder.element_address(address, element))
        };
        let at = match form {
            RootForm::Empty => At::Nowhere,
            RootForm::Bytes(slot) => {
                At::Bytes { buffer: Buffer { slot, element }, base: None, known: 0 }
            }
            RootForm::Texels => At::Texels { image: whole(), texel: None, component: None },
            RootForm::Typed { floats, is_wrapped: false } => At::Typed(whole(), floats),
            RootForm::Typed { floats, is_wrapped: true } => {
                let block = whole();
                At::Typed(builder.field_address(block, 0), floats)
            }
        };
        Some(Place { laid, at, row: None, is_writable })
    }

    /// `None` for a global whose accesses stay as they are.
    fn retype(&mut self, module: &mut Module, id: GlobalId) -> Option<Root> {
        let Places { layouts, bindings, .. } = &mut self.places;
        let floats =
            if self.compared_floats.contains(&id) { Floats::AsBits } else { Floats::AsThemselves };
        let Storage::Bound(slot_id, _) = module.globals[id].storage else {
            if floats == Floats::AsThemselves || module.globals[id].storage != Storage::Workgroup {
                return None;
            }
            let laid = layouts.natural(module, module.globals[id].ty);
            module.globals[id].ty = self.types.member(module, layouts, laid, floats).0;
            return Some(Root {
                laid,
                form: RootForm::Typed { floats, is_wrapped: false },
                is_writable: true,
            });
        };
        let slot = &bindings.slots[slot_id];
        let (laid, resource) = (slot.contents?, bindings.leaves[slot.leaf].resource);
        let (form, one) = match (slot.descriptor, resource) {
            (DescriptorType::UniformTexelBuffer | DescriptorType::StorageTexelBuffer, _) => {
                (RootForm::Texels, Some(module.terms.intern(Term::Resource(Resource::Bound))))
            }
            (_, Resource::Buffer { kind: BufferKind::ByteAddress { .. }, .. }) => {
                (RootForm::Bytes(slot_id), None)
            }
            // SPIR-V has no type with a runtime-sized array inside an inner struct.
            _ if has_nested_tail(layouts, laid) => (RootForm::Bytes(slot_id), None),
            _ if layouts.is_empty(laid) => (RootForm::Empty, None),
            _ => {
                let member = self.types.member(module, layouts, laid, floats);
                let is_wrapped = !matches!(module.terms[member.0], Term::Struct(..));
                let symbol = module.globals[id].symbol;
                let block =
                    if is_wrapped { block_around(module, symbol, member) } else { member.0 };
                (RootForm::Typed { floats, is_wrapped }, Some(block))
            }
        };
        if let Some(one) = one {
            module.globals[id].ty = array_of(module, one, slot.count);
        }
        Some(Root { laid, form, is_writable: slot.kind.is_writable() })
    }
}

fn has_nested_tail(layouts: &Layouts, laid: LaidId) -> bool {
    let Form::Struct(_, fields) = &layouts[laid].form else { return false };
    fields.last().is_some_and(|&(_, last)| {
        matches!(layouts[last].form, Form::Struct(..)) && layouts.tail(last).is_some()
    })
}
