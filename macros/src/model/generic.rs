//! The entry points that `#[types]` keeps generic in Rust.
//!
//! The compiler gives an instance for each listed type. One generic `Bindings` must serve them all,
//! so each field's type is generalized from its instances, which is called anti-unification.

use inslang_compiler::reflect::Declaration;
use inslang_compiler::{Scalar, Stage};
use inslang_options::Options;
use proc_macro2::{Ident, Span};

use super::bindings::{Field, FieldType};
use super::names::{camel_case, snake_case};
use super::types::{HostType, Types};
use super::{Model, declare};
use crate::report::Reporter;

pub struct Generics {
    /// The name of the trait that the listed types implement.
    pub bound: Ident,
    /// The listed types, as the user wrote them and as Rust has them.
    pub types: Vec<(String, HostType)>,
    pub entry_points: Vec<GenericEntry>,
}

pub struct GenericEntry {
    pub name: Ident,
    pub declaration: Declaration,
    /// For each listed type, an index into the module's entry points.
    pub instances: Vec<usize>,
    /// Every field that some instance has.
    pub fields: Vec<GenericField>,
}

pub struct GenericField {
    pub name: Ident,
    /// The field in the first instance that has it.
    pub first: Field,
    /// What it holds, unless that is the same for all types.
    pub contents: Option<Pattern>,
}

/// A type in terms of the listed one.
pub enum Pattern {
    Listed,
    Array(Box<Pattern>, u32),
    /// An associated type of the trait, with its value for each listed type.
    Associated(Ident, Vec<HostType>),
}

impl Generics {
    pub fn new(model: &mut Model, options: &Options, reporter: &mut Reporter) -> Option<Self> {
        let &first_span = options.listed_spans.first()?;
        if options.permutations.is_some() {
            let message = "a module cannot have both `#[types]` and `#[permutations]`";
            reporter.error_at(first_span, message.into());
            return None;
        }
        if options.is_for_vulkan() {
            let message =
                "a module for Vulkan has no `#[types]`; name each instance with `#[specialize]`";
            reporter.error_at(first_span, message.into());
            return None;
        }
        let mut entry_points = gather(model, reporter);
        if entry_points.is_empty() {
            let message = "no entry point takes these types; one must have a single generic type, \
                           or a `_` in `#[specialize]`";
            reporter.error_at(first_span, message.into());
            return None;
        }
        let mut types = Vec::<(String, HostType)>::new();
        for (text, &span) in options.compiler.listed_types.iter().zip(&options.listed_spans) {
            let ty = host_type(text, span, &model.types, reporter)?;
            if let Some((earlier, _)) = types.iter().find(|(_, known)| *known == ty) {
                reporter.error_at(span, format!("`{earlier}` and `{text}` are one type in Rust"));
                return None;
            }
            types.push((text.clone(), ty));
        }
        for entry in &mut entry_points {
            entry.fields = unite_fields(model, entry, &types, reporter);
        }
        Some(Self { bound: model.type_scope.invent("Element", "ListedType"), types, entry_points })
    }
}

/// Groups the instances by their generic entry point.
fn gather(model: &mut Model, reporter: &mut Reporter) -> Vec<GenericEntry> {
    let mut all = Vec::<GenericEntry>::new();
    for (index, entry) in model.module.entry_points.iter().enumerate() {
        let Some(listed) = &entry.listed else { continue };
        if let Some(known) = all.iter_mut().find(|known| known.declaration.name == listed.generic) {
            known.instances.push(index);
            continue;
        }
        let declaration = entry.declaration.renamed(listed.generic.clone());
        if entry.stage != Stage::Compute {
            let message = "only a compute shader can stay generic in Rust; name each instance of \
                           this one with `#[specialize]`";
            reporter.error(declaration.location.as_ref(), message.into(), None);
        }
        let name = declare(&mut model.type_scope, snake_case, &declaration, reporter);
        all.push(GenericEntry { name, declaration, instances: vec![index], fields: Vec::new() });
    }
    all
}

/// The Rust type of a scalar, a vector, or a struct that crosses to the host.
fn host_type(text: &str, span: Span, types: &Types, reporter: &mut Reporter) -> Option<HostType> {
    let number = |name: &str| Scalar::named(name).filter(|&scalar| scalar != Scalar::Bool);
    let vector =
        |len: u32| Some(HostType::Vector(number(text.strip_suffix(&len.to_string())?)?, len));
    let forms = types.structs.iter().enumerate();
    let forms = forms.filter(|(_, form)| form.full_name.replace(' ', "") == text);
    let structure = forms.min_by_key(|(_, form)| form.packing).map(|(at, _)| HostType::Struct(at));
    let ty = number(text).map(HostType::Scalar).or((2..=4).find_map(vector)).or(structure);
    if ty.is_none() {
        let message = format!(
            "Rust has no type of its own for `{text}`; list numbers, their vectors, and structs \
             that a binding holds, each by its own name"
        );
        reporter.error_at(span, message);
    }
    ty
}

fn unite_fields(
    model: &Model,
    entry: &GenericEntry,
    types: &[(String, HostType)],
    reporter: &mut Reporter,
) -> Vec<GenericField> {
    let fields_of = |&instance: &usize| {
        model.entry_points[instance]
            .field_names
            .iter()
            .zip(&model.versions[instance].bindings.fields)
    };
    let mut united = Vec::<GenericField>::new();
    for (name, first) in entry.instances.iter().flat_map(fields_of) {
        if united.iter().any(|known| known.name == *name) {
            continue;
        }
        // An instance that does not use the field says nothing about its type.
        let versions = Vec::from_iter(entry.instances.iter().map(|instance| {
            fields_of(instance).find(|(own, _)| *own == name).map(|(_, field)| &field.ty)
        }));
        let mut contents = None;
        if versions.iter().flatten().any(|&ty| *ty != first.ty) {
            let associated = camel_case(&format!("{} {}", entry.name, first.declaration.name));
            contents = generalize_field(&versions, types, super::names::ident(&associated));
            if contents.is_none() {
                let message = format!(
                    "`{name}` depends on the listed type, which only a buffer, a shaped array, a \
                     uniform or a plain value can; name each instance with `#[specialize]`"
                );
                reporter.error(first.declaration.location.as_ref(), message, None);
            }
        }
        united.push(GenericField { name: name.clone(), first: first.clone(), contents });
    }
    united
}

fn generalize_field(
    versions: &[Option<&FieldType>],
    types: &[(String, HostType)],
    associated: Ident,
) -> Option<Pattern> {
    let mut pairs = Vec::new();
    for (version, (_, listed)) in versions.iter().zip(types) {
        use FieldType::{Buffer, Shaped, Uniform, Value};
        match version {
            Some(Buffer(ty) | Shaped(ty, _) | Uniform(ty) | Value(ty)) => {
                pairs.push(Some((ty.clone(), listed)));
            }
            Some(_) => return None,
            None => pairs.push(None),
        }
    }
    Some(generalize(pairs.iter().flatten().cloned().collect()).unwrap_or_else(|| {
        let values = pairs.into_iter().zip(types);
        let values = values.map(|(pair, (_, listed))| pair.map_or(listed.clone(), |(ty, _)| ty));
        Pattern::Associated(associated, values.collect())
    }))
}

/// The pattern that gives the first type of each pair from its second, the listed one.
fn generalize(pairs: Vec<(HostType, &HostType)>) -> Option<Pattern> {
    if pairs.iter().all(|(ty, listed)| ty == *listed) {
        return Some(Pattern::Listed);
    }
    let (mut elements, mut common_len) = (Vec::new(), None);
    for (ty, listed) in pairs {
        let (element, len) = match ty {
            HostType::Vector(scalar, len) => (HostType::Scalar(scalar), len),
            HostType::Array(element, len) => (*element, len),
            _ => return None,
        };
        if *common_len.get_or_insert(len) != len {
            return None;
        }
        elements.push((element, listed));
    }
    Some(Pattern::Array(Box::new(generalize(elements)?), common_len?))
}
