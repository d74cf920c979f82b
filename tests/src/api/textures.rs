//! Textures, their views and samplers.

use inslang::texture::D2;
use inslang::wgpu::{AddressMode, TextureFormat as Format, TextureUsages};
use inslang::{Sampler, Texture, Texture2d, Texture2dArray, Texture3d, TextureCube};

use super::{Result, assert_fails, ctx};

inslang::shader! {
    mod images {
        Texture2D<float> source;
        [format("r32f")] RWTexture2D<float> target;
        Texture2D<float4> paint;
        TextureCube<float4> sky;
        SamplerState blend;
        RWStructuredBuffer<float> picks;

        [shader("compute")] [numthreads(1, 1, 1)]
        void shrink(uint3 id : SV_DispatchThreadID) { target[id.xy] = source[id.xy * 2] + 100; }

        [shader("compute")] [numthreads(1, 1, 1)]
        void pick() {
            picks[0] = paint.SampleLevel(blend, float2(0.5, 0.5), 0).r;
            picks[1] = sky.SampleLevel(blend, float3(0, -1, 0), 0).r;
        }
    }

    mod some {
        Texture2D<float> layers[];
        RWStructuredBuffer<float> picks;

        [shader("compute")] [numthreads(1, 1, 1)]
        void pick(uniform uint at) { picks[0] = layers[at].Load(int3(0)); }
    }

    #[array_len(layers = 2)]
    mod many {
        Texture2D<float4> layers[];
        SamplerState point;
        RWStructuredBuffer<float> picks;

        [shader("compute")] [numthreads(1, 1, 1)]
        void pick() { picks[0] = layers[1].SampleLevel(point, float2(0, 0), 0).r; }
    }
}

#[test]
fn rows_of_any_width_survive_the_round_trip() -> Result {
    let texels: Vec<u8> = (0..30).collect();
    let layers = Texture2dArray::builder(ctx(), [5, 3, 2], Format::R8Unorm).data(&texels)?;
    assert_eq!(layers.read::<u8>()?, texels);
    layers.layer(1)?.write(&[7u8; 15])?;
    assert_eq!(pollster::block_on(layers.read_async::<[u8; 15]>())?[1], [7; 15]);
    let volume = Texture3d::builder(ctx(), [5, 3, 2], Format::R8Unorm).data(&texels)?;
    assert_eq!((volume.read::<u8>()?, volume.size()), (texels, [5, 3, 2]));
    Ok(())
}

#[test]
fn mipmaps_average_areas_in_linear_colour() -> Result {
    needs!(@ !super::is_opengl(), "drawing to 32-bit floats");
    let row = [0.0f32, 5.0, 10.0, 20.0, 40.0];
    let odd = Texture2d::builder(ctx(), [5, 1], Format::R32Float).mipmapped().data(&row)?;
    let close = |found: Vec<f32>, expected: &[f32]| {
        found.len() == expected.len()
            && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4)
    };
    assert!(close(odd.mip(1)?.read()?, &[4.0, 26.0]) && close(odd.mip(2)?.read()?, &[15.0]));

    let builder = Texture2d::builder(ctx(), [2, 1], Format::Rgba8UnormSrgb).mipmapped();
    let grey = builder.data(&[[0u8; 4], [255; 4]])?.mip(1)?.read::<u8>()?;
    assert!(grey[0].abs_diff(188) <= 1 && grey[3].abs_diff(128) <= 1, "{grey:?}");
    Ok(())
}

#[test]
fn one_mip_is_read_while_the_next_is_written() -> Result {
    needs!(@ !super::is_opengl(), "drawing to 32-bit floats");
    let builder =
        Texture2d::builder(ctx(), [4, 2], Format::R32Float).usage(TextureUsages::STORAGE_BINDING);
    let chain = builder.mips(2).data(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0])?;
    let shrink = |source: &Texture2d, target: &Texture2d| {
        let bindings = images::shrink::Bindings { source, target };
        images::shrink::pipeline(ctx())?.dispatch_threads(&bindings, [2, 1, 1])
    };
    let (large, small) = (chain.mip(0)?, chain.mip(1)?);
    shrink(&large, &small)?;
    assert_eq!(small.read::<f32>()?, [101.0, 103.0]);

    assert_fails(
        shrink(&chain, &small),
        "`source` reads the resource that binding `target` writes",
    );
    assert_fails(shrink(&large, &chain), "`target` needs a single mip");
    let plain = Texture2d::builder(ctx(), [2, 1], Format::R32Float).zeroed()?;
    assert_fails(shrink(&large, &plain), "`TextureUsages::STORAGE_BINDING`");
    Ok(())
}

#[test]
fn samples_images_cubes_and_arrays() -> Result {
    needs!(TEXTURE_BINDING_ARRAY);
    let paint = Texture2d::builder(ctx(), [2, 1], Format::R8Unorm).data(&[0u8, 255])?;
    let sky = TextureCube::builder(ctx(), 1, Format::R8Unorm).data(&[0u8, 0, 0, 255, 0, 0])?;
    let (blend, picks) =
        (Sampler::linear(ctx(), AddressMode::ClampToEdge)?, ctx().buffer_zeroed(2)?);
    let bindings =
        images::pick::Bindings { paint: &paint, sky: &sky, blend: &blend, picks: &picks };
    images::pick::pipeline(ctx())?.dispatch_groups(&bindings, [1; 3])?;
    let found = picks.read()?;
    assert!((found[0] - 0.5).abs() < 0.01 && found[1] == 1.0, "{found:?}");

    let point = Sampler::nearest(ctx(), AddressMode::Repeat)?;
    let bindings =
        many::Bindings { layers: [&paint, &sky.layer(3)?], point: &point, picks: &picks };
    many::pick::pipeline(ctx())?.dispatch_groups(&bindings, [1; 3])?;
    assert_eq!(picks.read()?[0], 1.0);
    Ok(())
}

#[test]
fn misuse_names_the_texture() -> Result {
    let image = |size| Texture2d::builder(ctx(), size, Format::Rgba8Unorm).label("logo");
    assert_fails(image([2, 2]).data(&[0u8; 4]), "texture `logo` takes 16 bytes, but 4");
    assert_fails(image([0, 2]).zeroed(), "cannot be empty");
    assert_fails(image([1 << 30, 2]).zeroed(), "max_texture_dimension_2d");
    assert_fails(image([2, 2]).zeroed()?.mip(1), "outside the mips of texture `logo`");
    let integers = Texture::<D2, u32>::builder(ctx(), [1, 1], Format::R32Float);
    assert_fails(integers.zeroed(), "needs an unsigned integer format, not R32Float");
    Ok(())
}

#[test]
fn an_array_without_a_length_takes_a_slice() -> Result {
    needs!(TEXTURE_BINDING_ARRAY);
    let texel = |value: f32| Texture2d::builder(ctx(), [1, 1], Format::R32Float).data(&[value]);
    let (first, second, picks) = (&texel(1.0)?, &texel(2.0)?, &ctx().buffer(&[0.0])?);
    let pick = |layers: &[&Texture2d], at| {
        let bindings = some::Bindings { layers, picks, at };
        some::pick::pipeline(ctx())?.dispatch_groups(&bindings, [1; 3])?;
        picks.read()
    };
    assert_eq!(pick(&[first, second], 0)?, [1.0]);
    assert_eq!(pick(&[first, second], 200)?, [2.0]);
    assert_fails(pick(&[], 0), "`layers` takes 1 to 256 resources, but 0 were given");
    assert_fails(pick(&[first; 257], 0), "but 257 were given");
    Ok(())
}
