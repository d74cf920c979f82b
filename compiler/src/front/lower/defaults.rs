//! Functions that give the defaults of structs, which simplification folds for the host.

use super::Lowerer;
use super::emitter::Emitter;
use crate::front::check::{Body, DeclId, DeclRef, ModuleId};
use crate::ir::{ConstantRole, Decorations, ExportedConstant};

impl Lowerer<'_, '_> {
    /// Notes that the host sees what a function takes and gives.
    pub(super) fn show_signature(&mut self, function: DeclRef) {
        let signature = self.checked.signature(function.decl);
        for ty in signature.params.iter().map(|param| param.ty).chain([signature.result]) {
            let ty = self.checked.subst(ty, function.args);
            self.host_types.push(ty);
        }
    }

    pub(super) fn export_defaults(&mut self) {
        self.enter(self.checked.modules()[ModuleId::ROOT].scope);
        for (decl, body) in
            self.checked.host().struct_defaults(std::mem::take(&mut self.host_types))
        {
            // One that needs a missing `extern` stays unknown. Only a use of it is an error.
            let before = self.checked.session().reports.len();
            let mut trial = Lowerer::new(self.checked);
            trial.export_default(decl, &body);
            trial.finish_jobs();
            if self.checked.session().reports.drain(before..).all(|report| report.code.is_warning())
            {
                self.export_default(decl, &body);
            }
        }
    }

    fn export_default(&mut self, decl: DeclId, body: &Body) {
        self.enter(self.checked.modules()[ModuleId::ROOT].scope);
        let symbol = self.symbol(decl);
        let mut emitter = Emitter::new(self, symbol);
        emitter.initializer(body);
        let function = emitter.finish();
        self.module.constants.push(ExportedConstant {
            symbol,
            value: self.module.functions.push(function),
            decorations: Decorations::default(),
            role: ConstantRole::StructDefault,
        });
    }
}
