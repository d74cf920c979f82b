//! Draws a map into `islands.png` with shaders, and their Rust types, from another crate.

use inslang::Context;
use inslang_examples::{Result, save_png};
use shader_library::colour::Palette;
use shader_library::shapes::Circle;

inslang::shader! {
    mod map {
        use shader_library::{colour, noise, shapes};

        StructuredBuffer<Circle> islands;
        ConstantBuffer<Palette> land;
        RWStructuredBuffer<uint> pixels;

        [shader("compute")] [numthreads(8, 8, 1)]
        void draw(uint3 id : SV_DispatchThreadID, uniform uint side) {
            if (any(id.xy >= side)) return;
            let at = (float2(id.xy) + 0.5) / side * 4 - 2;
            var shade = float3(0, 0.2, 0.4);
            for (int i = 0; i < islands.getCount(); i++) {
                let island = Rough<Circle>(islands[i], 0.3);
                let height = 0.1 * smooth(9 * at) - island.distanceTo(at);
                shade = lerp(shade, land.at(0.5 * height), coverage(island, at, 4.0 / side));
            }
            pixels[id.y * side + id.x] = packUnorm4x8(float4(shade, 1));
        }
    }
}

/// The map's RGBA bytes.
fn draw(side: u32, land: Palette) -> Result<Vec<u8>> {
    let ctx = Context::new()?;
    let islands = ctx.buffer(&[Circle::new([-0.5, -0.4], 0.9), Circle::new([1.0, 1.0], 0.5)])?;
    let (land, pixels) = (ctx.uniform(&land)?, ctx.buffer_zeroed((side * side) as usize)?);
    let bindings = map::Bindings { islands: &islands, land: &land, pixels: &pixels, side };
    map::draw::pipeline(&ctx)?.dispatch_threads(&bindings, [side, side, 1])?;
    Ok(pixels.cast()?.read()?)
}

fn main() -> Result {
    let land = Palette::new([0.55, 0.6, 0.35], [0.35, 0.2, 0.2], [0.0, 0.0, 0.05]);
    save_png("islands.png", [768; 2], &draw(768, land)?)
}

#[test]
fn islands_rise_where_their_circles_are() -> Result {
    let pixels = draw(32, Palette::new([0.0, 1.0, 0.0], [0.0; 3], [0.0; 3]))?;
    let at = |x: usize, y: usize| &pixels[4 * (32 * y + x)..][..3];
    assert_eq!([at(12, 12), at(24, 24), at(2, 29)], [[0, 255, 0], [0, 255, 0], [0, 51, 102]]);
    Ok(())
}
