// The fragments of one pixel come in the order of their instances.
//% instances 0 3
RWStructuredBuffer<uint> digits;                //= digits: 4*123
RasterizerOrderedStructuredBuffer<uint> ordered; //= ordered: 4*123
float4 cover(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1); }

[shader("vertex")]
float4 place(uint id : SV_VertexID, uint instance : SV_InstanceID, out uint digit : DIGIT) : SV_Position
{
    digit = instance + 1;
    return cover(id);
}

[shader("fragment")]
void explicitly(uint digit : DIGIT, float4 position : SV_Position)
{
    beginInvocationInterlock();
    digits[uint(position.x)] = 10 * digits[uint(position.x)] + digit;
    endInvocationInterlock();
}

[shader("fragment")]
void implicitly(uint digit : DIGIT, float4 position : SV_Position)
{
    ordered[uint(position.x)] = 10 * ordered[uint(position.x)] + digit;
}
