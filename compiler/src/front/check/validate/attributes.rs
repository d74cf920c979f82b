//! Attributes: the built-in ones, and those that a struct marked `[__AttributeUsage]` declares.

use std::ops::RangeInclusive;

use super::{Bearer, entry_points, placement};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::spelling::nearest;
use crate::front::check::names;
use crate::front::check::{Database, DeclId, ExprId, FieldRole, Kind, ModuleId, bodies, count};
use crate::front::syntax::ast::{self, Attribute, AttributeKind, DeclKind, Expr, Stmt, StmtKind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum On {
    Loop,
    Branch,
    Function,
    Accessor,
    Struct,
    Enum,
    Interface,
    Type,
    Data,
    Parameter,
    /// Data, or the result of a function.
    Varying,
    Anything,
}

impl On {
    fn includes(self, other: On) -> bool {
        match (self, other) {
            (On::Anything, _) | (On::Function, On::Accessor) | (On::Data, On::Parameter) => true,
            (On::Varying, On::Data | On::Parameter | On::Function) => true,
            (On::Type, On::Struct | On::Enum | On::Interface) => true,
            _ => self == other,
        }
    }
}

/// What the checker makes of an attribute in the user's code.
enum Rule {
    /// It stands on such things, with so many arguments.
    Applies(On, RangeInclusive<usize>),
    /// It is for another target, or for a stage that is checked but never lowered.
    OtherStage,
    /// It has no meaning for users, unless a struct declares it.
    Undeclared,
}

fn rule(kind: AttributeKind) -> Rule {
    use AttributeKind::*;
    match kind {
        Shader | OverloadRank | OutputTopology | ForwardDerivative | BackwardDerivative
        | ForwardDerivativeOf | BackwardDerivativeOf | PrimalSubstitute | PrimalSubstituteOf
        | RootSignature => Rule::Applies(On::Function, 1..=1),
        NumThreads | WaveSize => Rule::Applies(On::Function, 1..=3),
        HostCallable
        | Mutating
        | ConstRef
        | Ref
        | ForceInline
        | UnsafeForceInlineEarly
        | NoInline
        | NoDiscard
        | EarlyDepthStencil
        | MaximallyReconverges
        | DerivativeGroupQuad
        | DerivativeGroupLinear
        | NoSideEffect
        | ReadNone
        | ForwardDifferentiable
        | MaybeDifferentiable
        | NoDiffThis
        | PreferCheckpoint => Rule::Applies(On::Function, 0..=0),
        NonMutating => Rule::Applies(On::Accessor, 0..=0),
        ImplicitConversion => Rule::Applies(On::Function, 0..=2),
        SpirvInstruction => Rule::Applies(On::Function, 1..=2),
        Differentiable | BackwardDifferentiable | PreferRecompute => {
            Rule::Applies(On::Function, 0..=1)
        }
        TreatAsDifferentiable => Rule::Applies(On::Anything, 0..=0),
        DerivativeMember | Offset | ConstantId | InputAttachmentIndex | Format => {
            Rule::Applies(On::Data, 1..=1)
        }
        Unroll | ForceUnroll => Rule::Applies(On::Loop, 0..=1),
        MaxIters => Rule::Applies(On::Loop, 1..=1),
        Loop | FastOpt | AllowUavCondition => Rule::Applies(On::Loop, 0..=0),
        Branch | Flatten | ForceCase | Call => Rule::Applies(On::Branch, 0..=0),
        Flags | UnscopedEnum => Rule::Applies(On::Enum, 0..=0),
        AnyValueSize => Rule::Applies(On::Interface, 1..=1),
        Sealed | Open | Specialize => Rule::Applies(On::Type, 0..=0),
        AttributeUsage => Rule::Applies(On::Type, 1..=1),
        Binding => Rule::Applies(On::Data, 1..=2),
        PushConstant | VkSpecializationConstant | SpecializationConstant | CombinedImageSampler => {
            Rule::Applies(On::Data, 0..=0)
        }
        Location | BlendSource | BuiltInVarying => Rule::Applies(On::Varying, 1..=1),
        Deprecated => Rule::Applies(On::Anything, 1..=1),
        Require => Rule::Applies(On::Anything, 1..=usize::MAX),
        ShaderRecord => Rule::Applies(On::Data, 0..=0),
        CounterBinding => Rule::Applies(On::Data, 1..=1),
        QuadDerivatives | RequireFullQuads => Rule::Applies(On::Function, 0..=0),
        TargetIntrinsic | IntrinsicOp | SpecializedForTarget => Rule::Applies(On::Function, 0..=1),
        MaxVertexCount | Instance | Domain | Partitioning | OutputControlPoints
        | PatchConstantFunc | MaxTessFactor | RayPayload | HostTarget => Rule::OtherStage,
        Builtin | Intrinsic | Requires | PerPrimitive | Supplied | Underived | Scalars | Shapes
        | Elements | Structural | MeshOutput | Texel | Indirect | RayData | User => {
            Rule::Undeclared
        }
    }
}

/// What a case of `_AttributeTargets` stands for.
fn usage(target: i64) -> Option<On> {
    [On::Struct, On::Data, On::Function, On::Parameter, On::Enum]
        .get(usize::try_from(target).ok()?.checked_sub(1)?)
        .copied()
}

pub(crate) struct UserAttribute {
    decl: DeclId,
    pub name: Name,
    pub span: Span,
    /// The name of each field, and the literal that it is given. A vector `v` is `v_x`, `v_y` and so on.
    pub args: Vec<(Name, ExprId)>,
}

pub(super) fn check_attributes(db: &mut Database, decl: DeclId) {
    let declaration = &db.decls[decl];
    let (syntax, kind) = (declaration.syntax.clone(), declaration.kind);
    if declaration.module == ModuleId::LIBRARY {
        return;
    }
    let on = match kind {
        Kind::Accessor(_) => On::Accessor,
        Kind::Struct => On::Struct,
        Kind::Enum => On::Enum,
        Kind::Interface => On::Interface,
        _ if kind.has_signature() => On::Function,
        _ if kind.is_type() => On::Type,
        Kind::Field | Kind::Variable(_) => On::Data,
        _ => On::Anything,
    };
    check_attribute_list(db, &syntax.modifiers.attributes, on);
    if let (DeclKind::Enum { is_class: true, .. }, Some(attribute)) =
        (&syntax.kind, db.decls.attribute(decl, AttributeKind::UnscopedEnum))
    {
        db.error(Code::InvalidAttribute, attribute.name.span, "an `enum class` cannot be unscoped");
    }
    if matches!(kind, Kind::Field | Kind::Variable(_))
        && (!syntax.modifiers.attributes.is_empty() || syntax.modifiers.register.is_some())
    {
        let ty = db.type_of(decl);
        placement::check_placement(db, &syntax, Bearer::Declaration(kind), ty);
    }
    if matches!(kind, Kind::Function | Kind::Constructor) {
        entry_points::check_callable(db, decl);
        for param in &db.signature(decl).params {
            let Some(syntax) = &param.syntax else { continue };
            check_attribute_list(db, &syntax.modifiers.attributes, On::Parameter);
            placement::check_placement(db, syntax, Bearer::Parameter, param.ty);
        }
    }
}

pub fn check_statement_attributes(db: &mut Database, stmt: &Stmt) {
    let mut inner = stmt;
    while let StmtKind::Labelled(_, next) = &inner.kind {
        inner = next;
    }
    let on = match inner.kind {
        StmtKind::For { .. } | StmtKind::DoWhile(..) => On::Loop,
        StmtKind::If(..) | StmtKind::IfLet(..) | StmtKind::Switch(..) => On::Branch,
        _ => On::Anything,
    };
    check_attribute_list(db, &stmt.attributes, on);
}

fn check_attribute_list(db: &mut Database, all: &[Attribute], on: On) {
    for (at, attribute) in all.iter().enumerate() {
        if attribute.kind == AttributeKind::NumThreads
            && Attribute::find(&all[..at], attribute.kind).is_some()
        {
            let name = db.text(attribute.name.name);
            db.error(
                Code::InvalidAttribute,
                attribute.name.span,
                format!("`[{name}]` is written twice"),
            );
        }
        check_attribute(db, attribute, on);
    }
}

/// What is wrong with the first argument of a built-in attribute that nothing else reads.
fn argument_problem(
    db: &mut Database,
    kind: AttributeKind,
    argument: &Expr,
) -> Option<&'static str> {
    let (is_valid, problem) = match kind {
        AttributeKind::Deprecated => {
            (matches!(argument.kind, ast::ExprKind::String(_)), "takes a string")
        }
        AttributeKind::WaveSize => (
            bodies::integer(db, argument, "the size of a wave")
                .is_none_or(|size| matches!(size, 4 | 8 | 16 | 32 | 64 | 128)),
            "takes a power of two from 4 to 128",
        ),
        AttributeKind::AttributeUsage => (
            bodies::integer(db, argument, "the target of an attribute")
                .is_none_or(|target| usage(target).is_some()),
            "takes one of the `_AttributeTargets`",
        ),
        AttributeKind::OverloadRank => return bodies::integer(db, argument, "a rank").and(None),
        _ => return None,
    };
    if is_valid { None } else { Some(problem) }
}

/// Whether a struct declares the attribute. It is an error if that is for other declarations.
fn check_user_attribute(db: &mut Database, attribute: &Attribute, on: On) -> bool {
    let Some(UserAttribute { decl, name, span, .. }) = user_attribute(db, attribute) else {
        return false;
    };
    let syntax = db.decls[decl].syntax.clone();
    let usages = syntax
        .modifiers
        .attributes
        .iter()
        .filter(|usage| usage.kind == AttributeKind::AttributeUsage);
    let stated: Vec<&Expr> = usages.filter_map(|usage| usage.args.first()).collect();
    // The library's attributes are for resources, which may be parameters too.
    let is_own = db.decls[decl].module == ModuleId::LIBRARY;
    let applies = stated.into_iter().any(|target| {
        let (target, _) =
            db.within(decl, |db| db.attempt(|db| usage(bodies::integer(db, target, "a target")?)));
        target.is_none_or(|stated| {
            stated == on || stated.includes(on) && (is_own || on != On::Parameter)
        })
    });
    if !applies {
        db.error(
            Code::InvalidAttribute,
            span,
            format!("`[{}]` does not apply here; see its `__AttributeUsage`", db.text(name)),
        );
    }
    true
}

fn check_attribute(db: &mut Database, attribute: &Attribute, on: On) {
    let (name, span) = (db.session.names.shared(attribute.name.name), attribute.name.span);
    let given = attribute.args.len();
    let problem = match rule(attribute.kind) {
        Rule::Applies(wanted, _) if !wanted.includes(on) => "does not apply here".into(),
        Rule::Applies(_, arity) if given < *arity.start() => {
            format!("needs {}", count(*arity.start(), "argument"))
        }
        Rule::Applies(_, arity) if given > *arity.end() => {
            format!("takes at most {}", count(*arity.end(), "argument"))
        }
        Rule::Applies(..) => {
            let Some(first) = attribute.args.first() else { return };
            let Some(problem) = argument_problem(db, attribute.kind, first) else { return };
            problem.into()
        }
        Rule::OtherStage => return,
        Rule::Undeclared if check_user_attribute(db, attribute, on) => return,
        Rule::Undeclared => {
            let usable = AttributeKind::KNOWN
                .iter()
                .filter(|&&kind| matches!(rule(kind), Rule::Applies(..)));
            let known: Vec<&str> = usable.flat_map(|kind| kind.spellings()).copied().collect();
            let (mut written, mut meant) = (name.to_string(), nearest(&name, &known));
            // The parser has turned `vk::binding` into `vk_binding`.
            if db.session.sources.text(span).contains("::") {
                written = written.replacen('_', "::", 1);
                meant = meant.map(|meant| meant.replacen('_', "::", 1));
            }
            let message = format!("the attribute `{written}` is unknown, and ignored");
            db.error(Code::UnknownAttribute, span, message).did_you_mean(&written, meant);
            return;
        }
    };
    db.error(Code::InvalidAttribute, span, format!("`[{name}]` {problem}"));
}

/// The kind of an attribute, where one that the library declares may stand for a built-in one.
pub fn attribute_meaning(db: &mut Database, attribute: &Attribute) -> AttributeKind {
    if attribute.kind == AttributeKind::User
        && let Some(UserAttribute { decl, .. }) = user_attribute(db, attribute)
        && db.decls.has_attribute(decl, AttributeKind::PerPrimitive)
    {
        return AttributeKind::PerPrimitive;
    }
    attribute.kind
}

/// Checks an attribute's arguments in the current scope, if a struct declares the attribute.
pub fn user_attribute(db: &mut Database, attribute: &Attribute) -> Option<UserAttribute> {
    let (name, span) = (attribute.name.name, attribute.name.span);
    if let Rule::Applies(..) = rule(attribute.kind) {
        return None;
    }
    let text = db.session.names.shared(name);
    let long = db.session.names.intern(&format!("{text}Attribute"));
    let found =
        [long, name].into_iter().flat_map(|name| names::lookup(db, name)).collect::<Vec<_>>();
    let decl = found
        .into_iter()
        .map(|found| found.decl)
        .find(|&candidate| db.decls.has_attribute(candidate, AttributeKind::AttributeUsage))?;
    db.note_use(attribute.name, decl);
    let fields = db.fields(decl);
    let defaults = fields.iter().skip(attribute.args.len()).map_while(|field| match field.role {
        FieldRole::Declared(field) => db.decls[field].variable()?.init.clone(),
        _ => None,
    });
    let given: Vec<Expr> = attribute.args.iter().cloned().chain(defaults).collect();
    if given.len() != fields.len() {
        let message = format!(
            "`[{text}]` takes {}, not {}",
            count(fields.len(), "argument"),
            attribute.args.len()
        );
        db.error(Code::InvalidAttribute, span, message);
    }
    let mut args = Vec::new();
    for (field, syntax) in fields.iter().zip(&given) {
        let literals = bodies::attribute_literals(db, syntax, field.ty);
        let FieldRole::Declared(decl) = field.role else { continue };
        if let [only] = literals[..] {
            args.push((db.decls[decl].name, only));
            continue;
        }
        for (literal, axis) in literals.into_iter().zip(['x', 'y', 'z', 'w']) {
            let name = format!("{}_{axis}", db.name(decl));
            args.push((db.session.names.intern(&name), literal));
        }
    }
    Some(UserAttribute { decl, name, span, args })
}
