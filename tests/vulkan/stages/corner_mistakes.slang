[shader("fragment")]
float4 shade(float4 color : COLOR) : SV_Target      //~ E0002 not both
{
    return color - GetAttributeAtVertex(color, 1);
}
