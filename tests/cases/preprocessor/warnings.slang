#warning mind the gap                     //~ W0100 #warning mind the gap
#define A 1
#define A 1
#define A 2                               //~ W0101 defined again
#pragma shiny                             //~ W0101 unknown pragma
#pragma pack_matrix(row_major)            //~ W0101 as in slangc
#if UNDEFINED                             //~ W0101 counts as 0
#endif

#pragma warning(push)
#pragma warning(disable : W0100 40009)
#warning off
static const float quiet = 1e60;
#pragma warning(pop)
static const float loud = 1e60;           //~ W0102 too large

#pragma warning(suppress : W0102)
static const float once = 1e60;
static const float again = 1e60;          //~ W0102
