use inslang::vulkan::descriptor::{D3, SampledImage};
use inslang::vulkan::{DevicePtr, Handle, Pipeline, pipeline};

inslang::shader! {
    #[target(vulkan)]
    mod stages {
        public struct Material { public float* weights; public Texture2D.Handle albedo; }

        [shader("vertex")]
        float4 place(out float2 uv : UV, out float3 tint : COLOR) : SV_Position { uv = 0; tint = 0; return 0; }
        [shader("fragment")]
        float4 swapped(float2 tint : COLOR) : SV_Target { return tint.x; }
        [shader("fragment")]
        float4 wider(float4 uv : UV) : SV_Target { return uv; }

        struct Hit { float3 color; uint depth; }
        struct Shadow { bool isLit; }
        RaytracingAccelerationStructure scene;

        [shader("raygeneration")]
        void generate() { Hit hit = {}; TraceRay(scene, 0, 1, 0, 0, 0, {}, hit); }
        [shader("miss")]
        void sky(inout Shadow shadow) {}
    }

    #[target(vulkan, wgsl)]
    mod both {}

    mod for_wgpu {
        [shader("compute")] [numthreads(1, 1, 1)]
        void run(uniform float* x) { *x = 1; }
    }
}

const SWAPPED: Pipeline = pipeline![stages::place, stages::swapped];
const WIDER: Pipeline = pipeline![stages::place, stages::wider];
const PAYLOADS: Pipeline = pipeline![stages::generate, stages::sky];
const MIXED: Pipeline = pipeline![stages::place, stages::sky];

fn main() {
    stages::Material::new(DevicePtr::<u32>::NULL, Handle::new(0));
    stages::Material::new(DevicePtr::NULL, Handle::<SampledImage<D3>>::new(0));
}
