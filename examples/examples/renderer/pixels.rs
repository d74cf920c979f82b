//! Checks the picture at places whose colours can be worked out.

use glam::{Vec3, vec3};
use inslang_examples::{Picture, Result};

use crate::garden::{GROUND, RUST, SCREEN, STALK, pose};
use crate::{EYE, Renderer, TO_SUN, camera, lit};

#[test]
fn holes_and_poses_show_in_surfaces_and_in_shadows() -> Result {
    let (size, seconds) = ([480, 300], 2.0);
    let picture = Picture::of::<Renderer>(size, seconds)?;
    let check = |at: Vec3, albedo: Vec3, direct: f32| {
        let light = albedo * (Vec3::from(lit::AMBIENT) + direct * Vec3::from(lit::SUN));
        let pixel = picture.pixel_at(camera(size).project_point3(at).truncate());
        picture.assert_shows(pixel, 1.0 - (-light).exp());
    };
    let on_ground = |at: Vec3, along: Vec3| at - along * at.y / along.y;
    check(vec3(0.0, 0.0, 3.5), GROUND, TO_SUN.y);

    let on_screen = |u: f32, v: f32| SCREEN.0 + vec3(u - 0.5, v, 0.0) * SCREEN.1.extend(0.0);
    let (hole, solid) = (on_screen(0.5, 1.0 / 6.0), on_screen(1.0 / 3.0, 2.0 / 3.0));
    check(solid, RUST, TO_SUN.z.abs());
    check(on_ground(hole, hole - EYE), GROUND, TO_SUN.y);
    check(on_ground(solid, TO_SUN), GROUND, 0.0);
    check(on_ground(on_screen(0.5, 0.5), TO_SUN), GROUND, TO_SUN.y);

    // Two thirds of the way up, the stalk follows just its third joint.
    let upright = Vec3::Y * 2.0 / 3.0;
    let bent = pose(0, seconds).joints[2].transform_point3(upright);
    check(on_ground(STALK.0 + STALK.1 * bent, TO_SUN), GROUND, 0.0);
    check(on_ground(STALK.0 + STALK.1 * Vec3::Y * 0.9, TO_SUN), GROUND, TO_SUN.y);
    Ok(())
}
