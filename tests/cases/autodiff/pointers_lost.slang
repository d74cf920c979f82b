// A pointer that is put together or changed in a differentiable function has no differential.
RWStructuredBuffer<float> cells;

struct Cell : IDifferentiablePtrType { typealias Differential = Cell; uint at; }

[BackwardDerivative(readBackward)] float read(Cell it) { return cells[it.at]; }
void readBackward(DifferentialPtrPair<Cell> it, float slope) { cells[it.d.at] += slope; }

[Differentiable] float neighbour(Cell it)
{
    Cell other = { it.at + 1 };
    return read(other);                   //~ E0701 has no differential
}

[Differentiable] float moved(Cell it)
{
    it.at++;
    return read(it);                      //~ E0701 has no differential
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let cell = DifferentialPtrPair<Cell>({ 0 }, { 1 });
    bwd_diff(neighbour)(cell, 1.0);
    bwd_diff(moved)(cell, 1.0);
}
