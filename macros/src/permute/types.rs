//! One numbering of structs and enums for all permutations, each of which has numbered its own.

use inslang_compiler::reflect::{Enum, Field, Shape, Struct, Type};

use super::Conflict;
use super::merge::{Merged, intern};

const ONE_TYPE: &str = "Rust has one type for it, so declare it the same in all";

#[derive(Default)]
pub(super) struct Types {
    /// The name, scopes and generic arguments of each struct and interface, by its new identity.
    names: Vec<(String, Vec<String>, Vec<String>)>,
    /// The forms of the structs in the earlier permutations, and then in the current one.
    forms: Vec<Struct>,
    earlier_forms: usize,
    /// The new index of each enum of the current permutation.
    enums: Vec<usize>,
}

impl Types {
    /// Turns to the next permutation, and adds its enums to `all`.
    pub fn start(&mut self, enums: &[Enum], all: &mut Vec<Enum>) -> Merged {
        self.earlier_forms = self.forms.len();
        self.enums.clear();
        let earlier = all.len();
        for new in enums {
            let is_namesake = |old: &Enum| {
                let (old, new) = (&old.declaration, &new.declaration);
                (&old.name, &old.scopes) == (&new.name, &new.scopes)
            };
            if !all.contains(new) && all[..earlier].iter().any(is_namesake) {
                return Err(Conflict::new("the enum", &new.declaration, ONE_TYPE));
            }
            self.enums.push(intern(all, new.clone()));
        }
        Ok(())
    }

    /// Renumbers what a type of the current permutation holds, and checks it against the others.
    pub fn adopt(&mut self, ty: &mut Type) -> Merged {
        self.adopt_fields(ty)?;
        match &mut ty.shape {
            Shape::Enum { index, .. } => *index = self.enums[*index],
            Shape::Array { element, .. } => self.adopt(element)?,
            Shape::Interface(interface) => {
                let name = (interface.name.clone(), Vec::new(), Vec::new());
                interface.identity = intern(&mut self.names, name) as u32;
                for (_, ty) in &mut interface.types {
                    self.adopt(ty)?;
                }
            }
            Shape::Struct(structure) => {
                let Struct { declaration, arguments, .. } = &**structure;
                let name =
                    (declaration.name.clone(), declaration.scopes.clone(), arguments.clone());
                structure.identity = intern(&mut self.names, name) as u32;
                self.add_form(structure)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Adopts only the fields of a struct. One of loose uniforms may differ, since Rust never sees it.
    pub fn adopt_fields(&mut self, ty: &mut Type) -> Merged {
        if let Shape::Struct(structure) = &mut ty.shape {
            structure.identity = 0;
            for field in &mut structure.fields {
                self.adopt(&mut field.ty)?;
            }
        }
        Ok(())
    }

    fn add_form(&mut self, new: &Struct) -> Merged {
        let is_rival = |old: &Struct| (old.identity, old.layout) == (new.identity, new.layout);
        if self.forms.iter().any(|old| is_rival(old) && has_same_bytes(old, new)) {
            return Ok(());
        }
        if self.forms[..self.earlier_forms].iter().any(is_rival) {
            return Err(Conflict::new("the struct", &new.declaration, ONE_TYPE));
        }
        self.forms.push(new.clone());
        Ok(())
    }
}

fn has_same_bytes(a: &Struct, b: &Struct) -> bool {
    fn shape(field: &Field) -> (&str, u32, &Type) {
        (&field.declaration.name, field.offset, &field.ty)
    }
    (a.size, &a.default) == (b.size, &b.default)
        && a.fields.iter().map(shape).eq(b.fields.iter().map(shape))
}
