//! Which of glam's types has the bytes of a host type.

use inslang_compiler::{MatrixOrder, Scalar};

use super::types::{HostField, HostStruct, HostType};

/// Rust's alignment of the types that glam keeps in SIMD registers.
pub const SIMD_ALIGNMENT: u32 = 16;

/// A type of glam's.
#[derive(Clone, Copy)]
pub struct GlamType {
    pub name: &'static str,
    pub is_simd: bool,
}

/// The type for a vector or a matrix, or for the innermost element of an array of them.
///
/// `Mat2` is left out, since it is more aligned than any layout makes a `float2x2`.
pub fn glam_type(ty: &HostType) -> Option<GlamType> {
    let name = match *ty {
        HostType::Array(ref element, _) => return glam_type(element),
        HostType::Vector(scalar, len @ 2..=4) => {
            let names = match scalar {
                Scalar::F32 => ["Vec2", "Vec3", "Vec4"],
                Scalar::F64 => ["DVec2", "DVec3", "DVec4"],
                Scalar::I32 => ["IVec2", "IVec3", "IVec4"],
                Scalar::U32 => ["UVec2", "UVec3", "UVec4"],
                _ => return None,
            };
            names[len as usize - 2]
        }
        HostType::Matrix { scalar, rows, columns, order: MatrixOrder::ColumnMajor, padding } => {
            match (scalar, rows, columns, padding) {
                (Scalar::F32, 3, 3, 0) => "Mat3",
                (Scalar::F32, 3, 3, 1) => "Mat3A",
                (Scalar::F32, 4, 4, 0) => "Mat4",
                (Scalar::F64, 2, 2, 0) => "DMat2",
                (Scalar::F64, 3, 3, 0) => "DMat3",
                (Scalar::F64, 4, 4, 0) => "DMat4",
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(GlamType { name, is_simd: matches!(name, "Vec4" | "Mat3A" | "Mat4") })
}

impl HostStruct {
    /// The type that a field has if its module asks for glam's, unless its place forbids that.
    pub fn glam_type(&self, field: &HostField) -> Option<GlamType> {
        let is_aligned = self.may_align && field.offset.is_multiple_of(SIMD_ALIGNMENT);
        glam_type(&field.ty).filter(|ty| is_aligned || !ty.is_simd)
    }
}
