//! The interfaces of the Vulkan profile's stages, other than those with workgroups.
//!
//! Geometry and tessellation stages take arrays of vertices, and SPIR-V has an array for each
//! port. The wrapper copies those into a variable of the parameter's own type.

mod check;
mod geometry;
mod interpolation;
mod rays;
pub(super) mod system_values;
mod tessellation;
mod wires;

pub(crate) use check::check_stages;
pub(super) use geometry::{Streams, connect_streams};
pub(super) use interpolation::interpolate_inputs;
pub(super) use tessellation::take_patch_functions;

use super::flatten::{Flattener, Piece};
use super::system_value::Direction;
use super::wrap::Wrapper;
use crate::base::Name;
use crate::ir::{EntryPoint, Flow, Module, Stage, StructTag, Term, Ty, Value};
use wires::Wire;

/// What a parameter is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Uniform,
    /// Varyings and system values.
    Plain(Flow),
    /// So many vertices of this type, from the stage before.
    Vertices(Ty, u32),
    /// The control points that this hull shader has given.
    GivenPoints(u32),
    Stream,
    /// A ray's payload, the attributes of a hit, or the data of a callable shader.
    RayData(crate::ir::RayStorage),
}

/// The parameters of a function that the wrapper calls.
struct Parameters {
    purposes: Vec<Purpose>,
    /// The type of each, or of what it is the address of.
    types: Vec<Ty>,
}

/// The element and the length of a patch.
fn patch_of(module: &Module, ty: Ty, tag: StructTag) -> Option<(Ty, u32)> {
    match module.terms[module.fields(ty).first()?.ty] {
        Term::Array(element, len) if module.has_tag(ty, tag) => Some((element, len)),
        _ => None,
    }
}

impl Wrapper<'_> {
    /// `primitives` are the structs that the module's mesh shaders give for each primitive.
    pub(in crate::interface::stage) fn build_for_vulkan(
        &mut self,
        primitives: &[Ty],
        patch_function: Option<&EntryPoint>,
    ) {
        let source = self.source;
        let parameters = self.classify(source);
        let inputs = self.flatten_inputs(source, &parameters, primitives);
        let vertices = |root: usize| match parameters.purposes[root] {
            Purpose::Vertices(_, count) => Some(count),
            _ => None,
        };
        let inputs = self.wire(inputs, Direction::In, &vertices);
        let mut places = self.places(source, &parameters);
        for wire in &inputs {
            self.receive_all(wire, places[wire.root], vertices(wire.root));
        }
        if source.stage.traces_rays() {
            self.connect_ray_data(&parameters, &mut places);
        }
        if source.stage == Stage::Geometry {
            self.declare_stream(&parameters);
        }
        if let Stage::Hull | Stage::Domain = source.stage {
            self.entry.patch_size = (0..source.params.len()).filter_map(vertices).max();
        }
        if source.stage == Stage::Hull {
            return self.finish_hull(&parameters, &places, patch_function);
        }
        let mut flattener =
            Flattener::new(self.session, self.builder.module, source.stage, Direction::Out);
        add_outputs(&mut flattener, source, &parameters, 0);
        let outputs = flattener.finish();
        let outputs = self.wire(outputs, Direction::Out, &|_| None);
        let returned = self.call(source, &places);
        self.send_all(&outputs, &places, returned, None);
    }

    fn classify(&mut self, source: &EntryPoint) -> Parameters {
        let module = &mut *self.builder.module;
        module.functions[source.function].inlining = crate::ir::Inlining::Always;
        let params = module.functions[source.function].params.iter();
        let types =
            Vec::from_iter(params.map(|param| module.terms.pointee(param.ty).unwrap_or(param.ty)));
        let purposes = source.params.iter().zip(&types).map(|(param, &ty)| {
            let module = &*self.builder.module;
            let [given, taken] = [StructTag::OutputPatch, StructTag::InputPatch]
                .map(|tag| patch_of(module, ty, tag));
            match (param.flow, source.stage, module.terms[ty]) {
                (Flow::Uniform, ..) => Purpose::Uniform,
                (Flow::In, ..) if module.holds_resource(ty) => Purpose::Uniform,
                (_, stage, _) if stage.traces_rays() => self.purpose_in_ray_stage(param, ty),
                (_, Stage::Hull, _)
                    if let Some((_, count)) = given.filter(|_| source.modes.is_patch_function) =>
                {
                    Purpose::GivenPoints(count)
                }
                (_, Stage::Hull | Stage::Domain | Stage::Geometry, _)
                    if let Some((element, count)) = given.or(taken) =>
                {
                    Purpose::Vertices(element, count)
                }
                (_, Stage::Geometry, _) if geometry::stream_of(module, ty).is_some() => {
                    Purpose::Stream
                }
                (Flow::In, Stage::Geometry, Term::Array(element, count)) => {
                    Purpose::Vertices(element, count)
                }
                (flow, ..) => Purpose::Plain(flow),
            }
        });
        Parameters { purposes: purposes.collect(), types }
    }

    /// The vertices come first, so that they have the locations that the stage before has given them.
    fn flatten_inputs(
        &mut self,
        source: &EntryPoint,
        parameters: &Parameters,
        primitives: &[Ty],
    ) -> Vec<Piece> {
        let names = Vec::from_iter(
            self.builder.module.functions[source.function].params.iter().map(|param| param.name),
        );
        let mut flattener =
            Flattener::new(self.session, self.builder.module, source.stage, Direction::In);
        if source.stage == Stage::Fragment {
            flattener.primitives = primitives;
        }
        for takes_vertices in [true, false] {
            for (index, param) in source.params.iter().enumerate() {
                let ty = match parameters.purposes[index] {
                    Purpose::Vertices(element, _)
                        if takes_vertices && !source.modes.is_patch_function =>
                    {
                        element
                    }
                    Purpose::Plain(Flow::In | Flow::InOut) if !takes_vertices => {
                        parameters.types[index]
                    }
                    _ => continue,
                };
                flattener.has_only_system_values = !takes_vertices
                    && (matches!(source.stage, Stage::Hull | Stage::Geometry)
                        || source.stage.traces_rays());
                flattener.add(index, names[index], param.span, ty, &param.decorations);
            }
        }
        flattener.finish()
    }

    /// The address that stands for each parameter.
    fn places(&mut self, source: &EntryPoint, parameters: &Parameters) -> Vec<Value> {
        let params = self.builder.module.functions[source.function].params.clone();
        let places =
            params.iter().enumerate().map(|(index, &param)| match parameters.purposes[index] {
                Purpose::Uniform => {
                    self.uniform(&source.params[index], param, parameters.types[index])
                }
                _ => self.builder.variable(param.name, parameters.types[index]),
            });
        places.collect()
    }

    /// Fills the wire's piece of a parameter, in each of its vertices if it has a count of those.
    fn receive_all(&mut self, wire: &Wire, mut place: Value, vertices: Option<u32>) {
        let Some(count) = vertices else { return self.receive(wire, place, None) };
        if let Term::Struct(..) = self.builder.module.terms[self.builder.pointee(place)] {
            place = self.builder.field_address(place, 0);
        }
        for index in 0..count {
            let vertex = self.builder.uint(index);
            let element = self.builder.element_address(place, vertex);
            self.receive(wire, element, Some(vertex));
        }
    }

    fn call(&mut self, source: &EntryPoint, places: &[Value]) -> Value {
        let builder = &mut self.builder;
        builder.span = source.span;
        let params = builder.module.functions[source.function].params.clone();
        let args = places.iter().zip(params).map(|(&place, param)| {
            if builder.module.terms.pointee(param.ty).is_some() {
                place
            } else {
                builder.load(place)
            }
        });
        let args = Vec::from_iter(args);
        builder.call(source.function, &args)
    }

    /// The root of a wire is a parameter's place, or the result if it is past those.
    fn send_all(
        &mut self,
        wires: &[Wire],
        places: &[Value],
        returned: Value,
        vertex: Option<Value>,
    ) {
        for wire in wires {
            let whole = places.get(wire.root).map_or(returned, |&place| self.builder.load(place));
            self.send(wire, whole, vertex);
        }
    }
}

/// Adds the `out` parameters and the result, as roots from `first_root` on.
fn add_outputs(
    flattener: &mut Flattener,
    source: &EntryPoint,
    parameters: &Parameters,
    first_root: usize,
) {
    let function = &flattener.module.functions[source.function];
    let (params, result) = (function.params.clone(), function.result);
    flattener.has_only_system_values =
        source.stage == Stage::Geometry || source.stage.traces_rays();
    for (index, param) in source.params.iter().enumerate() {
        if let Purpose::Plain(Flow::Out | Flow::InOut) = parameters.purposes[index] {
            let ty = parameters.types[index];
            flattener.add(
                first_root + index,
                params[index].name,
                param.span,
                ty,
                &param.decorations,
            );
        }
    }
    flattener.add(first_root + params.len(), Name::EMPTY, source.span, result, &source.result);
}
