//! `y = a * x + y + bias.z`: the smallest whole program.

inslang::shader! {
    pub mod saxpy {
        struct Params { float a; float3 bias; }

        ConstantBuffer<Params> params;
        StructuredBuffer<float> x;
        RWStructuredBuffer<float> y;

        [shader("compute")] [numthreads(64, 1, 1)]
        void run(uint3 id : SV_DispatchThreadID) {
            if (id.x < y.getCount())
                y[id.x] += params.a * x[id.x] + params.bias.z;
        }
    }
}

fn main() -> Result<(), inslang::Error> {
    let ctx = inslang::Context::new()?;
    let params = ctx.uniform(&saxpy::Params::new(2.0, [0.0, 0.0, 1.0]))?;
    let x = ctx.buffer(&[1.0f32, 2.0, 3.0])?;
    let y = ctx.buffer(&[10.0f32, 20.0, 30.0])?;

    let bindings = saxpy::run::Bindings { params: &params, x: &x, y: &y };
    saxpy::run::pipeline(&ctx)?.dispatch_threads(&bindings, [3, 1, 1])?;
    assert_eq!(y.read()?, [13.0, 25.0, 37.0]);
    println!("y = {:?}, on {ctx:?}", y.read()?);
    Ok(())
}

#[test]
fn runs() -> Result<(), inslang::Error> {
    main()
}
