#ifdef X                                  //~ E0102 no `#endif`
int f() { return 1; }
