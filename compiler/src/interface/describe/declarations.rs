//! Turns the types and the declarations of the IR into their public forms.

use super::defaults::{default_bytes, note_default};
use crate::base::limits;
use crate::base::options::BufferLayout;
use crate::base::reflect::{
    self, Constant, Enum, Field, InterfaceValue, Layout, Shape, Struct, Type,
};
use crate::base::session::Session;
use crate::interface::declare::{declare, value, widen};
use crate::ir::layout::{Form, LaidId, Layouts};
use crate::ir::{self, ConstantRole, EnumId, StructId, Term, Ty};

pub(super) struct Describer<'a> {
    pub session: &'a Session,
    pub module: &'a ir::Module,
    pub layouts: &'a Layouts,
}

impl Describer<'_> {
    pub fn ty(&self, laid: LaidId, enumeration: Option<EnumId>) -> Type {
        let index = enumeration.and_then(|wanted| {
            own_enums(self.session, self.module).position(|(id, _)| id == wanted)
        });
        let shape = match (&self.layouts[laid].form, index) {
            (&Form::Scalar(scalar), Some(index)) => Shape::Enum { scalar, index },
            (&Form::Scalar(scalar), None) => Shape::Scalar(scalar),
            (&Form::Vector(scalar, len), _) => Shape::Vector(scalar, len),
            (&Form::Matrix { scalar, rows, columns, order, stride }, _)
                if self.module.has_transposed_matrices =>
            {
                let order = match order {
                    ir::MatrixOrder::ColumnMajor => ir::MatrixOrder::RowMajor,
                    ir::MatrixOrder::RowMajor => ir::MatrixOrder::ColumnMajor,
                };
                Shape::Matrix { scalar, rows: columns, columns: rows, order, stride }
            }
            (&Form::Matrix { scalar, rows, columns, order, stride }, _) => {
                Shape::Matrix { scalar, rows, columns, order, stride }
            }
            (&Form::Array { element, len, stride }, _) => {
                Shape::Array { element: Box::new(self.ty(element, enumeration)), len, stride }
            }
            (&Form::Struct(id, _), _)
                if let Some(index) =
                    self.module.indirections.iter().position(|known| known.owner == id) =>
            {
                if self.module.structs[id].is_pointer() {
                    Shape::Pointer(index)
                } else {
                    Shape::Handle(index)
                }
            }
            (&Form::Struct(id, _), _) if self.module.structs[id].is_interface_value => {
                Shape::Interface(Box::new(self.interface_value(laid, id)))
            }
            (Form::Struct(id, fields), _) => {
                Shape::Struct(Box::new(self.structure(laid, *id, fields)))
            }
            (Form::Nothing, _) => unreachable!("buffers that hold resources have been refused"),
        };
        let footprint = self.layouts[laid].footprint;
        Type { size: footprint.size, alignment: footprint.alignment, shape }
    }

    fn interface_value(&self, laid: LaidId, id: StructId) -> InterfaceValue {
        let Self { session, module, layouts } = *self;
        let source = &module.structs[id];
        let payload = source.fields.last().map_or(&[][..], |payload| module.fields(payload.ty));
        // A type that is kept apart from the words is beyond the host's reach.
        let words = payload.iter().take_while(|field| field.ty == Ty::UINT).count();
        let is_reachable = words == payload.len();
        let listed = module
            .conformances
            .iter()
            .filter(|conformance| is_reachable && conformance.interface == layouts[laid].ty);
        let mut packed = Layouts::for_payloads(layouts.default_order);
        let types = listed.map(|conformance| {
            let laid = packed.lay_out(module, conformance.subject, Layout::Scalar, None);
            (conformance.id, Describer { session, module, layouts: &packed }.ty(laid, None))
        });
        InterfaceValue {
            name: session.names[source.symbol.name].to_owned(),
            identity: id.0,
            layout: layouts[laid].layout,
            payload_size: 4 * words as u32,
            types: types.collect(),
        }
    }

    fn structure(&self, laid: LaidId, id: StructId, placed: &[(u32, LaidId)]) -> Struct {
        let Self { session, module, layouts } = *self;
        let source = &module.structs[id];
        let mut fields: Vec<_> = (source.fields.iter().zip(placed))
            .filter(|(_, placed)| !layouts.is_empty(placed.1))
            .map(|(field, &(offset, laid))| Field {
                declaration: declare(
                    session,
                    module,
                    field.name,
                    field.span,
                    &field.decorations.notes,
                ),
                offset,
                ty: self.ty(laid, field.decorations.enumeration),
            })
            .collect();
        fields.sort_by_key(|field| field.offset);
        let mut declaration =
            declare(session, module, source.symbol.name, source.symbol.span, &source.notes);
        let arguments = split_arguments(&mut declaration.name);
        let (layout, size) = (layouts[laid].layout, layouts[laid].footprint.size);
        let default = default_bytes(module, layouts, laid);
        Struct { declaration, arguments, identity: id.0, layout, size, fields, default }
    }
}

/// Takes the generic arguments off the name of an instance, such as `Pair<float, Box<int>>`.
fn split_arguments(name: &mut String) -> Vec<String> {
    let Some(open) = name.find('<') else { return Vec::new() };
    let list = name.split_off(open);
    let mut depth = 0;
    let separates = |c| {
        depth += (c == '<') as i32 - (c == '>') as i32;
        c == ',' && depth == 0
    };
    list[1..list.len() - 1].split(separates).map(|argument| argument.trim().to_owned()).collect()
}

/// Reflects what does not depend on the entry points, and takes the exported constants out of the
/// module.
pub(crate) fn describe_declarations(
    session: &Session,
    module: &mut ir::Module,
    layouts: &mut Layouts,
) -> reflect::Module {
    let mut constants = std::mem::take(&mut module.constants);
    for default in constants.extract_if(.., |constant| constant.role == ConstantRole::StructDefault)
    {
        note_default(module, default.value);
    }
    let module = &*module;
    let mut reflection = reflect::Module::default();
    for (_, source) in own_enums(session, module) {
        let cases = source.cases.iter().map(|case| {
            (
                declare(session, module, case.name, case.span, &case.notes),
                widen(source.scalar, case.value),
            )
        });
        reflection.enums.push(Enum {
            declaration: declare(
                session,
                module,
                source.symbol.name,
                source.symbol.span,
                &source.notes,
            ),
            scalar: source.scalar,
            is_flags: source.is_flags,
            cases: cases.collect(),
        });
    }
    for ir::ExportedConstant { symbol, value: function, decorations, .. } in constants {
        let Some(constant) = module.functions[function].returned_constant() else { continue };
        let ty = module.functions[function].result;
        let laid = layouts.lay_out(module, ty, Layout::Std430, decorations.matrix_order);
        let ty = match module.terms[ty] {
            Term::String => None,
            _ if !module.is_plain_data(ty) => continue,
            _ if !(1..=limits::HOST_CONSTANT_BYTES).contains(&layouts[laid].footprint.size) => {
                continue;
            }
            _ => Some(Describer { session, module, layouts }.ty(laid, decorations.enumeration)),
        };
        let declaration = declare(session, module, symbol.name, symbol.span, &decorations.notes);
        reflection.constants.push(Constant {
            declaration,
            ty,
            value: value(session, module, constant),
        });
    }
    let chosen = match session.options.buffer_layout {
        BufferLayout::Direct3d => Some(Layout::Direct3d),
        BufferLayout::C => Some(Layout::C),
        _ => None,
    };
    for &ty in module.public_structs.iter().filter(|&&ty| module.is_plain_data(ty)) {
        for layout in [Layout::Std430, Layout::Std140, Layout::Scalar].into_iter().chain(chosen) {
            let laid = layouts.lay_out(module, ty, layout, None);
            let described = Describer { session, module, layouts }.ty(laid, None);
            if let (Shape::Struct(structure), 1..) = (described.shape, described.size) {
                reflection.public_structs.push(*structure);
            }
        }
    }
    reflection
}

/// The enums that the host sees. One of the standard library's crosses to it as a plain integer.
fn own_enums<'a>(
    session: &'a Session,
    module: &'a ir::Module,
) -> impl Iterator<Item = (EnumId, &'a ir::Enum)> {
    module.enums.iter().filter(|(_, source)| !session.sources.is_library(source.symbol.span))
}
