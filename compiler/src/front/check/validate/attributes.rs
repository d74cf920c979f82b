//! Attributes: the built-in ones, and those that a struct marked `[__AttributeUsage]` declares.

use super::Bearer;
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::names::hint;
use crate::front::check::{Checker, DeclId, ExprId, ExprKind, FieldRole, Kind, ModuleId, count};
use crate::front::syntax::ast::{self, Attribute, DeclKind, Expr, Stmt, StmtKind};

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

/// The name, what it stands on, and the fewest and most arguments. Names ignore case.
const BUILT_IN: &[(&str, On, usize, usize)] = &[
    ("shader", On::Function, 1, 1),
    ("numthreads", On::Function, 1, 3),
    ("HostCallable", On::Function, 0, 0),
    ("mutating", On::Function, 0, 0),
    ("nonmutating", On::Accessor, 0, 0),
    ("constref", On::Function, 0, 0),
    ("__ref", On::Function, 0, 0),
    ("ForceInline", On::Function, 0, 0),
    ("__unsafeForceInlineEarly", On::Function, 0, 0),
    ("noinline", On::Function, 0, 0),
    ("NoDiscard", On::Function, 0, 0),
    ("OverloadRank", On::Function, 1, 1),
    ("__implicit_conversion", On::Function, 0, 2),
    ("earlydepthstencil", On::Function, 0, 0),
    ("outputtopology", On::Function, 1, 1),
    ("WaveSize", On::Function, 1, 3),
    ("MaximallyReconverges", On::Function, 0, 0),
    ("DerivativeGroupQuad", On::Function, 0, 0),
    ("DerivativeGroupLinear", On::Function, 0, 0),
    ("vk_spirv_instruction", On::Function, 1, 2),
    ("NoSideEffect", On::Function, 0, 0),
    ("__readNone", On::Function, 0, 0),
    ("Differentiable", On::Function, 0, 1),
    ("ForwardDifferentiable", On::Function, 0, 0),
    ("BackwardDifferentiable", On::Function, 0, 1),
    ("MaybeDifferentiable", On::Function, 0, 0),
    ("NoDiffThis", On::Function, 0, 0),
    ("TreatAsDifferentiable", On::Anything, 0, 0),
    ("ForwardDerivative", On::Function, 1, 1),
    ("BackwardDerivative", On::Function, 1, 1),
    ("ForwardDerivativeOf", On::Function, 1, 1),
    ("BackwardDerivativeOf", On::Function, 1, 1),
    ("PrimalSubstitute", On::Function, 1, 1),
    ("PrimalSubstituteOf", On::Function, 1, 1),
    ("PreferRecompute", On::Function, 0, 1),
    ("PreferCheckpoint", On::Function, 0, 0),
    ("DerivativeMember", On::Data, 1, 1),
    ("unroll", On::Loop, 0, 1),
    ("ForceUnroll", On::Loop, 0, 1),
    ("MaxIters", On::Loop, 1, 1),
    ("loop", On::Loop, 0, 0),
    ("fastopt", On::Loop, 0, 0),
    ("allow_uav_condition", On::Loop, 0, 0),
    ("branch", On::Branch, 0, 0),
    ("flatten", On::Branch, 0, 0),
    ("forcecase", On::Branch, 0, 0),
    ("call", On::Branch, 0, 0),
    ("Flags", On::Enum, 0, 0),
    ("UnscopedEnum", On::Enum, 0, 0),
    ("anyValueSize", On::Interface, 1, 1),
    ("sealed", On::Type, 0, 0),
    ("open", On::Type, 0, 0),
    ("Specialize", On::Type, 0, 0),
    ("__AttributeUsage", On::Type, 1, 1),
    ("vk_binding", On::Data, 1, 2),
    ("gl_binding", On::Data, 1, 2),
    ("vk_push_constant", On::Data, 0, 0),
    ("push_constant", On::Data, 0, 0),
    ("vk_offset", On::Data, 1, 1),
    ("vk_constant_id", On::Data, 1, 1),
    ("vk_specialization_constant", On::Data, 0, 0),
    ("SpecializationConstant", On::Data, 0, 0),
    ("vk_location", On::Varying, 1, 1),
    ("wgpu_per_primitive", On::Data, 0, 0),
    ("vk_index", On::Varying, 1, 1),
    ("vk_builtin", On::Varying, 1, 1),
    ("vk_combinedImageSampler", On::Data, 0, 0),
    ("vk_input_attachment_index", On::Data, 1, 1),
    ("RootSignature", On::Function, 1, 1),
    ("vk_image_format", On::Data, 1, 1),
    ("format", On::Data, 1, 1),
    ("deprecated", On::Anything, 1, 1),
    ("require", On::Anything, 1, usize::MAX),
];

/// Attributes that change what a shader means, and that wgpu has no place for.
const UNSUPPORTED: &[&str] = &[
    "vk_shader_record",
    "shader_record",
    "vk_counter_binding",
    "QuadDerivatives",
    "RequireFullQuads",
];

/// Those of the stages that wgpu lacks; the entry point is the error.
const OTHER_STAGES: &[&str] = &[
    "maxvertexcount",
    "instance",
    "domain",
    "partitioning",
    "outputcontrolpoints",
    "patchconstantfunc",
    "maxtessfactor",
];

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
    /// By field; each is a literal.
    pub args: Vec<(Name, ExprId)>,
}

impl Checker<'_> {
    pub(super) fn check_attributes(&mut self, decl: DeclId) {
        let it = &self.decls[decl];
        let (syntax, kind) = (it.syntax.clone(), it.kind);
        if it.module == ModuleId::LIBRARY {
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
        self.check_attribute_list(&syntax.modifiers.attributes, on);
        if let (DeclKind::Enum { is_class: true, .. }, Some(attribute)) =
            (&syntax.kind, self.attribute(decl, "UnscopedEnum"))
        {
            self.error(
                Code::InvalidAttribute,
                attribute.name.span,
                "an `enum class` cannot be unscoped",
            );
        }
        // Without a body, it is an error only where it is called.
        if let Some(attribute) = self.attribute(decl, "vk_spirv_instruction")
            && self.decls[decl].has_body()
        {
            let message = "`[vk::spirv_instruction]` is not supported; without it, the body runs";
            self.error(Code::Unsupported, attribute.name.span, message);
        }
        if matches!(kind, Kind::Field | Kind::Variable(_))
            && (!syntax.modifiers.attributes.is_empty() || syntax.modifiers.register.is_some())
        {
            let ty = self.type_of(decl);
            self.check_placement(&syntax, Bearer::Declaration(kind), ty);
        }
        if matches!(kind, Kind::Function | Kind::Constructor) {
            self.check_callable(decl);
            for param in &self.signature(decl).params {
                let Some(syntax) = &param.syntax else { continue };
                self.check_attribute_list(&syntax.modifiers.attributes, On::Parameter);
                self.check_placement(syntax, Bearer::Parameter, param.ty);
            }
        }
    }

    pub(in crate::front::check) fn check_statement_attributes(&mut self, stmt: &Stmt) {
        let mut inner = stmt;
        while let StmtKind::Labelled(_, next) = &inner.kind {
            inner = next;
        }
        let on = match inner.kind {
            StmtKind::For { .. } | StmtKind::DoWhile(..) => On::Loop,
            StmtKind::If(..) | StmtKind::IfLet(..) | StmtKind::Switch(..) => On::Branch,
            _ => On::Anything,
        };
        self.check_attribute_list(&stmt.attributes, on);
    }

    fn check_attribute_list(&mut self, all: &[Attribute], on: On) {
        for (at, attribute) in all.iter().enumerate() {
            let name = self.text(attribute.name.name);
            if name.eq_ignore_ascii_case("numthreads")
                && self.find_attribute(&all[..at], name).is_some()
            {
                self.error(
                    Code::InvalidAttribute,
                    attribute.name.span,
                    format!("`[{name}]` is written twice"),
                );
            }
            self.check_attribute(attribute, on);
        }
    }

    /// What is wrong with the first argument of a built-in attribute that nothing else reads.
    fn argument_problem(&mut self, name: &str, argument: &Expr) -> Option<&'static str> {
        let (is_valid, problem) = match name {
            "deprecated" => (matches!(argument.kind, ast::ExprKind::String(_)), "takes a string"),
            "WaveSize" => (
                self.integer(argument, "the size of a wave")
                    .is_none_or(|it| matches!(it, 4 | 8 | 16 | 32 | 64 | 128)),
                "takes a power of two from 4 to 128",
            ),
            "__AttributeUsage" => (
                self.integer(argument, "the target of an attribute")
                    .is_none_or(|it| usage(it).is_some()),
                "takes one of the `_AttributeTargets`",
            ),
            "OverloadRank" => return self.integer(argument, "a rank").and(None),
            _ => return None,
        };
        (!is_valid).then_some(problem)
    }

    /// Whether a struct declares the attribute. It is an error if that is for other declarations.
    fn check_user_attribute(&mut self, attribute: &Attribute, on: On) -> bool {
        let Some(UserAttribute { decl, name, span, .. }) = self.user_attribute(attribute) else {
            return false;
        };
        let syntax = self.decls[decl].syntax.clone();
        let usages = syntax
            .modifiers
            .attributes
            .iter()
            .filter(|it| self.text(it.name.name) == "__AttributeUsage");
        let stated: Vec<&Expr> = usages.filter_map(|it| it.args.first()).collect();
        // The library's attributes are for resources, which may be parameters too.
        let is_own = self.decls[decl].module == ModuleId::LIBRARY;
        let applies = stated.into_iter().any(|target| {
            let (target, _) = self
                .within(decl, |this| this.attempt(|this| usage(this.integer(target, "a target")?)));
            target.is_none_or(|it| it == on || it.includes(on) && (is_own || on != On::Parameter))
        });
        if !applies {
            self.error(
                Code::InvalidAttribute,
                span,
                format!("`[{}]` does not apply here; see its `__AttributeUsage`", self.text(name)),
            );
        }
        true
    }

    fn check_attribute(&mut self, attribute: &Attribute, on: On) {
        let (name, span) = (self.session.names.shared(attribute.name.name), attribute.name.span);
        let is_named = |known: &str| known.eq_ignore_ascii_case(&name);
        let given = attribute.args.len();
        let problem = match BUILT_IN.iter().find(|row| is_named(row.0)) {
            Some(&(_, wanted, ..)) if !wanted.includes(on) => "does not apply here".into(),
            Some(&(.., least, _)) if given < least => format!("needs {}", count(least, "argument")),
            Some(&(.., most)) if given > most => {
                format!("takes at most {}", count(most, "argument"))
            }
            Some(&(known, ..)) => {
                match attribute.args.first().and_then(|it| self.argument_problem(known, it)) {
                    Some(problem) => problem.into(),
                    None => return,
                }
            }
            None if UNSUPPORTED.iter().any(|it| is_named(it)) => {
                self.error(Code::Unsupported, span, format!("wgpu has nothing like `[{name}]`"));
                return;
            }
            None if OTHER_STAGES.iter().any(|it| is_named(it))
                || self.check_user_attribute(attribute, on) =>
            {
                return;
            }
            None => {
                let known: Vec<&str> = BUILT_IN.iter().map(|row| row.0).collect();
                return self.warn(
                    Code::UnknownAttribute,
                    span,
                    format!(
                        "the attribute `{name}` is unknown, and ignored{}",
                        hint(&name, &known)
                    ),
                );
            }
        };
        self.error(Code::InvalidAttribute, span, format!("`[{name}]` {problem}"));
    }

    /// `None` if no struct declares the attribute. Its arguments are checked in the current scope.
    pub fn user_attribute(&mut self, attribute: &Attribute) -> Option<UserAttribute> {
        let (name, span) = (attribute.name.name, attribute.name.span);
        let text = self.session.names.shared(name);
        if BUILT_IN.iter().any(|row| row.0.eq_ignore_ascii_case(&text)) {
            return None;
        }
        let long = self.session.names.intern(&format!("{text}Attribute"));
        let found = [long, name].into_iter().flat_map(|name| self.lookup(name)).collect::<Vec<_>>();
        let decl = found
            .into_iter()
            .map(|it| it.decl)
            .find(|&it| self.attribute(it, "__AttributeUsage").is_some())?;
        let fields = self.fields(decl);
        let defaults =
            fields.iter().skip(attribute.args.len()).map_while(|field| match field.role {
                FieldRole::Declared(field) => self.decls[field].variable()?.init.clone(),
                _ => None,
            });
        let given: Vec<Expr> = attribute.args.iter().cloned().chain(defaults).collect();
        if given.len() != fields.len() {
            let message = format!(
                "`[{text}]` takes {}, not {}",
                count(fields.len(), "argument"),
                attribute.args.len()
            );
            self.error(Code::InvalidAttribute, span, message);
        }
        let mut args = Vec::new();
        for (field, syntax) in fields.iter().zip(&given) {
            let value = self.value_as(syntax, field.ty);
            let literal = match (
                self.exprs[value].kind.clone(),
                self.fold_float(value),
                self.fold_to_int(value),
            ) {
                (kind @ (ExprKind::Text(_) | ExprKind::Error), ..) => kind,
                (_, Some(number), _) => ExprKind::Float(number),
                (.., Some(number)) => ExprKind::Int(number),
                _ => {
                    self.error(
                        Code::NotConstant,
                        syntax.span,
                        "the argument of an attribute must be a constant number or string",
                    );
                    continue;
                }
            };
            if let FieldRole::Declared(decl) = field.role {
                args.push((self.decls[decl].name, self.push(literal, field.ty, syntax.span)));
            }
        }
        Some(UserAttribute { decl, name, span, args })
    }
}
