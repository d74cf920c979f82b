//! What only the modules of task and mesh shaders have.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use inslang_compiler::reflect::{EntryPoint, Mesh, Workgroup};

use super::Generator;
use crate::code::{Code, code};
use crate::model::names::ident;

impl Generator<'_> {
    /// The variant of `table::Stage`.
    pub fn mesh_stage(&self, entry: &EntryPoint, workgroup: &Workgroup) -> Code {
        let (rt, workgroup) = (self.rt, self.workgroup(workgroup));
        let Some(Mesh { vertices, primitives, topology, .. }) = entry.mesh else {
            let payload_size = entry.payload.as_ref().map_or(0, |payload| payload.size);
            return code!(Task { workgroup: #workgroup, payload_size: #payload_size });
        };
        let topology = ident(topology.identifier());
        code! {
            Mesh {
                workgroup: #workgroup,
                vertices: #vertices,
                primitives: #primitives,
                topology: #rt::table::Topology::#topology,
            }
        }
    }

    /// A mesh shader stands where a vertex shader does: alone, or if it has a payload, in a pair.
    pub fn mesh_traits(&self, index: usize) -> Code {
        let (rt, entry) = (self.rt, &self.model.module.entry_points[index]);
        let payload = entry.payload.as_ref().map(|payload| {
            let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(payload);
            code!(#rt::__private::Payload<#hash>)
        });
        let role = match (entry.mesh, payload) {
            (None, payload) => code!(impl #rt::TaskShader for Shader { type Payload = #payload; }),
            (Some(_), Some(payload)) => code!(impl #rt::MeshShader<#payload> for Shader {}),
            (Some(_), None) => code! {
                impl #rt::VertexShader for Shader {
                    type Buffers<'a> = ();
                    const LAYOUTS: &'static [#rt::wgpu::VertexBufferLayout<'static>] = &[];
                }
            },
        };
        let outputs = self.supplies(index);
        code! {
            #role
            #outputs
        }
    }
}
