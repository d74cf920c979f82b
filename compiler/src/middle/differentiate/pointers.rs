//! `IDifferentiablePtrType`. The differential of a pointer travels forward in both modes, so each
//! function gets a copy that takes `DifferentialPtrPair`s as plain parameters. The derivatives of
//! that copy have the signatures that Slang asks for, and no later step knows of pointers.

use super::shadows::Shadows;
use super::signature::{Pair, Signature};
use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::{Map, Set};
use crate::ir::{
    Builder, Derivatives, Differentiable, Function, FunctionId, List, Mode, Module, Term, Ty,
};

/// For each parameter and then the result: its pair, if it is a pointer.
pub(super) type Pointers = Vec<Option<Pair>>;

struct Pairing<'a> {
    session: &'a mut Session,
    module: &'a mut Module,
    derivatives: &'a mut Derivatives,
    /// By pointer type.
    differentials: Map<Ty, Ty>,
    /// By original and its pairs.
    copies: Map<(FunctionId, List), FunctionId>,
}

/// Points each wanted derivative at a copy. Gives the originals that have pointers.
pub(super) fn pair_pointers(
    session: &mut Session,
    module: &mut Module,
    derivatives: &mut Derivatives,
) -> Set<FunctionId> {
    let (mut originals, mut differentials) = (Set::default(), Map::default());
    let described = derivatives.differentiable.iter().map(|(&id, info)| (id, info.pairs));
    for (id, pairs) in
        described.chain(derivatives.wanted.iter().map(|wanted| (wanted.function, wanted.pairs)))
    {
        for pair in pointers_in(module, pairs).into_iter().flatten() {
            originals.insert(id);
            let (mut primal, mut differential) = (module.fields(pair.ty)[0].ty, pair.differential);
            while let (Term::Array(primal_element, _), Term::Array(differential_element, _)) =
                (module.terms[primal], module.terms[differential])
            {
                (primal, differential) = (primal_element, differential_element);
            }
            differentials.insert(primal, differential);
        }
    }
    if originals.is_empty() {
        return originals;
    }
    let mut this = Pairing { session, module, derivatives, differentials, copies: Map::default() };
    for at in 0..this.derivatives.wanted.len() {
        let wanted = this.derivatives.wanted[at];
        let function = if originals.contains(&wanted.function) {
            // The pairs that are asked for may be fewer than those of the function.

            let caller = this.caller_of(wanted.function);
            this.copy(caller, wanted.pairs)
        } else {
            this.copy(wanted.function, this.pairs_of(wanted.function))
        };
        this.derivatives.wanted[at].function = function;
        this.derivatives.wanted[at].pairs = without_pointers(this.module, wanted.pairs);
    }
    originals
}

/// Unlike those of a `DifferentialPair`, the fields of a pair of pointers have no derivatives.
fn pointer_pair(module: &Module, ty: Ty) -> Option<Pair> {
    if module.fields(ty).first()?.derivative.is_none() { Pair::of(module, ty) } else { None }
}

fn pointers_in(module: &Module, pairs: List) -> Pointers {
    module.terms[pairs].iter().map(|&ty| pointer_pair(module, ty)).collect()
}

fn without_pointers(module: &mut Module, pairs: List) -> List {
    let kept = |&ty: &Ty| if pointer_pair(module, ty).is_some() { Ty::VOID } else { ty };
    let pairs: Vec<Ty> = module.terms[pairs].iter().map(kept).collect();
    module.terms.list(&pairs)
}

fn declare_copy(module: &mut Module, function: FunctionId, pairs: List) -> Function {
    let pointers = pointers_in(module, pairs);
    let pairs: Vec<Ty> =
        pointers.iter().map(|pointer| pointer.map_or(Ty::VOID, |pair| pair.ty)).collect();
    let pairs = module.terms.list(&pairs);
    Signature::of(module, function, pairs).derivative(module, function, Mode::Forward)
}

/// Declares `fwd_diff(function)` or `bwd_diff(function)`.
pub(crate) fn derivative_signature(
    module: &mut Module,
    mut function: FunctionId,
    pairs: List,
    mode: Mode,
) -> Function {
    let values = without_pointers(module, pairs);
    if values != pairs {
        let copy = declare_copy(module, function, pairs);
        function = module.functions.push(copy);
    }
    Signature::of(module, function, values).derivative(module, function, mode)
}

impl Pairing<'_> {
    fn pairs_of(&self, function: FunctionId) -> List {
        self.derivatives.differentiable.get(&function).map_or(List::EMPTY, |info| info.pairs)
    }

    fn caller_of(&mut self, callee: FunctionId) -> FunctionId {
        let Function { symbol, ref params, result, .. } = self.module.functions[callee];
        let declaration = Function::new(symbol, params.clone(), result);
        let mut b = Builder::new(self.module, declaration);
        let args = b.params();
        let result = b.call(callee, &args);
        b.return_value(result);
        b.finish()
    }

    fn gives_pointer(&self, function: FunctionId, pairs: List) -> bool {
        let Signature { slots } = Signature::of(self.module, function, pairs);
        slots
            .iter()
            .zip(pointers_in(self.module, pairs))
            .any(|(slot, pointer)| slot.is_output && pointer.is_some())
    }

    fn copy(&mut self, function: FunctionId, pairs: List) -> FunctionId {
        if let Some(&known) = self.copies.get(&(function, pairs)) {
            return known;
        }
        let info = self.derivatives.differentiable.get(&function).copied();
        let (pointers, mut is_derived) =
            (pointers_in(self.module, pairs), info.is_none_or(|info| info.is_derived));
        let is_unaffected = !is_derived
            && pointers.iter().all(Option::is_none)
            && info.is_some_and(|info| info.substitute.is_none());
        if is_unaffected || self.derivatives.wanted.iter().any(|wanted| wanted.target == function) {
            return function;
        }
        let declaration = declare_copy(self.module, function, pairs);
        let copy = self.module.functions.push(declaration.clone());
        self.copies.insert((function, pairs), copy);
        if let Some(mut info) = info {
            if let Some(forward) = self.pointer_maker(function, info, &declaration) {
                let caller = self.caller_of(forward);
                self.module.functions[copy] = self.module.functions[caller].take_body();
                (info.pairs, info.forward, info.backward) = (List::EMPTY, None, None);
                self.derivatives.differentiable.insert(copy, info);
                return copy;
            }
            info.pairs = without_pointers(self.module, pairs);
            info.substitute = info.substitute.map(|substitute| self.copy(substitute, pairs));
            is_derived &= info.substitute.is_none();
            self.derivatives.differentiable.insert(copy, info);
        }
        let source = self.module.functions[function].clone();
        let mut callees = Map::default();
        let calls = if is_derived { source.calls() } else { Vec::new() };
        for (callee, span) in calls {
            let pairs = self.pairs_of(callee);
            let paired = self.copy(callee, pairs);
            let is_custom = |info: &Differentiable<_>| info.forward.or(info.backward).is_some();
            if self.derivatives.differentiable.get(&paired).is_some_and(is_custom)
                && self.gives_pointer(callee, pairs)
            {
                let message = "a function with a custom derivative that gives out a differentiable \
                    pointer must have a `[ForwardDerivative]`, and no differentiable values";

                self.session.report_once(Code::InvalidDerivative, span, message.into());
            }
            callees.insert(callee, (paired, pointers_in(self.module, pairs)));
        }
        self.module.functions[copy] =
            Function { params: declaration.params, result: declaration.result, ..source };
        let shadows = Shadows::new(&pointers, &callees, &self.differentials);
        if let Some(span) = shadows.add_to(self.module, copy)
            && is_derived
        {
            let message = "this differentiable pointer has no differential; take it from a \
                parameter, make it in a function with a `[ForwardDerivative]`, or pass it as `no_diff`";
            self.session.report_once(Code::LostDerivative, span, message.into());
        }
        copy
    }

    /// The custom forward derivative of a function from pointers to pointers, which is its copy.
    fn pointer_maker(
        &self,
        function: FunctionId,
        info: Differentiable<FunctionId>,
        copy: &Function,
    ) -> Option<FunctionId> {
        info.forward.filter(|&forward| {
            self.gives_pointer(function, info.pairs)
                && self.module.functions[forward].has_signature_of(copy)
        })
    }
}
