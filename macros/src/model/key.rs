//! The Rust type whose values are the permutations of a module.

use inslang_options::{Supply, Switch};
use proc_macro2::Ident;

use super::Model;
use super::names::{Scope, camel_case, snake_case};
use crate::report::Reporter;

pub struct Key {
    pub name: Ident,
    /// One for each switch.
    pub fields: Vec<KeyField>,
}

pub struct KeyField {
    pub name: Ident,
    /// The enum of its values and the name of each, unless it is a `bool`.
    pub cases: Option<(Ident, Vec<Ident>)>,
    /// Whether that enum is the shader's own, which is generated anyway.
    pub is_declared: bool,
}

impl Model<'_> {
    /// Names the key and its enums, which give way to the shader's types.
    pub(super) fn name_key(&mut self, switches: &[Switch], reporter: &mut Reporter) -> Key {
        let (name, mut scope) =
            (self.type_scope.invent("Permutation", "ModulePermutation"), Scope::default());
        let fields = switches.iter().map(|switch| {
            let word = switch.name.to_string();
            let name = scope.declare(&snake_case(&word), &word, None, reporter);
            if let Some(cases) = self.declared_cases(switch) {
                return KeyField { name, cases: Some(cases), is_declared: true };
            }
            if switch.cases.is_empty() {
                return KeyField { name, cases: None, is_declared: false };
            }
            let (ty, mut scope) = (camel_case(&snake_case(&word)), Scope::default());
            let cases = switch.cases.iter().map(|(case, _)| {
                let word = case.to_string();
                scope.declare(&camel_case(&word), &word, None, reporter)
            });
            let cases = (self.type_scope.invent(&ty, &format!("{ty}Switch")), cases.collect());
            KeyField { name, cases: Some(cases), is_declared: false }
        });
        Key { name, fields: fields.collect() }
    }

    fn declared_cases(&self, switch: &Switch) -> Option<(Ident, Vec<Ident>)> {
        let Supply::Enum { name: ty, .. } = &switch.supply else { return None };
        let index = self.module.enums.iter().position(|known| *ty == known.declaration.name)?;
        let (source, host) = (&self.module.enums[index], &self.enums[index]);
        let cases = switch.cases.iter().map(|(case, _)| {
            let place = source.cases.iter().position(|(known, _)| *case == known.name)?;
            Some(host.cases[place].clone())
        });
        Some((host.name.ident.clone(), cases.collect::<Option<_>>()?))
    }
}
