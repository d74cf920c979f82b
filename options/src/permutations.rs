//! `#[permutations]`: the switches of a module, and the combinations of them that are compiled.

use std::fmt::Write;

use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{LitInt, Token, braced};

use crate::{limits, list, separated};

/// The switches of a module, and their combinations.
pub struct Permutations {
    /// The switches, in the order of the attribute.
    pub switches: Vec<Switch>,
    /// The combinations that are not left out. There is at least one.
    pub all: Vec<Permutation>,
}

/// A boolean or a small enum that the code of a module depends on.
pub struct Switch {
    /// The name of the macro or of the constant.
    pub name: Ident,
    /// How the shader learns the value.
    pub supply: Supply,
    /// The name and the number of each case. A boolean has none.
    pub cases: Vec<(Ident, u32)>,
}

/// How a shader learns the value of a switch.
pub enum Supply {
    /// As a preprocessor macro.
    Macro,
    /// As an `extern static const` of this type: `bool`, `int` or `uint`.
    Number(&'static str),
    /// As an `extern static const` of one of the shader's enums.
    Enum {
        /// The import that declares it, as its `use` names it. It is empty for the module's own.
        module: String,
        /// The enum's name.
        name: Ident,
    },
}

/// One combination of switches.
pub struct Permutation {
    /// For each switch, the index of its case, or 0 for `false` and 1 for `true`.
    pub choices: Vec<usize>,
    /// The value of each switch, for messages: `(SKINNED = true, LIGHTS = Four)`.
    pub label: String,
    /// The macros that it defines.
    pub defines: Vec<(String, String)>,
    /// The Slang that supplies its constants. It is empty if there are none.
    pub exports: String,
}

/// The switches and values that one `except` names.
type Exception = Vec<(Ident, Ident)>;

impl Permutations {
    /// Reads the brackets after `permutations`, which stands at `span`.
    pub(crate) fn parse(input: ParseStream, span: Span) -> syn::Result<Self> {
        let (mut switches, mut exceptions) = (Vec::<Switch>::new(), Vec::new());
        list(input, |item| {
            if item.peek2(syn::token::Paren) {
                exceptions.push(parse_exception(item)?);
                return Ok(());
            }
            let switch = Switch::parse(item)?;
            check_new(&switch.name, switches.iter().map(|other| &other.name))?;
            switches.push(switch);
            Ok(())
        })?;
        if switches.is_empty() {
            return Err(syn::Error::new(span, "expected a switch, as in `permutations(SKINNED)`"));
        }
        let exceptions = exceptions.iter().map(|exception| resolve(exception, &switches));
        let exceptions = exceptions.collect::<syn::Result<Vec<_>>>()?;

        let count = switches.iter().map(Switch::len).fold(1, usize::saturating_mul);
        if count > limits::COMBINATIONS {
            let most = limits::COMBINATIONS;
            let message = format!("these switches have more than {most} combinations");
            return Err(syn::Error::new(span, message));
        }
        let is_left_out = |choices: &[usize]| {
            exceptions.iter().any(|all| all.iter().all(|&(at, choice)| choices[at] == choice))
        };
        let kept = (0..count).map(|number| choices(&switches, number));
        let kept = Vec::from_iter(kept.filter(|choices| !is_left_out(choices)));
        check_count(kept.len(), span)?;
        let all = kept.into_iter().map(|choices| Permutation::new(&switches, choices)).collect();
        Ok(Self { switches, all })
    }

    /// The switches that are undefined where they are false.
    pub(crate) fn boolean_macros(&self) -> Vec<String> {
        let macros = self.switches.iter().filter(|switch| matches!(switch.supply, Supply::Macro));
        macros
            .filter(|switch| switch.cases.is_empty())
            .map(|switch| switch.name.to_string())
            .collect()
    }
}

fn check_count(count: usize, span: Span) -> syn::Result<()> {
    let most = limits::PERMUTATIONS;
    let message = match count {
        0 => "`except` leaves out every permutation".into(),
        _ if count <= most => return Ok(()),
        _ => format!(
            "these switches make {count} permutations, and a module can have {most}; leave some \
             out with `except(SWITCH = value, …)`, or make a switch a specialization constant"
        ),
    };
    Err(syn::Error::new(span, message))
}

fn check_new<'a>(name: &Ident, mut others: impl Iterator<Item = &'a Ident>) -> syn::Result<()> {
    if others.any(|other| other == name) {
        return Err(syn::Error::new(name.span(), format!("`{name}` is listed twice")));
    }
    Ok(())
}

/// The combination with this number, in which the first switch is the lowest digit.
fn choices(switches: &[Switch], mut number: usize) -> Vec<usize> {
    let digit = |switch: &Switch| {
        let choice = number % switch.len();
        number /= switch.len();
        choice
    };
    switches.iter().map(digit).collect()
}

/// `except(SWITCH = value, …)`
fn parse_exception(input: ParseStream) -> syn::Result<Exception> {
    let word = input.parse::<Ident>()?;
    if word != "except" {
        return Err(syn::Error::new(word.span(), "expected `except(…)`, or cases in braces"));
    }
    let mut exception = Vec::new();
    list(input, |item| {
        let name = Ident::parse_any(item)?.unraw();
        check_new(&name, exception.iter().map(|(other, _)| other))?;
        item.parse::<Token![=]>()?;
        exception.push((name, Ident::parse_any(item)?.unraw()));
        Ok(())
    })?;
    Ok(exception)
}

/// The index of each switch that an exception names, with that of its value.
fn resolve(exception: &Exception, switches: &[Switch]) -> syn::Result<Vec<(usize, usize)>> {
    let find = |(name, value): &(Ident, Ident)| {
        let Some(at) = switches.iter().position(|switch| switch.name == *name) else {
            return Err(syn::Error::new(name.span(), format!("there is no switch `{name}`")));
        };
        let words = Vec::from_iter((0..switches[at].len()).map(|index| switches[at].word(index)));
        let Some(choice) = words.iter().position(|word| value == word) else {
            let message = format!("`{name}` is one of: {}", words.join(", "));
            return Err(syn::Error::new(value.span(), message));
        };
        Ok((at, choice))
    };
    exception.iter().map(find).collect()
}

impl Switch {
    /// `extern NAME: Type { Case = 4, … }`, of which only the name is needed.
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let is_extern = input.parse::<Option<Token![extern]>>()?.is_some();
        let name = Ident::parse_any(input)?.unraw();
        let mut path = Vec::new();
        if input.parse::<Option<Token![:]>>()?.is_some() {
            path.push(Ident::parse_any(input)?);
            while input.parse::<Option<Token![::]>>()?.is_some() {
                path.push(Ident::parse_any(input)?);
            }
        }
        let cases = if input.peek(syn::token::Brace) { parse_cases(input)? } else { Vec::new() };
        let supply = match path.pop() {
            None if !is_extern => Supply::Macro,
            None if cases.is_empty() => Supply::Number("bool"),
            None => Supply::Number("int"),
            Some(ty) if !is_extern || cases.is_empty() => {
                let message = "only an `extern` switch with cases takes a type";
                return Err(syn::Error::new(ty.span(), message));
            }
            Some(ty) if ty == "int" => Supply::Number("int"),
            Some(ty) if ty == "uint" => Supply::Number("uint"),
            Some(name) => {
                let module = Vec::from_iter(path.iter().map(Ident::to_string)).join("::");
                Supply::Enum { module, name }
            }
        };
        Ok(Self { name, supply, cases })
    }

    fn len(&self) -> usize {
        if self.cases.is_empty() { 2 } else { self.cases.len() }
    }

    /// What the user calls a value.
    fn word(&self, choice: usize) -> String {
        match self.cases.get(choice) {
            Some((case, _)) => case.to_string(),
            None => (choice == 1).to_string(),
        }
    }
}

/// `{ Case, Case = 4 }`, numbered as in C.
fn parse_cases(input: ParseStream) -> syn::Result<Vec<(Ident, u32)>> {
    let mut cases = Vec::<(Ident, u32)>::new();
    let inside;
    let braces = braced!(inside in input);
    separated(&inside, |item| {
        let name = Ident::parse_any(item)?.unraw();
        check_new(&name, cases.iter().map(|(other, _)| other))?;
        let number = match item.parse::<Option<Token![=]>>()? {
            Some(_) => item.parse::<LitInt>()?.base10_parse::<u16>()?.into(),
            None => cases.last().map_or(0, |(_, last)| last + 1),
        };
        if let Some((other, _)) = cases.iter().find(|(_, taken)| *taken == number) {
            let message = format!("`{other}` and `{name}` are both {number}");
            return Err(syn::Error::new(name.span(), message));
        }
        cases.push((name, number));
        Ok(())
    })?;
    if cases.is_empty() {
        return Err(syn::Error::new(braces.span.join(), "expected cases, as in `{ Low, High }`"));
    }
    Ok(cases)
}

impl Permutation {
    fn new(switches: &[Switch], choices: Vec<usize>) -> Self {
        let (mut values, mut defines, mut exports) = (Vec::new(), Vec::new(), String::new());
        for (switch, &choice) in switches.iter().zip(&choices) {
            let (name, word) = (&switch.name, switch.word(choice));
            let number = switch.cases.get(choice).map(|(_, number)| number.to_string());
            values.push(format!("{name} = {word}"));
            match (&switch.supply, number) {
                // A false one stays undefined, so that `#if` and `#ifdef` are both right.
                (Supply::Macro, None) if choice == 0 => {}
                (Supply::Macro, None) => defines.push((name.to_string(), "1".into())),
                (Supply::Macro, Some(number)) => {
                    defines.push((name.to_string(), number));
                    for (case, number) in &switch.cases {
                        let case = case.to_string().to_uppercase();
                        defines.push((format!("{name}_{case}"), number.to_string()));
                    }
                }
                (Supply::Number(ty), number) => {
                    let value = number.unwrap_or(word);
                    _ = writeln!(exports, "export static const {ty} {name} = {value};");
                }
                (Supply::Enum { module, name: ty }, _) => {
                    if !module.is_empty() {
                        _ = writeln!(exports, "import {module:?};");
                    }
                    _ = writeln!(exports, "export static const {ty} {name} = {ty}.{word};");
                }
            }
        }
        Self { choices, label: format!("({})", values.join(", ")), defines, exports }
    }

    /// The options of a module, with the switches set to this combination.
    pub fn apply(&self, options: &inslang_compiler::Options) -> inslang_compiler::Options {
        let mut options = options.clone();
        options.defines.extend_from_slice(&self.defines);
        if !self.exports.is_empty() {
            let (path, text) = ("permutation.slang".into(), self.exports.clone());
            options.linked.push(inslang_compiler::Source::Text { path, text });
        }
        options
    }
}
