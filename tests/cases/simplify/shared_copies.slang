// Calls that pass the same resources share one copy of a large function.
#include "put.slangh"

StructuredBuffer<float> first;                          //< first: 1.0 2.0 3.0 4.0
StructuredBuffer<float> second;                         //< second: 10.0 20.0 30.0 40.0
Texture2D picture;
SamplerState smooth;
groupshared float tile[4];

struct Scene { StructuredBuffer<float> weights; float scale; }
struct Settings { float gains[32]; Texture2D picture; }
ParameterBlock<Settings> settings;                      //< settings: 2.0

// It makes its caller too large to inline, and gives zero for numbers from zero on.
#define BULK(x) (TEN(x) + TEN(x + 10) + TEN(x + 20) + TEN(x + 30))
#define TEN(x) (min(x, 0) + min(x + 1, 0) + min(x + 2, 0) + min(x + 3, 0) + min(x + 4, 0) + min(x + 5, 0) + min(x + 6, 0) + min(x + 7, 0) + min(x + 8, 0) + min(x + 9, 0))

float weigh(Scene scene, int index) { return scene.weights[index] * scene.scale + BULK(scene.weights[0]); }

struct Cursor
{
    StructuredBuffer<float> items;
    int next;
    [mutating] float take(out int taken) { taken = next++; return items[taken] + BULK(items[0]); }
    [mutating] void move(StructuredBuffer<float> to) { items = to; next += int(BULK(to[0])); }
}

void swapAdd(inout float left, inout float right) { left += right + BULK(first[0]); right = 1; }

// The offset must stay a constant, and the other branch must fold away in a compute shader.
float look(Texture2D texture, int2 offset, bool hasDerivatives)
{
    if (hasDerivatives)
        return texture.Sample(smooth, 0.125).x;
    return texture.SampleLevel(smooth, 0.125, 0, offset).x + BULK(first[0]);
}

float gain(Settings all, int index) { return all.gains[index] + all.picture[uint2(3, 0)].x + BULK(all.gains[0]); }

float maybe(StructuredBuffer<float> unset, int count) { return BULK(first[0]) + (count > 0 ? unset[0] : 5); }

void bump(__ref float place) { place += 1 + BULK(first[0]); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(weigh({ first, 2 }, 1));                        //= 4.0
    put(weigh({ first, first[2] }, 3));                 //= 12.0
    put(weigh({ second, 1 }, 2));                       //= 30.0
    Scene chosen = { first[0] > 0 ? second : first, 1 };
    put(weigh(chosen, 0));                              //= 10.0

    Cursor cursor = { first, 1 };
    int taken;
    put(cursor.take(taken));                            //= 2.0
    put(cursor.take(taken));                            //= 3.0
    put(int2(taken, cursor.next));                      //= 2 3
    cursor.move(first);
    cursor.move(second);
    put(cursor.take(taken));                            //= 40.0

    float2 pair = float2(first[1], first[2]);
    float other = 7;
    swapAdd(pair.x, other);
    put(float3(pair, other));                           //= 9.0 3.0 1.0
    swapAdd(other, pair.y);
    put(float3(pair, other));                           //= 9.0 1.0 4.0

    put(look(picture, int2(1, 0), false));              //= 1.0
    put(look(picture, int2(2, 0), false));              //= 2.0
    put(gain(settings, 0) + gain(settings, 1));         //= 8.0

    StructuredBuffer<float> unset;
    put(maybe(unset, 0) + maybe(second, 1));            //= 15.0

    tile[1] = 3;
    bump(tile[1]);
    put(tile[1]);                                       //= 4.0
    bump(tile[int(first[0])]);
    put(tile[1]);                                       //= 5.0
}
