struct Payload { float t; }

[shader("miss")]
void sky(inout Payload payload)
{
    payload.t = InstanceID();       //~ E0608
    IgnoreHit();                    //~ E0608
}
