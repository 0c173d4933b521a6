// Definitions that every kernel file starts from. All kernels are written in OpenCL C 1.2.
//
// GROUP        how many work-items a group has; a group is always one-dimensional
// LANES        how many neighbours along x one work-item handles as a vector: 1, 8 or 16
// HAS_DOUBLE   whether the device has doubles

// A result must not depend on what a compiler chooses to fuse.
#pragma OPENCL FP_CONTRACT OFF

// Apple silicon defines cl_khr_fp64 although it has no doubles, so the host says what is true.
#if HAS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define UNROLL _Pragma("unroll")
#define PRAGMA(words) _Pragma(#words)
#define UNROLL_BY(count) PRAGMA(unroll count)
#define INLINE static inline __attribute__((always_inline))

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void

// PoCL turns vstore16 into sixteen stores, but this into one.
#define store_vector(space, vector, value, pointer)                                                \
    (((space struct __attribute__((packed)) { vector lanes; }*)(pointer))->lanes = (value))

// Apple's vector types are macros, to which nothing can be pasted. So the name of a function gets
// its width last: VECTOR(JOIN(convert_, float)), and never JOIN(convert_, VECTOR(float)).
#if LANES == 1
#define VECTOR(type) type
#define load_lanes(pointer) (*(pointer))
#define store_lanes(space, type, value, pointer) (*(pointer) = (value))
#else
#define VECTOR(type) JOIN(type, LANES)
#define load_lanes(pointer) JOIN(vload, LANES)(0, pointer)
#define store_lanes(space, type, value, pointer) store_vector(space, VECTOR(type), value, pointer)
#endif

// Some devices allow barriers only in groups of one, and some run them slowly even there.
#if GROUP == 1
#define synchronize()
#define this_item() 0
#else
#define synchronize() barrier(CLK_LOCAL_MEM_FENCE)
#define this_item() ((int)get_local_id(0))
#endif

// A long launch comes in parts, each told where its groups begin.
INLINE int3 this_group(int4 first_group) {
    return first_group.xyz +
           (int3)((int)get_group_id(0), (int)get_group_id(1), (int)get_group_id(2));
}

INLINE int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}
