//! Rewrites operations that shading languages lack in terms of those that they have.
//!
//! Afterwards only products, transposes and determinants take matrices, and only real ones: floats,
//! with at least two rows and columns.

mod cast;
mod double;
mod matrix;
mod power;
mod texture;
mod vector;

use crate::base::diagnostic::Code;
use crate::base::session::Session;
use crate::base::{BinaryOp, Name, Scalar, UnaryOp};
use crate::interface::bind::Bindings;
use crate::ir::{
    BufferOp, Builder, CastOp, DebugOp, FunctionId, Intrinsic, IntrinsicClass, MathOp, Module, Op,
    Rewritten, StaticOp, Term, Ty, Value, VulkanOp, WaveOp, rewrite,
};

/// A longer array is filled by a loop.
const MAX_UNROLLED: u32 = 16;

pub(super) fn expand_operations(
    session: &mut Session,
    module: &mut Module,
    bindings: &Bindings,
    id: FunctionId,
) {
    rewrite(module, id, |builder, value| {
        let inst = &mut builder.function.insts[value];
        match inst.op {
            Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Select | Op::Splat => {}
            Op::Intrinsic(_) | Op::Element | Op::ElementAddress => {}
            Op::Field(index) => {
                let field = matrix::field_of_narrow_matrices(builder, value, index);
                return field.map_or(Rewritten::Keep, Rewritten::Replace);
            }
            Op::Switch(_) => {
                narrow_selector(builder, value);
                return Rewritten::Keep;
            }
            _ => return Rewritten::Keep,
        }
        let (op, args, ty) = (inst.op.clone(), std::mem::take(&mut inst.args), inst.ty);
        let expanded = Expander { session, bindings, builder }.expand(&op, &args, ty);
        builder.function.insts[value].args = args;
        expanded.map_or(Rewritten::Keep, Rewritten::Replace)
    });
}

struct Expander<'a, 'm> {
    session: &'a mut Session,
    bindings: &'a Bindings,
    builder: &'a mut Builder<'m>,
}

impl Expander<'_, '_> {
    /// Adds an operation, expanding it too if it needs that.
    fn emit(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        self.expand(&op, args, ty).unwrap_or_else(|| self.builder.emit(op, args, ty))
    }

    fn call(&mut self, intrinsic: impl Into<Intrinsic>, args: &[Value], ty: Ty) -> Value {
        self.emit(Op::Intrinsic(intrinsic.into()), args, ty)
    }

    fn term(&self, value: Value) -> Term {
        self.builder.module.terms[self.builder.ty(value)]
    }

    fn scalar(&self, value: Value) -> Option<Scalar> {
        self.builder.module.terms.scalar_of(self.builder.ty(value))
    }

    /// `None` if the operation can stay.
    fn expand(&mut self, op: &Op, args: &[Value], ty: Ty) -> Option<Value> {
        let term = self.builder.module.terms[ty];
        match (op, term) {
            (Op::Element | Op::ElementAddress, _) => self.index(op, args, ty),
            (Op::Convert, _) if self.builder.ty(args[0]) == ty => Some(args[0]),
            (Op::Splat, _) => self.splat(args[0], ty),
            (&Op::Intrinsic(intrinsic), _) if !is_componentwise(intrinsic) => {
                self.intrinsic(intrinsic, args, ty)
            }
            (_, Term::Matrix(..)) => Some(self.by_rows(op, args, ty)),
            (Op::Select, Term::Scalar(_) | Term::Vector(..)) => None,
            (Op::Select, _) => Some(self.branch(args, ty)),
            (Op::Intrinsic(intrinsic), _) => self.componentwise(*intrinsic, args, ty),
            (Op::Unary(_) | Op::Binary(_), _) => self.operator(op, args, ty),
            _ => None,
        }
    }

    /// Applies the operation to each row. Scalar arguments go to all.
    fn by_rows(&mut self, op: &Op, args: &[Value], ty: Ty) -> Value {
        let row_ty = self.builder.module.part_type(ty, 0);
        let rows: Vec<_> = (0..self.builder.module.part_count(ty).unwrap_or(0))
            .map(|index| {
                let args: Vec<_> = (args.iter())
                    .map(|&arg| match self.term(arg) {
                        Term::Scalar(_) => arg,
                        _ => self.part(arg, index),
                    })
                    .collect();
                self.emit(op.clone(), &args, row_ty)
            })
            .collect();
        self.builder.construct(ty, &rows)
    }

    /// Looks through a construction, so that a chain of matrix operations stays in rows.
    fn part(&mut self, value: Value, index: u32) -> Value {
        let inst = self.builder.inst(value);
        if inst.op == Op::Construct && !matches!(self.term(value), Term::Vector(..)) {
            return inst.args[index as usize];
        }
        self.builder.part(value, index)
    }

    fn index(&mut self, op: &Op, args: &[Value], ty: Ty) -> Option<Value> {
        if matches!(self.builder.ty(args[1]), Ty::INT | Ty::UINT) {
            return None;
        }
        let index = self.builder.convert(args[1], Scalar::U32);
        Some(self.builder.emit(op.clone(), &[args[0], index], ty))
    }

    fn splat(&mut self, element: Value, ty: Ty) -> Option<Value> {
        let builder = &mut *self.builder;
        let (part, len) = match builder.module.terms[ty] {
            _ if builder.ty(element) == ty => return Some(element),
            Term::Matrix(scalar, rows, columns) => {
                let row = builder.module.terms.vector(scalar, columns);
                (builder.splat(row, element), rows)
            }
            Term::Array(_, len @ ..=MAX_UNROLLED) => (element, len),
            Term::Array(_, len) => {
                let (array, len) = (builder.variable(Name::EMPTY, ty), builder.uint(len));
                builder.for_each_index(len, |builder, index| {
                    let address = builder.element_address(array, index);
                    builder.store(address, element);
                });
                return Some(builder.load(array));
            }
            _ => return None,
        };
        Some(builder.construct(ty, &vec![part; len as usize]))
    }

    /// Only scalars and vectors can be selected.
    fn branch(&mut self, args: &[Value], ty: Ty) -> Value {
        let result = self.builder.variable(Name::EMPTY, ty);
        let choose = |index: usize| move |builder: &mut Builder| builder.store(result, args[index]);
        self.builder.if_else(args[0], choose(1), choose(2));
        self.builder.load(result)
    }

    /// Bools have no order and no arithmetic, and a shift's distance is a `uint`.
    fn operator(&mut self, op: &Op, args: &[Value], ty: Ty) -> Option<Value> {
        use BinaryOp::*;
        let is_logical = matches!(
            op,
            Op::Unary(UnaryOp::Not | UnaryOp::BitNot)
                | Op::Binary(And | Or | BitAnd | BitOr | BitXor | Equal | NotEqual)
        );
        if !is_logical && self.scalar(args[0]) == Some(Scalar::Bool) {
            return Some(self.through(Scalar::I32, op, args, ty));
        }
        if matches!(op, Op::Binary(op) if op.is_shift())
            && self.scalar(args[1]) != Some(Scalar::U32)
        {
            let distance = self.builder.convert(args[1], Scalar::U32);
            return Some(self.builder.emit(op.clone(), &[args[0], distance], ty));
        }
        None
    }

    /// Does the operation on another scalar type.
    fn through(&mut self, scalar: Scalar, op: &Op, args: &[Value], ty: Ty) -> Value {
        let own = self.scalar(args[0]);
        let args: Vec<_> = (args.iter())
            .map(
                |&arg| {
                    if self.scalar(arg) == own { self.builder.convert(arg, scalar) } else { arg }
                },
            )
            .collect();
        if matches!(op, Op::Binary(op) if op.is_comparison()) {
            return self.emit(op.clone(), &args, ty);
        }
        let wide = self.builder.module.terms.with_scalar(ty, scalar);
        let result = self.emit(op.clone(), &args, wide);
        self.builder.emit(Op::Convert, &[result], ty)
    }

    fn componentwise(&mut self, intrinsic: Intrinsic, args: &[Value], ty: Ty) -> Option<Value> {
        if intrinsic == Intrinsic::Math(MathOp::Pow)
            && let Some(power) = self.power(args[0], args[1], ty)
        {
            return Some(power);
        }
        self.for_scalar_type(intrinsic, args, ty)
    }

    /// Expands a componentwise intrinsic that devices lack for this scalar type.
    fn for_scalar_type(&mut self, intrinsic: Intrinsic, args: &[Value], ty: Ty) -> Option<Value> {
        let op = Op::Intrinsic(intrinsic);
        match self.scalar(args[0])? {
            Scalar::Bool => Some(self.through(Scalar::U32, &op, args, ty)),
            Scalar::F16 | Scalar::F64 if matches!(intrinsic, Intrinsic::Derivative(_)) => {
                Some(self.through(Scalar::F32, &op, args, ty))
            }
            Scalar::F64 if let Intrinsic::Math(op) = intrinsic => {
                double::expand(self.builder, op, args)
            }
            scalar if intrinsic == Intrinsic::Math(MathOp::Abs) && scalar.is_unsigned_integer() => {
                Some(args[0])
            }
            _ => None,
        }
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Value], ty: Ty) -> Option<Value> {
        match intrinsic {
            Intrinsic::Cast(op @ (CastOp::BitCast | CastOp::Reinterpret)) => {
                self.cast(args[0], ty, op == CastOp::BitCast)
            }
            Intrinsic::Geometry(op) => self.geometry(op, args, ty),
            Intrinsic::Buffer(BufferOp::ArrayLength) => {
                let len = self.builder.module.part_count(self.builder.pointee(args[0]))?;
                Some(self.builder.uint(len))
            }
            Intrinsic::Debug(DebugOp::Print)
            | Intrinsic::Vulkan(VulkanOp::Assembly | VulkanOp::Abort)
                if self.session.options.is_for_vulkan() =>
            {
                Some(super::vulkan::expand_text_operands(
                    self.session,
                    self.builder,
                    intrinsic,
                    args,
                    ty,
                ))
            }
            Intrinsic::Texture(_) if self.session.options.is_for_vulkan() => None,
            Intrinsic::Debug(DebugOp::Print) => {
                Some(super::interpreted::expand_print(self.session, self.builder, args))
            }
            Intrinsic::Static(StaticOp::Unavailable) => {
                let text = self
                    .builder
                    .function
                    .constant(args[0])
                    .map(|constant| self.builder.module.terms[constant]);
                let message = match text {
                    Some(Term::Text(text)) => self.session.names[text].to_owned(),
                    _ => "wgpu cannot supply this value".to_owned(),
                };
                self.session.report(Code::Unsupported, self.builder.span, message);
                None
            }
            Intrinsic::Texture(op) => Some(self.texture(op, args, ty)),
            _ => None,
        }
    }
}

fn is_componentwise(intrinsic: Intrinsic) -> bool {
    match intrinsic {
        Intrinsic::Wave(WaveOp::Ballot | WaveOp::Any | WaveOp::All) => false,
        Intrinsic::Wave(_) | Intrinsic::Derivative(_) => true,
        _ => intrinsic.class() == IntrinsicClass::Componentwise,
    }
}

/// A selector has 32 bits. Any other becomes the number of its case.
fn narrow_selector(builder: &mut Builder, switch: Value) {
    let selector = builder.inst(switch).args[0];
    if matches!(builder.ty(selector), Ty::INT | Ty::UINT) {
        return;
    }
    let Op::Switch(mut cases) = builder.inst(switch).op.clone() else { return };
    let mut chosen = builder.uint(0);
    for (case, number) in cases.cases.iter_mut().zip(1..) {
        let number = builder.module.terms.integer(Scalar::U32, number);
        for value in std::mem::replace(&mut case.values, vec![number]) {
            let (value, number) = (builder.constant(value), builder.constant(number));
            let matches = builder.binary(BinaryOp::Equal, selector, value);
            chosen = builder.select(matches, number, chosen);
        }
    }
    let inst = &mut builder.function.insts[switch];
    (inst.op, inst.args[0]) = (Op::Switch(cases), chosen);
}
