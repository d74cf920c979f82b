Texture2D image;
SamplerState smooth;
groupshared float scratch;

float4 look(float2 at) { return image.Sample(smooth, at); }     //~ E0608 a vertex shader cannot

[shader("vertex")]
float4 place(float2 at : AT) : SV_Position { return look(at); }

[shader("fragment")]
float shade() : SV_Target
{
    GroupMemoryBarrierWithGroupSync();      //~ E0608 barrier
    return scratch;                         //~ E0608 groupshared
}

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint z : SV_DispatchThreadID)
{
    scratch = ddx(float(z));                //~ E0608 derivatives
    if (z == 1)
        discard;                            //~ E0608 discard
}
