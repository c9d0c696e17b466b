/* A study's completed and pending analysis steps. The state is stored in the study's metadata and modified only
 * against its revision, so that it survives a kill and all nodes agree on it. It contains no names and no UIDs. */
#pragma once

#include "Plugin/Store/result_summary.h"

G_BEGIN_DECLS

/** Why an analysis is pending, in order of decreasing priority. */
typedef enum : uint8_t {
    CTC_CAUSE_REQUEST,
    CTC_CAUSE_ARRIVAL,
    CTC_CAUSE_BACKFILL,
} CtcCause;

typedef struct {
    bool is_reported; /* false until the lease holder first writes its progress */
    CtcStage stage;
    double fraction; /* of the whole study, from 0 to 1 */
} CtcStudyProgress;

/** The stored record of a CtcLease. Its times are Unix times in milliseconds, which JSON preserves exactly. */
typedef struct {
    char *node_name; /* nullptr if there is no lease */
    int64_t start_ms, expiry_ms;
    CtcStudyProgress progress;
} CtcLeaseRecord;

/** Owns all that it points to. Every pointer may be nullptr. */
typedef struct {
    int64_t serial; /* the number of writes; 0 if the plugin has stored nothing for the study */

    bool is_pending;   /* an analysis is required */
    CtcCause cause;    /* valid if is_pending; otherwise use ctc_analysis_state_get_cause() */
    int request_count; /* of explicit requests, so that one made during an analysis is not lost */
    CtcLeaseRecord lease;

    /* The failed attempts of the pending analysis. */
    int attempt_count;
    char *error_message;
    double retry_time;

    /* See Analysis/pause.h. */
    int64_t refused_bytes; /* the size of the files that the archive could not store; 0 once a step has succeeded */
    int recovery_count;    /* of consecutive analyses that were repeated because the scratch disk had failed */
    double recovery_time;  /* before which neither a refused step nor such an analysis is repeated */

    /* Both are reset when the study settles. */
    int run_count;             /* of analyses; a slow sender causes many */
    bool was_early_run_wasted; /* an analysis that started within the debounce interval was canceled */

    /* The stored result. */
    char *fingerprint, *stamp; /* of its images; see CtcStudyInputs */
    char *setup_hash;          /* of the engine version, model and threshold that produced it */
    char *corrections_hash;    /* of the centerline corrections that it follows; nullptr if there were none */
    char *digest;              /* equal for equal findings on the same instances */
    char *result_id;
    CtcResultSummary *summary;
    bool is_backfilled; /* a backfill has produced it */

    /* The Colon CAD SR. */
    bool is_report_due;        /* it has not yet been updated to the stored result */
    bool was_report_requested; /* since its last update */
    bool have_images_changed;  /* since its last update */
    bool is_report_suppressed; /* the study was backfilled without an SR */
    char *reported_digest;     /* of the result that an SR was last stored for, even if that SR has been deleted */
} CtcAnalysisState;

/** Returns the state of a study for which nothing is stored. The caller owns it. */
[[nodiscard]] CtcAnalysisState *ctc_analysis_state_new(void);
void ctc_analysis_state_free(CtcAnalysisState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcAnalysisState, ctc_analysis_state_free)

/** Returns whether @state has ever been stored. */
bool ctc_analysis_state_is_stored(const CtcAnalysisState *state);

/** Returns whether neither an analysis nor an update of the SR remains to be done for @state. */
bool ctc_analysis_state_is_settled(const CtcAnalysisState *state);

/** Returns whether the pending analysis of @state, or otherwise its stored result, belongs to a backfill. */
bool ctc_analysis_state_is_backfill(const CtcAnalysisState *state);

/** Returns whether the last analysis of @state failed because of the scratch disk, and no other is pending. */
bool ctc_analysis_state_awaits_scratch(const CtcAnalysisState *state);

/** Returns whether the stored result of @state comes from a setup other than @current_setup_hash. */
bool ctc_analysis_state_is_outdated(const CtcAnalysisState *state, const char *current_setup_hash);

/** Returns the cause of the pending analysis of @state, or CTC_CAUSE_ARRIVAL if none is pending. */
CtcCause ctc_analysis_state_get_cause(const CtcAnalysisState *state);

/** Returns Queued or Running if @state is pending, otherwise the status of its stored result, or NotAnalyzed. */
CtcStatus ctc_analysis_state_get_status(const CtcAnalysisState *state);

/** Marks @state as pending for @cause, unless it is already pending for a cause of higher priority. */
void ctc_analysis_state_set_pending(CtcAnalysisState *state, CtcCause cause);

/** Marks @state as not pending, and resets its failed attempts. */
void ctc_analysis_state_clear_pending(CtcAnalysisState *state);

/**
 * Marks @state as pending for @cause. CTC_CAUSE_REQUEST also resets the failed attempts. @with_report enables the SR;
 * false suppresses it, unless unfinished work on the study already requires one.
 */
void ctc_analysis_state_request_analysis(CtcAnalysisState *state, CtcCause cause, bool with_report);

/** Frees the members of @record, which then represents no lease. */
void ctc_lease_record_clear(CtcLeaseRecord *record);

G_END_DECLS
