/* Searching, filtering and sorting the worklist. */
#pragma once

#include "Plugin/Http/request.h"
#include "Plugin/Worklist/row.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_FILTER_ANY,
    CTC_FILTER_TRUE,
    CTC_FILTER_FALSE,
} CtcBooleanFilter;

/** A set of enum values. */
typedef struct {
    bool is_set;   /* false if the query has no such parameter */
    unsigned mask; /* bit N is set if the value N matches */
} CtcEnumFilter;

typedef enum : uint8_t {
    CTC_SORT_STUDY_DATE,
    CTC_SORT_PATIENT_NAME,
    CTC_SORT_PATIENT_ID,
    CTC_SORT_STATUS,
    CTC_SORT_MARK_COUNT,
    CTC_SORT_FINDING_COUNT,
    CTC_SORT_WARNING_COUNT,
    CTC_SORT_LARGEST_DIAMETER,
    CTC_SORT_LARGEST_FINDING,
    CTC_SORT_REVIEW_STATE,
} CtcSortColumn;

typedef struct {
    GStrv search_terms; /* normalized; an empty array if the search is blank */
    CtcEnumFilter statuses, review_states;
    const char *patient_id, *min_date, *max_date; /* nullptr for any */
    CtcBooleanFilter has_marks, has_findings, has_warnings, is_outdated;
    GHashTable *visible_ids; /* the set of the studies that the user may see; nullptr for all */
    CtcSortColumn sort_column;
    bool is_descending;
    gint64 offset, limit;
} CtcQuery;

/** Parses the parameters of @request into @query, which borrows from it. Clear @query even after a failure. */
[[nodiscard]] bool ctc_query_parse_request(CtcQuery *query, const CtcRequest *request, GError **error);
void ctc_query_clear(CtcQuery *query);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcQuery, ctc_query_clear)

/** Returns whether the normalized @search_text contains each search term of @query. */
bool ctc_query_matches_text(const CtcQuery *query, const char *search_text);

/** Returns whether @row passes the search and all filters of @query. */
bool ctc_query_matches_row(const CtcQuery *query, const CtcWorklistRow *row);

/**
 * Sorts @rows, an array of borrowed CtcWorklistRow, and truncates it after the page of @query.
 * Of two equal rows, the newer study comes first.
 */
void ctc_query_sort_rows(const CtcQuery *query, GPtrArray *rows);

G_END_DECLS
