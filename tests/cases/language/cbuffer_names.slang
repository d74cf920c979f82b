// The name of a `cbuffer` is only for the host, and a name after it makes it a `ConstantBuffer`.
#include "put.slangh"

struct Tuning { float gain; };
cbuffer tuning { Tuning tuning; }                           //< tuning: 2.0
cbuffer Scale { float factor; float doubled() { return 2 * factor; } };     //< Scale: 3.0
float Scale(float x) { return x * factor; }
cbuffer Camera : register(b7) { float zoom; } camera;       //< camera: 5.0
cbuffer lens { float zoom; } lens;                          //< lens: 7.0
//# camera: 0.7

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(tuning.gain);       //= 2.0
    put(Scale(2));          //= 6.0
    put(doubled());         //= 6.0
    put(camera.zoom);       //= 5.0
    put(lens.zoom);         //= 7.0
}
