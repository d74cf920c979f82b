import support.shapes;

float outside(Grid<int, 2> grid)
{
    int first = grid.cells[0];                    //~ E0204 cells
    return hidden();                              //~ E0204 hidden
}
