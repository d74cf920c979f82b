//! Parameter blocks: bind groups that are built once and shared between pipelines.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::Arguments;
use super::arguments::{Argument, Resource, Slot};
use super::cache::unique_id;
use super::group::{GroupLayout, Use};
use super::sink::Sink;
use crate::gpu::backend::BackendData;
use crate::gpu::buffer::Region;
use crate::gpu::error::Named;
use crate::gpu::sampler::SamplerHandle;
use crate::gpu::texture::View;
use crate::gpu::{AccelerationStructure, Context, Error};
use crate::sealed::Generated;
use crate::table::Binding;

/// A `ParameterBlock` as a type: the `Layout` of its generated module.
pub trait BlockLayout: Generated + 'static {
    /// The block's name in the shader.
    const NAME: &'static str;
    /// The index of the block's bind group.
    const GROUP: u32;
    /// All of the block's members, whether or not an entry point uses them.
    const BINDINGS: &'static [Binding];
    #[doc(hidden)]
    const ID: u64;
}

/// A generated struct that names the resources of a block.
pub trait Members: Generated {
    /// The block that takes these resources.
    type Layout: BlockLayout;

    /// Lists the resources.
    fn bind<'a>(&'a self, sink: &mut impl Sink<'a>);
}

/// The resources of a `ParameterBlock` as one bind group, for every pipeline that uses the block.
///
/// It keeps its resources alive, and sees later writes to them. Clones share the group.
pub struct Block<L> {
    built: Arc<BuiltBlock>,
    layout: PhantomData<fn() -> L>,
}

pub struct BuiltBlock {
    pub(crate) id: u64,
    /// The id of the block in the shader, which all of its groups share.
    pub(crate) layout_id: u64,
    pub(crate) ctx: Context,
    pub(crate) what: Named<'static>,
    pub(crate) raw: wgpu::BindGroup,
    /// This is empty for a group that the application has made.
    members: Vec<Member>,
    pub(crate) backend_data: BackendData,
}

/// One resource of a block.
struct Member {
    binding: Binding,
    /// The index within an array of resources.
    element: usize,
    held: Held,
}

/// A resource that is owned.
pub(super) enum Held {
    Buffer(Region),
    Texture(View),
    Sampler(Arc<SamplerHandle>),
    Scene(AccelerationStructure),
}

impl Held {
    pub fn new(resource: &Resource<'_>) -> Self {
        match *resource {
            Resource::Buffer(region) => Self::Buffer(region.clone()),
            Resource::Texture(view) => Self::Texture(view.clone()),
            Resource::Sampler(sampler) => Self::Sampler(sampler.clone()),
            Resource::Scene(scene) => Self::Scene(scene.clone()),
            Resource::Values { .. } => unreachable!("only a layout makes values a resource"),
        }
    }

    #[inline]
    pub fn resource(&self) -> Resource<'_> {
        match self {
            Self::Buffer(region) => Resource::Buffer(region),
            Self::Texture(view) => Resource::Texture(view),
            Self::Sampler(sampler) => Resource::Sampler(sampler),
            Self::Scene(scene) => Resource::Scene(scene),
        }
    }
}

impl<L: BlockLayout> Block<L> {
    /// Builds the group from the `Members` of the block's generated module.
    pub fn new(ctx: &Context, members: &impl Members<Layout = L>) -> Result<Self, Error> {
        let layout = GroupLayout::new(ctx, L::GROUP, L::BINDINGS.to_vec(), Vec::new(), None)?;
        let mut arguments = Arguments::collect(&[], |arguments| members.bind(arguments))?;
        arguments.resources.sort_by_key(|argument| argument.slot);

        let mut held = Vec::new();
        for (&binding, arguments) in layout.pair(&arguments.resources) {
            held.extend(arguments.iter().map(|Argument { slot, resource }| Member {
                binding,
                element: slot.element,
                held: Held::new(resource),
            }));
        }
        let built = Self::build(ctx, layout.create(ctx, &arguments.resources)?, held);
        let built = BuiltBlock { backend_data: ctx.backend().keep_block(&arguments)?, ..built };
        Ok(Self { built: Arc::new(built), layout: PhantomData })
    }

    /// Wraps a bind group whose layout has the entries of [`BlockLayout::BINDINGS`].
    pub fn from_wgpu(ctx: &Context, group: wgpu::BindGroup) -> Self {
        Self { built: Arc::new(Self::build(ctx, group, Vec::new())), layout: PhantomData }
    }

    /// The wgpu bind group.
    pub fn raw(&self) -> &wgpu::BindGroup {
        &self.built.raw
    }

    fn build(ctx: &Context, raw: wgpu::BindGroup, members: Vec<Member>) -> BuiltBlock {
        BuiltBlock {
            id: unique_id(),
            layout_id: L::ID,
            ctx: ctx.clone(),
            what: Named("block", Some(L::NAME)),
            raw,
            members,
            backend_data: None,
        }
    }
}

impl<L> Block<L> {
    #[inline(always)]
    pub(super) fn built(&self) -> &Arc<BuiltBlock> {
        &self.built
    }
}

impl BuiltBlock {
    /// The [padding](Region::padding) of a member's buffer. A group from wgpu has none,
    /// since it binds whole words.
    pub(super) fn padding(&self, binding: u32) -> u32 {
        match self.members.iter().find(|member| member.binding.binding == binding) {
            Some(Member { held: Held::Buffer(region), .. }) => region.padding(),
            _ => 0,
        }
    }

    pub(super) fn uses(&self) -> impl Iterator<Item = Use<'_>> {
        self.members.iter().filter_map(|member| Use::of(&member.binding, &member.held.resource()))
    }

    /// The members as arguments in this set, for a group that holds more than the block.
    pub(super) fn arguments(&self, set: u32) -> Result<Vec<Argument<'_>>, Error> {
        if self.members.is_empty() {
            let problem = "wraps a wgpu group, which has no room for the shader's `uniform`s, and \
                           the device has no further group for them";
            return Err(Error::incompatible(self.what, problem));
        }
        let arguments = self.members.iter().map(|Member { binding, element, held }| Argument {
            slot: Slot { set, binding: binding.binding, element: *element },
            resource: held.resource(),
        });
        Ok(arguments.collect())
    }
}

impl<L> Clone for Block<L> {
    fn clone(&self) -> Self {
        Self { built: self.built.clone(), layout: PhantomData }
    }
}

impl<L: BlockLayout> fmt::Debug for Block<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Block").field("name", &L::NAME).finish_non_exhaustive()
    }
}
