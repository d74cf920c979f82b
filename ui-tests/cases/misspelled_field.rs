inslang::shader! {
    pub mod saxpy {
        struct Params { float a; float3 bias; }

        ConstantBuffer<Params> params;
        StructuredBuffer<float> x;
        RWStructuredBuffer<float> y;

        [shader("compute")] [numthreads(64, 1, 1)]
        void run(uint3 id : SV_DispatchThreadID) {
            if (id.x < y.getCount())
                y[id.x] += params.a * x[id.x] + params.bais.z;
        }
    }
}

// Nothing here is reported, although the module has no items.
use saxpy::run::Bindings;

fn main() -> Result<(), inslang::Error> {
    let ctx = inslang::Context::new()?;
    let params = ctx.uniform(&saxpy::Params::new(2.0, [0.0, 0.0, 1.0]))?;
    let (x, y) = (ctx.buffer(&[1.0f32])?, ctx.buffer(&[10.0f32])?);
    saxpy::run::pipeline(&ctx)?.dispatch_threads(&Bindings { params: &params, x: &x, y: &y }, [1; 3])
}
