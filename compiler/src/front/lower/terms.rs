//! The checker's types and constants as terms of the IR.

use super::Lowerer;
use crate::base::diagnostic::Code;
use crate::base::{BinaryOp, Handle, Scalar};
use crate::front::check::{
    Builtin, DeclId, DeclRef, Kind, Opaque, Operation, TableKey, Ty, Type, Witnessed,
};
use crate::front::syntax::ast::AttributeKind;
use crate::ir::{self, LayoutRule, List, Resource, Symbolic, Term, TypeConstructor};

impl Lowerer<'_, '_> {
    pub(super) fn term(&mut self, ty: Ty) -> ir::Ty {
        if let Type::Scalar(scalar) = self.checked.types()[ty] {
            return ir::Ty::scalar(scalar);
        }
        if !self.checked.types().is_closed(ty) {
            if let Some(&known) = self.open_terms.get(&ty) {
                return known;
            }
            let term = self.new_term(ty);
            self.open_terms.insert(ty, term);
            return term;
        }
        if ty.index() >= self.closed_terms.len() {
            self.closed_terms.resize(2 * ty.index() + 1, None);
        }
        if let Some(known) = self.closed_terms[ty.index()] {
            return known;
        }
        let term = self.new_term(ty);
        self.closed_terms[ty.index()] = Some(term);
        term
    }

    pub(super) fn symbolic(&mut self, term: Symbolic) -> ir::Ty {
        self.module.terms.symbolic(term)
    }

    pub(super) fn constructor(
        &mut self,
        constructor: TypeConstructor,
        operands: &[ir::Ty],
    ) -> ir::Ty {
        let operands = self.module.terms.list(operands);
        self.symbolic(Symbolic::Apply(constructor, operands))
    }

    fn parts(&mut self, ty: Ty) -> Vec<ir::Ty> {
        self.checked.types().parts(ty).into_iter().map(|part| self.term(part)).collect()
    }

    fn new_term(&mut self, ty: Ty) -> ir::Ty {
        let types = self.checked.types();
        let size = |size| types.as_int(size).and_then(|len| u32::try_from(len).ok());
        let scalar =
            |element| if let Type::Scalar(scalar) = types[element] { Some(scalar) } else { None };
        let is_lanes = |lanes: &u32| (1..=4).contains(lanes);
        let constructor = match types[ty] {
            Type::Error | Type::Void | Type::None | Type::List | Type::Both(..) | Type::Unsized => {
                return ir::Ty::VOID;
            }
            Type::Scalar(scalar) => return ir::Ty::scalar(scalar),
            Type::Vector(element, len) => match (scalar(element), size(len).filter(is_lanes)) {
                (Some(scalar), Some(len)) => {
                    return self.module.terms.intern(Term::Vector(scalar, len));
                }
                _ => TypeConstructor::Vector,
            },
            Type::Matrix(element, rows, columns) => {
                match (scalar(element), size(rows).filter(is_lanes), size(columns).filter(is_lanes))
                {
                    (Some(scalar), Some(rows), Some(columns)) => {
                        return self.module.terms.intern(Term::Matrix(scalar, rows, columns));
                    }
                    _ => TypeConstructor::Matrix,
                }
            }
            Type::Array(element, len) if len == Ty::UNSIZED || self.is_specialized(len) => {
                let element = self.term(element);
                return self.module.terms.intern(Term::RuntimeArray(element));
            }
            Type::Array(..) => TypeConstructor::Array,
            Type::Like(..) => TypeConstructor::WithScalar,
            Type::ScalarOf(_) => TypeConstructor::ScalarOf,
            Type::Pick(part, _) => TypeConstructor::Pick(part),
            _ => return self.other_term(ty),
        };
        let parts = self.parts(ty);
        self.constructor(constructor, &parts)
    }

    fn other_term(&mut self, ty: Ty) -> ir::Ty {
        let term = match self.checked.types()[ty] {
            Type::Named(named) => return self.named(named),
            Type::Ordered(order, inner) => {
                let inner = self.term(inner);
                return self.with_order(inner, order);
            }
            Type::Tuple(pack) => return self.term(pack),
            Type::Function(..) => Symbolic::FunctionType,
            Type::Param(param, _) => {
                let declaration = &self.checked.decls()[param];
                let at =
                    declaration.first_param - self.checked.decls()[declaration.parent].first_param;
                Symbolic::Param(self.first_slot(declaration.parent) + at)
            }
            // An importer puts the real thing in the place of a lookup in no table.
            Type::Member(member)
                if self.checked.is_precompiling()
                    && self.checked.decls().requirement_of(member.decl).is_none() =>
            {
                Symbolic::Lookup {
                    witness: ir::Ty::VOID,
                    key: self.key(TableKey::Requirement(member.decl)),
                    args: List::EMPTY,
                }
            }
            Type::Member(member) if self.checked.decls().is_extern(member.decl) => {
                self.report_undefined(member.decl);
                return ir::Ty::VOID;
            }
            Type::Member(member)
                if self.checked.decls()[member.decl].kind == Kind::GlobalTypeParam =>
            {
                let message = format!(
                    "nothing says what the `type_param` `{}` is",
                    self.checked.name(member.decl)
                );
                self.checked
                    .error(Code::UnboundTypeParam, self.checked.decls()[member.decl].span, message)
                    .note("specialize the module for a type");
                return ir::Ty::VOID;
            }
            Type::Member(member) => return self.requirement(member),
            Type::Opened(slot, interface) => {
                Symbolic::Opened { slot, existential: self.term(interface) }
            }
            Type::Pack(all) => {
                let all = self.checked.types()[all].clone();
                let all: Vec<_> =
                    all.iter().map(|&element| (element, self.term(element))).collect();
                return self.pack(&all);
            }
            Type::Expand(pattern, over) => {
                Symbolic::Expand { pattern: self.term(pattern), over: self.term(over) }
            }
            Type::Each(pack) => Symbolic::Each(self.term(pack)),
            _ => return self.value_term(ty),
        };
        self.symbolic(term)
    }

    /// In the IR an order stands on the matrix itself, inside any arrays and buffers.
    fn with_order(&mut self, ty: ir::Ty, order: ir::MatrixOrder) -> ir::Ty {
        let term = match self.module.terms[ty] {
            Term::Symbolic(Symbolic::Apply(TypeConstructor::Array, operands)) => {
                let mut operands = self.module.terms[operands].to_vec();
                operands[0] = self.with_order(operands[0], order);
                return self.constructor(TypeConstructor::Array, &operands);
            }
            Term::RuntimeArray(element) => Term::RuntimeArray(self.with_order(element, order)),
            Term::Resource(Resource::Buffer { kind, contents, layout }) => {
                let contents = self.with_order(contents, order);
                Term::Resource(Resource::Buffer { kind, contents, layout })
            }
            _ => Term::Symbolic(Symbolic::Ordered(order, ty)),
        };
        self.module.terms.intern(term)
    }

    /// A pack of terms, one for each type; where the type is a pack, the term is spliced in.
    pub(super) fn pack(&mut self, elements: &[(Ty, ir::Ty)]) -> ir::Ty {
        let pack = |this: &mut Self, all: &[ir::Ty]| {
            let all = this.module.terms.list(all);
            this.symbolic(Symbolic::Pack(all))
        };
        if elements.iter().all(|&(element, _)| !self.checked.is_pack(element)) {
            return pack(self, &elements.iter().map(|&(_, term)| term).collect::<Vec<_>>());
        }
        let packs: Vec<_> = elements
            .iter()
            .map(|&(ty, term)| if self.checked.is_pack(ty) { term } else { pack(self, &[term]) })
            .collect();
        self.constructor(TypeConstructor::Concat, &packs)
    }

    /// Lowers a generic value. It is always an `int64_t`, so that equal arguments are one term.
    fn value_term(&mut self, term: Ty) -> ir::Ty {
        let chain = |this: &mut Self, op, first: i64| {
            let first = this.module.terms.integer(Scalar::I64, first);
            this.parts(term).into_iter().fold(first, |all, next| {
                this.constructor(TypeConstructor::Binary(op), &[all, next])
            })
        };
        let operation = match self.checked.types()[term] {
            Type::Int(value) => return self.module.terms.integer(Scalar::I64, value),
            Type::Sum(_) => return chain(self, BinaryOp::Add, 0),
            Type::Product(coefficient, _) => return chain(self, BinaryOp::Multiply, coefficient),
            Type::Apply(operation, _) => operation,
            Type::Deferred(constant) if self.is_specialized(term) => {
                let message = format!(
                    "`{}` is a specialization constant, so it cannot be a generic argument",
                    self.checked.name(constant.decl)
                );
                self.checked
                    .error(Code::NotConstant, self.span, message)
                    .note("`getCount()` gives the length of an array at run time");
                return ir::Ty::VOID;
            }
            _ => {
                let message = format!(
                    "the recursive constant `{}` needs arguments that are not generic",
                    self.checked.show(term)
                );
                self.checked.error(Code::Unsupported, self.span, message);
                return ir::Ty::VOID;
            }
        };
        let operands = self.checked.types().parts(term);
        let typed = |this: &mut Self, scalar| {
            operands.iter().map(|&operand| this.constant(operand, scalar)).collect::<Vec<_>>()
        };
        let (constructor, operands) = match operation {
            Operation::Unary(op, scalar) => (TypeConstructor::Unary(op), typed(self, scalar)),
            Operation::Binary(op, scalar) => (TypeConstructor::Binary(op), typed(self, scalar)),
            Operation::Convert(scalar) => (TypeConstructor::Convert(scalar), self.parts(term)),
            Operation::Select => {
                let mut parts = self.parts(term);
                parts[0] = self.constant(operands[0], Scalar::Bool);
                (TypeConstructor::Select, parts)
            }
            Operation::SizeOf => (TypeConstructor::SizeOf, self.parts(term)),
            Operation::AlignOf => (TypeConstructor::AlignOf, self.parts(term)),
            Operation::CountOf => (TypeConstructor::CountOf, self.parts(term)),
            Operation::SameType => (TypeConstructor::SameType, self.parts(term)),
            Operation::Conforms => {
                (TypeConstructor::IsPresent, vec![self.witness(operands[0], operands[1])])
            }
        };
        let value = self.constructor(constructor, &operands);
        self.constructor(TypeConstructor::Convert(Scalar::I64), &[value])
    }

    /// A value term as a number of one type.
    pub(super) fn constant(&mut self, term: Ty, scalar: Scalar) -> ir::Ty {
        if let Some(value) = self.checked.types().as_int(term) {
            return self.module.terms.integer(scalar, value);
        }
        let wide = self.term(term);
        self.constructor(TypeConstructor::Convert(scalar), &[wide])
    }

    fn named(&mut self, target: DeclRef) -> ir::Ty {
        let decl = &self.checked.decls()[target.decl];
        let (kind, builtin) = (decl.kind, decl.builtin);
        let arguments = |this: &mut Self| {
            this.checked.types()[target.args]
                .clone()
                .iter()
                .map(|&arg| this.term(arg))
                .collect::<Vec<_>>()
        };
        let term = match (kind, builtin) {
            (Kind::Enum, _) => Term::Symbolic(Symbolic::Enum(self.enum_id(target.decl))),
            (Kind::Interface, _) => {
                let (args, interface) = (arguments(self), self.interface_name(target.decl));
                let size = self
                    .checked
                    .decls()
                    .attribute(target.decl, AttributeKind::AnyValueSize)
                    .cloned();
                let payload_size = size
                    .and_then(|size| self.checked.host().attribute_argument(target.decl, &size, 0));
                Term::Symbolic(Symbolic::Existential {
                    interface,
                    args: self.module.terms.list(&args),
                    payload_size,
                })
            }
            (_, Some(Builtin::String)) => Term::String,
            (_, Some(Builtin::Layout(rule))) => Term::Layout(rule),
            (_, Some(Builtin::Atomic)) => Term::Atomic(arguments(self)[0]),
            (_, Some(Builtin::Buffer(kind))) => {
                let args = arguments(self);
                let layout = args
                    .get(1)
                    .copied()
                    .unwrap_or_else(|| self.module.terms.intern(Term::Layout(LayoutRule::Default)));
                Term::Resource(Resource::Buffer {
                    kind,
                    contents: args.first().copied().unwrap_or(ir::Ty::VOID),
                    layout,
                })
            }
            (_, Some(Builtin::CooperativeMatrix)) => {
                let args = arguments(self);
                return self.constructor(TypeConstructor::CooperativeMatrix, &args);
            }
            (_, Some(Builtin::Opaque(Opaque::Texture))) => {
                let args = arguments(self);
                return self.constructor(TypeConstructor::Texture, &args);
            }
            (_, Some(Builtin::Opaque(Opaque::Sampler { comparison }))) => {
                Term::Resource(Resource::Sampler { comparison })
            }
            (_, Some(Builtin::Opaque(Opaque::AccelerationStructure))) => {
                Term::Resource(Resource::AccelerationStructure)
            }
            _ => Term::Struct(self.struct_id(target.decl), self.arguments(target)),
        };
        self.module.terms.intern(term)
    }

    /// The number of the IR's arguments that belong to the declarations around this one.
    fn first_slot(&mut self, level: DeclId) -> u32 {
        let outer = self.checked.decls().generic_levels(self.checked.decls()[level].parent);
        outer
            .into_iter()
            .map(|level| {
                self.checked.decls()[level].params.len()
                    + self.checked.conformances().witnessed(level).len()
            })
            .sum::<usize>() as u32
    }

    /// The argument that is the witness of a declaration's constraint.
    pub(super) fn constraint_slot(&mut self, level: DeclId, constraint: u32) -> u32 {
        let before = self
            .checked
            .conformances()
            .witnessed(level)
            .partition_point(|earlier| earlier.index < constraint);
        self.first_slot(level) + (self.checked.decls()[level].params.len() + before) as u32
    }

    pub(super) fn arguments(&mut self, target: DeclRef) -> List {
        self.arguments_after(target, 0)
    }

    /// The arguments of the levels whose parameters start at `first` or later.
    pub(super) fn arguments_after(&mut self, target: DeclRef, first: usize) -> List {
        if self.checked.decls()[target.decl].param_count() == 0 {
            return List::EMPTY;
        }
        let mut all = Vec::new();
        for level in self.checked.decls().generic_levels(target.decl) {
            let decl = &self.checked.decls()[level];
            if (decl.first_param as usize) < first || decl.kind == Kind::AssociatedType {
                continue;
            }
            for at in decl.first_param as usize..decl.param_count() {
                all.push(self.term(self.checked.types()[target.args][at]));
            }
            for Witnessed { subject, interface, .. } in self.checked.conformances().witnessed(level)
            {
                let [subject, interface] =
                    [subject, interface].map(|ty| self.checked.subst(ty, target.args));
                all.push(self.witness(subject, interface));
            }
        }
        self.module.terms.list(&all)
    }
}
