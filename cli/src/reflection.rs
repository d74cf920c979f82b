//! `-reflection-json`. Where slangc's output has the same fact, it has the same key.

use std::collections::BTreeSet;

use inslang_compiler::reflect::*;
use inslang_compiler::{MatrixOrder, Scalar};
use serde_json::{Value as Json, json};

pub fn module(module: &Module) -> Json {
    let globals = module.bindings.iter().filter(|binding| binding.entry_point.is_none());
    let parameters = (globals.map(binding))
        .chain(module.push_constants.iter().map(push_constant))
        .chain(module.shader_records.iter().map(shader_record))
        .chain(module.specialization_constants.iter().map(specialization_constant));
    let entry_points = module.entry_points.iter().map(|entry| entry_point(module, entry));
    json!({ "parameters": Json::from_iter(parameters), "entryPoints": Json::from_iter(entry_points) })
}

/// Adds the name, doc comment and attributes to an object, unless it has its own.
fn declared(declaration: &Declaration, mut object: Json) -> Json {
    if object["name"].is_null() {
        object["name"] = json!(declaration.name);
    }
    if let Some(doc) = &declaration.doc {
        object["doc"] = json!(doc);
    }
    if !declaration.attributes.is_empty() {
        let attribute = |attribute: &Attribute| json!({ "name": attribute.name, "arguments": Json::from_iter(attribute.args.iter().map(|arg| value(&arg.1))) });
        object["userAttribs"] = declaration.attributes.iter().map(attribute).collect();
    }
    object
}

#[warn(clippy::wildcard_enum_match_arm)]
fn value(constant: &Value) -> Json {
    match constant {
        Value::Bool(truth) => json!(truth),
        Value::Integer(_, number) => json!(number),
        Value::Float(_, number) => json!(number),
        Value::Text(text) => json!(text),
        Value::Composite(parts) => parts.iter().map(value).collect(),
        _ => unreachable!("every kind of value is listed"),
    }
}

fn entry_point(module: &Module, entry: &EntryPoint) -> Json {
    let bindings = entry.bindings.iter().map(|&index| binding(&module.bindings[index]));
    let pushed = entry.push_constant.map(|index| push_constant(&module.push_constants[index]));
    let record = entry.shader_record.map(|index| shader_record(&module.shader_records[index]));
    let mut object = json!({ "stage": entry.stage.name(),
        "spirvName": entry.spirv_name,
        "bindings": Json::from_iter(bindings.chain(pushed).chain(record)),
        "features": Json::from_iter(entry.features.iter().map(|feature| feature.identifier())),
    });
    if !entry.vulkan_features.is_empty() {
        let extensions = entry.vulkan_features.iter().flat_map(|feature| feature.extensions());
        let extensions = BTreeSet::from_iter(extensions.map(|name| name.to_string_lossy()));
        object["vulkanFeatures"] =
            entry.vulkan_features.iter().map(|feature| feature.identifier()).collect();
        object["vulkanExtensions"] = extensions.into_iter().collect();
    }
    if let Some(sizes) = entry.wave_sizes {
        let (min, max) = (sizes.min().lanes(), sizes.max().lanes());
        let preferred = sizes.preferred().map(WaveSize::lanes);
        object["waveSize"] = json!({ "min": min, "max": max, "preferred": preferred });
    }
    if !entry.padding_constants.is_empty() {
        let constant = |constant: &PaddingConstant| json!({ "space": constant.set, "index": constant.binding, "id": constant.id });
        object["paddingConstants"] = entry.padding_constants.iter().map(constant).collect();
    }
    if let Some(workgroup) = &entry.workgroup {
        object["threadGroupSize"] = json!(workgroup.size);
        object["groupSharedBytes"] = json!(workgroup.memory);
    } else {
        object["inputs"] = entry.inputs.iter().map(varying).collect();
        object["outputs"] = entry.outputs.iter().map(varying).collect();
    }
    declared(&entry.declaration, object)
}

fn varying(varying: &Varying) -> Json {
    let object = json!({
        "location": varying.location,
        "semanticName": varying.semantic,
        "type": vector(varying.scalar, varying.components),
    });
    declared(&varying.declaration, object)
}

fn binding(binding: &Binding) -> Json {
    let mut ty = resource(binding);
    match binding.count {
        Count::One => {}
        Count::Fixed(count) => {
            ty = json!({ "kind": "array", "elementCount": count, "elementType": ty })
        }
        Count::Unbounded => ty = json!({ "kind": "array", "elementCount": 0, "elementType": ty }),
    }
    let name = match binding.role {
        Role::LooseUniforms => "globalParams".to_owned(),
        Role::EntryUniforms => "entryPointParams".to_owned(),
        _ => binding.path.join("."),
    };
    let slot =
        json!({ "kind": "descriptorTableSlot", "space": binding.set, "index": binding.binding });
    declared(
        &binding.declaration,
        json!({ "name": name, "binding": slot, "descriptorType": binding.descriptor.identifier(), "type": ty }),
    )
}

fn push_constant(constant: &PushConstant) -> Json {
    let object = json!({
        "binding": { "kind": "pushConstantBuffer", "index": 0 },
        "type": { "kind": "constantBuffer", "elementType": data(&constant.ty) },
    });
    declared(&constant.declaration, object)
}

fn shader_record(record: &PushConstant) -> Json {
    let mut object = push_constant(record);
    object["binding"]["kind"] = json!("shaderRecord");
    object
}

fn specialization_constant(constant: &SpecializationConstant) -> Json {
    let object = json!({
        "binding": { "kind": "specializationConstant", "index": constant.id },
        "type": scalar(constant.scalar),
        "default": value(&constant.default),
    });
    declared(&constant.declaration, object)
}

#[warn(clippy::wildcard_enum_match_arm)]
fn resource(binding: &Binding) -> Json {
    let shape = |dimension| match dimension {
        Dimension::D1 => "texture1D",
        Dimension::D2 | Dimension::D2Array => "texture2D",
        Dimension::D3 => "texture3D",
        Dimension::Cube | Dimension::CubeArray => "textureCube",
    };
    let is_array = |dimension| matches!(dimension, Dimension::D2Array | Dimension::CubeArray);
    let contents = || binding.contents.as_ref().expect("a buffer has contents");
    match binding.kind {
        BindingKind::Uniform { .. } => {
            json!({ "kind": "constantBuffer", "elementType": contents().ty().map(data) })
        }
        BindingKind::Storage { writable, .. } => {
            #[warn(clippy::wildcard_enum_match_arm)]
            let mut object = match contents() {
                Contents::Elements { element, stride } => json!({
                    "kind": "resource", "baseShape": "structuredBuffer", "resultType": data(element), "stride": stride,
                }),
                Contents::Whole(ty) => {
                    json!({ "kind": "shaderStorageBuffer", "elementType": data(ty) })
                }
                Contents::Bytes => json!({ "kind": "resource", "baseShape": "byteAddressBuffer" }),
                _ => unreachable!("every kind of contents is listed"),
            };
            object["access"] = json!(if writable { "readWrite" } else { "read" });
            object
        }
        BindingKind::Texture { dimension, sample_type, multisampled } => json!({
            "kind": "resource",
            "baseShape": shape(dimension),
            "array": is_array(dimension),
            "multisample": multisampled,
            "sampleType": match sample_type {
                SampleType::Float { filterable: true } => "float",
                SampleType::Float { filterable: false } => "unfilterableFloat",
                SampleType::Depth => "depth",
                SampleType::Sint => "sint",
                SampleType::Uint => "uint",
            },
        }),
        BindingKind::StorageTexture { dimension, format, access } => json!({
            "kind": "resource",
            "baseShape": shape(dimension),
            "array": is_array(dimension),
            "format": format.name(),
            "access": match access {
                Access::Read => "read",
                Access::Write => "write",
                Access::ReadWrite => "readWrite",
                Access::Atomic => "atomic",
            },
        }),
        BindingKind::AccelerationStructure => {
            json!({ "kind": "resource", "baseShape": "accelerationStructure" })
        }
        BindingKind::Sampler(kind) => {
            json!({ "kind": "samplerState", "comparison": kind == SamplerKind::Comparison })
        }
        _ => unreachable!("every kind is listed"),
    }
}

#[warn(clippy::wildcard_enum_match_arm)]
fn data(ty: &Type) -> Json {
    let mut object = match ty.shape {
        Shape::Scalar(element) | Shape::Enum { scalar: element, .. } => scalar(element),
        Shape::Vector(element, count) => vector(element, count),
        Shape::Matrix { scalar: element, rows, columns, order, stride } => json!({
            "kind": "matrix",
            "rowCount": rows,
            "columnCount": columns,
            "elementType": scalar(element),
            "rowMajor": order == MatrixOrder::RowMajor,
            "uniformStride": stride,
        }),
        Shape::Array { ref element, len, stride } => json!({
            "kind": "array", "elementCount": len.unwrap_or(0), "elementType": data(element), "uniformStride": stride,
        }),
        Shape::Struct(ref source) => {
            let fields = Json::from_iter(source.fields.iter().map(field));
            declared(&source.declaration, json!({ "kind": "struct", "fields": fields }))
        }
        Shape::Interface(ref source) => json!({ "kind": "interface", "name": source.name }),
        Shape::Pointer(_) => json!({ "kind": "pointer" }),
        Shape::Handle(_) => json!({ "kind": "descriptorHandle" }),
        _ => unreachable!("every shape is listed"),
    };
    object["sizes"] = json!([{ "kind": "uniform", "value": ty.size, "alignment": ty.alignment }]);
    object
}

fn field(field: &Field) -> Json {
    let place = json!({ "kind": "uniform", "offset": field.offset, "size": field.ty.size });
    declared(&field.declaration, json!({ "type": data(&field.ty), "binding": place }))
}

fn vector(element: Scalar, count: u32) -> Json {
    json!({ "kind": "vector", "elementCount": count, "elementType": scalar(element) })
}

fn scalar(scalar: Scalar) -> Json {
    let name = match scalar {
        Scalar::I32 => "int32",
        Scalar::U32 => "uint32",
        Scalar::F16 => "float16",
        Scalar::F32 => "float32",
        Scalar::F64 => "float64",
        other => other.name().trim_end_matches("_t"),
    };
    json!({ "kind": "scalar", "scalarType": name })
}
