int twice(int x);
float twice(int x) { return x; }                //~ E0203 already declared to return `int`
void fill(out int x = 1) { x = 2; }             //~ E0206 cannot have a default value
static static int repeated;                     //~ E0207 written twice
inline int notAFunction;                        //~ E0207 does not apply
const struct Frozen {}                          //~ E0207 does not apply
struct Bits { static int narrow : 3; }          //~ E0207 only a field
enum Tagged : int, uint { A }                   //~ E0403 one type for its values
interface IHidden { private void f(); }         //~ E0207 cannot be `private`
extension<T> T {}                               //~ E0206 give `T` a constraint
RWStructuredBuffer<void> nothing;               //~ E0307 cannot hold `void`
uniform float ragged[][];                       //~ E0307 need a fixed length
struct Packed<each T> { T all; }                //~ E0404 write `Tuple<T>`
int head<each T>(T all) { return countof(__trimFirst(T)) + sizeof(__first(T)); }    //~ E0404 nonempty

struct Point { int x; }
extension Point
{
    __init() { x = 1; }                         //~ E0206 in the struct itself
    extern int y;                               //~ E0201
}

[Flags] struct NotAnEnum {}                     //~ E0208 does not apply here
[deprecated(1)] void old() {}                   //~ E0208 takes a string
[WaveSize(5)] void odd() {}                     //~ E0208 power of two
[UnscopedEnum] enum class Scoped { A }          //~ E0208 cannot be unscoped
[__AttributeUsage(_AttributeTargets.Struct)] struct ForStructsAttribute {}
[ForStructs] void marked() {}                   //~ E0208 does not apply here

void notAPack<T>() where nonempty(T) {}         //~ E0404 needs a pack
void fillAll<each T>(out expand each T all) {}  //~ E0404 cannot be `out`
interface IStore { associatedtype Item : IFloat; }
struct Integers : IStore                        //~ E0402 `int` does not conform
{
    typealias Item = int;
}

__generic<T> static int perType;                //~ E0206 cannot be generic
__generic<T> cbuffer PerType { int inBlock; }   //~ E0206 cannot be generic
__generic<T> namespace perTypes {}              //~ E0206 cannot be generic
interface IFamily { __generic<T> associatedtype Member; }   //~ E0206 cannot be generic
struct NoGenericMembers
{
    __generic<T> int field;                     //~ E0206 cannot be generic
    __generic<T> property int one { get { return 1; } }     //~ E0206 cannot be generic
    int sum()
    {
        __generic<T> static int kept = 1;       //~ E0206 cannot be generic
        return perType + inBlock + field + one + kept;
    }
}

struct Row<let N : int> { int items[N]; }
void fillsBackwards() { Row<-1> row = { { 1 } }; }      //~ E0306 negative
struct Lanes<let N : int> { vector<int, N> all; }
int4 joins(Lanes<-1> it) { return int4(it.all, 1, 2); } //~ E0301 cannot make
