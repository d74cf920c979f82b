// A ray marcher for a courtyard of signed distance fields, in modern Slang.
// Shapes and operators are generic structs, so the scene's type is its whole expression tree.

static const float pi = 3.14159265;
static const float farthest = 60.0;

enum Finish
{
    Tiles,
    Marble,
    Brass,
    Water,
    Lacquer,
}

struct Hit
{
    float distance;
    Finish finish;
}

interface IShape
{
    // Never more than the true distance, or the marcher would step through the surface.
    float distanceTo(float3 p);
}

interface IScene
{
    Hit nearest(float3 p);
}

float maxComponent<let N : int>(vector<float, N> v)
{
    float largest = v[0];
    for (int i = 1; i < N; i++)
        largest = max(largest, v[i]);
    return largest;
}

// The distance to an intersection of perpendicular slabs, given the distance to each.
float slabs<let N : int>(vector<float, N> d)
{
    return length(max(d, vector<float, N>(0.0))) + min(maxComponent(d), 0.0);
}

float2 rotate(float2 p, float angle)
{
    let c = cos(angle);
    let s = sin(angle);
    return float2(c * p.x - s * p.y, s * p.x + c * p.y);
}

// ---- Shapes ----

struct Ground : IShape
{
    float height;
    float distanceTo(float3 p) { return p.y - height; }
}

struct Sphere : IShape
{
    float radius;
    float distanceTo(float3 p) { return length(p) - radius; }
}

struct Box : IShape
{
    float3 halfSize;
    float distanceTo(float3 p) { return slabs(abs(p) - halfSize); }
}

struct Cylinder : IShape
{
    float radius;
    float halfHeight;

    float distanceTo(float3 p)
    {
        return slabs(float2(length(p.xz) - radius, abs(p.y) - halfHeight));
    }
}

struct Torus : IShape
{
    float ringRadius;
    float tubeRadius;

    float distanceTo(float3 p)
    {
        return length(float2(length(p.xz) - ringRadius, p.y)) - tubeRadius;
    }
}

struct Capsule : IShape
{
    float3 start;
    float3 end;
    float radius;

    float distanceTo(float3 p)
    {
        let axis = end - start;
        let along = saturate(dot(p - start, axis) / dot(axis, axis));
        return distance(p, start + along * axis) - radius;
    }
}

// ---- Operators on two shapes ----

interface IBlend
{
    float combine(float a, float b);
}

struct SmoothUnion : IBlend
{
    float width;

    float combine(float a, float b)
    {
        let overlap = max(width - abs(a - b), 0.0) / width;
        return min(a, b) - 0.25 * width * overlap * overlap;
    }
}

struct SmoothCut : IBlend
{
    float width;
    float combine(float a, float b) { return -SmoothUnion(width).combine(-a, b); }
}

struct Blended<A : IShape, B : IShape, Blend : IBlend> : IShape
{
    A first;
    B second;
    Blend blend;

    float distanceTo(float3 p)
    {
        return blend.combine(first.distanceTo(p), second.distanceTo(p));
    }
}

// ---- Operators on space ----

interface IWarp
{
    float3 apply(float3 p);

    // The most that the warp lengthens any distance.
    float stretch() { return 1.0; }
}

struct Move : IWarp
{
    float3 offset;
    float3 apply(float3 p) { return p - offset; }
}

struct Twist : IWarp
{
    float rate;
    float reach;

    float3 apply(float3 p)
    {
        let turned = rotate(p.xz, rate * p.y);
        return float3(turned.x, p.y, turned.y);
    }

    override float stretch()
    {
        let shear = 0.5 * abs(rate) * reach;
        return shear + sqrt(1.0 + shear * shear);
    }
}

// Folds space into one wedge, so that any number of copies cost as much as one.
struct Ring<let Count : int> : IWarp
{
    float radius;

    float3 apply(float3 p)
    {
        let wedge = 2.0 * pi / float(Count);
        let folded = rotate(p.xz, -wedge * round(atan2(p.z, p.x) / wedge));
        return float3(folded.x - radius, p.y, folded.y);
    }
}

struct Warped<S : IShape, W : IWarp> : IShape
{
    S shape;
    W warp;
    float distanceTo(float3 p) { return shape.distanceTo(warp.apply(p)) / warp.stretch(); }
}

struct Rounded<S : IShape> : IShape
{
    S shape;
    float radius;
    float distanceTo(float3 p) { return shape.distanceTo(p) - radius; }
}

struct Rippled<S : IShape> : IShape
{
    S shape;
    float height;
    float frequency;
    float phase;

    float distanceTo(float3 p)
    {
        let wave = height * sin(frequency * length(p.xz) - phase);
        return (shape.distanceTo(p) + wave) / (1.0 + height * frequency);
    }
}

Warped<S, W> warp<S : IShape, W : IWarp>(S shape, W by)
{
    return { shape, by };
}

Warped<S, Move> lift<S : IShape>(S shape, float height)
{
    return warp(shape, Move(float3(0.0, height, 0.0)));
}

Blended<A, B, SmoothUnion> weld<A : IShape, B : IShape>(A a, B b, float width)
{
    return { a, b, SmoothUnion(width) };
}

Blended<A, B, SmoothCut> carve<A : IShape, B : IShape>(A a, B b, float width)
{
    return { a, b, SmoothCut(width) };
}

extension Hit
{
    [mutating]
    void include<S : IShape>(S shape, float3 p, Finish shapeFinish)
    {
        let d = shape.distanceTo(p);
        if (d < distance)
        {
            distance = d;
            finish = shapeFinish;
        }
    }
}

// ---- The scene ----

struct Courtyard : IScene
{
    float time;

    void addColonnade(inout Hit hit, float3 p)
    {
        let groove = Capsule(float3(0.0, -1.3, 0.0), float3(0.0, 1.3, 0.0), 0.04);
        let shaft = carve(Cylinder(0.28, 1.6), warp(groove, Ring<16>(0.29)), 0.01);
        let plinth = Rounded<Box>(Box(float3(0.38, 0.1, 0.38)), 0.02);
        let column = weld(lift(shaft, 1.6), lift(plinth, 0.1), 0.08);
        hit.include(warp(column, Ring<10>(5.0)), p, Finish.Marble);

        let lintel = carve(Cylinder(5.4, 0.18), Cylinder(4.6, 1.0), 0.03);
        hit.include(lift(lintel, 3.35), p, Finish.Marble);
    }

    void addFountain(inout Hit hit, float3 p)
    {
        let basin = carve(Cylinder(1.9, 0.45), lift(Cylinder(1.7, 0.4), 0.5), 0.05);
        hit.include(weld(basin, lift(Torus(1.8, 0.13), 0.45), 0.04), p, Finish.Marble);

        let pool = Rippled<Cylinder>(Cylinder(1.75, 0.33), 0.006, 18.0, 3.0 * time);
        hit.include(pool, p, Finish.Water);

        let stem = warp(Box(float3(0.16, 0.8, 0.16)), Twist(2.5, 0.3));
        hit.include(weld(lift(stem, 0.9), lift(Torus(0.3, 0.05), 1.7), 0.15), p, Finish.Brass);

        let orb = lift(Sphere(0.32), 2.2 + 0.1 * sin(time));
        let moons = lift(warp(Sphere(0.09), Ring<5>(0.5 + 0.15 * sin(0.7 * time))), 2.2);
        hit.include(weld(orb, moons, 0.2), p, Finish.Lacquer);
    }

    Hit nearest(float3 p)
    {
        var hit = Hit(Ground(0.0).distanceTo(p), Finish.Tiles);
        addColonnade(hit, p);

        // Most steps are far from the fountain, and a bounding shape spares them its cost.
        if (Cylinder(2.0, 2.7).distanceTo(p) < hit.distance)
            addFountain(hit, p);
        return hit;
    }
}

// ---- Marching ----

struct Ray
{
    float3 origin;
    float3 direction;
    float3 at(float t) { return origin + t * direction; }
}

struct Marcher<Scene : IScene, let MaxSteps : int>
{
    Scene scene;
    float pixelAngle;

    // The hit's distance is along the ray.
    Optional<Hit> trace(Ray ray)
    {
        var t = 0.0;
        for (int i = 0; i < MaxSteps && t < farthest; i++)
        {
            let hit = scene.nearest(ray.at(t));
            // Detail below the size of a pixel is not worth more steps.
            if (hit.distance < max(0.5 * pixelAngle * t, 1e-4))
                return Hit(t, hit.finish);
            t += hit.distance;
        }
        return none;
    }

    // The corners of a tetrahedron give the gradient in four samples, where axes need six.
    float3 normalAt(float3 p)
    {
        var gradient = float3(0.0);
        for (int i = 0; i < 4; i++)
        {
            let x = (i & 1) == 0 ? 1.0 : -1.0;
            let y = (i & 2) == 0 ? 1.0 : -1.0;
            let corner = float3(x, y, x * y);
            gradient += corner * scene.nearest(p + 5e-4 * corner).distance;
        }
        return normalize(gradient);
    }

    // The narrowest miss along the ray estimates how much of the light's disc is seen.
    float visibility(Ray ray, float lightAngle)
    {
        var visible = 1.0;
        var t = 0.02;
        for (int i = 0; i < MaxSteps / 2 && t < farthest; i++)
        {
            let clearance = scene.nearest(ray.at(t)).distance;
            visible = min(visible, clearance / (lightAngle * t));
            if (visible < 0.005)
                return 0.0;
            t += max(clearance, 0.01);
        }
        return smoothstep(0.0, 1.0, visible);
    }

    float openness(Ray normal)
    {
        var blocked = 0.0;
        var weight = 0.5;
        for (int i = 1; i <= 5; i++)
        {
            let height = 0.06 * float(i);
            blocked += weight * saturate(1.0 - scene.nearest(normal.at(height)).distance / height);
            weight *= 0.5;
        }
        return 1.0 - blocked;
    }
}

// ---- Materials ----

float hash(int3 cell)
{
    var h = uint(cell.x) * 73856093u ^ uint(cell.y) * 19349663u ^ uint(cell.z) * 83492791u;
    h = (h ^ (h >> 15)) * 0x2c1b3c6du;
    return float((h ^ (h >> 13)) >> 8) / 16777216.0;
}

float valueNoise(float3 p)
{
    let blend = smoothstep(float3(0.0), float3(1.0), frac(p));
    var sum = 0.0;
    for (int i = 0; i < 8; i++)
    {
        let corner = int3(i, i >> 1, i >> 2) & 1;
        let weights = lerp(1.0 - blend, blend, float3(corner));
        sum += weights.x * weights.y * weights.z * hash(int3(floor(p)) + corner);
    }
    return sum;
}

float fractalNoise<let Octaves : int>(float3 p)
{
    var sum = 0.0;
    [ForceUnroll]
    for (int i = 0; i < Octaves; i++)
        sum += valueNoise(p * float(1 << i)) / float(2 << i);
    return sum;
}

struct Material
{
    float3 color;
    float roughness;
    float metalness;

    property float3 diffuse { get { return color * (1.0 - metalness); } }

    float3 reflectance(float cosine)
    {
        let headOn = lerp(float3(0.04), color, metalness);
        return headOn + (1.0 - headOn) * pow(1.0 - saturate(cosine), 5.0);
    }

    // Lambert and GGX, with Kelemen's cheap visibility term.
    float3 scatter(float3 normal, float3 toEye, float3 toLight)
    {
        let halfway = normalize(toEye + toLight);
        let alpha2 = pow(roughness, 4.0);
        let nh = saturate(dot(normal, halfway));
        let lh = max(dot(toLight, halfway), 0.1);
        let spread = nh * nh * (alpha2 - 1.0) + 1.0;
        let specular = reflectance(lh) * alpha2 / (4.0 * spread * spread * lh * lh);
        return (diffuse + specular) / pi * saturate(dot(normal, toLight));
    }

    static Material of(Finish finish, float3 p)
    {
        switch (finish)
        {
        case Finish.Tiles:
            let tone = 0.7 + 0.3 * hash(int3(int2(floor(p.xz)), 0));
            let grout = smoothstep(0.47, 0.49, maxComponent(abs(frac(p.xz) - 0.5)));
            return { lerp(tone * float3(0.5, 0.27, 0.17), float3(0.1), grout), 0.7, 0.0 };
        case Finish.Marble:
            let vein = abs(sin(3.0 * (p.x + p.y) + 9.0 * fractalNoise<4>(2.0 * p)));
            return { lerp(float3(0.35, 0.37, 0.4), float3(0.85), sqrt(vein)), 0.35, 0.0 };
        case Finish.Brass:
            return { float3(0.91, 0.78, 0.42), 0.25, 1.0 };
        case Finish.Water:
            return { float3(0.01, 0.07, 0.09), 0.1, 0.0 };
        default:
            return { float3(0.55, 0.02, 0.03), 0.15, 0.0 };
        }
    }
}

// ---- Lighting ----

struct Sky
{
    float3 toSun;
    float sunAngle;
    float3 sunlight;
    float haze;

    float3 radiance(float3 direction)
    {
        let height = sqrt(saturate(direction.y));
        let glow = pow(saturate(dot(direction, toSun)), 32.0);
        return lerp(float3(0.7, 0.75, 0.8), float3(0.15, 0.3, 0.65), height) + 0.1 * glow * sunlight;
    }
}

float3 shade<Scene : IScene, let MaxSteps : int>(Marcher<Scene, MaxSteps> marcher, Sky sky, Ray ray)
{
    var color = float3(0.0);
    var throughput = float3(1.0);

    for (int bounce = 0; bounce < 3 && maxComponent(throughput) > 0.02; bounce++)
    {
        let found = marcher.trace(ray);
        if (!found.hasValue)
            break;

        let clear = exp(-sky.haze * found.value.distance);
        color += throughput * (1.0 - clear) * sky.radiance(ray.direction);
        throughput *= clear;

        let p = ray.at(found.value.distance);
        let normal = marcher.normalAt(p);
        let material = Material.of(found.value.finish, p);
        let above = p + 0.01 * normal;

        var lit = material.diffuse * sky.radiance(normal) * marcher.openness(Ray(p, normal));
        if (dot(normal, sky.toSun) > 0.0)
        {
            let sun = sky.sunlight * marcher.visibility(Ray(above, sky.toSun), sky.sunAngle);
            lit += sun * material.scatter(normal, -ray.direction, sky.toSun);
        }
        color += throughput * lit;

        // One ray cannot show a blurred reflection, so rough surfaces fade theirs out.
        let gloss = 1.0 - material.roughness;
        throughput *= gloss * gloss * material.reflectance(-dot(normal, ray.direction));
        ray = Ray(above, reflect(ray.direction, normal));
    }
    return color + throughput * sky.radiance(ray.direction);
}

struct Camera
{
    float3 position;
    float focalLength;
    float3 target;

    Ray through(float2 film)
    {
        let forward = normalize(target - position);
        let right = normalize(cross(forward, float3(0.0, 1.0, 0.0)));
        let up = cross(right, forward);
        return { position, normalize(film.x * right + film.y * up + focalLength * forward) };
    }
}

struct Frame
{
    Camera camera;
    Sky sky;
    float2 size;
    float time;
    int samplesPerAxis;
}

ConstantBuffer<Frame> frame;

[shader("vertex")]
float4 cover(uint id: SV_VertexID) : SV_Position
{
    return float4(id == 1 ? 3.0 : -1.0, id == 2 ? 3.0 : -1.0, 0.0, 1.0);
}

[shader("fragment")]
float4 march(float4 pixel: SV_Position) : SV_Target
{
    let pixelAngle = 1.0 / (frame.size.y * frame.camera.focalLength);
    let marcher = Marcher<Courtyard, 160>(Courtyard(frame.time), pixelAngle);
    let n = frame.samplesPerAxis;

    var sum = float3(0.0);
    for (int i = 0; i < n * n; i++)
    {
        let place = floor(pixel.xy) + (float2(int2(i % n, i / n)) + 0.5) / float(n);
        let film = (place - 0.5 * frame.size) * float2(1.0, -1.0) / frame.size.y;
        // Compressing before averaging keeps the edges of highlights smooth.
        sum += 1.0 - exp(-shade(marcher, frame.sky, frame.camera.through(film)));
    }
    return float4(sum / float(n * n), 1.0);
}
