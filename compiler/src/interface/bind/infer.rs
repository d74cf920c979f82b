//! The wgpu type of each binding, from its declaration, its uses and its attributes.

use super::size::{structured_size, uniform_size, whole_size};
use super::texel::{check_unconverted, format_of};
use super::{Leaf, Site};
use crate::base::Scalar;
use crate::base::diagnostic::Code;
use crate::base::options::{BufferLayout, Options};
use crate::base::reflect::{
    Access, BindingKind, Dimension, Layout, Role, SampleType, SamplerKind, StorageFormat,
};
use crate::base::session::Session;
use crate::base::source::Span;
use crate::interface::attributes::{FILTERABLE, UNFILTERABLE};
use crate::ir::layout::{LaidId, Layouts};
use crate::ir::{
    BufferKind, ExtendedTextureOp, Module, Resource, SampleOp, Term, TexelOp, TextureClass,
    TextureOp, TextureShape, Ty,
};

/// What the module does with a leaf, and where it first does so.
#[derive(Clone, Default)]
pub(crate) struct Usage {
    pub sampled: Option<Span>,
    pub compared: Option<Span>,
    pub fetched: Option<Span>,
    pub written: Option<Span>,
    pub updated_atomically: Option<Span>,
    /// For a texture, the samplers that sample it; for a sampler, those textures.
    pub partners: Vec<usize>,
    pub entry_points: Vec<usize>,
}

impl Usage {
    pub fn note(&mut self, access: TextureOp, span: Span, partners: &[u32]) {
        use SampleOp::{
            Bias, Compare, CompareLevel, Gather, GatherCompare, Gradient, Implicit, Level,
        };
        let first = match access {
            TextureOp::Sample(Implicit | Bias | Level | Gradient | Gather) => &mut self.sampled,
            TextureOp::Sample(Compare | CompareLevel | GatherCompare) => &mut self.compared,
            TextureOp::Texel(TexelOp::Load) => &mut self.fetched,
            TextureOp::Texel(TexelOp::Store) => &mut self.written,
            TextureOp::Atomic(_) => &mut self.updated_atomically,
            TextureOp::Extended(ExtendedTextureOp::Update) => &mut self.updated_atomically,
            TextureOp::Query(_) | TextureOp::Extended(_) => return,
        };
        first.get_or_insert(span);
        for &partner in partners {
            if !self.partners.contains(&(partner as usize)) {
                self.partners.push(partner as usize);
            }
        }
    }
}

impl Leaf {
    /// What `Op::Contents` of this buffer points to, under its layout.
    pub fn lay_out(&self, session: &Session, module: &mut Module, layouts: &mut Layouts) -> LaidId {
        let Resource::Buffer { kind, contents, layout } = self.resource else {
            unreachable!("the leaf is a buffer");
        };
        // As in slangc, a declared shader record is laid out like any constant buffer.
        let is_packed = self.site == Site::PushConstant
            || self.site == Site::ShaderRecord && self.role == Role::EntryUniforms;
        let default = default_layout(&session.options, kind, is_packed);
        let layout = match module.terms[layout] {
            Term::Layout(rule) => rule.or(default),
            _ => default,
        };
        let ty = match kind {
            BufferKind::Structured { .. } => module.terms.intern(Term::RuntimeArray(contents)),
            BufferKind::ByteAddress { .. } => module.terms.intern(Term::RuntimeArray(Ty::UINT)),
            _ => contents,
        };
        layouts.lay_out_declared(module, ty, layout, &self.decorations)
    }
}

/// The layout of a buffer whose type names none. `is_packed` is for constants that are laid out as
/// push constants are.
pub(crate) fn default_layout(options: &Options, kind: BufferKind, is_packed: bool) -> Layout {
    let is_constant = matches!(kind, BufferKind::Constant | BufferKind::ParameterBlock);
    match options.buffer_layout {
        _ if options.scalar_layout => Layout::Scalar,
        BufferLayout::C => Layout::C,
        BufferLayout::Direct3d if is_constant => Layout::Direct3d,
        BufferLayout::Direct3d => Layout::Scalar,
        _ if is_constant && !is_packed => Layout::Std140,
        _ => Layout::Std430,
    }
}

/// The layout of what is loaded from a byte-address buffer.
pub(crate) fn byte_layout(options: &Options) -> Layout {
    match options.buffer_layout {
        BufferLayout::OpenGl => Layout::Std430,
        BufferLayout::C => Layout::C,
        _ => Layout::Scalar,
    }
}

pub(super) fn buffer_kind(layouts: &Layouts, kind: BufferKind, contents: LaidId) -> BindingKind {
    match kind {
        BufferKind::Constant | BufferKind::ParameterBlock => {
            BindingKind::Uniform { size: uniform_size(layouts, contents) }
        }
        BufferKind::Storage { writable } => {
            BindingKind::Storage { min_size: whole_size(layouts, contents), writable }
        }
        BufferKind::Structured { writable } | BufferKind::ByteAddress { writable } => {
            BindingKind::Storage { min_size: structured_size(layouts, contents), writable }
        }
    }
}

pub(super) struct Inference<'a> {
    pub session: &'a mut Session,
    pub module: &'a mut Module,
    pub layouts: &'a mut Layouts,
    pub leaves: &'a [Leaf],
    pub usages: &'a [Usage],
}

impl Inference<'_> {
    /// The kind of a leaf, and for a buffer, what it holds.
    pub fn kind(&mut self, index: usize) -> (BindingKind, Option<LaidId>) {
        let leaf = &self.leaves[index];
        let kind = match leaf.resource {
            Resource::Buffer { kind, contents: element, .. } => {
                if leaf.holds_texels && self.is_used(index) {
                    check_unconverted(self.session, self.module, leaf, element);
                }
                let contents = leaf.lay_out(self.session, self.module, self.layouts);
                let kind = buffer_kind(self.layouts, kind, contents);
                return (kind, Some(contents));
            }
            Resource::Texture { shape, class, element } => {
                self.texture(index, shape, class, element)
            }
            Resource::AccelerationStructure => BindingKind::AccelerationStructure,
            _ => BindingKind::Sampler(self.sampler(index)),
        };
        (kind, None)
    }

    fn is_used(&self, index: usize) -> bool {
        !self.usages[index].entry_points.is_empty()
    }

    fn texture(
        &mut self,
        index: usize,
        shape: TextureShape,
        class: TextureClass,
        element: Ty,
    ) -> BindingKind {
        let leaf = &self.leaves[index];
        let scalar = match self.module.terms[element] {
            Term::Scalar(scalar) | Term::Vector(scalar, _) if scalar != Scalar::Bool => {
                Some(scalar)
            }
            _ => None,
        };
        // Slang has 64-bit texels, so only their use is a mistake.
        if scalar.is_none_or(|scalar| scalar.size() > 4 && self.is_used(index)) {
            let ty = self.module.display(&self.session.names, element);
            let message = format!("a texel is one to four numbers of up to 32 bits, not `{ty}`");
            self.session.report(Code::InvalidType, leaf.span, message);
            return BindingKind::Sampler(SamplerKind::Filtering);
        }
        let dimension = shape.dimension();
        if let TextureClass::Sampled | TextureClass::Depth = class {
            let multisampled = shape == TextureShape::D2Multisampled;
            let sample_type = self.sample_type(index, shape);
            // wgpu has no 1D depth textures, so it is a 2D one that is one texel high.
            let is_raised = dimension == Dimension::D1 && sample_type == SampleType::Depth;
            let dimension = if is_raised { Dimension::D2 } else { dimension };
            return BindingKind::Texture { dimension, sample_type, multisampled };
        }
        let is_used = self.is_used(index);
        let format = format_of(self.session, self.module, leaf, element, is_used);
        if !matches!(format, StorageFormat::R32Uint | StorageFormat::R32Sint)
            || !matches!(element, Ty::INT | Ty::UINT)
        {
            let what = "changed atomically, which needs one `int` or `uint` for each texel";
            self.refuse(index, self.usages[index].updated_atomically, what);
        }
        BindingKind::StorageTexture { dimension, format, access: self.access(index) }
    }

    /// What the type or an attribute says of a texture.
    fn declared_sample_type(&mut self, index: usize) -> Option<SampleType> {
        let leaf = &self.leaves[index];
        let Resource::Texture { class, element, .. } = leaf.resource else { return None };
        let chosen = leaf.attributes.sample_type.get(self.session);
        let fixed = match self.module.terms.scalar_of(element)?.channel() {
            Scalar::I32 => SampleType::Sint,
            Scalar::U32 => SampleType::Uint,
            _ if class == TextureClass::Depth => SampleType::Depth,
            _ => return chosen,
        };
        if chosen.is_some_and(|chosen| chosen != fixed) {
            let message = "`wgpu::sample_type` is for float textures; this one's type decides";
            self.session.report(Code::InvalidAttribute, leaf.span, message);
        }
        Some(fixed)
    }

    fn sample_type(&mut self, index: usize, shape: TextureShape) -> SampleType {
        let (leaf, usage) = (&self.leaves[index], &self.usages[index]);
        let sample_type = match self.declared_sample_type(index) {
            Some(declared) => declared,
            None if usage.compared.is_some() => SampleType::Depth,
            None if shape == TextureShape::D2Multisampled => UNFILTERABLE,
            None if usage.entry_points.is_empty() => FILTERABLE,
            None => SampleType::Float {
                filterable: usage
                    .partners
                    .iter()
                    .any(|&partner| self.sampler(partner) == SamplerKind::Filtering),
            },
        };
        if sample_type != SampleType::Depth {
            self.refuse(index, usage.compared, "compared with, which needs a depth texture");
        }
        let message = match (sample_type, shape) {
            (SampleType::Depth, TextureShape::D3) => "wgpu has no 3D depth textures",
            (FILTERABLE, TextureShape::D2Multisampled) => {
                "a multisampled texture is not filterable"
            }
            _ => return sample_type,
        };
        self.session.report(Code::InvalidTextureUse, usage.compared.unwrap_or(leaf.span), message);
        sample_type
    }

    fn sampler(&mut self, index: usize) -> SamplerKind {
        let (leaf, usage) = (&self.leaves[index], &self.usages[index]);
        if leaf.resource == (Resource::Sampler { comparison: true }) || usage.compared.is_some() {
            self.refuse(
                index,
                usage.sampled,
                "used without a comparison, but is a comparison sampler",
            );
            return SamplerKind::Comparison;
        }
        let must_not_filter = usage.partners.iter().any(|&texture| {
            matches!(
                self.declared_sample_type(texture),
                Some(UNFILTERABLE | SampleType::Sint | SampleType::Uint)
            )
        });
        match leaf.attributes.sampler.get(self.session) {
            Some(SamplerKind::Filtering) if must_not_filter => {
                self.refuse(index, usage.sampled, "used with a texture that cannot be filtered");
                SamplerKind::Filtering
            }
            Some(kind) => kind,
            None if must_not_filter => SamplerKind::NonFiltering,
            None => SamplerKind::Filtering,
        }
    }

    fn access(&mut self, index: usize) -> Access {
        let (leaf, usage) = (&self.leaves[index], &self.usages[index]);
        let declared = leaf.attributes.access.get(self.session);
        match (declared, usage.fetched, usage.written) {
            (None, ..) if usage.updated_atomically.is_some() => return Access::Atomic,
            _ if usage.updated_atomically.is_some() => {
                let what = "changed atomically, which `wgpu::access` cannot allow; leave that out";
                self.refuse(index, usage.updated_atomically, what)
            }
            (Some(Access::Read), _, written) => {
                self.refuse(index, written, "written, but is read-only")
            }
            (Some(Access::Write), read, _) => self.refuse(index, read, "read, but is write-only"),
            (None, Some(_), Some(_)) => return Access::ReadWrite,
            (None, Some(_), None) => return Access::Read,
            _ => {}
        }
        declared.unwrap_or(Access::Write)
    }

    fn refuse(&mut self, index: usize, at: Option<Span>, what: &str) {
        let (leaf, Some(span)) = (&self.leaves[index], at) else { return };
        let message = format!("`{}` is {what}", &self.session.names[leaf.name]);
        self.session
            .report(Code::InvalidTextureUse, span, message)
            .related(leaf.span, "declared here");
    }
}
