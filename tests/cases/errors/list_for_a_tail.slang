struct Tail { float values[]; }
Tail pair() { return { { 1, 2 } }; }    //~ E0306 has no length
