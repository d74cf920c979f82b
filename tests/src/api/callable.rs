//! Shader functions as Rust functions.

use std::panic::catch_unwind;

use inslang::half::f16;

inslang::shader! {
    mod maths {
        enum Side : uint8_t { Front, Back }
        struct Surface { float3 normal; float albedo; }
        struct Nothing {}
        static uint calls = 1;
        RWStructuredBuffer<float> shades;

        /// Lambert's law.
        [HostCallable]
        float shade(Surface surface, float3 toLight, Side side) {
            float3 normal = side == Side.Back ? -surface.normal : surface.normal;
            return surface.albedo * max(dot(normal, toLight), 0);
        }

        [HostCallable]
        bool step(inout Surface surface, out bool wasDark, Nothing unused, bool doubles) {
            wasDark = surface.albedo < 0.5;
            if (doubles) surface.albedo *= 2;
            return surface.albedo < 0.5;
        }

        [HostCallable] float2 turn(float2x2 by, float2 frame) { return mul(by, frame); }
        [HostCallable] Side flip(Side side) { return side == Side.Front ? Side.Back : Side.Front; }
        [HostCallable] double mixSizes(uint8_t a, half b, int16_t c, int64_t d) { return double(b) + a + c + d; }
        [HostCallable] uint count() { return ++calls; }
        [HostCallable] void nothing() {}

        [HostCallable]
        int pick(int values[3], int at) {
            assert(at != 1);
            return values[at];
        }

        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { shades[0] = shade(Surface(float3(0, 0, 1), 0.5), float3(0, 0, 1), Side.Front); }
    }
}

#[test]
fn values_cross_in_both_directions() {
    let mut surface = maths::Surface::new([0.0, 0.0, 1.0], 0.25);
    assert_eq!(maths::shade(surface, glam::vec3(0.0, 0.6, -0.8), maths::Side::BACK), 0.2);
    assert_eq!(maths::shade(surface, [0.0, 0.6, -0.8], maths::Side::FRONT), 0.0);

    let mut was_dark = false;
    assert!(!maths::step(&mut surface, &mut was_dark, true));
    assert_eq!((surface.albedo, was_dark), (0.5, true));

    let matrix = glam::mat2(glam::vec2(1.0, 2.0), glam::vec2(3.0, 4.0));
    assert_eq!(maths::turn(matrix, [10.0, 1.0]), (matrix * glam::vec2(10.0, 1.0)).to_array());
    assert_eq!(maths::flip(maths::Side::FRONT), maths::Side::BACK);
    assert_eq!(maths::mix_sizes(200, f16::from_f32(0.5), -3, 1 << 40), 197.5 + (1u64 << 40) as f64);
    maths::nothing();
}

#[test]
fn each_call_is_a_new_thread() {
    assert_eq!([maths::count(), maths::count()], [2, 2]);
}

#[test]
fn they_take_no_binding() {
    assert_eq!(Vec::from_iter(maths::BINDINGS.iter().map(|binding| binding.name)), ["shades"]);
}

#[test]
fn a_mistake_is_a_panic_with_its_place() {
    assert_eq!(maths::pick([4, 5, 6], 2), 6);
    for (at, expected) in [(1, "assertion failed"), (3, "index 3 is out of range")] {
        let panic = catch_unwind(|| maths::pick([4, 5, 6], at)).unwrap_err();
        let message = panic.downcast_ref::<String>().unwrap();
        assert!(message.contains(expected) && message.contains(file!()), "{message}");
    }
}
