//! What the host sees: entry points, shader parameters, constants and decorations.

use super::{Code, Lowerer};
use crate::base::reflect::WaveSizes;
use crate::base::source::Span;
use crate::base::{Map, Name, Scalar, Set};
use crate::front::check::{
    self, Builtin, DeclId, DynamicConformance, Entry, EntryPoints, ExprKind, Kind, Mode, ModuleId,
    Storage, Ty, Type, Visibility,
};
use crate::front::syntax::ast::{self, AttributeKind, Keyword};
use crate::ir::{
    self, Coherence, Decorations, Extent, Flow, Interpolation, MeshRole, Normalized, Notes,
    Sampling, Semantic, Term, Topology,
};

impl Lowerer<'_, '_> {
    pub(super) fn lower_interface(
        &mut self,
        EntryPoints { entries, of_other_stages }: EntryPoints,
    ) {
        self.module.requirements = of_other_stages;
        if entries.is_empty() && self.checked.host().has_unbound_type_params() {
            return;
        }
        let is_library = entries.is_empty();
        let modules =
            self.checked.modules().handles().filter(|&module| module != ModuleId::LIBRARY);
        let mut all: Vec<_> =
            modules.flat_map(|module| self.checked.host().top_level(module)).collect();
        if is_library && all.iter().any(|&decl| self.checked.decls().is_extern(decl)) {
            all.retain(|&decl| self.needs_no_importer(decl));
        }
        for &decl in all.iter() {
            self.parameter(decl);
        }
        for entry in entries {
            let entry = self.entry_point(entry);
            self.module.entry_points.push(entry);
        }
        if !self.checked.session().options.single_module {
            all.retain(|&decl| self.checked.decls()[decl].module == ModuleId::ROOT);
            for decl in all {
                self.export(decl, is_library);
            }
        }
        self.dynamic_conformances();
        if !self.checked.session().options.single_module {
            self.export_defaults();
        }
    }

    /// What depends on an `extern` that only an importer can supply does not reach the host.
    fn needs_no_importer(&mut self, decl: DeclId) -> bool {
        let before = self.checked.session().reports.len();
        let mut trial = Lowerer::new(self.checked);
        trial.parameter(decl);
        trial.export(decl, true);
        trial.finish_jobs();
        self.checked.session().reports.drain(before..).all(|report| report.code.is_warning())
    }

    fn parameter(&mut self, decl: DeclId) {
        if let Kind::Variable(Storage::Parameter | Storage::Specialization) =
            self.checked.decls()[decl].kind
        {
            self.global_id(decl);
            self.host_types.push(self.checked.type_of(decl));
        }
    }

    fn export(&mut self, decl: DeclId, is_library: bool) {
        self.enter(decl);
        let declaration = &self.checked.decls()[decl];
        let is_public = declaration.visibility == Visibility::Public
            && (is_library || declaration.has(Keyword::Public));
        match declaration.kind {
            Kind::Variable(Storage::Constant) if declaration.has_initializer() => {
                let (syntax, ty) = (declaration.syntax.clone(), self.checked.type_of(decl));
                let symbol = self.symbol(decl);
                let value = self.function_id(Code::Body(decl));
                let mut decorations = self.decorations(&syntax, ty);
                decorations.notes.scopes = self.scopes_around(decl);
                let role = ir::ConstantRole::Declared;
                self.module.constants.push(ir::ExportedConstant {
                    symbol,
                    value,
                    decorations,
                    role,
                });
                self.host_types.push(ty);
            }
            Kind::Struct
                if is_public
                    && declaration.params.is_empty()
                    && !self.checked.decls().is_declared_only(decl) =>
            {
                let ty = self.checked.self_type(decl);
                self.host_types.push(ty);
                let ty = self.term(ty);
                self.module.public_structs.push(ty);
            }
            Kind::Function
                if declaration.has_body()
                    && self.checked.decls().has_attribute(decl, AttributeKind::HostCallable) =>
            {
                let callable = self.checked.host().callable(decl);
                let callable = self.entry_point(callable);
                self.module.callables.push(callable);
            }
            Kind::Enum => drop(self.enum_id(decl)),
            _ => {}
        }
    }

    fn entry_point(&mut self, entry: Entry) -> ir::EntryPoint {
        let decl = entry.function.decl;
        self.enter(self.checked.decls()[decl].parent);
        let (function, args) = (self.function_id(Code::Body(decl)), self.arguments(entry.function));
        self.show_signature(entry.function);
        let workgroup_size = entry.workgroup_size.map(|extent| match extent {
            check::Extent::Fixed(term) => Extent::Fixed(self.constant(term, Scalar::U32)),
            check::Extent::Specialized(constant) => {
                Extent::SpecializationConstant(self.global_id(constant))
            }
        });
        self.enter(decl);
        let signature = self.checked.signature(decl);
        let syntax = self.checked.decls()[decl].syntax.clone();
        let mut params = Vec::new();
        for param in &signature.params {
            let flow = match param.mode {
                _ if param.has(Keyword::Uniform) => Flow::Uniform,
                Mode::In | Mode::ConstRef => Flow::In,
                Mode::Out => Flow::Out,
                Mode::InOut | Mode::Ref => Flow::InOut,
            };
            let mut decorations = param
                .syntax
                .as_ref()
                .map(|syntax| self.decorations(syntax, param.ty))
                .unwrap_or_default();
            decorations.mesh_role =
                param.syntax.as_ref().and_then(|syntax| self.mesh_role(decl, syntax, param.ty));
            params.push(ir::EntryParam { span: param.span, flow, decorations });
        }
        let mut result = self.decorations(&syntax, signature.result);
        let notes = Notes { listed: entry.listed, ..std::mem::take(&mut result.notes) };
        let early_depth_test =
            self.checked.decls().has_attribute(decl, AttributeKind::EarlyDepthStencil);
        let wave_sizes = self.wave_sizes(&syntax);
        let reconverges = self.checked.decls().attribute(decl, AttributeKind::MaximallyReconverges);
        let reconverges = reconverges.map(|attribute| attribute.name.span);
        let Entry { name, stage, is_patch_function, .. } = entry;
        let modes = ir::StageModes { is_patch_function, ..self.stage_modes(decl, stage) };
        let span = syntax.name.span;
        ir::EntryPoint {
            name,
            span,
            stage,
            function,
            args,
            params,
            result,
            workgroup_size,
            early_depth_test,
            wave_sizes,
            reconverges,
            modes,
            notes,
        }
    }

    /// `[WaveSize(size)]`, `[WaveSize(min, max)]` or `[WaveSize(min, max, preferred)]`
    fn wave_sizes(&mut self, syntax: &ast::Decl) -> Option<WaveSizes> {
        let attribute = syntax.modifiers.attribute(AttributeKind::WaveSize)?;
        let [min, max, preferred] =
            [0, 1, 2].map(|at| self.checked.host().unsigned_argument(attribute, at));
        let sizes = WaveSizes::new(min?, max.or(min)?, preferred);
        if sizes.is_none() {
            let message = "`[WaveSize]` takes powers of two from 4 to 128: the least, the greatest, \
                           and a preferred one in that range";
            let code = crate::base::diagnostic::Code::InvalidAttribute;
            self.checked.error(code, attribute.name.span, message);
        }
        sizes
    }

    fn mesh_role(&mut self, function: DeclId, param: &ast::Decl, ty: Ty) -> Option<MeshRole> {
        let topology = match self.checked.host().mesh_role(param, ty)? {
            ast::MeshRole::Vertices => return Some(MeshRole::Vertices),
            ast::MeshRole::Primitives => return Some(MeshRole::Primitives),
            ast::MeshRole::Payload => return Some(MeshRole::Payload),
            ast::MeshRole::Indices => self.topology(function, param)?,
        };
        Some(MeshRole::Indices(topology))
    }

    /// What a mesh shader says of the primitives that its parameter `indices` describes.
    fn topology(&mut self, function: DeclId, indices: &ast::Decl) -> Option<Topology> {
        let attribute = self.checked.decls().attribute(function, AttributeKind::OutputTopology);
        let name = attribute.and_then(ast::Attribute::text);
        let topology = name.and_then(|name| Topology::named(self.checked.text(name)));
        if topology.is_none() {
            let message = r#"indices need an `[outputtopology]` of "triangle", "line" or "point""#;
            let code = crate::base::diagnostic::Code::InvalidEntryPoint;
            self.checked.error(code, indices.name.span, message);
        }
        topology
    }

    /// Lists the types that interface values from the host may hold. One without an id gets the
    /// lowest that is free for its interface.
    fn dynamic_conformances(&mut self) {
        self.enter(self.checked.modules()[ModuleId::ROOT].scope);
        let all = self.checked.host().dynamic_conformances();
        let mut taken =
            Set::from_iter(all.iter().filter_map(|given| Some((given.interface, given.id?))));
        let mut last = Map::default();
        for DynamicConformance { subject, interface, id } in all {
            let id = id.unwrap_or_else(|| {
                let free = last.entry(interface).or_insert(0);
                while !taken.insert((interface, *free)) {
                    *free += 1;
                }
                *free
            });
            self.host_types.push(subject);
            let witness = self.witness(subject, interface);
            let (subject, interface) = (self.term(subject), self.term(interface));
            self.module.conformances.push(ir::Conformance { interface, subject, witness, id });
        }
    }

    /// The first argument of an attribute.
    pub(super) fn number(&mut self, syntax: &ast::Decl, kind: AttributeKind) -> Option<u32> {
        let attribute = syntax.modifiers.attribute(kind)?;
        self.checked.host().unsigned_argument(attribute, 0)
    }

    pub(super) fn decorations(&mut self, syntax: &ast::Decl, ty: Ty) -> Decorations {
        let modifiers = &syntax.modifiers;
        let mut decorations = Decorations {
            semantic: modifiers
                .semantic
                .map(|text| Semantic::written(self.checked.names(), text.name, text.span)),
            offset: modifiers.pack_offset.map(|(offset, _)| offset),
            is_packoffset: modifiers.pack_offset.is_some(),
            binding: modifiers.register.map(|register| ir::ExplicitBinding {
                set: register.space,
                binding: register.index,
                register_class: Some(register.class),
                span: register.span,
            }),
            enumeration: self.enumeration(ty),
            matrix_order: self.checked.host().stated_order(syntax, ty),
            notes: self.notes(syntax),
            ..Decorations::default()
        };
        let mut keywords = modifiers.keywords.clone();
        if let Type::Array(..) = self.checked.types()[ty] {
            let orders = keywords.extract_if(.., |(keyword, _)| keyword.matrix_order().is_some());
            for (_, span) in orders.filter(|&(_, span)| span != Span::NONE) {
                let message = "a matrix order has no effect on an array, as in slangc";
                (self.checked.session().report(
                    crate::base::diagnostic::Code::IgnoredMatrixOrder,
                    span,
                    message,
                ))
                .note("put it on the element type: `typedef row_major float4x4 Row; Row all[4];`");
            }
        }
        let of_type = self.checked.host().type_keywords(syntax);
        for keyword in keywords.into_iter().map(|(keyword, _)| keyword).chain(of_type) {
            match keyword {
                // On a generic parameter, which may turn out to be a matrix.
                Keyword::RowMajor | Keyword::ColumnMajor if !self.checked.types().is_closed(ty) => {
                    decorations.matrix_order = decorations.matrix_order.or(keyword.matrix_order());
                }
                Keyword::Unorm => decorations.normalized = Some(Normalized::Unsigned),
                Keyword::Snorm => decorations.normalized = Some(Normalized::Signed),
                Keyword::NoInterpolation | Keyword::Stage(ast::StageKeyword::PerVertex) => {
                    decorations.interpolation = Some(Interpolation::Flat)
                }
                Keyword::NoPerspective => decorations.interpolation = Some(Interpolation::Linear),
                Keyword::Centroid => decorations.sampling = Some(Sampling::Centroid),
                Keyword::Coherent => {
                    decorations.coherence = decorations.coherence.max(Coherence::Coherent)
                }
                Keyword::Volatile => decorations.coherence = Coherence::Volatile,
                Keyword::Sample => decorations.sampling = Some(Sampling::Sample),
                _ => {}
            }
        }
        for attribute in &modifiers.attributes {
            let kind = self.checked.host().attribute_meaning(attribute);
            let mut number = |at| self.checked.host().unsigned_argument(attribute, at);
            match (kind, attribute.args.first().map(|arg| (&arg.kind, arg.span))) {
                (AttributeKind::Binding, _) => {
                    let (binding, set) = (number(0).unwrap_or(0), number(1).unwrap_or(0));
                    decorations.binding = Some(ir::ExplicitBinding {
                        set,
                        binding,
                        register_class: None,
                        span: attribute.name.span,
                    });
                }
                (AttributeKind::PushConstant, _) => decorations.push_constant = true,
                (AttributeKind::ShaderRecord, _) => decorations.shader_record = true,
                (AttributeKind::InputAttachmentIndex, _) => {
                    decorations.input_attachment = number(0)
                }
                (AttributeKind::Offset, _) => decorations.offset = number(0),
                (AttributeKind::Location, _) => decorations.location = number(0),
                (AttributeKind::PerPrimitive, _) => {
                    decorations.interpolation = Some(Interpolation::PerPrimitive)
                }
                (AttributeKind::BlendSource, _) => decorations.blend_source = number(0),
                (AttributeKind::BuiltInVarying, Some((&ast::ExprKind::String(text), span))) => {
                    let names = &mut self.checked.session().names;
                    decorations.semantic = Some(Semantic::of_built_in(names, text, span));
                }
                (AttributeKind::Format, Some((&ast::ExprKind::String(text), span))) => {
                    decorations.format =
                        Some((ir::DeclaredFormat::named(self.checked.names(), text), span))
                }
                _ => {}
            }
        }
        decorations
    }

    fn enumeration(&mut self, ty: Ty) -> Option<ir::EnumId> {
        let types = self.checked.types();
        match types[ty] {
            Type::Array(element, _) => self.enumeration(element),
            Type::Named(buffer)
                if let Some(Builtin::Buffer(_)) = self.checked.decls()[buffer.decl].builtin =>
            {
                let contents = *types[buffer.args].first()?;
                self.enumeration(contents)
            }
            _ => self.checked.as_kind(ty, Kind::Enum).map(|named| self.enum_id(named.decl)),
        }
    }

    pub(super) fn notes_of(&mut self, decl: DeclId) -> Notes {
        let notes = self.notes(&self.checked.decls()[decl].syntax.clone());
        Notes { binary: self.binary_of(decl), scopes: self.scopes_around(decl), ..notes }
    }

    fn scopes_around(&self, decl: DeclId) -> Vec<Name> {
        let (decls, mut scopes) = (self.checked.decls(), Vec::new());
        let mut scope = &decls[decls[decl].parent];
        while scope.kind != Kind::Root && scope.kind != Kind::Section(DeclId::ROOT) {
            scopes.push(scope.name);
            scope = &decls[scope.parent];
        }
        scopes.push(self.checked.modules()[scope.module].name);
        scopes.retain(|&name| name != Name::EMPTY);
        scopes.reverse();
        scopes
    }

    /// The identity of the binary module that has the declaration.
    pub(super) fn binary_of(&self, decl: DeclId) -> Option<u64> {
        let module = &self.checked.modules()[self.checked.decls()[decl].module];
        module.binary.as_ref().map(|binary| binary.file.identity)
    }

    fn notes(&mut self, syntax: &ast::Decl) -> Notes {
        let mut attributes = Vec::new();
        for attribute in &syntax.modifiers.attributes {
            let Some(attribute) = self.checked.host().user_attribute(attribute) else { continue };
            let args = attribute.args.into_iter().filter_map(|(name, value)| {
                match self.checked.expr(value).kind {
                    ExprKind::Text(text) => {
                        Some((name, self.module.terms.intern(Term::Text(text))))
                    }
                    _ => Some((name, self.literal(value)?)),
                }
            });
            attributes.push(ir::UserAttribute {
                name: attribute.name,
                span: attribute.span,
                args: args.collect(),
            });
        }
        Notes { doc: syntax.doc, attributes, ..Notes::default() }
    }
}
