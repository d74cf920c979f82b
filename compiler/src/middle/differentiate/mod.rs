//! Automatic differentiation of a concrete module, forward and reverse.
//!
//! Inside these passes a tangent has the type of its primal, and a function takes one struct of
//! inputs and gives one of outputs; `boundary` converts from and to Slang's signatures. A derivative
//! is made in four steps:
//!
//! 1. `view` marks where derivatives stop, and hides the functions that have custom derivatives.
//! 2. The simplifier flattens that view into one function without pointers.
//! 3. `activity` finds the values that depend on an input.
//! 4. `forward` applies each instruction's linear map from `linear`; `reverse` applies its
//!    transpose, after `structure` has removed multi-level breaks and `replay` has planned what to
//!    store.
//!
//! Deriving reverse mode by transposing the linear maps of forward mode follows Radul et al., "You
//! only linearize once".
//!
//! `arithmetic` zeroes and adds tangents. Before all that, `pointers` turns differentiable pointers
//! into plain pairs. `sharing` gives a large function with several callers a derivative of its own.

mod activity;
mod arithmetic;
mod boundary;
mod bounds;

mod forward;
mod induction;
mod linear;
mod pointers;
mod replay;
mod reverse;
mod shadows;
mod sharing;
mod signature;
mod structure;
mod tangent;
mod view;

pub(crate) use arithmetic::{sum, zero_differential};
pub(crate) use bounds::check_loop_bounds;
pub(crate) use pointers::derivative_signature;

use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Map, Name, Set};
use crate::ir::{
    AutodiffOp, Builder, CastOp, Derivatives, Field, Function, FunctionId, Inlining, Intrinsic,
    IrForm, List, Mode, Module, Op, Param, Struct, Symbol, Term, Ty, WantedDerivative,
};
use crate::middle::simplify::flatten;
use signature::Signature;

/// Gives a body to every derivative that specialization declared.
pub(crate) fn differentiate(session: &mut Session, module: &mut Module) {
    let mut derivatives = std::mem::take(&mut module.derivatives);
    if derivatives.wanted.is_empty() {
        return;
    }
    let unpaired = pointers::pair_pointers(session, module, &mut derivatives);
    if !unpaired.is_empty() && session.has_errors() {
        return;
    }
    // The simplifier reads these too, while it flattens.
    module.derivatives.arithmetic = std::mem::take(&mut derivatives.arithmetic);
    let wanted = derivatives
        .wanted
        .iter()
        .map(|wanted| (wanted.target, Progress::Wanted(*wanted)))
        .collect();
    let differentiated = Vec::from_iter(derivatives.wanted.iter().map(|wanted| wanted.function));
    let mut differentiator = Differentiator {
        callers: module.call_order(&differentiated).callers,
        sizes: Map::default(),
        session,
        module,
        derivatives: &derivatives,
        wanted,
        unpaired,
        tuples: Map::default(),
        guarded: Map::default(),
        customs: Map::default(),
        adapters: Map::default(),
    };
    for wanted in &derivatives.wanted {
        differentiator.define(wanted.target);
    }
    module.derivatives.arithmetic.clear();
    module.checkpoint(session, IrForm::Concrete, "differentiation");
}

struct Differentiator<'a> {
    session: &'a mut Session,
    module: &'a mut Module,
    derivatives: &'a Derivatives,
    /// The derivatives that have no body yet.
    wanted: Map<FunctionId, Progress>,
    /// The functions that take differentiable pointers without their differentials.
    unpaired: Set<FunctionId>,
    /// By the list of their fields.
    tuples: Map<List, Ty>,
    /// What differentiated code calls in place of a function.
    guarded: Map<(FunctionId, Mode), FunctionId>,
    /// By the opaque function that stands for one with a custom derivative.
    customs: Map<FunctionId, Custom>,
    /// The custom derivative of an opaque function, over structs of inputs and outputs.
    adapters: Map<(FunctionId, Mode), FunctionId>,
    /// By function: how many calls in the differentiated code name it.
    callers: Vec<u32>,
    /// By view: about how many operations it has once it is flattened.
    sizes: Map<FunctionId, usize>,
}

#[derive(Clone, Copy)]
enum Progress {
    Wanted(WantedDerivative),
    Started,
}

#[derive(Clone, Copy)]
struct Custom {
    function: FunctionId,
    /// The function, from inputs to outputs.
    primal: FunctionId,
    /// Whether its derivative matters even where no input has one, as when it reads a buffer of them.
    is_source: bool,
}

/// What the two modes share about one flattened function.
struct Context<'a> {
    source: &'a Function,
    activity: activity::Activity,
    partials: &'a Derivatives,
    /// By opaque function that is active: its derivative.
    customs: Map<FunctionId, FunctionId>,
    /// By opaque function: the primal.
    primals: Map<FunctionId, FunctionId>,
}

impl Differentiator<'_> {
    fn define(&mut self, target: FunctionId) {
        let Some(progress) = self.wanted.get_mut(&target) else { return };
        let wanted = match std::mem::replace(progress, Progress::Started) {
            Progress::Wanted(wanted) => wanted,
            Progress::Started => {
                let symbol = self.module.functions[target].symbol;
                let name = &self.session.names[symbol.name];
                let message = format!("the derivative of `{name}` needs itself");
                self.session.report_once(Code::Recursion, symbol.span, message);
                return;
            }
        };
        self.module.functions[target] = self.derivative_body(wanted);
        self.wanted.remove(&target);
    }

    /// Defines the derivatives that a function calls, so that they can be inlined into it.
    fn define_reachable(&mut self, root: FunctionId) {
        for id in self.module.call_order(&[root]).callees_first {
            if self.wanted.contains_key(&id) {
                self.define(id);
            }
        }
    }

    /// From `inputs -> outputs`, makes `(inputs, tangents) -> (outputs, tangents)` or
    /// `(inputs, adjoints of the outputs) -> adjoints of the inputs`.
    fn transform(&mut self, function: FunctionId, mode: Mode) -> FunctionId {
        self.define_reachable(function);
        let mut source = flatten(self.session, self.module, function);
        let mut loops = Map::default();
        if mode == Mode::Reverse {
            (source, loops) = structure::structure(self.module, &source);
        }
        let is_source = |id| self.customs.get(&id).map(|custom| custom.is_source);
        let activity = activity::Activity::of(self.module, &source, &is_source);
        let (mut customs, mut primals) = (Map::default(), Map::default());
        for value in source.values_in(Function::BODY) {
            if let Op::Call(id) = source.insts[value].op
                && let Some(&Custom { primal, .. }) = self.customs.get(&id)
            {
                primals.insert(id, primal);
                if activity.is_active(value) {
                    customs.insert(id, self.adapter(id, mode));
                }
            }
        }
        self.report_losses(&source, &activity);
        let (inputs, outputs) = (source.params[0].ty, source.result);
        let context =
            Context { source: &source, activity, partials: self.derivatives, customs, primals };
        match mode {
            Mode::Forward => {
                let result = self.tuple(&[outputs, outputs]);
                forward::forward(
                    self.builder(source.symbol.name, &[inputs, inputs], result),
                    &context,
                )
            }
            Mode::Reverse => {
                self.report_lost_sums(&source, &context.activity);
                for (value, inst) in source.insts.iter() {
                    if let Some(facts) = loops.get(&value)
                        && let Some((last, bound)) = facts.exact_last().zip(facts.declared)
                    {
                        bounds::report_overrun(self.session, inst.span, last, bound);
                    }
                }
                let no_bound = "this loop needs `[MaxIters(n)]` to be differentiated in reverse";
                let too_long = "differentiating this loop in reverse needs too much memory; \
                    lower its `[MaxIters]`, or that of a loop around it";
                let messages = reverse::TapeMessages {
                    no_bound: self.session.names.intern(no_bound),
                    too_long: self.session.names.intern(too_long),
                };
                let builder = self.builder(source.symbol.name, &[inputs, outputs], inputs);
                reverse::reverse(builder, &context, &loops, messages)
            }
        }
    }

    /// The lost derivatives that only show once types are known.
    fn report_losses(&mut self, source: &Function, activity: &activity::Activity) {
        for (_, inst) in source.insts.iter() {
            let (code, message) = match inst.op {
                Op::Intrinsic(Intrinsic::Autodiff(AutodiffOp::Underived))
                    if let [_, message] = inst.args[..]
                        && let Some(message) = source.constant(message)
                        && let Term::Text(message) = self.module.terms[message] =>
                {
                    (Code::LostDerivative, &self.session.names[message])
                }
                Op::Intrinsic(Intrinsic::Autodiff(AutodiffOp::Underived)) => (
                    Code::Unsupported,
                    "a derivative cannot pass through a value of an interface that shader \
                     parameters hold too; use `no_diff`, or a second interface",
                ),
                Op::Intrinsic(Intrinsic::Cast(CastOp::BitCast | CastOp::Reinterpret))
                    if self.module.carries_derivative(inst.ty) =>
                {
                    (Code::LostDerivative, "bytes have no derivative; wrap the value in `detach`")
                }
                _ => continue,
            };
            if activity.is_active(inst.args[0]) {
                let message = message.to_owned();
                self.session.report_once(code, inst.span, message);
            }
        }
    }

    /// A tangent has the type of its primal, so it cannot keep the other fields of a `Differential`
    /// from one call of `dadd` to the next.
    fn report_lost_sums(&mut self, source: &Function, activity: &activity::Activity) {
        let mut structs = Vec::from_iter(self.module.derivatives.arithmetic.keys().copied());
        structs.sort();
        for id in structs {
            let term = Term::Struct(id, List::EMPTY);
            let ty = self.module.terms.intern(term);
            if tangent::loses_sums(self.module, ty)
                && source.insts.iter().any(|(value, inst)| {
                    activity.is_active(value) && self.module.contains(inst.ty, &|part| part == term)
                })
            {
                let symbol = self.module.structs[id].symbol;
                let message = format!(
                    "`{0}` has its own `dadd`, and a `Differential` with a field that is the \
                     derivative of none of its own; add such a field, or make `{0}` its own \
                     `Differential`",
                    &self.session.names[symbol.name]
                );
                self.session.report_once(Code::Unsupported, symbol.span, message);
            }
        }
    }

    /// Starts a function that is always inlined.
    fn builder(&mut self, name: Name, params: &[Ty], result: Ty) -> Builder<'_> {
        let params = params.iter().map(|&ty| Param::new(Name::EMPTY, ty)).collect();
        // The span of a user's function, so that inlining keeps the spans inside.
        let span = self.derivatives.wanted[0].target;
        let span = self.module.functions[span].symbol.span;
        let mut function = Function::new(Symbol { name, mangled: name, span }, params, result);
        function.inlining = Inlining::Always;
        Builder::new(self.module, function)
    }

    fn tuple(&mut self, fields: &[Ty]) -> Ty {
        let key = self.module.terms.list(fields);
        *self.tuples.entry(key).or_insert_with(|| {
            let name = self.session.names.intern("Values");
            let mut tuple = Struct::new(Symbol { name, mangled: name, span: Span::NONE });
            for &ty in fields {
                tuple.push_own_derivative(Field::new(Name::EMPTY, Span::NONE, ty));
            }
            let id = self.module.structs.push(tuple);
            self.module.terms.intern(Term::Struct(id, List::EMPTY))
        })
    }

    /// The structs of a function's inputs and outputs.
    fn tuples_of(&mut self, signature: &Signature) -> (Ty, Ty) {
        (self.tuple(&signature.input_types()), self.tuple(&signature.output_types()))
    }
}
