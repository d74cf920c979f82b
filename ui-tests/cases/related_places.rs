inslang::shader! {
    mod declarations {
        interface IShape { float area(); }
        struct Circle : IShape { float radius; }

        int count(int a) { return a; }
        int count(int b) { return 1; }
    }

    mod instances {
        RWStructuredBuffer<int> sums;
        int first<let N : int>() { static_assert(N > 0, "there is no first element"); return N; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { sums[0] = first<1>() + first<0>(); }
    }
}

fn main() {}
