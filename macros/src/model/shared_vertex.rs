//! One Rust type for a library's struct as a vertex, in the library and in every importer.
//!
//! A vertex shader reads the struct under its plain name, which has std430 layout. If an attribute
//! gives formats, the struct is packed instead. A library cannot know those formats, nor can its
//! importers know each other, so it offers a twin that is generic over the type of each field.
//!
//! An importer sees only varyings. It works out the form that the library would have for them, and
//! looks for its identity. Where there is none, as for nested structs, it packs a struct of its own.

use inslang_compiler::MatrixOrder;
use proc_macro2::Ident;

use super::Model;
use super::names::{camel_case, ident};
use super::sharing::{Identity, Shapes, Sharing};
use super::types::{HostField, HostStruct, HostType};

/// No device reads more inputs.
const MOST_FIELDS: usize = 32;

pub struct SharedVertices<'a> {
    shapes: Shapes<'a>,
    order: MatrixOrder,
    offers: Vec<Offer>,
    /// The struct and the name of each generic twin that this module generates.
    pub twins: Vec<(usize, Ident)>,
    /// The shared types that this module's vertex shaders read.
    pub aliases: Vec<Alias>,
}

/// The forms in which one of the module's public structs can be a vertex.
struct Offer {
    structure: usize,
    plain: Identity,
    /// `None` for a struct with initializers, which a generic `Default` could not give.
    packed: Option<Identity>,
}

#[derive(PartialEq)]
pub struct Alias {
    pub name: Ident,
    pub hidden: Ident,
    /// The type of each field, for a twin.
    pub arguments: Vec<HostType>,
}

/// A struct of vertex inputs, with its fields at their offsets.
pub struct Form<'f> {
    pub name: &'f str,
    pub scopes: &'f [String],
    pub fields: &'f [HostField],
    pub size: u32,
}

impl<'a> SharedVertices<'a> {
    /// `order` is the module's default order of matrices.
    pub fn new(shapes: Shapes<'a>, order: MatrixOrder) -> Self {
        Self { shapes, order, offers: Vec::new(), twins: Vec::new(), aliases: Vec::new() }
    }

    /// Offers the std430 form of a public struct, if its fields could be inputs.
    pub fn offer(&mut self, index: usize, structure: &HostStruct) {
        let HostStruct { full_name, scopes, fields, size, tail, default, .. } = structure;
        if !(1..=MOST_FIELDS).contains(&fields.len())
            || tail.is_some()
            || fields.iter().any(|field| !can_be_input(&field.ty))
        {
            return;
        }
        let form = Form { name: full_name, scopes, fields, size: *size };
        let is_zeroed = default.as_ref().is_some_and(Vec::is_empty);
        let packed = if is_zeroed { Some(self.packed_identity(&form)) } else { None };
        self.offers.push(Offer { structure: index, plain: self.plain_identity(&form), packed });
    }

    /// The alias for a struct under std430, if this module or an import offers it.
    pub fn plain(&mut self, form: &Form, sharing: &Sharing) -> Option<usize> {
        self.alias(form, self.plain_identity(form), Vec::new(), sharing)
    }

    /// The alias for a tightly packed struct, if this module or an import offers a twin for it.
    pub fn packed(&mut self, form: &Form, sharing: &Sharing) -> Option<usize> {
        let arguments = form.fields.iter().map(|field| field.ty.clone()).collect();
        self.alias(form, self.packed_identity(form), arguments, sharing)
    }

    fn alias(
        &mut self,
        form: &Form,
        identity: Identity,
        arguments: Vec<HostType>,
        sharing: &Sharing,
    ) -> Option<usize> {
        let mut own =
            self.offers.iter().flat_map(|offer| offer.packed.iter().chain([&offer.plain]));
        let hidden = match sharing.find(&identity) {
            Some(name) => name.imported?,
            None => own.find(|own| own.hidden == identity.hidden)?.hidden.clone(),
        };
        let alias = Alias { name: ident(&camel_case(form.name)), hidden, arguments };
        Some(self.aliases.iter().position(|known| *known == alias).unwrap_or_else(|| {
            self.aliases.push(alias);
            self.aliases.len() - 1
        }))
    }

    fn plain_identity(&self, form: &Form) -> Identity {
        use HostType::{Array, Matrix, PaddedArray};
        // The inputs of a matrix are its columns or its rows, as the importer's default says.
        let has_parts =
            |field: &HostField| matches!(field.ty, Matrix { .. } | Array(..) | PaddedArray { .. });
        let order = if form.fields.iter().any(has_parts) { Some(self.order) } else { None };
        let offsets = Vec::from_iter(form.fields.iter().map(|field| field.offset));
        self.identity(form, Some((offsets, form.size, order)))
    }

    fn packed_identity(&self, form: &Form) -> Identity {
        self.identity(form, None)
    }

    fn identity(
        &self,
        form: &Form,
        layout: Option<(Vec<u32>, u32, Option<MatrixOrder>)>,
    ) -> Identity {
        let names = Vec::from_iter(form.fields.iter().map(|field| &field.declaration.name));
        let first = &form.fields[0].declaration;
        self.shapes.of_vertex(first, (form.name, form.scopes, names, layout))
    }
}

fn can_be_input(ty: &HostType) -> bool {
    match ty {
        HostType::Array(element, _) => can_be_input(element),
        other => !matches!(other, HostType::Struct(_) | HostType::Pointer(_) | HostType::Handle(_)),
    }
}

impl Model<'_> {
    /// Names the twins and the aliases, once the shader's own types have their names.
    pub(super) fn name_shared_vertices(&mut self) {
        let SharedVertices { offers, twins, aliases, .. } = &mut self.vertices;
        for Alias { name, .. } in aliases {
            *name = self.type_scope.invent(&name.to_string(), &format!("{name}Vertex"));
        }
        for Offer { structure, plain, packed } in offers.drain(..) {
            let name = &self.structs[structure].name.ident;
            self.sharing.name(plain, || name.clone());
            if let Some(packed) = packed {
                let twin = format!("Packed{name}");
                let (_, twin) = twins.push_mut((structure, self.type_scope.invent(&twin, &twin)));
                self.sharing.name(packed, || twin.clone());
            }
        }
    }
}
