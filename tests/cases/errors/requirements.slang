#language slang 2026

interface IReader { void read(out int value); static const int SIZE; }
struct ByValue : IReader
{
    static const int SIZE = 1;
    void read(int value) {}                     //~ E0402 must be `out`
}
struct WithResult : IReader
{
    static const int SIZE = 1;
    int read(out int value) { return value = 1; }   //~ E0402 must return `void`
}
struct Unsigned : IReader
{
    static const uint SIZE = 1;                 //~ E0402 must be `int`
    void read(out int value) { value = 1; }
}

dyn interface IPlain {}
dyn interface IRich : IReader                   //~ E0405 not `dyn`
{
    associatedtype Item;                        //~ E0405 associated type
    void take<T>(T value);                      //~ E0405 generic method
    [mutating] void step();                     //~ E0405 `[mutating]`
}
struct Box<T> : IPlain {}                       //~ E0405 generic type
struct Textured : IPlain { Texture2D image; }   //~ E0405 only data

void start() { IPlain plain = {}; }             //~ E0306 no default value
