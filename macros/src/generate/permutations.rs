//! What only a module with `#[permutations]` has: its key, and a table for each combination.

use inslang_compiler::reflect::EntryPoint;
use proc_macro2::Ident;
use quote::format_ident;

use super::{Generator, number};
use crate::code::{Code, code};
use crate::model::key::KeyField;

impl Generator<'_> {
    /// The struct with a field for each switch, and the enums of those.
    pub fn key(&self) -> Code {
        let (Some(key), Some(permuted)) = (&self.model.key, &self.model.permuted) else {
            return Code::default();
        };
        let derives = code! {
            #[derive(
                ::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug,
                ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash
            )]
        };
        let (mut enums, mut fields) = (Code::default(), Code::default());
        for (field, switch) in key.fields.iter().zip(&permuted.source.switches) {
            let (name, doc) = (&field.name, format!("The switch `{}`.", switch.name));
            let ty = field.cases.as_ref().map_or(code!(bool), |(ty, _)| code!(#ty));
            fields.push(code!(#[doc = #doc] pub #name: #ty,));
            if let (Some((_, cases)), false) = (&field.cases, field.is_declared) {
                let docs = switch.cases.iter().map(|(case, value)| format!("`{case}`: {value}."));
                enums.push(
                    code!(#[doc = #doc] #derives pub enum #ty { #(#[doc = #docs] #cases),* }),
                );
            }
        }
        let all = permuted.source.all.iter().map(|permutation| {
            let values = key.fields.iter().zip(&permutation.choices).map(field_value);
            code!(Self { #(#values),* })
        });
        let labels = permuted.source.all.iter().map(|permutation| &permutation.label);
        let name = &key.name;
        code! {
            #enums
            /// One combination of the module's switches. `Default` is the first.
            #derives
            pub struct #name { #fields }
            impl #name {
                /// All that the module has.
                pub const ALL: &'static [Self] = &[#(#all),*];
                const LABELS: &'static [&'static str] = &[#(#labels),*];

                /// The place in [`ALL`](Self::ALL) and in each entry point's `PERMUTATIONS`, unless
                /// the module leaves this one out.
                pub fn index(self) -> ::core::option::Option<usize> {
                    ::core::iter::Iterator::position(&mut Self::ALL.iter(), |other| *other == self)
                }
            }
            impl ::core::default::Default for #name {
                fn default() -> Self {
                    Self::ALL[0]
                }
            }
        }
    }

    /// The code and the tables of an entry point's permutations, in its own module.
    pub fn permuted_tables(&self, first: usize, key: &Ident) -> Code {
        let (rt, versions) = (self.rt, self.model.versions_of(first));
        let (mut code, mut named) = (Code::default(), Vec::new());
        for entry in versions.iter().map(|&version| &self.model.module.entry_points[version]) {
            let name = self.code_name("SPIRV", first, |other| other.spirv == entry.spirv);
            if !entry.spirv.is_empty() && !named.contains(&name) {
                let (name, words) = (&*named.push_mut(name), self.words(&entry.spirv));
                code.push(code!(static #name: &[u32] = #words;));
            }
            let name = self.code_name("WGSL", first, |other| other.wgsl == entry.wgsl);
            if !entry.wgsl.is_empty() && !named.contains(&name) {
                let (name, wgsl) = (&*named.push_mut(name), &entry.wgsl);
                code.push(code!(static #name: &str = #wgsl;));
            }
        }
        let tables = versions.iter().map(|&version| self.entry_point_table(version, first));
        let all = self.model.permuted.iter().flat_map(|permuted| &permuted.versions[first]);
        let places = Vec::from_iter(all.map(|wanted| versions.partition_point(|own| own < wanted)));
        let count = places.len();
        let places = places.into_iter().map(|place| number(place as u64));
        let recipes = if cfg!(feature = "compiler") { code!(super::__RECIPES) } else { code!([]) };
        code! {
            #code
            /// What each permutation needs from its host, with its code.
            pub static PERMUTATIONS: [#rt::table::EntryPoint; #count] =
                #rt::__private::permute(&[#(#tables),*], [#(#places),*], super::#key::LABELS, &#recipes);
            /// What the first permutation needs from its host.
            pub const ENTRY_POINT: #rt::table::EntryPoint = PERMUTATIONS[0];
        }
    }

    /// The item that holds some code of the entry point `first`. Versions with the same code share it.
    pub fn code_name(
        &self,
        kind: &str,
        first: usize,
        has_it: impl Fn(&EntryPoint) -> bool,
    ) -> Code {
        if self.model.permuted.is_none() {
            return Code::token(kind);
        }
        let mut versions = self.model.versions_of(first).into_iter();
        let owner = versions.position(|version| has_it(&self.model.module.entry_points[version]));
        Code::token(format_ident!("__{kind}_{}", owner.expect("a version has the code")))
    }

    /// The `Shader` of an entry point that has permutations, which holds one of them.
    pub fn permuted_shader(&self, key: &Ident, constants: &Code) -> Code {
        let rt = self.rt;
        code! {
            /// The features that any permutation uses. Its pipelines do without `IMMEDIATES`.
            pub const FEATURES: #rt::wgpu::Features = #rt::__private::features_of(&PERMUTATIONS);
            /// wgpu's downlevel limits, raised to what any permutation needs.
            pub const LIMITS: #rt::wgpu::Limits = #rt::__private::limits_of(&PERMUTATIONS);

            /// This entry point as a type, and one of its permutations as a value.
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
            pub struct Shader(#[doc = "The permutation."] pub super::#key);
            impl #rt::Shader for Shader {
                const ENTRY_POINT: &'static #rt::table::EntryPoint = &PERMUTATIONS[0];
                const TABLES: &'static [#rt::table::EntryPoint] = &PERMUTATIONS;
                type Constants = #constants;
                fn table(&self) -> ::core::result::Result<&'static #rt::table::EntryPoint, #rt::Error> {
                    #rt::__private::pick(&PERMUTATIONS, self.0.index(), &self.0)
                }
            }
        }
    }

    /// The body of `bind`, from the calls that each version of an entry point makes.
    pub fn by_permutation(&self, first: usize, calls: impl Fn(usize) -> Code) -> Code {
        let Some(permuted) = &self.model.permuted else { return calls(first) };
        let mut arms = Vec::<(Code, Vec<Code>)>::new();
        for version in permuted.distinct_versions(first) {
            let (calls, all) = (calls(version), permuted.versions[first].iter().zip(0u32..));
            let indices = all.filter(|&(&own, _)| own == version).map(|(_, index)| number(index));
            match arms.iter_mut().find(|(other, _)| *other == calls) {
                Some((_, others)) => others.extend(indices),
                None => arms.push((calls, indices.collect())),
            }
        }
        let (last, _) = arms.remove(0);
        if arms.is_empty() {
            return last;
        }
        let stage = self.model.module.entry_points[first].stage.mask().vulkan();
        let arms = arms.iter().map(|(calls, indices)| code!(#(| #indices)* => { #calls }));
        code!(match arguments.permutation(#stage) { #(#arms)* _ => { #last } })
    }
}

fn field_value((KeyField { name, cases, .. }, &choice): (&KeyField, &usize)) -> Code {
    match cases {
        Some((ty, cases)) => {
            let case = &cases[choice];
            code!(#name: #ty::#case)
        }
        None => {
            let is_set = choice == 1;
            code!(#name: #is_set)
        }
    }
}
