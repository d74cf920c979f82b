//! A task shader keeps the tiles of a grid that lie in a ring, and a mesh shader makes a hexagon of
//! each, with a colour for each triangle. There is no vertex buffer.

use inslang::wgpu::{Color, ExperimentalFeatures, TextureFormat};
use inslang::{Context, ContextBuilder, Draw, Error, RenderPipeline, Texture2d};
use inslang_examples::{Result, Scene, show};

inslang::shader! {
    mod tiles {
        /// Tiles along each side of the grid.
        static const uint SIDE = 16;
        /// From the centre of a tile to its corners.
        static const float RADIUS = 0.06;

        /// How far from the middle a tile's centre may lie: at least, and at most.
        uniform float2 ring;
        /// Keeps the grid square.
        uniform float2 scale;

        /// The tiles that one row keeps.
        struct Row { float2 centres[SIDE]; }
        groupshared Row row;
        groupshared uint count;

        [shader("amplification")] [numthreads(SIDE, 1, 1)]
        void choose(uint2 tile : SV_DispatchThreadID) {
            if (tile.x == 0)
                count = 0;
            GroupMemoryBarrierWithGroupSync();
            let centre = (tile + 0.5) * 2 / SIDE - 1;
            if (length(centre) >= ring.x && length(centre) <= ring.y) {
                uint place;
                InterlockedAdd(count, 1, place);
                row.centres[place] = centre;
            }
            GroupMemoryBarrierWithGroupSync();
            DispatchMesh(count, 1, 1, row);
        }

        struct Corner { float4 position : SV_Position; }
        struct Facet { float3 color; }

        [shader("mesh")] [numthreads(6, 1, 1)] [outputtopology("triangle")]
        void build(
            uint i : SV_GroupIndex,
            uint group : SV_GroupID,
            in payload Row kept,
            OutputVertices<Corner, 7> corners,
            OutputIndices<uint3, 6> triangles,
            OutputPrimitives<Facet, 6> facets)
        {
            SetMeshOutputCounts(7, 6);
            let centre = kept.centres[group];
            let angle = radians(60.0 * i);
            corners[i].position = float4(scale * (centre + RADIUS * float2(cos(angle), sin(angle))), 0, 1);
            if (i == 0)
                corners[6].position = float4(scale * centre, 0, 1);
            triangles[i] = uint3(6, i, (i + 1) % 6);
            facets[i].color = float3(0.5 + 0.5 * centre, 0.5) * (i + 1) / 6;
        }

        /// It takes the struct that `build` gives for each primitive, so nothing is interpolated.
        [shader("fragment")]
        float4 shade(Facet facet) : SV_Target {
            return float4(facet.color, 1);
        }
    }
}

use tiles::{build, choose, shade};

struct Tiles {
    ctx: Context,
    pipeline: RenderPipeline<(choose::Shader, build::Shader), shade::Shader>,
    scale: [f32; 2],
}

impl Scene for Tiles {
    fn context(builder: ContextBuilder) -> ContextBuilder {
        // SAFETY: we accept that wgpu's experimental code may have faults.
        builder.experimental(unsafe { ExperimentalFeatures::enabled() })
    }

    fn new(ctx: &Context, size: [u32; 2], format: TextureFormat) -> Result<Self, Error> {
        let builder = RenderPipeline::builder(ctx, (choose::Shader, build::Shader), shade::Shader);
        let scale = size.map(|side| size[0].min(size[1]) as f32 / side as f32);
        Ok(Self { ctx: ctx.clone(), pipeline: builder.color(format).build()?, scale })
    }

    fn draw(&mut self, target: &Texture2d, seconds: f32) -> Result<(), Error> {
        let inner = 0.4 + 0.1 * seconds.sin();
        let bindings = tiles::Bindings { ring: [inner, inner + 0.5], scale: self.scale };
        let mut batch = self.ctx.batch();
        let mut pass = batch.render_pass(&[target.cleared(Color::BLACK)], None);
        self.pipeline.draw(&mut pass, &bindings, (), Draw::groups([1, tiles::SIDE, 1]))?;
        drop(pass);
        batch.submit()
    }
}

fn main() -> Result {
    show::<Tiles>("Mesh shaders")
}

#[test]
#[ignore = "needs mesh shaders"]
fn draws_each_facet_of_the_tiles_in_the_ring() -> Result {
    use glam::{Vec2, Vec3, uvec2};

    let picture = inslang_examples::Picture::of::<Tiles>([512, 512], 0.0)?;
    for tile in 0..tiles::SIDE * tiles::SIDE {
        let tile = uvec2(tile % tiles::SIDE, tile / tiles::SIDE).as_vec2();
        let centre = (tile + 0.5) * 2.0 / tiles::SIDE as f32 - 1.0;
        for facet in (0..6).map(|facet| facet as f32) {
            let inside = Vec2::from_angle((60.0 * facet + 30.0).to_radians()) * tiles::RADIUS / 2.0;
            let color = match centre.length() {
                0.4..=0.9 => (0.5 + 0.5 * centre).extend(0.5) * (facet + 1.0) / 6.0,
                _ => Vec3::ZERO,
            };
            picture.assert_shows(picture.pixel_at(centre + inside), color);
        }
    }
    Ok(())
}
