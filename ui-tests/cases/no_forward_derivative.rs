inslang::shader! {
    #[allow_warnings]
    mod refused {
        [BackwardDerivative(back)] float twice(float x) { return 2 * x; }
        void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 2 * d); }
        [Differentiable] float f(float x) { return twice(x); }
        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { fwd_diff(f)(diffPair(1.0, 1.0)); }
    }

    #[allow_warnings(W0700)]
    mod allowed {
        [BackwardDerivative(back)] float twice(float x) { return 2 * x; }
        void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 2 * d); }
        [Differentiable] float f(float x) { return twice(x); }
        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { fwd_diff(f)(diffPair(1.0, 1.0)); }
    }
}

fn main() {}
