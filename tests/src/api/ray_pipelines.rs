//! wgpu's ray-tracing pipelines and cooperative matrices.

use inslang::half::f16;
use inslang::{AccelerationStructure, Error, Geometry, RayPipeline};

use super::experimental::experimental_context;
use super::{assert_fails, ctx};

inslang::shader! {
    mod rays {
        [SpecializationConstant] const float SKY = -1;
        RaytracingAccelerationStructure scene;
        RWStructuredBuffer<float4> seen;
        uniform float bonus;

        struct Payload { float3 found; uint visits; bool isBounce; }

        Payload shoot(float3 origin, bool isBounce) {
            Payload payload = { 0, 0, isBounce };
            TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, { origin, 0.5, float3(0, 0, 1), 9 }, payload);
            return payload;
        }

        [shader("raygeneration")]
        void generate(uniform float step) {
            let index = DispatchRaysIndex().x;
            let payload = shoot(float3(step * index + 0.25, 0.5, 0), false);
            seen[index] = float4(payload.found, payload.visits + 10 * DispatchRaysDimensions().x);
        }

        [shader("miss")]
        void sky(inout Payload payload) { payload.found = float3(SKY, RayTMin(), WorldRayOrigin().z); }

        [shader("closesthit")]
        void plain(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
            payload.found = float3(attributes.barycentrics, RayTCurrent() + bonus);
        }

        [shader("closesthit")]
        void glass(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
            let place = mul(ObjectToWorld(), float4(ObjectRayOrigin() + RayTCurrent() * ObjectRayDirection(), 1));
            payload.found = float3(InstanceID() + InstanceIndex() + PrimitiveIndex(), place.x, 0);
            if (!payload.isBounce)
                payload.found.z = shoot(place, true).found.z;
        }

        [shader("anyhit")]
        void count(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) { payload.visits = 1; }
    }

    mod matrices {
        using namespace linalg;
        typealias Tile<T : __BuiltinArithmeticType, let use : CoopMatMatrixUse> = CoopMat<T, MemoryScope.Subgroup, 8, 8, use>;

        StructuredBuffer<half> left;
        StructuredBuffer<half> right;
        RWStructuredBuffer<float> product;

        /// `left` has 16 rows and `depth` columns, and `right` has `depth` rows and 8 columns.
        [shader("compute")] [numthreads(8, 1, 1)]
        void multiply(uint group : SV_GroupID, uniform uint depth) {
            var sum = Tile<float, CoopMatMatrixUse.MatrixAccumulator>(0.0);
            for (uint k = 0; k < depth; k += 8) {
                let a = Tile<half, CoopMatMatrixUse.MatrixA>.Load<CoopMatMatrixLayout.RowMajor>(left, 8 * group * depth + k, depth);
                let b = Tile<half, CoopMatMatrixUse.MatrixB>.Load<CoopMatMatrixLayout.ColumnMajor>(right, k, depth);
                sum = coopMatMulAdd<float, false>(a, b, sum);
            }
            (sum * 3.0 - (sum + sum)).Store<CoopMatMatrixLayout.RowMajor>(product, 64 * group, 8);
        }
    }
}

#[test]
fn a_default_context_says_how_to_get_them() {
    let advice = "`ContextBuilder::experimental`";
    assert_fails(
        RayPipeline::builder(ctx(), rays::generate::Shader, rays::sky::Shader).build(),
        advice,
    );
    assert_fails(matrices::multiply::pipeline(ctx()), advice);
}

#[test]
#[ignore = "needs ray-tracing pipelines"]
fn each_instance_has_its_hit_group() -> Result<(), Error> {
    let ctx = &experimental_context()?;
    let triangle =
        Geometry::triangles(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]]);
    let place = |geometry: Geometry, x, z| {
        let rows = [1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, z];
        geometry.build(ctx).map(|blas| AccelerationStructure::instance(&blas, rows))
    };
    let mut glass = place(triangle.non_opaque(), 2.0, 4.0)?;
    (glass.intersection_index, glass.custom_data) = (1, 20);
    let scene = &AccelerationStructure::new(ctx, [place(triangle, 0.0, 3.0)?, glass])?;

    let builder = || {
        RayPipeline::builder(ctx, rays::generate::Shader, rays::sky::Shader)
            .hit_group(rays::plain::Shader)
            .hit_group(rays::glass::Shader)
            .any_hit(rays::count::Shader)
            .constants(rays::Constants { sky: -7.0 })
    };
    let (pipeline, seen) = (builder().max_depth(2).build()?, &ctx.buffer(&[[0.0f32; 4]; 3])?);
    for bonus in [0.0, 100.0] {
        pipeline.trace(&rays::Bindings { scene, seen, bonus, step: 2.0 }, [3, 1, 1])?;
        let expected =
            [[0.25, 0.5, 3.0 + bonus, 30.0], [21.0, 2.25, 4.0, 31.0], [-7.0, 0.5, 0.0, 30.0]];
        assert_eq!(seen.read()?, expected);
    }
    assert_fails(builder().max_depth(1000).build(), "max_ray_recursion_depth");
    let bindings = rays::Bindings { scene, seen, bonus: 0.0, step: 0.0 };
    assert_fails(pipeline.trace(&bindings, [u32::MAX; 3]), "max_ray_dispatch_count");
    Ok(())
}

#[test]
#[ignore = "needs cooperative matrices of 8 by 8, and waves of 8"]
fn tiles_multiply_matrices() -> Result<(), Error> {
    let (ctx, depth) = (&experimental_context()?, 24);
    let (a, b) = (|row, k| ((row + k) % 5) as f32, |k, column| ((3 * k + column) % 7) as f32);
    let left = Vec::from_iter((0..16 * depth).map(|at| f16::from_f32(a(at / depth, at % depth))));
    let right = Vec::from_iter((0..8 * depth).map(|at| f16::from_f32(b(at % depth, at / depth))));
    let (left, right, product) =
        (&ctx.buffer(&left)?, &ctx.buffer(&right)?, &ctx.buffer(&[0.0f32; 128])?);
    let bindings = matrices::Bindings { left, right, product, depth };
    matrices::multiply::pipeline(ctx)?.dispatch_groups(&bindings, [2, 1, 1])?;
    let expected = (0..128).map(|at| (0..depth).map(|k| a(at / 8, k) * b(k, at % 8)).sum::<f32>());
    assert_eq!(product.read()?, Vec::from_iter(expected));
    Ok(())
}
