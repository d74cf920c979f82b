//! Culling on the GPU. A compute shader keeps the tiles that a searchlight can see, and counts them
//! into the arguments of an indirect draw. The host never learns how many there are.

use glam::{Vec2, vec2};
use inslang::wgpu::util::DrawIndexedIndirectArgs;
use inslang::wgpu::{BufferUsages, Color, TextureFormat};
use inslang::{Buffer, Context, Draw, Error, RenderPipeline, Texture2d};
use inslang_examples::{Result, Scene, show};

inslang::shader! {
    #[instance_buffer(Tile)]
    mod tiles {
        /// Its layouts in a storage buffer and in a vertex buffer agree, so it is one Rust type.
        struct Tile { float3 color; float radius; float2 centre; float2 facing; }

        /// wgpu's `DrawIndexedIndirectArgs`.
        struct Arguments { uint indices; Atomic<uint> instances; uint first; int base; uint firstInstance; }

        /// The inward normals of the two planes through the origin that bound the view.
        uniform float2 planes[2];
        StructuredBuffer<Tile> all;
        RWStructuredBuffer<Tile> visible;
        RWStructuredBuffer<Arguments> arguments;

        [shader("compute")] [numthreads(64, 1, 1)]
        void cull(uint index : SV_DispatchThreadID) {
            if (index >= all.getCount())
                return;
            let tile = all[index];
            if (min(dot(planes[0], tile.centre), dot(planes[1], tile.centre)) > -tile.radius)
                visible[arguments[0].instances.increment()] = tile;
        }

        struct Fragment { float4 position : SV_Position; nointerpolation float3 color; }

        [shader("vertex")]
        Fragment place(float2 corner, Tile tile, uniform float aspect) {
            let turned = corner.x * tile.facing + corner.y * float2(-tile.facing.y, tile.facing.x);
            return { float4((tile.centre + turned * tile.radius) / float2(aspect, 1), 0, 1), tile.color };
        }

        [shader("fragment")]
        float4 shade(Fragment fragment) : SV_Target { return float4(fragment.color, 1); }
    }
}

use tiles::{PlaceInput, Tile, cull, place, shade};

/// The angle between the searchlight's middle and its edge.
const HALF_ANGLE: f32 = 0.9;

/// Diamonds in a grid, each of which points away from the origin.
fn field() -> Vec<Tile> {
    let tile = |x: i32, y: i32| {
        let centre = (vec2(x as f32, y as f32) + 0.5) / 10.0;
        let color = [0.5 + centre.x / 3.2, 0.5 + centre.y / 2.0, 0.5 - centre.x / 3.2];
        Tile::new(color, 0.048, centre, centre.normalize())
    };
    (-10..10).flat_map(|y| (-16..16).map(move |x| tile(x, y))).collect()
}

/// A searchlight that turns by one radian in four seconds.
struct Culling {
    ctx: Context,
    drawing: RenderPipeline<place::Shader, shade::Shader>,
    corners: Buffer<PlaceInput>,
    indices: Buffer<u16>,
    all: Buffer<Tile>,
    visible: Buffer<Tile>,
    draws: Buffer<DrawIndexedIndirectArgs>,
}

impl Scene for Culling {
    fn new(ctx: &Context, _: [u32; 2], format: TextureFormat) -> Result<Self, Error> {
        let drawing = RenderPipeline::builder(ctx, place::Shader, shade::Shader);
        let corners = [[1.0, 0.0], [0.0, 0.7], [-1.0, 0.0], [0.0, -0.7]].map(PlaceInput::new);
        let all = ctx.buffer(&field())?;
        Ok(Self {
            ctx: ctx.clone(),
            drawing: drawing.color(format).build()?,
            corners: ctx.buffer(&corners)?,
            indices: ctx.buffer(&[0, 1, 2, 2, 3, 0])?,
            visible: ctx.buffer_zeroed(all.len())?,
            all,
            draws: Buffer::builder(ctx).usage(BufferUsages::INDIRECT).zeroed(1)?,
        })
    }

    fn draw(&mut self, target: &Texture2d, seconds: f32) -> Result<(), Error> {
        let Self { ctx, drawing, corners, indices, all, visible, draws } = &*self;
        let edge = |side: f32| Vec2::from_angle(seconds / 4.0 + side * HALF_ANGLE).perp() * -side;
        let planes = [-1.0, 1.0].map(|side| edge(side).to_array()).into();

        let mut batch = ctx.batch();
        batch.write(draws, &[DrawIndexedIndirectArgs { index_count: 6, ..Default::default() }])?;
        let bindings = cull::Bindings { planes, all, visible, arguments: &draws.cast()? };
        batch.dispatch_threads(&cull::pipeline(ctx)?, &bindings, [all.len() as u32, 1, 1])?;

        let [width, height] = target.size();
        let bindings = (place::Bindings { aspect: width as f32 / height as f32 }, ());
        let mut pass = batch.render_pass(&[target.cleared(Color::BLACK)], None);
        let draw = Draw::indexed_indirect(indices, draws);
        drawing.draw(&mut pass, &bindings, (corners, visible), draw)?;
        drop(pass);
        batch.submit()
    }
}

fn main() -> Result {
    show::<Culling>("Culling")
}

#[test]
fn draws_just_the_tiles_in_view() -> Result {
    let picture = inslang_examples::Picture::of::<Culling>([320, 200], 2.0)?;
    for tile in field() {
        let centre = Vec2::from(tile.centre);
        let limit = HALF_ANGLE + (tile.radius / centre.length()).asin();
        let is_seen = Vec2::from_angle(0.5).angle_to(centre).abs() < limit;
        let color = if is_seen { tile.color } else { [0.0; 3] };
        picture.assert_shows(picture.pixel_at(centre / vec2(1.6, 1.0)), color);
    }
    Ok(())
}
