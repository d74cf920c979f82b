//! The reflections of all permutations as one, in which each index points into the joined lists.

use std::mem;

use inslang_compiler::reflect::{Binding, Contents, EntryPoint, Module, Role};

use super::Conflict;
use super::blocks::Blocks;
use super::types::Types;

pub(super) type Merged<T = ()> = Result<T, Box<Conflict>>;

#[derive(Default)]
pub(super) struct Merger {
    module: Module,
    versions: Vec<Vec<usize>>,
    types: Types,
    blocks: Blocks,
    count: usize,
}

const SAME_ENTRY_POINTS: &str = "each needs the same entry points, so put the `#if` inside it";

impl Merger {
    /// Adds the next permutation. Nothing imports the module, so its public structs are left out.
    pub fn add(&mut self, mut new: Module) -> Merged {
        let is_first = self.count == 0;
        self.count += 1;
        self.types.start(&new.enums, &mut self.module.enums)?;
        self.adopt_types(&mut new)?;
        let entries = if is_first {
            self.module.entry_points.clone_from(&new.entry_points);
            self.module.constants = mem::take(&mut new.constants);
            self.module.callables = mem::take(&mut new.callables);
            self.versions.resize(new.entry_points.len(), Vec::new());
            Vec::from_iter(0..new.entry_points.len())
        } else {
            self.module.constants.retain(|constant| new.constants.contains(constant));
            self.check_callables(&new)?;
            self.match_entry_points(&new.entry_points)?
        };

        for binding in &mut new.bindings {
            binding.entry_point = binding.entry_point.map(|index| entries[index]);
        }
        let mut bindings = self.blocks.add(&new, &mut self.module)?;
        for (place, binding) in bindings.iter_mut().zip(&new.bindings) {
            place.get_or_insert_with(|| self.add_binding(binding));
        }
        let constants = self.add_specialization_constants(&new)?;
        for (mut entry, first) in new.entry_points.into_iter().zip(entries) {
            entry.bindings = entry.bindings.iter().filter_map(|&index| bindings[index]).collect();
            if let Some(index) = &mut entry.push_constant {
                let mut push = new.push_constants[*index].clone();
                push.visibility = entry.stage.mask();
                *index = intern(&mut self.module.push_constants, push);
            }
            let sizes = entry.workgroup.iter_mut().flat_map(|group| &mut group.size_constants);
            for index in sizes.flatten().chain(&mut entry.specialization_constants) {
                *index = constants[*index];
            }
            if is_first {
                self.module.entry_points[first] = entry;
                self.versions[first].push(first);
            } else {
                self.versions[first].push(intern(&mut self.module.entry_points, entry));
            }
        }
        Ok(())
    }

    /// The reflection, and the [versions](super::Permuted::versions) of each entry point.
    pub fn finish(mut self) -> (Module, Vec<Vec<usize>>) {
        self.blocks.settle(&mut self.module);
        (self.module, self.versions)
    }

    fn adopt_types(&mut self, new: &mut Module) -> Merged {
        for binding in &mut new.bindings {
            match &mut binding.contents {
                Some(Contents::Whole(ty)) if binding.path.is_empty() => {
                    self.types.adopt_fields(ty)?
                }
                Some(Contents::Whole(ty) | Contents::Elements { element: ty, .. }) => {
                    self.types.adopt(ty)?
                }
                _ => {}
            }
        }
        for push in &mut new.push_constants {
            match push.role {
                Role::EntryUniforms => self.types.adopt_fields(&mut push.ty)?,
                _ => self.types.adopt(&mut push.ty)?,
            }
        }
        for callable in &mut new.callables {
            let params = callable.params.iter_mut().map(|param| &mut param.field);
            for field in params.chain(&mut callable.result) {
                self.types.adopt(&mut field.ty)?;
            }
        }
        // Rust gets only the constants that all permutations agree on.
        new.constants.retain_mut(|constant| {
            constant.ty.as_mut().is_none_or(|ty| self.types.adopt(ty).is_ok())
        });
        Ok(())
    }

    fn check_callables(&self, new: &Module) -> Merged {
        let (old, new) = (&self.module.callables, &new.callables);
        let is_in_both = |callable| old.contains(callable) && new.contains(callable);
        match old.iter().chain(new).find(|callable| !is_in_both(callable)) {
            Some(callable) => {
                let advice = "Rust calls one version of it, so no switch may change it";
                Err(Conflict::new("the function", &callable.declaration, advice))
            }
            None => Ok(()),
        }
    }

    /// The index that each of these entry points has in the first permutation.
    fn match_entry_points(&self, new: &[EntryPoint]) -> Merged<Vec<usize>> {
        let find = |entry: &EntryPoint, others: &[EntryPoint]| {
            let is_same = |other: &EntryPoint| {
                (&other.declaration.name, other.stage, &other.payload)
                    == (&entry.declaration.name, entry.stage, &entry.payload)
            };
            (others.iter().position(is_same)).ok_or_else(|| {
                Conflict::new("the entry point", &entry.declaration, SAME_ENTRY_POINTS)
            })
        };
        let first = &self.module.entry_points[..self.versions.len()];
        for entry in first {
            find(entry, new)?;
        }
        new.iter().map(|entry| find(entry, first)).collect()
    }

    /// Adds a binding that is in no block, unless it is there with the same number and type.
    fn add_binding(&mut self, new: &Binding) -> usize {
        let mut probe = new.clone();
        for (index, old) in self.module.bindings.iter_mut().enumerate() {
            probe.visibility = old.visibility;
            if probe == *old {
                old.visibility = old.visibility.union(new.visibility);
                return index;
            }
        }
        self.module.bindings.push(new.clone());
        self.module.bindings.len() - 1
    }

    fn add_specialization_constants(&mut self, new: &Module) -> Merged<Vec<usize>> {
        let (all, mut places) = (&mut self.module.specialization_constants, Vec::new());
        for new in &new.specialization_constants {
            let name = &new.declaration.name;
            let known =
                all.iter().position(|old| old.id == new.id || old.declaration.name == *name);
            if let Some(old) = known.map(|index| &all[index])
                && (&old.declaration.name, old.id, &old.default) != (name, new.id, &new.default)
            {
                let advice = "give it one default, and its id with `[vk::constant_id]`";
                return Err(Conflict::new("the specialization constant", &new.declaration, advice));
            }
            places.push(known.unwrap_or_else(|| intern(all, new.clone())));
        }
        Ok(places)
    }
}

/// The index of a value in a list, to which it is added unless it is there.
pub(super) fn intern<T: PartialEq>(list: &mut Vec<T>, value: T) -> usize {
    list.iter().position(|other| *other == value).unwrap_or_else(|| {
        list.push(value);
        list.len() - 1
    })
}
