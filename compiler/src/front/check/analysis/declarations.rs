//! Lists declarations, each after its parent, and links those that belong together.

use super::{Builder, signature};
use crate::base::Name;
use crate::base::analysis::{Declaration, DeclarationId, DeclarationKind};
use crate::base::source::Span;
use crate::front::check::record::{NamedLocal, Record, Referent};
use crate::front::check::{
    Database, Decl, DeclId, Kind, Local, ModuleId, Storage, Ty, decls, generics, names,
};
use crate::front::syntax::ast::{DeclKind, Ident};

impl Builder<'_, '_> {
    /// Lists a declaration once. There is none for a scope that no user thinks of as one.
    pub(super) fn declaration(&mut self, decl: DeclId) -> Option<DeclarationId> {
        if let Some(&known) = self.declared.get(&decl) {
            return Some(known);
        }
        let Decl { name, span, parent, module, .. } = self.db.decls[decl];
        let Some(kind) = kind_of(self.db, decl) else {
            // A body's constant has a stand-in for the types that the body declares.
            return self.variables.get(&(span, name)).copied();
        };
        let parent = self.enclosing(parent);
        // Listing a generic declaration has listed its parameters.
        if let Some(&known) = self.declared.get(&decl) {
            return Some(known);
        }
        let mut declaration = match kind {
            DeclarationKind::Module => self.module(module),
            _ => self.named(Ident { name, span }, kind, parent),
        };
        if kind != DeclarationKind::Module {
            let ty = self.db.within(decl, |db| signature::type_of(db, decl));
            declaration.signature = self.db.within(decl, |db| signature::of(db, decl, ty));
            declaration.ty = ty.filter(|&ty| ty != Ty::VOID).map(|ty| ty.show(self.db));
            declaration.doc = self.doc(self.db.decls[decl].syntax.doc);
        }
        let id = self.push(declaration);
        self.declared.insert(decl, id);
        for param in self.db.decls[decl].written_params().to_vec() {
            self.declaration(param);
        }
        if self.db.decls[decl].kind.has_signature() {
            self.add_parameters(decl, id);
        }
        Some(id)
    }

    /// The innermost scope, from this one outwards, that is listed as a declaration.
    fn enclosing(&mut self, mut scope: DeclId) -> Option<DeclarationId> {
        loop {
            let Decl { kind, parent, block_variable, .. } = self.db.decls[scope];
            scope = match (kind, block_variable) {
                (Kind::Root, _) => return None,
                _ if kind_of(self.db, scope).is_some() => return self.declaration(scope),
                (Kind::Section(namespace), _) => namespace,
                (_, Some(variable)) => variable,
                _ => parent,
            };
        }
    }

    pub(super) fn named(
        &mut self,
        name: Ident,
        kind: DeclarationKind,
        parent: Option<DeclarationId>,
    ) -> Declaration {
        Declaration {
            name: self.db.text(name.name).to_owned(),
            kind,
            place: self.place(name.span),
            signature: String::new(),
            ty: None,
            doc: None,
            parent,
            definition: None,
            requirements: Vec::new(),
        }
    }

    fn module(&mut self, module: ModuleId) -> Declaration {
        let module = &self.db.modules[module];
        let start = module.files.first().map_or(0, |&file| self.db.session.sources[file].base);
        let name = Ident { name: module.name, span: Span { start, end: start } };
        let line = module.syntax.iter().find(|decl| matches!(decl.kind, DeclKind::Module));
        let doc = self.doc(line.and_then(|line| line.doc));
        let signature = format!("module {}", self.db.text(name.name));
        Declaration { signature, doc, ..self.named(name, DeclarationKind::Module, None) }
    }

    fn doc(&self, doc: Option<Name>) -> Option<String> {
        Some(self.db.text(doc?).to_owned())
    }

    pub(super) fn push(&mut self, declaration: Declaration) -> DeclarationId {
        self.analysis.declarations.push(declaration);
        DeclarationId(self.analysis.declarations.len() as u32 - 1)
    }

    fn add_parameters(&mut self, function: DeclId, parent: DeclarationId) {
        for param in &self.db.signature(function).params {
            let name = Ident { name: param.name, span: param.span };
            let declaration = Declaration {
                signature: signature::parameter(self.db, param),
                ty: Some(param.ty.show(self.db)),
                doc: self.doc(param.syntax.as_ref().and_then(|syntax| syntax.doc)),
                ..self.named(name, DeclarationKind::Parameter, Some(parent))
            };
            let id = self.push(declaration);
            self.variables.entry((param.span, param.name)).or_insert(id);
        }
    }

    pub(super) fn add_locals(&mut self, record: &Record) {
        for &NamedLocal { local, scope } in &record.locals {
            let Local { name, span, ty, .. } = self.db.locals[local];
            if [Name::EMPTY, Name::THIS].contains(&name)
                || !self.files.is_source(&self.db.session.sources, span)
                || self.variables.contains_key(&(span, name))
            {
                continue;
            }
            let (parent, ty) = (self.enclosing(scope), ty.show(self.db));
            let declaration = Declaration {
                signature: signature::local(self.db, local),
                ty: Some(ty),
                doc: self.doc(record.docs.get(&span).copied()),
                ..self.named(Ident { name, span }, DeclarationKind::Local, parent)
            };
            let id = self.push(declaration);
            self.variables.insert((span, name), id);
        }
    }

    /// Links a declaration to the others that must keep its name.
    pub(super) fn relate(&mut self, decl: DeclId, record: &mut Record) {
        let Decl { name, span, kind, .. } = self.db.decls[decl];
        if let Kind::Section(namespace) = kind
            && namespace != DeclId::ROOT
        {
            record.note_use(Ident { name, span }, Referent::Decl(namespace));
        }
        let Some(&DeclarationId(at)) = self.declared.get(&decl) else { return };
        if let Some(definition) = definition_of(self.db, decl).filter(|&other| other != decl) {
            self.analysis.declarations[at as usize].definition = self.declaration(definition);
        }
        if matches!(kind, Kind::Struct | Kind::Extension | Kind::Enum) {
            self.relate_requirements(decl);
        }
    }

    fn relate_requirements(&mut self, owner: DeclId) {
        let subject = self.db.self_type(owner);
        for &(interface, ..) in generics::inherited_interfaces(self.db, owner).iter() {
            let Some(interface) = interface.as_kind(self.db, Kind::Interface) else { continue };
            for requirement in self.db.decls[interface.decl].members.clone() {
                let name = self.db.decls[requirement].name;
                for member in self.db.within(owner, |db| names::members(db, subject, name)) {
                    if self.db.decls.requirement_of(member.decl).is_none()
                        && let Some(&DeclarationId(at)) = self.declared.get(&member.decl)
                        && let Some(requirement) = self.declaration(requirement)
                    {
                        let met = &mut self.analysis.declarations[at as usize].requirements;
                        if !met.contains(&requirement) {
                            met.push(requirement);
                        }
                    }
                }
            }
        }
    }
}

fn definition_of(db: &mut Database, decl: DeclId) -> Option<DeclId> {
    let Decl { name, parent, kind, .. } = db.decls[decl];
    if kind == Kind::Function {
        return decls::definition(db, decl);
    }
    if db.decls.is_declared_only(decl) && !db.decls.is_extern(decl) {
        let namesakes = db.index.declared(db.decls.declaring_scope(parent), name);
        return namesakes.iter().copied().find(|&other| !db.decls.is_declared_only(other));
    }
    Some(decls::supplier(db, decl))
}

/// `None` for what the compiler has synthesized, and for what declares no name.
pub(super) fn kind_of(db: &Database, decl: DeclId) -> Option<DeclarationKind> {
    let declaration = &db.decls[decl];
    // The syntax of a synthesized declaration is a stub of this kind.
    let is_synthesized = matches!(declaration.syntax.kind, DeclKind::Module);
    Some(match declaration.kind {
        Kind::Section(DeclId::ROOT) => DeclarationKind::Module,
        Kind::GenericParam(param) if param.is_implicit => return None,
        Kind::GenericParam(_) | Kind::GlobalTypeParam => DeclarationKind::GenericParameter,
        _ if is_synthesized => return None,
        Kind::Root | Kind::Section(_) | Kind::Block | Kind::Lambda => return None,
        Kind::Accessor(_) | Kind::Using | Kind::StaticAssert => return None,
        Kind::Error if declaration.name == Name::EMPTY => return None,
        Kind::Error => DeclarationKind::Broken,
        Kind::Namespace => DeclarationKind::Namespace,
        Kind::Struct => DeclarationKind::Struct,
        Kind::Interface => DeclarationKind::Interface,
        Kind::Extension => DeclarationKind::Extension,
        Kind::Enum => DeclarationKind::Enum,
        Kind::EnumCase => DeclarationKind::EnumCase,
        Kind::Alias => DeclarationKind::Alias,
        Kind::AssociatedType => DeclarationKind::AssociatedType,
        Kind::Field => DeclarationKind::Field,
        Kind::Variable(Storage::Constant | Storage::Specialization) => DeclarationKind::Constant,
        Kind::Variable(Storage::Parameter) => DeclarationKind::ShaderParameter,
        Kind::Variable(Storage::Static | Storage::Groupshared) => DeclarationKind::Variable,
        Kind::Function => DeclarationKind::Function,
        Kind::Constructor => DeclarationKind::Constructor,
        Kind::Property => DeclarationKind::Property,
        Kind::Subscript => DeclarationKind::Subscript,
    })
}
