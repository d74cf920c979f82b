// Cooperative matrices.

// A profile without assembly has only some matrices and operations, through these.
[__intrinsic("matrix_load")] internal R __matrix_load<R, U>(__constref U first, uint stride, bool isRowMajor);
[__intrinsic("matrix_store")] internal void __matrix_store<R, U>(__constref U first, uint stride, bool isRowMajor, R matrix);
[__intrinsic("matrix_multiply_add")] internal R __matrix_multiply_add<R, A, B, C>(A a, B b, C c);
[__intrinsic("matrix_add")] internal R __matrix_add<R>(R a, R b);
[__intrinsic("matrix_subtract")] internal R __matrix_subtract<R>(R a, R b);
[__intrinsic("matrix_scale")] internal R __matrix_scale<R, T>(R matrix, T factor);
[__requires("whole_cooperative_types")] internal void __other_matrix();

namespace linalg
{
    /// Which operand of `coopMatMulAdd` a matrix is.
    enum CoopMatMatrixUse { MatrixA, MatrixB, MatrixAccumulator }
    /// Whether the rows or the columns are contiguous in memory.
    enum CoopMatMatrixLayout { RowMajor, ColumnMajor }

    /// A matrix of `M` rows and `N` columns that the threads in `scope` hold together. The device lists the sizes that it has.
    [__builtin("cooperative_matrix")] [__requires("cooperative_types")]
    struct CoopMat<T : __BuiltinArithmeticType, let scope : MemoryScope, let M : int, let N : int, let use : CoopMatMatrixUse>
    {
        // Whether to use the operations without assembly, which must then have this matrix and `fits`.
        [ForceInline] static bool __is_partial(bool fits = true)
        {
            if (__has("whole_cooperative_types"))
                return false;
            if (!(fits && scope == MemoryScope.Subgroup && M == N && (M == 8 || M == 16) && (T is half || T is float)))
                __other_matrix();
            return true;
        }

        __init() { __is_partial(); return __default<This>(); }
        /// A matrix with one value in every element.
        [__requires("cooperative_types")] __init(T value)
        {
            if (__is_partial(value == T(0)))
                return __default<This>();
            return spirv_asm { result:$$This = OpCompositeConstruct $value };
        }
        /// The same matrix with another type of element.
        [__requires("whole_cooperative_types")] __init<U : __BuiltinArithmeticType>(CoopMat<U, scope, M, N, use> other)
        {
            if (T is U || __isInt<T>() && __isInt<U>() && sizeof(T) == sizeof(U))
                return spirv_asm { result:$$This = OpBitcast $other };
            if (__isFloat<T>() && __isFloat<U>())
                return spirv_asm { result:$$This = OpFConvert $other };
            if (__isFloat<T>() && __isSignedInt<U>())
                return spirv_asm { result:$$This = OpConvertSToF $other };
            if (__isFloat<T>())
                return spirv_asm { result:$$This = OpConvertUToF $other };
            if (__isFloat<U>() && __isSignedInt<T>())
                return spirv_asm { result:$$This = OpConvertFToS $other };
            if (__isFloat<U>())
                return spirv_asm { result:$$This = OpConvertFToU $other };
            if (__isSignedInt<U>())
                return spirv_asm { result:$$This = OpSConvert $other };
            if (__isUnsignedInt<T>())
                return spirv_asm { result:$$This = OpUConvert $other };
            This result = This(T(0));
            for (uint index = 0; index < GetLength(); index++)
                result[index] = T(other[index]);
            return result;
        }
        [mutating] [ForceInline] void fill(T value) { this = This(value); }
        [mutating] void clear() { fill(T(0)); }
        [mutating] void copyFrom<U : __BuiltinArithmeticType>(CoopMat<U, scope, M, N, use> other) { this = This(other); }

        /// How many of the elements this thread holds. The subscript reaches those.
        [__requires("whole_cooperative_types")] static uint GetLength() { return spirv_asm { result:$$uint = OpCooperativeMatrixLengthKHR $$This }; }
        static int GetRowCount() { return M; }
        static int GetColumnCount() { return N; }
        int getCount() { return int(GetLength()); }
        [__requires("whole_cooperative_types")] __subscript(uint index) -> T
        {
            get
            {
                var copy = this;
                return spirv_asm { %pointer = OpTypePointer Function $$T; %element:%pointer = OpAccessChain &copy $index; result:$$T = OpLoad %element };
            }
            set
            {
                var copy = this;
                spirv_asm { %pointer = OpTypePointer Function $$T; %element:%pointer = OpAccessChain &copy $index; OpStore %element $newValue };
                this = copy;
            }
        }

        This operator+(This other)
        {
            if (__is_partial())
                return __matrix_add(this, other);
            if (__isFloat<T>())
                return spirv_asm { result:$$This = OpFAdd $this $other };
            return spirv_asm { result:$$This = OpIAdd $this $other };
        }
        This operator-(This other)
        {
            if (__is_partial())
                return __matrix_subtract(this, other);
            if (__isFloat<T>())
                return spirv_asm { result:$$This = OpFSub $this $other };
            return spirv_asm { result:$$This = OpISub $this $other };
        }
        [__requires("whole_cooperative_types")] This operator*(This other)
        {
            if (__isFloat<T>())
                return spirv_asm { result:$$This = OpFMul $this $other };
            return spirv_asm { result:$$This = OpIMul $this $other };
        }
        [__requires("whole_cooperative_types")] This operator/(This other)
        {
            if (__isFloat<T>())
                return spirv_asm { result:$$This = OpFDiv $this $other };
            if (__isSignedInt<T>())
                return spirv_asm { result:$$This = OpSDiv $this $other };
            return spirv_asm { result:$$This = OpUDiv $this $other };
        }
        This operator*(T factor)
        {
            if (__is_partial())
                return __matrix_scale(this, factor);
            return spirv_asm { result:$$This = OpMatrixTimesScalar $this $factor };
        }
        This operator-() { return this * T(-1); }

        static This __load<U>(CoopMatMatrixLayout layout, __constref U first, uint stride)
        {
            if (__is_partial(U is T))
                return __matrix_load<This>(first, stride, layout == CoopMatMatrixLayout.RowMajor);
            return spirv_asm { result:$$This = OpCooperativeMatrixLoadKHR &first $layout $stride Aligned|NonPrivatePointer !(sizeof(__ScalarOf<U>)) };
        }
        void __store<U>(CoopMatMatrixLayout layout, __constref U first, uint stride)
        {
            if (__is_partial(U is T))
                return __matrix_store(first, stride, layout == CoopMatMatrixLayout.RowMajor, this);
            spirv_asm { OpCooperativeMatrixStoreKHR &first $this $layout $stride Aligned|NonPrivatePointer !(sizeof(__ScalarOf<U>)) };
        }

        /// Reads the matrix that starts at `element`, and has `stride` elements from one row or column to the next.
        static This Load<let layout : CoopMatMatrixLayout, U, L : IBufferDataLayout>(StructuredBuffer<U, L> buffer, uint element, uint stride) { return __load(layout, buffer[element], stride); }
        static This Load<let layout : CoopMatMatrixLayout, U, L : IBufferDataLayout>(RWStructuredBuffer<U, L> buffer, uint element, uint stride) { return __load(layout, buffer[element], stride); }
        static This Load<let layout : CoopMatMatrixLayout>(ByteAddressBuffer buffer, uint element, uint stride) { return __load(layout, buffer.__contents[element * sizeof(T) / 4], stride * sizeof(T) / 4); }
        static This Load<let layout : CoopMatMatrixLayout>(RWByteAddressBuffer buffer, uint element, uint stride) { return __load(layout, buffer.__contents[element * sizeof(T) / 4], stride * sizeof(T) / 4); }
        static This Load<let layout : CoopMatMatrixLayout, U, let a : Access, let s : AddressSpace, L : IBufferDataLayout>(Ptr<U, a, s, L> pointer, uint element, uint stride) { return __load(layout, pointer[element], stride); }
        static This Load<let layout : CoopMatMatrixLayout, U, let count : int>(__constref U array[count], uint element, uint stride) { return __load(layout, array[element], stride); }
        /// Writes the matrix in the same way.
        void Store<let layout : CoopMatMatrixLayout, U, L : IBufferDataLayout>(RWStructuredBuffer<U, L> buffer, uint element, uint stride) { __store(layout, buffer[element], stride); }
        void Store<let layout : CoopMatMatrixLayout>(RWByteAddressBuffer buffer, uint element, uint stride) { __store(layout, buffer.__contents[element * sizeof(T) / 4], stride * sizeof(T) / 4); }
        void Store<let layout : CoopMatMatrixLayout, U, let s : AddressSpace, L : IBufferDataLayout>(Ptr<U, Access.ReadWrite, s, L> pointer, uint element, uint stride) { __store(layout, pointer[element], stride); }
        void Store<let layout : CoopMatMatrixLayout, U, let count : int>(__ref U array[count], uint element, uint stride) { __store(layout, array[element], stride); }

        /// `Load`, which sees what the threads in `visible` have stored coherently.
        static This LoadCoherent<let layout : CoopMatMatrixLayout>(Ptr<T> pointer, uint element, uint stride, constexpr MemoryScope visible)
        {
            return spirv_asm { result:$$This = OpCooperativeMatrixLoadKHR &pointer[element] $layout $stride Aligned|MakePointerVisible|NonPrivatePointer !(sizeof(T)) $visible };
        }
        /// `Store`, for the threads in `visible` to see.
        void StoreCoherent<let layout : CoopMatMatrixLayout>(Ptr<T> pointer, uint element, uint stride, constexpr MemoryScope visible)
        {
            spirv_asm { OpCooperativeMatrixStoreKHR &pointer[element] $this $layout $stride Aligned|MakePointerAvailable|NonPrivatePointer !(sizeof(T)) $visible };
        }
    }

    /// `CoopMat.Load`, as a function.
    CoopMat<T, scope, M, N, use> coopMatLoad<T : __BuiltinArithmeticType, let scope : MemoryScope, let M : int, let N : int, let use : CoopMatMatrixUse, let layout : CoopMatMatrixLayout>(ByteAddressBuffer buffer, uint element, uint stride) { return CoopMat<T, scope, M, N, use>.Load<layout>(buffer, element, stride); }
    CoopMat<T, scope, M, N, use> coopMatLoad<T : __BuiltinArithmeticType, let scope : MemoryScope, let M : int, let N : int, let use : CoopMatMatrixUse, let layout : CoopMatMatrixLayout>(RWByteAddressBuffer buffer, uint element, uint stride) { return CoopMat<T, scope, M, N, use>.Load<layout>(buffer, element, stride); }
    CoopMat<T, scope, M, N, use> coopMatLoad<T : __BuiltinArithmeticType, let scope : MemoryScope, let M : int, let N : int, let use : CoopMatMatrixUse, let layout : CoopMatMatrixLayout>(StructuredBuffer<T> buffer, uint element, uint stride) { return CoopMat<T, scope, M, N, use>.Load<layout>(buffer, element, stride); }
    CoopMat<T, scope, M, N, use> coopMatLoad<T : __BuiltinArithmeticType, let scope : MemoryScope, let M : int, let N : int, let use : CoopMatMatrixUse, let layout : CoopMatMatrixLayout>(RWStructuredBuffer<T> buffer, uint element, uint stride) { return CoopMat<T, scope, M, N, use>.Load<layout>(buffer, element, stride); }
    CoopMat<T, scope, M, N, use> coopMatLoad<T : __BuiltinArithmeticType, let scope : MemoryScope, let M : int, let N : int, let use : CoopMatMatrixUse, let layout : CoopMatMatrixLayout>(Ptr<T> pointer, uint element, uint stride) { return CoopMat<T, scope, M, N, use>.Load<layout>(pointer, element, stride); }
    CoopMat<T, scope, M, N, use> coopMatLoad<T : __BuiltinArithmeticType, let scope : MemoryScope, let M : int, let N : int, let use : CoopMatMatrixUse, let layout : CoopMatMatrixLayout, U, let count : int>(__constref U array[count], uint element, uint stride) { return CoopMat<T, scope, M, N, use>.Load<layout>(array, element, stride); }
    CoopMat<T, scope, M, N, use> coopMatLoadCoherent<T : __BuiltinArithmeticType, let scope : MemoryScope, let M : int, let N : int, let use : CoopMatMatrixUse, let layout : CoopMatMatrixLayout>(Ptr<T> pointer, uint element, uint stride, constexpr MemoryScope visible) { return CoopMat<T, scope, M, N, use>.LoadCoherent<layout>(pointer, element, stride, visible); }

    /// `a * b + c`, as a product of matrices. With `saturates`, a sum of integers does not wrap.
    [__requires("cooperative_types")]
    CoopMat<T, scope, M, N, CoopMatMatrixUse.MatrixAccumulator> coopMatMulAdd<T : __BuiltinArithmeticType, let saturates : bool, A : __BuiltinArithmeticType, B : __BuiltinArithmeticType, C : __BuiltinArithmeticType, let scope : MemoryScope, let M : int, let K : int, let N : int>(
        CoopMat<A, scope, M, K, CoopMatMatrixUse.MatrixA> a, CoopMat<B, scope, K, N, CoopMatMatrixUse.MatrixB> b, CoopMat<C, scope, M, N, CoopMatMatrixUse.MatrixAccumulator> c)
    {
        typealias Result = CoopMat<T, scope, M, N, CoopMatMatrixUse.MatrixAccumulator>;
        if (Result.__is_partial(T is C && A is B && K == M && !saturates))
            return __matrix_multiply_add<Result>(a, b, c);
        let operands = int(__isSignedInt<A>()) | int(__isSignedInt<B>()) << 1 | int(__isSignedInt<C>()) << 2 | int(__isSignedInt<T>()) << 3 | int(saturates) << 4;
        return spirv_asm { result:$$Result = OpCooperativeMatrixMulAddKHR $a $b $c !operands };
    }
}
