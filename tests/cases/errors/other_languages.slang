float4 shade(Texture2D picture, float2 at)
{
    vec3 color;                             //~ E0200 write `float3`
    mat2x3 turn;                            //~ E0200 write `float3x2`
    vec2u size;                             //~ E0200 write `uint2`
    let blend = mix(0.0, 1.0, 0.5);         //~ E0200 write `lerp`
    let slope = dFdx(at);                   //~ E0200 write `ddx`
    gl_Position = 0;                        //~ E0200 `SV_Position`
    return texture(picture, at);            //~ E0200 method `Sample`
}
