inslang::shader! {
    mod first {
        #define TWICE(x) (x + missing)
        int unfinished() { int x = 1 return x; }
        float3 mismatched(float3 a, float2 b) { return a + b; }
        int expanded() { return TWICE(1); }
    }

    mod sound {
        static const int answer = 42;
    }

    mod second {
        Vectr position;
        float length() { return position.x; }
    }
}

fn main() {
    let _: i32 = sound::ANSWER;
}
