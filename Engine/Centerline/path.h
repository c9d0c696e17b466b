/* A path through the bowel, as a sequence of inscribed spheres. */
#pragma once

#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

/** The arc length between consecutive points of a centerline. */
constexpr float CTC_CENTERLINE_STEP_MM = 2.0f;

/** An array of CtcSphere. */
typedef GArray CtcPath;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcPath, g_array_unref)

/** Returns a new, empty path; release it with g_array_unref(). */
[[nodiscard]] CtcPath *ctc_path_new(void);

/** Appends @sphere to @path. */
void ctc_path_append_sphere(CtcPath *path, CtcSphere sphere);

/** Returns sphere @i of @path. */
static inline CtcSphere ctc_path_get_sphere(const CtcPath *path, int i)
{
    return ((const CtcSphere *)(const void *)path->data)[i];
}

/** Returns sphere @i of @path, counted backward from the last if @from_last. @i is clamped to the opposite end. */
static inline CtcSphere ctc_path_get_sphere_from_end(const CtcPath *path, bool from_last, int i)
{
    int last = (int)path->len - 1;
    return ctc_path_get_sphere(path, from_last ? MAX(last - i, 0) : MIN(i, last));
}

/** Returns the maximum radius from index @from (inclusive) to @to (exclusive). Both are clamped to @path. */
float ctc_path_get_max_radius_mm(const CtcPath *path, int from, int to);

/** Returns a new path along @path, which must not be empty, with its spheres @step_mm apart. */
[[nodiscard]] CtcPath *ctc_path_resample(const CtcPath *path, float step_mm);

/** Returns a new path: @path with its centers Gaussian-filtered over @sigma spheres. Both end points are fixed. */
[[nodiscard]] CtcPath *ctc_path_smooth(const CtcPath *path, float sigma);

G_END_DECLS
