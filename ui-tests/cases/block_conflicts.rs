inslang::shader! {
    mod world {
        struct Scene {
            Texture2D<float> shadow;
            SamplerComparisonState nearer;
            RWTexture2D<float> marks;
            StructuredBuffer<float4> corners;
        }
        ParameterBlock<Scene> scene;

        [shader("vertex")] float4 place(uint index : SV_VertexID) : SV_Position { return scene.corners[index]; }
    }

    mod shading {
        use super::world;

        [shader("fragment")]
        float4 shade() : SV_Target {
            return scene.shadow.SampleCmp(scene.nearer, 0.5, 0.5) + scene.marks[0] + scene.corners[0];
        }
    }
}

fn main() {}
