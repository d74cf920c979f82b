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

use crate::base::source::Span;
use crate::base::{Map, Name};
use crate::front::check::{self, Checked, DeclId, TableId, TableKey};
use crate::front::serialize::Entity;
use crate::ir;

/// Lowers what the entry points and the host reach. The result is `None` if there are errors.
pub(crate) fn lower_program(checked: &mut Checked) -> Option<ir::Module> {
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
    Some(lowerer.module)
}

/// The bytes of the root module in binary form. The result is `None` if there are errors.
pub(crate) fn write_binary_module(checked: &mut Checked) -> Option<Vec<u8>> {
    assert!(checked.is_precompiling(), "the `extern`s of a binary module must stay open");
    if checked.session().has_errors() {
        return None;
    }
    let mut lowerer = Lowerer::new(checked);
    lowerer.lower_all();
    if lowerer.checked.session().has_errors() {
        return None;
    }
    let bytes = lowerer.export_root()?;
    if lowerer.checked.session().options.dump_ir
        && let Some(binary) = &lowerer.checked.modules()[check::ModuleId::ROOT].binary
    {
        let binary = binary.file.clone();
        let code = lowerer.module.dump(&lowerer.checked.session().names);
        checked.session().ir_dump = checked.dump(&binary, &code);
    }
    Some(bytes)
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
            open_terms: Map::default(),
            host_types: Vec::new(),
            deferred_size: 0,
            span: Span::NONE,
        }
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
        self.span = self.checked.decls()[scope].span;
    }
}
