//! One mesh that the shaders of several modules draw.

use inslang::wgpu::{Color, PrimitiveTopology, TextureFormat};
use inslang::{ColumnMajor, Draw, RenderPipeline, Texture2d, VertexShader};

use super::{Result, ctx};

inslang::shader! {
    mod mesh {
        public struct Vertex { public float3 position; public float4 color; public float2 uv; }
        public struct Placement { public float level; public float3x3 turn; }
        public struct Fragment { public float4 clip : SV_Position; public float4 color; }
        public Fragment finish(Vertex vertex) { return { float4(vertex.position, 1), vertex.color * vertex.uv.y }; }

        [shader("vertex")] public Fragment place(Vertex vertex) { return finish(vertex); }
        [shader("fragment")] public float4 shade(Fragment input) : SV_Target { return input.color; }
    }
    mod relay { pub use super::mesh; }

    #[entry_points(own)]
    mod plain {
        use super::relay;
        [shader("vertex")] Fragment own(Vertex vertex) { return finish(vertex); }
    }

    #[instance_buffer(Placement)]
    mod placed {
        use super::mesh;
        [shader("vertex")] Fragment own(Vertex vertex, Placement at) {
            vertex.color = float4(mul(at.turn, vertex.color.rgb), at.level);
            return finish(vertex);
        }
    }

    #[vertex_buffer(Vertex { color: Unorm8x4, .. })]
    mod packed { use super::mesh; [shader("vertex")] Fragment own(Vertex vertex) { return finish(vertex); } }

    #[vertex_buffer(Vertex { color: Unorm8x4, .. })]
    mod packed_too { use super::relay; [shader("vertex")] Fragment own(Vertex vertex) { return finish(vertex); } }
}

/// The colour of the one point in `buffers`.
fn pixel<V: VertexShader>(shader: V, buffers: V::Buffers<'_>) -> Result<Vec<u8>>
where
    mesh::shade::Shader: inslang::FragmentShader<V>,
    (): inslang::Bind<V>,
{
    let format = TextureFormat::Rgba8Unorm;
    let builder = RenderPipeline::builder(ctx(), shader, mesh::shade::Shader);
    let pipeline = builder.topology(PrimitiveTopology::PointList).color(format).build()?;
    let (target, mut batch) = (Texture2d::builder(ctx(), [1, 1], format).zeroed()?, ctx().batch());
    let mut pass = batch.render_pass(&[target.cleared(Color::BLACK)], None);
    // The second vertex, so that the stride counts.
    pipeline.draw(&mut pass, &((), ()), buffers, Draw::vertices(1..2).instances(1..2))?;
    drop(pass);
    batch.submit()?;
    target.read()
}

#[test]
fn a_librarys_struct_is_the_vertex_of_every_importer() -> Result {
    let vertex: plain::Vertex = mesh::Vertex::new([0.0; 3], [0.4, 0.8, 1.2, 2.0], [9.0, 0.5]);
    let vertices = &ctx().buffer(&[Default::default(), vertex])?;
    assert_eq!(pixel(mesh::place::Shader, vertices)?, [51, 102, 153, 255]);
    assert_eq!(pixel(plain::own::Shader, vertices)?, [51, 102, 153, 255]);

    let turn = ColumnMajor::from_rows([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
    let places = &ctx().buffer(&[Default::default(), mesh::Placement::new(0.4, turn)])?;
    assert_eq!(pixel(placed::own::Shader, (vertices, places))?, [102, 153, 51, 51]);
    Ok(())
}

#[test]
fn importers_that_name_the_same_formats_have_one_packed_type() -> Result {
    let vertex = packed::Vertex::new([0.0; 3], [2, 4, 6, 8], [9.0, 0.5]);
    let vertex = packed_too::Vertex { color: [20, 40, 60, 80], ..vertex };
    assert_eq!(size_of_val(&vertex), 24);
    let vertices = &ctx().buffer(&[Default::default(), vertex])?;
    assert_eq!(pixel(packed::own::Shader, vertices)?, [10, 20, 30, 40]);
    assert_eq!(pixel(packed_too::own::Shader, vertices)?, [10, 20, 30, 40]);
    Ok(())
}
