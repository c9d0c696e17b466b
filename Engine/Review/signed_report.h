/* The content of a report, frozen at signing. The text, the PDF and the SR are all rendered from it. */
#pragma once

#include "Engine/Review/annotation.h"
#include "Engine/Review/lesion_qualifiers.h"
#include "Engine/Review/observation.h"
#include "Engine/Review/signature.h"
#include "Engine/Review/translation.h"

G_BEGIN_DECLS

#define CTC_REPORT_TITLE CTC_MESSAGE("CT colonography report")

typedef struct {
    char *key; /* the untranslated title */
    char *title, *text;
} CtcReportSection;

typedef struct {
    CtcObservation *observation; /* a report that was written by hand may set only series_uid and center_mm */
    char *text;                  /* the caption, such as "Prone"; may be "" */
    int scan_number;             /* selects among the scans with one series UID, from 1; 0 if not given */
} CtcReportedObservation;

typedef struct {
    char *uid;  /* of the CtcLesion; nullptr in a report of version 0.1.0, or one that was written by hand */
    char *name; /* such as "Lesion 1" */
    char *text; /* the description in sentences; may be "" */
    double diameter_mm;
    bool has_morphology;
    CtcMorphology morphology;
    CtcSegment segment;
    double segment_fraction; /* from 0 at the anal end of the segment to 1 at its other end; NAN if unknown */
    CtcLesionQualifiers qualifiers;
    GPtrArray *observations; /* CtcReportedObservation */
} CtcReportedLesion;

/** Owns all that it points to. */
typedef struct {
    char *signer;
    char *time;           /* ISO 8601; g_date_time_new_from_iso8601() accepts it without a default time zone */
    CtcCategory category; /* never CTC_CATEGORY_NONE */
    GPtrArray *sections;  /* CtcReportSection */
    GPtrArray *lesions;   /* CtcReportedLesion */
    GPtrArray *snapshots; /* CtcAnnotation */
    /* The signature of the report that this one amends, or nullptr. In a report that was written by hand, only its
     * series_uid and sop_instance_uid are set. */
    CtcSignature *replaced;
} CtcSignedReport;

/** Returns a new, empty array that owns CtcReportSection elements. */
[[nodiscard]] GPtrArray *ctc_report_sections_new(void);

/** Appends a section with copies of @key, @title and @text to @sections. */
void ctc_report_sections_append_text(GPtrArray *sections, const char *key, const char *title, const char *text);

/** Returns the first of @sections with @key, or nullptr. */
const CtcReportSection *ctc_report_sections_find_key(const GPtrArray *sections, const char *key);

/** Returns a deep copy of @sections, which the caller owns. */
[[nodiscard]] GPtrArray *ctc_report_sections_copy(const GPtrArray *sections);

/** Returns a new lesion with copies of @name and @text, and with @diameter_mm, an unknown segment and no observation.
 */
[[nodiscard]] CtcReportedLesion *ctc_reported_lesion_new(const char *name, const char *text, double diameter_mm);
void ctc_reported_lesion_free(CtcReportedLesion *lesion);

/** Returns the number at the end of the name of @lesion, or 0 if there is none. */
int ctc_reported_lesion_get_number(const CtcReportedLesion *lesion);

/** Appends @observation, which it takes, and a copy of @text to @lesion. Returns the element, which @lesion owns. */
CtcReportedObservation *ctc_reported_lesion_add_observation(CtcReportedLesion *lesion, CtcObservation *observation,
                                                            const char *text);

/** Returns a new report with copies of @signer and @time, with @category, and without sections or lesions. */
[[nodiscard]] CtcSignedReport *ctc_signed_report_new(const char *signer, const char *time, CtcCategory category);

/** Returns whether @report, which may be nullptr, has a lesion with @uid. */
bool ctc_signed_report_has_lesion(const CtcSignedReport *report, const char *uid);

/** Returns a deep copy of @report, which the caller frees, or nullptr if @report is nullptr. */
[[nodiscard]] CtcSignedReport *ctc_signed_report_copy(const CtcSignedReport *report);
void ctc_signed_report_free(CtcSignedReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcSignedReport, ctc_signed_report_free)

G_END_DECLS
