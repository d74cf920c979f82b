// Each mistake is one error, and what follows it is still checked.
struct Light
{
    float3 colour
    float power;                          //~ E0100 expected `;`
    float 3range;                         //~ E0100 expected a name
    float radius;
}

int broken(int a, +) { return a; }        //~ E0100 expected a type
int usesBroken() { return broken(1); }

int statements(Light light)
{
    int a = (1 + ;                        //~ E0100 expected an expression
    int b = a * 2
    int c = b + a;                        //~ E0100 a `;` may be missing
    for (int i = 0; i < 3; i+) { c++; }   //~ E0100
    if (a == ) { c = 1; } else { c = 2; } //~ E0100
    c = max(a b);                         //~ E0100 expected `,` or `)`
    c = 2;
    else c = 3;                           //~ E0100 follows no `if`
    c = a @ b;                            //~ E0100 unexpected character `@`
    c = unknown;                          //~ E0200
    if (c > 9) retrun c;                  //~ E0100 a type or a keyword
    return c + int(light.power + light.radius);
}

void declared();                          //~ E0100 remove this `;`
{
}
