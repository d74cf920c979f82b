// Chains of 128 and 256 arms, deeper than WGSL lets blocks nest.
#include "put.slangh"
StructuredBuffer<int> keys;    //< keys: 3 255 300

#define TWO(arm, n) arm(2 * (n)) arm(2 * (n) + 1)
#define EIGHT(arm, n) TWO(arm, 4 * (n)) TWO(arm, 4 * (n) + 1) TWO(arm, 4 * (n) + 2) TWO(arm, 4 * (n) + 3)
#define THIRTY_TWO(arm, n) EIGHT(arm, 4 * (n)) EIGHT(arm, 4 * (n) + 1) EIGHT(arm, 4 * (n) + 2) EIGHT(arm, 4 * (n) + 3)
#define MANY(arm, n) THIRTY_TWO(arm, 4 * (n)) THIRTY_TWO(arm, 4 * (n) + 1) THIRTY_TWO(arm, 4 * (n) + 2) THIRTY_TWO(arm, 4 * (n) + 3)

#define ASSIGNS(n) if (key == n) found = keys[0] * (n); else
int assigned(int key) { int found = 0; MANY(ASSIGNS, 0) MANY(ASSIGNS, 1) found = -1; return found; }

#define RETURNS(n) if (key >= 0 && key <= n) return keys[0] + (n); else
int returned(int key) { MANY(RETURNS, 0) return -1; }

#define CHOOSES(n) key == n ? keys[0] - (n) :
int chosen(int key) { return MANY(CHOOSES, 0) -1; }

#define SCALES(n) if (key == n) y = x * x * float(n); else
[Differentiable]
float scaled(float x, int key) { float y = 0; THIRTY_TWO(SCALES, 4) y = x; return y; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    int3 sums = 0;
    for (int i = 0; i < keys.getCount() && i < 3; i++)
        sums += int3(assigned(keys[i]), returned(keys[i]), chosen(keys[i] / 3));
    put(sums);      //= 773 4 -177
    var pair = diffPair(2.0);
    bwd_diff(scaled)(pair, keys[2] / 2, 1.0);
    put(pair.d);    //= 600.0
}
