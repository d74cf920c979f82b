// `put` appends each component of a value to `result`. It is for entry points with one thread.
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer result { uint words[]; };
uint putCount = 0;

void put(uint x) { words[putCount++] = x; }
void put(int x) { put(uint(x)); }
void put(bool x) { put(uint(x)); }
void put(float x) { put(floatBitsToUint(x)); }

#define PUT_VECTOR(T) void put(T x) { for (int i = 0; i < x.length(); i++) put(x[i]); }
PUT_VECTOR(vec2) PUT_VECTOR(vec3) PUT_VECTOR(vec4) PUT_VECTOR(ivec2) PUT_VECTOR(uvec2)
