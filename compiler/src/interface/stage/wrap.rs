//! Gives each entry point a function without parameters that reads its inputs, calls it, and
//! writes its outputs.

use super::constants::{assign_ids, base_constants};
use super::flatten::{Flattener, Kind, Piece, port_of};
use super::system_value::{self, Direction};
use super::{Entry, Stages, add_global, vulkan};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::reflect::Varying;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{BinaryOp, Name, Scalar};
use crate::ir::{
    Builder, BuiltIn, Decorations, EntryParam, EntryPoint, Extent, Flow, Function, Global,
    GlobalId, Inlining, Intrinsic, Module, Op, Param, Port, Stage, StaticOp, Storage, Symbol, Term,
    ThreadQuery, Ty, Value,
};

pub(crate) fn wrap_entry_points(session: &mut Session, module: &mut Module) -> Stages {
    assign_ids(session, module);
    fold_workgroup_size(module);
    let (mut stages, primitives) = (Stages::default(), super::mesh::primitive_structs(module));
    for (index, patch_function) in vulkan::take_patch_functions(module).iter().enumerate() {
        let entry = module.entry_points[index].clone();
        let symbol = Symbol { name: entry.name, mangled: entry.name, span: entry.span };
        let builder = Builder::new(module, Function::new(symbol, Vec::new(), Ty::VOID));
        let mut wrapper = Wrapper {
            session,
            stages: &mut stages,
            builder,
            source: &entry,
            entry: Entry::default(),
        };
        let is_for_vulkan = wrapper.session.options.is_for_vulkan();
        if is_for_vulkan && !entry.stage.has_workgroups() || entry.stage.traces_rays() {
            wrapper.build_for_vulkan(&primitives, patch_function.as_ref());
        } else {
            wrapper.build(&primitives);
        }
        let Wrapper { builder, entry, .. } = wrapper;
        module.entry_points[index].function = builder.finish();
        module.entry_points[index].params.clear();
        stages.entries.push(entry);
    }
    if session.options.is_for_vulkan() {
        vulkan::connect_streams(session, module, &stages.streams);
    }
    super::prologue::initialize_early(module);
    stages
}

/// Where all compute shaders have one fixed size, `WorkgroupSize()` is a constant.
fn fold_workgroup_size(module: &mut Module) {
    let fixed = |extent| match extent {
        Extent::Fixed(number) => module.terms.as_integer(number),
        Extent::SpecializationConstant(_) => None,
    };
    let mut sizes = (module.entry_points.iter().filter(|entry| entry.stage.has_workgroups()))
        .map(|entry| entry.workgroup_size.map(fixed));
    let Some(first @ [Some(x), Some(y), Some(z)]) = sizes.next() else { return };
    if !sizes.all(|size| size == first) {
        return;
    }
    let parts = [x, y, z].map(|len| module.terms.integer(Scalar::U32, len));
    let size = Term::Composite(module.terms.vector(Scalar::U32, 3), module.terms.list(&parts));
    let size = module.terms.intern(size);
    for id in module.functions.handles() {
        let insts = &mut module.functions[id].insts;
        for value in insts.handles() {
            let inst = &mut insts[value];
            if let Op::Intrinsic(Intrinsic::Thread(ThreadQuery::WorkgroupSize)) = inst.op {
                inst.op = Op::Constant(size);
            }
        }
    }
}

pub(super) fn workgroup_size(builder: &mut Builder, entry: &EntryPoint) -> Value {
    let parts = workgroup_extents(builder, entry);
    let ty = builder.module.terms.vector(Scalar::U32, 3);
    builder.construct(ty, &parts)
}

pub(super) fn workgroup_extents(builder: &mut Builder, entry: &EntryPoint) -> [Value; 3] {
    entry.workgroup_size.map(|extent| {
        let value = match extent {
            Extent::Fixed(number) => builder.constant(number),
            Extent::SpecializationConstant(id) => load_global(builder, id),
        };
        builder.convert(value, Scalar::U32)
    })
}

pub(super) fn load_global(builder: &mut Builder, id: GlobalId) -> Value {
    let address = builder.global(id);
    builder.load(address)
}

pub(super) struct Wrapper<'a> {
    pub session: &'a mut Session,
    pub stages: &'a mut Stages,
    pub builder: Builder<'a>,
    pub source: &'a EntryPoint,
    pub entry: Entry,
}

impl Wrapper<'_> {
    fn build(&mut self, primitives: &[Ty]) {
        let source = self.source;
        let function = &mut self.builder.module.functions[source.function];
        function.inlining = Inlining::Always;
        let (params, result) = (function.params.clone(), function.result);
        let terms = &self.builder.module.terms;
        let types: Vec<_> =
            params.iter().map(|param| terms.pointee(param.ty).unwrap_or(param.ty)).collect();
        let flows: Vec<_> = (source.params.iter().zip(&types))
            .map(|(param, &ty)| self.flow(param.flow, ty, &param.decorations))
            .collect();
        let [inputs, outputs] =
            [(Direction::In, Flow::In), (Direction::Out, Flow::Out)].map(|(direction, flow)| {
                let mut flattener =
                    Flattener::new(self.session, self.builder.module, source.stage, direction);
                if (source.stage, direction) == (Stage::Fragment, Direction::In) {
                    flattener.primitives = primitives;
                }
                for (index, param) in source.params.iter().enumerate() {
                    if param.decorations.mesh_role.is_none()
                        && (flows[index] == flow || flows[index] == Flow::InOut)
                    {
                        let name = params[index].name;
                        flattener.add(index, name, param.span, types[index], &param.decorations);
                    }
                }
                if direction == Direction::Out {
                    flattener.add(params.len(), Name::EMPTY, source.span, result, &source.result);
                }
                flattener.finish()
            });

        let of_mesh = self.mesh_parameters(&params, &types, &outputs);
        let places: Vec<_> = (0..params.len())
            .map(|index| match flows[index] {
                _ if let Some(id) = of_mesh[index] => self.builder.global(id),
                Flow::Uniform => self.uniform(&source.params[index], params[index], types[index]),
                _ => self.builder.variable(params[index].name, types[index]),
            })
            .collect();
        for piece in inputs {
            self.read(places[piece.root], piece);
        }
        self.builder.span = source.span;
        let args: Vec<_> = (places.iter().zip(&params).zip(&types))
            .map(
                |((&place, param), &ty)| {
                    if param.ty == ty { self.builder.load(place) } else { place }
                },
            )
            .collect();
        let returned = self.builder.call(source.function, &args);
        if source.stage != Stage::Mesh {
            self.write(outputs, &places, returned);
        }
    }

    /// As in slangc, a compute shader's parameter is uniform unless it has a system value.
    fn flow(&self, flow: Flow, ty: Ty, decorations: &Decorations) -> Flow {
        let is_uniform = self.builder.module.holds_resource(ty)
            || (self.source.stage.has_workgroups() && !self.has_system_value(ty, decorations));
        if flow == Flow::In && is_uniform { Flow::Uniform } else { flow }
    }

    pub fn has_system_value(&self, ty: Ty, decorations: &Decorations) -> bool {
        let fields = self.builder.module.fields(ty);
        decorations.semantic.is_some_and(|semantic| semantic.is_reserved(&self.session.names))
            || fields.iter().any(|field| self.has_system_value(field.ty, &field.decorations))
    }

    pub fn uniform(&mut self, declared: &EntryParam, param: Param, ty: Ty) -> Value {
        let symbol = Symbol { name: param.name, mangled: param.name, span: declared.span };
        let mut global = Global::new(symbol, ty, Storage::Parameter);
        global.decorations = declared.decorations.clone();
        let id = self.builder.module.globals.push(global);
        self.entry.uniforms.push(id);
        self.builder.global(id)
    }

    fn read(&mut self, mut place: Value, piece: Piece) {
        self.builder.span = piece.span;
        let value = match piece.kind {
            Kind::BuiltIn(built_in, _) => self.built_in(built_in),
            Kind::Unreadable(message) => {
                let message = self.builder.module.terms.intern(Term::Text(message));
                let message = self.builder.constant(message);
                self.builder.intrinsic(StaticOp::Unavailable, &[message], piece.ty)
            }
            Kind::Varying { varying, .. } => {
                let id = self.port(&varying, varying.components, Storage::Input(port_of(&varying)));
                self.entry.inputs.push(*varying);
                let route = piece.route.iter().copied().chain(piece.column).collect();
                let source = super::InputSource { ty: self.builder.pointee(place), route };
                self.entry.input_sources.push(source);
                load_global(&mut self.builder, id)
            }
        };
        let builder = &mut self.builder;
        let value = builder.resize(value, piece.ty);
        for &index in &piece.route {
            place = builder.part_address(place, index);
        }
        let Some(column) = piece.column else { return builder.store(place, value) };
        for (element, row) in builder.parts(value).into_iter().zip(0..) {
            let row = builder.part_address(place, row);
            let address = builder.part_address(row, column);
            builder.store(address, element);
        }
    }

    pub fn built_in(&mut self, built_in: BuiltIn) -> Value {
        let builder = &mut self.builder;
        match built_in {
            BuiltIn::LaneIndex => {
                return builder.intrinsic(ThreadQuery::LaneIndex, &[], Ty::UINT);
            }
            BuiltIn::LaneCount => {
                return builder.intrinsic(ThreadQuery::LaneCount, &[], Ty::UINT);
            }
            _ => {}
        }
        let id =
            self.stages.built_in_input(self.session, builder.module, built_in, self.source.stage);
        let value = load_global(builder, id);
        // Declaring the first makes the shader run for each sample. wgpu wants the second to be
        // declared where a mesh shader gives it.
        let has_mesh = builder.module.entry_points.iter().any(|entry| entry.stage == Stage::Mesh);
        let is_declared =
            built_in == BuiltIn::SampleIndex || built_in == BuiltIn::PrimitiveIndex && has_mesh;
        if is_declared && !self.entry.declared.contains(&id) {
            self.entry.declared.push(id);
        }
        if self.source.stage != Stage::Compute
            || self.session.options.is_for_vulkan()
            || !matches!(built_in, BuiltIn::GroupId | BuiltIn::DispatchThreadId)
        {
            return value;
        }
        let ids =
            *(self.stages.base).get_or_insert_with(|| base_constants(self.session, builder.module));
        self.entry.base = Some(ids);
        let parts = ids.map(|id| load_global(builder, id));
        let mut base = builder.construct(builder.ty(value), &parts);
        if built_in == BuiltIn::DispatchThreadId {
            let size = workgroup_size(builder, self.source);
            base = builder.binary(BinaryOp::Multiply, base, size);
        }
        builder.binary(BinaryOp::Add, value, base)
    }

    pub fn port(&mut self, varying: &Varying, len: u32, storage: Storage) -> GlobalId {
        let ty = match len {
            1 => Ty::scalar(varying.scalar),
            len => self.builder.module.terms.vector(varying.scalar, len),
        };
        let name = match varying.declaration.name.as_str() {
            "" => "result",
            name => name,
        };
        self.declare(name, ty, storage)
    }

    pub fn declare(&mut self, name: &str, ty: Ty, storage: Storage) -> GlobalId {
        let id = add_global(self.builder.module, self.session.names.intern(name), ty, storage);
        self.entry.declared.push(id);
        id
    }

    fn write(&mut self, pieces: Vec<Piece>, places: &[Value], returned: Value) {
        let has_position =
            pieces.iter().any(|piece| matches!(piece.kind, Kind::BuiltIn(BuiltIn::Position, _)));
        if self.source.stage == Stage::Vertex && !has_position {
            if !self.session.has_errors() {
                let message = "this vertex shader gives no `SV_Position`, so it draws nothing";
                self.session.report(Code::MissingPosition, self.source.span, message);
            }
            let ty = system_value::type_of(BuiltIn::Position, &mut self.builder.module.terms);
            let nowhere = self.builder.zero(ty);
            self.write_built_in(BuiltIn::Position, ty, nowhere);
        }
        let mut distances = Vec::new();
        for piece in pieces {
            let builder = &mut self.builder;
            let whole = places.get(piece.root).map_or(returned, |&place| builder.load(place));
            let value = piece.route.iter().fold(whole, |value, &index| builder.part(value, index));
            match piece.kind {
                Kind::BuiltIn(BuiltIn::ClipDistances, index) => {
                    let value = builder.convert(value, Scalar::F32);
                    let parts = builder.components(value);
                    distances.extend(parts.into_iter().map(|part| (index, part, piece.span)));
                }
                Kind::BuiltIn(built_in, _) => {
                    let ty = system_value::type_of(built_in, &mut builder.module.terms);
                    let mut value = value;
                    if built_in == BuiltIn::Position && self.session.options.invert_y {
                        value = builder.resize(value, ty);
                        value = system_value::invert_y(builder, value, None);
                    }
                    self.write_built_in(built_in, ty, value);
                }
                Kind::Varying { varying, .. } => {
                    self.write_varying(&varying, value);
                    self.entry.outputs.push(*varying);
                }
                Kind::Unreadable(_) => {}
            }
        }
        self.write_clip_distances(distances);
    }

    /// wgpu refuses a target with more channels than the shader gives, so it gives all four.
    fn write_varying(&mut self, varying: &Varying, mut value: Value) {
        let mut len = varying.components;
        if self.source.stage == Stage::Fragment && len < 4 {
            let builder = &mut self.builder;
            let [rgb, rgba] = [3, 4].map(|len| builder.module.terms.vector(varying.scalar, len));
            let parts =
                [builder.resize(value, rgb), builder.number(Ty::scalar(varying.scalar), 1.0)];
            (value, len) = (builder.construct(rgba, &parts), 4);
        }
        let id = self.port(varying, len, Storage::Output(port_of(varying)));
        self.store(id, value);
    }

    fn write_clip_distances(&mut self, mut distances: Vec<(u32, Value, Span)>) {
        distances.sort_by_key(|distance| distance.0);
        if let Some(&(_, _, span)) = distances.get(limits::CLIP_DISTANCES) {
            let message = format!("there are at most {} clip distances", limits::CLIP_DISTANCES);
            self.session.report(Code::InvalidSystemValue, span, message);
        } else if !distances.is_empty() {
            let parts: Vec<_> = distances.iter().map(|distance| distance.1).collect();
            let ty = self.builder.module.terms.array(Ty::FLOAT, parts.len() as u32);
            let array = self.builder.construct(ty, &parts);
            self.write_built_in(BuiltIn::ClipDistances, ty, array);
        }
    }

    fn write_built_in(&mut self, built_in: BuiltIn, ty: Ty, value: Value) {
        let id = self.declare(
            system_value::variable_name(built_in),
            ty,
            Storage::Output(Port::BuiltIn(built_in)),
        );
        self.store(id, value);
    }

    fn store(&mut self, id: GlobalId, value: Value) {
        let ty = self.builder.module.globals[id].ty;
        let value = self.builder.resize(value, ty);
        let address = self.builder.global(id);
        self.builder.store(address, value);
    }
}
