//! Writes compute shaders as bytecode for the interpreter.
//!
//! It takes the program with the operations and types of a shading language, but with its control
//! flow as simplification left it. Every value is split into its numbers: see [`values`].

mod allocate;
mod arithmetic;
mod flow;
mod memory;
mod resources;
mod sharing;
mod texture;
mod values;

use inslang_vm::format::{Kernel, Op, Place, Preset, Type};

use super::capabilities;
use super::profile::Profile;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Handle, Map};
use crate::interface::Program;
use crate::interface::bind::Bindings;
use crate::ir::layout::Layouts;
use crate::ir::{
    Capability, EntryPoint, Extent, Function, FunctionId, GlobalId, Module, Reach, Stage,
    Summaries, Ty, Value,
};
use values::Held;

/// Until a kernel is finished, a register counts within its class: presets, the parameters and
/// results of functions, or else temporaries.
type Register = u32;
const PRESET: Register = 1 << 31;
const SIGNATURE: Register = 1 << 30;
/// The first preset.
const ZERO: Register = PRESET;

/// Fills in the kernels of the program's reflection. An entry point that the interpreter cannot run
/// gets none.
pub(crate) fn write(session: &mut Session, program: &mut Program) {
    program.assert_described();
    let Program { module, bindings, reflection, .. } = program;
    let (summaries, mut layouts) = (Summaries::new(module), Layouts::default());
    let mut sizes = vec![None; module.terms.len()];
    for (index, entry) in module.entry_points.iter().enumerate() {
        if entry.stage != Stage::Compute {
            continue;
        }
        let reach = summaries.reach(entry.function);
        let mut needs = reach.intrinsics.iter().filter_map(|(intrinsic, _)| intrinsic.capability());
        if needs.any(|capability| Profile::Interpreter.lacks(capability)) {
            continue;
        }
        if let Some(slot) = reach.slots(module).find(|&slot| bindings.slots[slot].is_buffer_array())
        {
            if Profile::of(&session.options) == Profile::Interpreter {
                capabilities::report_missing(
                    session,
                    module,
                    Capability::BufferArrays,
                    module.globals[bindings.slots[slot].global].symbol,
                );
            }
            continue;
        }
        let mut writer = Writer {
            session,
            module,
            bindings,
            layouts: &mut layouts,
            sizes: &mut sizes,
            kernel: Kernel {
                wave_sizes: reflection.entry_points[index].wave_sizes,
                ..Kernel::default()
            },
            presets: Map::default(),
            globals: Map::default(),
            tables: Map::default(),
            places: Map::default(),
            lines: Map::default(),
            callees: Map::default(),
            signature_registers: 0,
        };
        writer.entry_point(entry, &reach);
        let mut kernel = writer.kernel;
        if let Some(root) = &session.options.source_root {
            make_paths_relative(&mut kernel, root);
        }
        reflection.entry_points[index].bytecode = kernel.encode();
    }
}

/// Writes one kernel.
struct Writer<'a> {
    session: &'a Session,
    module: &'a Module,
    bindings: &'a Bindings,
    layouts: &'a mut Layouts,
    /// By term, the words of a type.
    sizes: &'a mut [Option<u32>],
    kernel: Kernel,
    presets: Map<Preset, Register>,
    globals: Map<GlobalId, Held>,
    /// The resources that hold constants.
    tables: Map<Ty, u32>,
    /// By the start of a span.
    places: Map<u32, u32>,
    lines: Map<Place, u32>,
    callees: Map<FunctionId, Callee>,
    signature_registers: u32,
}

/// A function that has been written.
#[derive(Clone)]
struct Callee {
    index: u32,
    params: Vec<Held>,
    result: Held,
    /// The temporaries that it and its callees use. Those of its callers come after them.
    temporaries: u32,
}

impl Writer<'_> {
    fn entry_point(&mut self, entry: &EntryPoint, reach: &Reach) {
        self.preset(Preset::Constant(0));
        self.kernel.name = self.session.names[entry.name].to_owned();
        self.kernel.workgroup_size = entry.workgroup_size.map(|extent| {
            let register = match extent {
                Extent::Fixed(number) => {
                    self.uint(self.module.terms.as_integer(number).unwrap_or(1) as u32)
                }
                Extent::SpecializationConstant(id) => self.global(id).registers()[0],
            };
            register - PRESET
        });
        let mut temporaries = 0;
        for &id in &reach.functions {
            let statics = if id == entry.function { &reach.globals[..] } else { &[] };
            let callee = Body::new(self, id).write(statics);
            temporaries = callee.temporaries;
            self.callees.insert(id, callee);
        }
        allocate::join_classes(&mut self.kernel, self.signature_registers, temporaries);
    }

    fn preset(&mut self, preset: Preset) -> Register {
        let presets = &mut self.kernel.presets;
        *self.presets.entry(preset).or_insert_with(|| {
            presets.push(preset);
            PRESET + presets.len() as u32 - 1
        })
    }

    fn uint(&mut self, bits: u32) -> Register {
        self.preset(Preset::Constant(bits))
    }

    fn place(&mut self, span: Span) -> u32 {
        let Self { kernel, lines, session, .. } = self;
        *self.places.entry(span.start).or_insert_with(|| {
            let (path, line) = match session.sources.position(span) {
                Some(at) => (at.path.to_string_lossy(), at.line),
                None => ("<generated>".into(), 1),
            };
            let file = kernel.files.iter().position(|known| *known == path).unwrap_or_else(|| {
                kernel.files.push(path.into_owned());
                kernel.files.len() - 1
            });
            let place = Place { file: file as u32, line };
            *lines.entry(place).or_insert_with(|| {
                kernel.places.push(place);
                kernel.places.len() as u32 - 1
            })
        })
    }
}

/// Writes one function, in which each temporary is a new one.
struct Body<'a, 'w> {
    writer: &'a mut Writer<'w>,
    function: &'w Function,
    /// By value. For an address, what it points to.
    values: Vec<Held>,
    constructs: Map<Value, flow::Construct>,
    signature: Callee,
    draft: allocate::Draft,
    /// Of the instruction that is being written, and its place once that is needed.
    span: Span,
    place: Option<u32>,
}

impl<'a, 'w> Body<'a, 'w> {
    fn new(writer: &'a mut Writer<'w>, id: FunctionId) -> Self {
        let function = &writer.module.functions[id];
        let signature = Callee {
            index: writer.kernel.functions.len() as u32,
            params: function.params.iter().map(|param| writer.signature_part(param.ty)).collect(),
            result: writer.signature_part(function.result),
            temporaries: 0,
        };
        Self {
            writer,
            function,
            values: vec![Held::NOTHING; function.insts.len()],
            constructs: Map::default(),
            signature,
            draft: allocate::Draft::default(),
            span: function.symbol.span,
            place: None,
        }
    }

    /// It first gives any `static` variables among the globals their initial values.
    fn write(mut self, globals: &[(GlobalId, Span)]) -> Callee {
        globals.iter().for_each(|&(id, _)| self.initialize(id));
        self.region(Function::BODY);
        self.emit(Op::Return, Type::U32, [&[], &[], &[]]);
        let Self { writer, draft, signature, .. } = self;
        let temporaries = draft.append_to(&mut writer.kernel, signature.temporaries);
        Callee { temporaries, ..signature }
    }

    #[inline(always)]
    fn at(&mut self, span: Span) {
        if span.start != self.span.start && span.start != Span::NONE.start {
            (self.span, self.place) = (span, None);
        }
    }

    /// Takes the literals, outputs and inputs.
    fn emit(&mut self, op: Op, ty: Type, operands: [&[u32]; 3]) {
        let place = match self.place {
            Some(place) => place,
            None => *self.place.insert(self.writer.place(self.span)),
        };
        self.draft.code.push(op, ty, place, operands);
    }

    /// An operation that gives one word.
    fn word(&mut self, op: Op, inputs: &[Register]) -> Register {
        let output = self.draft.temporary();
        self.emit(op, Type::U32, [&[], &[output], inputs]);
        output
    }

    #[inline(always)]
    fn held(&self, value: Value) -> &Held {
        &self.values[value.index()]
    }

    #[inline(always)]
    fn type_of(&self, value: Value) -> Ty {
        self.function.insts[value].ty
    }
}

fn make_paths_relative(kernel: &mut Kernel, root: &std::path::Path) {
    for file in &mut kernel.files {
        if let Ok(relative) = std::path::Path::new(file).strip_prefix(root) {
            *file = relative.to_string_lossy().into_owned();
        }
    }
}
