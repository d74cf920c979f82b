class Shape { int sides; }                //~ E0002 use `struct`
__target_intrinsic(hlsl, "abs") int magnitude(int x);   //~ E0002 give the function a body

int assembly() { return spirv_asm { result:$$int = OpUndef }; }   //~ E0002 inline assembly
int text() { __intrinsic_asm "1"; }       //~ E0002 inline assembly
void elsewhere() { __target_switch { case hlsl: return; } }       //~ E0002 no `case spirv:`
