/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The widest vectors of 16-bit words that the processor has. */

#pragma once

#include "common/vectors.h"

/* Clang finds these two instructions by itself only some of the time. */
#if defined(__clang__) && defined(__AVX512BW__)
#define WORDS 32
#define INSTRUCTION(name) __builtin_ia32_##name##512
#elif defined(__clang__) && defined(__AVX2__)
#define WORDS 16
#define INSTRUCTION(name) __builtin_ia32_##name##256
#else
#define WORDS 16
#endif

#ifdef INSTRUCTION
typedef ushort Words __attribute__ ((ext_vector_type (WORDS)));
typedef short SignedWords __attribute__ ((ext_vector_type (WORDS)));
typedef Words __attribute__ ((aligned (1))) LooseWords;

#define APPLY(name, a, b) \
  __builtin_astype (INSTRUCTION (name) (__builtin_astype (a, SignedWords), \
                        __builtin_astype (b, SignedWords)), \
      Words)
#define HIGH_PRODUCT(a, b) APPLY (pmulhuw, a, b)
#define MEAN(a, b) APPLY (pavgw, a, b)
#define LOAD_WORDS(from) (*(__global const LooseWords *) (from))
#define STORE_WORDS(words, to) (*(__global LooseWords *) (to) = (words))
#else
typedef ushort16 Words;

#define WIDEN(words) CONVERT (words, uint16)
#define NARROW(words) CONVERT (words, ushort16)
#define HIGH_PRODUCT(a, b) NARROW (WIDEN (a) * WIDEN (b) >> 16)
#define MEAN(a, b) NARROW ((WIDEN (a) + WIDEN (b) + 1) >> 1)
#define LOAD_WORDS(from) load_words ((__global const uchar *) (from))
#define STORE_WORDS(words, to) store_words (words, (__global uchar *) (to))

INLINE Words
load_words (__global const uchar *from)
{
  return (Words) (as_ushort8 (LOAD_SAMPLES (from)),
      as_ushort8 (LOAD_SAMPLES (from + 16)));
}

INLINE void
store_words (Words words, __global uchar *to)
{
  STORE_SAMPLES (as_uchar16 (words.lo), to);
  STORE_SAMPLES (as_uchar16 (words.hi), to + 16);
}
#endif
