use inslang::{Context, RenderPipeline};

inslang::shader! {
    mod stages {
        struct Out { float4 at : SV_Position; float3 normal : NORMAL; float3 color : COLOR; }

        [shader("vertex")] Out place() { return { 0, 1, 2 }; }

        [shader("fragment")] float3 more(Out all, float2 uv) : SV_Target { return uv.x; }
        [shader("fragment")] float3 flat(nointerpolation float3 normal) : SV_Target { return normal; }
        [shader("fragment")] float3 skips(float3 color : COLOR) : SV_Target { return color; }
        [shader("fragment")] float3 picks([[vk::location(1)]] float3 tint : TINT) : SV_Target { return tint; }
    }
}

fn main() {
    let ctx = &Context::new().unwrap();
    _ = RenderPipeline::builder(ctx, stages::place::Shader, stages::more::Shader);
    _ = RenderPipeline::builder(ctx, stages::place::Shader, stages::flat::Shader);
    _ = RenderPipeline::builder(ctx, stages::place::Shader, stages::skips::Shader);
    _ = RenderPipeline::builder(ctx, stages::place::Shader, stages::picks::Shader);
}
