// A field lives wherever its struct does, so only a static member can be `groupshared`.
struct Tile
{
    groupshared float own;    //~ E0207 does not apply to a field
    static groupshared float common;
}
