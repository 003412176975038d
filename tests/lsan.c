/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GLib outgrows its first quark table and leaves it behind on purpose. It has
 * no frame pointers, so to a suppression that looks like any other g_malloc().
 * Instead, what libraries allocate while they load is left out of the check. */

#include <sanitizer/lsan_interface.h>

static void
before_libraries_load (void)
{
  __lsan_disable ();
}

__attribute__ ((section (".preinit_array"), used)) static void (*const hook) (
    void) = before_libraries_load;

__attribute__ ((constructor)) static void
after_libraries_load (void)
{
  __lsan_enable ();
}
