// One large module: the other shaders together, each in a namespace.

namespace obstacles {
#include "obstacles.slang"
}
namespace sorting {
#undef TILE
#include "radix_sort.slang"
}
namespace distances {
#include "sdf_scene.slang"
}
namespace fluid {
#include "fluid.slang"
}
namespace clusters {
#include "clustered.slang"
}
namespace particles {
#include "../../../tests/cases/samples/particles.slang"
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
