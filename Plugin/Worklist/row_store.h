/* The rows of the worklist by study ID. An archive holds far more routine CT than colonography, so of older routine
 * studies only the search text is retained. It is not thread-safe, and does not call Orthanc. */
#pragma once

#include "Plugin/Worklist/query.h"

G_BEGIN_DECLS

/** Where a new or changed row goes in the order of recency. */
typedef enum : uint8_t {
    CTC_INDEX_NEWEST,
    CTC_INDEX_OLDEST,
    CTC_INDEX_SEARCH_RESULT, /* a routine row that displaces only earlier search results */
} CtcIndexEnd;

typedef struct CtcRowStore CtcRowStore;

/** Returns a new store for @max_routine_count routine rows, and as many search results. */
[[nodiscard]] CtcRowStore *ctc_row_store_new(guint max_routine_count);
void ctc_row_store_free(CtcRowStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcRowStore, ctc_row_store_free)

/** Adds a reference to @row at @end, in place of its study's previous row, unless the two are equal. */
void ctc_row_store_insert_row(CtcRowStore *store, CtcWorklistRow *row, CtcIndexEnd end);

/** Removes the row or the search text of @study_id. */
void ctc_row_store_remove_study(CtcRowStore *store, const char *study_id);

/** Returns a counter that increases whenever a row is added, replaced or removed. */
unsigned ctc_row_store_get_generation(const CtcRowStore *store);

/** Returns the number of rows with @status. */
int ctc_row_store_count_rows(const CtcRowStore *store, CtcStatus status);

/** Returns the IDs of at most @max_count studies other than routine CT, newest first. The caller owns the array. */
[[nodiscard]] GPtrArray *ctc_row_store_list_recent_ids(const CtcRowStore *store, size_t max_count);

/**
 * Returns the IDs of the evicted studies that match the search terms of @query, if it has any. With the matching
 * earlier search results, which become the newest, they are at most @max_count. The caller owns the array.
 */
[[nodiscard]] GPtrArray *ctc_row_store_search_evicted(CtcRowStore *store, const CtcQuery *query, guint max_count);

/** Returns the rows that match @query, in no order. The caller owns the array, and @store the rows. */
[[nodiscard]] GPtrArray *ctc_row_store_select_rows(const CtcRowStore *store, const CtcQuery *query);

G_END_DECLS
