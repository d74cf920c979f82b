// Rust has no `²` in its names.
struct größe { float höhe; float m²; }
StructuredBuffer<größe> größen;
