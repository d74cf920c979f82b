//! Substitution of generic arguments, which also brings terms to normal form.

use std::rc::Rc;

use super::Specializer;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::{Handle, Map, Name};
use crate::ir::{List, ShortList, StructId, Symbolic, Term, Ty};

/// What the variable parts of terms stand for.
#[derive(Clone)]
pub(super) struct Scope {
    /// Tells scopes apart in the cache.
    stamp: u32,
    pub args: Rc<[Ty]>,
    /// The index of the nearest `Expand`.
    pub each: Option<usize>,
    /// Opened types that are replaced.
    opened: Option<Rc<[Opening]>>,
}

#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub opened: Ty,
    pub subject: Ty,
    pub witness: Ty,
}

#[derive(Default)]
pub(super) struct NormalForms {
    /// By term.
    facts: Vec<Facts>,
    /// The first instance seen for each set of type and value arguments. Two paths can give
    /// different witnesses for one conformance, and must still give one type.
    structs: Map<(StructId, List), Ty>,
    scopes: u32,
    depth: u32,
}

#[derive(Clone, Copy)]
struct Facts {
    /// Substitution leaves it as it is.
    is_inert: bool,
    /// Its normal form depends on the scope.
    is_variable: bool,
    mentions_opened: bool,
    /// Nodes, when written as a tree.
    size: u32,
    /// Its normal form in the scope with this stamp.
    cached: Option<(u32, Ty)>,
}

impl Specializer<'_> {
    pub(super) fn scope(&mut self, args: List) -> Scope {
        let args = self.generic.terms[args].clone();
        Scope { stamp: self.new_stamp(), args, each: None, opened: None }
    }

    pub(super) fn scope_at_index(&mut self, outer: &Scope, index: usize) -> Scope {
        Scope { stamp: self.new_stamp(), each: Some(index), ..outer.clone() }
    }

    /// A scope for terms that are closed but for opened types.
    pub(super) fn scope_of_openings(&mut self, openings: &[Opening]) -> Scope {
        Scope { opened: Some(openings.into()), ..self.scope(List::EMPTY) }
    }

    fn new_stamp(&mut self) -> u32 {
        self.normal_forms.scopes += 1;
        self.normal_forms.scopes
    }

    #[inline(always)]
    fn facts(&mut self, ty: Ty) -> Facts {
        if ty.index() >= self.normal_forms.facts.len() {
            self.learn_facts();
        }
        self.normal_forms.facts.as_slice()[ty.index()]
    }

    /// A term is interned after its operands, so one pass in order serves.
    fn learn_facts(&mut self) {
        let (terms, known) = (&self.generic.terms, &mut self.normal_forms.facts);
        for index in known.len()..terms.len() {
            let term = terms[Ty::new(index)];
            let mentions_opened = matches!(term, Term::Symbolic(Symbolic::Opened { .. }));
            let is_variable = mentions_opened
                || matches!(term, Term::Symbolic(Symbolic::Param(_) | Symbolic::Each(_)));
            let is_inert = match term {
                Term::Struct(_, args) | Term::Symbolic(Symbolic::Function(_, args)) => {
                    args == List::EMPTY
                }
                Term::Symbolic(_) => false,
                _ => true,
            };
            let mut facts = Facts { is_inert, is_variable, mentions_opened, size: 1, cached: None };
            terms.for_each_operand(term, &mut |operand| {
                let operand = known[operand.index()];
                facts.is_inert &= operand.is_inert;
                facts.is_variable |= operand.is_variable;
                facts.mentions_opened |= operand.mentions_opened;
                facts.size = facts.size.saturating_add(operand.size);
            });
            known.push(facts);
        }
    }

    /// Whether a closed term is only known at run time.
    pub(super) fn is_dependent(&mut self, ty: Ty) -> bool {
        self.facts(ty).mentions_opened
    }

    pub(super) fn size_of_term(&mut self, ty: Ty) -> u32 {
        self.facts(ty).size
    }

    /// Adds the opened types in a closed term that are not in the list yet.
    pub(super) fn collect_opened(&mut self, ty: Ty, found: &mut Vec<Ty>) {
        if !self.is_dependent(ty) || found.contains(&ty) {
            return;
        }
        let term = self.generic.terms[ty];
        if let Term::Symbolic(Symbolic::Opened { .. }) = term {
            return found.push(ty);
        }
        let mut operands = Vec::new();
        self.generic.terms.for_each_operand(term, &mut |operand| operands.push(operand));
        for operand in operands {
            self.collect_opened(operand, found);
        }
    }

    pub(super) fn substitute(&mut self, ty: Ty, scope: &Scope) -> Ty {
        let facts = self.facts(ty);
        if facts.is_inert {
            return ty;
        }
        let stamp = if facts.is_variable { scope.stamp } else { 0 };
        if let Some((cached_in, result)) = facts.cached
            && cached_in == stamp
        {
            return result;
        }
        if self.normal_forms.depth > limits::NESTING {
            self.stop("a type or constant is defined in terms of ever new ones".into());
        }
        if self.stopped {
            return Ty::VOID;
        }
        self.normal_forms.depth += 1;
        let result = self.substitute_operands(ty, scope);
        self.normal_forms.depth -= 1;
        self.normal_forms.facts[ty.index()].cached = Some((stamp, result));
        result
    }

    pub(super) fn substitute_list(&mut self, list: List, scope: &Scope) -> List {
        if list == List::EMPTY {
            return list;
        }
        let mut items = ShortList::new(&self.generic.terms[list]);
        for item in &mut items {
            *item = self.substitute(*item, scope);
        }
        self.generic.terms.list(&items)
    }

    fn substitute_operands(&mut self, ty: Ty, scope: &Scope) -> Ty {
        let term = match self.generic.terms[ty] {
            Term::Array(element, len) => Term::Array(self.substitute(element, scope), len),
            Term::RuntimeArray(element) => Term::RuntimeArray(self.substitute(element, scope)),
            Term::Pointer(pointee, space) => Term::Pointer(self.substitute(pointee, scope), space),
            Term::Atomic(inner) => Term::Atomic(self.substitute(inner, scope)),
            Term::Resource(resource) => {
                Term::Resource(resource.map_terms(|operand| self.substitute(operand, scope)))
            }
            Term::Composite(of, parts) => {
                Term::Composite(self.substitute(of, scope), self.substitute_list(parts, scope))
            }
            Term::Zero(of) => {
                let of = self.substitute(of, scope);
                return self.generic.terms.zero(of);
            }
            Term::Struct(id, args) => {
                let args = self.substitute_list(args, scope);
                let key = (id, self.without_witnesses(args));
                let instance = self.generic.terms.intern(Term::Struct(id, args));
                return *self.normal_forms.structs.entry(key).or_insert(instance);
            }
            Term::Symbolic(symbolic) => return self.substitute_symbolic(ty, symbolic, scope),
            _ => return ty,
        };
        self.generic.terms.intern(term)
    }

    fn substitute_symbolic(&mut self, ty: Ty, symbolic: Symbolic, scope: &Scope) -> Ty {
        let opening =
            |opened| scope.opened.as_ref()?.iter().find(|opening| opening.opened == opened);
        let term = match symbolic {
            Symbolic::Param(index) => {
                let arg = scope.args.get(index as usize).copied();
                return arg.unwrap_or_else(|| self.inconsistent("a generic argument is missing"));
            }
            Symbolic::Apply(constructor, operands) => {
                let operands = self.substitute_list(operands, scope);
                return self.apply(constructor, operands);
            }
            Symbolic::Function(id, args) => {
                Symbolic::Function(id, self.substitute_list(args, scope))
            }
            Symbolic::Ordered(order, matrix) => {
                Symbolic::Ordered(order, self.substitute(matrix, scope))
            }
            Symbolic::Table(id, args) => Symbolic::Table(id, self.substitute_list(args, scope)),
            Symbolic::Lookup { witness, key, args } => {
                let witness = self.substitute(witness, scope);
                let args = self.substitute_list(args, scope);
                return self.look_up(witness, key, args);
            }
            Symbolic::Derivative { mode, function, pairs } => Symbolic::Derivative {
                mode,
                function: self.substitute(function, scope),
                pairs: self.substitute_list(pairs, scope),
            },
            Symbolic::Pack(items) => Symbolic::Pack(self.substitute_list(items, scope)),
            Symbolic::Expand { pattern, over } => {
                let over = self.substitute(over, scope);
                let mut items = self.pack_items(over).to_vec();
                for (index, item) in items.iter_mut().enumerate() {
                    let inner = self.scope_at_index(scope, index);
                    *item = self.substitute(pattern, &inner);
                }
                Symbolic::Pack(self.generic.terms.list(&items))
            }
            Symbolic::Each(pack) => {
                let pack = self.substitute(pack, scope);
                return self.each(pack, scope).map_or(Ty::VOID, |(_, item)| item);
            }
            Symbolic::Existential { interface, args, payload_size } => {
                let args = self.substitute_list(args, scope);
                let args = self.without_witnesses(args);
                Symbolic::Existential { interface, args, payload_size }
            }
            Symbolic::Opened { slot, existential } => match opening(ty) {
                Some(opening) => return opening.subject,
                None => Symbolic::Opened { slot, existential: self.substitute(existential, scope) },
            },
            Symbolic::OpenedWitness(opened) => match opening(opened) {
                Some(opening) => return opening.witness,
                None => Symbolic::OpenedWitness(self.substitute(opened, scope)),
            },
            Symbolic::Enum(_) | Symbolic::Absent | Symbolic::FunctionType => return ty,
        };
        self.generic.terms.symbolic(term)
    }

    pub(super) fn look_up(&mut self, witness: Ty, key: Name, args: List) -> Ty {
        let term = self.generic.terms[witness];
        let (table, table_args) = match term {
            Term::Symbolic(Symbolic::Table(table, table_args)) => (table, table_args),
            _ if self.is_dependent(witness) => {
                return self.generic.terms.symbolic(Symbolic::Lookup { witness, key, args });
            }
            _ => return self.generic.terms.symbolic(Symbolic::Absent),
        };
        let entries = &self.generic.tables[table].entries;
        let Some(&(_, entry)) = entries.iter().find(|&&(own, _)| own == key) else {
            if !self.failed {
                self.inconsistent(&format!(
                    "a witness table has no entry for `{}`",
                    &self.session.names[key]
                ));
            }
            return self.generic.terms.symbolic(Symbolic::Absent);
        };
        let scope = self.scope(table_args);
        let entry = self.substitute(entry, &scope);
        let args = self.generic.terms[args].clone();
        self.with_more_args(entry, &args)
    }

    /// Appends to the arguments of a closed function term.
    pub(super) fn with_more_args(&mut self, function: Ty, more: &[Ty]) -> Ty {
        let terms = &mut self.generic.terms;
        let mut term = terms[function];
        match &mut term {
            Term::Symbolic(Symbolic::Function(_, args) | Symbolic::Lookup { args, .. })
                if !more.is_empty() =>
            {
                *args = terms.list(&[&terms[*args], more].concat());
                terms.intern(term)
            }
            _ => function,
        }
    }

    pub(super) fn pack_items(&self, pack: Ty) -> Rc<[Ty]> {
        match self.generic.terms[pack] {
            Term::Symbolic(Symbolic::Pack(items)) => self.generic.terms[items].clone(),
            _ => self.generic.terms[List::EMPTY].clone(),
        }
    }

    /// The index of the nearest `Expand`, and the item of a closed pack there.
    pub(super) fn each(&mut self, pack: Ty, scope: &Scope) -> Option<(u32, Ty)> {
        let Some(index) = scope.each else {
            self.inconsistent("`each` stands outside `expand`");
            return None;
        };
        let item = self.pack_items(pack).get(index).copied();
        if item.is_none() {
            let message = "packs that are expanded together must have the same length";
            self.error(Code::InvalidPack, message.into());
        }
        Some((index as u32, item?))
    }

    pub(super) fn without_witnesses(&mut self, args: List) -> List {
        if args == List::EMPTY {
            return args;
        }
        let all = self.generic.terms[args].iter().copied();
        let kept: ShortList<Ty> = all.filter(|&arg| !self.is_witness(arg)).collect();
        self.generic.terms.list(&kept)
    }

    fn is_witness(&self, ty: Ty) -> bool {
        match self.generic.terms[ty] {
            Term::Symbolic(Symbolic::Table(..) | Symbolic::Absent | Symbolic::OpenedWitness(_)) => {
                true
            }
            Term::Symbolic(Symbolic::Pack(items)) => {
                self.generic.terms[items].first().is_some_and(|&item| self.is_witness(item))
            }
            _ => false,
        }
    }
}
