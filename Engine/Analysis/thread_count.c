#include "Engine/Analysis/thread_count.h"

#include <omp.h>

#include "Engine/Base/resource_limits.h"

void ctc_set_thread_count(int thread_count)
{
    if (thread_count > 0)
        omp_set_num_threads(thread_count);
    else if (g_getenv("OMP_NUM_THREADS") == nullptr)
        omp_set_num_threads(ctc_get_resource_limits().cpu_count);
}
