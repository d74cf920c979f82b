//@ skip naga-hlsl: it has no bit cast of a `double`
//@ skip naga-msl: Metal has no `double`
#include "put.slangh"

// Whether the first twelve digits agree.
void near(double found, double wanted) { put(abs(found / wanted - 1) < 1e-12l); }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID)
{
    double z = id;
    near(exp(z - 700.5l), 5.980196118639791e-305l);                     //= true
    near(exp(z + 1.25l), 3.4903429574618414l);                          //= true
    near(exp2(z + 10.3l), 1260.691879265195l);                          //= true
    near(log(z + 1e-300l), -690.7755278982137l);                        //= true
    near(log(z + 1.0001l), 9.999500033329732e-05l);                     //= true
    near(log2(z + 1e300l), 996.5784284662087l);                         //= true
    near(sin(z + 100.0l), -0.5063656411097588l);                        //= true
    near(cos(z - 2.5l), -0.8011436155469337l);                          //= true
    near(tan(z + 1.5l), 14.101419947171719l);                           //= true
    near(asin(z - 0.99l), -1.4292568534704693l);                        //= true
    near(acos(z - 0.3l), 1.8754889808102941l);                          //= true
    near(atan(z + 12.0l), 1.4876550949064553l);                         //= true
    near(sinh(z + 0.01l), 0.010000166667500003l);                       //= true
    near(sinh(z - 3.0l), -10.017874927409903l);                         //= true
    near(cosh(z + 2.0l), 3.7621956910836314l);                          //= true
    near(tanh(z + 0.7l), 0.6043677771171636l);                          //= true
    near(asinh(z - 4.0l), -2.0947125472611012l);                        //= true
    near(acosh(z + 1.5l), 0.9624236501192069l);                         //= true
    near(atanh(z + 0.5l), 0.5493061443340548l);                         //= true
    near(pow(z + 1.7l, 9.1l), 125.05042858986683l);                     //= true
    near(atan2(z - 1, z - 3), -2.819842099193151l);                     //= true
    put(float2(log(double2(z, z + 1)))); put(float(exp(z + 1000)));     //= -inf 0.0 inf
}
