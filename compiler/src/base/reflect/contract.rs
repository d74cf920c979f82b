//! What a host program relies on in an entry point, so that other code may take its place.

use super::{BindingKind, Contents, EntryPoint, Module, Shape, Type};
use crate::base::Stage;

/// One line of a contract.
#[derive(Clone, Copy, PartialEq)]
struct Fact<'a> {
    /// New code may stop using an owner, but then it drops all its facts.
    owner: &'a str,
    subject: &'a str,
    value: &'a str,
}

fn facts(contract: &str) -> Vec<Fact<'_>> {
    let lines = contract.lines().map(|line| line.splitn(3, '\t').collect::<Vec<_>>());
    lines
        .filter_map(|parts| <[&str; 3]>::try_from(parts).ok())
        .map(|[owner, subject, value]| Fact { owner, subject, value })
        .collect()
}

impl Module {
    /// The bindings, layouts and constants that a host gives to an entry point, as text for
    /// [`check_contract`](Self::check_contract) of the same version of the compiler.
    pub fn contract(&self, entry: &EntryPoint) -> String {
        let mut writer =
            Writer { module: self, owner: "the entry point".into(), text: String::new() };
        writer.fact("the stage", format!("{:?}", entry.stage));
        if let Some(workgroup) = &entry.workgroup {
            writer.fact("the workgroup size", format!("{:?}", workgroup.size));
            for (axis, constant) in ["x", "y", "z"].iter().zip(workgroup.size_constants) {
                let name = constant
                    .map_or("a number", |it| &self.specialization_constants[it].declaration.name);
                writer.fact(&format!("the workgroup's {axis} size"), name.into());
            }
        }
        for input in entry.inputs.iter().filter(|_| entry.stage == Stage::Vertex) {
            let (path, part) =
                (input.path.join("."), input.part.map(|it| format!("[{}]", it.index)));
            let value = format!(
                "a `{}{}` at location {}",
                input.scalar.name(),
                input.components,
                input.location
            );
            writer.own(format!("{path}{}", part.unwrap_or_default()), value);
        }
        for constant in &self.specialization_constants {
            writer.own(
                constant.declaration.name.clone(),
                format!("constant {} with the default {:?}", constant.id, constant.default),
            );
        }
        if let Some(push) = entry.push_constant.map(|index| &self.push_constants[index]) {
            writer.own(push.declaration.name.clone(), "a push constant".into());
            writer.data(&push.declaration.name, &push.ty, 0);
        }
        let blocks = entry.bindings.iter().filter_map(|&index| self.bindings[index].block);
        let mut bindings: Vec<_> =
            blocks.flat_map(|block| &self.blocks[block].bindings).chain(&entry.bindings).collect();
        bindings.sort();
        bindings.dedup();
        bindings.into_iter().for_each(|&index| writer.binding(index));
        writer.text
    }

    /// Whether a host that was built for the contract can run this entry point; if not, what differs.
    pub fn check_contract(&self, entry: &EntryPoint, contract: &str) -> Result<(), String> {
        let current = self.contract(entry);
        let (old, new) = (facts(contract), facts(&current));
        let find = |all: &[Fact], fact: &Fact| {
            all.iter().position(|it| (it.owner, it.subject) == (fact.owner, fact.subject))
        };
        let is_used = |fact: &&Fact| new.iter().any(|it| it.owner == fact.owner);
        if let Some(lost) = old.iter().filter(is_used).find(|fact| find(&new, fact).is_none()) {
            return Err(format!("{} is gone, but the program gives it", lost.subject));
        }
        let name = &entry.declaration.name;
        new.iter().try_for_each(|fact @ Fact { subject, value, .. }| {
            match find(&old, fact).map(|at| old[at].value) {
                Some(was) if was == *value => Ok(()),
                Some(was) => {
                    Err(format!("{subject} is now {value}, but the program was built for {was}"))
                }
                None => {
                    Err(format!("{subject} is new to `{name}`, and the program does not give it"))
                }
            }
        })
    }
}

struct Writer<'a> {
    module: &'a Module,
    owner: String,
    text: String,
}

impl Writer<'_> {
    fn fact(&mut self, subject: &str, value: String) {
        self.text += &format!("{}\t{subject}\t{value}\n", self.owner);
    }

    fn own(&mut self, owner: String, value: String) {
        self.owner = owner;
        self.fact(&format!("`{}`", self.owner), value);
    }

    fn binding(&mut self, index: usize) {
        let it = &self.module.bindings[index];
        let path = if it.path.is_empty() { it.declaration.name.clone() } else { it.path.join(".") };
        let (kind, data) = match &it.kind {
            BindingKind::Uniform(ty) => ("a uniform buffer".into(), Some(ty)),
            BindingKind::Storage { contents, writable } => {
                let kind = if *writable { "a writable buffer" } else { "a read-only buffer" };
                match contents {
                    Contents::Elements { element, .. } => {
                        (format!("{kind} of elements"), Some(element))
                    }
                    Contents::Whole(ty) => (kind.into(), Some(ty)),
                    Contents::Bytes => (format!("{kind} of bytes"), None),
                }
            }
            other => (format!("{other:?}"), None),
        };
        let count =
            Some(it.count).filter(|&it| it != super::Count::One).map(|it| format!(" [{it:?}]"));
        self.own(
            path.clone(),
            format!("{kind}{} at ({}, {})", count.unwrap_or_default(), it.set, it.binding),
        );
        data.into_iter().for_each(|ty| self.data(&path, ty, 0));
        if let BindingKind::Storage { contents: Contents::Elements { stride, .. }, .. } = it.kind {
            self.fact(&format!("the stride of `{path}`"), format!("{stride} bytes"));
        }
    }

    /// Fields come before what holds them, so that an error names the innermost change.
    fn data(&mut self, path: &str, ty: &Type, offset: u32) {
        let what = match &ty.shape {
            Shape::Scalar(scalar) => format!("`{}`", scalar.name()),
            Shape::Vector(scalar, len) => format!("`{}{len}`", scalar.name()),
            Shape::Matrix { scalar, rows, columns, order, stride } => {
                format!("`{}{rows}x{columns}` ({order:?}, stride {stride})", scalar.name())
            }
            Shape::Enum { scalar, index } => {
                let cases = self.module.enums[*index]
                    .cases
                    .iter()
                    .map(|(case, value)| format!("{} = {value}", case.name));
                format!("`enum : {} {{ {} }}`", scalar.name(), cases.collect::<Vec<_>>().join(", "))
            }
            Shape::Array { element, len, stride } => {
                self.data(&format!("{path}[0]"), element, offset);
                format!(
                    "an array (length {}, stride {stride})",
                    len.map_or("open".into(), |len| len.to_string())
                )
            }
            Shape::Struct(it) => {
                for field in &it.fields {
                    self.data(
                        &format!("{path}.{}", field.declaration.name),
                        &field.ty,
                        offset + field.offset,
                    );
                }
                format!("a struct of {} bytes", ty.size)
            }
            Shape::Interface(it) => {
                it.types.iter().for_each(|(id, ty)| self.data(&format!("{path}<{id}>"), ty, 0));
                format!("an interface value of {} bytes", ty.size)
            }
        };
        self.fact(&format!("the data of `{path}`"), format!("{what} at byte {offset}"));
    }
}
