//! Entry points as Bevy's shader assets.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use bevy::asset::uuid::Uuid;
use bevy::prelude::*;
use bevy::shader::{ShaderRef, ValidateShader};
use inslang::bytemuck;
use inslang::table::EntryPoint;

struct Named {
    /// The type of the entry point, and the index of its permutation.
    id: (TypeId, Option<u32>),
    entry_point: &'static EntryPoint,
    uuid: Uuid,
}

/// Every entry point that [`shader_ref`] has named. It is global since `Material`'s functions get
/// no world, and it only grows so that each app of a process finds them all.
static NAMED: Mutex<Vec<Named>> = Mutex::new(Vec::new());

static IS_SERVED: AtomicBool = AtomicBool::new(false);

/// Makes an app find the shaders that [`shader_ref`] names.
pub(crate) fn serve(app: &mut App) {
    IS_SERVED.store(true, Relaxed);
    app.add_systems(Last, add_to_assets);
}

/// The shader of an entry point, for `Material::fragment_shader` and its like. Bevy finds it only
/// in an app that has the [`InslangPlugin`](crate::InslangPlugin).
pub fn shader_ref<S: inslang::Shader>(shader: S) -> ShaderRef {
    const {
        assert!(
            !S::ENTRY_POINT.takes_plain_values() && !any_takes_plain_values(S::TABLES),
            "Bevy sets no `uniform` values or push constants: put them in a `ConstantBuffer`"
        );
    }
    let entry_point = match shader.table() {
        Ok(table) => table,
        Err(left_out) => {
            error!("{left_out}");
            return ShaderRef::Default;
        }
    };
    // Bevy itself would wait for the shader forever, and say nothing.
    if !IS_SERVED.load(Relaxed) {
        let name = S::ENTRY_POINT.name;
        error!("add `InslangPlugin` before the plugin that uses the shader `{name}`");
    }
    let mut all = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
    let id = (TypeId::of::<S>(), entry_point.permutation.map(|permutation| permutation.index));
    let index = all.iter().position(|named| named.id == id).unwrap_or_else(|| {
        all.push(Named { id, entry_point, uuid: Uuid::new_v4() });
        all.len() - 1
    });
    Handle::Uuid(all[index].uuid, PhantomData).into()
}

const fn any_takes_plain_values(mut permutations: &[EntryPoint]) -> bool {
    while let [first, rest @ ..] = permutations {
        if first.takes_plain_values() {
            return true;
        }
        permutations = rest;
    }
    false
}

/// Adds the entry points that have been named since the last frame.
fn add_to_assets(mut added: Local<usize>, mut assets: ResMut<Assets<Shader>>) -> Result {
    let all = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
    for named in &all[*added..] {
        assets.insert(named.uuid, asset(named))?;
    }
    *added = all.len();
    Ok(())
}

fn asset(Named { entry_point, uuid, .. }: &Named) -> Shader {
    // Entry points of different modules may have one name.
    let path = format!("inslang/{uuid}/{}", entry_point.name);
    let shader = if entry_point.wgsl.is_empty() {
        Shader::from_spirv(bytemuck::cast_slice::<u32, u8>(entry_point.spirv), path)
    } else {
        Shader::from_wgsl(entry_point.wgsl, path)
    };
    // Bevy turns wgpu's bounds checks off by default, and inslang's code has none of its own.
    Shader { validate_shader: ValidateShader::Enabled, ..shader }
}
