//! Settles the conditions of `#[cfg_attr]`, which only rustc can really evaluate.

use std::collections::HashMap;

use proc_macro2::{TokenStream, TokenTree};

/// The keys that have several values in one build.
const SETS: [&str; 3] = ["feature", "target_feature", "target_has_atomic"];

/// One configuration that a build could have. What no earlier condition has settled is chosen so
/// that the condition at hand holds.
#[derive(Default)]
pub struct Conditions {
    /// Whether each `key = "value"` is set. A plain name has an empty value.
    settled: HashMap<(String, String), bool>,
}

impl Conditions {
    pub fn holds(&mut self, predicate: TokenStream) -> bool {
        self.evaluate(&Vec::from_iter(predicate), true)
    }

    fn evaluate(&mut self, predicate: &[TokenTree], wanted: bool) -> bool {
        match predicate {
            [TokenTree::Ident(operator), TokenTree::Group(list)] => {
                let list = Vec::from_iter(list.stream());
                let is_comma = |tree: &TokenTree| tree.to_string() == ",";
                let mut operands = list.split(is_comma).filter(|operand| !operand.is_empty());
                match &*operator.to_string() {
                    "not" => !operands.all(|operand| self.evaluate(operand, !wanted)),
                    "any" => operands.any(|operand| self.evaluate(operand, wanted)),
                    _ => operands.all(|operand| self.evaluate(operand, wanted)),
                }
            }
            [key, _, value] => self.settle(key.to_string(), value.to_string(), wanted),
            [name] => match &*name.to_string() {
                "true" => true,
                "false" => false,
                family @ ("unix" | "windows") => {
                    self.settle("target_family".into(), format!("{family:?}"), wanted)
                }
                name => self.settle(name.into(), String::new(), wanted),
            },
            // rustc reports it.
            _ => wanted,
        }
    }

    fn settle(&mut self, key: String, value: String, wanted: bool) -> bool {
        let has_other_value = !SETS.contains(&&*key)
            && self.settled.iter().any(|((known, _), &is_set)| is_set && *known == key);
        *self.settled.entry((key, value)).or_insert(wanted && !has_other_value)
    }
}
