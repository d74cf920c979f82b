//! The variables of a stage's interface, and the copies between them and the entry point's values.

use crate::base::diagnostic::Code;
use crate::base::{BinaryOp, Map, Name, limits};
use crate::interface::stage::InputSource;
use crate::interface::stage::flatten::{Kind, Piece, port_of};
use crate::interface::stage::system_value::{self, Direction};
use crate::interface::stage::wrap::Wrapper;
use crate::ir::{
    BuiltIn, GlobalId, Port, Stage, StaticOp, Storage, Term, Ty, Value, VulkanBuiltIn,
};

/// A piece of a parameter or of a result, and where it passes.
pub(super) struct Wire {
    pub root: usize,
    route: Vec<u32>,
    column: Option<u32>,
    ty: Ty,
    end: End,
}

#[derive(Clone, Copy)]
enum End {
    Variable(GlobalId),
    /// The elements of an array from this one on, such as some of the clip distances.
    Elements(GlobalId, u32),
    /// A system value that is the same for all the vertices of the input.
    Shared(BuiltIn),
    Unreadable(Name),
}

impl Wrapper<'_> {
    /// Declares the variables of these pieces. For a root that `vertices` gives a count, each is an
    /// array with an element for every vertex.
    pub(super) fn wire(
        &mut self,
        mut pieces: Vec<Piece>,
        direction: Direction,
        vertices: &dyn Fn(usize) -> Option<u32>,
    ) -> Vec<Wire> {
        let storage = |port| {
            if direction == Direction::In { Storage::Input(port) } else { Storage::Output(port) }
        };
        // The numbers in a list stand in the order of their semantics' indices.
        pieces
            .sort_by_key(|piece| if let Kind::BuiltIn(_, index) = piece.kind { index } else { 0 });
        let lengths = self.list_lengths(&pieces);
        let (mut lists, mut wires) = (Map::default(), Vec::new());
        for Piece { root, route, column, ty, span, kind } in pieces {
            self.builder.span = span;
            let count = vertices(root);
            let declare = |this: &mut Self, name: &str, mut ty, port| {
                if let Some(count) = count {
                    ty = this.builder.module.terms.array(ty, count);
                }
                this.declare(name, ty, storage(port))
            };
            let terms = &mut self.builder.module.terms;
            let end = match kind {
                Kind::Unreadable(message) => End::Unreadable(message),
                Kind::BuiltIn(built_in, _) if let Some(&len) = lengths.get(&built_in) => {
                    let (list, lanes) =
                        (terms.array(Ty::FLOAT, len), terms.lane_count(ty).unwrap_or(1));
                    let name = system_value::variable_name(built_in);
                    let (id, next) = (lists.entry(built_in))
                        .or_insert_with(|| (declare(self, name, list, Port::BuiltIn(built_in)), 0));
                    *next += lanes;
                    End::Elements(*id, *next - lanes)
                }
                Kind::BuiltIn(built_in, _)
                    if direction == Direction::In && !is_of_vertex(built_in) =>
                {
                    End::Shared(built_in)
                }
                Kind::BuiltIn(built_in, _) => {
                    let own = system_value::type_of(built_in, terms);
                    let name = system_value::variable_name(built_in);
                    End::Variable(declare(self, name, own, Port::BuiltIn(built_in)))
                }
                Kind::Varying { mut varying, .. } => {
                    varying.is_per_patch = count.is_none()
                        && matches!(
                            (self.source.stage, direction),
                            (Stage::Hull, Direction::Out) | (Stage::Domain, Direction::In)
                        );
                    let own = match varying.components {
                        1 => Ty::scalar(varying.scalar),
                        len => terms.vector(varying.scalar, len),
                    };
                    let name = Some(&*varying.declaration.name).filter(|name| !name.is_empty());
                    let id = declare(self, name.unwrap_or("result"), own, port_of(&varying));
                    if direction == Direction::Out {
                        self.entry.outputs.push(*varying);
                    } else {
                        let params = &self.builder.module.functions[self.source.function].params;
                        let whole = params.get(root).map_or(ty, |param| param.ty);
                        let ty = self.builder.module.terms.pointee(whole).unwrap_or(whole);
                        let route = route.iter().copied().chain(column).collect();
                        self.entry.input_sources.push(InputSource { ty, route });
                        self.entry.inputs.push(*varying);
                    }
                    End::Variable(id)
                }
            };
            wires.push(Wire { root, route, column, ty, end });
        }
        wires
    }

    /// How many numbers each list among the system values has.
    fn list_lengths(&mut self, pieces: &[Piece]) -> Map<BuiltIn, u32> {
        let mut lengths = Map::default();
        for piece in pieces {
            let Kind::BuiltIn(built_in, _) = piece.kind else { continue };
            let (least, most) = match built_in {
                BuiltIn::Vulkan(VulkanBuiltIn::OuterFactors) => (4, 4),
                BuiltIn::Vulkan(VulkanBuiltIn::InnerFactors) => (2, 2),
                _ if built_in.is_list() => (0, limits::CLIP_DISTANCES as u32),
                _ => continue,
            };
            let (count, _) = lengths.entry(built_in).or_insert((0, least));
            *count += self.builder.module.terms.lane_count(piece.ty).unwrap_or(1);
            if *count > most {
                let name = system_value::variable_name(built_in);
                let message = format!("`{name}` has at most {most} numbers");
                self.session.report_once(Code::InvalidSystemValue, piece.span, message);
            }
        }
        lengths.iter().map(|(&built_in, &(count, least))| (built_in, count.max(least))).collect()
    }

    fn variable_of(&mut self, id: GlobalId, vertex: Option<Value>) -> Value {
        let address = self.builder.global(id);
        vertex.map_or(address, |vertex| self.builder.element_address(address, vertex))
    }

    /// Copies from the wire to its piece of what is at `place`.
    pub(super) fn receive(&mut self, wire: &Wire, mut place: Value, vertex: Option<Value>) {
        let value = match wire.end {
            End::Variable(id) => {
                let address = self.variable_of(id, vertex);
                self.builder.load(address)
            }
            End::Elements(id, first) => {
                let (list, builder) = (self.variable_of(id, vertex), &mut self.builder);
                let lanes = builder.module.terms.lane_count(wire.ty).unwrap_or(1);
                let parts = Vec::from_iter((first..first + lanes).map(|index| {
                    let address = builder.part_address(list, index);
                    builder.load(address)
                }));
                let floats = builder.module.terms.with_scalar(wire.ty, crate::base::Scalar::F32);
                if floats == Ty::FLOAT { parts[0] } else { builder.construct(floats, &parts) }
            }
            End::Shared(built_in) => self.shared_input(built_in),
            End::Unreadable(message) => {
                let message = self.builder.module.terms.intern(Term::Text(message));
                let message = self.builder.constant(message);
                self.builder.intrinsic(StaticOp::Unavailable, &[message], wire.ty)
            }
        };
        let builder = &mut self.builder;
        let value = builder.resize(value, wire.ty);
        for &index in &wire.route {
            place = builder.part_address(place, index);
        }
        let Some(column) = wire.column else { return builder.store(place, value) };
        for (element, row) in builder.parts(value).into_iter().zip(0..) {
            let row = builder.part_address(place, row);
            let address = builder.part_address(row, column);
            builder.store(address, element);
        }
    }

    /// Vulkan counts vertices and instances from the start of their buffers, and Slang from that of the draw.
    pub(super) fn shared_input(&mut self, built_in: BuiltIn) -> Value {
        let (index, base) = match built_in {
            BuiltIn::Vulkan(VulkanBuiltIn::VertexInDraw) => {
                (BuiltIn::VertexIndex, VulkanBuiltIn::BaseVertex)
            }
            BuiltIn::Vulkan(VulkanBuiltIn::InstanceInDraw) => {
                (BuiltIn::InstanceIndex, VulkanBuiltIn::BaseInstance)
            }
            _ => return self.built_in(built_in),
        };
        let (index, base) = (self.built_in(index), self.built_in(BuiltIn::Vulkan(base)));
        self.builder.binary(BinaryOp::Subtract, index, base)
    }

    /// Copies its piece of `whole` to the wire.
    pub(super) fn send(&mut self, wire: &Wire, whole: Value, vertex: Option<Value>) {
        let value = wire.route.iter().fold(whole, |value, &index| self.builder.part(value, index));
        match wire.end {
            End::Variable(id) => {
                let address = self.variable_of(id, vertex);
                let builder = &mut self.builder;
                let mut value = builder.resize(value, builder.pointee(address));
                let is_position = builder.module.globals[id].storage
                    == Storage::Output(Port::BuiltIn(BuiltIn::Position));
                if is_position && self.session.options.invert_y && self.source.stage != Stage::Hull
                {
                    value = system_value::invert_y(builder, value, None);
                }
                builder.store(address, value);
            }
            End::Elements(id, first) => {
                let (list, builder) = (self.variable_of(id, vertex), &mut self.builder);
                let value = builder.convert(value, crate::base::Scalar::F32);
                for (part, index) in builder.components(value).into_iter().zip(first..) {
                    let address = builder.part_address(list, index);
                    builder.store(address, part);
                }
            }
            End::Shared(_) | End::Unreadable(_) => {}
        }
    }
}

/// Whether each vertex of an input has its own.
fn is_of_vertex(built_in: BuiltIn) -> bool {
    matches!(built_in, BuiltIn::Position | BuiltIn::Vulkan(VulkanBuiltIn::PointSize))
}
