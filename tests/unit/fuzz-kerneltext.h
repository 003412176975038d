/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* Aborts if the parser breaks one of its promises on this input. */
int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);
