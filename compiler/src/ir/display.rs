//! Terms as Slang would spell them, for messages and for the dump.

use super::{
    BufferKind, LayoutRule, List, Module, Resource, Symbolic, Term, TextureClass, TextureShape, Ty,
};
use crate::base::{Names, Scalar};

impl Module {
    /// A type, constant or witness. An instance of a struct reads `Pair<float>`.
    pub fn display(&self, names: &Names, ty: Ty) -> String {
        let show = |ty| self.display(names, ty);
        match self.terms[ty] {
            Term::Void => "void".into(),
            Term::Scalar(scalar) => scalar.name().into(),
            Term::Vector(scalar, len) => format!("{}{len}", scalar.name()),
            Term::Matrix(scalar, rows, columns) => format!("{}{rows}x{columns}", scalar.name()),
            Term::Array(..) | Term::RuntimeArray(_) => self.display_array(names, ty),
            Term::Struct(id, args) => {
                self.display_applied(names, &names[self.structs[id].symbol.name], args)
            }
            Term::Pointer(pointee, super::AddressSpace::Generic) => format!("{}*", show(pointee)),
            Term::Pointer(pointee, space) => format!("{}* in {space:?}", show(pointee)),
            Term::Atomic(inner) => format!("Atomic<{}>", show(inner)),
            Term::Resource(resource) => self.display_resource(names, resource),
            Term::String => "String".into(),
            Term::CooperativeMatrix(matrix) => {
                format!("CoopMat<{}, {}, {}>", matrix.scalar.name(), matrix.rows, matrix.columns)
            }
            Term::Number(Scalar::Bool, bits) => (bits != 0).to_string(),
            Term::Number(Scalar::U64, bits) => bits.to_string(),
            Term::Number(Scalar::F64, bits) => format!("{:?}", f64::from_bits(bits)),
            Term::Number(Scalar::F16 | Scalar::F32, bits) => {
                format!("{:?}", f64::from_bits(bits) as f32)
            }
            Term::Number(_, bits) => (bits as i64).to_string(),
            Term::Composite(_, parts) => format!("{{{}}}", self.display_list(names, parts)),
            Term::Zero(_) => "{}".into(),
            Term::Text(text) => format!("{:?}", &names[text]),
            Term::Layout(rule) => format!("{rule:?}DataLayout"),
            Term::Symbolic(term) => self.display_symbolic(names, term),
        }
    }

    /// `name<args>`, or the name alone if there are none.
    pub fn display_applied(&self, names: &Names, name: &str, args: List) -> String {
        match args {
            List::EMPTY => name.into(),
            _ => format!("{name}<{}>", self.display_list(names, args)),
        }
    }

    fn display_list(&self, names: &Names, list: List) -> String {
        let items: Vec<_> = self.terms[list].iter().map(|&ty| self.display(names, ty)).collect();
        items.join(", ")
    }

    /// The outermost length comes first.
    fn display_array(&self, names: &Names, mut ty: Ty) -> String {
        let mut lengths = String::new();
        loop {
            match self.terms[ty] {
                Term::Array(element, len) => (ty, lengths) = (element, format!("{lengths}[{len}]")),
                Term::RuntimeArray(element) => (ty, lengths) = (element, lengths + "[]"),
                _ => return self.display(names, ty) + &lengths,
            }
        }
    }

    fn display_resource(&self, names: &Names, resource: Resource) -> String {
        match resource {
            Resource::Buffer { kind, contents, layout } => {
                let name = match kind {
                    BufferKind::Constant => "ConstantBuffer",
                    BufferKind::ParameterBlock => "ParameterBlock",
                    BufferKind::Structured { writable: false } => "StructuredBuffer",
                    BufferKind::Structured { writable: true } => "RWStructuredBuffer",
                    BufferKind::ByteAddress { writable: false } => "ByteAddressBuffer",
                    BufferKind::ByteAddress { writable: true } => "RWByteAddressBuffer",
                    BufferKind::Storage { .. } => "GLSLShaderStorageBuffer",
                };
                let show = |ty| self.display(names, ty);
                match (kind, self.terms[layout]) {
                    (BufferKind::ByteAddress { .. }, _) => name.into(),
                    (_, Term::Layout(LayoutRule::Default)) => format!("{name}<{}>", show(contents)),
                    _ => format!("{name}<{}, {}>", show(contents), show(layout)),
                }
            }
            Resource::Texture { shape, class, element } => {
                let class = match class {
                    TextureClass::Sampled => "",
                    TextureClass::Depth => "Depth",
                    TextureClass::ReadWrite => "RW",
                    TextureClass::WriteOnly => "W",
                };
                let shape = match shape {
                    TextureShape::D1 => "1D",
                    TextureShape::D1Array => "1DArray",
                    TextureShape::D2 => "2D",
                    TextureShape::D2Array => "2DArray",
                    TextureShape::D2Multisampled => "2DMS",
                    TextureShape::D2MultisampledArray => "2DMSArray",
                    TextureShape::D3 => "3D",
                    TextureShape::Cube => "Cube",
                    TextureShape::CubeArray => "CubeArray",
                };
                format!("{class}Texture{shape}<{}>", self.display(names, element))
            }
            Resource::Sampler { comparison: false } => "SamplerState".into(),
            Resource::Sampler { comparison: true } => "SamplerComparisonState".into(),
            Resource::AccelerationStructure => "RaytracingAccelerationStructure".into(),
            Resource::RayQuery => "RayQuery".into(),
            Resource::Bound => "bound".into(),
        }
    }

    fn display_symbolic(&self, names: &Names, term: Symbolic) -> String {
        let show = |ty| self.display(names, ty);
        let applied = |name, args| self.display_applied(names, &names[name], args);
        match term {
            Symbolic::Param(index) => format!("${index}"),
            Symbolic::Apply(constructor, args) => {
                format!("{constructor:?}({})", self.display_list(names, args))
            }
            Symbolic::Enum(id) => names[self.enums[id].symbol.name].into(),
            Symbolic::Function(id, args) => {
                let name = format!("{}#{}", &names[self.functions[id].symbol.name], id.0);
                self.display_applied(names, &name, args)
            }
            Symbolic::Table(id, args) => {
                self.display_applied(names, &format!("table#{}", id.0), args)
            }
            Symbolic::Ordered(order, matrix) => format!("{} {}", order.keyword(), show(matrix)),
            Symbolic::Absent => "absent".into(),
            Symbolic::Lookup { witness, key, args } => {
                format!("{}.{}", show(witness), applied(key, args))
            }
            Symbolic::Pack(items) => format!("Tuple<{}>", self.display_list(names, items)),
            Symbolic::Expand { pattern, over } => {
                format!("expand[{}] {}", show(over), show(pattern))
            }
            Symbolic::Each(pack) => format!("each {}", show(pack)),
            Symbolic::Existential { interface, args, .. } => applied(interface, args),
            Symbolic::Opened { slot, existential } => {
                format!("opened[{slot}] {}", show(existential))
            }
            Symbolic::OpenedWitness(opened) => format!("witness({})", show(opened)),
            Symbolic::Derivative { mode, function, .. } => format!("{mode:?}({})", show(function)),
            Symbolic::FunctionType => "function".into(),
        }
    }
}
