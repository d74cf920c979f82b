//! The fields of generated structs as glam's types, and in serde.

use glam::{IVec2, Mat3A, Mat4, Vec3, Vec4, vec3};
use inslang::half::f16;
use serde_json::json;

use super::{Result, ctx};

inslang::shader! {
    #[fields(glam)]
    mod lights {
        public struct Light { public float3 position; public float power; public float4 color; }
        public struct Odd { public float first; public float4 second; }
        public struct Rig { public int2 cell; public float3x3 turn; public Light lights[2]; public float3 spots[2]; }
    }

    #[fields(glam)]
    mod moving {
        use super::lights;
        struct Queue { Light best; float sum; float items[]; }
        RWStructuredBuffer<Rig> rigs;
        GLSLShaderStorageBuffer<Queue> queue;
        static const Light SUN = { float3(1, 2, 3), 4, float4(5) };

        [shader("compute")] [numthreads(1, 1, 1)]
        void run(uniform float4x4 model, uniform float3 push) {
            let light = rigs[0].lights[1];
            let moved = mul(model, float4(light.position, 1)).xyz + push;
            rigs[0].lights[1].position = mul(rigs[0].turn, moved) + rigs[0].cell.y * light.color.w;
        }
    }

    /// It has no glam itself, and puts a light where its SIMD fields cannot lie.
    #[layout(scalar)]
    mod tight {
        use super::lights;
        struct Slot { float tag; Light light; }
        StructuredBuffer<Slot> slots;
        StructuredBuffer<Light, Std430DataLayout> spaced;
        static const Light MOON = { float3(1, 2, 3), 4, float4(5) };
    }

    #[fields(glam033)]
    mod older { struct Look { float4x4 view; } ConstantBuffer<Look> look; }

    #[derive(serde::Serialize, serde::Deserialize)]
    mod saved {
        enum Mode { Off, On }
        public struct Point { public float2 at; }
        struct All {
            bool on; half level; half2 pair; bool2 flags; Mode mode; float weights[2];
            float2x3 columns; row_major half2x2 rows; Point points[33];
        }
        struct Table { uint cells[2][40]; }
        ConstantBuffer<All> all;
        StructuredBuffer<Table> tables;
    }

    #[vertex_buffer(Point { at: Float16x2, .. })]
    mod drawn { use super::saved; [shader("vertex")] float4 place(Point point) : SV_Position { return point.at.xyxy; } }

    #[fields(glam)]
    #[derive(serde::Serialize, serde::Deserialize)]
    mod both { struct Body { float3 at; float4 spin; } StructuredBuffer<Body> bodies; }
}

#[test]
fn glams_types_are_fields_and_plain_values() -> Result {
    let turn = Mat3A::from_cols_array(&[0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0]);
    let mut rig = lights::Rig { cell: IVec2::new(0, 100), turn, ..Default::default() };
    rig.lights[1] = moving::SUN;
    rig.lights[1].position += Vec3::ONE;
    let (rigs, model) = (&ctx().buffer(&[rig])?, Mat4::from_translation(vec3(10.0, 20.0, 30.0)));
    let bindings = moving::run::Bindings { rigs, model, push: Vec3::X };
    moving::run::pipeline(ctx())?.dispatch_groups(&bindings, [1; 3])?;
    assert_eq!(rigs.read()?[0].lights[1].position, vec3(534.0, 513.0, 523.0));

    assert_eq!(older::Look::default().view, glam033::Mat4::ZERO);
    assert_eq!(moving::Queue::default().best.color, Vec4::ZERO);
    Ok(())
}

#[test]
fn a_field_stays_an_array_where_glam_would_move_it() {
    let odd = lights::OddScalar::from(lights::Odd::new(1.0, Vec4::W));
    assert_eq!((odd.second, size_of_val(&odd)), ([0.0, 0.0, 0.0, 1.0], 20));

    let slot = tight::Slot::new(0.0, lights::LightScalar::from(moving::SUN));
    assert_eq!((slot.light.position, slot.light.color), (vec3(1.0, 2.0, 3.0), [5.0; 4]));
    assert_eq!(tight::MOON.position, moving::SUN.position);
}

#[test]
fn serde_has_every_value_and_no_padding() -> serde_json::Result<()> {
    let json = json!({
        "on": true, "level": 0.5, "pair": [1.0, 2.0], "flags": [false, true], "mode": 1,
        "weights": [3.0, 4.0], "columns": [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]],
        "rows": [[1.0, 2.0], [3.0, 4.0]], "points": vec![json!({ "at": [7.0, 8.0] }); 33],
    });
    let all: saved::All = serde_json::from_value(json.clone())?;
    assert_eq!((all.level, all.rows[(0, 1)]), (f16::from_f32(0.5), f16::from_f32(2.0)));
    assert_eq!((all.columns[(0, 1)], all.weights[1], all.points[32].at[1]), (3.0, 4.0, 8.0));
    assert_eq!(serde_json::to_value(all)?, json);

    let table = saved::Table::new([[1; 40], [2; 40]]);
    assert_eq!(serde_json::from_value::<saved::Table>(serde_json::to_value(table)?)?, table);
    let short = serde_json::from_value::<saved::Table>(json!({ "cells": [[1], [2]] }));
    assert!(short.unwrap_err().to_string().contains("an array of length 40"));

    assert_eq!(serde_json::to_string(&drawn::Point::new([f16::ONE; 2]))?, r#"{"at":[1.0,1.0]}"#);
    let body = serde_json::to_value(both::Body::new(Vec3::X, Vec4::W))?;
    assert_eq!(body, json!({ "at": [1.0, 0.0, 0.0], "spin": [0.0, 0.0, 0.0, 1.0] }));
    Ok(())
}
