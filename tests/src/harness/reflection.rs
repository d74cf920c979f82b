//! Checks the `//#` comments of a case.

use inslang_compiler::Stage;
use inslang_compiler::reflect::{BindingKind, Contents, Module, Shape, Type};

use super::gpu::name_of;

pub fn compare(expected: &[(String, String)], module: &Module) -> super::Outcome {
    let described = describe(module);
    let words = |text: &str| {
        Vec::from_iter(text.split([' ', ',', '{', '}', '(', ')', '[', ']']).map(str::to_owned))
    };
    for (name, wanted) in expected {
        let has_all = |text: &str| {
            words(wanted).iter().all(|word| word.is_empty() || words(text).contains(word))
        };
        if !described
            .iter()
            .any(|(described_name, description)| described_name == name && has_all(description))
        {
            let all: String =
                described.iter().map(|(name, text)| format!("\n  {name}: {text}")).collect();
            return Err(format!("no `{name}:{wanted}` among{all}"));
        }
    }
    Ok(())
}

fn describe(module: &Module) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for binding in &module.bindings {
        let kind = match (binding.kind, &binding.contents) {
            (BindingKind::Uniform { .. }, Some(Contents::Whole(ty))) => {
                format!("Uniform {}", offsets(ty))
            }
            (_, Some(Contents::Elements { element, stride })) => {
                format!("Storage stride={stride} {}", offsets(element))
            }
            (_, Some(Contents::Whole(ty))) => format!("Storage {}", offsets(ty)),
            (kind, Some(Contents::Bytes)) => {
                format!("Storage {{ contents: Bytes, writable: {} }}", kind.is_writable())
            }
            (other, None) => format!("{other:?}"),
            _ => unreachable!("every kind of contents is listed"),
        };
        let stages = [Stage::Compute, Stage::Vertex, Stage::Fragment];
        let stages = Vec::from_iter(
            stages.into_iter().filter(|stage| binding.visibility.contains(stage.mask())),
        );
        let text =
            format!("{}.{} {kind} {:?} {stages:?}", binding.set, binding.binding, binding.count);
        all.push((name_of(binding.role, binding.path.join(".")), text));
    }
    for constant in &module.push_constants {
        let text = format!("Push {}", offsets(&constant.ty));
        all.push((name_of(constant.role, constant.declaration.name.clone()), text));
    }
    for constant in &module.specialization_constants {
        all.push((
            constant.declaration.name.clone(),
            format!("id={} {:?}", constant.id, constant.default),
        ));
    }
    for entry in &module.entry_points {
        let name = &entry.declaration.name;
        let features = if entry.features.is_empty() {
            "portable".into()
        } else {
            format!("{:?}", entry.features)
        };
        let workgroup = entry.workgroup.as_ref().map_or(String::new(), |workgroup| {
            format!(
                "{}x{}x{} memory={}",
                workgroup.size[0], workgroup.size[1], workgroup.size[2], workgroup.memory
            )
        });
        all.push((
            name.clone(),
            format!("{features} bindings={} {workgroup}", entry.bindings.len()),
        ));
        for (direction, varyings) in [("in", &entry.inputs), ("out", &entry.outputs)] {
            for it in varyings {
                let text = format!(
                    "@{} {}{} {:?} {:?}",
                    it.location,
                    it.scalar.name(),
                    it.components,
                    it.interpolation,
                    it.sampling
                );
                all.push((format!("{name}.{direction}.{}", it.declaration.name), text));
            }
        }
    }
    all
}

fn offsets(ty: &Type) -> String {
    let fields = match &ty.shape {
        Shape::Struct(structure) => &structure.fields[..],
        _ => &[],
    };
    let fields = fields.iter().map(|field| format!(" {}@{}", field.declaration.name, field.offset));
    format!("size={}{}", ty.size, String::from_iter(fields))
}
