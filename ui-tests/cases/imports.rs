inslang::shader! {
    mod generic {
        int half_of<let N : int>() {
            static_assert(N % 2 == 0, "odd");
            return N / 2;
        }
    }

    mod asks_for_an_instance {
        use super::generic;
        RWStructuredBuffer<int> out;
        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { out[0] = half_of<3>(); }
    }

    mod broken {
        float value() { return missing; }
    }

    // Its own mistakes wait until the library is mended.
    mod uses_broken {
        use super::broken;
        static const float N = value();
    }

    mod uses_nothing {
        use super::absent;
        static const int N = 1;
    }

    mod renames {
        use super::generic as other;
    }
}

fn main() {
    _ = (uses_broken::N, uses_nothing::N);
}
