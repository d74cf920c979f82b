inslang::shader! {
    #[permutations(FOG, SKINNED)]
    mod typo {
        [shader("fragment")] float4 shade() : SV_Target {
            #if FOG && SKINNED
            return missing;
            #endif
            return 0;
        }
    }

    #[permutations(FOG)]
    mod uneven {
        struct Air {
            float density;
            #if FOG
            float3 color;
            #endif
        }
        ConstantBuffer<Air> air;
    }

    #[permutations(SKINNED)]
    mod mixed {
        struct Vertex {
            float4 position;
            #if SKINNED
            float4 weights;
            #endif
        }
        [shader("vertex")] float4 place(Vertex vertex) : SV_Position { return vertex.position; }
    }

    #[permutations(SKINED)]
    mod misspelt { [shader("fragment")] float4 shade() : SV_Target { return 0; } }

    mod importer { use super::misspelt; }

    #[permutations(A, B, C, D, E, F, G, H, I)]
    mod many {}

    #[permutations(QUALITY { Low, High }, except(QUALITY = Medium))]
    mod unknown {}
}

fn main() {
    let _ = typo::shade::Shader(typo::Permutation { fog: true, skinned: false });
}
