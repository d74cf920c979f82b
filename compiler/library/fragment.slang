// What only a fragment shader can do.

/// The change from one pixel to the next on its right.
[__intrinsic("ddx")] T ddx<T : __Floats>(T x);
/// The change from one pixel to the next below it.
[__intrinsic("ddy")] T ddy<T : __Floats>(T x);
/// `ddx`, perhaps once for each square of four pixels.
[__intrinsic("ddx_coarse")] T ddx_coarse<T : __Floats>(T x);
/// `ddy`, perhaps once for each square of four pixels.
[__intrinsic("ddy_coarse")] T ddy_coarse<T : __Floats>(T x);
/// `ddx` for each row of pixels.
[__intrinsic("ddx_fine")] T ddx_fine<T : __Floats>(T x);
/// `ddy` for each column of pixels.
[__intrinsic("ddy_fine")] T ddy_fine<T : __Floats>(T x);

/// `abs(ddx(x)) + abs(ddy(x))`
T fwidth<T : __Floats>(T x) { return abs(ddx(x)) + abs(ddy(x)); }
/// `fwidth` from coarse derivatives.
T fwidth_coarse<T : __Floats>(T x) { return abs(ddx_coarse(x)) + abs(ddy_coarse(x)); }
/// `fwidth` from fine derivatives.
T fwidth_fine<T : __Floats>(T x) { return abs(ddx_fine(x)) + abs(ddy_fine(x)); }

/// Discards the fragment if any component is negative.
[ForceInline] void clip<T : __Floats>(T x) { if (any(x < T(0))) discard; }

/// What one corner of the triangle, from 0 to 2, gives for a `nointerpolation` input.
[__intrinsic("input_at_vertex")] T GetAttributeAtVertex<T : __Shapes>(T input, uint vertex);

[__intrinsic("non_uniform")] internal void __non_uniform<T>(T index);

/// The index itself. It allows the threads of a wave to pick different elements of an array of resources.
T NonUniformResourceIndex<T>(T index) { __non_uniform(index); return index; }
/// The same as `NonUniformResourceIndex`.
T nonuniform<T>(T index) { return NonUniformResourceIndex(index); }
/// The value itself. It promises that all threads have the same.
T asDynamicUniform<T>(T value) { return value; }

[__intrinsic("input_interpolated")] internal T __interpolated<T, O>(T input, uint place, O operand);
/// An input at the centroid of the part of the pixel that the primitive covers.
[__requires("interpolation_functions")] T EvaluateAttributeAtCentroid<T : __Numbers>(T input) { return __interpolated(input, 0, 0); }
/// An input at one sample of the pixel.
[__requires("interpolation_functions")] T EvaluateAttributeAtSample<T : __Numbers>(T input, uint sampleIndex) { return __interpolated(input, 1, sampleIndex); }
/// An input at so many sixteenths of a pixel from its centre.
[__requires("interpolation_functions")] T EvaluateAttributeSnapped<T : __Numbers>(T input, int2 offset) { return __interpolated(input, 2, float2(offset) / 16); }
[__requires("sample_queries")] uint GetRenderTargetSampleCount();
[__requires("sample_queries")] float2 GetRenderTargetSamplePosition(int sampleIndex);
/// Whether this thread only runs to give its neighbours derivatives.
[__requires("helper_lanes")] bool IsHelperLane()
{
    __only_in("IsHelperLane", __FRAGMENT);
    return spirv_asm { OpCapability DemoteToHelperInvocation; result:$$bool = OpIsHelperInvocationEXT };
}

// Without `beginInvocationInterlock`, all of the shader is then in the order of the primitives.
void __order_fragments(String name)
{
    __only_in(name, __FRAGMENT);
    spirv_asm { OpCapability FragmentShaderPixelInterlockEXT; OpExecutionMode __entryPoint PixelInterlockOrderedEXT };
}
/// Starts code that the fragments of one pixel run one at a time, in the order of their primitives.
[__requires("fragment_interlock")] void beginInvocationInterlock() { __order_fragments("beginInvocationInterlock"); spirv_asm { OpBeginInvocationInterlockEXT }; }
/// Ends it.
[__requires("fragment_interlock")] void endInvocationInterlock() { __order_fragments("endInvocationInterlock"); spirv_asm { OpEndInvocationInterlockEXT }; }
