/* The number of OpenMP threads that the engine uses. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/**
 * Sets the number of threads for later calls to @thread_count; results do not depend on it. 0 selects OMP_NUM_THREADS
 * if that is set, and otherwise the number of CPUs that the host or the container allows.
 */
void ctc_set_thread_count(int thread_count);

G_END_DECLS
