int f(int x)
{
    if (x > 0)
        return 1;
    }
    return 0;
}                                         //~ E0100 this `}` lacks its `{`
