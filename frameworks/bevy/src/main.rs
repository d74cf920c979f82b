//! Opens the example in a window.

use bevy::prelude::*;
use bevy_example::PoolPlugin;

fn main() -> AppExit {
    App::new().add_plugins((DefaultPlugins, PoolPlugin)).run()
}
