inslang::shader! {
    mod clashes {
        struct Probe { float hitCount; float hit_count; }
        RWStructuredBuffer<Probe> probes;

        [shader("compute")] [numthreads(1, 1, 1)]
        void clearAll() { probes[0].hitCount = 0; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void clear_all() { probes[0].hit_count = 0; }
    }
}

fn main() {
    _ = clashes::clear_all::SPIRV;
}
