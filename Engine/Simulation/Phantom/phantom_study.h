/* Writes the phantom as a DICOM study, with its ground truth. */
#pragma once

#include "Engine/Simulation/Phantom/phantom.h"

G_BEGIN_DECLS

typedef struct {
    CtcPhantomOptions phantom;
    const CtcPosition *positions; /* distinct positions, one for each series */
    int position_count;
    bool feet_first;
    const char *patient_name, *patient_id, *study_date; /* nullptr: "Phantom^Colon", "PHANTOM-" and the seed, today */
    const char *study_uid;                              /* nullptr: a new one */
} CtcPhantomStudy;

/**
 * Writes @study into @directory, which must be new or empty: truth.json, labels.csv, and one subdirectory for each
 * position, named after it in lower case. Returns false and sets @error on failure.
 */
[[nodiscard]] bool ctc_phantom_study_write(const CtcPhantomStudy *study, const char *directory, GError **error);

G_END_DECLS
