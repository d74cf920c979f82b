// Draws one mip from the one before. Each texel is the mean of the area that it covers, which for
// an odd size cuts through texels. Loads, unlike a sampler, work for unfilterable formats too.

@group(0) @binding(0) var source: texture_2d<f32>;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1, corner >> 1)) * 4 - 1, 0, 1);
}

@fragment
fn shrink(@builtin(position) centre: vec4f) -> @location(0) vec4f {
    let size = textureDimensions(source);
    let scale = vec2f(size) / vec2f(max(size / 2, vec2u(1)));
    let low = floor(centre.xy) * scale;
    let high = low + scale;
    let first = vec2u(centre.xy) * 2;

    var sum = vec4f();
    for (var i = 0u; i < 9; i++) {
        let texel = first + vec2u(i % 3, i / 3);
        let overlap = min(vec2f(texel + 1), high) - max(vec2f(texel), low);
        if all(overlap > vec2f()) && all(texel < size) {
            sum += textureLoad(source, texel, 0) * overlap.x * overlap.y;
        }
    }
    return sum / (scale.x * scale.y);
}
