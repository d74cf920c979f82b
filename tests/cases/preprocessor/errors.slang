#error don't do this
//~^ E0104 #error don't do this
#if 1 +                                   //~ E0102 expected a value
#endif
#if 1 / 0                                 //~ E0102 division by zero
#endif
#if 1.5                                   //~ E0102 expected an integer
#else
#else                                     //~ E0102 after `#else`
#endif junk                               //~ E0102 end of the directive
#line many                                //~ E0102 line number
#language slang 1999                      //~ E0102 unknown language version
#pragma warning(loudly)                   //~ E0102 `warning(push)`

#define TWICE(a, a) a                     //~ E0103 same name
#define LATE(..., a) a                    //~ E0103 follow `...`
#define QUOTE(a) #b                       //~ E0103 must follow `#`
#define EDGE(a) a ##                      //~ E0103 each side
#define PAIR(a, b) a + b

int few() { return PAIR(1); }             //~ E0103 takes 2 arguments, not 1
int many() { return PAIR(1, 2, 3); }      //~ E0103 not 3
int usesBrokenMacro() { return TWICE(1, 2); }
