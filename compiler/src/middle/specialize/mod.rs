//! Monomorphization: turns a generic module into a concrete one, by a memoized worklist.
//!
//! Terms take two steps. *Substitution* closes a term and brings it to normal form, still in the
//! generic module's table, where enums, packs and interfaces are distinct. *Concretization* then
//! gives the term that represents it in the new module. Generic code is only ever instantiated with
//! real types: what uses the type inside an interface value is done by a dispatcher.

mod arithmetic;
mod body;
mod concrete;
mod constructors;
mod derivative;
mod dispatch;
mod existential;
mod nullable;
mod order;
mod payload;
mod request;
mod substitute;

use std::collections::VecDeque;
use std::mem;

use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Arena, Map, Name, Set};
use crate::ir::layout::Layouts;
use crate::ir::{
    Builder, EntryParam, EntryPoint, ExportedConstant, Extent, Function, FunctionId, GlobalId,
    IrForm, Length, List, Module, Param, Storage, Symbol, Symbolic, Term, Ty,
};
use request::{Request, RequestId, Site};

/// Gives a module with no symbolic term, or reports why there is none.
///
/// The generic module loses its entry points and what else the host sees, but keeps its definitions.
pub(crate) fn specialize(session: &mut Session, generic: &mut Module) -> Option<Module> {
    generic.checkpoint(session, IrForm::Generic, "lowering");
    let mut bodies = Arena::with_capacity(generic.functions.len());
    for id in generic.functions.handles() {
        bodies.push(generic.functions[id].take_body());
    }
    let mut module = Module::default();
    let mut specializer = Specializer {
        layouts: Layouts::new(session.options.matrix_order),
        session,
        generic,
        bodies: &bodies,
        b: Builder::new(&mut module, helper_function(Name::EMPTY, &[], Ty::VOID)),
        normal_forms: Default::default(),
        representations: Default::default(),
        interfaces: Default::default(),
        dispatchers: Default::default(),
        payloads: Default::default(),
        rules: Default::default(),
        functions: Map::default(),
        globals: Map::default(),
        pending: VecDeque::new(),
        requests: Arena::default(),
        site: Site::NONE,
        built: 0,
        instances: 0,
        failed: false,
        stopped: false,
        refused: Set::default(),
    };
    specializer.add_roots();
    specializer.run();
    let Specializer { failed, .. } = { specializer };
    generic.functions = bodies;
    if failed
        || !module.verify_imported(session, IrForm::Concrete)
        || !module.check_recursion(session, Function::is_dispatcher)
    {
        return None;
    }
    module.checkpoint(session, IrForm::Concrete, "specialization");
    Some(module)
}

struct Specializer<'a> {
    session: &'a mut Session,
    /// Its functions have only their signatures.
    generic: &'a mut Module,
    bodies: &'a Arena<FunctionId, Function>,
    /// Holds the concrete module, and the function that is being built.
    b: Builder<'a>,
    layouts: Layouts,
    normal_forms: substitute::NormalForms,
    representations: concrete::Representations,
    interfaces: existential::Interfaces,
    dispatchers: dispatch::Dispatchers,
    payloads: payload::Payloads,
    rules: derivative::Rules,
    /// By closed function term.
    functions: Map<Ty, FunctionId>,
    globals: Map<(GlobalId, List), GlobalId>,
    pending: VecDeque<Instance>,
    requests: Arena<RequestId, Request>,
    /// Where errors point.
    site: Site,
    /// How many instructions have been built.
    built: usize,
    /// How many instances of generics have been asked for.
    instances: usize,
    failed: bool,
    /// A limit was passed.
    stopped: bool,
    /// The terms that errors have been reported about.
    refused: Set<(Code, Ty)>,
}

/// A function that is declared and has no body yet.
struct Instance {
    source: FunctionId,
    args: List,
    target: FunctionId,
    request: RequestId,
}

/// A function that has no source.
fn helper_function(name: Name, params: &[Ty], result: Ty) -> Function {
    let params = params.iter().map(|&ty| Param::new(Name::EMPTY, ty)).collect();
    Function::new(Symbol { name, mangled: name, span: Span::NONE }, params, result)
}

impl Specializer<'_> {
    fn add_roots(&mut self) {
        self.b.module.requirements = mem::take(&mut self.generic.requirements);
        let scope = self.scope(List::EMPTY);
        for id in self.generic.enums.handles() {
            let mut enumeration = self.generic.enums[id].clone();
            self.concretize_notes(&mut enumeration.notes, &scope);
            for case in &mut enumeration.cases {
                self.concretize_notes(&mut case.notes, &scope);
            }
            self.b.module.enums.push(enumeration);
        }
        for id in self.generic.globals.handles() {
            let global = &self.generic.globals[id];
            if !matches!(global.storage, Storage::Private | Storage::Workgroup | Storage::Ray(_)) {
                self.site = Site::at(global.symbol.span);
                self.global(id, List::EMPTY);
            }
        }
        for entry in mem::take(&mut self.generic.entry_points) {
            self.site = Site::at(entry.span);
            let entry = self.entry_point(entry);
            self.b.module.entry_points.push(entry);
        }
        for callable in mem::take(&mut self.generic.callables) {
            self.site = Site::at(callable.span);
            let callable = self.entry_point(callable);
            self.b.module.callables.push(callable);
        }
        for mut constant in mem::take(&mut self.generic.constants) {
            self.site = Site::at(constant.symbol.span);
            let ty = self.generic.functions[constant.value].result;
            self.concretize_decorations(&mut constant.decorations, ty, &scope);
            let value = self.function(constant.value, List::EMPTY);
            self.b.module.constants.push(ExportedConstant { value, ..constant });
        }
        for ty in mem::take(&mut self.generic.public_structs) {
            self.site = Site::NONE;
            let ty = self.resolve(ty, &scope);
            self.b.module.public_structs.push(ty);
        }
    }

    fn entry_point(&mut self, mut entry: EntryPoint) -> EntryPoint {
        let outermost = self.scope(List::EMPTY);
        let args = self.substitute_list(mem::replace(&mut entry.args, List::EMPTY), &outermost);
        let scope = self.scope(args);
        let source = &self.bodies[entry.function];
        entry.function = self.function(entry.function, args);
        for (EntryParam { decorations, .. }, param) in entry.params.iter_mut().zip(&source.params) {
            self.concretize_decorations(decorations, param.ty, &scope);
        }
        self.concretize_decorations(&mut entry.result, source.result, &scope);
        self.concretize_notes(&mut entry.notes, &scope);
        entry.workgroup_size = entry.workgroup_size.map(|extent| match extent {
            Extent::Fixed(size) => Extent::Fixed(self.resolve(size, &scope)),
            Extent::SpecializationConstant(id) => {
                Extent::SpecializationConstant(self.global(id, List::EMPTY))
            }
        });
        entry
    }

    /// Instances add candidates to interfaces, whose dispatchers ask for more instances.
    fn run(&mut self) {
        loop {
            while let Some(instance) = self.pending.pop_front() {
                self.build_instance(&instance);
                if self.stopped {
                    return;
                }
            }
            if !(self.build_stale_dispatchers()
                | self.instantiate_rules()
                | self.follow_indirections())
                || self.stopped
            {
                break;
            }
        }
        if !self.failed {
            self.finish_payloads();
        }
    }

    /// The instance of a function for closed arguments.
    fn function(&mut self, source: FunctionId, args: List) -> FunctionId {
        let term = self.generic.terms.symbolic(Symbolic::Function(source, args));
        if let Some(&known) = self.functions.get(&term) {
            return known;
        }
        let generic = &self.bodies[source];
        let outer = self.site;
        let request = self.request(term, generic.symbol);
        let target = self.b.module.functions.push(self.generic.functions[source].clone());
        self.functions.insert(term, target);
        self.site = Site { request: Some(request), span: generic.symbol.span };
        let scope = self.scope(args);
        for (index, param) in generic.params.iter().enumerate() {
            self.b.module.functions[target].params[index].ty = self.resolve(param.ty, &scope);
        }
        self.b.module.functions[target].result = self.resolve(generic.result, &scope);
        if let Some(differentiable) = generic.differentiable {
            self.rules.functions.push((target, differentiable, args, self.site));
        }
        self.site = outer;
        self.pending.push_back(Instance { source, args, target, request });
        target
    }

    /// The instance for a closed function term; `None` if it comes from an absent witness.
    fn callee(&mut self, term: Ty) -> Option<FunctionId> {
        match self.generic.terms[term] {
            Term::Symbolic(Symbolic::Function(id, args)) => Some(self.function(id, args)),
            Term::Symbolic(Symbolic::Derivative { mode, function, pairs }) => {
                self.derivative(term, mode, function, pairs)
            }
            _ => None,
        }
    }

    fn global(&mut self, source: GlobalId, args: List) -> GlobalId {
        let key = (source, self.without_witnesses(args));
        if let Some(&known) = self.globals.get(&key) {
            return known;
        }
        let scope = self.scope(args);
        let mut global = self.generic.globals[source].clone();
        self.concretize_decorations(&mut global.decorations, global.ty, &scope);
        global.ty = self.resolve(global.ty, &scope);
        global.initializer = global.initializer.map(|id| self.function(id, args));
        for length in global.specialized_size.iter_mut().flat_map(|size| &mut size.dimensions) {
            length.for_each_leaf(&mut |leaf| match leaf {
                Length::Number(number) => *number = self.resolve(*number, &scope),
                Length::Constant(id) => *id = self.global(*id, List::EMPTY),
                _ => unreachable!("an operation is no leaf"),
            });
        }
        let id = self.b.module.globals.push(global);
        self.globals.insert(key, id);
        id
    }

    /// Replaces the body of a declared function with what `build` emits.
    fn define(&mut self, id: FunctionId, build: impl FnOnce(&mut Self)) {
        self.b.module.functions[id].take_body();
        self.b.function = self.b.module.functions[id].clone();
        self.b.region = Function::BODY;
        self.b.span = self.b.function.symbol.span;
        build(self);
        self.built += self.b.function.insts.len();
        std::mem::swap(&mut self.b.module.functions[id], &mut self.b.function);
        if self.built > limits::INSTRUCTIONS {
            self.stop(format!(
                "the instances of generics have more than {} instructions",
                limits::INSTRUCTIONS
            ));
        }
    }

    /// Reports generic code that does not fit its generic arguments, which the verifier cannot see
    /// before they are substituted. Only a binary module can hold any. Gives a term to go on with.
    fn inconsistent(&mut self, what: &str) -> Ty {
        if !self.stopped {
            self.session.report_inconsistency(what);
        }
        (self.failed, self.stopped) = (true, true);
        Ty::INT
    }

    fn stop(&mut self, message: String) {
        self.error(Code::LimitExceeded, message);
        self.stopped = true;
    }
}
