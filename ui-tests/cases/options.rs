inslang::shader! {
    #[defined(TAPS = 5)]
    mod misspelled {}

    #[layout(packed)]
    #[allow_warnings(lossy)]
    mod values {}

    #[file = "blur.slang"]
    mod both {}

    mod neither;

    #[specialize(of_typo = run<flot>, of_nothing = ran<int>)]
    mod instances {
        [shader("compute")] [numthreads(1, 1, 1)]
        void run<T>() {}
    }

    #[conformance(Circle: IShape)]
    mod conformances {
        interface IShape {}
        struct Circle {}
    }

    mod unlisted {
        interface IShape { float area(); }
        StructuredBuffer<IShape> shapes;
        RWStructuredBuffer<float> areas;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { areas[0] = shapes[0].area(); }
    }

    mod unbound {
        type_param T;
        RWStructuredBuffer<T> items;

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { items[0] = items[1]; }
    }
}

inslang::shader! {
    struct Outside { int a; }
}

fn main() {}
