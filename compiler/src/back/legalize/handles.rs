//! Splits shader parameters into plain data, which lies in a buffer, and handles.
//!
//! A handle is the index of a [`crate::interface::bind::Leaf`] and an element of it. It is a value like any
//! other, so simplification carries it through structs, variables and calls.

use crate::base::{BinaryOp, Map, Name, Scalar};
use crate::interface::bind::{Bindings, leaf_count};
use crate::ir::{
    AddressSpace, BufferOp, Builder, GlobalId, HandleOp, Intrinsic, Module, Op, Resource,
    Rewritten, Storage, Term, Ty, Value, rewrite,
};

pub(crate) fn introduce_handles(module: &mut Module, bindings: &Bindings) {
    debug_assert!(
        module
            .globals
            .iter()
            .all(|(id, global)| global.storage != Storage::Parameter
                || bindings.roots.contains_key(&id)),
        "each shader parameter has been collected"
    );
    for id in module.functions.handles() {
        let mut splitter = Splitter { bindings, places: Map::default() };
        rewrite(module, id, |builder, value| splitter.visit(builder, value));
    }
}

/// Stands for the address of something in a parameter that holds resources.
#[derive(Clone, Copy)]
struct Place {
    ty: Ty,
    /// The address of its plain data.
    data: Option<Value>,
    /// Its first leaf is `leaf + offset`.
    leaf: Option<Value>,
    offset: u32,
    element: Option<Value>,
}

struct Splitter<'a> {
    bindings: &'a Bindings,
    places: Map<Value, Place>,
}

impl Splitter<'_> {
    fn visit(&mut self, builder: &mut Builder, value: Value) -> Rewritten {
        let inst = builder.inst(value);
        let place = match inst.op {
            Op::Global(id, _) => self.parameter(builder, id),
            Op::Contents if builder.module.holds_resource(builder.pointee(value)) => {
                let (handle, ty) = (inst.args[0], builder.pointee(value));
                let data = Some(builder.emit(Op::Contents, &[handle], builder.ty(value)));
                Some(Place { data, offset: 1, ..Place::of_handle(builder, handle, ty) })
            }
            Op::Intrinsic(Intrinsic::Buffer(BufferOp::ByteLoad | BufferOp::ByteStore)) => {
                let handle = inst.args[0];
                let words = builder.module.terms.intern(Term::RuntimeArray(Ty::UINT));
                let pointer = builder.module.terms.pointer(words, AddressSpace::Generic);
                builder.function.insts[value].args[0] =
                    builder.emit(Op::Contents, &[handle], pointer);
                None
            }
            // An array of resources that has no length is a handle itself.
            Op::Element if is_unbounded(builder.module, builder.ty(inst.args[0])) => {
                let (array, index) = (inst.args[0], inst.args[1]);
                let place = Place::of_handle(builder, array, builder.ty(array));
                return Rewritten::Replace(place.element(builder, index).load(builder));
            }
            Op::ElementAddress => {
                let (base, index) = (inst.args[0], inst.args[1]);
                match self.places.get(&base) {
                    Some(place) => Some(place.element(builder, index)),
                    None if is_unbounded(builder.module, builder.pointee(base)) => {
                        let array = builder.load(base);
                        let place = Place::of_handle(builder, array, builder.ty(array));
                        Some(place.element(builder, index))
                    }
                    None => None,
                }
            }
            _ if self.places.is_empty() => None,
            Op::FieldAddress(index) => {
                self.places.get(&inst.args[0]).map(|whole| whole.field(builder, index))
            }
            _ => return self.use_places(builder, value),
        };
        match place {
            None => Rewritten::Keep,
            Some(place) if builder.module.holds_resource(place.ty) => {
                self.places.insert(value, place);
                Rewritten::Remove
            }
            Some(place) => Rewritten::Replace(place.data_address(builder)),
        }
    }

    fn parameter(&self, builder: &mut Builder, id: GlobalId) -> Option<Place> {
        let root = self.bindings.roots.get(&id)?;
        let at_leaf = |ty, offset| Place { ty, data: None, leaf: None, offset, element: None };
        let data = root.data.map(|data| {
            let leaf = &self.bindings.leaves[data.leaf as usize];
            let Resource::Buffer { contents, .. } = leaf.resource else {
                unreachable!("data lies in buffers");
            };
            let handle = at_leaf(leaf.ty, data.leaf).load(builder);
            let pointer = builder.module.terms.pointer(contents, AddressSpace::Generic);
            let buffer = builder.emit(Op::Contents, &[handle], pointer);
            data.field.map_or(buffer, |field| builder.field_address(buffer, field))
        });
        Some(Place { data, ..at_leaf(builder.module.globals[id].ty, root.first_leaf) })
    }

    fn use_places(&self, builder: &mut Builder, value: Value) -> Rewritten {
        for index in 0..builder.inst(value).args.len() {
            let Some(place) = self.places.get(&builder.inst(value).args[index]) else { continue };
            let loaded = place.load(builder);
            if builder.inst(value).op == Op::Load {
                return Rewritten::Replace(loaded);
            }
            // Parameters are read-only, so a copy serves as well.
            builder.function.insts[value].args[index] = builder.spill(loaded);
        }
        Rewritten::Keep
    }
}

fn is_unbounded(module: &Module, ty: Ty) -> bool {
    matches!(module.terms[ty], Term::RuntimeArray(element) if module.holds_resource(element))
}

impl Place {
    fn of_handle(builder: &mut Builder, handle: Value, ty: Ty) -> Place {
        let leaf = Some(builder.intrinsic(HandleOp::Leaf, &[handle], Ty::UINT));
        let element = Some(builder.intrinsic(HandleOp::Element, &[handle], Ty::UINT));
        Place { ty, data: None, leaf, offset: 0, element }
    }

    fn field(self, builder: &mut Builder, index: u32) -> Place {
        let module = &*builder.module;
        let (before, fields) = module.fields(self.ty).split_at(index as usize);
        let offset =
            self.offset + before.iter().map(|field| leaf_count(module, field.ty)).sum::<u32>();
        let ty = fields[0].ty;
        Place { ty, offset, data: self.data.map(|data| builder.field_address(data, index)), ..self }
    }

    fn element(self, builder: &mut Builder, index: Value) -> Place {
        let mut element = builder.convert(index, Scalar::U32);
        if let (Some(outer), Some(len)) = (self.element, builder.module.part_count(self.ty)) {
            let len = builder.uint(len);
            let first = builder.binary(BinaryOp::Multiply, outer, len);
            element = builder.binary(BinaryOp::Add, first, element);
        }
        let ty = builder.module.part_type(self.ty, 0);
        let data = self.data.map(|data| builder.element_address(data, index));
        Place { ty, data, element: Some(element), ..self }
    }

    /// What has no place in a buffer takes no bytes.
    fn data_address(self, builder: &mut Builder) -> Value {
        self.data.unwrap_or_else(|| builder.variable(Name::EMPTY, self.ty))
    }

    fn load(self, builder: &mut Builder) -> Value {
        if !builder.module.holds_resource(self.ty) {
            let address = self.data_address(builder);
            return builder.load(address);
        }
        let Some(count) = builder.module.part_count(self.ty) else {
            let offset = builder.uint(self.offset);
            let leaf = self.leaf.map_or(offset, |leaf| builder.binary(BinaryOp::Add, leaf, offset));
            let element = self.element.unwrap_or_else(|| builder.uint(0));
            return builder.intrinsic(HandleOp::New, &[leaf, element], self.ty);
        };
        let parts: Vec<_> = (0..count)
            .map(|index| {
                let part = if let Term::Struct(..) = builder.module.terms[self.ty] {
                    self.field(builder, index)
                } else {
                    let index = builder.uint(index);
                    self.element(builder, index)
                };
                part.load(builder)
            })
            .collect();
        builder.construct(self.ty, &parts)
    }
}
