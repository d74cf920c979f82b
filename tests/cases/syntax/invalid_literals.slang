void f()
{
    unused(1f);                           //~ E0101 write `.0f`
    unused(1.0q);                         //~ E0101 invalid suffix `q`
    unused(12abc);                        //~ E0101 invalid suffix
    unused(089);                          //~ E0101 base 8
    unused(0x);                           //~ E0101 no digits
    unused(1e+);                          //~ E0101 no digits
    unused(18446744073709551616);         //~ E0101 64 bits
    unused('ab');                         //~ E0101 one character
    getStringHash("\q");                  //~ E0101 unknown escape
    unused(9223372036854775808);          //~ W0102 `uint64_t`
    unused(70000.0h);                     //~ W0102 too large for `half`
    unused(1e-60);                        //~ W0102 too small
    if (true);                            //~ W0103
}
