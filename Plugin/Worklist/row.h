/* A study as the worklist shows it. Docs/rest.md describes its JSON. */
#pragma once

#include "Plugin/Orthanc/resources.h"
#include "Plugin/Review/summary.h"
#include "Plugin/Store/analysis_state.h"
#include "Plugin/Store/outbox_store.h"

G_BEGIN_DECLS

/** Reference-counted, and immutable once it is shared between threads. */
typedef struct {
    CtcOrthancStudy *study;
    /* While an analysis is pending, it has only the status and the error of the last attempt. If the review hides the
     * marks, it has no mark count and no diameter. */
    CtcResultSummary *summary;
    /* The accepted lesions and the undecided marks. The count is CTC_MARK_COUNT_UNKNOWN if they are hidden or
     * unreadable, and instead of 0 unless the study is Analyzed. */
    CtcFindingsSummary findings;
    bool is_settled, is_outdated;
    CtcStudyProgress progress;
    char *result_id, *digest; /* nullptr without a stored result */
    CtcReviewSummary review;
    bool has_delivery; /* the study has a signed report, and a destination is configured */
    CtcDeliveryState delivery;

    /* Precomputed for queries. */
    char *search_text; /* normalized; it starts with the patient's name, so it is also the sort key for that */
    char *date_key;    /* date, time and ID; it is unique, so it also breaks ties */
} CtcWorklistRow;

/**
 * Returns the row for @study, whose ownership it takes, with the analysis @state and @review. @setup_hash identifies
 * the current engine setup. The caller owns the reference.
 */
[[nodiscard]] CtcWorklistRow *ctc_worklist_row_new(CtcOrthancStudy *study, const CtcAnalysisState *state,
                                                   CtcReviewSummary review, const char *setup_hash);
CtcWorklistRow *ctc_worklist_row_ref(CtcWorklistRow *row);
void ctc_worklist_row_unref(CtcWorklistRow *row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcWorklistRow, ctc_worklist_row_unref)

/** Returns whether @row is a skipped study that no reader has worked on. The worklist omits those by default. */
bool ctc_worklist_row_is_routine_ct(const CtcWorklistRow *row);

/** Returns a new JSON object for @row. */
[[nodiscard]] json_t *ctc_worklist_row_to_json(const CtcWorklistRow *row);

G_END_DECLS
