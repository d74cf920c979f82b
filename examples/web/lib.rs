//! A shader on a canvas, which the page compiles again as you type. `scripts/web serve` runs it.

#![cfg(target_family = "wasm")]

use inslang::wgpu::{self, CurrentSurfaceTexture};
use inslang::{Context, Draw, RenderPipeline, Texture2d};
use wasm_bindgen::prelude::*;

inslang::shader! {
    #[define(HEIGHT = sin(x - t))]
    mod relief {
        struct Pixel { float4 clip : SV_Position; float2 at; }

        [shader("vertex")]
        Pixel cover(uint corner : SV_VertexID, uniform float aspect) {
            float2 clip = float2(corner & 1, corner >> 1) * 4 - 1;
            return { float4(clip, 0, 1), 4 * clip * float2(aspect, 1) };
        }

        float height(float x, float y, float t) { return HEIGHT; }

        [shader("fragment")]
        float4 shade(Pixel pixel, uniform float seconds) : SV_Target {
            float z = height(pixel.at.x, pixel.at.y, seconds);
            float3 normal = normalize(float3(-ddx(z) / ddx(pixel.at.x), -ddy(z) / ddy(pixel.at.y), 2));
            float light = saturate(dot(normal, normalize(float3(-1, 1, 1.5))));
            float3 paint = 0.55 + 0.4 * cos(1.2 * z + float3(4.2, 5.0, 6.0));
            return float4(paint * (0.3 + 0.7 * light) + 0.3 * pow(light, 40), 1);
        }
    }
}

/// What the page draws with.
#[wasm_bindgen]
pub struct Plot {
    ctx: Context,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    pipeline: RenderPipeline<relief::cover::Shader, relief::shade::Shader>,
}

#[wasm_bindgen]
impl Plot {
    /// Opens a device that draws to the canvas.
    pub async fn open(canvas: web_sys::HtmlCanvasElement) -> Result<Plot, JsError> {
        let (instance, width, height) =
            (wgpu::Instance::default(), canvas.width(), canvas.height());
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let adapter = instance.request_adapter(&Default::default()).await?;
        let config = surface.get_default_config(&adapter, width, height);
        let config = config.ok_or(JsError::new("the adapter cannot draw to the canvas"))?;
        let ctx = Context::builder().adapter(adapter).build_async().await?;
        surface.configure(ctx.device(), &config);
        let builder = RenderPipeline::builder(&ctx, relief::cover::Shader, relief::shade::Shader);
        let pipeline = builder.color(config.format).build()?;
        Ok(Self { ctx, surface, config, pipeline })
    }

    /// Compiles the shader with a Slang expression of `x`, `y` and `t`. After a mistake, the last
    /// good shader stays.
    pub fn show(&mut self, height: &str) -> Result<(), JsError> {
        let program = relief::variant().define("HEIGHT", height).compile()?;
        let builder =
            RenderPipeline::builder(&self.ctx, relief::cover::Shader, relief::shade::Shader);
        self.pipeline = builder.program(&program).color(self.config.format).build()?;
        Ok(())
    }

    /// Draws the frame that belongs this long after the start.
    pub fn draw(&self, seconds: f32) -> Result<(), JsError> {
        let CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas has no frame to draw to"));
        };
        let target = Texture2d::from_wgpu(&self.ctx, frame.texture.clone())?;
        let aspect = self.config.width as f32 / self.config.height as f32;

        let mut batch = self.ctx.batch();
        let mut pass = batch.render_pass(&[target.cleared(wgpu::Color::BLACK)], None);
        let bindings = relief::Bindings { aspect, seconds };
        self.pipeline.draw(&mut pass, &bindings, (), Draw::vertices(0..3))?;
        drop(pass);
        batch.submit()?;
        self.ctx.queue().present(frame);
        Ok(())
    }
}
