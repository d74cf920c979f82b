//! The terms of the concrete module that represent closed terms of the generic one.

use super::Specializer;
use super::request::Site;
use super::substitute::Scope;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::{Handle, Map, Name};
use crate::ir::{
    Decorations, Field, Indirection, LayoutRule, List, MatrixOrder, Notes, Resource, ShortList,
    Struct, StructId, StructTag, Symbol, Symbolic, Term, Ty,
};

#[derive(Default)]
pub(super) struct Representations {
    /// By closed term.
    known: Vec<State>,
    /// By concrete struct.
    sizes: Map<StructId, Size>,
    /// By the list of their concrete fields, and the matrix orders of those.
    tuples: Map<(List, Vec<Option<MatrixOrder>>), Ty>,
    depth: u32,
    /// Pointers and handles whose targets wait, since a struct may point to itself. Each has its closed
    /// arguments, and the place that asked for it.
    indirect: Vec<(StructId, List, Site)>,
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    InProgress,
    Done(Ty),
}

#[derive(Clone, Copy)]
struct Size {
    scalars: u64,
    /// Counts an array's element once: the cost of a walk over the type.
    fields: u64,
}

impl Specializer<'_> {
    /// Substitutes a term, and then concretizes it.
    pub(super) fn resolve(&mut self, ty: Ty, scope: &Scope) -> Ty {
        let closed = self.substitute(ty, scope);
        self.concretize(closed)
    }

    pub(super) fn concretize(&mut self, ty: Ty) -> Ty {
        let known = &mut self.representations.known;
        if ty.index() >= known.len() {
            known.resize(self.generic.terms.len(), State::Unseen);
        }
        let state = &mut known.as_mut_slice()[ty.index()];
        match *state {
            State::Done(concrete) => return concrete,
            State::InProgress => {
                self.error_about(Code::Cycle, ty, format!("`{}` contains itself", self.show(ty)));
                return Ty::UINT;
            }
            State::Unseen => *state = State::InProgress,
        }
        if self.representations.depth > limits::NESTING {
            self.stop(format!("types are nested more than {} deep", limits::NESTING));
        }
        self.representations.depth += 1;
        let concrete = if self.stopped { Ty::UINT } else { self.represent(ty) };
        self.representations.depth -= 1;
        self.representations.known[ty.index()] = State::Done(concrete);
        concrete
    }

    fn represent(&mut self, ty: Ty) -> Ty {
        if self.is_union(ty) {
            return self.union_type(ty);
        }
        let term = match self.generic.terms[ty] {
            Term::Array(element, len) => {
                let element = self.concretize(element);
                let array = self.b.module.terms.array(element, len);
                return self.within_limits(array, ty);
            }
            Term::RuntimeArray(element) => Term::RuntimeArray(self.concretize(element)),
            Term::Pointer(pointee, space) => Term::Pointer(self.concretize(pointee), space),
            Term::Atomic(inner) => Term::Atomic(self.concretize(inner)),
            Term::Resource(Resource::Buffer { kind, contents, layout }) => {
                let (contents, layout) = (self.concretize(contents), self.buffer_layout(layout));
                Term::Resource(Resource::Buffer { kind, contents, layout })
            }
            Term::Resource(resource) => {
                Term::Resource(resource.map_terms(|operand| self.concretize(operand)))
            }
            // As the type of a value, it is the empty struct that the library declares.
            Term::Layout(_) => {
                let symbol = self.helper_symbol(&self.show(ty));
                return self.add_struct(Struct::new(symbol));
            }
            Term::Struct(id, args) => return self.struct_instance(ty, id, args),
            Term::Composite(of, parts) => {
                let parts = self.concretize_list(parts);
                Term::Composite(self.concretize(of), parts)
            }
            Term::Zero(of) => {
                let of = self.concretize(of);
                return self.b.module.terms.zero(of);
            }
            Term::Symbolic(Symbolic::Enum(id)) => Term::Scalar(self.generic.enums[id].scalar),
            Term::Symbolic(Symbolic::Ordered(_, matrix)) => return self.concretize(matrix),
            Term::Symbolic(Symbolic::Pack(items)) => return self.tuple(ty, items),
            Term::Symbolic(Symbolic::Existential { .. }) => {
                let interface = self.interface(ty);
                return self.interfaces[interface].value_type;
            }
            Term::Symbolic(Symbolic::Opened { existential, .. }) => {
                return self.concretize(existential);
            }
            // A function value is known from the instance, and an absent type is never used.
            Term::Symbolic(_) => return Ty::UINT,
            leaf => leaf,
        };
        self.b.module.terms.intern(term)
    }

    fn buffer_layout(&mut self, layout: Ty) -> Ty {
        match self.generic.terms[layout] {
            rule @ Term::Layout(_) => self.b.module.terms.intern(rule),
            _ => self.concretize(layout),
        }
    }

    pub(super) fn concretize_list(&mut self, list: List) -> List {
        let mut items = ShortList::new(&self.generic.terms[list]);
        for item in &mut items {
            *item = self.concretize(*item);
        }
        self.b.module.terms.list(&items)
    }

    /// A closed constant as a value of a concrete type.
    pub(super) fn concretize_constant(&mut self, constant: Ty, ty: Ty) -> Ty {
        let term = match (self.generic.terms[constant], self.b.module.terms[ty]) {
            (Term::Number(from, bits), Term::Scalar(to)) if from != to => {
                Term::Number(to, crate::ir::convert_number(from, bits, to))
            }
            (Term::Symbolic(Symbolic::Pack(items)), Term::Struct(..)) => {
                if self.generic.terms[items].len() > self.b.module.fields(ty).len() {
                    return self.inconsistent("a constant has too many parts");
                }
                let mut parts = self.generic.terms[items].to_vec();
                for (index, part) in parts.iter_mut().enumerate() {
                    let ty = self.b.module.part_type(ty, index as u32);
                    *part = self.concretize_constant(*part, ty);
                }
                Term::Composite(ty, self.b.module.terms.list(&parts))
            }
            (Term::Symbolic(_), _) => return self.b.module.terms.zero(ty),
            _ => return self.concretize(constant),
        };
        self.b.module.terms.intern(term)
    }

    fn struct_instance(&mut self, ty: Ty, id: StructId, args: List) -> Ty {
        if let Some(erased) = self.erase_slots(ty) {
            return self.concretize(erased);
        }
        let mut instance = self.generic.structs[id].clone();
        let outer = self.site;
        let request = Some(self.request(ty, instance.symbol));
        if self.stopped {
            return Ty::UINT;
        }
        if args != List::EMPTY {
            let name = self.instance_name(instance.symbol, args);
            instance.symbol.name = self.session.names.intern(&name);
        }
        let scope = self.scope(args);
        self.concretize_notes(&mut instance.notes, &scope);
        for field in &mut instance.fields {
            self.site = Site { request, span: field.span };
            self.concretize_decorations(&mut field.decorations, field.ty, &scope);
            field.ty = self.resolve(field.ty, &scope);
        }
        if instance.tag == Some(StructTag::Optional) && self.is_pointer(instance.fields[0].ty) {
            self.site = outer;
            return instance.fields[0].ty;
        }
        self.site = Site { request, span: instance.symbol.span };
        let concrete = self.add_struct(instance);
        if self.session.options.reflects_referents()
            && self.b.module.is_indirect(concrete)
            && let Term::Struct(owner, _) = self.b.module.terms[concrete]
        {
            self.representations.indirect.push((owner, args, self.site));
        }
        let concrete = self.within_limits(concrete, ty);
        self.site = outer;
        concrete
    }

    /// Records what the waiting pointers and handles lead to, and gives whether there were any.
    pub(super) fn follow_indirections(&mut self) -> bool {
        let waiting = std::mem::take(&mut self.representations.indirect);
        for &(owner, args, site) in &waiting {
            self.site = site;
            let args = self.generic.terms[args].clone();
            let layout = args[1..].iter().find_map(|&arg| match self.generic.terms[arg] {
                Term::Layout(rule) => Some(rule),
                _ => None,
            });
            let (target, layout) =
                (self.concretize(args[0]), layout.unwrap_or(LayoutRule::Default));
            let order = self.order_in(args[0]);
            self.b.module.indirections.push(Indirection { owner, target, layout, order });
        }
        !waiting.is_empty()
    }

    fn tuple(&mut self, ty: Ty, items: List) -> Ty {
        let fields = self.concretize_list(items);
        let orders = self.generic.terms[items].iter().map(|&item| self.order_in(item));
        let orders = Vec::from_iter(orders);
        let key = (fields, orders.clone());
        if let Some(&known) = self.representations.tuples.get(&key) {
            return known;
        }
        let mut tuple = Struct::new(self.helper_symbol("Tuple"));
        if self.size_of_term(ty) <= limits::TERM_SIZE {
            tuple.symbol = self.helper_symbol(&self.show(ty));
        }
        for (index, &field) in self.b.module.terms[fields].clone().iter().enumerate() {
            let mut field = self.helper_field(&format!("_{index}"), field);
            field.decorations.matrix_order = orders[index];
            tuple.push_own_derivative(field);
        }
        let tuple = self.add_struct(tuple);
        let tuple = self.within_limits(tuple, ty);
        self.representations.tuples.insert(key, tuple);
        tuple
    }

    /// The closed types of the fields or elements of a closed struct, pack or array.
    pub(super) fn part_types(&mut self, ty: Ty) -> Vec<Ty> {
        match self.generic.terms[ty] {
            Term::Struct(id, args) => {
                let scope = self.scope(args);
                let fields = self.generic.structs[id].fields.iter();
                let types: Vec<Ty> = fields.map(|field| field.ty).collect();
                types.into_iter().map(|field| self.substitute(field, &scope)).collect()
            }
            Term::Array(element, len) => vec![element; len as usize],
            _ => self.pack_items(ty).to_vec(),
        }
    }

    pub(super) fn helper_symbol(&mut self, name: &str) -> Symbol {
        let name = self.session.names.intern(name);
        Symbol { name, mangled: name, span: Span::NONE }
    }

    pub(super) fn helper_field(&mut self, name: &str, ty: Ty) -> Field {
        Field::new(self.session.names.intern(name), Span::NONE, ty)
    }

    pub(super) fn add_struct(&mut self, definition: Struct) -> Ty {
        let mut size = Size { scalars: 0, fields: 1 };
        for field in &definition.fields {
            let field = self.size(field.ty);
            size.scalars = size.scalars.saturating_add(field.scalars);
            size.fields = size.fields.saturating_add(field.fields);
        }
        let id = self.b.module.structs.push(definition);
        self.representations.sizes.insert(id, size);
        self.b.module.terms.intern(Term::Struct(id, List::EMPTY))
    }

    fn size(&self, concrete: Ty) -> Size {
        match self.b.module.terms[concrete] {
            Term::Struct(id, _) => self.representations.sizes[&id],
            Term::Array(element, len) => {
                let element = self.size(element);
                Size { scalars: element.scalars.saturating_mul(len as u64), ..element }
            }
            Term::Vector(_, len) => Size { scalars: len as u64, fields: 1 },
            Term::Matrix(_, rows, columns) => Size { scalars: (rows * columns) as u64, fields: 1 },
            _ => Size { scalars: 1, fields: 1 },
        }
    }

    fn within_limits(&mut self, concrete: Ty, ty: Ty) -> Ty {
        let size = self.size(concrete);
        let excess = if size.scalars > limits::SCALARS {
            format!("{} scalars", limits::SCALARS)
        } else if size.fields > limits::FIELDS {
            format!("{} fields, with those of its fields", limits::FIELDS)
        } else {
            return concrete;
        };
        let name = if self.size_of_term(ty) > limits::TERM_SIZE {
            "a type".into()
        } else {
            format!("`{}`", self.show(ty))
        };
        self.stop(format!("{name} is too large: it has more than {excess}"));
        Ty::UINT
    }

    /// `ty` is the generic type of what is decorated.
    pub(super) fn concretize_decorations(
        &mut self,
        decorations: &mut Decorations,
        ty: Ty,
        scope: &Scope,
    ) {
        self.concretize_notes(&mut decorations.notes, scope);
        let mut ty = self.substitute(ty, scope);
        decorations.matrix_order = self.order_in(ty).or(decorations.matrix_order);
        loop {
            ty = match self.generic.terms[ty] {
                Term::Array(inner, _)
                | Term::RuntimeArray(inner)
                | Term::Pointer(inner, _)
                | Term::Resource(Resource::Buffer { contents: inner, .. }) => inner,
                Term::Symbolic(Symbolic::Enum(id)) => return decorations.enumeration = Some(id),
                _ => return,
            }
        }
    }

    pub(super) fn concretize_notes(&mut self, notes: &mut Notes, scope: &Scope) {
        for attribute in &mut notes.attributes {
            let args: &mut [(Name, Ty)] = &mut attribute.args;
            for (_, value) in args {
                *value = self.resolve(*value, scope);
            }
        }
    }
}
