// Names that WGSL reserves, predeclares or cannot spell, and text that would be code there.
#include "put.slangh"
/// */ } fn broken( @compute
struct vec3f { uint f32; uint filter; uint filter_1; uint __hidden; uint größe; uint gr_e; }
struct RayIntersection { uint kind; }
static uint textureLoad, _1, _;
groupshared uint workgroup;

[deprecated("\" */ } fn broken(")] void unused() {}
[noinline] uint select(uint bitcast, uint loop) { return bitcast * 10 + loop; }
[noinline] uint total(vec3f self) { return self.f32 + self.filter + self.filter_1 + self.__hidden + self.größe * self.gr_e; }
[noinline] uint rayQueryProceed(RayIntersection RAY_FLAG_SKIP_AABBS) { return RAY_FLAG_SKIP_AABBS.kind; }

[shader("compute")] [numthreads(1, 1, 1)]
void fn(uint u32 : SV_DispatchThreadID)
{
    textureLoad = u32 + 1; _1 = u32 + 2; _ = u32 + 3; workgroup = u32 + 4;
    put(select(textureLoad, _1));                       //= 12
    put(total({ u32, 1, 2, 3, _, workgroup }));         //= 18
    put(rayQueryProceed({ u32 + 5 }));                  //= 5
}
