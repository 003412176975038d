/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "opencv-module.h"

#include <opencv2/imgproc.hpp>

void
bench_opencv_filter (const unsigned char *in, unsigned char *out, int width,
    int height, int stride, int size, double sigma, const float *taps)
{
  const cv::Mat source (
      height, width, CV_8UC1, const_cast<unsigned char *> (in), stride);
  cv::Mat target (height, width, CV_8UC1, out, stride);

  if (taps) {
    const cv::Mat kernel (size, size, CV_32FC1, const_cast<float *> (taps));

    cv::filter2D (source, target, -1, kernel);
  } else {
    cv::GaussianBlur (source, target, cv::Size (size, size), sigma);
  }
}
