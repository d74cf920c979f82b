//! From checked declarations to the generic IR. Only what the entry points and the host's view of
//! the module reach is lowered, each declaration once, however many instances it will have.
//!
//! An item gets its handle when it is first mentioned, and its contents from a worklist later, so
//! that items can refer to each other in cycles.

mod assembly;
mod calls;
mod capabilities;
mod defaults;
mod derivatives;

mod emitter;
mod export;
mod exprs;
mod import;
mod interface;
mod items;
mod lengths;
mod places;
mod precise;
mod stage_modes;
mod stmts;
mod terms;
mod witnesses;

use crate::base::session::Session;
use crate::base::source::Span;
use crate::base::{Map, Name};
use crate::front::check::{self, Checked, DeclId, TableId, TableKey};
use crate::front::serialize::Entity;
use crate::ir;

/// Lowers what the entry points and the host reach. The result is `None` if there are errors.
pub(crate) fn lower_program<'c, 's>(checked: &'c mut Checked<'s>) -> Option<Program<'c, 's>> {
    let entries = checked.host().entry_points();
    if checked.session().has_errors() {
        return None;
    }
    let mut lowerer = Lowerer::new(checked);
    lowerer.lower_interface(entries);
    lowerer.finish_jobs();
    if lowerer.checked.session().has_errors() {
        return None;
    }
    Some(Program(lowerer))
}

/// The bytes of the root module in binary form. The result is `None` if there are errors.
pub(crate) fn write_binary_module(checked: &mut Checked) -> Option<Vec<u8>> {
    assert!(checked.is_precompiling(), "the `extern`s of a binary module must stay open");
    if checked.session().has_errors() {
        return None;
    }
    let mut lowerer = Lowerer::new(checked);
    lowerer.lower_all();
    lowerer.into_bytes()
}

/// A lowered program, with all that it takes to lower more.
pub(crate) struct Program<'c, 's>(Lowerer<'c, 's>);

impl Program<'_, '_> {
    pub fn into_module(self) -> ir::Module {
        self.0.module
    }

    pub fn parts(&mut self) -> (&mut Session, &mut ir::Module) {
        (self.0.checked.session(), &mut self.0.module)
    }

    /// Gives the bytes that [`write_binary_module`] gives, unless the checker cannot serve for both.
    pub fn into_binary_module(self) -> Option<Vec<u8>> {
        let Self(mut lowerer) = self;
        if !lowerer.checked.reuse_for_binary_module() {
            return None;
        }
        if lowerer.suits_binary_module() {
            lowerer.lower_all();
            // The bodies that the program does not reach may have made tables too.
            if lowerer.suits_binary_module() {
                return lowerer.into_bytes();
            }
        }
        write_binary_module(lowerer.checked)
    }
}

/// What becomes a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Code {
    /// The body of a function, or the initializer of a variable.
    Body(DeclId),
    DefaultArgument(DeclId, u32),
}

/// An item that has its handle, and waits for its contents.
enum Job {
    Function(Code, ir::FunctionId),
    Struct(DeclId, ir::StructId),
    Global(DeclId, ir::GlobalId),
    Table(TableId, ir::TableId),
    Entry(TableId, TableKey),
    /// An entity that is decoded from an item of a binary module.
    Import(check::ModuleId, u32, Entity),
}

struct Lowerer<'c, 's> {
    checked: &'c mut Checked<'s>,
    module: ir::Module,
    jobs: Vec<Job>,
    functions: Map<Code, ir::FunctionId>,
    structs: Map<DeclId, ir::StructId>,
    enums: Map<DeclId, ir::EnumId>,
    globals: Map<DeclId, ir::GlobalId>,
    /// Whether a function's `static` variable has been given its first value.
    guards: Map<DeclId, ir::GlobalId>,
    /// The interfaces, by the names that they have in the IR.
    interfaces: Map<Name, DeclId>,
    tables: witnesses::Tables,
    derivatives: derivatives::Derivatives,
    imported: import::Imported,
    /// The terms that mean the same in every item, by the index of their type.
    closed_terms: Vec<Option<ir::Ty>>,
    /// In a binary module, the module whose conformances `closed_terms` name.
    module_of_terms: check::ModuleId,
    /// The terms that mean something only in the current item.
    open_terms: Map<check::Ty, ir::Ty>,
    /// The types that the host sees, for the defaults of the structs in them.
    host_types: Vec<check::Ty>,
    /// The instructions that deferred statements have given.
    deferred_size: usize,
    /// The place in the user's code that is being lowered.
    span: Span,
}

impl<'c, 's> Lowerer<'c, 's> {
    fn new(checked: &'c mut Checked<'s>) -> Self {
        Self {
            checked,
            module: ir::Module::default(),
            jobs: Vec::new(),
            functions: Map::default(),
            structs: Map::default(),
            enums: Map::default(),
            globals: Map::default(),
            guards: Map::default(),
            interfaces: Map::default(),
            tables: Default::default(),
            derivatives: Default::default(),
            imported: Default::default(),
            closed_terms: Vec::new(),
            module_of_terms: check::ModuleId::ROOT,
            open_terms: Map::default(),
            host_types: Vec::new(),
            deferred_size: 0,
            span: Span::NONE,
        }
    }

    /// Whether what was lowered for a program is what a binary module would have. There, derivatives
    /// and lengths are left to the importer, each imported module has terms of its own, and the tables
    /// that bodies make are filled in one order.
    fn suits_binary_module(&mut self) -> bool {
        let is_root_or_library =
            |module| module == check::ModuleId::ROOT || module == check::ModuleId::LIBRARY;
        self.module.derivatives.supplied.is_none()
            && self.module.globals.values().all(|global| global.specialized_size.is_none())
            && self.checked.modules().handles().all(is_root_or_library)
            && !self.checked.session().has_binary_modules
            && self.tables.ids.keys().all(|&table| self.checked.links().is_stated(table))
    }

    fn into_bytes(mut self) -> Option<Vec<u8>> {
        if self.checked.session().has_errors() {
            return None;
        }
        let bytes = self.export_root()?;
        if self.checked.session().options.dump_ir
            && let Some(binary) = &self.checked.modules()[check::ModuleId::ROOT].binary
        {
            let binary = binary.file.clone();
            let code = self.module.dump(&self.checked.session().names);
            self.checked.session().ir_dump = self.checked.dump(&binary, &code);
        }
        Some(bytes)
    }

    fn finish_jobs(&mut self) {
        loop {
            while let Some(job) = self.jobs.pop() {
                self.run(job);
            }
            if !self.describe_derivatives() {
                return self.checked.report_overflow();
            }
        }
    }

    fn run(&mut self, job: Job) {
        match job {
            Job::Function(code, id) => self.define_function(code, id),
            Job::Struct(decl, id) => self.define_struct(decl, id),
            Job::Global(decl, id) => self.define_global(decl, id),
            Job::Table(table, id) => self.define_table(table, id),
            Job::Import(module, item, entity) => self.import_item(module, item, entity),
            Job::Entry(table, key) => self.define_entry(table, key),
        }
    }

    /// Generic parameters and constraints are those of this declaration from here on.
    fn enter(&mut self, scope: DeclId) {
        self.checked.enter(scope);
        self.open_terms.clear();
        // Each module is stored alone, and may not see the extension that gave another its witness.
        let module = self.checked.decls()[scope].module;
        if self.checked.is_precompiling()
            && module != check::ModuleId::LIBRARY
            && std::mem::replace(&mut self.module_of_terms, module) != module
        {
            self.closed_terms.clear();
        }
        self.span = self.checked.decls()[scope].span;
    }
}
