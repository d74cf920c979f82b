//! Turns the input and output variables of an entry point into parameters, as Slang has them.

use rspirv::spirv::{BuiltIn, Op, StorageClass, Word};

use super::annotations::{Annotation, Scope};
use super::body::{LaneSet, lane_mask};
use super::decode::Instruction;
use super::problem::{Result, blame, invalid, require, too_large, unsupported};
use super::types::storage_class;
use super::{Item, Reader};
use crate::base::Scalar;
use crate::base::limits;
use crate::ir::{
    AddressSpace, AnnotationOp, Builder, Decorations, EntryParam, Flow, Function, FunctionId,
    GlobalId, Interpolation, Module, Param, Semantic, Stage, Symbol, SystemValue, Term,
    ThreadQuery, Ty, Value,
};

/// A variable of the interface, or a member of one.
struct Varying<'a> {
    global: GlobalId,
    member: Option<u32>,
    flow: Flow,
    annotation: Annotation<'a>,
    variable: &'a Instruction,
}

/// Where the value of a built-in comes from, or goes.
enum Source {
    Semantic(SystemValue),
    Thread(ThreadQuery),
    Lanes(LaneSet),
    /// Where the draw starts to count this index.
    BaseOf(BuiltIn),
}

fn source(built_in: BuiltIn) -> Result<Source> {
    use BuiltIn::*;
    Ok(Source::Semantic(match built_in {
        GlobalInvocationId => SystemValue::DispatchThreadId,
        WorkgroupId => SystemValue::GroupId,
        LocalInvocationId => SystemValue::GroupThreadId,
        LocalInvocationIndex => SystemValue::GroupIndex,
        VertexIndex => SystemValue::VertexId,
        InstanceIndex => SystemValue::InstanceId,
        DrawIndex => SystemValue::DrawIndex,
        ViewIndex => SystemValue::ViewId,
        Position | FragCoord => SystemValue::Position,
        PointSize => SystemValue::PointSize,
        ClipDistance => SystemValue::ClipDistance,
        FrontFacing => SystemValue::IsFrontFace,
        PrimitiveId => SystemValue::PrimitiveId,
        SampleId => SystemValue::SampleIndex,
        BaryCoordKHR | BaryCoordNoPerspKHR => SystemValue::Barycentrics,
        FragDepth => SystemValue::Depth,
        NumWorkgroups => return Ok(Source::Thread(ThreadQuery::WorkgroupCount)),
        WorkgroupSize => return Ok(Source::Thread(ThreadQuery::WorkgroupSize)),
        SubgroupSize => return Ok(Source::Thread(ThreadQuery::LaneCount)),
        SubgroupLocalInvocationId => return Ok(Source::Thread(ThreadQuery::LaneIndex)),
        SubgroupId => return Ok(Source::Thread(ThreadQuery::WaveIndex)),
        NumSubgroups => return Ok(Source::Thread(ThreadQuery::WaveCount)),
        SubgroupEqMask => return Ok(Source::Lanes(LaneSet::Own)),
        SubgroupLtMask => return Ok(Source::Lanes(LaneSet::Below)),
        SubgroupLeMask => return Ok(Source::Lanes(LaneSet::UpToOwn)),
        SubgroupGtMask => return Ok(Source::Lanes(LaneSet::Above)),
        SubgroupGeMask => return Ok(Source::Lanes(LaneSet::FromOwn)),
        BaseVertex => return Ok(Source::BaseOf(VertexIndex)),
        BaseInstance => return Ok(Source::BaseOf(InstanceIndex)),
        _ => return unsupported(format!("wgpu has no built-in `{built_in:?}`")),
    }))
}

impl<'a> Reader<'a> {
    /// Makes a function that sets the inputs from its parameters, calls the entry point, and hands
    /// out the outputs.
    pub fn connect_varyings(
        &mut self,
        module: &mut Module,
        entry: &Instruction,
        symbol: Symbol,
        stage: Stage,
    ) -> Result<(FunctionId, Vec<EntryParam>)> {
        let callee = self.function(entry.id(1)?)?;
        let Function { params, result, .. } = &module.functions[callee];
        require(
            params.is_empty() && *result == Ty::VOID,
            "its function must take and return nothing",
        )?;
        let mut varyings = Vec::new();
        for index in 3..entry.operands.len() {
            self.find_varyings(module, entry.id(index)?, &mut varyings)?;
        }
        varyings
            .sort_by_key(|varying| (varying.annotation.location, varying.global, varying.member));
        varyings.dedup_by_key(|varying| (varying.global, varying.member));

        let mut builder = Builder::new(module, Function::new(symbol, Vec::new(), Ty::VOID));
        let mut params = Vec::new();
        for flow in [Flow::In, Flow::Out] {
            let mut names = Scope::default();
            for varying in varyings.iter().filter(|varying| varying.flow == flow) {
                builder.span = varying.variable.span;
                params.extend(blame(varying.variable, || {
                    self.connect(&mut builder, varying, stage, &mut names)
                })?);
            }
            if flow == Flow::In {
                builder.span = symbol.span;
                builder.call(callee, &[]);
            }
        }
        Ok((builder.finish(), params))
    }

    /// Leaves out built-ins that no code uses: GLSL declares all of `gl_PerVertex`.
    fn find_varyings(&self, module: &Module, id: Word, found: &mut Vec<Varying<'a>>) -> Result<()> {
        let global = match self.item(id)? {
            Item::Variable(global) => global,
            Item::Alias(_) => return Ok(()),
            _ => return invalid(format!("%{id} is not a variable")),
        };
        let variable = self.binary.definition(id)?;
        let flow = match storage_class(variable)? {
            StorageClass::Input => Flow::In,
            StorageClass::Output => Flow::Out,
            _ => return Ok(()),
        };
        let mut add = |member, annotation: Annotation<'a>| {
            let is_used = self.used.contains(&(id, None)) || self.used.contains(&(id, member));
            if is_used || annotation.built_in.is_none() {
                found.push(Varying { global, member, flow, annotation, variable });
            }
        };
        let (outer, ty) = (self.annotations.of(id), self.binary.pointee(variable.result_type)?);
        if self.binary.definition(ty)?.op != Op::TypeStruct {
            add(None, outer);
            return Ok(());
        }
        let mut location = outer.location;
        for (field, index) in module.fields(module.globals[global].ty).iter().zip(0..) {
            let own = self.annotations.of_member(ty, index);
            location = own.location.or(location);
            let (interpolation, sampling) =
                (own.interpolation.or(outer.interpolation), own.sampling.or(outer.sampling));
            let is_precise = own.is_precise || outer.is_precise;
            add(Some(index), Annotation { location, interpolation, sampling, is_precise, ..own });
            location = location.map(|first| first.saturating_add(location_count(module, field.ty)));
        }
        Ok(())
    }

    fn connect(
        &mut self,
        builder: &mut Builder,
        varying: &Varying,
        stage: Stage,
        names: &mut Scope,
    ) -> Result<Option<EntryParam>> {
        let (annotation, flow, span) = (varying.annotation, varying.flow, builder.span);
        let mut address = builder.global(varying.global);
        if let Some(member) = varying.member {
            address = builder.field_address(address, member);
        }
        let ty = builder.pointee(address);
        let Annotation { location, blend_source, interpolation, sampling, .. } = annotation;
        let mut decorations = Decorations {
            location,
            blend_source,
            interpolation,
            sampling,
            ..Decorations::default()
        };
        if let Some(built_in) = annotation.built_in {
            match source(built_in)? {
                Source::Semantic(semantic) => {
                    decorations.semantic =
                        Some(Semantic::of_system(&mut self.session.names, semantic, span))
                }
                source => {
                    require(flow == Flow::In, "this built-in is an input")?;
                    return self.supply(builder, address, varying, source).map(|()| None);
                }
            }
            if built_in == BuiltIn::BaryCoordNoPerspKHR {
                decorations.interpolation = Some(Interpolation::Linear);
            }
        } else {
            require(
                location.is_some() && stage != Stage::Compute,
                "it needs a `BuiltIn`, or a `Location` outside compute shaders",
            )?;
        }
        if location_count(builder.module, ty) > limits::LOCATIONS {
            return too_large(format!("a stage has fewer than {} locations", limits::LOCATIONS));
        }
        let name = names.unique(annotation.name, || {
            location.map_or("built_in".into(), |number| format!("location{number}"))
        });
        let outer = without_matrices(builder.module, ty)?;
        let param_ty = if flow == Flow::In {
            outer
        } else {
            builder.module.terms.pointer(outer, AddressSpace::Generic)
        };
        builder
            .function
            .params
            .push(Param { flow, ..Param::new(self.session.names.intern(&name), param_ty) });
        let param = builder.param(builder.function.params.len() - 1);
        let (value, target) =
            if flow == Flow::In { (param, address) } else { (builder.load(address), param) };
        if flow == Flow::Out && annotation.is_precise {
            builder.intrinsic(AnnotationOp::Precise, &[value], Ty::VOID);
        }
        let value = reshape(builder, value, builder.pointee(target));
        builder.store(target, value);
        Ok(Some(EntryParam { span, flow, decorations }))
    }

    /// Sets a built-in that no parameter gives.
    fn supply(
        &self,
        builder: &mut Builder,
        address: Value,
        varying: &Varying,
        source: Source,
    ) -> Result<()> {
        let value = match source {
            Source::Thread(
                intrinsic @ (ThreadQuery::WorkgroupCount | ThreadQuery::WorkgroupSize),
            ) => {
                let ty = builder.module.terms.vector(Scalar::U32, 3);
                builder.intrinsic(intrinsic, &[], ty)
            }
            Source::Thread(intrinsic) => builder.intrinsic(intrinsic, &[], Ty::UINT),
            Source::Lanes(lanes) => lane_mask(builder, lanes),
            Source::BaseOf(index) => {
                self.check_only_subtracted(varying.variable.result, index)?;
                builder.uint(0)
            }
            Source::Semantic(_) => unreachable!("a parameter gives it"),
        };
        let is_signed =
            builder.module.terms.scalar_of(builder.pointee(address)) == Some(Scalar::I32);
        let value = if is_signed { builder.convert(value, Scalar::I32) } else { value };
        require(
            builder.ty(value) == builder.pointee(address),
            "its type does not fit the built-in",
        )?;
        builder.store(address, value);
        Ok(())
    }

    /// wgpu does not tell a shader where a draw starts. slangc subtracts that from the index for
    /// `SV_VertexID` and `SV_InstanceID`, which here are the index itself, as they are in Slang.
    fn check_only_subtracted(&self, base: Word, index: BuiltIn) -> Result<()> {
        let loaded_from = |id: Word| {
            let load = self.binary.definition(id).ok()?;
            if load.op == Op::Load { load.id(0).ok() } else { None }
        };
        let is_base = |id: Word| id == base || loaded_from(id) == Some(base);
        let is_index = |id: Word| {
            loaded_from(id)
                .is_some_and(|variable| self.annotations.of(variable).built_in == Some(index))
        };
        let code = self.binary.instructions.iter().skip_while(|first| first.op != Op::Function);
        for user in code.filter(|user| user.op != Op::Load && !self.is_remark(user)) {
            let mut operands = user.operands.iter().filter_map(|operand| operand.id_ref_any());
            let is_subtraction = user.op == Op::ISub && user.id(0).is_ok_and(is_index);
            if operands.any(is_base) && !is_subtraction {
                let why = "wgpu does not tell a shader where a draw starts; pass that in a uniform";
                return blame(user, || unsupported(why));
            }
        }
        Ok(())
    }
}

fn location_count(module: &Module, ty: Ty) -> u32 {
    match module.terms[ty] {
        Term::Matrix(_, columns, _) => columns,
        Term::Array(element, len) => len.saturating_mul(location_count(module, element)),
        Term::Struct(..) => module
            .fields(ty)
            .iter()
            .map(|field| location_count(module, field.ty))
            .fold(0, u32::saturating_add)
            .max(1),
        _ => 1,
    }
}

/// Slang has its own way to number the locations of a matrix, and an array of vectors avoids it.
fn without_matrices(module: &mut Module, ty: Ty) -> Result<Ty> {
    match module.terms[ty] {
        Term::Matrix(_, len, _) | Term::Array(_, len) => {
            let element = module.part_type(ty, 0);
            let element = without_matrices(module, element)?;
            Ok(module.terms.array(element, len))
        }
        Term::Struct(..) if module.contains(ty, &|term| matches!(term, Term::Matrix(..))) => {
            unsupported("it has a matrix in a nested struct")
        }
        _ => Ok(ty),
    }
}

/// Between a type and what [`without_matrices`] makes of it.
fn reshape(builder: &mut Builder, value: Value, ty: Ty) -> Value {
    if builder.ty(value) == ty {
        return value;
    }
    let element = builder.module.part_type(ty, 0);
    let parts: Vec<_> =
        builder.parts(value).into_iter().map(|part| reshape(builder, part, element)).collect();
    builder.construct(ty, &parts)
}
