// The types of PyTorch kernels on CUDA. Libraries mention them beside code that any target runs.

[__requires("tensors")] uint3 cudaThreadIdx();
[__requires("tensors")] uint3 cudaBlockIdx();
[__requires("tensors")] uint3 cudaBlockDim();

[__requires("tensors")]
struct TensorView<T>
{
    Ptr<T> data_ptr();
    Ptr<T> data_ptr_at<I>(I at);
    uint dims();
    uint size(uint dimension);
    uint stride(uint dimension);
    T load<each I>(expand each I at);
    void store<each A>(expand each A atAndValue);
    __subscript<each I>(expand each I at) -> T { get; [nonmutating] set; }
    void InterlockedAdd<I>(I at, T value, out T original);
    void InterlockedMin<I>(I at, T value, out T original);
    void InterlockedMax<I>(I at, T value, out T original);
    void InterlockedExchange<I>(I at, T value, out T original);
    [__implicit_conversion] __init(TorchTensor<T> tensor);
}

[__requires("tensors")]
struct TorchTensor<T>
{
    TensorView<T> getView();
    uint dims();
    uint size(uint dimension);
    uint stride(uint dimension);
    static This alloc<each I>(expand each I sizes);
    static This emptyLike(This other);
    static This zerosLike(This other);
    void fillZero();
    void fillValue(T value);
}

// What keeps the gradients of a `DiffTensorView`.
interface IDiffTensorWrapper
{
    T load_forward<T : __BuiltinFloatingPointType>(uint at);
    T load_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at);
    void load_backward<T : __BuiltinFloatingPointType>(uint at, T gradient);
    void load_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at, T gradient);
    T loadOnce_forward<T : __BuiltinFloatingPointType>(uint at);
    T loadOnce_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at);
    void loadOnce_backward<T : __BuiltinFloatingPointType>(uint at, T gradient);
    void loadOnce_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at, T gradient);
    void store_forward<T : __BuiltinFloatingPointType>(uint at, T derivative);
    void store_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at, T derivative);
    T store_backward<T : __BuiltinFloatingPointType>(uint at);
    T store_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at);
    void storeOnce_forward<T : __BuiltinFloatingPointType>(uint at, T derivative);
    void storeOnce_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at, T derivative);
    T storeOnce_backward<T : __BuiltinFloatingPointType>(uint at);
    T storeOnce_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at);
}

[__requires("tensors")]
struct AtomicAdd : IDiffTensorWrapper
{
    T load_forward<T : __BuiltinFloatingPointType>(uint at);
    T load_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at);
    void load_backward<T : __BuiltinFloatingPointType>(uint at, T gradient);
    void load_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at, T gradient);
    T loadOnce_forward<T : __BuiltinFloatingPointType>(uint at);
    T loadOnce_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at);
    void loadOnce_backward<T : __BuiltinFloatingPointType>(uint at, T gradient);
    void loadOnce_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at, T gradient);
    void store_forward<T : __BuiltinFloatingPointType>(uint at, T derivative);
    void store_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at, T derivative);
    T store_backward<T : __BuiltinFloatingPointType>(uint at);
    T store_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at);
    void storeOnce_forward<T : __BuiltinFloatingPointType>(uint at, T derivative);
    void storeOnce_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at, T derivative);
    T storeOnce_backward<T : __BuiltinFloatingPointType>(uint at);
    T storeOnce_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> at);
    TensorView<float> diff;
}

[__requires("tensors")]
struct DiffTensorView<T = float, A = AtomicAdd>
{
    TensorView<T> primal;
    A diff;

    uint dims();
    uint size(uint dimension);
    uint stride(uint dimension);
    T load<each I>(expand each I at);
    T loadOnce<each I>(expand each I at);
    void store<each V>(expand each V atAndValue);
    void storeOnce<each V>(expand each V atAndValue);
    __subscript<each I>(expand each I at) -> T { get; [nonmutating] set; }
}
