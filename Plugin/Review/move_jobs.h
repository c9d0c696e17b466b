/* Orthanc's /modify, /merge and /split jobs. They copy one instance at a time, so until a job ends, its target study
 * has only some of its series. */
#pragma once

#include "Plugin/Orthanc/resources.h"

/** Returns whether a /merge or /split job is running. It does not access the database. */
bool ctc_is_any_merge_or_split_running(void);

/** Returns whether a /merge or /split job is storing instances in the study @study_id. */
bool ctc_is_merge_or_split_target(const char *study_id);

/** Records in the study @study_id, for all nodes, the running jobs of this node that may be storing its instances. */
[[nodiscard]] bool ctc_record_move_jobs(const char *study_id, GError **error);

/**
 * Returns whether a job that is recorded in @study_id may not have ended. Otherwise it empties the record, and that
 * change makes each node refresh the study.
 */
bool ctc_has_unfinished_move(const char *study_id);

/** Calls ctc_has_unfinished_move() for each study for which it last returned true. Call it periodically. */
void ctc_poll_unfinished_moves(void);

/** Frees the list of the studies that ctc_poll_unfinished_moves() checks. */
void ctc_clear_unfinished_moves(void);
