[HostCallable] T same<T>(T value) { return value; }     //~ E0208 generic
struct Light
{
    float power;
    [HostCallable] float halved() { return power / 2; }   //~ E0208 method
}
