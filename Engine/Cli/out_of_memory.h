/* Reports exhausted memory with an exit status instead of a crash. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/**
 * Makes the process print a message and exit with CTC_EXIT_OUT_OF_MEMORY, instead of aborting, when a GLib allocation
 * fails or a std::bad_alloc is not caught. Call it once, before any thread is started.
 */
void ctc_install_out_of_memory_handlers(void);

G_END_DECLS
