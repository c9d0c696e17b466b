/* The worklist's rows, in memory. It is a cache: every start rebuilds it from the studies' metadata. */
#pragma once

#include "Plugin/Worklist/row_store.h"

/** Creates the empty index and registers its metrics. Call it while the plugin initializes. */
void ctc_index_init(void);

/** Frees the index. Call it when no other thread runs. */
void ctc_index_clear(void);

/** Sets and returns whether every study has been read since the start. */
void ctc_index_set_loaded(void);
bool ctc_index_is_loaded(void);

/** Returns a counter that increases whenever a row is added, replaced or removed. */
unsigned ctc_index_get_generation(void);

/** Rebuilds the row of @study_id with ctc_worklist_sync_study(), and moves it to @end if it is new or has changed. */
void ctc_index_refresh_study(const char *study_id, CtcIndexEnd end);

/** As ctc_index_refresh_study() with CTC_INDEX_NEWEST, but cheap if the study is as it was at the last call. */
void ctc_index_refresh_if_changed(const char *study_id);

/** As ctc_index_refresh_study(). Returns the study's state, which the caller owns, or nullptr if it is unreadable. */
[[nodiscard]] CtcAnalysisState *ctc_index_load_study(const char *study_id, CtcIndexEnd end);

/** Removes the row of @study_id, if there is one. Does not call Orthanc. */
void ctc_index_remove_study(const char *study_id);

/** Returns the IDs of at most @max_count studies other than routine CT, last changed first. The caller owns the array.
 */
[[nodiscard]] GPtrArray *ctc_index_list_recent_ids(size_t max_count);

/** Returns the number of rows with @status. */
int ctc_index_count_rows(CtcStatus status);

/** Reads the rows of older routine studies that match the search of @query from Orthanc, up to a limit. */
void ctc_index_load_search_results(const CtcQuery *query);

/**
 * Returns the CtcWorklistRow on the page of @query, in an array that the caller owns. @total_count receives the number
 * of matching rows on all pages.
 */
[[nodiscard]] GPtrArray *ctc_index_select_rows(const CtcQuery *query, size_t *total_count);
