/* The colon's path through the lumen, with a map from each voxel to its location along the path. */
#pragma once

#include "Engine/Centerline/chain.h"

G_BEGIN_DECLS

typedef struct CtcColonPath {
    CtcPath *path; /* from the rectum, with spheres CTC_CENTERLINE_STEP_MM apart; it may be empty */
    float open_mm; /* the length of the path within components of open bowel */
    CtcBody *body;
    GArray *corrections;      /* the CtcCenterlineCorrection elements of this scan */
    CtcMask *geodesic_labels; /* see geodesic_labels.h */
    bool starts_in_rectum, ends_in_cecum;
    bool has_ileum; /* open ileum joins the colon, at `ileum_mm` */
    CtcVec3 ileum_mm;
} CtcColonPath;

/**
 * Traces the colon in @lumen, and clears the labels of what is clearly stomach or small bowel. Returns a new
 * reference to the result, which takes ownership of @body. @corrections are those of this scan, or nullptr.
 */
[[nodiscard]] CtcColonPath *ctc_colon_path_extract(CtcLumen *lumen, CtcBody *body, const GArray *corrections);

/** Returns a new reference to @colon_path. The reference count is atomic. */
[[nodiscard]] CtcColonPath *ctc_colon_path_ref(CtcColonPath *colon_path);
void ctc_colon_path_unref(CtcColonPath *colon_path);

G_END_DECLS
