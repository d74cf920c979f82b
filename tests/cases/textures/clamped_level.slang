Sampler2D image;

[shader("fragment")]
float4 shade(float2 uv) : SV_Target { return image.Sample(uv, 0, 1.5); }    //~ E0002 `lod_min_clamp`

[shader("fragment")]
float4 varied(float2 uv, float finest) : SV_Target { return image.Sample(uv, 0, finest); }  //~ E0002 `lod_min_clamp`
