/* The result of the colonoscopy that followed a signed report. No signature covers it. */
#pragma once

#include "Engine/Labels/histology.h"
#include "Engine/Model/series_result.h"

G_BEGIN_DECLS

typedef struct {
    char *lesion_uid;   /* of a signed lesion; nullptr for a lesion that the report missed */
    bool is_found;      /* always true for a missed lesion */
    double diameter_mm; /* as the endoscopist or the pathologist gives it; NAN if it is unknown */
    CtcHistology histology;
    CtcSegment segment; /* CTC_SEGMENT_UNKNOWN unless the lesion was missed */
} CtcColonoscopyFinding;

/** Owns all that it points to. */
typedef struct {
    char *date;       /* DICOM DA */
    GArray *findings; /* CtcColonoscopyFinding */
} CtcColonoscopy;

/** Returns a new colonoscopy without findings, with a copy of @date. */
[[nodiscard]] CtcColonoscopy *ctc_colonoscopy_new(const char *date);

/** Returns a deep copy of @colonoscopy, which the caller frees, or nullptr if @colonoscopy is nullptr. */
[[nodiscard]] CtcColonoscopy *ctc_colonoscopy_copy(const CtcColonoscopy *colonoscopy);
void ctc_colonoscopy_free(CtcColonoscopy *colonoscopy);

/** Appends a deep copy of @finding to @colonoscopy. */
void ctc_colonoscopy_add_finding(CtcColonoscopy *colonoscopy, CtcColonoscopyFinding finding);

/** Returns the finding of @colonoscopy, which owns it, for @lesion_uid, or nullptr. Either may be nullptr. */
const CtcColonoscopyFinding *ctc_colonoscopy_find_lesion(const CtcColonoscopy *colonoscopy, const char *lesion_uid);

/** Returns whether @a and @b, each of which may be nullptr, have the same date and findings. */
bool ctc_colonoscopy_is_equal(const CtcColonoscopy *a, const CtcColonoscopy *b);

/**
 * Adds to *@colonoscopy, which it creates if that is nullptr, the results of @other for further lesions, and its missed
 * lesions that differ. @other may be nullptr.
 */
void ctc_colonoscopy_merge_findings(CtcColonoscopy **colonoscopy, const CtcColonoscopy *other);

G_END_DECLS
