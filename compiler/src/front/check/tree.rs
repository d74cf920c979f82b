//! The checked form of bodies: every name resolved, every conversion explicit.

use std::rc::Rc;

use super::{DeclId, DeclRef, Parts, Ty};
use crate::base::source::Span;
use crate::base::{BinaryOp, Name, UnaryOp, handle};
use crate::ir::{MatrixOrder, PackPart, Unrolling};

handle!(ExprId);
handle!(LocalId);

/// Names a loop, a switch or a `catch` handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Label(pub u32);

/// The code of a function, or of an initializer.
#[derive(Debug)]
pub(crate) struct Body {
    /// `this` comes first, except in a constructor, where it is an ordinary variable.
    pub params: Vec<LocalId>,
    /// For a lambda: the outer variables that the fields of its `this` stand for.
    pub captures: Vec<LocalId>,
    pub code: Stmt,
    /// The first use of a value that is only known at run time.
    pub runtime_input: Option<DeclId>,
    pub callees: Vec<DeclId>,
}

#[derive(Debug)]
pub(crate) struct Local {
    pub name: Name,
    pub span: Span,
    pub ty: Ty,
    /// Why it cannot be assigned to, if so.
    pub frozen: Option<Frozen>,
    /// Whether anything writes to it after its declaration.
    pub is_written: bool,
    pub is_precise: bool,
    pub order: Option<MatrixOrder>,
    /// Whether it is declared among the cases of a `switch`, where later cases see it.
    pub outlives_region: bool,
    /// The initializer of a `const`, through which constants fold.
    pub constant: Option<ExprId>,
    /// The number of the type that an interface value is opened as, until it is assigned to.
    pub slot: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frozen {
    Const,
    /// `this`, outside a `[mutating]` method.
    Receiver,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    /// The matrix order that a cast or a constructor names.
    pub order: Option<MatrixOrder>,
    pub span: Span,
}

pub(crate) type Exprs = Rc<[ExprId]>;

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    Error,
    /// An integer, bool or enum.
    Int(i64),
    Float(f64),
    Text(Name),
    /// A constant that depends on generic arguments.
    Term(Ty),
    Zero,
    /// `{…}`, until it is converted to a type.
    List(Exprs),

    Local(LocalId),
    Global(DeclRef),
    /// The value of a `static const`, or the default of a field, which may read `this`.
    Initializer(DeclRef, Option<ExprId>),
    DefaultArgument(DeclRef, u32),
    /// A field of a struct, or an element of a tuple or a pack.
    Field(ExprId, u32),
    BitField(ExprId, super::Bits),
    Element(ExprId, ExprId),
    /// Several parts of a vector, tuple or matrix; the second number is a matrix's column.
    Swizzle(ExprId, Rc<[(u32, u32)]>),
    /// What a buffer holds.
    Contents(ExprId),
    /// A property or subscript; the receiver, if it has one, is the first argument.
    Accessed(DeclRef, Exprs),

    Call(Call),
    FunctionValue(DeclRef),
    CallValue(ExprId, Exprs),

    Construct(Exprs),
    /// Joins packs.
    Concat(Exprs),
    Splat(ExprId),
    /// A conversion to another scalar type in the same shape, or to or from an enum.
    Convert(ExprId),
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// Evaluates one side only; `&&` and `||` become this too.
    Conditional(ExprId, ExprId, ExprId),
    Select(ExprId, ExprId, ExprId),

    Assign(ExprId, ExprId),
    Update(Update),
    /// Gives a value a name, so that it is evaluated once.
    Let(LocalId, ExprId, ExprId),
    Sequence(ExprId, ExprId),

    /// Makes an interface value.
    Wrap(ExprId),
    /// An interface value as the type that it holds.
    Open(ExprId),
    /// The pack of the expression's values for each element of the pack type.
    Expand(ExprId, Ty),
    Each(ExprId),
    Pick(PackPart, ExprId),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub callee: DeclRef,
    /// The receiver, if there is one, comes first.
    pub args: Exprs,
    /// Runs an interface's default body, and not the implementing type's method.
    pub is_default: bool,
    /// Where an error goes: to a handler, or else out of the function.
    pub handler: Option<Label>,
}

/// `place op= operand`, `++` and `--`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Update {
    pub place: ExprId,
    /// The operand is evaluated after the place, and before the place is read.
    pub operand: ExprId,
    /// Holds the value of the operand.
    pub held: LocalId,
    /// Holds the value that the place had.
    pub old: LocalId,
    pub new: ExprId,
    pub yields_old: bool,
}

#[derive(Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StmtKind {
    /// A statement with an error, which might have done anything.
    Error,
    Expr(ExprId),
    Declare(LocalId, Option<ExprId>),
    /// Runs the initializer of a function's `static` variable the first time that it is reached.
    InitializeOnce(DeclRef, ExprId),
    Block(Vec<Stmt>),
    If(ExprId, Box<Stmt>, Option<Box<Stmt>>),
    Loop(Loop),
    Switch(Label, ExprId, Vec<Arm>),
    Break(Label),
    Continue(Label),
    Return(Option<ExprId>),
    Discard,
    Defer(Box<Stmt>),
    Throw(ExprId, Option<Label>),
    Catch(Box<Stmt>, Vec<Handler>),
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub label: Label,
    pub condition: Option<ExprId>,
    /// Whether the condition comes before the body, unlike in `do … while`.
    pub tests_first: bool,
    /// Whether a `continue` leads to it.
    pub is_continued: bool,
    pub step: Option<ExprId>,
    pub body: Box<Stmt>,
    pub unrolling: Unrolling,
    /// `[MaxIters]`
    pub max_iterations: Option<Ty>,
}

#[derive(Debug, Default)]
pub(crate) struct Arm {
    /// The constants of its `case` labels, which may depend on generic arguments.
    pub values: Vec<Ty>,
    pub is_default: bool,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub(crate) struct Handler {
    pub label: Label,
    pub error: Option<LocalId>,
    pub body: Stmt,
}

impl ExprKind {
    /// The operands, in the order of evaluation.
    pub fn operands(&self) -> Parts<ExprId> {
        use ExprKind::*;
        match *self {
            Error | Int(_) | Float(_) | Text(_) | Term(_) | Zero | Local(_) | Global(_) => {
                Parts::None
            }
            DefaultArgument(..) | FunctionValue(_) => Parts::None,
            Pick(_, pack) => Parts::One([pack]),
            Initializer(_, None) => Parts::None,
            Initializer(_, Some(this)) => Parts::One([this]),
            Field(a, _) | BitField(a, _) | Swizzle(a, _) | Contents(a) | Splat(a) => {
                Parts::One([a])
            }
            Convert(a) | Unary(_, a) | Wrap(a) | Open(a) | Expand(a, _) | Each(a) => {
                Parts::One([a])
            }
            Element(a, b) | Binary(_, a, b) | Assign(a, b) | Let(_, a, b) | Sequence(a, b) => {
                Parts::Two([a, b])
            }
            Conditional(a, b, c) | Select(a, b, c) => Parts::Three([a, b, c]),
            Update(update) => Parts::Three([update.place, update.operand, update.new]),
            List(ref all) | Accessed(_, ref all) | Construct(ref all) | Concat(ref all) => {
                Parts::Shared(all.clone())
            }
            Call(ref call) => Parts::Shared(call.args.clone()),
            CallValue(callee, ref args) => {
                Parts::Shared([callee].into_iter().chain(args.iter().copied()).collect())
            }
        }
    }
}
