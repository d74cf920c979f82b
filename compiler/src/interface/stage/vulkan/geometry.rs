//! The streams of geometry shaders.
//!
//! Each type of vertex gets a function that writes the outputs and emits them, and every `Append`
//! of that type calls it.

use super::{Parameters, Purpose};
use crate::base::diagnostic::Code;
use crate::base::reflect::Varying;
use crate::base::session::Session;
use crate::base::{Map, Name};
use crate::interface::stage::flatten::Flattener;
use crate::interface::stage::system_value::Direction;
use crate::interface::stage::wrap::Wrapper;
use crate::ir::{
    Function, FunctionId, GlobalId, Module, Param, Rewritten, StaticOp, StructTag, Term, Topology,
    Ty, VulkanOp, rewrite,
};

/// By the type of their vertices.
pub(in crate::interface::stage) type Streams = Map<Ty, Stream>;

#[derive(Clone)]
pub(in crate::interface::stage) struct Stream {
    emit: FunctionId,
    variables: Vec<GlobalId>,
    varyings: Vec<Varying>,
}

/// The primitives of a stream, and the type of its vertices, which is the one field of its base.
pub(super) fn stream_of(module: &Module, ty: Ty) -> Option<(Topology, Ty)> {
    let Term::Struct(id, _) = module.terms[ty] else { return None };
    let Some(StructTag::Stream(topology)) = module.structs[id].tag else { return None };
    Some((topology, module.fields(module.fields(ty)[0].ty)[0].ty))
}

impl Wrapper<'_> {
    pub(super) fn declare_stream(&mut self, parameters: &Parameters) {
        let source = self.source;
        let corners = parameters.purposes.iter().find_map(|purpose| match purpose {
            Purpose::Vertices(_, count) => Some(*count),
            _ => None,
        });
        let mut streams =
            (0..source.params.len()).filter(|&index| parameters.purposes[index] == Purpose::Stream);
        let problem = match (streams.next(), streams.next()) {
            _ if source.modes.max_vertices.is_none() => {
                "a geometry shader needs a `[maxvertexcount]`"
            }
            _ if corners.is_some_and(|count| !matches!(count, 1..=4 | 6)) => {
                "a geometry shader takes 1, 2, 3, 4 or 6 vertices"
            }
            (None, _) => {
                "a geometry shader needs a `PointStream`, a `LineStream` or a `TriangleStream`"
            }
            (_, Some(_)) => "a geometry shader has one stream, since more need transform feedback",
            (Some(index), None) => {
                let stream = stream_of(self.builder.module, parameters.types[index]);
                let (topology, vertex) = stream.expect("the parameter is a stream");
                self.entry.primitives = Some((corners.unwrap_or(3), topology));
                return self.use_stream(index, vertex);
            }
        };
        self.session.report(Code::InvalidEntryPoint, source.span, problem);
    }

    fn use_stream(&mut self, index: usize, vertex: Ty) {
        if let Some(stream) = self.stages.streams.get(&vertex) {
            self.entry.declared.extend(&stream.variables);
            return self.entry.outputs.extend_from_slice(&stream.varyings);
        }
        let (source, first_variable) = (self.source, self.entry.declared.len());
        let name = self.builder.module.functions[source.function].params[index].name;
        let mut flattener =
            Flattener::new(self.session, self.builder.module, source.stage, Direction::Out);
        flattener.add(
            0,
            name,
            source.params[index].span,
            vertex,
            &source.params[index].decorations,
        );
        let pieces = flattener.finish();
        let wires = self.wire(pieces, Direction::Out, &|_| None);

        let name = self.session.names.intern("Append");
        let symbol = crate::ir::Symbol { name, mangled: name, span: source.span };
        let emit = Function::new(symbol, vec![Param::new(Name::EMPTY, vertex)], Ty::VOID);
        let wrapper = std::mem::replace(&mut self.builder.function, emit);
        let value = self.builder.param(0);
        self.send_all(&wires, &[], value, None);
        self.builder.intrinsic(VulkanOp::EmitVertex, &[], Ty::VOID);
        let emit = std::mem::replace(&mut self.builder.function, wrapper);
        let stream = Stream {
            emit: self.builder.module.functions.push(emit),
            variables: self.entry.declared[first_variable..].to_vec(),
            varyings: self.entry.outputs.clone(),
        };
        self.stages.streams.insert(vertex, stream);
    }
}

pub(in crate::interface::stage) fn connect_streams(
    session: &mut Session,
    module: &mut Module,
    streams: &Streams,
) {
    for id in module.functions.handles() {
        if !module.functions[id].uses(|intrinsic| intrinsic == VulkanOp::Append.into()) {
            continue;
        }
        rewrite(module, id, |builder, value| {
            if !builder.inst(value).op.is(VulkanOp::Append) {
                return Rewritten::Keep;
            }
            let vertex = builder.inst(value).args[0];
            if let Some(stream) = streams.get(&builder.ty(vertex)) {
                return Rewritten::Replace(builder.call(stream.emit, &[vertex]));
            }
            let message = session.names.intern("this stream is no parameter of a geometry shader");
            let message = builder.module.terms.intern(Term::Text(message));
            let args = [builder.bool(false), builder.constant(message)];
            Rewritten::Replace(builder.intrinsic(StaticOp::Assert, &args, Ty::VOID))
        });
    }
}
