class Shape { int sides; }                //~ E0002 use `struct`
__specialized_for_target(hlsl) int magnitude(int x);    //~ E0002 give the function a body
