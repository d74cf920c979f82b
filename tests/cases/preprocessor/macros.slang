#include "put.slangh"

#define TWO 2
#define SQUARE(x) ((x) * (x))
#define SPACED (3)
#define APPLY(f, x) f(x)
#define NOTHING
#define NO_PARAMS() 7
#define JOIN(a, b) a ## b
#define EXPANDED_JOIN(a, b) JOIN(a, b)
#define SUM(first, ...) first + sum(__VA_ARGS__)
#define NAMED(rest...) sum(rest)
#define TEXT(x) #x
#define LONG(a, \
             b) a \
    - b

int sum(int a = 0, int b = 0, int c = 0) { return a + b + c; }
static int self = 1;
static int ping = 10;
#define self (self + 1)
#define ping pong + 1
#define pong ping + 2

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(SQUARE(TWO + 1));                 //= 9
    put(SQUARE(SQUARE(TWO)));             //= 16
    put(SPACED NOTHING);                  //= 3
    put(APPLY(SQUARE, 5));                //= 25
    put(NO_PARAMS());                     //= 7
    put(SQUARE(sum(1, 2)));               //= 9
    put(LONG(9,
             4));                         //= 5

    // The name of a function-like macro is ordinary without arguments.
    int SQUARE = 6;
    put(SQUARE);                          //= 6

    // No macro expands inside itself.
    put(self);                            //= 2
    put(ping);                            //= 13

    int x2 = 20, xTWO = 30;
    put(JOIN(x, TWO));                    //= 30
    put(EXPANDED_JOIN(x, TWO));           //= 20
    put(JOIN(1, 5) + JOIN(, 1) + JOIN(2, ));  //= 18
    put(JOIN(T, WO));                     //= 2
    put(1 JOIN(<, <) 4);                  //= 16

    put(SUM(1));                          //= 1
    put(SUM(1, 2, 3, 4));                 //= 10
    put(NAMED(5, 6));                     //= 11

    put(getStringHash(TEXT(a  +TWO)) == getStringHash("a +TWO"));      //= true
    put(getStringHash(TEXT("q\n")) == getStringHash("\"q\\n\""));     //= true

#undef TWO
    int TWO = 22;
    put(TWO);                             //= 22
}
