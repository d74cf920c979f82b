inslang::shader! {
    #[types(float, int)]
    mod listed {
        [shader("compute")] [numthreads(1, 1, 1)]
        void clear<T : IArithmetic>(RWStructuredBuffer<T> items) { items[0] = T(0); }
    }

    #[types(float, float32_t)]
    mod twice {
        [shader("compute")] [numthreads(1, 1, 1)]
        void clear<T : IArithmetic>(RWStructuredBuffer<T> items) { items[0] = T(0); }
    }

    #[types(float)]
    mod idle {
        Array2D<float> grids[2];

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() {}
    }
}

fn main() {
    let _ = listed::clear::entry_point::<u32>();
}
