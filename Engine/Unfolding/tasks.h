/* The unfolding runs as OpenMP tasks in one parallel region. Thus a step without a parallel
 * loop overlaps with other steps, and not with idle threads. */
#pragma once

#include <glib.h>

#define CTC_PRAGMA(text) _Pragma(#text)
/* Divides the following loop over @count nodes, vertices or triangles among tasks, and waits for them. Each task has a
 * copy of the local variables. */
#define CTC_TASK_LOOP(count)                                                                                           \
    CTC_PRAGMA(omp taskloop grainsize(CTC_MIN_PARALLEL_COUNT) if ((count) >= 2 * CTC_MIN_PARALLEL_COUNT))

/* A loop over fewer nodes, vertices or triangles is shorter than the time to wake a thread. */
constexpr guint CTC_MIN_PARALLEL_COUNT = 16384;
