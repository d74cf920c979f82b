//! The module of an entry point.

use inslang_compiler::Stage;
use inslang_compiler::reflect;

use super::definitions::defined_name;
use super::{Generator, Place, doc, optional_type};
use crate::code::{Code, code};
use crate::model::names::{Scope, ident};

/// The constants that an entry point's module may have of its own.
const CONSTANTS: [&str; 8] = [
    "SPIRV",
    "WGSL",
    "ENTRY_POINT",
    "WORKGROUP_SIZE",
    "FEATURES",
    "LIMITS",
    "VERTEX_BUFFERS",
    "PERMUTATIONS",
];

impl Generator<'_> {
    pub fn entry_point(&mut self, index: usize) -> Code {
        let (rt, entry) = (self.rt, &self.model.module.entry_points[index]);
        let mut scope = Scope::default();
        for name in CONSTANTS {
            scope.invent(name, name);
        }
        let attributes = self.attribute_constants(&entry.declaration, "", &mut scope, Place::Inner);

        let (declaration, name) = (&entry.declaration, &self.model.entry_points[index].name);
        let (doc, name) = if entry.listed.is_some() {
            (code!(#[doc(hidden)]), code!(#name))
        } else {
            let doc = doc(declaration, || format!("The entry point `{}`.", declaration.name));
            (doc, defined_name(name, declaration))
        };
        let tables = match &self.model.key {
            Some(key) => self.permuted_tables(index, &key.name),
            None => self.tables(index),
        };
        let workgroup_size = entry.workgroup.as_ref().map(|reflect::Workgroup { size, .. }| {
            code! {
                /// The threads in one group, where specialization constants have their defaults.
                pub const WORKGROUP_SIZE: [u32; 3] = [#(#size),*];
            }
        });
        let constants = self
            .model
            .constants_struct
            .as_ref()
            .map(|name| code!(pub use super::#name as Constants;));
        let runtime = self.with_runtime(self.shader(index));
        code! {
            #doc
            pub mod #name {
                use super::#rt;
                #tables
                #workgroup_size
                #constants
                #attributes
                #runtime
            }
        }
    }

    /// The code and the table of an entry point that has no permutations.
    fn tables(&self, index: usize) -> Code {
        let (rt, entry) = (self.rt, &self.model.module.entry_points[index]);
        let mut code = Code::default();
        if !entry.spirv.is_empty() {
            let spirv = self.words(&entry.spirv);
            code.push(code! {
                /// A SPIR-V module that holds just this entry point.
                pub const SPIRV: &[u32] = #spirv;
            });
        }
        if !entry.wgsl.is_empty() {
            let wgsl = &entry.wgsl;
            code.push(code! {
                /// A WGSL module that holds just this entry point.
                pub const WGSL: &str = #wgsl;
            });
        }
        let table = self.entry_point_table(index, index);
        code! {
            #code
            /// What this entry point needs from its host.
            pub const ENTRY_POINT: #rt::table::EntryPoint = #table;
        }
    }

    /// A constant `&[u32]`, in the module of an entry point.
    pub fn words(&self, words: &[u32]) -> Code {
        let blob = self.blobs.add(bytes(words));
        code!(super::#blob.words())
    }

    /// The items that need the runtime.
    fn shader(&self, index: usize) -> Code {
        let (rt, entry) = (self.rt, &self.model.module.entry_points[index]);
        let bindings = if entry.listed.is_some() { None } else { Some(self.entry_bindings(index)) };
        let constants = self.constants_type();
        let stage = match &entry.workgroup {
            Some(_) if entry.stage != Stage::Compute => self.mesh_traits(index),
            Some(_) => self.compute(),
            None if entry.stage == Stage::Vertex => self.vertex(index),
            None if entry.stage.traces_rays() => {
                let name = ident(&format!("{}Shader", entry.stage.identifier()));
                code!(impl #rt::#name for Shader {})
            }
            None => self.fragment(index),
        };
        let shader = match &self.model.key {
            Some(key) => self.permuted_shader(&key.name, &constants),
            None => self.plain_shader(&constants),
        };
        code! {
            #shader
            impl #rt::__private::Generated for Shader {}
            #bindings
            #stage
        }
    }

    fn plain_shader(&self, constants: &Code) -> Code {
        let rt = self.rt;
        let shader = self.with_plain_traits(
            code!(
                pub struct Shader;
            ),
            &ident("Shader"),
            None,
            &[],
        );
        code! {
            /// The features that this entry point's code uses. Its pipelines do without `IMMEDIATES`.
            pub const FEATURES: #rt::wgpu::Features = ENTRY_POINT.wgpu_features();
            /// wgpu's downlevel limits, raised to what this entry point needs.
            pub const LIMITS: #rt::wgpu::Limits = #rt::__private::limits_of(&[ENTRY_POINT]);

            /// This entry point as a type.
            #shader
            impl #rt::Shader for Shader {
                const ENTRY_POINT: &'static #rt::table::EntryPoint = &ENTRY_POINT;
                type Constants = #constants;
            }
        }
    }

    pub fn constants_type(&self) -> Code {
        if self.model.constants_struct.is_some() { code!(Constants) } else { code!(()) }
    }

    fn compute(&self) -> Code {
        let rt = self.rt;
        let result = code!(::core::result::Result<Pipeline, #rt::Error>);
        let key = self.model.key.as_ref().map(|key| &key.name);
        let permutation = key.map(|key| code!(permutation: super::#key,));
        let pipeline = |constants: Code| match key {
            Some(_) => {
                code!(Pipeline::builder(ctx, Shader(permutation)).constants(#constants).build())
            }
            None => code!(Pipeline::new(ctx, &#constants)),
        };
        let with_defaults = match self.model.constants_struct {
            Some(_) => pipeline(code!(::core::default::Default::default())),
            None => pipeline(code!(())),
        };
        let with_constants = self.model.constants_struct.as_ref().map(|_| {
            let pipeline = pipeline(code!(constants));
            code! {
                /// The pipeline with these specialization constants, made once for each value.
                pub fn pipeline_with(ctx: &#rt::Context, #permutation constants: Constants) -> #result {
                    #pipeline
                }
            }
        });
        code! {
            impl #rt::ComputeShader for Shader {}
            /// This entry point, ready to run.
            pub type Pipeline = #rt::ComputePipeline<Shader>;
            /// The pipeline, which is made once for each context.
            pub fn pipeline(ctx: &#rt::Context, #permutation) -> #result {
                #with_defaults
            }
            #with_constants
        }
    }

    fn vertex(&self, index: usize) -> Code {
        let (rt, buffers) = (self.rt, &self.model.versions[index].vertex_buffers);
        let layouts = buffers.iter().enumerate().map(|(slot, buffer)| {
            let count = buffer.attributes.len();
            let attributes =
                code!(&#rt::__private::vertex_attributes::<#count>(ENTRY_POINT, #slot));
            code!(#rt::__private::vertex_layout(ENTRY_POINT, #slot, #attributes))
        });
        let versions = self.model.versions_of(index);
        let types = buffers.iter().enumerate().map(|(slot, buffer)| {
            let element = self.element_type(&buffer.element);
            let lacks = |&version: &usize| {
                self.model.versions[version].vertex_buffers[slot].attributes.is_empty()
            };
            optional_type(code!(&'a #rt::Buffer<#element>), versions.iter().any(lacks))
        });
        let outputs = self.supplies(index);
        code! {
            /// The layouts of the vertex buffers, in the order of their slots.
            pub const VERTEX_BUFFERS: &[#rt::wgpu::VertexBufferLayout<'static>] = &[#(#layouts),*];
            impl #rt::VertexShader for Shader {
                type Buffers<'a> = (#(#types),*);
                const LAYOUTS: &'static [#rt::wgpu::VertexBufferLayout<'static>] = VERTEX_BUFFERS;
            }
            #outputs
        }
    }

    fn fragment(&self, index: usize) -> Code {
        let (rt, constants) = (self.rt, self.constants_type());
        let (traits, definitions) = self.demands(index);
        let table = self.model.key.as_ref().map(|_| {
            code! {
                fn fragment_table(&self) -> ::core::result::Result<::core::option::Option<&'static #rt::table::EntryPoint>, #rt::Error> {
                    #rt::Shader::table(self).map(::core::option::Option::Some)
                }
            }
        });
        code! {
            #definitions
            impl<V: #(#traits +)*> #rt::FragmentShader<V> for Shader {
                type Constants = #constants;
                const ENTRY_POINT: ::core::option::Option<&'static #rt::table::EntryPoint> =
                    ::core::option::Option::Some(&ENTRY_POINT);
                #table
            }
        }
    }
}

/// The bytes of some words, in little-endian order. At opt-level 0, patterns are cheaper than iterators.
fn bytes(mut words: &[u32]) -> Vec<u8> {
    let mut bytes = vec![0; 4 * words.len()];
    let (mut unwritten, _) = bytes.as_chunks_mut::<4>();
    while let ([word, later @ ..], [chunk, rest @ ..]) = (words, unwritten) {
        *chunk = word.to_le_bytes();
        (words, unwritten) = (later, rest);
    }
    bytes
}
