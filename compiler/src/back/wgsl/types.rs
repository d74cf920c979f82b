//! Types. The storage types of buffers have their offsets under WGSL's own rules, so no member
//! needs an attribute.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::Writer;
use super::names::Scope;
use crate::base::{Map, Scalar};
use crate::ir::{
    AddressSpace, CooperativeMatrix, Function, FunctionId, GlobalId, Module, Op, Resource, Term,
    Ty, Value,
};

/// Which parts of a type are atomic, by field; all elements of an array count as part 0.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Atomics(BTreeMap<u32, Atomics>);

impl Atomics {
    pub fn find(module: &Module, functions: &[FunctionId]) -> Map<GlobalId, Atomics> {
        let mut globals: Map<GlobalId, Atomics> = Map::default();
        for &id in functions {
            let function = &module.functions[id];
            function.walk(Function::BODY, &mut |_, inst| {
                if matches!(inst.op, Op::Intrinsic(intrinsic) if intrinsic.is_atomic())
                    && let Some((global, path)) = path_of(function, inst.args[0])
                {
                    let root = globals.entry(global).or_default();
                    path.into_iter().fold(root, |node, part| node.0.entry(part).or_default());
                }
            });
        }
        globals
    }

    pub fn part(&self, index: u32) -> Option<&Atomics> {
        self.0.get(&index)
    }
}

/// The global that an address leads into, and the parts that it passes.
fn path_of(function: &Function, address: Value) -> Option<(GlobalId, Vec<u32>)> {
    let inst = &function.insts[address];
    let part = match inst.op {
        Op::Global(id, _) => return Some((id, Vec::new())),
        Op::FieldAddress(index) => index,
        Op::ElementAddress => 0,
        _ => return None,
    };
    let mut found = path_of(function, inst.args[0])?;
    found.1.push(part);
    Some(found)
}

fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I32 => "i32",
        Scalar::U32 => "u32",
        Scalar::I64 => "i64",
        Scalar::U64 => "u64",
        Scalar::F16 => "f16",
        Scalar::F32 => "f32",
        Scalar::F64 => "f64",
        _ => unreachable!("narrow integers are gone after legalization"),
    }
}

/// What follows `vec3` or `mat4x4`.
fn component(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::I32 => "i",
        Scalar::U32 => "u",
        Scalar::F16 => "h",
        Scalar::F32 => "f",
        Scalar::I64 => "<i64>",
        Scalar::U64 => "<u64>",
        Scalar::F64 => "<f64>",
        _ => "<bool>",
    }
}

/// A scalar, or a vector if `len` is above one.
pub(super) fn shape_name(scalar: Scalar, len: u32) -> String {
    match len {
        1 => scalar_name(scalar).to_owned(),
        _ => format!("vec{len}{}", component(scalar)),
    }
}

impl Writer<'_> {
    pub(super) fn is_atomic(&self, function: &Function, address: Value) -> bool {
        let space = self.module.terms.address_space(function.insts[address].ty);
        !self.atomics.is_empty()
            && matches!(space, Some(AddressSpace::Storage | AddressSpace::Workgroup))
            && path_of(function, address).is_some_and(|(global, path)| {
                let root = self.atomics.get(&global);
                path.into_iter().fold(root, |node, part| node?.part(part)).is_some()
            })
    }

    pub(super) fn ty(&mut self, ty: Ty) -> String {
        self.with_atomics(ty, None)
    }

    pub(super) fn with_atomics(&mut self, ty: Ty, atomics: Option<&Atomics>) -> String {
        let first = atomics.and_then(|whole| whole.part(0));
        match self.module.terms[ty] {
            Term::Scalar(scalar) if atomics.is_some() => format!("atomic<{}>", scalar_name(scalar)),
            Term::Scalar(scalar) => shape_name(scalar, 1),
            Term::Vector(scalar, len) => shape_name(scalar, len),
            Term::Matrix(scalar, rows, columns) => {
                format!("mat{rows}x{columns}{}", component(scalar))
            }
            Term::Array(element, len) => {
                format!("array<{}, {len}>", self.with_atomics(element, first))
            }
            Term::RuntimeArray(element) => format!("array<{}>", self.with_atomics(element, first)),
            Term::Struct(id, _) => {
                let key = (ty, atomics.cloned());
                if let Some(known) = self.structs.get(&key) {
                    return known.clone();
                }
                let name =
                    self.names.global(&self.session.names[self.module.structs[id].symbol.name]);
                self.declare_struct(&name, ty, atomics);
                self.structs.insert(key, name.clone());
                name
            }
            Term::CooperativeMatrix(CooperativeMatrix { scalar, rows, columns, usage, .. }) => {
                format!(
                    "coop_mat{columns}x{rows}<{}, {}>",
                    scalar_name(scalar),
                    ["A", "B", "C"][usize::from(usage)]
                )
            }
            Term::Resource(Resource::RayQuery) => "ray_query".to_owned(),
            other => unreachable!("{other:?} is no type of a value after legalization"),
        }
    }

    fn declare_struct(&mut self, name: &str, ty: Ty, atomics: Option<&Atomics>) {
        let mut members = String::new();
        for (field, index) in self.module.fields(ty).iter().zip(0..) {
            let field_ty = self.with_atomics(field.ty, atomics.and_then(|whole| whole.part(index)));
            _ = writeln!(members, "    {}: {field_ty},", self.field(ty, index));
        }
        _ = writeln!(self.sections.structs, "struct {name} {{\n{members}}}\n");
    }

    pub(super) fn field(&mut self, ty: Ty, index: u32) -> &str {
        let names = self.fields.entry(ty).or_insert_with(|| {
            let (fields, mut scope) = (self.module.fields(ty), Scope::default());
            fields.iter().map(|field| scope.member(&self.session.names[field.name])).collect()
        });
        &names[index as usize]
    }
}
