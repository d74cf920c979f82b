//! What the options ask for: entry points, their generic arguments, and dynamic conformances.

use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::names::{Found, hint};
use crate::front::check::{
    Args, Checker, Constraint, DeclId, DeclRef, ExprKind, Kind, ModuleId, Storage, Ty, Type,
};
use crate::front::syntax::ast::{self, AttributeKind, Keyword};
use crate::front::syntax::parse_expression;
use crate::ir::Stage;

pub(crate) struct Entry {
    pub name: Name,
    pub function: DeclRef,
    pub stage: Stage,
    /// Each is a constant, or the variable of a specialization constant.
    pub workgroup_size: [Result<Ty, DeclId>; 3],
}

impl Checker<'_> {
    /// The declarations at the top of a module and of its namespaces.
    pub fn top_level(&self, module: ModuleId) -> Vec<DeclId> {
        let (mut all, mut pending) = (Vec::new(), vec![self.modules[module].scope]);
        while let Some(decl) = pending.pop() {
            match self.decls[decl].kind {
                Kind::Section(_) => pending.extend(self.decls[decl].members.iter().rev()),
                _ => all.push(decl),
            }
        }
        all
    }

    pub fn entry_points(&mut self) -> Vec<Entry> {
        self.enter(self.modules[ModuleId::ROOT].scope);
        let mut functions = self.top_level(ModuleId::ROOT);
        functions.retain(|&it| self.decls[it].kind == Kind::Function && self.decls[it].has_body());
        let options = &self.session.options;
        let mut wanted: Vec<(String, Option<Stage>)> =
            options.entry_points.iter().map(|it| (it.name.clone(), it.stage)).collect();
        let is_everything = wanted.is_empty();
        let is_marked = |it: &DeclId| {
            self.attribute(*it, AttributeKind::Shader)
                .or(self.attribute(*it, AttributeKind::NumThreads))
                .is_some()
        };
        let mut chosen: Vec<_> = functions
            .iter()
            .filter(|it| is_everything && is_marked(it))
            .map(|&it| (it, None))
            .collect();
        let instances =
            options.instances.iter().map(|it| &it.entry_point).filter(|_| is_everything);
        wanted.extend(instances.map(|name| (name.clone(), None)));
        for (name, stage) in wanted {
            let named = || functions.iter().filter(|&&it| self.name(it) == name);
            match named()
                .find(|it| self.has_attribute(**it, AttributeKind::Shader))
                .or(named().next())
            {
                Some(&function) if chosen.iter().any(|it| it.0 == function) => {}
                Some(&function) => chosen.push((function, stage)),
                None if self.session.has_errors() => {}
                None => {
                    let known: Vec<&str> = functions.iter().map(|&it| self.name(it)).collect();
                    let message = format!(
                        "there is no function `{name}` to be an entry point{}",
                        hint(&name, &known)
                    );
                    self.error(Code::InvalidEntryPoint, Span::NONE, message);
                }
            }
        }
        let mut entries = Vec::new();
        for (function, stage) in chosen {
            let Some(stage) = self.stage_of(function, stage) else { continue };
            let size = self.within(function, |this| this.workgroup_size(function, stage));
            for (name, args) in self.instances_of(function, is_everything) {
                let workgroup_size = size.map(|it| it.map(|term| self.subst(term, args)));
                entries.push(Entry {
                    name,
                    function: DeclRef { decl: function, args },
                    stage,
                    workgroup_size,
                });
            }
        }
        entries
    }

    /// Whether this is an entry point that the options leave out. It may use what wgpu lacks.
    pub(in crate::front::check) fn is_in_unwanted_entry(&self) -> bool {
        let (function, wanted) = (self.cx.scope, &self.session.options.entry_points);
        self.has_attribute(function, AttributeKind::Shader)
            && !wanted.is_empty()
            && wanted.iter().all(|it| it.name != self.name(function))
    }

    /// A function that is marked `[HostCallable]`, which one thread runs.
    pub fn callable(&mut self, decl: DeclId) -> Entry {
        let (name, function) = (self.decls[decl].name, DeclRef { decl, args: Args::EMPTY });
        Entry { name, function, stage: Stage::Compute, workgroup_size: [Ok(self.types.int(1)); 3] }
    }

    pub(super) fn check_callable(&mut self, decl: DeclId) {
        let Some(span) = self.attribute(decl, AttributeKind::HostCallable).map(|it| it.name.span)
        else {
            return;
        };
        let it = &self.decls[decl];
        let what = match self.decls[it.parent].kind {
            Kind::Root | Kind::Section(_) if it.param_count() == 0 => return,
            Kind::Root | Kind::Section(_) => "a generic function",
            _ => "a method",
        };
        let message = format!("Rust cannot call {what}; mark a plain function that calls it");
        self.error(Code::InvalidAttribute, span, message);
    }

    fn stage_of(&mut self, function: DeclId, requested: Option<Stage>) -> Option<Stage> {
        let (name, span) = (self.name(function), self.decls[function].span);
        let (code, message) = match (
            self.attribute_text(function, AttributeKind::Shader),
            requested,
        ) {
            (None, Some(stage)) => return Some(stage),
            (None, _) if self.has_attribute(function, AttributeKind::NumThreads) => {
                return Some(Stage::Compute);
            }
            (None, _) => (
                Code::InvalidEntryPoint,
                format!(
                    "`{name}` has no stage; mark it `[shader(\"compute\")]`, or request it with one"
                ),
            ),
            (Some(stage), _) => match stage {
                _ if let Some(marked) = Stage::named(stage) => {
                    if requested.is_none_or(|it| it == marked) {
                        return Some(marked);
                    }
                    (
                        Code::InvalidEntryPoint,
                        format!(
                            "`{name}` is marked as a {stage} shader, but is requested for another stage"
                        ),
                    )
                }
                "geometry" | "hull" | "domain" | "raygeneration" | "intersection" | "anyhit"
                | "closesthit" | "miss" | "callable" | "node" => {
                    (Code::Unsupported, format!("wgpu has no {stage} stage"))
                }
                _ => (
                    Code::InvalidEntryPoint,
                    format!(
                        "unknown stage `{stage}`{}",
                        hint(stage, &["compute", "vertex", "fragment", "amplification", "mesh"])
                    ),
                ),
            },
        };
        self.error(code, span, message);
        None
    }

    fn workgroup_size(&mut self, function: DeclId, stage: Stage) -> [Result<Ty, DeclId>; 3] {
        let mut size = [Ok(self.types.int(1)); 3];
        let args = self
            .attribute(function, AttributeKind::NumThreads)
            .filter(|_| stage.has_workgroups())
            .map(|it| it.args.clone());
        for (extent, syntax) in size.iter_mut().zip(args.iter().flatten()) {
            let value = self.value(syntax);
            *extent = match self.exprs[value].kind {
                ExprKind::Global(it)
                    if self.decls[it.decl].kind == Kind::Variable(Storage::Specialization) =>
                {
                    Err(it.decl)
                }
                _ => Ok(self.expect_constant(value, "the size of a workgroup")),
            };
            if extent.is_ok_and(|term| {
                self.types.as_int(term).is_some_and(|it| !(1..=i32::MAX.into()).contains(&it))
            }) {
                self.error(
                    Code::InvalidEntryPoint,
                    syntax.span,
                    "a workgroup has at least one thread along each axis",
                );
            }
        }
        size
    }

    fn instances_of(&mut self, function: DeclId, is_optional: bool) -> Vec<(Name, Args)> {
        let (span, own) = (self.decls[function].span, self.decls[function].name);
        let mut requests = self.session.options.instances.clone();
        requests.retain(|it| it.entry_point == self.text(own));
        let taken = self.borrowed_type_arguments();
        let mut texts: Vec<_> = requests
            .iter()
            .map(|it| {
                (self.session.names.intern(&it.name), it.arguments.get(taken..).unwrap_or_default())
            })
            .collect();
        let is_requested = !texts.is_empty();
        if !is_requested {
            texts.push((own, &[]));
        }
        let mut instances = Vec::new();
        for (name, texts) in texts {
            let written: Vec<Ty> =
                texts.iter().map(|it| self.option_argument("-specialize", it)).collect();
            let found = Found { decl: function, outer: Args::EMPTY, distance: 0 };
            let mut given = Vec::new();
            let solved = self.given_arguments(found, Some(&written), &mut given).and_then(|()| {
                // An array parameter without a length has none here either.
                if given.len() == self.decls[function].written_params().len() {
                    given.resize(self.decls[function].params.len(), Ty::UNSIZED);
                }
                self.infer(function, &given, &[]).map_err(|it| self.explain_unsolved(it))
            });
            match solved {
                Ok(args) => instances.push((name, args)),
                _ if written.contains(&Ty::ERROR) => {}
                Err(_) if is_optional && !is_requested => {
                    let message = format!(
                        "the generic entry point `{}` is left out, since nothing gives its arguments",
                        self.text(own)
                    );
                    self.warn(Code::UnspecializedEntryPoint, span, message);
                }
                Err(problem) => {
                    self.error(
                        Code::GenericArguments,
                        span,
                        format!("cannot specialize `{}`: {problem}", self.text(own)),
                    );
                }
            }
        }
        instances
    }

    fn option_argument(&mut self, label: &str, text: &str) -> Ty {
        let syntax = parse_expression(self.session, label, text);
        self.within(self.modules[ModuleId::ROOT].scope, |this| this.generic_argument(&syntax))
    }

    pub fn has_unbound_type_params(&mut self) -> bool {
        self.index.type_params.clone().into_iter().any(|decl| {
            let ty = self.type_of(decl);
            self.is_abstract(ty)
        })
    }

    /// How many arguments of each instance go to `type_param`s.
    fn borrowed_type_arguments(&self) -> usize {
        self.index.type_params.len().saturating_sub(self.session.options.type_arguments.len())
    }

    /// The type that the options give a `type_param`. Without one it stays abstract, so that the
    /// module can still be checked.
    pub(in crate::front::check) fn type_param_argument(&mut self, decl: DeclId) -> Ty {
        let options = &self.session.options;
        let at = self.index.type_params.partition_point(|&it| it < decl);
        let from_instances = options
            .instances
            .iter()
            .filter_map(|it| it.arguments.get(at.checked_sub(options.type_arguments.len())?));
        let mut texts: Vec<String> =
            options.type_arguments.get(at).into_iter().chain(from_instances).cloned().collect();
        texts.dedup();
        let own = self.own_reference(decl);
        let unknown = self.types.intern(Type::Member(own));
        let [text] = &texts[..] else {
            if !texts.is_empty() {
                let message = format!(
                    "`{}` is one type for the whole module, not `{}`",
                    self.name(decl),
                    texts.join("` and `")
                );
                self.error(Code::GenericArguments, self.decls[decl].span, message);
            }
            return unknown;
        };
        let subject = self.option_argument("-specialize", text);
        self.decls[decl].ty = crate::front::check::Query::Done(subject);
        for &(interface, span) in self.bases(decl).iter() {
            let constraint = Constraint::Conforms { subject, interface, optional: false };
            if !self.holds(constraint) {
                let message = self.explain_unmet(constraint);
                self.error(Code::UnmetConstraint, span, message);
            }
        }
        subject
    }

    /// The types that `-conformance` names: each with its interface, and its id if it has one.
    pub fn requested_conformances(&mut self) -> Vec<(Ty, Ty, Option<u32>)> {
        let mut all = Vec::new();
        for text in self.session.options.conformances.clone() {
            let (pair, id) = text
                .split_once('=')
                .map_or((&text[..], Ok(None)), |(pair, id)| (pair, id.trim().parse().map(Some)));
            let colon = pair.replace("::", "..").find(':');
            let (Some(colon), Ok(id)) = (colon, id) else {
                self.error(
                    Code::InvalidDynamicType,
                    Span::NONE,
                    format!("expected `Type:IFace` or `Type:IFace=id`, found `{text}`"),
                );
                continue;
            };
            let [subject, interface] = [&pair[..colon], &pair[colon + 1..]]
                .map(|it| self.option_argument("-conformance", it));
            if self.is_interface(interface) && self.witness(subject, interface).is_some() {
                all.push((subject, interface, id));
            } else if subject != Ty::ERROR && interface != Ty::ERROR {
                let message = self.explain_unmet(Constraint::Conforms {
                    subject,
                    interface,
                    optional: false,
                });
                self.error(
                    Code::UnmetConstraint,
                    Span::NONE,
                    format!("in the conformance `{text}`: {message}"),
                );
            }
        }
        all
    }

    /// The structs marked `export`, which interface values from the host may hold.
    pub fn exported_conformances(&mut self) -> Vec<(Ty, Ty, Option<u32>)> {
        let is_exported = |it: &crate::front::check::Decl| {
            it.kind == Kind::Struct && it.has(Keyword::Export) && it.param_count() == 0
        };
        let structs: Vec<DeclId> =
            self.decls.iter().filter(|it| is_exported(it.1)).map(|it| it.0).collect();
        let mut all = Vec::new();
        for decl in structs {
            let subject = self.declared_type(decl);
            all.extend(self.inherited_interfaces(decl).iter().map(|it| (subject, it.0, None)));
        }
        all
    }

    /// Like [`Self::unsigned_argument`], from anywhere.
    pub fn attribute_argument(
        &mut self,
        decl: DeclId,
        attribute: &ast::Attribute,
        at: usize,
    ) -> Option<u32> {
        self.within(decl, |this| this.unsigned_argument(attribute, at))
    }

    /// The argument of an attribute, as a number that is not negative.
    pub fn unsigned_argument(&mut self, attribute: &ast::Attribute, at: usize) -> Option<u32> {
        let syntax = attribute.args.get(at)?;
        let value = self.integer(syntax, "the argument of this attribute")?;
        let unsigned = u32::try_from(value).ok();
        if unsigned.is_none() {
            self.error(
                Code::InvalidAttribute,
                syntax.span,
                format!("{value} is out of range here"),
            );
        }
        unsigned
    }
}
