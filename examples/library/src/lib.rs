//! Noise, colour and shapes for other crates' shaders.

inslang::shader! {
    /// Smooth random values.
    #[file = "shaders/noise.slang"]
    pub mod noise;

    /// Colour ramps.
    pub mod colour {
        /// A ramp whose channels are each a cosine.
        public struct Palette {
            /// The colour around which it swings.
            public float3 middle;
            /// How far each channel swings.
            public float3 amplitude;
            /// Where each channel starts, in turns.
            public float3 phase;

            /// Repeats when `t` has grown by one.
            public float3 at(float t) {
                return saturate(middle + amplitude * cos(radians(360) * (t + phase)));
            }
        }
    }

    /// Flat shapes, as signed distances.
    pub mod shapes {
        use super::noise;

        public interface IShape {
            /// Negative inside.
            float distanceTo(float2 point);
        }

        /// A disc.
        public struct Circle : IShape {
            /// Its middle.
            public float2 centre;
            /// Half its width.
            public float radius;

            public float distanceTo(float2 point) { return distance(point, centre) - radius; }
        }

        /// Any shape, with a ragged edge.
        public struct Rough<S : IShape> : IShape {
            public S shape;
            public float depth;

            public float distanceTo(float2 point) {
                return shape.distanceTo(point) + depth * fractal<4>(3 * point);
            }
        }

        /// From 0 outside to 1 inside, over an edge of this width.
        public float coverage(IShape shape, float2 point, float edge) {
            return saturate(0.5 - shape.distanceTo(point) / edge);
        }
    }
}
