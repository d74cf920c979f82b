//! What each entry point uses, through all the functions that it calls.

use super::{Function, FunctionId, GlobalId, Intrinsic, Module, Op, SlotId, Storage, Term, Ty};
use crate::base::source::Span;
use crate::base::{Handle, Map, Set};

/// What a function and its callees use. Each thing comes once, with the place of a use.
#[derive(Default)]
pub(crate) struct Reach {
    /// Callees come before their callers.
    pub functions: Vec<FunctionId>,
    /// In ascending order.
    pub globals: Vec<(GlobalId, Span)>,
    pub intrinsics: Vec<(Intrinsic, Span)>,
    pub discard: Option<Span>,
    /// The types of the variables that are arrays or structs.
    pub local_aggregates: Vec<(Ty, Span)>,
}

impl Reach {
    pub fn of_entry_points(module: &Module) -> Vec<Reach> {
        let summaries = Summaries::new(module);
        module.entry_points.iter().map(|entry| summaries.reach(entry.function)).collect()
    }

    pub fn uses(&self, id: GlobalId) -> bool {
        self.globals.binary_search_by_key(&id, |&(global, _)| global).is_ok()
    }

    /// The bindings that are used, in ascending order.
    pub fn slots<'a>(&'a self, module: &'a Module) -> impl Iterator<Item = SlotId> + 'a {
        self.globals.iter().filter_map(|&(id, _)| match module.globals[id].storage {
            Storage::Bound(slot, _) => Some(slot),
            _ => None,
        })
    }
}

/// What each function does itself; `functions` are its callees.
pub(crate) struct Summaries {
    own: Vec<Reach>,
    initializers: Map<GlobalId, FunctionId>,
}

impl Summaries {
    pub fn new(module: &Module) -> Self {
        let own = module.functions.iter().map(|(_, function)| summarize(module, function));
        Self { own: own.collect(), initializers: Map::default() }
    }

    /// From now on, to use one of these globals is to call its initializer.
    pub fn add_initializers(&mut self, initializers: &Map<GlobalId, FunctionId>) {
        self.initializers = initializers.clone();
    }

    pub fn reach(&self, root: FunctionId) -> Reach {
        let mut reach = Reach::default();
        self.visit(root, &mut Set::default(), &mut reach);
        keep_first_uses(&mut reach.globals);
        keep_first_uses(&mut reach.intrinsics);
        reach
    }

    fn visit(&self, id: FunctionId, seen: &mut Set<FunctionId>, reach: &mut Reach) {
        if !seen.insert(id) {
            return;
        }
        let own = &self.own[id.index()];
        for &callee in &own.functions {
            self.visit(callee, seen, reach);
        }
        if !self.initializers.is_empty() {
            for &initializer in
                own.globals.iter().filter_map(|(global, _)| self.initializers.get(global))
            {
                self.visit(initializer, seen, reach);
            }
        }
        reach.functions.push(id);
        reach.globals.extend_from_slice(&own.globals);
        reach.intrinsics.extend_from_slice(&own.intrinsics);
        reach.local_aggregates.extend_from_slice(&own.local_aggregates);
        reach.discard = reach.discard.or(own.discard);
    }

    /// Adds the global to `order` if it has an initializer, after those that this one reads.
    pub fn visit_initializers(
        &self,
        id: GlobalId,
        seen: &mut Set<FunctionId>,
        order: &mut Vec<GlobalId>,
    ) {
        if let Some(&initializer) = self.initializers.get(&id)
            && !seen.contains(&initializer)
        {
            self.visit_globals(initializer, seen, order);
            order.push(id);
        }
    }

    fn visit_globals(&self, id: FunctionId, seen: &mut Set<FunctionId>, order: &mut Vec<GlobalId>) {
        if seen.insert(id) {
            let own = &self.own[id.index()];
            for &callee in &own.functions {
                self.visit_globals(callee, seen, order);
            }
            for &(global, _) in &own.globals {
                self.visit_initializers(global, seen, order);
            }
        }
    }
}

fn summarize(module: &Module, function: &Function) -> Reach {
    let room = function.insts.len() / 8;
    let (globals, intrinsics) = (Vec::with_capacity(room), Vec::with_capacity(room));
    let mut own = Reach { globals, intrinsics, ..Reach::default() };
    function.walk(Function::BODY, &mut |_, inst| match inst.op {
        Op::Call(callee) => own.functions.push(callee),
        Op::Global(id, _) => own.globals.push((id, inst.span)),
        Op::Intrinsic(intrinsic) => own.intrinsics.push((intrinsic, inst.span)),
        Op::Discard => own.discard = own.discard.or(Some(inst.span)),
        Op::Variable(_) | Op::Splat => {
            let ty = module.terms.pointee(inst.ty).unwrap_or(inst.ty);
            if let Term::Array(..) | Term::RuntimeArray(_) | Term::Struct(..) = module.terms[ty] {
                own.local_aggregates.push((ty, inst.span));
            }
        }
        _ => {}
    });
    own
}

/// Sorts the uses, and keeps the first use of each thing.
fn keep_first_uses<T: Copy + Ord>(uses: &mut Vec<(T, Span)>) {
    uses.sort_by_key(|&(used, _)| used);
    uses.dedup_by_key(|&mut (used, _)| used);
}
