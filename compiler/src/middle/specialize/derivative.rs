//! Declares derivatives, and instantiates the rules that differentiating will need.

use std::mem;

use super::Specializer;
use super::request::Site;
use crate::ir::{
    Differentiable, FunctionId, Intrinsic, List, Mode, Symbolic, Term, Ty, WantedDerivative,
};
use crate::middle::differentiate::derivative_signature;

/// What is only instantiated once some derivative is wanted.
#[derive(Default)]
pub(super) struct Rules {
    /// Instances with their source's description and their generic arguments.
    pub functions: Vec<(FunctionId, Differentiable<Ty>, List, Site)>,
    /// Intrinsics in use, with their concrete types.
    pub intrinsics: Vec<(Intrinsic, Ty)>,
    pub search: super::arithmetic::Search,
}

impl Specializer<'_> {
    /// `term` is the closed [`Symbolic::Derivative`] of the other three.
    pub(super) fn derivative(
        &mut self,
        term: Ty,
        mode: Mode,
        function: Ty,
        pairs: List,
    ) -> Option<FunctionId> {
        if let Some(&known) = self.functions.get(&term) {
            return Some(known);
        }
        let function = self.callee(function)?;
        self.find_own_arithmetic(pairs);
        let pairs = self.concretize_list(pairs);
        if self.failed {
            return None;
        }
        let mut declaration = derivative_signature(self.b.module, function, pairs, mode);
        declaration.symbol.span = self.user_site().span;
        let target = self.b.module.functions.push(declaration);
        self.functions.insert(term, target);
        self.b.module.derivatives.wanted.push(WantedDerivative { target, mode, function, pairs });
        Some(target)
    }

    pub(super) fn differentiates(&self) -> bool {
        !self.b.module.derivatives.wanted.is_empty()
    }

    /// Gives whether there was any to instantiate.
    pub(super) fn instantiate_rules(&mut self) -> bool {
        let has_completed = self.complete_supplied_arithmetic();
        if !self.differentiates() {
            return has_completed;
        }
        let functions = mem::take(&mut self.rules.functions);
        let intrinsics = mem::take(&mut self.rules.intrinsics);
        let has_work = has_completed || !functions.is_empty() || !intrinsics.is_empty();
        for (id, source, args, site) in functions {
            self.site = site;
            let scope = self.scope(args);
            let pairs = self.substitute_list(source.pairs, &scope);
            self.find_own_arithmetic(pairs);
            let pairs = self.concretize_list(pairs);
            let [forward, backward, substitute] =
                [source.forward, source.backward, source.substitute].map(|term| {
                    let term = self.substitute(term?, &scope);
                    self.callee(term)
                });
            let Differentiable { is_derived, preference, .. } = source;
            let instance =
                Differentiable { pairs, forward, backward, substitute, is_derived, preference };
            self.b.module.derivatives.differentiable.insert(id, instance);
        }
        self.site = Site::NONE;
        for (intrinsic, ty) in intrinsics {
            self.instantiate_partials(intrinsic, ty);
        }
        has_work
    }

    fn instantiate_partials(&mut self, intrinsic: Intrinsic, ty: Ty) {
        let terms = &self.b.module.terms;
        if !terms.scalar_of(ty).is_some_and(|scalar| scalar.is_float()) {
            return;
        }
        let shape: Term = terms[ty];
        let shape = self.generic.terms.intern(shape);
        let args = self.generic.terms.list(&[shape]);
        for index in 0..self.generic.partials.len() {
            let partial = self.generic.partials[index];
            if partial.intrinsic == intrinsic {
                let term = self.generic.terms.symbolic(Symbolic::Function(partial.function, args));
                let function = self.callee(term).expect("the term is a function");
                self.b.module.derivatives.partials.insert((intrinsic, partial.arg, ty), function);
            }
        }
    }
}
