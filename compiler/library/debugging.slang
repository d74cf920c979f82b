/// On the CPU, prints scalars, vectors and matrices as C does. Under the Vulkan profile, the validation layer prints it.
/// In wgpu it compiles to nothing.
[__intrinsic("print")] void printf<each T>(String pattern, expand each T values);

/// On the CPU, stops the dispatch unless the condition is true. On the GPU it compiles to nothing.
/// Slang lacks it, so any other declaration of the name hides it.
[__intrinsic("assert")] void assert(bool condition);
