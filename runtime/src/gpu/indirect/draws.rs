//! The checks of indirect mesh draws, which must wait, since no kernel can run in a render pass.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, Weak};

use super::IndirectCheck;
use crate::gpu::Context;
use crate::sync::lock;

thread_local! {
    /// A draw is given only wgpu's pass, which does not tell whose it is.
    static OPEN_PASS: RefCell<Weak<PassDraws>> = const { RefCell::new(Weak::new()) };
}

/// The requests of the draws in a batch's render pass, which the batch records right after it.
pub(crate) struct PassDraws {
    ctx: Context,
    requests: Mutex<Vec<wgpu::BindGroup>>,
}

impl PassDraws {
    /// Collects this thread's draws until it is dropped. `None` if the device can have none.
    pub fn open(ctx: &Context) -> Option<Arc<Self>> {
        if !ctx.features().contains(wgpu::Features::EXPERIMENTAL_MESH_SHADER) {
            return None;
        }
        let draws = Arc::new(Self { ctx: ctx.clone(), requests: Mutex::default() });
        OPEN_PASS.set(Arc::downgrade(&draws));
        Some(draws)
    }

    pub fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        if let Some(check) = self.ctx.existing_indirect_check() {
            check.record_all(encoder, &lock(&self.requests));
        }
    }
}

impl IndirectCheck {
    /// A request keeps its buffer alive, and a program that only draws never reads.
    const MOST_WAITING: usize = 256;

    /// Runs a draw's request after its pass if that is a batch's, or else with the next read.
    pub fn defer(&self, ctx: &Context, request: wgpu::BindGroup) {
        let open = OPEN_PASS.with_borrow(Weak::upgrade);
        if let Some(draws) = open.filter(|draws| draws.ctx.is(ctx)) {
            return lock(&draws.requests).push(request);
        }
        let mut waiting = lock(&self.waiting);
        if !waiting.contains(&request) {
            if waiting.len() == Self::MOST_WAITING {
                waiting.remove(0);
            }
            waiting.push(request);
        }
    }

    pub(super) fn record_all(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        requests: &[wgpu::BindGroup],
    ) {
        if requests.is_empty() {
            return;
        }
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for request in requests {
            self.record(&mut pass, request);
        }
    }
}
