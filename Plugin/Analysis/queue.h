/* The studies that this node's workers must reconcile. The queue only schedules: each study's stored state determines
 * the work. All times are Unix times in seconds. */
#pragma once

#include "Plugin/Store/analysis_state.h"

typedef struct {
    char study_id[sizeof "01234567-01234567-01234567-01234567-01234567"];
    CtcCause cause;
} CtcQueueJob;

/** Each may be called only while no other thread runs. */
void ctc_queue_init(void);
void ctc_queue_clear(void);

/** Schedules @study_id with the priority of @cause: at once, or after its current job. Does not call Orthanc. */
void ctc_queue_add_study(const char *study_id, CtcCause cause);

/** Schedules @study_id unless its @state is settled and needs no recovery. */
void ctc_queue_add_if_unsettled(const char *study_id, const CtcAnalysisState *state);

/**
 * Waits for the due study of highest priority and stores it in @job. No other thread receives that study until
 * ctc_queue_finish_job(). If @is_backfill_only, it also waits until that study, and every job in progress, is part of a
 * backfill. Returns false at shutdown, after ctc_queue_wake_workers().
 */
[[nodiscard]] bool ctc_queue_take_job(CtcQueueJob *job, bool is_backfill_only);

/** Returns whether a study is due whose cause has priority over that of @study_id, whose job the caller holds. */
bool ctc_queue_is_preempted(const char *study_id);

/** Ends @job. Its study is due again at @next_time, or never if that is INFINITY. */
void ctc_queue_finish_job(const CtcQueueJob *job, double next_time);

/** Records that the study of @job is paused for @reason, or not if that is nullptr. Returns whether the pause is new.
 */
bool ctc_queue_set_pause_reason(const CtcQueueJob *job, const char *reason);

/**
 * Returns the number of paused studies, or only of those in a backfill if @is_backfill_only. Unless @reason is nullptr,
 * it receives the reason of one of them, if there is any, which the caller frees.
 */
int ctc_queue_count_paused(bool is_backfill_only, char **reason);

/** Wakes all waiting workers, so that they notice the shutdown. */
void ctc_queue_wake_workers(void);

/** Makes a worker that holds a job wait until @deadline. Returns false early if another study is due, or at shutdown.
 */
[[nodiscard]] bool ctc_queue_wait_while_idle(double deadline);

/** Flags that @study_id has received an instance. For Orthanc's change callback. */
void ctc_queue_flag_arrival(const char *study_id);

/** Returns and clears the arrival flag of @study_id, whose job the calling worker holds. */
[[nodiscard]] bool ctc_queue_take_arrival_flag(const char *study_id);
