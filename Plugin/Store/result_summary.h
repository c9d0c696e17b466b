/* The summary of a result that the worklist and the plain metadata show. */
#pragma once

#include "Engine/Model/study_result.h"

G_BEGIN_DECLS

/** The mark_count of a summary in which no series was analyzed. */
constexpr int CTC_MARK_COUNT_UNKNOWN = -1;

typedef struct {
    CtcStatus status;           /* Failed if any series failed, otherwise Analyzed if any was, otherwise Skipped */
    char *reason;               /* of the first series with that status; may be nullptr */
    int mark_count;             /* a lesion that is marked in several series counts once */
    double largest_diameter_mm; /* NAN without marks */
    GArray *warnings;           /* CtcWarning, without duplicates */
} CtcResultSummary;

/** Returns a summary with @status, a copy of @reason, which may be nullptr, and no marks. The caller owns it. */
[[nodiscard]] CtcResultSummary *ctc_result_summary_new(CtcStatus status, const char *reason);
void ctc_result_summary_free(CtcResultSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcResultSummary, ctc_result_summary_free)

/** Summarizes the series of @result with the UID @series_uid, or all if it is nullptr. The caller owns the result. */
[[nodiscard]] CtcResultSummary *ctc_summarize_result(const CtcStudyResult *result, const char *series_uid);

/** Returns a new JSON object {Status, Reason, Marks, LargestDiameterMm, Warnings} for @summary. */
[[nodiscard]] json_t *ctc_result_summary_to_json(const CtcResultSummary *summary);

/** Decodes the object member @key of @reader, which receives any error. The caller owns the result. */
[[nodiscard]] CtcResultSummary *ctc_result_summary_read_json(const CtcJsonReader *reader, const char *key);

G_END_DECLS
