RWStructuredBuffer<uint> sizes;
RWStructuredBuffer<uint> lanes;
//@ groups 2 1 1

uint volume() { let size = WorkgroupSize(); return size.x * size.y * size.z * WorkgroupCount().x; }

[shader("compute")] [numthreads(3, 1, 1)]
void narrow() { sizes[0] = volume(); }                  //= sizes: 6

[shader("compute")] [numthreads(2, 2, 1)]
void square(uint16_t2 id : SV_GroupThreadID)
{
    sizes[1] = volume();                                //= sizes: 8
    lanes[id.y * 2 + id.x] = WaveGetLaneIndex();        //= lanes: 0 1 2 3
}
