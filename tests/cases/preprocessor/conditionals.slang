//@ define LEVEL=3
//@ define FLAG
#include "put.slangh"

#define IS_ODD(x) ((x) & 1)

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
#if LEVEL == 1
    put(1);
#elif LEVEL == 3 && IS_ODD(LEVEL)
    put(3);                               //= 3
#elif 1 / 0
    put(4);
#else
    put(5);
#endif

#ifdef FLAG
#  ifndef MISSING
    put(10);                              //= 10
#  endif
#endif

#if defined(MISSING) && MISSING > 1
#  if nested
#  else
#    error not reached
#  endif
#  unknown directives and stray @ marks are skipped
#else
    put(11);                              //= 11
#endif

#if (1 + 2 * 3 == 7) && (8 >> 1 >= 4) && -1 < 0 && ~0 == -1 && (0 ? 0 : 0x10) == 16 && !defined FLAG2
    put(12);                              //= 12
#endif

#if __SLANG__ && __SLANG_COMPILER__ && !__HLSL__
    put(13);                              //= 13
#endif
#
}
