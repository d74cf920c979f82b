//! The kernel that makes the waves, and the material that shows them.

inslang::shader! {
    /// The square grid of heights that covers the pool.
    pub mod grid {
        /// The number of cells along a side.
        static const uint CELLS = 256;
        /// The length of a side, in metres.
        static const float WIDTH = 4;

        uint indexOf(uint2 cell) { return min(cell.y, CELLS - 1) * CELLS + min(cell.x, CELLS - 1); }
        float2 placeOf(uint2 cell) { return (float2(cell) / (CELLS - 1) - 0.5) * WIDTH; }
    }

    /// Adds up the rings that spread from each buoy.
    pub mod waves {
        use super::grid;

        struct Source { float2 place; float wavelength; }
        StructuredBuffer<Source> sources;
        RWStructuredBuffer<float> heights;

        [shader("compute")] [numthreads(8, 8, 1)]
        void ripple(uint3 id : SV_DispatchThreadID, uniform float seconds) {
            if (any(id.xy >= CELLS)) return;
            var height = 0.0;
            for (uint index = 0; index < sources.getCount(); index++) {
                let away = distance(placeOf(id.xy), sources[index].place);
                height += sin(6.2831853 * (away / sources[index].wavelength - seconds)) / (2 + 2 * away);
            }
            heights[indexOf(id.xy)] = height;
        }
    }

    /// Colours the water by its height, with a glint of the sun on its slopes.
    pub mod water {
        use inslang_bevy::mesh_pipeline;
        use super::grid;

        struct Look {
            float3 trough = float3(0.0, 0.03, 0.12);
            float3 crest = float3(0.03, 0.4, 0.55);
            float3 toSun = float3(-0.3, 0.7, -1);
            float glint = 0.8;
        }
        [[vk::binding(0, MATERIAL)]] ConstantBuffer<Look> look;
        [[vk::binding(1, MATERIAL)]] StructuredBuffer<float> heights;

        float heightAt(float2 uv) {
            let at = saturate(uv) * (CELLS - 1);
            let cell = uint2(at);
            let near = lerp(heights[indexOf(cell)], heights[indexOf(cell + uint2(1, 0))], frac(at.x));
            let far = lerp(heights[indexOf(cell + uint2(0, 1))], heights[indexOf(cell + 1)], frac(at.x));
            return lerp(near, far, frac(at.y));
        }

        [shader("fragment")]
        float4 shade(VertexOutput mesh) : SV_Target {
            let height = heightAt(mesh.uv);
            let beside = float2(heightAt(mesh.uv + float2(1.0 / CELLS, 0)), heightAt(mesh.uv + float2(0, 1.0 / CELLS)));
            let normal = normalize(float3(height - beside.x, 0.8, height - beside.y));
            let mirrored = reflect(normalize(mesh.worldPosition.xyz - view.worldPosition), normal);
            let glint = look.glint * pow(saturate(dot(mirrored, normalize(look.toSun))), 150);
            return float4(lerp(look.trough, look.crest, saturate(0.5 + 0.5 * height)) + glint, 1);
        }
    }
}
