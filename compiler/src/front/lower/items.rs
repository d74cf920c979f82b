//! Structs, enums, globals and functions: their handles, names and definitions.

use super::emitter::Emitter;
use super::{Code, Job, Lowerer};
use crate::base::diagnostic::Code as Diagnostic;
use crate::base::{Name, Scalar};
use crate::front::check::{Builtin, DeclId, FieldRole, Kind, LibraryItem, ModuleId, Storage};
use crate::front::serialize::Entity;
use crate::front::syntax::Body;
use crate::front::syntax::ast::{AttributeKind, Keyword};
use crate::ir::{self, FieldTag, Notes, StructTag, Symbol};

impl Lowerer<'_, '_> {
    /// The path of an interface as the user would write it, with a prime for each other interface
    /// that has that path.
    pub(super) fn interface_name(&mut self, decl: DeclId) -> Name {
        let names = self.checked.decls().ancestors(decl).map(|scope| self.checked.name(scope));
        let mut names: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
        names.reverse();
        let mut path = names.join("::");
        loop {
            let name = self.checked.intern(&path);
            if *self.interfaces.entry(name).or_insert(decl) == decl {
                return name;
            }
            path.push('′');
        }
    }

    /// The module's name and the path. A declaration that shares its name with an earlier one in its
    /// scope has its place among them too.
    pub(super) fn mangled(&self, decl: DeclId) -> String {
        let declaration = &self.checked.decls()[decl];
        if matches!(declaration.kind, Kind::Root) || declaration.kind == Kind::Section(DeclId::ROOT)
        {
            // There is room for the names that the callers append.
            let module = self.checked.modules()[declaration.module].name;
            return String::with_capacity(64) + self.checked.text(module);
        }
        let name = self.mangled(declaration.parent) + "." + self.checked.text(declaration.name);
        match self.checked.decls().ordinal(decl) {
            0 => name,
            ordinal => format!("{name}#{ordinal}"),
        }
    }

    pub(super) fn symbol(&mut self, decl: DeclId) -> Symbol {
        let mangled = self.mangled(decl);
        let declaration = &self.checked.decls()[decl];
        Symbol {
            name: declaration.name,
            span: declaration.span,
            mangled: self.checked.intern(&mangled),
        }
    }

    pub(super) fn report_undefined(&mut self, decl: DeclId) {
        if self.checked.is_precompiling() && self.checked.decls().is_extern(decl) {
            return;
        }
        let (noun, name) = (self.checked.decls()[decl].kind.noun(), self.checked.name(decl));
        let message = if self.checked.decls().is_extern(decl) {
            format!("no module exports the `extern` {noun} `{name}`")
        } else {
            format!("the {noun} `{name}` is declared, but never defined")
        };
        let place = self.checked.decls()[decl].span;
        // Another module's declaration is not the user's to change, and may have no source.
        let (at, other, role) = if self.checked.decls()[decl].module != ModuleId::ROOT {
            (self.span, place, "declared here")
        } else {
            (place, self.span, "needed here")
        };
        self.checked.error(Diagnostic::MissingDefinition, at, message).related(other, role);
    }

    pub(super) fn struct_id(&mut self, decl: DeclId) -> ir::StructId {
        if let Some(&id) = self.structs.get(&decl) {
            return id;
        }
        if self.checked.decls().is_declared_only(decl) {
            self.report_undefined(decl);
        }
        let mut symbol = self.symbol(decl);
        if self.checked.derivatives().is_synthesized_differential(decl) {
            let primal = self.checked.self_type(self.checked.decls()[decl].parent);
            let primal = self
                .checked
                .as_kind(primal, Kind::Struct)
                .map_or("", |named| self.checked.name(named.decl));
            symbol.name = self.checked.intern(&format!("{primal}Differential"));
        }
        let id = self.module.structs.push(ir::Struct::new(symbol));
        self.structs.insert(decl, id);
        self.derivatives.structs.push(decl);
        self.jobs.push(Job::Struct(decl, id));
        id
    }

    pub(super) fn define_struct(&mut self, decl: DeclId, id: ir::StructId) {
        self.enter(decl);
        let mut fields = Vec::new();
        for (at, info) in self.checked.fields(decl).iter().enumerate() {
            let ty = self.term(info.ty);
            let synthesized = |this: &mut Self, name: &str| {
                ir::Field::new(this.checked.intern(name), this.span, ty)
            };
            fields.push(match &info.role {
                FieldRole::Base => {
                    self.module.structs[id].has_base = true;
                    synthesized(self, "base")
                }
                FieldRole::BitFields(all) => {
                    let names: Vec<&str> =
                        all.iter().map(|&(field, _)| self.checked.name(field)).collect();
                    synthesized(self, &names.join("_"))
                }
                FieldRole::Capture => synthesized(self, &format!("capture{at}")),
                &FieldRole::Declared(field) => {
                    let syntax = self.checked.decls()[field].syntax.clone();
                    let tag = match self.checked.decls()[field].item {
                        Some(LibraryItem::CounterField) => Some(FieldTag::Counter),
                        Some(LibraryItem::Shape2Field) => Some(FieldTag::ArrayShape { axes: 2 }),
                        Some(LibraryItem::Shape3Field) => Some(FieldTag::ArrayShape { axes: 3 }),
                        Some(LibraryItem::TexelsField) => Some(FieldTag::Texels),
                        Some(LibraryItem::SamplerField) => Some(FieldTag::CombinedSampler),
                        Some(LibraryItem::AttachmentField) => Some(FieldTag::Attachment),
                        Some(LibraryItem::ImageField)
                            if matches!(self.module.terms[ty], ir::Term::RuntimeArray(_)) =>
                        {
                            Some(FieldTag::Layers)
                        }
                        _ => None,
                    };
                    let mut field = ir::Field::new(syntax.name.name, syntax.name.span, ty);
                    field.tag = tag;
                    field.decorations = self.decorations(&syntax, info.ty);
                    field.decorations.notes.binary = self.binary_of(decl);
                    field
                }
            });
        }
        self.module.structs[id].fields = fields;
        if self.checked.host().declares_default(decl) {
            self.module.structs[id].default = ir::StructDefault::Unknown;
        }
        self.module.structs[id].notes = self.notes_of(decl);
        self.module.structs[id].tag = self.struct_tag(decl);
    }

    fn struct_tag(&mut self, decl: DeclId) -> Option<StructTag> {
        let declaration = &self.checked.decls()[decl];
        if declaration.module != ModuleId::LIBRARY {
            return None;
        }
        let (item, builtin) = (declaration.item, declaration.builtin);
        Some(match item {
            _ if builtin == Some(Builtin::Optional) => StructTag::Optional,
            Some(LibraryItem::RayQuery) => StructTag::RayQuery,
            Some(LibraryItem::Pointer) => StructTag::Pointer,
            Some(
                LibraryItem::ConstBufferPointer | LibraryItem::BufferPointer | LibraryItem::Memory,
            ) => StructTag::PointerWrapper,
            Some(LibraryItem::DescriptorHandle) => StructTag::DescriptorHandle,
            Some(LibraryItem::DynamicResource) => StructTag::DynamicResource,
            Some(LibraryItem::InputPatch) => StructTag::InputPatch,
            Some(LibraryItem::OutputPatch) => StructTag::OutputPatch,
            Some(LibraryItem::PointStream) => StructTag::Stream(ir::Topology::Points),
            Some(LibraryItem::LineStream) => StructTag::Stream(ir::Topology::Lines),
            Some(LibraryItem::TriangleStream) => StructTag::Stream(ir::Topology::Triangles),
            _ if self.wraps_resource(decl) => StructTag::ResourceWrapper,
            _ => return None,
        })
    }

    /// Whether a struct of the library, or its base, starts with the resource that it stands for.
    fn wraps_resource(&mut self, decl: DeclId) -> bool {
        let fields = self.checked.fields(decl);
        let Some(first) = fields.first() else { return false };
        match first.role {
            FieldRole::Base => {
                let base = self.checked.as_kind(first.ty, Kind::Struct);
                base.is_some_and(|base| self.wraps_resource(base.decl))
            }
            FieldRole::Declared(field) => matches!(
                self.checked.decls()[field].item,
                Some(
                    LibraryItem::ImageField
                        | LibraryItem::ElementsField
                        | LibraryItem::TexelsField
                        | LibraryItem::AttachmentField
                        | LibraryItem::CellsField
                )
            ),
            FieldRole::BitFields(_) | FieldRole::Capture => false,
        }
    }

    pub(super) fn enum_id(&mut self, decl: DeclId) -> ir::EnumId {
        if let Some(&id) = self.enums.get(&decl) {
            return id;
        }
        let mut cases = Vec::new();
        for case in self.checked.decls()[decl].members.clone() {
            let value = self
                .checked
                .constant_value(case)
                .and_then(|term| self.checked.types().as_int(term));
            let declaration = &self.checked.decls()[case];
            let notes = Notes { doc: declaration.syntax.doc, ..Notes::default() };
            cases.extend(value.map(|value| ir::EnumCase {
                name: declaration.name,
                span: declaration.span,
                value,
                notes,
            }));
        }
        let (symbol, scalar): (_, Scalar) = (self.symbol(decl), self.enum_scalar(decl));
        let is_flags = self.checked.decls().has_attribute(decl, AttributeKind::Flags);
        let id = self.module.enums.push(ir::Enum {
            symbol,
            scalar,
            cases,
            is_flags,
            notes: Notes::default(),
        });
        self.enums.insert(decl, id);
        self.module.enums[id].notes = self.notes_of(decl);
        id
    }

    fn enum_scalar(&mut self, decl: DeclId) -> Scalar {
        let ty = self.checked.type_of(decl);
        self.checked.integer_scalar(ty).unwrap_or(Scalar::I32)
    }

    pub(super) fn new_global(
        &mut self,
        symbol: Symbol,
        ty: ir::Ty,
        storage: ir::Storage,
    ) -> ir::GlobalId {
        self.module.globals.push(ir::Global::new(symbol, ty, storage))
    }

    pub(super) fn global_id(&mut self, decl: DeclId) -> ir::GlobalId {
        if let Some(&id) = self.globals.get(&decl) {
            return id;
        }
        let symbol = self.symbol(decl);
        let id = self.new_global(symbol, ir::Ty::VOID, ir::Storage::Private);
        self.globals.insert(decl, id);
        self.jobs.push(Job::Global(decl, id));
        id
    }

    pub(super) fn guard_id(&mut self, decl: DeclId) -> ir::GlobalId {
        if let Some(&id) = self.guards.get(&decl) {
            return id;
        }
        let mut symbol = self.symbol(decl);
        let mangled = self.mangled(decl) + ":guard";
        symbol.mangled = self.checked.intern(&mangled);
        let id = self.new_global(symbol, ir::Ty::BOOL, ir::Storage::Private);
        self.guards.insert(decl, id);
        id
    }

    pub(super) fn define_global(&mut self, decl: DeclId, id: ir::GlobalId) {
        self.enter(decl);
        let (ty, declaration) = (self.checked.type_of(decl), &self.checked.decls()[decl]);
        let syntax = declaration.syntax.clone();
        let storage = match declaration.kind {
            _ if let Some(marker) = syntax.modifiers.attribute(AttributeKind::RayData) => {
                ir::Storage::Ray(match marker.text().map(|kind| self.checked.text(kind)) {
                    Some("payload") => ir::RayStorage::Payload,
                    Some("callable") => ir::RayStorage::Callable,
                    _ => ir::RayStorage::Attributes,
                })
            }
            Kind::Variable(Storage::Parameter) => ir::Storage::Parameter,
            Kind::Variable(Storage::Groupshared) => ir::Storage::Workgroup,
            Kind::Variable(Storage::Specialization) => ir::Storage::SpecializationConstant {
                id: self.number(&syntax, AttributeKind::ConstantId),
            },
            _ => ir::Storage::Private,
        };
        let has_initializer = !matches!(storage, ir::Storage::Parameter | ir::Storage::Ray(_))
            && self.checked.body(decl).is_some();
        let initializer =
            if has_initializer { Some(self.function_id(Code::Body(decl))) } else { None };
        let specialized_size = if matches!(storage, ir::Storage::Workgroup | ir::Storage::Private) {
            self.specialized_size(ty)
        } else {
            None
        };
        let (ty, mut decorations) = (self.term(ty), self.decorations(&syntax, ty));
        decorations.notes.binary = self.binary_of(decl);
        self.module.globals[id] = ir::Global {
            ty,
            storage,
            initializer,
            specialized_size,
            decorations,
            ..self.module.globals[id]
        };
    }

    pub(super) fn function_id(&mut self, code: Code) -> ir::FunctionId {
        if let Some(&id) = self.functions.get(&code) {
            return id;
        }
        let (Code::Body(decl) | Code::DefaultArgument(decl, _)) = code;
        let mut symbol = self.symbol(decl);
        if let Code::DefaultArgument(_, at) = code {
            symbol.mangled = self.checked.intern(&format!("{}:default{at}", self.mangled(decl)));
        } else if !self.checked.decls()[decl].has_body()
            && self.checked.body(decl).is_none()
            && self.capability_of(decl).is_none()
        {
            self.report_undefined(decl);
        }
        let id = self.module.functions.push(ir::Function::new(symbol, Vec::new(), ir::Ty::VOID));
        self.functions.insert(code, id);
        self.derivatives.sources.insert(id, code);
        if !self.is_only_linked(decl) {
            self.jobs.push(Job::Function(code, id));
        }
        id
    }

    /// A binary module names the library's functions and leaves their code to its importers.
    fn is_only_linked(&self, decl: DeclId) -> bool {
        let decls = self.checked.decls();
        self.checked.is_precompiling()
            && decls[decl].module == ModuleId::LIBRARY
            && !decls.is_local(decl)
            && self.checked.modules()[ModuleId::ROOT].binary.is_none()
    }

    pub(super) fn define_function(&mut self, code: Code, id: ir::FunctionId) {
        let (Code::Body(decl) | Code::DefaultArgument(decl, _)) = code;
        let declaration = &self.checked.decls()[decl];
        if let (Code::Body(_), Some(&Body::Compiled(item))) =
            (code, declaration.function().and_then(|function| function.body.as_ref()))
        {
            let module = declaration.module;
            self.enter(decl);
            return self.import_item(module, item, Entity::Function(id));
        }
        let body = match code {
            Code::Body(_) => self.checked.body(decl),
            Code::DefaultArgument(_, at) => Some(self.checked.default_argument(decl, at)),
        };
        if body.is_none() && self.capability_of(decl).is_none() {
            return;
        }
        self.enter(decl);
        let symbol = self.module.functions[id].symbol;
        let is_function =
            code == Code::Body(decl) && self.checked.decls()[decl].kind.has_signature();
        let has_precise_result = self.checked.decls()[decl].has(Keyword::Precise);
        let mut emitter = Emitter { has_precise_result, ..Emitter::new(self, symbol) };
        match &body {
            Some(body) if is_function => emitter.function(decl, body),
            Some(body) => emitter.initializer(body),
            None => emitter.function_without_body(decl),
        }
        let mut function = emitter.finish();
        if self.checked.decls().has_attribute(decl, AttributeKind::ForceInline) {
            function.inlining = ir::Inlining::Always;
        }
        self.module.functions[id] = function;
    }
}
