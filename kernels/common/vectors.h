/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sixteen samples at any alignment. With Clang, which PoCL uses, plain vector
 * operations become single instructions where the built-in functions do not. */

#pragma once

#include "common/samples.h"

#if SAMPLE_SIZE == 1
typedef uchar16 Samples;
#define TO_SAMPLES(values) CONVERT (values, uchar16)
#else
typedef ushort16 Samples;
#define TO_SAMPLES(values) CONVERT (values, ushort16)
#endif

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define HAS_LOOSE_VECTORS
typedef float4 __attribute__ ((aligned (4))) LooseQuad;
typedef Samples __attribute__ ((aligned (SAMPLE_SIZE))) LooseSamples;
typedef float16 __attribute__ ((aligned (4))) LooseFloats;
#define CONVERT(values, type) __builtin_convertvector(values, type)
#define LOAD_SAMPLES(from) (*(__global const LooseSamples *) (from))
#define STORE_SAMPLES(values, to) (*(__global LooseSamples *) (to) = (values))
#define LOAD_FLOATS(from) (*(__global const LooseFloats *) (from))
#define LOAD_QUAD(from) (*(__global const LooseQuad *) (from))
#define PREFETCH(address) __builtin_prefetch ((const void *) (size_t) (address))
#else
#define CONVERT(values, type) convert_##type (values)
#define LOAD_SAMPLES(from) vload16 (0, from)
#define STORE_SAMPLES(values, to) vstore16 (values, 0, to)
#define LOAD_FLOATS(from) vload16 (0, from)
#define LOAD_QUAD(from) vload4 (0, from)
#define PREFETCH(address)
#endif

#define CACHE_LINE 64

#define UNROLL _Pragma ("unroll")
#define NO_UNROLL _Pragma ("nounroll")

/* For what is too long to compile at each call. Without the width, Clang would
 * cut the vectors in two. */
#define SHARED static __attribute__ ((noinline, min_vector_width (512)))
