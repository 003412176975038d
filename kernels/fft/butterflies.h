/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Small discrete Fourier transforms, in place and in natural order. They go
 * forwards only: a transform back is the same between two swap()s.
 *
 * Real  float, or a vector of them for as many transforms side by side */

#pragma once

#include "common/vectors.h"

#define COS_16TH 0.92387953251128674f /* of a turn */
#define SIN_16TH 0.38268343236508977f

typedef struct {
  Real re, im;
} Complex;

INLINE Complex
complex_of (Real re, Real im)
{
  Complex z = { re, im };

  return z;
}

INLINE Complex
plus (Complex a, Complex b)
{
  return complex_of (a.re + b.re, a.im + b.im);
}

INLINE Complex
minus (Complex a, Complex b)
{
  return complex_of (a.re - b.re, a.im - b.im);
}

INLINE Complex
times (Complex z, Real re, Real im)
{
  return complex_of (z.re * re - z.im * im, z.re * im + z.im * re);
}

INLINE Complex
swap (Complex z)
{
  return complex_of (z.im, z.re);
}

/* @z, turned clockwise by a quarter or an eighth. */
INLINE Complex
quarter (Complex z)
{
  return complex_of (z.im, -z.re);
}

INLINE Complex
eighth (Complex z)
{
  return complex_of ((z.im + z.re) * M_SQRT1_2_F, (z.im - z.re) * M_SQRT1_2_F);
}

/* Of four points that lie @stride apart. */
INLINE void
dft4 (Complex *z, int stride)
{
  Complex even = plus (z[0], z[2 * stride]);
  Complex odd = plus (z[stride], z[3 * stride]);
  Complex across = minus (z[0], z[2 * stride]);
  Complex turned = quarter (minus (z[stride], z[3 * stride]));

  z[0] = plus (even, odd);
  z[stride] = plus (across, turned);
  z[2 * stride] = minus (even, odd);
  z[3 * stride] = minus (across, turned);
}

INLINE void
dft8 (Complex *z)
{
  dft4 (z, 2);
  dft4 (z + 1, 2);

  Complex even[4] = { z[0], z[2], z[4], z[6] };
  Complex odd[4] = { z[1], eighth (z[3]), quarter (z[5]),
    quarter (eighth (z[7])) };

  UNROLL
  for (int k = 0; k < 4; k++) {
    z[k] = plus (even[k], odd[k]);
    z[k + 4] = minus (even[k], odd[k]);
  }
}

INLINE void
dft16 (Complex *z)
{
  UNROLL
  for (int t = 0; t < 4; t++)
    dft4 (z + t, 4);

  /* Transposed, and point 4 k + t turned by k t sixteenths. */
  Complex turned[16] = { z[0], z[4], z[8], z[12], z[1],
    times (z[5], COS_16TH, -SIN_16TH), eighth (z[9]),
    times (z[13], SIN_16TH, -COS_16TH), z[2], eighth (z[6]), quarter (z[10]),
    quarter (eighth (z[14])), z[3], times (z[7], SIN_16TH, -COS_16TH),
    quarter (eighth (z[11])), times (z[15], -COS_16TH, SIN_16TH) };

  UNROLL
  for (int k = 0; k < 4; k++) {
    dft4 (turned + k, 4);
    UNROLL
    for (int i = k; i < 16; i += 4)
      z[i] = turned[i];
  }
}
