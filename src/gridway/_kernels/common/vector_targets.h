/* Compiles the header named by VECTOR_CODE once for each back end of vectors.h. */
#include "vectors.h"

#define VECTOR(name) baseline_##name
#define VECTOR_TARGET
#define VECTOR_BYTES 16
#ifndef GRIDWAY_VECTOR_OPERATIONS
#include BASELINE_VECTORS
#endif
#include VECTOR_CODE
#undef VECTOR
#undef VECTOR_TARGET
#undef VECTOR_BYTES

#ifdef COMPILES_AVX2
#define VECTOR(name) avx2_##name
#define VECTOR_TARGET AVX2_TARGET
#define VECTOR_BYTES 32
#ifndef GRIDWAY_VECTOR_OPERATIONS
#include "vectors_x86.h"
#endif
#include VECTOR_CODE
#undef VECTOR
#undef VECTOR_TARGET
#undef VECTOR_BYTES
#endif

#define GRIDWAY_VECTOR_OPERATIONS
#undef VECTOR_CODE
