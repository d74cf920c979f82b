//! The traits by which rustc checks that a vertex shader supplies a fragment shader's inputs.
//!
//! Stages meet by location. Where both sides have a semantic and neither chose its location, the
//! semantics must agree too: HLSL would have paired them by that.
//!
//! Of an entry point with permutations, rustc sees the outputs of any and the inputs of all. wgpu
//! checks the rest when it makes a pipeline.

use std::hash::{DefaultHasher, Hash, Hasher};

use inslang_compiler::reflect::{Interpolation, Sampling, Varying};
use proc_macro2::Ident;
use quote::format_ident;

use super::Generator;
use crate::code::{Code, code};

impl Generator<'_> {
    /// The impls for the outputs of a vertex or mesh shader.
    pub fn supplies(&self, index: usize) -> Code {
        let (rt, mut outputs, mut impls) = (self.rt, Vec::new(), Vec::new());
        for version in self.model.versions_of(index) {
            let own = &self.model.module.entry_points[version].outputs;
            outputs.extend(own.iter().zip(semantics(own).map(|semantic| semantic.map(hash))));
        }
        for &(output, semantic) in &outputs {
            let key = key(output);
            let takes_any = |(other, semantic): &(&Varying, Option<u64>)| {
                self::key(other) == key && semantic.is_none()
            };
            let heads = match semantic {
                Some(hash) if !outputs.iter().any(takes_any) => vec![
                    code!(impl #rt::__private::Output<#key>),
                    code!(impl #rt::__private::Output<#key, #hash>),
                ],
                _ => vec![code!(impl<const ANY: u64> #rt::__private::Output<#key, ANY>)],
            };
            for head in heads {
                if !impls.contains(&head) {
                    impls.push(head);
                }
            }
        }
        code!(#(#impls for Shader {})*)
    }

    /// A trait for each input of a fragment shader, so that rustc's error can name it.
    pub fn demands(&self, index: usize) -> (Vec<Ident>, Code) {
        let (all, versions) = (&self.model.module.entry_points, self.model.versions_of(index));
        let (rt, fragment) = (self.rt, &all[index].declaration.name);
        let inputs =
            |version: usize| all[version].inputs.iter().zip(semantics(&all[version].inputs));
        let is_in_all = |input: &(&Varying, Option<String>)| {
            versions[1..].iter().all(|&version| inputs(version).any(|other| other == *input))
        };
        let traits = inputs(index).filter(is_in_all).map(|(input, semantic)| {
            let (name, location) = (&input.declaration.name, input.location);
            let message =
                format!("the vertex shader `{{Self}}` does not supply `{name}` to `{fragment}`");
            let suffix =
                semantic.as_ref().map_or(String::new(), |semantic| format!(" : {semantic}"));
            let label = format!("has no `{}{suffix}` at location {location}", describe(input));
            let note = "varyings are numbered in the order of their declarations, \
                        unless `[[vk::location]]` gives the number";
            let (ident, key) = (format_ident!("SuppliesLocation{location}"), key(input));
            let semantic = semantic.map(hash);
            let definition = code! {
                #[doc(hidden)]
                #[diagnostic::on_unimplemented(message = #message, label = #label, note = #note)]
                pub trait #ident {}
                #[diagnostic::do_not_recommend]
                impl<V: #rt::__private::Output<#key, #semantic>> #ident for V {}
            };
            (ident, definition)
        });
        traits.unzip()
    }
}

/// A number for a varying's location, and all else that wgpu wants to match. It is one number,
/// since rustc checks each in a type as it does a function.
fn key(varying: &Varying) -> u64 {
    let Varying { location, scalar, components, interpolation, sampling, .. } = *varying;
    let form = [scalar as u8, components as u8, interpolation as u8, sampling as u8];
    u64::from(location) << 32 | u64::from(u32::from_be_bytes(form))
}

/// The semantic that binds each varying, in capitals and with its index, which counts up through
/// the parts of a struct, an array or a matrix.
fn semantics(varyings: &[Varying]) -> impl Iterator<Item = Option<String>> {
    let runs = varyings.chunk_by(|a, b| a.semantic == b.semantic);
    runs.flat_map(|run| run.iter().zip(0u64..)).map(|(varying, step)| {
        if varying.has_explicit_location {
            return None;
        }
        let semantic = varying.semantic.as_ref()?;
        let name = semantic.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let first = semantic[name.len()..].parse::<u32>().unwrap_or(0);
        Some(format!("{}{}", name.to_uppercase(), u64::from(first) + step))
    })
}

fn hash(semantic: String) -> u64 {
    let mut hasher = DefaultHasher::new();
    semantic.hash(&mut hasher);
    hasher.finish()
}

/// A varying's type as Slang declares it.
#[warn(clippy::wildcard_enum_match_arm)]
fn describe(varying: &Varying) -> String {
    let interpolation = match varying.interpolation {
        Interpolation::Perspective => "",
        Interpolation::Linear => "noperspective ",
        Interpolation::Flat => "nointerpolation ",
        Interpolation::PerPrimitive => "[wgpu::per_primitive] ",
        _ => unreachable!("every interpolation is listed"),
    };
    let sampling = match varying.sampling {
        Sampling::Center => "",
        Sampling::Centroid => "centroid ",
        Sampling::Sample => "sample ",
        _ => unreachable!("every sampling is listed"),
    };
    let len = if varying.components > 1 { varying.components.to_string() } else { String::new() };
    format!("{interpolation}{sampling}{}{len}", varying.scalar.name())
}
