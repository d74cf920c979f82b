struct Pair { int a, b; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint thread : SV_GroupIndex)
{
    printf("%d %d", thread);    //~ E0317 prints 2 values, but it is given 1
    printf("%d", Pair(1, 2));   //~ E0317 not a `Pair`
    printf("%s", 1);            //~ E0317 `printf` has no conversion `%s`
    printf("50%");              //~ E0317 ends within a conversion
}
