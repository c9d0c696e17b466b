/* A lesion in one series, either accepted by a reader or only marked by the engine. */
#pragma once

#include "Engine/Dicom/stack.h"
#include "Engine/Dicom/uid.h"
#include "Engine/Review/signed_report.h"

G_BEGIN_DECLS

/** Owns view_path and key_images, and borrows the rest. In a GArray, the locations of one lesion are adjacent. */
typedef struct {
    const CtcReportedLesion *lesion;
    const CtcReportedObservation *reported; /* one of lesion->observations */
    const CtcStack *stack;
    CtcVec3 center_mm;
    char *view_path;       /* as in CtcKeyImageSubject */
    GPtrArray *key_images; /* CtcImage; nullptr until they are rendered, and if the slices cannot be read */
} CtcReportedLocation;

/** Returns a new, empty GArray that owns CtcReportedLocation elements. */
[[nodiscard]] GArray *ctc_reported_locations_new(void);

/** Returns the location of @reported, an observation of @lesion, in @stack. */
CtcReportedLocation ctc_make_reported_location(const CtcReportedLesion *lesion, const CtcReportedObservation *reported,
                                               const CtcStack *stack);

/** Returns the element @index of @locations, a GArray of CtcReportedLocation, which owns it. */
static inline const CtcReportedLocation *ctc_reported_locations_get_element(const GArray *locations, guint index)
{
    return &g_array_index(locations, CtcReportedLocation, index);
}

/** Returns the diameter measured at @location, or the lesion's diameter if the reader has corrected that. */
double ctc_reported_location_get_diameter_mm(const CtcReportedLocation *location);

/** Returns a label for @location in ASCII, such as "Lesion 1, Prone". The caller frees it. */
[[nodiscard]] char *ctc_reported_location_format_label(const CtcReportedLocation *location);

/**
 * Returns a tracking UID for the lesion of @location that is the same in each report, or a random one if the lesion has
 * no uid. Each @variant gives another UID.
 */
CtcUid ctc_reported_location_derive_tracking_uid(const CtcReportedLocation *location, const char *variant);

G_END_DECLS
