//! Bindings that are checked once, and kept for many draws.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::{DrawBindings, Program};
use crate::gpu::Error;
use crate::gpu::bind::{Arguments, Calls, Group, Sink};
use crate::sealed::Seal;

/// The bindings of a draw with their bind groups, from
/// [`RenderPipeline::prepare`](super::RenderPipeline::prepare). Clones share them.
///
/// It borrows nothing, so it can be stored with an object. It keeps its resources alive and sees
/// later writes to them, while its plain values stay as they were. It serves every pipeline of the
/// same shaders and permutation.
pub struct PreparedBindings<V, F> {
    shared: Arc<(Calls, Vec<Group>)>,
    shaders: PhantomData<fn() -> (V, F)>,
}

impl<V, F> PreparedBindings<V, F> {
    pub(super) fn new<Form>(
        Program { ctx, plan, layout, .. }: &Program,
        bindings: &impl DrawBindings<V, F, Form>,
    ) -> Result<Self, Error> {
        let mut arguments = Arguments::collect(&plan.tables, |sink| bindings.bind(sink))?;
        layout.place_blocks(&mut arguments);
        let groups = layout.groups_for(ctx, &mut arguments, None, &[])?;
        let mut calls = Calls::new(&plan.tables);
        bindings.bind(&mut calls);
        Ok(Self { shared: Arc::new((calls, groups)), shaders: PhantomData })
    }
}

pub enum Prepared {}

#[diagnostic::do_not_recommend]
impl<V, F> DrawBindings<V, F, Prepared> for PreparedBindings<V, F> {
    const SEAL: Seal = Seal;

    #[inline]
    fn bind<'a>(&'a self, sink: &mut impl Sink<'a>) {
        self.shared.0.repeat(sink);
    }

    #[inline]
    fn kept_groups(&self) -> &[Group] {
        &self.shared.1
    }
}

impl<V, F> Clone for PreparedBindings<V, F> {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), shaders: PhantomData }
    }
}

impl<V, F> fmt::Debug for PreparedBindings<V, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreparedBindings").finish_non_exhaustive()
    }
}
