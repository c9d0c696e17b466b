/* Vectorization and allocation support for loops over many voxels. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Compiles a function once for each vector instruction set; the loader selects the best that the CPU supports. An
 * OpenMP region inside such a function is not cloned, so put the region in its caller. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define CTC_VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define CTC_VECTORIZED
#endif

/**
 * Returns zeroed memory for @count voxels of @voxel_size bytes; free it with g_free(). Large blocks use huge pages,
 * because the page faults of small pages cost more than most filters.
 */
[[nodiscard]] void *ctc_allocate_voxels(size_t count, size_t voxel_size);

/** Returns a new array with the elements, of @element_size bytes, of the @count @parts in order. Frees each part. */
[[nodiscard]] GArray *ctc_concatenate_arrays(GArray **parts, int count, guint element_size);

G_END_DECLS
