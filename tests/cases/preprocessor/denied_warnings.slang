// `#pragma warning` makes a warning an error, until it is popped.
#pragma warning(push)
#pragma warning(error : W0102)
static const float denied = 1e60;         //~ W0102 error[W0102]
#pragma warning(pop)
static const float allowed = 1e60;        //~ W0102 warning[W0102]
