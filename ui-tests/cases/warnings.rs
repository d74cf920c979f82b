inslang::shader! {
    mod loud {
        int truncate(float x) { return x; return 0; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void run<T>() {}
    }

    #[allow_warnings(W0001)]
    mod selective {
        int truncate(float x) { return x; return 0; }
    }

    #[allow_warnings]
    mod silent {
        int truncate(float x) { return x; return 0; }
    }

    #[deny(deprecated)]
    mod strict {
        int truncate(float x) { return x; }
    }
}

fn main() {}
