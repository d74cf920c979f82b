enum Mode { Fast, Slow }
void pick<let M : Mode>() {}
struct Fixed { const int id; __init(int x) { id = x; } }
struct Material { int id; Texture2D albedo; }
struct Wrapper { int id; Fixed fixed; }
struct Zeroed { int value; __init() { value = 0; } }
struct Derived : Zeroed { int more; }
static const int NONE = 0;

void lists()
{
    Material material = { 1 };                  //~ E0306 `albedo` needs a value
    Wrapper wrapper = {};                       //~ E0306 `fixed` needs a value
    Texture2D texture = {};                     //~ E0306 no default value
    Derived derived = { 1, 2 };                 //~ E0306 constructor of the base
    Zeroed zeroed = { 1 };                      //~ E0301
}

void places(Fixed fixed, Optional<int> maybe)
{
    fixed.id = 2;                               //~ E0304 read-only field `id`
    maybe.value = 2;                            //~ E0304 read-only field `value`
}

int divide(int x) { return x / NONE; }          //~ E0309
int guarded(int x) { if (NONE == 0) return 0; return x / NONE; }

void statements(Mode mode)
{
    pick<0>();                                  //~ E0300 expected `Mode`
    switch (mode) { case 0: break; }            //~ E0300 expected `Mode`
    [unroll] if (mode == Mode.Fast) {}          //~ E0208 does not apply here
    void inner() {}                             //~ E0206 use a lambda
    let f = (int x) => { if (x > 0) return 1; return 2.0; };    //~ E0300 `int` above
}

int misspelled() { return sizof(Material); }    //~ E0200 `sizof`
