// The resources that a `DescriptorHandle` can stand for. The bases of the textures name the interface
// themselves, so that their heirs have it. The other conformances load only when one is asked for.

enum DescriptorKind { Unknown, Texture, CombinedTextureSampler, ConstantBuffer, StorageBuffer, Buffer = 4, Sampler, AccelerationStructure, UniformTexelBuffer, StorageTexelBuffer }
enum DescriptorAccess { Unknown = -1, Read, ReadWrite, Write, RasterizerOrdered, Feedback }

interface IOpaqueDescriptor
{
    static const DescriptorKind kind;
    static const DescriptorAccess descriptorAccess;
}

extension<T : IOpaqueDescriptor> T { typealias Handle = DescriptorHandle<T>; }

extension<T, let S : __Shape, let C : __Class, let N : int, let D : int, let L : int> __Separate<T, S, C, N, D, L> { static const DescriptorKind kind = DescriptorKind.Texture; static const DescriptorAccess descriptorAccess = DescriptorAccess.Read; }
extension<T, M, let S : __Shape, let C : __Class, let N : int, let D : int, let L : int> __Combined<T, M, S, C, N, D, L> { static const DescriptorKind kind = DescriptorKind.CombinedTextureSampler; static const DescriptorAccess descriptorAccess = DescriptorAccess.Read; }
extension<T, let C : __Class> __Multisampled<T, C> { static const DescriptorKind kind = DescriptorKind.Texture; static const DescriptorAccess descriptorAccess = DescriptorAccess.Read; }
extension<T, let C : __Class> __MultisampledLayers<T, C> { static const DescriptorKind kind = DescriptorKind.Texture; static const DescriptorAccess descriptorAccess = DescriptorAccess.Read; }
extension<T, let S : __Shape, let N : int> __ReadWrite<T, S, N> { static const DescriptorKind kind = DescriptorKind.Texture; static const DescriptorAccess descriptorAccess = DescriptorAccess.ReadWrite; }
extension<T, let S : __Shape, let N : int> __WriteOnly<T, S, N> { static const DescriptorKind kind = DescriptorKind.Texture; static const DescriptorAccess descriptorAccess = DescriptorAccess.Write; }
extension<T, let S : __Shape, let N : int> __Ordered<T, S, N> { static const DescriptorKind kind = DescriptorKind.Texture; static const DescriptorAccess descriptorAccess = DescriptorAccess.RasterizerOrdered; }
extension<T : ITexelElement> Buffer<T> : IOpaqueDescriptor { static const DescriptorKind kind = DescriptorKind.UniformTexelBuffer; static const DescriptorAccess descriptorAccess = DescriptorAccess.Read; }
extension<T : ITexelElement> RWBuffer<T> : IOpaqueDescriptor { static const DescriptorKind kind = DescriptorKind.StorageTexelBuffer; static const DescriptorAccess descriptorAccess = DescriptorAccess.ReadWrite; }
extension<T, L : IBufferDataLayout> ConstantBuffer<T, L> : IOpaqueDescriptor { static const DescriptorKind kind = DescriptorKind.ConstantBuffer; static const DescriptorAccess descriptorAccess = DescriptorAccess.Read; }
extension<T, L : IBufferDataLayout> StructuredBuffer<T, L> : IOpaqueDescriptor { static const DescriptorKind kind = DescriptorKind.Buffer; static const DescriptorAccess descriptorAccess = DescriptorAccess.Read; }
extension<T, L : IBufferDataLayout> RWStructuredBuffer<T, L> : IOpaqueDescriptor { static const DescriptorKind kind = DescriptorKind.Buffer; static const DescriptorAccess descriptorAccess = DescriptorAccess.ReadWrite; }
extension<T, L : IBufferDataLayout> AppendStructuredBuffer<T, L> : IOpaqueDescriptor { static const DescriptorKind kind = DescriptorKind.Buffer; static const DescriptorAccess descriptorAccess = DescriptorAccess.ReadWrite; }
extension<T, L : IBufferDataLayout> ConsumeStructuredBuffer<T, L> : IOpaqueDescriptor { static const DescriptorKind kind = DescriptorKind.Buffer; static const DescriptorAccess descriptorAccess = DescriptorAccess.ReadWrite; }
extension ByteAddressBuffer : IOpaqueDescriptor { static const DescriptorKind kind = DescriptorKind.Buffer; static const DescriptorAccess descriptorAccess = DescriptorAccess.Read; }
extension RWByteAddressBuffer : IOpaqueDescriptor { static const DescriptorKind kind = DescriptorKind.Buffer; static const DescriptorAccess descriptorAccess = DescriptorAccess.ReadWrite; }
extension SamplerState : IOpaqueDescriptor { static const DescriptorKind kind = DescriptorKind.Sampler; static const DescriptorAccess descriptorAccess = DescriptorAccess.Unknown; }
extension SamplerComparisonState : IOpaqueDescriptor { static const DescriptorKind kind = DescriptorKind.Sampler; static const DescriptorAccess descriptorAccess = DescriptorAccess.Unknown; }
extension RaytracingAccelerationStructure : IOpaqueDescriptor { static const DescriptorKind kind = DescriptorKind.AccelerationStructure; static const DescriptorAccess descriptorAccess = DescriptorAccess.Read; }
