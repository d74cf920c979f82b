//! The state of the function that is being made.

use super::Lowerer;
use super::places::Place;
use crate::base::{Map, Name, Scalar};
use crate::front::check::{Body, DeclId, ExprId, Kind, Label, LocalId, Mode, Stmt, StmtKind, Ty};
use crate::front::syntax::ast::{AccessorKind, Keyword};
use crate::ir::{self, Function, Inst, Op, RegionId, Symbol, Value};

pub(super) struct Emitter<'l, 'c, 's> {
    pub lowerer: &'l mut Lowerer<'c, 's>,
    pub function: Function,
    pub region: RegionId,
    pub locals: Map<LocalId, Place>,
    pub targets: Vec<Target>,
    /// The `defer`s of the open blocks.
    pub deferred: Vec<&'l Stmt>,
    /// Temporaries that stand for places without an address, to be stored back.
    pub write_backs: Vec<(Place, Value)>,
    /// In a function that throws: the addresses of its flag and of its error.
    pub failure: Option<(Value, Value)>,
    pub returns_place: bool,
    pub has_precise_result: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub label: Label,
    pub is_continue: bool,
    pub construct: Value,
    /// How many `defer`s were open outside it.
    pub deferred: usize,
    /// Where a handler wants its error.
    pub error: Option<Value>,
}

pub(super) fn flow_of(mode: Mode) -> ir::Flow {
    match mode {
        Mode::In | Mode::ConstRef => ir::Flow::In,
        Mode::Out => ir::Flow::Out,
        Mode::InOut | Mode::Ref => ir::Flow::InOut,
    }
}

impl<'l, 'c, 's> Emitter<'l, 'c, 's> {
    pub fn new(lowerer: &'l mut Lowerer<'c, 's>, symbol: Symbol) -> Self {
        Self {
            lowerer,
            function: Function::new(symbol, Vec::new(), ir::Ty::VOID),
            region: Function::BODY,
            locals: Map::default(),
            targets: Vec::new(),
            deferred: Vec::new(),
            write_backs: Vec::new(),
            failure: None,
            returns_place: false,
            has_precise_result: false,
        }
    }

    pub fn function(&mut self, decl: DeclId, body: &'l Body) {
        let signature = self.lowerer.checked.signature(decl);

        for (&local, (mode, by_address)) in body.params.iter().zip(self.lowerer.passing(decl)) {
            self.parameter(local, by_address);
            if let Some(param) = self.function.params.last_mut() {
                param.flow = flow_of(mode);
            }
        }
        for (param, lowered) in
            signature.params.iter().rev().zip(self.function.params.iter_mut().rev())
        {
            lowered.is_constexpr = param.has(Keyword::Constexpr);
        }
        self.finish_signature(decl);
        for (&local, at) in body.captures.iter().zip(0..) {
            let this = self.locals[&body.params[0]].clone();
            let ty = self.term(self.lowerer.checked.local(local).ty);
            let this = self.read(&this);
            let copy = self.emit(Op::Field(at), &[this], ty);
            self.locals.insert(local, Place::Value(copy));
        }
        self.require_capability_of(decl);
        self.statement(&body.code);
    }

    /// Adds the parameters for an error, and sets the type of the result.
    pub fn finish_signature(&mut self, decl: DeclId) {
        let signature = self.lowerer.checked.signature(decl);
        if let Some(error) = signature.throws {
            let error = self.term(error);
            let [flag, error] = [ir::Ty::BOOL, error].map(|ty| {
                let ty = self.pointer(ty);
                self.add_parameter(Name::EMPTY, ty)
            });
            self.failure = Some((flag, error));
        }
        self.function.result = self.term(signature.result);
        if self.lowerer.checked.decls()[decl].kind == Kind::Accessor(AccessorKind::Ref) {
            self.function.result = self.pointer(self.function.result);
            self.returns_place = true;
        }
    }

    pub fn initializer(&mut self, body: &'l Body) {
        for &this in body.params.iter() {
            self.parameter(this, false);
        }
        if let StmtKind::Return(Some(value)) = body.code.kind {
            self.function.result = self.type_of(value);
        }
        self.statement(&body.code);
    }

    pub fn finish(mut self) -> Function {
        assert!(self.targets.is_empty() && self.deferred.is_empty(), "a statement is still open");
        if !self.is_ended() && self.function.result != ir::Ty::VOID {
            self.emit(Op::Unreachable, &[], ir::Ty::VOID);
        }
        self.function
    }

    fn parameter(&mut self, local: LocalId, by_address: bool) {
        let variable = self.lowerer.checked.local(local);
        let (name, ty) = (variable.name, self.term(variable.ty));
        if by_address {
            let ty = self.pointer(ty);
            let address = self.add_parameter(name, ty);
            self.locals.insert(local, Place::Address(address));
        } else {
            let value = self.add_parameter(name, ty);
            if self.lowerer.checked.local(local).is_precise {
                self.mark_precise(value);
            }
            self.bind(local, value);
        }
    }

    fn add_parameter(&mut self, name: Name, ty: ir::Ty) -> Value {
        self.function.params.push(ir::Param::new(name, ty));
        self.emit(Op::Param(self.function.params.len() as u32 - 1), &[], ty)
    }

    /// A local that nothing writes to is its first value, and needs no variable.
    pub fn bind(&mut self, local: LocalId, value: Value) {
        let variable = self.lowerer.checked.local(local);
        let place = if variable.is_written {
            Place::Address(self.variable_with(variable.name, value))
        } else {
            Place::Value(value)
        };
        self.locals.insert(local, place);
    }

    pub fn term(&mut self, ty: Ty) -> ir::Ty {
        self.lowerer.term(ty)
    }

    pub fn type_of(&mut self, value: ExprId) -> ir::Ty {
        self.term(self.lowerer.checked.ty(value))
    }

    pub fn pointer(&mut self, pointee: ir::Ty) -> ir::Ty {
        self.lowerer.module.terms.pointer(pointee, ir::AddressSpace::Generic)
    }

    pub fn ty(&self, value: Value) -> ir::Ty {
        self.function.insts[value].ty
    }

    pub fn emit(&mut self, op: Op, args: &[Value], ty: ir::Ty) -> Value {
        let args = ir::Operands::new(args);
        self.function.append(self.region, Inst { op, args, ty, span: self.lowerer.span })
    }

    pub fn integer(&mut self, scalar: Scalar, value: i64) -> Value {
        let constant = self.lowerer.module.terms.integer(scalar, value);
        self.emit(Op::Constant(constant), &[], ir::Ty::scalar(scalar))
    }

    pub fn zero(&mut self, ty: ir::Ty) -> Value {
        let constant = self.lowerer.module.terms.zero(ty);
        self.emit(Op::Constant(constant), &[], ty)
    }

    pub fn variable(&mut self, name: Name, ty: ir::Ty) -> Value {
        let ty = self.pointer(ty);
        self.emit(Op::Variable(name), &[], ty)
    }

    pub fn variable_with(&mut self, name: Name, value: Value) -> Value {
        let variable = self.variable(name, self.ty(value));
        self.store(variable, value);
        variable
    }

    pub fn load(&mut self, address: Value) -> Value {
        let ty =
            self.lowerer.module.terms.pointee(self.ty(address)).expect("the value is an address");
        self.emit(Op::Load, &[address], ty)
    }

    pub fn store(&mut self, address: Value, value: Value) {
        self.emit(Op::Store, &[address, value], ir::Ty::VOID);
    }

    /// Whether control has left the current region.
    pub fn is_ended(&self) -> bool {
        self.function.regions[self.region]
            .last()
            .is_some_and(|&last| self.function.insts[last].op.is_terminator())
    }

    pub fn new_region(&mut self) -> RegionId {
        self.function.regions.push(Vec::new())
    }

    pub fn inside(&mut self, region: RegionId, build: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.region, region);
        build(self);
        self.region = outer;
    }

    /// Adds an `If`, and gives its two regions to be filled.
    pub fn branch(&mut self, condition: Value) -> (RegionId, RegionId) {
        let (then, otherwise) = (self.new_region(), self.new_region());
        self.emit(Op::If(then, otherwise), &[condition], ir::Ty::VOID);
        (then, otherwise)
    }
}
