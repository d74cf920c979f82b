[shader("fragment")]
float4 shade(uniform float4 color) : SV_Target { return color; }
