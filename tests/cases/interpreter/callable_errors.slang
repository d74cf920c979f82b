StructuredBuffer<float> weights;

[HostCallable] float weigh(int at) { return weights[at]; }  //~ E0213 Rust cannot call `weigh`, which uses `weights`
[HostCallable] float twice(float x) { return 2 * x; }
