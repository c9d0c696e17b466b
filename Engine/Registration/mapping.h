/* Registration of the centerlines of two series of one study. */
#pragma once

#include "Engine/Anatomy/anatomy.h"

G_BEGIN_DECLS

typedef struct {
    const CtcAnatomy *first, *second;
    int count;
    float *second_mm; /* arc lengths along `second`, for `count` equal steps along `first` */
} CtcMapping;

/**
 * Returns a new mapping from the centerline of @first to that of @second, which must both outlive it. Returns
 * nullptr if either has no centerline.
 */
[[nodiscard]] CtcMapping *ctc_mapping_new(const CtcAnatomy *first, const CtcAnatomy *second);
void ctc_mapping_free(CtcMapping *mapping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcMapping, ctc_mapping_free)

/** Returns the arc length along the second centerline of @mapping for @first_mm along the first. It is monotonic. */
float ctc_mapping_map_distance(const CtcMapping *mapping, float first_mm);

G_END_DECLS
