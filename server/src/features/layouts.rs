//! Where the compiler has put a field, a struct or a resource.

use inslang_compiler::analysis::{Declaration, DeclarationKind};
use inslang_compiler::reflect::{self, Contents, Layout, Role, Shape, Struct, Type};

use crate::workspace::{Program, Span};

/// A struct as one buffer holds it.
struct Placed<'m> {
    layout: &'m Struct,
    /// The bytes up to the next element, or else its size.
    stride: u32,
}

/// Paragraphs of Markdown. There are none while the program has an error.
pub fn describe(program: &Program, declaration: &Declaration) -> Vec<String> {
    use DeclarationKind::{Field, Parameter, ShaderParameter, Struct};
    let span = declaration.place.as_ref().and_then(|place| program.span(place));
    let (Field | Parameter | ShaderParameter | Struct, Some(span)) = (declaration.kind, span)
    else {
        return Vec::new();
    };
    let Some(module) = &program.compile().module else { return Vec::new() };
    let is_it = |other: &reflect::Declaration| {
        let located = other.location.as_ref().and_then(|location| program.locate(location));
        located.is_some_and(|Span { document, range }| {
            document.path == span.document.path && range.start == span.range.start
        })
    };
    let mut paragraphs = bindings(module, declaration, &is_it);

    let mut in_buffers = Vec::new();
    for contents in module.bindings.iter().filter_map(|binding| binding.contents.as_ref()) {
        match contents {
            Contents::Elements { element, stride } => gather(element, *stride, &mut in_buffers),
            Contents::Whole(ty) => gather(ty, ty.size, &mut in_buffers),
            _ => {}
        }
    }
    for constant in &module.push_constants {
        gather(&constant.ty, constant.ty.size, &mut in_buffers);
    }
    // A library does not know which layouts its importers will use.
    let offered = module.public_structs.iter().map(|layout| Placed { layout, stride: layout.size });
    let used = figures(&in_buffers, &is_it);
    paragraphs.extend(used.or_else(|| figures(&Vec::from_iter(offered), &is_it)));
    paragraphs
}

fn bindings(
    module: &reflect::Module,
    declaration: &Declaration,
    is_it: &dyn Fn(&reflect::Declaration) -> bool,
) -> Vec<String> {
    let mut lines = Vec::new();
    for binding in &module.bindings {
        let reflect::Binding { set, binding: number, path, role, .. } = binding;
        let is_loose = matches!(role, Role::LooseUniforms | Role::EntryUniforms);
        let holds_it = match binding.contents.as_ref().and_then(Contents::ty) {
            Some(Type { shape: Shape::Struct(uniforms), .. }) if is_loose => {
                uniforms.fields.iter().any(|field| is_it(&field.declaration))
            }
            _ => false,
        };
        let is_part = declaration.kind == DeclarationKind::ShaderParameter
            && binding.entry_point.is_none()
            && path.len() > 1
            && path[0] == declaration.name;
        if holds_it || is_part || is_it(&binding.declaration) {
            let name =
                if path.len() > 1 { format!("`{}`: ", path.join(".")) } else { String::new() };
            lines.push(format!("{name}set {set}, binding {number}"));
        }
    }
    if module.push_constants.iter().any(|constant| is_it(&constant.declaration)) {
        lines.push("push constant".into());
    }
    lines
}

fn gather<'m>(ty: &'m Type, stride: u32, all: &mut Vec<Placed<'m>>) {
    match &ty.shape {
        Shape::Array { element, stride, .. } => gather(element, *stride, all),
        Shape::Struct(layout) => {
            all.push(Placed { layout, stride });
            for field in &layout.fields {
                gather(&field.ty, field.ty.size, all);
            }
        }
        Shape::Interface(value) => value.types.iter().for_each(|(_, ty)| gather(ty, ty.size, all)),
        _ => {}
    }
}

/// A line for each layout of the field or struct. Editors in a terminal render no tables.
fn figures(structs: &[Placed], is_it: &dyn Fn(&reflect::Declaration) -> bool) -> Option<String> {
    let mut lines = Vec::new();
    for &Placed { layout, stride } in structs {
        let Struct { declaration, fields, size, .. } = layout;
        let figures = if is_it(declaration) {
            let data: u32 = fields.iter().map(|field| field.ty.size).sum();
            format!("size {size}, of which padding {}", size.saturating_sub(data))
        } else if let Some(at) = fields.iter().position(|field| is_it(&field.declaration)) {
            let (offset, size) = (fields[at].offset, fields[at].ty.size);
            let next = fields.get(at + 1).map_or(stride, |next| next.offset);
            format!(
                "offset {offset}, size {size}, then padding {}",
                next.saturating_sub(offset + size)
            )
        } else {
            continue;
        };
        let line = format!("- {}: {figures}", label(layout));
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    if lines.is_empty() { None } else { Some(lines.join("\n")) }
}

fn label(placed: &Struct) -> String {
    let name = match placed.layout {
        Layout::Std430 => "std430".into(),
        Layout::Std140 => "std140".into(),
        Layout::Scalar => "scalar".into(),
        other => format!("{other:?}"),
    };
    if placed.arguments.is_empty() {
        return name;
    }
    format!("{name}, `{}<{}>`", placed.declaration.name, placed.arguments.join(", "))
}
