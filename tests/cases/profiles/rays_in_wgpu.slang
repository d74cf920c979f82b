struct Surface { float3 normal; }

[shader("miss")]
void sky(inout float t, uniform float light) { t = light; }         //~ E0002 shader records

[shader("closesthit")]
void ball(inout float t, Surface surface) { t = surface.normal.x; } //~ E0607 hit triangles

[shader("miss")]
void confused(inout float t) { t = InstanceID(); }                  //~ E0608 a miss shader cannot use `InstanceID`
