use inslang::vulkan::descriptor::{D3, SampledImage};
use inslang::vulkan::{DevicePtr, Handle};

inslang::shader! {
    #[target(vulkan)]
    mod stages {
        public struct Material { public float* weights; public Texture2D.Handle albedo; }
    }

    #[target(vulkan, wgsl)]
    mod both {}

    #[target(vulkan)]
    #[permutations(FAST)]
    mod permuted {}

    mod for_wgpu {
        [shader("compute")] [numthreads(1, 1, 1)]
        void run(uniform float* x) { *x = 1; }
    }
}

fn main() {
    stages::Material::new(DevicePtr::<u32>::NULL, Handle::new(0));
    stages::Material::new(DevicePtr::NULL, Handle::<SampledImage<D3>>::new(0));
}
