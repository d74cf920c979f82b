//! What each entry point needs of the device.

use super::legalize::declared_coherence;
use crate::base::options::Options;
use crate::base::reflect::{BindingKind, Count, Feature};
use crate::base::{Handle, Map, Scalar};
use crate::interface::Program;
use crate::interface::bind::{Bindings, Site, Slot, storage_features};
use crate::ir::{
    BuiltIn, Coherence, ExperimentalOp, Function, FunctionId, GlobalId, Intrinsic, Module, Op,
    Port, RayValue, Stage, Storage, Summaries, Term, Topology, Ty, Value,
};

/// The program has been legalized for shading languages.
pub(crate) fn describe_features(options: &Options, program: &mut Program) {
    program.assert_described();
    let Program { module, bindings, entries, reflection } = program;
    let summaries = Summaries::new(module);
    let mut finder = Finder {
        options,
        module,
        bindings,
        types: vec![None; module.terms.len()],
        found: Vec::new(),
    };
    let mut of_functions: Map<FunctionId, Vec<Feature>> = Map::default();
    for (index, source) in module.entry_points.iter().enumerate() {
        let reach = summaries.reach(source.function);
        for &id in reach.globals.iter().map(|(global, _)| global).chain(&entries[index].declared) {
            finder.global(id, source.stage);
        }
        let mut features = std::mem::take(&mut finder.found);
        for &id in &reach.functions {
            features.extend(&*of_functions.entry(id).or_insert_with(|| finder.function(id)));
        }
        if source.stage == Stage::Fragment && source.early_depth_test {
            features.push(Feature::EarlyDepthTest);
        }
        if let Stage::Task | Stage::Mesh = source.stage {
            features.push(Feature::MeshShader);
        }
        if source.stage.traces_rays() {
            features.push(Feature::RayTracingPipeline);
        }
        if source.stage == Stage::Vertex && features.contains(&Feature::Subgroup) {
            features.push(Feature::SubgroupVertex);
        }
        features.sort();
        features.dedup();
        let out = &mut reflection.entry_points[index];
        out.needs_wgsl =
            crate::back::wgsl::is_needed(module, bindings, &entries[index], &reach, &features);
        out.features = features;
    }
}

/// The scalars and other elementary types that not every device has, in the order of the bits that stand for them.
const SCALARS: [Feature; 4] =
    [Feature::ShaderF16, Feature::ShaderF64, Feature::ShaderInt64, Feature::CooperativeMatrix];

struct Finder<'a> {
    options: &'a Options,
    module: &'a Module,
    bindings: &'a Bindings,
    /// By term, the bits of the [`SCALARS`] that it holds.
    types: Vec<Option<u8>>,
    found: Vec<Feature>,
}

impl Finder<'_> {
    fn scalars_in(&mut self, ty: Ty) -> u8 {
        if let Some(known) = self.types[ty.index()] {
            return known;
        }
        let module = self.module;
        let bits = match module.terms[ty] {
            Term::Array(part, _) | Term::RuntimeArray(part) | Term::Pointer(part, _) => {
                self.scalars_in(part)
            }
            Term::Struct(..) => {
                module.fields(ty).iter().fold(0, |all, field| all | self.scalars_in(field.ty))
            }
            Term::CooperativeMatrix(matrix) => 8 | u8::from(matrix.scalar == Scalar::F16),
            _ => match module.terms.scalar_of(ty) {
                Some(Scalar::F16) => 1,
                Some(Scalar::F64) => 2,
                Some(Scalar::I64 | Scalar::U64) => 4,
                _ => 0,
            },
        };
        self.types[ty.index()] = Some(bits);
        bits
    }

    fn add_scalars(&mut self, bits: u8) {
        self.found
            .extend((0..SCALARS.len()).filter(|bit| bits >> bit & 1 != 0).map(|bit| SCALARS[bit]));
    }

    fn function(&mut self, id: FunctionId) -> Vec<Feature> {
        let function = &self.module.functions[id];
        let mut bits = 0;
        function.walk(Function::BODY, &mut |_, inst| {
            bits |= self.scalars_in(inst.ty);
            if inst.op.is(ExperimentalOp::RayValue)
                && RayValue::read_by(&self.module.terms, function, inst) == RayValue::PrimitiveIndex
            {
                self.found.push(Feature::PrimitiveIndex);
            } else if let Op::Intrinsic(intrinsic) = inst.op {
                self.intrinsic(function, intrinsic, &inst.args);
            }
        });
        self.add_scalars(bits);
        self.found.sort();
        self.found.dedup();
        std::mem::take(&mut self.found)
    }

    fn intrinsic(&mut self, function: &Function, intrinsic: Intrinsic, args: &[Value]) {
        let terms = &self.module.terms;
        if intrinsic.is_wave_operation() {
            self.found.push(Feature::Subgroup);
        } else if intrinsic.is_wave_barrier() {
            self.found.extend([Feature::Subgroup, Feature::SubgroupBarrier]);
        } else if intrinsic.is_ray_query() {
            self.found.push(Feature::RayQuery);
        } else if intrinsic.is_atomic() {
            match terms
                .pointee(function.insts[args[0]].ty)
                .and_then(|pointee| terms.scalar_of(pointee))
            {
                Some(Scalar::I64 | Scalar::U64) => self.found.push(Feature::ShaderInt64Atomics),
                Some(Scalar::F32) => self.found.push(Feature::ShaderFloat32Atomics),
                _ => {}
            }
        } else if intrinsic.is_texture_access() {
            for inst in args.iter().map(|&arg| &function.insts[arg]) {
                if inst.op == Op::ElementAddress && function.constant(inst.args[1]).is_none() {
                    let slot = self.bindings.slot_at(self.module, function, inst.args[0]);
                    self.found.push(match slot.kind {
                        BindingKind::StorageTexture { .. } => {
                            Feature::NonUniformStorageTextureIndexing
                        }
                        _ => Feature::NonUniformTextureIndexing,
                    });
                }
            }
        }
    }

    fn global(&mut self, id: GlobalId, stage: Stage) {
        let global = &self.module.globals[id];
        let bits = self.scalars_in(global.ty);
        self.add_scalars(bits);
        match global.storage {
            Storage::Bound(slot, _) => self.binding(&self.bindings.slots[slot], stage),
            Storage::Input(port) | Storage::Output(port) => self.found.extend(of_port(port)),
            _ => {}
        }
    }

    fn binding(&mut self, slot: &Slot, stage: Stage) {
        if slot.is_buffer_array() {
            // Whether the threads of a wave agree on an index is not known, so they may always differ.
            self.found.extend([
                Feature::BufferBindingArray,
                Feature::StorageResourceBindingArray,
                Feature::NonUniformTextureIndexing,
            ]);
        } else if slot.count != Count::One {
            self.found.push(Feature::TextureBindingArray);
        }
        self.found.extend(match declared_coherence(self.options, self.bindings, slot) {
            Coherence::Ordinary => &[][..],
            Coherence::Coherent => &[Feature::CoherentMemory],
            Coherence::Volatile => &[Feature::CoherentMemory, Feature::VolatileMemory],
        });
        if slot.site == Site::PushConstant {
            self.found.push(Feature::Immediates);
        }
        if let BindingKind::StorageTexture { access, format, .. } = slot.kind {
            self.found.extend(storage_features(format, access));
            if slot.count != Count::One {
                self.found.push(Feature::StorageResourceBindingArray);
            }
        }
        if slot.kind.is_writable() && stage == Stage::Vertex {
            self.found.push(Feature::VertexWritableStorage);
        }
    }
}

fn of_port(port: Port) -> Option<Feature> {
    use BuiltIn::*;
    Some(match port {
        Port::Location { blend_source: Some(_), .. } => Feature::DualSourceBlending,
        Port::BuiltIn(LaneIndex | LaneCount | WaveIndex | WaveCount) => Feature::Subgroup,
        Port::BuiltIn(Corners(Topology::Points)) => Feature::MeshShaderPoints,
        Port::Location { .. } if port.is_per_primitive() => Feature::MeshShader,
        Port::BuiltIn(ViewIndex) => Feature::Multiview,
        Port::BuiltIn(DrawIndex) => Feature::DrawIndex,
        Port::Location { is_per_vertex: true, .. } => Feature::PerVertexInputs,
        Port::BuiltIn(ClipDistances) => Feature::ClipDistances,
        Port::BuiltIn(PrimitiveIndex) => Feature::PrimitiveIndex,
        Port::BuiltIn(Barycentrics { .. }) => Feature::Barycentrics,
        _ => return None,
    })
}
