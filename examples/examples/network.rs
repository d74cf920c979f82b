//! Trains a tiny neural network to paint a picture, and writes `network.png`.

use inslang::Context;
use inslang_examples::{Progress, Result};

inslang::shader! {
    #[file = "shaders/network.slang"] mod net;
}

fn train(steps: usize) -> Result<Progress> {
    let ctx = Context::new()?;
    let (count, side) = (net::WEIGHTS as usize, net::PIXELS.isqrt());
    let all = net::Bindings {
        weights_values: &ctx.buffer_zeroed(count)?,
        weights_gradients: &ctx.buffer_zeroed(count)?,
        moments: &ctx.buffer_zeroed(count)?,
        loss: &ctx.buffer_zeroed(1)?,
        pictures: &ctx.buffer_zeroed(2 * net::PIXELS as usize)?,
        states: &ctx.buffer_zeroed(net::BATCH as usize)?,
    };
    let threads = net::WEIGHTS.max(net::BATCH);
    net::initialize::pipeline(&ctx)?.dispatch_threads(&all, [threads, 1, 1])?;

    let mut progress = Progress::default();
    for _ in 0..steps {
        let mut batch = ctx.batch();
        batch.clear(all.loss)?;
        batch.dispatch_threads(&net::backward::pipeline(&ctx)?, &all, [net::BATCH, 1, 1])?;
        batch.dispatch_threads(&net::update::pipeline(&ctx)?, &all, [net::WEIGHTS, 1, 1])?;
        batch.submit()?;
        if progress.step(all.loss.read()?[0], steps) {
            net::render::pipeline(&ctx)?.dispatch_threads(&all, [side, side, 1])?;
            progress.snapshot(all.pictures.read()?);
        }
    }
    Ok(progress)
}

fn main() -> Result {
    train(1000)?.save("network.png")
}

#[test]
fn the_loss_falls_tenfold() -> Result {
    let improvement = train(60)?.improvement();
    assert!(improvement > 10.0, "{improvement}");
    Ok(())
}
