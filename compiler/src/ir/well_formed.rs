//! The part of verification that concerns terms and the signatures of intrinsics.

use super::{Intrinsic, IntrinsicClass, Module, Resource, Term, Ty};
use crate::base::{Handle as _, Scalar};

impl Module {
    pub(super) fn is_type(&self, ty: Ty) -> bool {
        !matches!(
            self.terms[ty],
            Term::Number(..)
                | Term::Composite(..)
                | Term::Zero(_)
                | Term::Text(_)
                | Term::Layout(_)
        )
    }

    /// Whether types are made of types, and constants of constants of the right types.
    pub(super) fn has_valid_terms(&mut self) -> bool {
        let fields = self.structs.iter().flat_map(|it| &it.1.fields).map(|field| field.ty);
        let globals = self.globals.iter().map(|it| it.1.ty);
        let signatures = self.functions.iter().flat_map(|(_, function)| {
            function.params.iter().map(|param| param.ty).chain([function.result])
        });
        fields.chain(globals).chain(signatures).all(|ty| self.is_type(ty))
            && (0..self.terms.len()).all(|at| self.is_valid(Ty::new(at)))
    }

    /// Whether the functions that no instruction calls have the signatures that they are used with.
    pub(super) fn has_valid_roots(&self) -> bool {
        let functions = &self.functions;
        let mut entries = self.entry_points.iter().chain(&self.callables);
        entries.all(|it| it.params.len() == functions[it.function].params.len())
            && self.constants.iter().all(|it| functions[it.value].params.is_empty())
            && self.globals.iter().all(|(_, global)| {
                let initializer = global.initializer.map(|id| &functions[id]);
                initializer.is_none_or(|it| it.params.is_empty() && it.result == global.ty)
            })
    }

    fn is_valid(&mut self, term: Ty) -> bool {
        match self.terms[term] {
            Term::Array(ty, _)
            | Term::RuntimeArray(ty)
            | Term::Pointer(ty)
            | Term::Atomic(ty)
            | Term::Zero(ty) => self.is_type(ty),
            Term::Resource(
                Resource::Buffer { contents: ty, .. } | Resource::Texture { element: ty, .. },
            ) => self.is_type(ty),
            Term::Number(scalar, bits) => {
                scalar.is_float() || scalar.wrap(bits as i64) as u64 == bits
            }
            Term::Composite(ty, parts) => {
                let parts = self.terms[parts].clone();
                self.part_count(ty) == Some(parts.len() as u32)
                    && parts.iter().zip(0..).all(|(&part, index)| {
                        self.terms.type_of_constant(part) == self.part_type(ty, index)
                    })
            }
            _ => true,
        }
    }

    /// Whether the intrinsic takes these types and gives `ty`, as far as later phases rely on it.
    pub(super) fn intrinsic_fits(&self, intrinsic: Intrinsic, args: &[Ty], ty: Ty) -> bool {
        use Intrinsic::*;
        let terms = &self.terms;
        let scalar = terms.scalar_of(ty);
        let is_numeric = |ty: &Ty| terms.scalar_of(*ty).is_some();
        let is_index = |ty: Ty| matches!(terms[ty], Term::Scalar(it) if it.is_integer());
        let is_texture = |ty: Ty| {
            matches!(terms[ty], Term::Resource(Resource::Texture { .. }) | Term::Pointer(_))
        };
        let is_uniform =
            |count| args.len() == count && scalar.is_some() && args.iter().all(|&it| it == ty);
        let gives_component = |of: Ty| terms.scalar_of(of).map(Ty::scalar) == Some(ty);
        // Only what an intrinsic works on can be an address, and never the data that it is given.
        let addresses = match intrinsic {
            BitCast | Reinterpret | WaveReadLane => 0,
            _ if intrinsic == RayStart || intrinsic.is_between(Sample, GatherCompare) => 2,
            _ => 1,
        };
        let mut data = args.iter().skip(addresses);
        let is_address = |ty: &Ty| terms.pointee(*ty).is_some();
        if data.any(is_address) || is_address(&ty) && (addresses == 0 || intrinsic == ByteLoad) {
            return false;
        }
        if intrinsic.gives_nothing() && ty != Ty::VOID {
            return false;
        }
        match (intrinsic, args) {
            (Abs | WaveReadFirst, _) => is_uniform(1),
            (Min | Max, _) => is_uniform(2),
            (Clamp, _) => is_uniform(3),
            (Pow | Atan2, _) => is_uniform(2) && scalar.is_some_and(Scalar::is_float),
            (Fma | Lerp, _) => is_uniform(3) && scalar.is_some_and(Scalar::is_float),
            (CountBits | ReverseBits | FirstBitHigh | FirstBitLow, _) => {
                is_uniform(1) && scalar.is_some_and(Scalar::is_integer)
            }
            _ if intrinsic.class() == IntrinsicClass::Componentwise
                || intrinsic.is_derivative()
                || intrinsic == Normalize =>
            {
                is_uniform(1) && scalar.is_some_and(Scalar::is_float)
            }
            _ if intrinsic.is_between(WaveAny, WavePrefixProduct) => is_uniform(1),
            (ExtractBits, &[value, Ty::UINT, Ty::UINT]) => {
                value == ty && scalar.is_some_and(Scalar::is_integer)
            }
            (InsertBits, &[base, insert, Ty::UINT, Ty::UINT]) => {
                [base, insert] == [ty; 2] && scalar.is_some_and(Scalar::is_integer)
            }
            (Dot, &[left, right]) => {
                left == right && matches!(terms[left], Term::Vector(..)) && gives_component(left)
            }
            (Cross, _) => is_uniform(2) && matches!(terms[ty], Term::Vector(_, 3)),
            (Length, &[vector]) => {
                matches!(terms[vector], Term::Vector(..)) && gives_component(vector)
            }
            (Any | All, &[bools]) => ty == Ty::BOOL && gives_component(bools),
            (MatrixProduct, &[left, right]) => match (terms[left], terms[right]) {
                (Term::Matrix(of, rows, inner), Term::Matrix(_, len, columns)) => {
                    inner == len && terms[ty] == Term::Matrix(of, rows, columns)
                }
                (Term::Matrix(of, outer, inner), Term::Vector(_, len))
                | (Term::Vector(_, len), Term::Matrix(of, inner, outer)) => {
                    inner == len && terms[ty] == Term::Vector(of, outer)
                }
                _ => false,
            },
            (Transpose, &[matrix]) => {
                matches!(terms[matrix], Term::Matrix(of, rows, columns) if terms[ty] == Term::Matrix(of, columns, rows))
            }
            (Determinant, &[matrix]) => {
                matches!(terms[matrix], Term::Matrix(_, rows, columns) if rows == columns)
                    && gives_component(matrix)
            }
            (PackHalf2, &[pair]) => terms[pair] == Term::Vector(Scalar::F32, 2) && ty == Ty::UINT,
            (UnpackHalf2, &[Ty::UINT]) => terms[ty] == Term::Vector(Scalar::F32, 2),
            (BitCast | Reinterpret | HoldsOnlyFloats | Precise | NonUniform, [_]) => true,
            (StringHash | Unavailable, &[text]) | (StaticAssert, &[Ty::BOOL, text, ..]) => {
                terms[text] == Term::String
            }
            (Assert, [Ty::BOOL]) | (PreferStore | PreferRecompute | EndPreference, []) => true,
            (CheckIterations, [Ty::UINT, Ty::UINT]) => true,
            (Print, &[pattern, pack]) => {
                terms[pattern] == Term::String && matches!(terms[pack], Term::Struct(..))
            }
            (Detach | Underived, &[value]) => value == ty,
            (ArrayLength, &[address]) => terms.pointee(address).is_some() && ty == Ty::UINT,
            (BufferStride, &[buffer]) => {
                matches!(terms[buffer], Term::Resource(Resource::Buffer { .. }))
            }
            (ByteLoad, &[buffer, offset]) | (ByteStore, &[buffer, offset, _]) => {
                matches!(terms[buffer], Term::Resource(Resource::Buffer { .. }) | Term::Pointer(_))
                    && is_index(offset)
            }
            (_, [address, values @ ..]) if intrinsic.is_atomic() => {
                let count = usize::from(intrinsic != AtomicLoad)
                    + usize::from(intrinsic == AtomicCompareExchange);
                terms.pointee(*address).is_some()
                    && values.len() == count
                    && values.iter().all(is_numeric)
            }
            (_, []) if intrinsic.is_barrier() => true,
            (WorkgroupSize | WorkgroupCount, []) => terms[ty] == Term::Vector(Scalar::U32, 3),
            (ThreadIndex | WaveLaneIndex | WaveLaneCount | WaveIndex | WaveCount, []) => {
                ty == Ty::UINT
            }
            (WaveBallot, &[Ty::BOOL]) => terms[ty] == Term::Vector(Scalar::U32, 4),
            (WaveReadLane, &[value, lane]) => value == ty && is_index(lane),
            (_, [texture, _, numbers @ ..]) if intrinsic.is_between(Sample, GatherCompare) => {
                let count = match intrinsic {
                    Sample => 2,
                    SampleGradient | SampleCompareLevel => 4,
                    _ => 3,
                };
                is_texture(*texture)
                    && scalar.is_some()
                    && numbers.len() == count
                    && numbers.iter().all(is_numeric)
            }
            (_, [texture, at, last]) if intrinsic.is_between(TexelLoad, TexelXor) => {
                is_texture(*texture) && is_numeric(at) && is_numeric(last)
            }
            (TextureSize, [texture, level]) => is_texture(*texture) && is_numeric(level),
            (TexelAddress, &[mut texture, at]) => {
                // The library's structs hold the image in their first field.
                while let [first, ..] = self.fields(texture) {
                    texture = first.ty;
                }
                is_texture(texture) && is_numeric(&at) && terms.pointee(ty).is_some()
            }
            (TextureLevels | TextureLayers | TextureSamples, &[texture]) => {
                is_texture(texture) && ty == Ty::UINT
            }
            (RayStart, [_, _, _, _, _, _, _])
            | (RayProceed | RayConfirm | RayTerminate, [Ty::UINT])
            | (RayGenerate, [Ty::UINT, _])
            | (RayHit, [Ty::UINT, _, _])
            | (SetMeshCounts, [Ty::UINT, Ty::UINT])
            | (SetMeshPayload | SetMeshGrid, [_])
            | (Handle, [Ty::UINT, Ty::UINT])
            | (HandleLeaf | HandleElement, [_]) => true,
            _ => false,
        }
    }
}
