// `__intrinsic_op` works for the instructions that are operators or conversions of the language.
#include "put.slangh"
StructuredBuffer<int> x;        //< x: 7 2

__intrinsic_op(cmpGT) vector<bool, N> above<T, let N : int>(vector<T, N> left, vector<T, N> right);
__intrinsic_op(irem) int rest(int left, int right);
__intrinsic_op(bitnot) int flip(int value);
__intrinsic_op(select) int choose(bool condition, int yes, int no);
__intrinsic_op(castIntToFloat) float real(int value);
__intrinsic_op(add) bool unsuitable(Texture2D left, int right);
__intrinsic_op(getAddr) int unknown(int value);

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    put(above(int2(x[0], x[1]), int2(3)));      //= true false
    put(rest(x[0], x[1]));                      //= 1
    put(flip(x[0]));                            //= -8
    put(choose(x[0] < 0, 1, 2));                //= 2
    put(real(x[0]));                            //= 7.0
}
