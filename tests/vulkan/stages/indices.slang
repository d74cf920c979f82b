// `SV_VertexID` and `SV_InstanceID` count from the start of the draw.
//% vertices 4 7
//% instances 2 4
float4 cover(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1); }

struct Varyings { float4 position : SV_Position; nointerpolation uint4 numbers; nointerpolation uint2 more; }

[shader("vertex")]
Varyings place(uint id : SV_VertexID, uint instance : SV_InstanceID, uint first : SV_StartVertexLocation,
    uint firstInstance : SV_StartInstanceLocation, uint raw : SV_VulkanVertexID, uint rawInstance : SV_VulkanInstanceID)
{
    return { cover(id), uint4(id, instance, first, firstInstance), uint2(raw, rawInstance) };
}

[shader("fragment")]
void shade(Varyings input, out uint4 numbers : SV_Target0, out uint4 more : SV_Target1, uint device : SV_DeviceIndex)
{
    numbers = input.numbers;                        //= shade.0: 0 1 4 2
    more = uint4(input.more, device, 0);            //= shade.1: 4 3 0 0
}

// The vertex shader does not give `absent`.
[shader("fragment")]
uint4 unread(Varyings input, float absent) : SV_Target { return input.more.x; }     //= unread.0: 4*4
