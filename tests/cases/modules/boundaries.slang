module boundaries;
import support.guarded;
__include support.stray;                //~ E0206 another module

struct Outsider : IClosed {}            //~ E0403 `[sealed]`
struct Heir : Closed {}                 //~ E0403 not `[open]`
struct Invited : Base {}

// A module's own function comes before an imported one.
int version() { return 2; }
int ask() { return version(); }
