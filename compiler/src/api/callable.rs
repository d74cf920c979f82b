//! Functions marked `[HostCallable]`.
//!
//! Each becomes a kernel of one thread, with a buffer that holds its parameters and its result. They
//! are compiled apart from the entry points, so that they change no binding.

use crate::api::passes;
use crate::back::profile::Profile;
use crate::base::diagnostic::Code;
use crate::base::reflect::{self, Contents, Shape};
use crate::base::session::Session;
use crate::base::{Name, Scalar, Set};
use crate::ir::{
    AddressSpace, BufferKind, Builder, Decorations, EntryPoint, Extent, Field, Flow, Function,
    Global, LayoutRule, List, Module, Op, Resource, Storage, Struct, Symbol, Term, Ty,
};

/// The field for the result. No parameter can have this name.
const RESULT: &str = "return";

/// A copy of the module in which only the functions that [`compile`] will reach have their code.
pub(crate) fn extract(module: &mut Module) -> Module {
    let mut roots: Vec<_> = module.callables.iter().map(|callable| callable.function).collect();
    roots.extend(module.globals.values().filter_map(|global| global.initializer));
    roots.extend(module.constants.iter().map(|constant| constant.value));
    let reached: Set<_> = module.call_order(&roots).callees_first.into_iter().collect();

    let functions = std::mem::take(&mut module.functions);
    let mut copy = module.clone();
    for (id, function) in functions.iter() {
        if reached.contains(&id) {
            copy.functions.push(function.clone());
        } else {
            let stub = Function::new(function.symbol, function.params.clone(), function.result);
            let mut builder = Builder::new(&mut copy, stub);
            builder.emit(Op::Unreachable, &[], Ty::VOID);
            builder.finish();
        }
    }
    module.functions = functions;
    copy
}

pub(crate) fn compile(session: &mut Session, mut module: Module) -> Option<Vec<reflect::Callable>> {
    let sources = std::mem::take(&mut module.callables);
    module.entry_points = sources.iter().map(|source| wrap(session, &mut module, source)).collect();
    let known = session.reports.len();
    let callables = if session.has_errors() { None } else { write(session, module, &sources) };
    // The warnings are about declarations, which have been seen with the entry points.
    let errors: Vec<_> =
        session.reports.drain(known..).filter(|report| !report.code.is_warning()).collect();
    session.reports.extend(errors);
    callables
}

fn write(
    session: &mut Session,
    module: Module,
    sources: &[EntryPoint],
) -> Option<Vec<reflect::Callable>> {
    let mut reflection = passes::run(session, module, Profile::Interpreter, &mut |_| {})?;
    let callables = sources.iter().enumerate().map(|(index, source)| {
        let flows = source.params.iter().map(|param| param.flow);
        describe(&mut reflection, index, &flows.collect::<Vec<_>>())
            .map_err(|problem| report(session, source, problem))
    });
    callables.collect::<Vec<_>>().into_iter().map(Result::ok).collect()
}

fn report(session: &mut Session, source: &EntryPoint, problem: String) {
    let name = &session.names[source.name];
    let message = format!("Rust cannot call `{name}`, which {problem}");
    session.report(Code::InvalidEntryPoint, source.span, message);
}

/// An entry point that calls the function on the fields of a new buffer.
fn wrap(session: &mut Session, module: &mut Module, source: &EntryPoint) -> EntryPoint {
    let function = &module.functions[source.function];
    let (params, result) = (function.params.clone(), function.result);
    let field = |name, span, ty, decorations: &Decorations| Field {
        decorations: Decorations { enumeration: decorations.enumeration, ..Default::default() },
        ..Field::new(name, span, module.terms.pointee(ty).unwrap_or(ty))
    };
    // A name starts with the parameter's number, since those that take no bytes are not reflected.
    let mut fields: Vec<_> = (params.iter().zip(&source.params).enumerate())
        .map(|(index, (param, declared))| {
            let name = session.names.intern(&format!("{index} {}", &session.names[param.name]));
            field(name, declared.span, param.ty, &declared.decorations)
        })
        .collect();
    if result != Ty::VOID {
        fields.push(field(session.names.intern(RESULT), source.span, result, &source.result));
    }
    if let Some(field) = fields.iter().find(|field| !module.is_plain_data(field.ty)) {
        let ty = module.display(&session.names, field.ty);
        report(session, source, format!("takes or gives a `{ty}`, and not plain data"));
    }

    let symbol = Symbol { name: Name::EMPTY, mangled: Name::EMPTY, span: source.span };
    let id = module.structs.push(Struct { fields, ..Struct::new(symbol) });
    let contents = module.terms.intern(Term::Struct(id, List::EMPTY));
    let layout = module.terms.intern(Term::Layout(LayoutRule::Default));
    let ty = Term::Resource(Resource::Buffer {
        kind: BufferKind::Storage { writable: true },
        contents,
        layout,
    });
    let (ty, pointer) =
        (module.terms.intern(ty), module.terms.pointer(contents, AddressSpace::Generic));
    let buffer = module.globals.push(Global::new(symbol, ty, Storage::Parameter));

    let mut builder = Builder::new(module, Function::new(symbol, Vec::new(), Ty::VOID));
    let buffer = builder.global(buffer);
    let buffer = builder.load(buffer);
    let frame = builder.emit(Op::Contents, &[buffer], pointer);
    let args = (0..).zip(&params).map(|(index, param)| {
        let place = builder.field_address(frame, index);
        if builder.ty(place) == param.ty { place } else { builder.load(place) }
    });
    let args: Vec<_> = args.collect();
    let returned = builder.call(source.function, &args);
    if result != Ty::VOID {
        let place = builder.field_address(frame, params.len() as u32);
        builder.store(place, returned);
    }
    let workgroup_size = [Extent::Fixed(builder.module.terms.integer(Scalar::U32, 1)); 3];
    let (function, params, result) = (builder.finish(), Vec::new(), Decorations::default());
    EntryPoint { function, params, result, workgroup_size, ..source.clone() }
}

/// The error completes "Rust cannot call it, which".
fn describe(
    module: &mut reflect::Module,
    index: usize,
    flows: &[Flow],
) -> Result<reflect::Callable, String> {
    let entry = &mut module.entry_points[index];
    let bindings = entry.bindings.iter().map(|&at| &module.bindings[at]);
    let (frame, others): (Vec<_>, Vec<_>) = bindings.partition(|binding| binding.path == [""]);
    let push_constant = entry.push_constant.map(|at| &module.push_constants[at].declaration);
    if let Some(used) = others.first().map(|binding| &binding.declaration).or(push_constant) {
        return Err(format!("uses `{}`; pass what it needs as arguments", used.name));
    }
    assert!(!entry.bytecode.is_empty(), "what the interpreter lacks has been reported");
    let mut callable = reflect::Callable {
        declaration: entry.declaration.clone(),
        params: Vec::new(),
        result: None,
        size: 0,
        bytecode: std::mem::take(&mut entry.bytecode),
    };
    if let Some(Contents::Whole(ty)) = frame.first().and_then(|binding| binding.contents.as_ref())
        && let Shape::Struct(frame) = &ty.shape
    {
        callable.size = ty.size;
        for mut field in frame.fields.iter().cloned() {
            let Some((number, name)) = field.declaration.name.split_once(' ') else {
                callable.result = Some(field);
                continue;
            };
            let flow = number.parse().map_or(Flow::In, |number: usize| flows[number]);
            field.declaration.name = name.to_owned();
            let is_written = matches!(flow, Flow::Out | Flow::InOut);
            callable.params.push(reflect::Parameter { field, is_written });
        }
    }
    Ok(callable)
}
