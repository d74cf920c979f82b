[HostCallable] float first(StructuredBuffer<float> values) { return values[0]; } //~ E0213 not plain data
