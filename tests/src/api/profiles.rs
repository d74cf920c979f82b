//! A module may mention what its profile lacks, as the headers of an engine do.

use inslang::bytemuck::Zeroable;
use inslang::shader;

use super::{Result, ctx};

shader! {
    #[entry_points(sum)]
    mod engine {
        struct Node { uint before; Node* next; uint after; }
        RasterizerOrderedBuffer<float4> texels;
        StructuredBuffer<Node> nodes;
        RWStructuredBuffer<uint> total;

        uint follow(Node node) { return node.next->after; }

        [shader("miss")]
        void missed(inout float t) { t = RayTCurrent() + texels[0].x; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void sum() { total[0] = nodes[0].before + nodes[0].after; }
    }
}

#[test]
fn the_chosen_entry_point_runs_beside_pointers_and_other_stages() -> Result {
    needs!(SHADER_INT64);
    assert_eq!(size_of::<engine::Node>(), 24);
    let node = engine::Node { before: 3, after: 4, ..Zeroable::zeroed() };
    let (nodes, total) = (&ctx().buffer(&[node])?, &ctx().buffer_zeroed(1)?);
    engine::sum::pipeline(ctx())?.dispatch_groups(&engine::Bindings { nodes, total }, [1; 3])?;
    assert_eq!(total.read()?, [7]);
    Ok(())
}
