//! Enters declarations in the table. Nothing is checked here but where they stand.

use std::rc::Rc;

use super::{Decl, DeclId, Kind, ModuleId, ParamKind, Query, Storage, Visibility};
use crate::base::Name;
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::syntax::ast::{self, AccessorKind, AttributeKind, DeclKind, Ident, Keyword};

impl ast::Decl {
    /// The syntax of a declaration that the compiler makes up.
    pub(in crate::front::check) fn made_up(name: Name, span: Span, kind: DeclKind) -> Self {
        let (modifiers, generics) = Default::default();
        Self { name: Ident { name, span }, kind, modifiers, generics, doc: None }
    }
}

impl Checker<'_> {
    pub(in crate::front::check) fn declare_roots(&mut self) {
        let syntax = Rc::new(ast::Decl::made_up(Name::EMPTY, Span::NONE, DeclKind::Module));
        for _ in [DeclId::LIBRARY, DeclId::ROOT] {
            self.decls.push(Decl::new(
                Kind::Root,
                DeclId::LIBRARY,
                ModuleId::LIBRARY,
                syntax.clone(),
            ));
        }
        self.add_module(DeclId::LIBRARY);
    }

    /// Makes a declaration that no name or list of members leads to yet.
    pub(in crate::front::check) fn add_decl(
        &mut self,
        kind: Kind,
        parent: DeclId,
        syntax: Rc<ast::Decl>,
    ) -> DeclId {
        let mut decl = Decl::new(kind, parent, self.decls[parent].module, syntax);
        decl.first_param = self.decls[parent].param_count() as u32;
        if !matches!(kind, Kind::GenericParam(_) | Kind::Field | Kind::EnumCase) {
            let namesakes = self.index.namesakes.entry((parent, decl.name)).or_default();
            decl.ordinal = std::mem::replace(namesakes, *namesakes + 1);
        }
        self.decls.push(decl)
    }

    pub(in crate::front::check) fn add_made_up(
        &mut self,
        kind: Kind,
        parent: DeclId,
        name: Name,
        span: Span,
    ) -> DeclId {
        self.add_decl(kind, parent, Rc::new(ast::Decl::made_up(name, span, DeclKind::Module)))
    }

    /// A made-up function beside another, with the very same generic parameters.
    pub(in crate::front::check) fn add_twin(&mut self, original: DeclId) -> DeclId {
        let Decl { name, span, parent, visibility, written_params, .. } = self.decls[original];
        let mut syntax = ast::Decl::made_up(name, span, DeclKind::Module);
        syntax.generics = self.decls[original].syntax.generics.clone();
        let twin = self.add_decl(Kind::Function, parent, Rc::new(syntax));
        self.decls[twin].params = self.decls[original].params.clone();
        (self.decls[twin].visibility, self.decls[twin].written_params) =
            (visibility, written_params);
        twin
    }

    pub(in crate::front::check) fn add_param(
        &mut self,
        owner: DeclId,
        name: Ident,
        kind: ParamKind,
    ) -> DeclId {
        // A parameter's `first_param` is its own place among the arguments.
        let param = self.add_made_up(Kind::GenericParam(kind), owner, name.name, name.span);
        self.decls[owner].params.push(param);
        self.decls[owner].written_params += u32::from(!kind.is_implicit);
        param
    }

    pub(in crate::front::check) fn collect_all(&mut self, parent: DeclId, all: &[Rc<ast::Decl>]) {
        for syntax in all {
            self.collect(parent, syntax);
        }
    }

    pub(in crate::front::check) fn collect(
        &mut self,
        parent: DeclId,
        syntax: &Rc<ast::Decl>,
    ) -> Option<DeclId> {
        let kind = match &syntax.kind {
            // It only gives a field of the struct a `[DerivativeMember]`.
            DeclKind::Variable(_)
                if self.decls[parent].kind == Kind::Extension
                    && syntax.modifiers.has(Keyword::Extern)
                    && !syntax.modifiers.has(Keyword::Static) =>
            {
                return None;
            }
            DeclKind::Variable(_) => self.variable_kind(parent, syntax),
            DeclKind::Function(_) => Kind::Function,
            DeclKind::Constructor(_) => Kind::Constructor,
            DeclKind::Subscript(_) => Kind::Subscript,
            DeclKind::Property(_) => Kind::Property,
            DeclKind::Struct(_) => Kind::Struct,
            DeclKind::Interface(_) => Kind::Interface,
            DeclKind::Extension { .. } => Kind::Extension,
            DeclKind::Enum { .. } => Kind::Enum,
            DeclKind::EnumCase(_) => Kind::EnumCase,
            DeclKind::Alias { .. } => Kind::Alias,
            DeclKind::AssociatedType { .. } => Kind::AssociatedType,
            DeclKind::GlobalTypeParam { .. } => Kind::GlobalTypeParam,
            DeclKind::Using(_) => Kind::Using,
            DeclKind::StaticAssert(_) => Kind::StaticAssert,
            DeclKind::Namespace(_) => Kind::Namespace,
            DeclKind::ConstantBlock(_) => Kind::Variable(Storage::Parameter),
            DeclKind::Error => Kind::Error,
            DeclKind::Module | DeclKind::Implementing => return None,
            DeclKind::Import(_) | DeclKind::Include(_) => {
                self.collect_dependency(parent, syntax);
                return None;
            }
        };
        let kind =
            if self.check_nesting(kind, parent, syntax.name.span) { kind } else { Kind::Error };
        if let (Kind::Namespace, DeclKind::Namespace(members)) = (kind, &syntax.kind) {
            let section = self.open_namespace(parent, syntax);
            self.collect_all(section, members);
            return Some(section);
        }
        let decl = self.add_decl(kind, parent, syntax.clone());
        self.decls[decl].visibility = self.visibility_of(decl);
        self.decls[parent].members.push(decl);
        if self.decls[decl].module == ModuleId::LIBRARY {
            self.recognize(decl);
        }
        if kind != Kind::Error {
            self.collect_params(decl);
        }
        self.file_name(parent, decl);
        if kind != Kind::Error {
            self.collect_members(decl, syntax);
        }
        Some(decl)
    }

    fn variable_kind(&self, parent: DeclId, syntax: &ast::Decl) -> Kind {
        let modifiers = &syntax.modifiers;
        let is_const = modifiers.has(Keyword::Const)
            || modifiers.has(Keyword::Constexpr)
            || modifiers.has(Keyword::Let);
        let is_specialized = modifiers
            .attributes
            .iter()
            .any(|attribute| attribute.kind.marks_specialization_constant());
        let has_value =
            matches!(&syntax.kind, DeclKind::Variable(variable) if variable.init.is_some());
        Kind::Variable(if modifiers.has(Keyword::Groupshared) {
            Storage::Groupshared
        } else if is_specialized {
            Storage::Specialization
        } else if modifiers.has(Keyword::Static) {
            if is_const { Storage::Constant } else { Storage::Static }
        } else if self.decls[parent].kind.has_instances() {
            return Kind::Field;
        } else if has_value && is_const && !modifiers.has(Keyword::Const) {
            Storage::Constant
        } else {
            Storage::Parameter
        })
    }

    fn check_nesting(&mut self, kind: Kind, parent: DeclId, span: Span) -> bool {
        let place = self.decls[parent].kind;
        let is_top = matches!(place, Kind::Root | Kind::Section(_));
        let is_allowed = match kind {
            Kind::Error => true,
            Kind::EnumCase => place == Kind::Enum,
            _ if place == Kind::Enum => false,
            Kind::Field => place == Kind::Struct,
            Kind::Constructor | Kind::Subscript => place.has_instances(),
            Kind::AssociatedType => place == Kind::Interface,
            Kind::Namespace | Kind::Extension | Kind::Interface | Kind::GlobalTypeParam => is_top,
            Kind::Variable(Storage::Parameter | Storage::Specialization) => is_top,
            Kind::Variable(Storage::Static | Storage::Groupshared) => place != Kind::Interface,
            Kind::Struct | Kind::Enum => place != Kind::Interface,
            _ => true,
        };
        if !is_allowed {
            let place = if is_top {
                "at the top level".into()
            } else {
                format!("in this {}", place.noun())
            };
            let message = format!("this {} cannot stand {place}", kind.noun());
            let report = self.session.report(Code::InvalidDeclaration, span, message);
            if kind == Kind::Field {
                report.note("only a struct holds data; use a property here");
            }
        }
        is_allowed
    }

    fn visibility_of(&self, decl: DeclId) -> Visibility {
        let it = &self.decls[decl];
        let parent = &self.decls[it.parent];
        for (keyword, _) in &it.syntax.modifiers.keywords {
            match keyword {
                Keyword::Public => return Visibility::Public,
                Keyword::Internal => return Visibility::Internal,
                Keyword::Private => return Visibility::Private,
                _ => {}
            }
        }
        let module = &self.modules[it.module];
        match parent.kind {
            Kind::Interface | Kind::Enum => parent.visibility,
            Kind::Struct if module.version >= 2026 => parent.visibility,
            _ if parent.block_variable.is_some() => parent.visibility,
            _ => module.default_visibility,
        }
    }

    fn collect_params(&mut self, decl: DeclId) {
        let syntax = self.decls[decl].syntax.clone();
        for param in &syntax.generics.params {
            let (is_value, is_pack) = (param.value_type.is_some(), param.is_pack);
            let param = self.add_param(
                decl,
                param.name,
                ParamKind { is_value, is_pack, is_implicit: false },
            );
            self.file_name(decl, param);
        }
        let implicit = |is_value| ParamKind { is_value, is_pack: false, is_implicit: true };
        if self.decls[decl].kind == Kind::Interface {
            self.add_param(decl, Ident { name: Name::THIS_TYPE, ..syntax.name }, implicit(false));
        }
        if let DeclKind::Function(function) | DeclKind::Constructor(function) = &syntax.kind {
            for _ in function.params.iter().filter(|param| is_unsized_array(param)) {
                self.add_param(decl, Ident { name: Name::EMPTY, ..syntax.name }, implicit(true));
            }
        }
    }

    fn collect_members(&mut self, decl: DeclId, syntax: &Rc<ast::Decl>) {
        let parent = self.decls[decl].parent;
        match &syntax.kind {
            DeclKind::Struct(body)
            | DeclKind::Interface(body)
            | DeclKind::Extension { body, .. } => {
                self.collect_all(decl, body.members.as_deref().unwrap_or_default());
                if self.decls[decl].kind == Kind::Extension && !body.bases.is_empty() {
                    self.index.conforming_extensions.push(decl);
                }
            }
            DeclKind::Enum { cases, is_class, .. } => {
                self.collect_all(decl, cases);
                let is_unscoped = self.has_attribute(decl, AttributeKind::UnscopedEnum)
                    || syntax.name.name == Name::EMPTY;
                if is_unscoped && !is_class {
                    for case in self.decls[decl].members.clone() {
                        self.file_name(parent, case);
                    }
                }
            }
            DeclKind::ConstantBlock(fields) => {
                let block =
                    self.add_made_up(Kind::Struct, parent, syntax.name.name, syntax.name.span);
                self.decls[block].block_variable = Some(decl);
                self.decls[block].visibility = self.decls[decl].visibility;
                self.collect_all(block, fields);
                for field in self.decls[block].members.clone() {
                    self.file_name(parent, field);
                }
                self.decls[decl].members.push(block);
            }
            DeclKind::Property(accessed) | DeclKind::Subscript(accessed) => {
                self.collect_accessors(decl, accessed);
            }
            _ => {}
        }
    }

    /// Each accessor becomes a function whose signature comes from its parent.
    fn collect_accessors(&mut self, decl: DeclId, accessed: &ast::Accessed) {
        let Decl { name, span, .. } = self.decls[decl];
        let (modifiers, param, body) = (Default::default(), None, None);
        let getter = [ast::Accessor {
            kind: AccessorKind::Get,
            span,
            modifiers,
            param,
            param_type: None,
            body,
        }];
        let accessors =
            if accessed.accessors.is_empty() { &getter[..] } else { &accessed.accessors };
        for accessor in accessors {
            let mut params = Vec::new();
            if accessor.kind == AccessorKind::Set {
                let name = accessor.param.map_or(Name::NEW_VALUE, |it| it.name);
                params.push(Rc::new(ast::Decl::made_up(name, accessor.span, DeclKind::Module)));
            }
            let function =
                ast::Function { params, result: None, throws: None, body: accessor.body.clone() };
            let mut syntax = ast::Decl::made_up(name, accessor.span, DeclKind::Function(function));
            syntax.modifiers = accessor.modifiers.clone();
            let member = self.add_decl(Kind::Accessor(accessor.kind), decl, Rc::new(syntax));
            self.decls[decl].members.push(member);
        }
    }

    /// All modules share one namespace of a name; each `namespace` block is a section of it.
    fn open_namespace(&mut self, parent: DeclId, syntax: &Rc<ast::Decl>) -> DeclId {
        let outer = self.filing_scope(parent);
        let mut known = self.filed(outer, syntax.name.name).iter().copied();
        let namespace = match known.find(|&it| self.decls[it].kind == Kind::Namespace) {
            Some(namespace) => namespace,
            None => {
                let namespace = self.add_decl(Kind::Namespace, parent, syntax.clone());
                self.file_name(parent, namespace);
                namespace
            }
        };
        let section = self.add_decl(Kind::Section(namespace), parent, syntax.clone());
        self.decls[parent].members.push(section);
        section
    }
}

/// Whether a parameter is declared as `T name[]`, which takes an array of any length.
pub(super) fn is_unsized_array(param: &ast::Decl) -> bool {
    let DeclKind::Variable(ast::Variable { ty: Some(ty), .. }) = &param.kind else { return false };
    matches!(&ty.kind, ast::ExprKind::Index(_, sizes) if sizes.is_empty())
}

impl Decl {
    fn new(kind: Kind, parent: DeclId, module: ModuleId, syntax: Rc<ast::Decl>) -> Self {
        Self {
            name: syntax.name.name,
            span: syntax.name.span,
            kind,
            parent,
            module,
            syntax,
            visibility: Visibility::Public,
            builtin: None,
            primitive: None,
            item: None,
            members: Vec::new(),
            params: Vec::new(),
            written_params: 0,
            first_param: 0,
            block_variable: None,
            ty: Query::Pending,
            value: Query::Pending,
            signature: Query::Pending,
            bases: Query::Pending,
            fields: Query::Pending,
            body: Query::Pending,
            constraints: None,
            overload_rank: None,
            identity: None,
            ordinal: 0,
        }
    }
}
