/* Matches lesions between two series of one study. */
#pragma once

#include "Engine/Registration/mapping.h"

G_BEGIN_DECLS

typedef struct {
    CtcVec3 center_mm;
    float diameter_mm, mean_hu, score;
} CtcMatchInput;

/**
 * Matches the @first_count lesions in @first one to one with the @second_count lesions in @second, by location, size
 * and attenuation; high scores take priority. Sets @match_indices[i] to the index in @second of the match of
 * @first[i], or to -1. Nothing is matched if @mapping is nullptr.
 */
void ctc_mapping_match_lesions(const CtcMapping *mapping, const CtcMatchInput *first, int first_count,
                               const CtcMatchInput *second, int second_count, int *match_indices);

G_END_DECLS
