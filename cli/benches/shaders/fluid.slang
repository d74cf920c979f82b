// Smoothed-particle hydrodynamics on a hashed grid.

struct Settings
{
    float3 gravity;
    float step;
    float3 bounds;
    float radius;
    float restDensity;
    float stiffness;
    float viscosity;
    float tension;
    float damping;
    uint particles;
    uint cells;
};

struct Particle
{
    float3 position;
    float density;
    float3 velocity;
    float pressure;
};

ConstantBuffer<Settings> settings;
RWStructuredBuffer<Particle> particles;
RWStructuredBuffer<float3> accelerations;
/// For each cell its first particle, and for each particle the next in its cell.
RWStructuredBuffer<uint> heads;
RWStructuredBuffer<uint> links;

static const uint nobody = 0xffffffff;
static const float pi = 3.14159265;

interface ISmoothing
{
    static float weight(float distance, float radius);
    static float slope(float distance, float radius);
}

struct Poly6 : ISmoothing
{
    static float weight(float distance, float radius)
    {
        let gap = max(radius * radius - distance * distance, 0);
        return 315 / (64 * pi * pow(radius, 9)) * gap * gap * gap;
    }

    static float slope(float distance, float radius)
    {
        let gap = max(radius * radius - distance * distance, 0);
        return -945 / (32 * pi * pow(radius, 9)) * distance * gap * gap;
    }
}

struct Spiky : ISmoothing
{
    static float weight(float distance, float radius)
    {
        let gap = max(radius - distance, 0);
        return 15 / (pi * pow(radius, 6)) * gap * gap * gap;
    }

    static float slope(float distance, float radius)
    {
        let gap = max(radius - distance, 0);
        return -45 / (pi * pow(radius, 6)) * gap * gap;
    }
}

int3 cellOf(float3 position)
{
    return int3(floor(position / settings.radius));
}

uint slotOf(int3 cell)
{
    let mixed = uint3(cell) * uint3(92837111, 689287499, 283923481);
    return (mixed.x ^ mixed.y ^ mixed.z) % settings.cells;
}

interface IVisitor
{
    [mutating] void visit(Particle other, float3 offset, float distance);
}

void visitNeighbours<V : IVisitor>(uint index, inout V visitor)
{
    let position = particles[index].position;
    let home = cellOf(position);
    for (int z = -1; z <= 1; z++)
    for (int y = -1; y <= 1; y++)
    for (int x = -1; x <= 1; x++)
    {
        let cell = home + int3(x, y, z);
        for (uint next = heads[slotOf(cell)]; next != nobody; next = links[next])
        {
            let other = particles[next];
            // Distant cells can share a slot.
            if (next == index || any(cellOf(other.position) != cell))
                continue;
            let offset = other.position - position;
            let distance = length(offset);
            if (distance < settings.radius)
                visitor.visit(other, offset, distance);
        }
    }
}

struct Density<S : ISmoothing> : IVisitor
{
    float sum;

    [mutating] void visit(Particle other, float3 offset, float distance)
    {
        sum += S.weight(distance, settings.radius);
    }
}

struct Forces : IVisitor
{
    Particle own;
    float3 push;
    float3 drag;
    float3 normal;

    [mutating] void visit(Particle other, float3 offset, float distance)
    {
        let direction = distance > 1e-6 ? offset / distance : float3(0, 1, 0);
        let pressure = (own.pressure + other.pressure) / (2 * other.density);
        push += direction * pressure * Spiky.slope(distance, settings.radius);
        drag += (other.velocity - own.velocity) / other.density * Poly6.weight(distance, settings.radius);
        normal += direction / other.density * Poly6.slope(distance, settings.radius);
    }
}

[shader("compute")] [numthreads(128, 1, 1)]
void emptyCells(uint3 id : SV_DispatchThreadID)
{
    if (id.x < settings.cells)
        heads[id.x] = nobody;
}

[shader("compute")] [numthreads(128, 1, 1)]
void fillCells(uint3 id : SV_DispatchThreadID)
{
    if (id.x >= settings.particles)
        return;
    uint previous;
    InterlockedExchange(heads[slotOf(cellOf(particles[id.x].position))], id.x, previous);
    links[id.x] = previous;
}

[shader("compute")] [numthreads(128, 1, 1)]
void measureDensity(uint3 id : SV_DispatchThreadID)
{
    if (id.x >= settings.particles)
        return;
    var density = Density<Poly6>(Poly6.weight(0, settings.radius));
    visitNeighbours(id.x, density);
    particles[id.x].density = density.sum;
    particles[id.x].pressure = settings.stiffness * max(pow(density.sum / settings.restDensity, 7) - 1, 0);
}

[shader("compute")] [numthreads(128, 1, 1)]
void gatherForces(uint3 id : SV_DispatchThreadID)
{
    if (id.x >= settings.particles)
        return;
    Forces forces = { particles[id.x], float3(0), float3(0), float3(0) };
    visitNeighbours(id.x, forces);
    var total = forces.push + settings.viscosity * forces.drag;
    if (dot(forces.normal, forces.normal) > 0.01)
        total -= settings.tension * normalize(forces.normal);
    accelerations[id.x] = total / forces.own.density + settings.gravity;
}

[shader("compute")] [numthreads(128, 1, 1)]
void advance(uint3 id : SV_DispatchThreadID)
{
    if (id.x >= settings.particles)
        return;
    var particle = particles[id.x];
    particle.velocity += settings.step * accelerations[id.x];
    particle.position += settings.step * particle.velocity;
    [ForceUnroll]
    for (int axis = 0; axis < 3; axis++)
    {
        if (abs(particle.position[axis]) > settings.bounds[axis])
        {
            particle.position[axis] = sign(particle.position[axis]) * settings.bounds[axis];
            particle.velocity[axis] *= -settings.damping;
        }
    }
    particles[id.x] = particle;
}
