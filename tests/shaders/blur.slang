#include "include/weights.slangh"
RWStructuredBuffer<int> taps;

/// Sums the weights.
/// ```
/// not Rust, and so no doctest
/// ```
[shader("compute")] [numthreads(1, 1, 1)]
void main() { taps[0] = TAPS * WEIGHT + EXTRA; }
