//! The slots of the Vulkan profile: one for each resource as it is declared, under slangc's number.

use super::heap::place_heaps;
use super::infer::buffer_kind;
use super::texel::{default_format, texel_scalar};
use super::{Bindings, ImageFormatChoice, Leaf, Site, Slot, Usage, array_of};
use crate::base::Scalar;
use crate::base::diagnostic::Code;
use crate::base::reflect::{Access, BindingKind, DescriptorType, Role, SampleType, SamplerKind};
use crate::base::session::Session;
use crate::interface::attributes::FILTERABLE;
use crate::ir::layout::Layouts;
use crate::ir::{
    AddressSpace, BufferKind, DeclaredFormat, FieldTag, Global, Module, Resource, SlotId, Storage,
    Symbol, Term, TextureClass, Ty,
};

/// The type of descriptor for a resource, or for one of the library's structs around a resource.
pub(crate) fn descriptor_type(module: &Module, ty: Ty) -> Option<DescriptorType> {
    use DescriptorType::*;
    let fields = module.fields(ty);
    let has = |tag| fields.iter().any(|field| field.tag == Some(tag));
    Some(match module.terms[ty] {
        Term::Resource(Resource::Buffer {
            kind: BufferKind::Constant | BufferKind::ParameterBlock,
            ..
        }) => UniformBuffer,
        Term::Resource(Resource::Buffer { .. }) => StorageBuffer,
        Term::Resource(Resource::Texture {
            class: TextureClass::Sampled | TextureClass::Depth,
            ..
        }) => SampledImage,
        Term::Resource(Resource::Texture { .. }) => StorageImage,
        Term::Resource(Resource::Sampler { .. }) => Sampler,
        Term::Resource(Resource::AccelerationStructure) => AccelerationStructure,
        Term::RuntimeArray(element) => descriptor_type(module, element)?,
        _ if has(FieldTag::CombinedSampler) => CombinedImageSampler,
        _ if has(FieldTag::Attachment) => InputAttachment,
        _ if has(FieldTag::Texels) => match module.terms[fields[0].ty] {
            Term::Resource(Resource::Buffer { kind, .. }) if kind.is_writable() => {
                StorageTexelBuffer
            }
            _ => UniformTexelBuffer,
        },
        _ => descriptor_type(module, fields.first()?.ty)?,
    })
}

pub(super) fn make_slots(
    session: &mut Session,
    module: &mut Module,
    layouts: &mut Layouts,
    bindings: &mut Bindings,
    usages: &[Usage],
) {
    place_heaps(session, module, bindings, |leaf| !usages[leaf].entry_points.is_empty());
    let Bindings { leaves, slots, .. } = bindings;
    for (index, usage) in usages.iter().enumerate() {
        if leaves[index].role == Role::CombinedSampler {
            leaves[index].slots = leaves[index - 1].slots.clone();
            continue;
        }
        let leaf = &mut leaves[index];
        let (mut contents, mut format) = (None, ImageFormatChoice::Unknown);
        let kind = match leaf.resource {
            Resource::Buffer { kind, contents: element, .. } => {
                let laid = *contents.insert(leaf.lay_out(session, module, layouts));
                if leaf.descriptor == DescriptorType::StorageTexelBuffer {
                    format = format_of(session, module, leaf, element, usage);
                }
                buffer_kind(layouts, kind, laid)
            }
            Resource::Texture { element, .. } => {
                if leaf.descriptor == DescriptorType::StorageImage {
                    format = format_of(session, module, leaf, element, usage);
                }
                texture_kind(session, module, leaf, format)
            }
            Resource::AccelerationStructure => BindingKind::AccelerationStructure,
            Resource::Sampler { comparison: true } => BindingKind::Sampler(SamplerKind::Comparison),
            _ => BindingKind::Sampler(SamplerKind::Filtering),
        };
        let space = match (leaf.descriptor, leaf.site) {
            (_, Site::PushConstant) => AddressSpace::PushConstant,
            (_, Site::ShaderRecord) => AddressSpace::ShaderRecord,
            (DescriptorType::UniformBuffer, _) => AddressSpace::Uniform,
            (DescriptorType::StorageBuffer, _) => AddressSpace::Storage,
            _ => AddressSpace::Handle,
        };
        let one = match contents {
            Some(contents) => layouts[contents].ty,
            None => module.terms.intern(Term::Resource(Resource::Bound)),
        };
        let (ty, path) = (array_of(module, one, leaf.count), leaf.path_to(session, None).join("_"));
        let name = if path.is_empty() { leaf.name } else { session.names.intern(&path) };
        let symbol = Symbol { name, mangled: name, span: leaf.span };
        let storage = Storage::Bound(SlotId(slots.len() as u32), space);
        leaf.slots.push(slots.push(Slot {
            leaf: index,
            element: None,
            site: leaf.site,
            count: leaf.count,
            kind,
            contents,
            global: module.globals.push(Global::new(symbol, ty, storage)),
            descriptor: leaf.descriptor,
            format,
            layout: contents.map(|contents| layouts[contents].layout),
            is_mutable: false,
        }));
    }
    for id in slots.handles() {
        let Slot { leaf, site, descriptor, .. } = slots[id];
        slots[id].is_mutable = leaves[leaf].decorations.heap.is_some()
            && slots.values().any(|other| other.site == site && other.descriptor != descriptor);
    }
}

fn texture_kind(
    session: &mut Session,
    module: &Module,
    leaf: &Leaf,
    format: ImageFormatChoice,
) -> BindingKind {
    let Resource::Texture { shape, class, element } = leaf.resource else {
        unreachable!("the leaf is a texture")
    };
    let scalar = match module.terms[element] {
        Term::Scalar(scalar) | Term::Vector(scalar, _)
            if !matches!(scalar, Scalar::Bool | Scalar::F64) =>
        {
            scalar
        }
        _ => {
            let ty = module.display(&session.names, element);
            let message =
                format!("a texel is one to four integers, `half`s or `float`s, not `{ty}`");
            session.report(Code::InvalidType, leaf.span, message);
            Scalar::F32
        }
    };
    let (dimension, multisampled) = (shape.dimension(), shape.is_multisampled());
    let sample_type = match (class, scalar.channel()) {
        (TextureClass::ReadWrite | TextureClass::WriteOnly, _) => {
            let is_write_only = class == TextureClass::WriteOnly;
            let access = leaf.decorations.access.unwrap_or(if is_write_only {
                Access::Write
            } else {
                Access::ReadWrite
            });
            let format = match format {
                ImageFormatChoice::Known(format) => format,
                _ => default_format(module, leaf, element),
            };
            return BindingKind::StorageTexture { dimension, format, access };
        }
        (TextureClass::Depth, _) => SampleType::Depth,
        (_, Scalar::I32) => SampleType::Sint,
        (_, Scalar::U32) => SampleType::Uint,
        _ => FILTERABLE,
    };
    BindingKind::Texture { dimension, sample_type, multisampled }
}

/// As in slangc, plain `float`s and three channels fit any format, and other types name theirs.
fn format_of(
    session: &mut Session,
    module: &Module,
    leaf: &Leaf,
    element: Ty,
    usage: &Usage,
) -> ImageFormatChoice {
    let scalar = module.terms.scalar_of(element).unwrap_or(Scalar::F32);
    let channels = module.terms.element_count(element).unwrap_or(1);
    let Some((declared, span)) = leaf.decorations.format else {
        let is_plain = scalar == Scalar::F32 && leaf.decorations.normalized.is_none();
        return match channels {
            1 if scalar.size() == 8 => ImageFormatChoice::Wide,
            _ if channels == 3 || scalar.size() == 8 => ImageFormatChoice::Unknown,
            _ if is_plain && usage.updated_atomically.is_none() => ImageFormatChoice::Unknown,
            _ => ImageFormatChoice::Known(default_format(module, leaf, element)),
        };
    };
    let read_as = match declared {
        DeclaredFormat::Unspecified => return ImageFormatChoice::Unknown,
        DeclaredFormat::Known(format)
            if scalar.size() < 8 && texel_scalar(format) == scalar.channel() =>
        {
            return ImageFormatChoice::Known(format);
        }
        DeclaredFormat::R64Uint | DeclaredFormat::R64Sint if scalar.size() == 8 => {
            return ImageFormatChoice::Wide;
        }
        DeclaredFormat::Known(format) => Some(texel_scalar(format)),
        DeclaredFormat::R64Uint => Some(Scalar::U64),
        DeclaredFormat::R64Sint => Some(Scalar::I64),
        _ => None,
    };
    let name = declared.name(&session.names);
    let message = match read_as {
        Some(read_as) => format!(
            "texels of the format `{name}` are read as `{}`, not `{}`",
            read_as.name(),
            scalar.name()
        ),
        None => format!("SPIR-V has no image format `{name}`"),
    };
    session.report(Code::InvalidBinding, span, message);
    ImageFormatChoice::Unknown
}
