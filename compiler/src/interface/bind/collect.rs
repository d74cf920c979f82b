//! Walks the types of the shader parameters, and makes a leaf of each resource.

use super::number::{Group, assign_numbers};
use super::shift::warn_of_unshifted_registers;
use super::{Bindings, Block, Data, Leaf, Root, Site, Step, descriptor_type};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::reflect::{Count, DescriptorType, Layout, Role};
use crate::base::session::Session;
use crate::base::source::Span;
use crate::interface::attributes::BindingAttributes;
use crate::interface::stage::Entry;
use crate::ir::layout::Layouts;
use crate::ir::{
    BufferKind, Decorations, Field, FieldTag, GlobalId, LayoutRule, List, Module, Resource,
    Storage, Struct, StructTag, Symbol, Term, TextureShape, Ty,
};

/// How many leaves a value of the type has.
pub(crate) fn leaf_count(module: &Module, ty: Ty) -> u32 {
    match module.terms[ty] {
        Term::Resource(Resource::Buffer {
            kind: BufferKind::Constant | BufferKind::ParameterBlock,
            contents,
            ..
        }) => 1 + leaf_count(module, contents),
        Term::Resource(_) => 1,
        Term::Array(element, _) | Term::RuntimeArray(element) => leaf_count(module, element),
        _ => module.fields(ty).iter().map(|field| leaf_count(module, field.ty)).sum(),
    }
}

pub(crate) fn collect(
    session: &mut Session,
    module: &mut Module,
    layouts: &mut Layouts,
    entries: &[Entry],
) -> Bindings {
    assert_eq!(entries.len(), module.entry_points.len(), "each entry point has been wrapped");
    let of_entries = entries.iter().flat_map(|entry| &entry.uniforms).min().copied();
    let globals: Vec<_> = (module.globals.iter())
        .filter(|(id, global)| {
            global.storage == Storage::Parameter && of_entries.is_none_or(|first| *id < first)
        })
        .map(|(id, _)| id)
        .collect();
    let mut collector = Collector {
        session,
        module,
        layouts,
        bindings: Bindings::default(),
        groups: Vec::new(),
        path: Vec::new(),
        entry_point: None,
        open: None,
    };
    collector.parameters(&globals);
    for (index, entry) in entries.iter().enumerate() {
        collector.entry_point = Some(index);
        collector.parameters(&entry.uniforms);
    }
    let Collector { mut bindings, groups, .. } = collector;
    warn_of_unshifted_registers(session, &groups);
    assign_numbers(&mut bindings, groups, &session.options.binding_shifts);
    bindings
}

struct Collector<'a> {
    session: &'a mut Session,
    module: &'a mut Module,
    layouts: &'a mut Layouts,
    bindings: Bindings,
    groups: Vec<Group>,
    path: Vec<Step>,
    entry_point: Option<usize>,
    /// The group of the entry point's parameters that have no explicit binding.
    open: Option<usize>,
}

/// The variable or field that a type belongs to.
#[derive(Clone, Copy)]
struct Holder<'a> {
    name: Name,
    span: Span,
    decorations: &'a Decorations,
    role: Role,
    count: Count,
    group: usize,
    block: Option<usize>,
    /// The library's struct that the resource is the first in, and what it is for there.
    wrapper: Option<(Ty, Option<FieldTag>)>,
}

impl Collector<'_> {
    fn parameters(&mut self, globals: &[GlobalId]) {
        self.open = None;
        let loose: Vec<_> = globals.iter().copied().filter(|&id| self.is_loose(id)).collect();
        let container = if loose.is_empty() { None } else { Some(self.container(&loose)) };
        let mut loose = loose.into_iter().zip(0..).peekable();
        for &id in globals {
            let global = self.module.globals[id].clone();
            let holder = Holder {
                name: global.symbol.name,
                span: global.symbol.span,
                decorations: &global.decorations,
                role: if global.decorations.heap.is_some() { Role::Heap } else { Role::Declared },
                count: Count::One,
                group: self.group_for(&global.decorations),
                block: None,
                wrapper: None,
            };
            self.path = vec![Step::Name(holder.name)];
            let mut first_leaf = self.bindings.leaves.len() as u32;
            let mut data = (container.zip(loose.next_if(|&(next, _)| next == id)))
                .map(|(leaf, (_, field))| Data { leaf, field: Some(field) });
            let mut ty = global.ty;
            if global.decorations.has_no_descriptor() && !self.is_constant_buffer(ty) {
                data = Some(Data { leaf: first_leaf, field: None });
                first_leaf += 1;
                ty = self.constant_buffer(ty);
            }
            self.walk(ty, holder);
            self.bindings.roots.insert(id, Root { first_leaf, data });
        }
    }

    fn group_for(&mut self, decorations: &Decorations) -> usize {
        if let (None, Some(open)) = (decorations.binding, self.open) {
            return open;
        }
        self.groups.push(Group { explicit: decorations.binding, ..Group::default() });
        if self.entry_point.is_some() && decorations.binding.is_none() {
            self.open = Some(self.groups.len() - 1);
        }
        self.groups.len() - 1
    }

    fn is_loose(&mut self, id: GlobalId) -> bool {
        let global = &self.module.globals[id];
        !global.decorations.has_no_descriptor() && self.holds_data(global.ty)
    }

    fn holds_data(&mut self, ty: Ty) -> bool {
        let laid = self.layouts.lay_out(self.module, ty, Layout::Std430, None);
        !self.layouts.is_empty(laid)
    }

    fn is_constant_buffer(&self, ty: Ty) -> bool {
        matches!(
            self.module.terms[ty],
            Term::Resource(Resource::Buffer { kind: BufferKind::Constant, .. })
        )
    }

    fn constant_buffer(&mut self, contents: Ty) -> Ty {
        let layout = self.module.terms.intern(Term::Layout(LayoutRule::Default));
        let buffer = Resource::Buffer { kind: BufferKind::Constant, contents, layout };
        self.module.terms.intern(Term::Resource(buffer))
    }

    /// The buffer that holds the plain data of these parameters.
    fn container(&mut self, loose: &[GlobalId]) -> u32 {
        let fields: Vec<_> = (loose.iter().map(|&id| &self.module.globals[id]))
            .map(|global| Field {
                decorations: global.decorations.clone(),
                ..Field::new(global.symbol.name, global.symbol.span, global.ty)
            })
            .collect();
        let (name, role) = match self.entry_point {
            None => ("Globals", Role::LooseUniforms),
            Some(_) => ("Uniforms", Role::EntryUniforms),
        };
        let (name, span) = (self.session.names.intern(name), fields[0].span);
        let id = self
            .module
            .structs
            .push(Struct { fields, ..Struct::new(Symbol { name, mangled: name, span }) });
        let contents = self.module.terms.intern(Term::Struct(id, List::EMPTY));
        let ty = self.constant_buffer(contents);
        let stage = self.entry_point.map(|index| self.module.entry_points[index].stage);
        let shader_record =
            self.session.options.is_for_vulkan() && stage.is_some_and(|stage| stage.traces_rays());
        let decorations = &Decorations {
            push_constant: stage.is_some() && !shader_record,
            shader_record,
            ..Decorations::default()
        };
        let group = self.group_for(decorations);
        self.path.clear();
        let holder = Holder {
            name,
            span,
            decorations,
            role,
            count: Count::One,
            group,
            block: None,
            wrapper: None,
        };
        self.leaf(ty, holder, true);
        self.bindings.leaves.len() as u32 - 1
    }

    fn walk(&mut self, ty: Ty, holder: Holder) {
        if self.path.len() > limits::PARAMETER_DEPTH
            || self.bindings.leaves.len() > limits::RESOURCES
        {
            let message = "this parameter holds too many resources, or holds itself";
            if !self.session.has_errors() {
                self.session.report(Code::LimitExceeded, holder.span, message);
            }
            return;
        }
        match self.module.terms[ty] {
            Term::Resource(resource) => self.resource(ty, resource, holder),
            _ if !self.module.holds_resource(ty) => {}
            Term::Array(element, len) => self.array(element, Some(len), holder),
            Term::RuntimeArray(layer) if self.joins_layers(holder) => self.walk(layer, holder),
            Term::RuntimeArray(element) => self.array(element, None, holder),
            Term::Struct(id, _) => {
                let Struct { fields, has_base, .. } = self.module.structs[id].clone();
                let is_wrapper = self.module.has_tag(ty, StructTag::ResourceWrapper);
                for (index, field) in fields.iter().enumerate() {
                    let Field { name, span, ref decorations, .. } = *field;
                    let depth = self.path.len();
                    if index > 0 || !(is_wrapper || has_base) {
                        self.path.push(Step::Name(name));
                    }
                    let coherence = decorations.coherence.max(holder.decorations.coherence);
                    let decorations = &Decorations { coherence, ..decorations.clone() };
                    let inner = if is_wrapper {
                        let role = match field.tag {
                            Some(FieldTag::Counter) => Role::Counter,
                            Some(FieldTag::CombinedSampler) => Role::CombinedSampler,
                            Some(FieldTag::ArrayShape { axes }) => Role::ArrayShape { axes },
                            Some(FieldTag::Texels | FieldTag::Attachment | FieldTag::Layers)
                            | None => holder.role,
                        };
                        let outermost = holder.wrapper.map_or(ty, |(outer, _)| outer);
                        Holder {
                            role,
                            wrapper: (index == 0).then_some((outermost, field.tag)),
                            ..holder
                        }
                    } else {
                        Holder { name, span, decorations, ..holder }
                    };
                    self.walk(field.ty, inner);
                    self.path.truncate(depth);
                }
            }
            _ => {}
        }
    }

    /// Whether the layers of a multisampled texture are one resource, and not an array.
    fn joins_layers(&self, holder: Holder) -> bool {
        matches!(holder.wrapper, Some((_, Some(FieldTag::Layers))))
            && self.session.options.is_for_vulkan()
    }

    fn array(&mut self, element: Ty, len: Option<u32>, holder: Holder) {
        let count = match (holder.count, len) {
            (Count::One, Some(len)) => Count::Fixed(len),
            (Count::Fixed(outer), Some(len)) => Count::Fixed(outer.saturating_mul(len)),
            (Count::One, None) | (Count::Unbounded, Some(_)) => Count::Unbounded,
            (_, None) => {
                let message = "only the outermost array of resources may lack a length";
                self.session.report(Code::InvalidBinding, holder.span, message);
                return;
            }
        };
        self.path.push(Step::Index(len.unwrap_or(0)));
        self.walk(element, Holder { count, ..holder });
        self.path.pop();
    }

    fn resource(&mut self, ty: Ty, resource: Resource, mut holder: Holder) {
        let Resource::Buffer { kind, contents, .. } = resource else {
            return self.leaf(ty, holder, true);
        };
        if kind == BufferKind::ParameterBlock {
            if holder.count != Count::One {
                let message =
                    "an array cannot hold a `ParameterBlock`, since each takes a whole set";
                self.session.report(Code::Unsupported, holder.span, message);
            }
            let is_root = self.path.len() == 1;
            let explicit = if is_root { holder.decorations.binding } else { None };
            if let Some(explicit) = explicit.filter(|explicit| explicit.binding != 0) {
                let message = "a `ParameterBlock` takes a whole set, so its binding must be 0";
                self.session.report(Code::InvalidBinding, explicit.span, message);
            }
            holder.block = Some(self.bindings.blocks.len());
            holder.group = self.groups.len();
            self.groups.push(Group { explicit, block: holder.block, ..Group::default() });
            self.bindings.blocks.push(Block { leaf: self.bindings.leaves.len(), set: 0 });
        }
        if matches!(kind, BufferKind::Constant | BufferKind::ParameterBlock) {
            let holds_data = self.holds_data(contents);
            self.leaf(ty, holder, holds_data);
            let decorations = &Decorations {
                push_constant: false,
                shader_record: false,
                ..holder.decorations.clone()
            };
            self.walk(contents, Holder { decorations, ..holder });
        } else {
            if self.module.holds_resource(contents) {
                let name = self.module.display(&self.session.names, contents);
                let message =
                    format!("a storage buffer holds plain data, but `{name}` is or has a resource");
                self.session.report(Code::InvalidBufferContents, holder.span, message);
            } else if !has_bytes(self.module, contents)
                && !matches!(kind, BufferKind::ByteAddress { .. })
            {
                let name = self.module.display(&self.session.names, contents);
                let message = format!("a storage buffer holds plain data, and `{name}` is none");
                self.session.report(Code::InvalidBufferContents, holder.span, message);
            }
            self.leaf(ty, holder, true);
        }
    }

    fn leaf(&mut self, ty: Ty, holder: Holder, is_bound: bool) {
        let Term::Resource(mut resource) = self.module.terms[ty] else { return };
        if let Resource::Texture { shape, .. } = &mut resource
            && self.joins_layers(holder)
        {
            *shape = TextureShape::D2MultisampledArray;
        }
        let declared = holder
            .wrapper
            .filter(|_| self.session.options.is_for_vulkan())
            .map_or(ty, |(whole, _)| whole);
        let descriptor = descriptor_type(self.module, declared).unwrap_or(DescriptorType::Sampler);
        let group = &mut self.groups[holder.group];
        // The numbers count from the start of the group for now.
        let site = if !is_bound || holder.count == Count::Fixed(0) {
            Site::Nowhere
        } else if holder.role == Role::Heap {
            // It gets its place once it is known to be used.
            Site::Nowhere
        } else if holder.decorations.shader_record {
            Site::ShaderRecord
        } else if holder.decorations.push_constant {
            Site::PushConstant
        } else if holder.role == Role::CombinedSampler {
            Site::Extra { set: 0 }
        } else {
            group.len += 1;
            Site::Binding { set: 0, binding: group.len - 1 }
        };
        group.leaves.push(self.bindings.leaves.len());
        let mut decorations = holder.decorations.clone();
        if let Resource::Buffer { contents, .. } = resource {
            let inside = self.module.coherence_inside(contents);
            decorations.coherence = decorations.coherence.max(inside);
        }
        let leaf = Leaf {
            ty,
            resource,
            name: holder.name,
            span: holder.span,
            attributes: BindingAttributes::parse(self.session, self.module, &decorations),
            decorations,
            path: self.path.clone(),
            role: holder.role,
            holds_texels: matches!(holder.wrapper, Some((_, Some(FieldTag::Texels)))),
            descriptor,
            is_non_uniform: false,
            count: holder.count,
            site,
            block: holder.block,
            block_visibility: None,
            entry_point: self.entry_point,
            slots: Vec::new(),
        };
        if let Resource::Buffer { kind, .. } = resource {
            let laid = leaf.lay_out(self.session, self.module, self.layouts);
            let may_have_tail = !matches!(kind, BufferKind::Constant | BufferKind::ParameterBlock);
            self.layouts.check(self.session, self.module, laid, may_have_tail, holder.span);
        }
        self.bindings.leaves.push(leaf);
    }
}

/// Whether the type has a layout, if only that of an empty struct.
fn has_bytes(module: &Module, ty: Ty) -> bool {
    match module.terms[ty] {
        Term::Array(element, _) | Term::RuntimeArray(element) | Term::Atomic(element) => {
            has_bytes(module, element)
        }
        term => {
            matches!(term, Term::Scalar(_) | Term::Vector(..) | Term::Matrix(..) | Term::Struct(..))
        }
    }
}
