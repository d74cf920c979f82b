//! Enters declarations in the table. Nothing is checked here but where they stand.

use std::rc::Rc;

use super::{
    Decl, DeclId, Kind, ModuleId, ParamKind, Query, Storage, Visibility, builtin, modules,
};
use crate::base::diagnostic::Code;
use crate::base::source::Span;
use crate::base::{Name, ShortList};
use crate::front::check::{Database, names};
use crate::front::syntax::ast::{self, AccessorKind, AttributeKind, DeclKind, Ident, Keyword};

impl ast::Decl {
    /// The syntax of a declaration that the compiler synthesizes.
    pub fn synthesized(name: Name, span: Span, kind: DeclKind) -> Self {
        let (modifiers, generics) = Default::default();
        Self { name: Ident { name, span }, kind, modifiers, generics, doc: None }
    }
}

pub fn declare_roots(db: &mut Database) {
    let syntax = Rc::new(ast::Decl::synthesized(Name::EMPTY, Span::NONE, DeclKind::Module));
    for _ in [DeclId::LIBRARY, DeclId::ROOT] {
        db.decls.add_root(Decl::new(
            Kind::Root,
            DeclId::LIBRARY,
            ModuleId::LIBRARY,
            syntax.clone(),
        ));
    }
    let library = modules::add_module(db, DeclId::LIBRARY);
    assert_eq!(library, ModuleId::LIBRARY);
}

/// Makes a declaration that no name or list of members leads to yet.
fn add_decl(db: &mut Database, kind: Kind, parent: DeclId, syntax: Rc<ast::Decl>) -> DeclId {
    db.decls.add(Decl::new(kind, parent, db.decls[parent].module, syntax))
}

pub fn add_synthesized(
    db: &mut Database,
    kind: Kind,
    parent: DeclId,
    name: Name,
    span: Span,
) -> DeclId {
    add_decl(db, kind, parent, Rc::new(ast::Decl::synthesized(name, span, DeclKind::Module)))
}

/// A synthesized function beside another, with the very same generic parameters.
pub fn add_twin(db: &mut Database, original: DeclId) -> DeclId {
    let Decl { name, span, parent, visibility, written_params, .. } = db.decls[original];
    let mut syntax = ast::Decl::synthesized(name, span, DeclKind::Module);
    syntax.generics = db.decls[original].syntax.generics.clone();
    let twin = add_decl(db, Kind::Function, parent, Rc::new(syntax));
    db.decls[twin].params = db.decls[original].params.clone();
    (db.decls[twin].visibility, db.decls[twin].written_params) = (visibility, written_params);
    twin
}

pub fn add_param(db: &mut Database, owner: DeclId, name: Ident, kind: ParamKind) -> DeclId {
    // A parameter's `first_param` is its own place among the arguments.
    // Parameters are the most common declarations, so they share the empty syntax of the roots.
    let (module, stub) = (db.decls[owner].module, db.decls[DeclId::ROOT].syntax.clone());
    let param = Decl::new(Kind::GenericParam(kind), owner, module, stub);
    let param = db.decls.add(Decl { name: name.name, span: name.span, ..param });
    db.decls[owner].params.push(param);
    db.decls[owner].written_params += u32::from(!kind.is_implicit);
    param
}

pub(super) fn collect_all(db: &mut Database, parent: DeclId, all: &[Rc<ast::Decl>]) {
    for syntax in all {
        collect(db, parent, syntax);
    }
}

pub fn collect(db: &mut Database, parent: DeclId, syntax: &Rc<ast::Decl>) -> Option<DeclId> {
    let kind = match &syntax.kind {
        // It only gives a field of the struct a `[DerivativeMember]`.
        DeclKind::Variable(_)
            if db.decls[parent].kind == Kind::Extension
                && syntax.modifiers.has(Keyword::Extern)
                && !syntax.modifiers.has(Keyword::Static) =>
        {
            return None;
        }
        DeclKind::Variable(_) => variable_kind(db, parent, syntax),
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
            modules::collect_dependency(db, parent, syntax);
            return None;
        }
    };
    let kind = if check_nesting(db, kind, parent, syntax.name.span) { kind } else { Kind::Error };
    if let (Kind::Namespace, DeclKind::Namespace(members)) = (kind, &syntax.kind) {
        let section = open_namespace(db, parent, syntax);
        collect_all(db, section, members);
        return Some(section);
    }
    let decl = add_decl(db, kind, parent, syntax.clone());
    db.decls[decl].visibility = visibility_of(db, decl);
    db.decls[parent].members.push(decl);
    if db.decls[decl].module == ModuleId::LIBRARY {
        builtin::recognize(db, decl);
    }
    if kind != Kind::Error {
        collect_params(db, decl);
    }
    names::declare(db, parent, decl);
    if kind != Kind::Error {
        collect_members(db, decl, syntax);
    }
    Some(decl)
}

fn variable_kind(db: &Database, parent: DeclId, syntax: &ast::Decl) -> Kind {
    let modifiers = &syntax.modifiers;
    let is_const = modifiers.has(Keyword::Const)
        || modifiers.has(Keyword::Constexpr)
        || modifiers.has(Keyword::Let);
    let is_specialized =
        modifiers.attributes.iter().any(|attribute| attribute.kind.marks_specialization_constant());
    let has_value = matches!(&syntax.kind, DeclKind::Variable(variable) if variable.init.is_some());
    Kind::Variable(if modifiers.has(Keyword::Groupshared) {
        Storage::Groupshared
    } else if is_specialized {
        Storage::Specialization
    } else if modifiers.has(Keyword::Static) {
        if is_const { Storage::Constant } else { Storage::Static }
    } else if db.decls[parent].kind.has_instances() {
        return Kind::Field;
    } else if has_value && is_const && !modifiers.has(Keyword::Const) {
        Storage::Constant
    } else {
        Storage::Parameter
    })
}

fn check_nesting(db: &mut Database, kind: Kind, parent: DeclId, span: Span) -> bool {
    let place = db.decls[parent].kind;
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
        let place =
            if is_top { "at the top level".into() } else { format!("in this {}", place.noun()) };
        let message = format!("this {} cannot stand {place}", kind.noun());
        let report = db.session.report(Code::InvalidDeclaration, span, message);
        if kind == Kind::Field {
            report.note("only a struct holds data; use a property here");
        }
    }
    is_allowed
}

fn visibility_of(db: &Database, decl: DeclId) -> Visibility {
    let declaration = &db.decls[decl];
    let parent = &db.decls[declaration.parent];
    for (keyword, _) in &declaration.syntax.modifiers.keywords {
        match keyword {
            Keyword::Public => return Visibility::Public,
            Keyword::Internal => return Visibility::Internal,
            Keyword::Private => return Visibility::Private,
            _ => {}
        }
    }
    let module = &db.modules[declaration.module];
    match parent.kind {
        Kind::Interface | Kind::Enum => parent.visibility,
        Kind::Struct if module.version >= 2026 => parent.visibility,
        _ if parent.block_variable.is_some() => parent.visibility,
        _ => module.default_visibility,
    }
}

fn collect_params(db: &mut Database, decl: DeclId) {
    let syntax = db.decls[decl].syntax.clone();
    for param in &syntax.generics.params {
        let (is_value, is_pack) = (param.value_type.is_some(), param.is_pack);
        let param =
            add_param(db, decl, param.name, ParamKind { is_value, is_pack, is_implicit: false });
        names::declare(db, decl, param);
    }
    let implicit = |is_value| ParamKind { is_value, is_pack: false, is_implicit: true };
    if db.decls[decl].kind == Kind::Interface {
        add_param(db, decl, Ident { name: Name::THIS_TYPE, ..syntax.name }, implicit(false));
    }
    if let DeclKind::Function(function) | DeclKind::Constructor(function) = &syntax.kind {
        for _ in function.params.iter().filter(|param| is_unsized_array(param)) {
            add_param(db, decl, Ident { name: Name::EMPTY, ..syntax.name }, implicit(true));
        }
    }
}

fn collect_members(db: &mut Database, decl: DeclId, syntax: &Rc<ast::Decl>) {
    let parent = db.decls[decl].parent;
    match &syntax.kind {
        DeclKind::Struct(body) | DeclKind::Interface(body) | DeclKind::Extension { body, .. } => {
            collect_all(db, decl, body.members.as_deref().unwrap_or_default());
            if db.decls[decl].kind == Kind::Extension && !body.bases.is_empty() {
                db.index.conforming_extensions.push(decl);
            }
        }
        DeclKind::Enum { cases, is_class, .. } => {
            collect_all(db, decl, cases);
            let is_unscoped = db.decls.has_attribute(decl, AttributeKind::UnscopedEnum)
                || syntax.name.name == Name::EMPTY;
            if is_unscoped && !is_class {
                for case in db.decls[decl].members.clone() {
                    names::declare(db, parent, case);
                }
            }
        }
        DeclKind::ConstantBlock(fields) => {
            let block =
                add_synthesized(db, Kind::Struct, parent, syntax.name.name, syntax.name.span);
            db.decls[block].block_variable = Some(decl);
            db.decls[block].visibility = db.decls[decl].visibility;
            collect_all(db, block, fields);
            for field in db.decls[block].members.clone() {
                names::declare(db, parent, field);
            }
            db.decls[decl].members.push(block);
        }
        DeclKind::Property(accessed) | DeclKind::Subscript(accessed) => {
            collect_accessors(db, decl, accessed);
        }
        _ => {}
    }
}

/// Each accessor becomes a function whose signature comes from its parent.
fn collect_accessors(db: &mut Database, decl: DeclId, accessed: &ast::Accessed) {
    let Decl { name, span, .. } = db.decls[decl];
    let (modifiers, param, body) = (Default::default(), None, None);
    let getter =
        [ast::Accessor { kind: AccessorKind::Get, span, modifiers, param, param_type: None, body }];
    let accessors = if accessed.accessors.is_empty() { &getter[..] } else { &accessed.accessors };
    for accessor in accessors {
        let mut params = Vec::new();
        if accessor.kind == AccessorKind::Set {
            let implicit = Ident { name: Name::NEW_VALUE, span: accessor.span };
            let Ident { name, span } = accessor.param.unwrap_or(implicit);
            params.push(Rc::new(ast::Decl::synthesized(name, span, DeclKind::Module)));
        }
        let function =
            ast::Function { params, result: None, throws: None, body: accessor.body.clone() };
        let mut syntax = ast::Decl::synthesized(name, accessor.span, DeclKind::Function(function));
        syntax.modifiers = accessor.modifiers.clone();
        let member = add_decl(db, Kind::Accessor(accessor.kind), decl, Rc::new(syntax));
        db.decls[decl].members.push(member);
        if db.decls[member].module == ModuleId::LIBRARY && !accessor.modifiers.attributes.is_empty()
        {
            builtin::recognize(db, member);
        }
    }
}

/// All modules share one namespace of a name; each `namespace` block is a section of it.
fn open_namespace(db: &mut Database, parent: DeclId, syntax: &Rc<ast::Decl>) -> DeclId {
    let outer = db.decls.declaring_scope(parent);
    let mut known = db.index.declared(outer, syntax.name.name).iter().copied();
    let namespace = match known.find(|&other| db.decls[other].kind == Kind::Namespace) {
        Some(namespace) => namespace,
        None => {
            let namespace = add_decl(db, Kind::Namespace, parent, syntax.clone());
            names::declare(db, parent, namespace);
            namespace
        }
    };
    let section = add_decl(db, Kind::Section(namespace), parent, syntax.clone());
    db.decls[parent].members.push(section);
    section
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
            params: ShortList::Empty,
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
            is_broken: false,
            is_dropped_argument: false,
            overrides: false,
            identity: None,
            ordinal: 0,
        }
    }
}
