class Shape { int sides; }                //~ E0002 use `struct`
__magic_type(Number) int magnitude(int x);    //~ E0002 give the function a body
