// What the file would have declared raises no errors.
#include "missing.slangh"                 //~ E0105 cannot find file `missing.slangh`
Missing f() { return alsoMissing; }
