//! The syntax tree. Types are expressions, since only the checker can tell the two apart.

mod attribute;

use std::rc::Rc;

use super::Body;
use crate::base::source::Span;
use crate::base::{BinaryOp, Name, RegisterClass, Scalar, UnaryOp};

pub(crate) use attribute::{Attribute, AttributeKind};

pub(crate) use crate::base::session::ModulePath;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ident {
    pub name: Name,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct File {
    pub decls: Vec<Rc<Decl>>,
    /// The year of `#language slang 2026`.
    pub version: Option<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Decl {
    /// Empty where there is none. Operators are named as in `operator+`; constructors are
    /// `__init` and subscripts `__subscript`.
    pub name: Ident,
    pub kind: DeclKind,
    pub modifiers: Modifiers,
    /// From `<…>` or `__generic<…>`, and from `where`.
    pub generics: Generics,
    pub doc: Option<Name>,
}

impl Decl {
    /// Whether it has generic parameters or constraints that its kind cannot have.
    pub fn has_misplaced_generics(&self) -> bool {
        use DeclKind::*;
        let Generics { params, constraints } = &self.generics;
        match self.kind {
            Function(_) | Constructor(_) | Subscript(_) | Struct(_) | Interface(_) => false,
            Extension { .. } | Enum { .. } | Alias { .. } | Error => false,
            AssociatedType { .. } | GlobalTypeParam { .. } => !params.is_empty(),
            _ => !params.is_empty() || !constraints.is_empty(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum DeclKind {
    /// One declarator: `int a, b[2];` is two declarations, and array suffixes are part of the type.
    Variable(Variable),
    Function(Function),
    Constructor(Function),
    Subscript(Accessed),
    Property(Accessed),
    /// `struct {…} x;` is a struct with a synthesized name, followed by a variable of that type.
    Struct(Aggregate),
    Interface(Aggregate),
    Extension {
        target: Expr,
        body: Aggregate,
    },
    /// `cbuffer Name {…}`, or `tbuffer`.
    ConstantBlock(Vec<Rc<Decl>>),
    /// `is_class` is for `enum class`.
    Enum {
        bases: Vec<Expr>,
        cases: Vec<Rc<Decl>>,
        is_class: bool,
    },
    EnumCase(Option<Expr>),
    /// `typedef`, `typealias`, or `struct Name : IFoo = Other;` with its bases.
    Alias {
        target: Expr,
        bases: Vec<Expr>,
    },
    AssociatedType {
        bounds: Vec<Expr>,
    },
    /// `type_param T : IFoo;`
    GlobalTypeParam {
        bounds: Vec<Expr>,
    },
    /// `namespace A.B {…}` nests.
    Namespace(Vec<Rc<Decl>>),
    Using(Expr),
    /// `module name;`
    Module,
    Implementing,
    Import(ModulePath),
    Include(ModulePath),
    /// `static_assert(…);` outside a function.
    StaticAssert(Expr),
    /// The parser gave up and reported why. Uses of the name, if it got that far, raise no error.
    Error,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    /// `None` for `let` and `var` without a type. `let` sets [`Keyword::Let`].
    pub ty: Option<Expr>,
    pub init: Option<Expr>,
    pub bit_width: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// Each is a [`DeclKind::Variable`] whose `init` is the default argument.
    pub params: Vec<Rc<Decl>>,
    /// `None` for constructors, and for `func` without `->`. Its semantic is the function's.
    pub result: Option<Expr>,
    pub throws: Option<Expr>,
    pub body: Option<Body>,
}

/// A property or subscript.
#[derive(Clone, Debug)]
pub(crate) struct Accessed {
    pub params: Vec<Rc<Decl>>,
    pub ty: Expr,
    /// Empty for a declaration that ends in `;`.
    pub accessors: Vec<Accessor>,
}

#[derive(Clone, Debug)]
pub(crate) struct Accessor {
    pub kind: AccessorKind,
    pub span: Span,
    pub modifiers: Modifiers,
    /// The name in `set(value)`.
    pub param: Option<Ident>,
    /// The type in `set(value : T)`, which must be that of the property.
    pub param_type: Option<Expr>,
    pub body: Option<Body>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AccessorKind {
    Get,
    Set,
    Ref,
}

#[derive(Clone, Debug)]
pub(crate) struct Aggregate {
    pub bases: Vec<Expr>,
    /// `None` for `struct Name;`.
    pub members: Option<Vec<Rc<Decl>>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Generics {
    pub params: Vec<GenericParam>,
    /// `<T : IFoo>` is recorded here too, as `T : IFoo`.
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Debug)]
pub(crate) struct GenericParam {
    pub name: Ident,
    /// The type of a value parameter: `let N : int` or `int N`.
    pub value_type: Option<Expr>,
    /// Declared with `each`.
    pub is_pack: bool,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug)]
pub(crate) enum Constraint {
    /// `where T : IA, IB` is two of these; `IA & IB` stays one, as a binary expression.
    Conforms { subject: Expr, bound: Expr, optional: bool },
    /// Two types, or `countof(T) == N`.
    Equals(Expr, Expr),
    /// `where nonempty(T)`
    NonEmpty(Expr),
    /// `where To(From)`, with `implicit` after it or not.
    Converts { to: Expr, from: Expr, implicit: bool },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Modifiers {
    pub keywords: Vec<(Keyword, Span)>,
    pub attributes: Vec<Attribute>,
    pub semantic: Option<Ident>,
    pub register: Option<Register>,
    /// `packoffset(c1.y)`, in bytes.
    pub pack_offset: Option<(u32, Span)>,
}

impl Modifiers {
    pub fn find(&self, keyword: Keyword) -> Option<Span> {
        for &(written, span) in &self.keywords {
            if written == keyword {
                return Some(span);
            }
        }
        None
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.find(keyword).is_some()
    }

    pub fn attribute(&self, kind: AttributeKind) -> Option<&Attribute> {
        Attribute::find(&self.attributes, kind)
    }
}

/// `in out` is `InOut`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keyword {
    Static,
    Const,
    Constexpr,
    Let,
    Uniform,
    Groupshared,
    In,
    Out,
    InOut,
    /// `__ref`
    Ref,
    /// `__constref`
    ConstRef,
    Public,
    Internal,
    Private,
    Extern,
    Export,
    /// `__exported`
    Exported,
    Inline,
    Override,
    Dyn,
    RowMajor,
    ColumnMajor,
    Unorm,
    Snorm,
    Precise,
    Volatile,
    /// `globallycoherent` or `coherent`
    Coherent,
    NoDiff,
    NoInterpolation,
    NoPerspective,
    Linear,
    Centroid,
    Sample,
    /// `__prefix` and `__postfix`, on `operator++` and `operator--`.
    Prefix,
    Postfix,
    Stage(StageKeyword),
}

impl Keyword {
    pub fn is_visibility(self) -> bool {
        matches!(self, Self::Public | Self::Internal | Self::Private)
    }
}

/// A keyword on a parameter of a geometry or mesh stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StageKeyword {
    Point,
    Line,
    Triangle,
    LineAdjacency,
    TriangleAdjacency,
    PerVertex,
    Mesh(MeshRole),
}

/// What a parameter of a mesh or task shader holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MeshRole {
    Vertices,
    Indices,
    Primitives,
    Payload,
}

impl StageKeyword {
    const ALL: [Self; 10] = [
        Self::Point,
        Self::Line,
        Self::Triangle,
        Self::LineAdjacency,
        Self::TriangleAdjacency,
        Self::PerVertex,
        Self::Mesh(MeshRole::Vertices),
        Self::Mesh(MeshRole::Indices),
        Self::Mesh(MeshRole::Primitives),
        Self::Mesh(MeshRole::Payload),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|keyword| keyword.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Line => "line",
            Self::Triangle => "triangle",
            Self::LineAdjacency => "lineadj",
            Self::TriangleAdjacency => "triangleadj",
            Self::PerVertex => "pervertex",
            Self::Mesh(MeshRole::Vertices) => "vertices",
            Self::Mesh(MeshRole::Indices) => "indices",
            Self::Mesh(MeshRole::Primitives) => "primitives",
            Self::Mesh(MeshRole::Payload) => "payload",
        }
    }
}

/// `register(t3, space1)`
#[derive(Clone, Copy, Debug)]
pub(crate) struct Register {
    pub class: RegisterClass,
    pub index: u32,
    pub space: u32,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// Also `this` and `This`.
    Name(Name),
    /// `::name`
    GlobalName(Name),
    /// Also characters. The type follows from the suffix and the size, as in slangc.
    Integer(u64, Scalar),
    Float(f64, Scalar),
    Bool(bool),
    /// Without quotes or escapes; adjacent literals are joined.
    String(Name),
    None,
    /// `a.b` and `a::b`. The name is empty in a dangling `a.`, which the parser has reported.
    Member(Box<Expr>, Ident),
    /// `a<b, c>`
    Generic(Box<Expr>, Vec<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    /// `a[i, j]`, `T[4]`, `T[]`. The declarator of `int a[2][3]` has the type `(int[3])[2]`.
    Index(Box<Expr>, Vec<Expr>),
    Plus(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `=`, or `+=` and its kin.
    Assign(Option<BinaryOp>, Box<Expr>, Box<Expr>),
    /// `++` is `Add` and `--` is `Subtract`.
    Step {
        op: BinaryOp,
        prefix: bool,
        operand: Box<Expr>,
    },
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    /// `a, b`
    Comma(Box<Expr>, Box<Expr>),
    /// `(a, b)` and `()`, from language version 2026 on.
    Tuple(Vec<Expr>),
    /// `(Type) operand`
    Cast(Box<Expr>, Box<Expr>),
    /// `{a, b}`
    List(Vec<Expr>),
    Is(Box<Expr>, Box<Expr>),
    As(Box<Expr>, Box<Expr>),
    /// `sizeof(x)`, `alignof(x, Layout)`, `countof(x)`
    Measure(Measure, Vec<Expr>),
    Try(Box<Expr>),
    Expand(Box<Expr>),
    Each(Box<Expr>),
    /// `=> value` is a body that returns the value.
    Lambda(Vec<Rc<Decl>>, Rc<Stmt>),
    /// `functype(A, B) -> R`
    FunctionType(Vec<Expr>, Box<Expr>),
    /// `row_major float4x4`, `unorm float4` and `no_diff x`, where no declaration holds the keyword.
    Modified(Keyword, Box<Expr>),
    /// `fwd_diff(f)` or `bwd_diff(f)`
    Derivative {
        backward: bool,
        function: Box<Expr>,
    },
    /// `T*`
    PointerTo(Box<Expr>),
    /// `*p`, also as the object in `p->x`.
    Dereference(Box<Expr>),
    /// `&x`
    AddressOf(Box<Expr>),
    /// `nullptr`
    Null,
    /// Code that is not Slang, with the type of its value. Without one, it has the function's.
    TargetCode(TargetCode, Option<Box<Expr>>),
    /// `spirv_asm {…}`: words in which numbers stand for the operands, counting from 1.
    Assembly(Name, Vec<Expr>),
    /// The parser has reported it.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TargetCode {
    /// `__intrinsic_asm "…"`
    Assembly,
    /// A `__target_switch` whose cases are all for other targets.
    MissingCase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Measure {
    Size,
    Align,
    Count,
}

#[derive(Clone, Debug)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
    pub attributes: Vec<Attribute>,
}

impl Stmt {
    /// A statement without attributes.
    pub fn new(kind: StmtKind, span: Span) -> Self {
        Self { kind, span, attributes: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum StmtKind {
    Empty,
    Expr(Expr),
    Decls(Vec<Rc<Decl>>),
    Block(Vec<Stmt>),
    If(Expr, Box<Stmt>, Option<Box<Stmt>>),
    IfLet(Ident, Expr, Box<Stmt>, Option<Box<Stmt>>),
    /// Also `while`, which has only a condition.
    For {
        init: Option<Box<Stmt>>,
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Box<Stmt>,
    },
    DoWhile(Box<Stmt>, Expr),
    /// The statements of the body, with the labels among them.
    Switch(Expr, Vec<Stmt>),
    /// `case value:`, or `default:`.
    Case(Option<Expr>),
    Labelled(Ident, Box<Stmt>),
    Break(Option<Ident>),
    Continue,
    Return(Option<Expr>),
    Discard,
    Defer(Box<Stmt>),
    Throw(Expr),
    /// `do {…} catch (e : E) {…} catch {…}`
    Catch(Box<Stmt>, Vec<Handler>),
    /// The parser has reported it. It may have held a `return` or an assignment.
    Error,
}

#[derive(Clone, Debug)]
pub(crate) struct Handler {
    pub error: Option<(Ident, Expr)>,
    pub body: Stmt,
}
