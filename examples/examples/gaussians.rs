//! Fits a picture with 2D Gaussians by gradient descent, and writes `gaussians.png`.

use inslang::Context;
use inslang_examples::{Progress, Result};

inslang::shader! {
    #[file = "shaders/gaussians.slang"] mod fit;
}

fn train(steps: usize) -> Result<Progress> {
    let ctx = Context::new()?;
    let (count, side) = (fit::COUNT as usize, fit::PIXELS.isqrt());
    let all = fit::Bindings {
        gaussians_values: &ctx.buffer_zeroed(count)?,
        gaussians_gradients: &ctx.buffer_zeroed(count)?,
        moments: &ctx.buffer_zeroed(count)?,
        loss: &ctx.buffer_zeroed(1)?,
        pictures: &ctx.buffer_zeroed(2 * fit::PIXELS as usize)?,
    };
    fit::initialize::pipeline(&ctx)?.dispatch_threads(&all, [fit::COUNT, 1, 1])?;

    let mut progress = Progress::default();
    for _ in 0..steps {
        let mut batch = ctx.batch();
        batch.clear(all.loss)?;
        batch.dispatch_threads(&fit::backward::pipeline(&ctx)?, &all, [side, side, 1])?;
        batch.dispatch_threads(&fit::update::pipeline(&ctx)?, &all, [fit::COUNT, 1, 1])?;
        batch.submit()?;
        if progress.step(all.loss.read()?[0], steps) {
            fit::render::pipeline(&ctx)?.dispatch_threads(&all, [side, side, 1])?;
            progress.snapshot(all.pictures.read()?);
        }
    }
    Ok(progress)
}

fn main() -> Result {
    train(500)?.save("gaussians.png")
}

#[test]
fn the_loss_falls_tenfold() -> Result {
    let improvement = train(40)?.improvement();
    assert!(improvement > 10.0, "{improvement}");
    Ok(())
}
