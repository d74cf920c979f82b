/// Prints scalars, vectors and matrices as C does, through inslang's runtime.
/// Under the Vulkan profile, the validation layer prints it.
[__intrinsic("print")] void printf<each T>(String pattern, expand each T values);

/// If the condition is false, inslang's runtime gives the host an error.
/// Slang lacks it, so any other declaration of the name hides it.
[__intrinsic("assert")] void assert(bool condition);
