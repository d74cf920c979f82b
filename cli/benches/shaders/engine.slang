// One large module: the other shaders together, each in a namespace. Entry points need distinct names in Rust.

namespace obstacles {
#define advance advanceObstacles
#include "obstacles.slang"
#undef advance
}
namespace sorting {
#undef TILE
#include "radix_sort.slang"
}
namespace distances {
#define cover coverScreen
#include "sdf_scene.slang"
#undef cover
}
namespace fluid {
#include "fluid.slang"
}
namespace clusters {
#include "clustered.slang"
}
namespace particles {
#define shade shadeSprite
#include "../../../tests/cases/samples/particles.slang"
#undef shade
}
namespace surfaces {
#include "../../../tests/cases/samples/pbr.slang"
}
namespace shadows {
#include "../../../tests/cases/samples/shadow_maps.slang"
}
namespace glow {
#include "../../../tests/cases/samples/bloom.slang"
}
namespace finishing {
#include "post_process.slang"
}
