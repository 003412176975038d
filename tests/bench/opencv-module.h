/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The one function of the module that wraps OpenCV, which keeps C++ and OpenCV
 * out of the benchmark itself. */

#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* Filters an 8-bit plane with a mirrored border: filter2D with @size squared
 * @taps, or GaussianBlur if @taps is NULL. */
typedef void BenchOpencvFunc (const unsigned char *in, unsigned char *out,
    int width, int height, int stride, int size, double sigma,
    const float *taps);

BenchOpencvFunc bench_opencv_filter;

#ifdef __cplusplus
}
#endif
