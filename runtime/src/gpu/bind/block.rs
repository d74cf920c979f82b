//! Parameter blocks: bind groups that are built once and shared between pipelines.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::Arguments;
use super::arguments::Resource;
use super::cache::unique_id;
use super::group::{GroupLayout, Memory, Use};
use crate::__private::Generated;
use crate::gpu::backend::BackendData;
use crate::gpu::error::Named;
use crate::gpu::texture::View;
use crate::gpu::{Context, Error};
use crate::table::Binding;

/// A `ParameterBlock` as a type: the `Layout` of its generated module.
pub trait BlockLayout: Generated + 'static {
    /// The block's name in the shader.
    const NAME: &'static str;
    /// The index of the block's bind group.
    const GROUP: u32;
    /// All of the block's members, whether or not an entry point uses them.
    const BINDINGS: &'static [Binding];
}

/// A generated struct that names the resources of a block.
pub trait Members {
    /// The block that takes these resources.
    type Layout: BlockLayout;

    /// Lists the resources.
    fn bind<'a>(&'a self, arguments: &mut Arguments<'a>);
}

/// The resources of a `ParameterBlock` as one bind group, for every pipeline that uses the block.
///
/// It keeps its resources alive, and sees later writes to them. Clones share the group.
pub struct Block<L> {
    built: Arc<BuiltBlock>,
    layout: PhantomData<fn() -> L>,
}

pub(crate) struct BuiltBlock {
    pub id: u64,
    pub ctx: Context,
    pub what: Named<'static>,
    pub raw: wgpu::BindGroup,
    held: Vec<(Binding, Held)>,

    pub backend_data: BackendData,
}

enum Held {
    Buffer { raw: wgpu::Buffer, padding: u32 },
    Texture(View),
}

impl<L: BlockLayout> Block<L> {
    /// Builds the group from the `Members` of the block's generated module.
    pub fn new(ctx: &Context, members: &impl Members<Layout = L>) -> Result<Self, Error> {
        let layout = GroupLayout::new(ctx, L::GROUP, L::BINDINGS.to_vec())?;
        let mut arguments = Arguments::default();
        members.bind(&mut arguments);
        arguments.resources.sort_by_key(|argument| argument.slot);

        let mut held = Vec::new();
        for (binding, arguments) in layout.pair(&arguments.resources) {
            for argument in arguments {
                let resource = match argument.resource {
                    Resource::Buffer(region) => {
                        Held::Buffer { raw: region.raw().clone(), padding: region.padding() }
                    }
                    Resource::Texture(view) => Held::Texture(view.clone()),
                    Resource::Value(_) | Resource::Sampler(_) | Resource::Scene(_) => continue,
                };
                held.push((*binding, resource));
            }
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

    fn build(ctx: &Context, raw: wgpu::BindGroup, held: Vec<(Binding, Held)>) -> BuiltBlock {
        BuiltBlock {
            id: unique_id(),
            ctx: ctx.clone(),
            what: Named("block", Some(L::NAME)),
            raw,
            held,
            backend_data: None,
        }
    }
}

impl<L> Block<L> {
    pub(super) fn built(&self) -> &BuiltBlock {
        &self.built
    }
}

impl BuiltBlock {
    /// The bytes that only fill the last word of a member's buffer. A group from wgpu has none,
    /// since it binds whole words.
    pub(super) fn padding(&self, binding: u32) -> u32 {
        match self.held.iter().find(|(member, _)| member.binding == binding) {
            Some(&(_, Held::Buffer { padding, .. })) => padding,
            _ => 0,
        }
    }

    pub(super) fn uses(&self) -> impl Iterator<Item = Use<'_>> {
        self.held.iter().map(|(binding, held)| {
            let memory = match held {
                Held::Buffer { raw, .. } => Memory::Buffer(raw),
                Held::Texture(view) => Memory::Texture(view),
            };
            Use { what: binding.named(), memory, writes: binding.kind.is_writable() }
        })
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
