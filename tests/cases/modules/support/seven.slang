int seven() { return 7; }
struct Shadowed { int theirs; }
static const int LIMIT = 1;
