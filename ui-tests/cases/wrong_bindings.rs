use inslang::{Buffer, Context, Error};

inslang::shader! {
    mod scale {
        ConstantBuffer<float> factor;
        RWStructuredBuffer<float> values;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { values[0] *= factor; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void clear() { values[0] = 0; }
    }
}

fn element_type(integers: &Buffer<u32>) {
    _ = scale::clear::Bindings { values: integers };
}

fn kind_of_buffer(values: &Buffer<f32>) {
    _ = scale::run::Bindings { factor: values, values };
}

fn missing_resource(values: &Buffer<f32>) {
    _ = scale::run::Bindings { values };
}

fn other_entry_point(ctx: &Context, values: &Buffer<f32>) -> Result<(), Error> {
    scale::run::pipeline(ctx)?.dispatch_groups(&scale::clear::Bindings { values }, [1; 3])
}

fn main() {}
