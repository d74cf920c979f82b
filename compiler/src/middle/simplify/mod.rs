//! Inlining, promotion of variables to values, folding, unrolling and removal of dead code.
//!
//! One forward pass, an online partial evaluator, copies a function and does all but the last. It
//! walks into callees, follows the contents of variables, and emits only what it cannot work out,
//! with value numbering to merge equal instructions. A sweep then drops what nothing needs. The time
//! is linear in the code after inlining.
//!
//! Afterwards, besides what the verifier checks of the simplified form:
//! - No function that is called takes or gives a resource, an address or a string. Those that did
//!   have been inlined, or have a copy for each set of resources: see `sharing`.
//! - The only variables are arrays, and copies that an intrinsic needs the address of.
//! - An array value is indexed by a constant, unless it is a constant or holds resources.
//! - Constants, parameters and the addresses of globals stand first in the function.
//! - Inlined code of the library has the span of the user's call.
//!
//! Other threads exist: `docs/memory-model.md` has the rules that this and every other pass obey.

mod aggregate;
mod call;
mod control;
mod demanded;
mod evaluator;
mod fold;
mod fold_intrinsic;
mod loops;
mod memory;
mod merge;
mod needs;
mod numerics;
mod sharing;
mod summary;
mod sweep;
mod tables;
mod words;

use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::{Arena, Handle};
use crate::ir::{
    CallOrder, Function, FunctionId, Inlining, Intrinsic, IrForm, Module, Op, StaticOp, Term,
};
use evaluator::{Goal, Outcome, evaluate};
use summary::Summary;
use tables::Tables;

/// How much to do beyond what correctness needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Inlines only where it must, or where that can spare a dispatch or the copy of an array.
    Required,
    Full,
}

/// A pass over a loop may find that a value never changes, which the next pass can use.
const ROUNDS: usize = 6;

/// The functions before simplification, and what is known of them.
struct Program {
    bodies: Arena<FunctionId, Function>,
    /// `None` for a function that no root reaches.
    summaries: Vec<Option<Summary>>,
    /// How many calls name each function. One in a function that is inlined several times counts twice.
    callers: Vec<u32>,
    has_cycles: bool,
    /// Other threads may change memory between any two instructions, so no load from a buffer or a
    /// global stands for another. Which buffer a handle names is not known yet, so this goes for all.
    has_coherent_memory: bool,
    effort: Effort,
}

/// Simplifies a concrete module in place, and reports what had to be constant and is not.
///
/// Globals and structs keep their handles. Functions are renumbered, and only those stay that entry
/// points, initializers of globals and exported constants reach.
pub(crate) fn simplify(session: &mut Session, module: &mut Module, effort: Effort) {
    let mut tables = Tables::default();
    let mut order = Vec::new();
    for_each_root(module, |root| order.push(*root));
    let mut program = analyze(session, module, &mut tables, &order, effort);

    let mut new_ids = vec![None; module.functions.len()];
    let mut queue = Vec::new();
    let mut renumber = |id: FunctionId, queue: &mut Vec<FunctionId>| {
        if id.index() >= new_ids.len() {
            new_ids.resize(id.index() + 1, None);
        }
        *new_ids[id.index()].get_or_insert_with(|| {
            queue.push(id);
            FunctionId::new(queue.len() - 1)
        })
    };
    for_each_root(module, |root| *root = renumber(*root, &mut queue));
    let mut functions = Arena::<FunctionId, Function>::default();
    while let Some(&id) = queue.get(functions.len()) {
        let mut function = simplify_function(session, module, &mut tables, &mut program, id);
        for value in function.insts.handles() {
            if let Op::Call(callee) = &mut function.insts[value].op {
                *callee = renumber(*callee, &mut queue);
            }
        }
        report_assertions(session, module, &function);
        functions.push(function);
    }
    module.functions = functions;
    if program.has_cycles {
        module.check_recursion(session, |_| false);
    }
    module.verify_imported(session, IrForm::Simplified);
    module.checkpoint(session, IrForm::Simplified, "simplification");
}

/// Simplifies one function for differentiation, and leaves the module's as they are. `Detach` stays.
pub(crate) fn flatten(session: &mut Session, module: &mut Module, id: FunctionId) -> Function {
    let mut tables = Tables::default();
    tables.is_flattening = true;
    let mut program = analyze(session, module, &mut tables, &[id], Effort::Required);
    let function = simplify_function(session, module, &mut tables, &mut program, id);
    module.functions = program.bodies;
    function
}

fn for_each_root(module: &mut Module, mut visit: impl FnMut(&mut FunctionId)) {
    for entry in &mut module.entry_points {
        visit(&mut entry.function);
    }
    for id in module.globals.handles() {
        if let Some(initializer) = &mut module.globals[id].initializer {
            visit(initializer);
        }
    }
    for constant in &mut module.constants {
        visit(&mut constant.value);
    }
}

/// Takes the bodies out of the module, and summarizes those that the roots reach, callees first.
fn analyze(
    session: &mut Session,
    module: &mut Module,
    tables: &mut Tables,
    roots: &[FunctionId],
    effort: Effort,
) -> Program {
    let CallOrder { callees_first, mut callers, has_cycles } = module.call_order(roots);
    demanded::unroll_for_constants(module, &callees_first);
    for &id in callees_first.iter().rev() {
        let function = &module.functions[id];
        if function.inlining == Inlining::Always && callers[id.index()] > 1 {
            for (callee, _) in function.calls() {
                callers[callee.index()] += 1;
            }
        }
    }
    let mut bodies = Arena::default();
    let mut summaries = Vec::new();
    for id in module.functions.handles() {
        bodies.push(module.functions[id].take_body());
        summaries.push(None);
    }
    let has_coherent_memory = module.has_coherent_memory();
    let mut program =
        Program { bodies, summaries, callers, has_cycles, has_coherent_memory, effort };
    for id in callees_first {
        let body = &program.bodies[id];
        let mut summary = Summary::of(body, session, module, tables, &program);
        if summary.may_be_constant(body) {
            let outcome =
                evaluate(session, module, tables, &program, body, &summary, Goal::Constant);
            summary.constant = outcome.returned_constant();
        }
        program.summaries[id.index()] = Some(summary);
    }
    program
}

fn simplify_function(
    session: &mut Session,
    module: &mut Module,
    tables: &mut Tables,
    program: &mut Program,
    id: FunctionId,
) -> Function {
    let summary = program.summaries[id.index()].as_ref().expect("the function is reached");
    let source = &program.bodies[id];
    let mut outcome = evaluate(session, module, tables, program, source, summary, Goal::Code);
    for _ in 1..ROUNDS {
        add_copies(session, module, tables, program);
        let Outcome { function, learned_late, has_variables } = &outcome;
        if !(*learned_late || *has_variables && program.effort == Effort::Full) {
            break;
        }
        let summary = Summary::of(function, session, module, tables, program);
        if !*learned_late && !summary.can_promote_any(function, module, tables) {
            break;
        }
        outcome = evaluate(session, module, tables, program, function, &summary, Goal::Code);
    }
    add_copies(session, module, tables, program);
    outcome.function
}

/// Takes in the copies of functions that the last evaluation has made.
fn add_copies(session: &Session, module: &Module, tables: &mut Tables, program: &mut Program) {
    for (copy, original) in std::mem::take(&mut tables.copies.new) {
        let mut summary = Summary::of(&copy, session, module, tables, program);
        summary.make_copy_of(original);
        program.bodies.push(copy);
        program.summaries.push(Some(summary));
        program.callers.push(0);
    }
}

/// Reports each static assertion that is left, since those that hold have been removed.
fn report_assertions(session: &mut Session, module: &Module, function: &Function) {
    let constant = |value| Some(module.terms[function.constant(value)?]);
    for inst in function.insts.values() {
        if !matches!(inst.op, Op::Intrinsic(Intrinsic::Static(StaticOp::Assert))) {
            continue;
        }
        let stated = match inst.args.get(2).and_then(|&code| constant(code)) {
            Some(Term::Text(code)) => Code::from_text(&session.names[code]),
            _ => None,
        };
        let code = stated.filter(|code| !code.is_warning()).unwrap_or(Code::StaticAssertion);
        let (code, message) = match (constant(inst.args[0]), constant(inst.args[1])) {
            (None, _) => (Code::NotConstant, "this assertion's condition is not a constant".into()),
            (_, Some(Term::Text(text))) => (code, session.names[text].to_owned()),
            _ => (code, "static assertion failed".into()),
        };
        // Specialization has appended the number of those who asked for the instance.
        let requesters = match constant(inst.args[inst.args.len() - 1]) {
            Some(Term::Number(_, at)) => session.requesters[at as usize].clone(),
            _ => Vec::new(),
        };
        if let Some(report) = session.report_once(code, inst.span, message) {
            report.related = requesters;
        }
    }
}
