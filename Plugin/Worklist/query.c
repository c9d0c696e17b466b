#include "Plugin/Worklist/query.h"

#include <math.h>
#include <string.h>

#include "Engine/Base/dicom_format.h"
#include "Plugin/Http/access.h"
#include "Plugin/Worklist/search_text.h"

constexpr gint64 DEFAULT_LIMIT = 50;
constexpr gint64 MAX_LIMIT = 1000;
constexpr size_t MAX_SEARCH_BYTES = 500;

static const char *const SORT_COLUMN_NAME_LIST[] = {
    [CTC_SORT_STUDY_DATE] = "StudyDate",
    [CTC_SORT_PATIENT_NAME] = "PatientName",
    [CTC_SORT_PATIENT_ID] = "PatientID",
    [CTC_SORT_STATUS] = "Status",
    [CTC_SORT_MARK_COUNT] = "Marks",
    [CTC_SORT_FINDING_COUNT] = "Findings",
    [CTC_SORT_WARNING_COUNT] = "Warnings",
    [CTC_SORT_LARGEST_DIAMETER] = "LargestDiameterMm",
    [CTC_SORT_LARGEST_FINDING] = "LargestFindingMm",
    [CTC_SORT_REVIEW_STATE] = "Review",
};
static const CtcNameTable SORT_COLUMN_NAMES = CTC_NAME_TABLE(SORT_COLUMN_NAME_LIST);

static const char *const BOOLEAN_NAME_LIST[] = {"true", "false"};
static const CtcNameTable BOOLEAN_NAMES = CTC_NAME_TABLE(BOOLEAN_NAME_LIST);

/* Returns the value of text in table. If that is below min_value or absent, sets error and returns -1. */
static int parse_choice(const char *parameter, const char *text, const CtcNameTable *table, int min_value,
                        GError **error)
{
    int value = ctc_name_table_find_value(table, text);
    if (value >= min_value)
        return value;
    g_autoptr(GString) choices = g_string_new("");
    for (int i = min_value; i < table->count; i++)
        g_string_append_printf(choices, "%s%s", i > min_value ? ", " : "", ctc_name_table_get_name(table, i));
    ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST, "\"%s\" must be one of: %s", parameter, choices->str);
    return -1;
}

static bool parse_boolean_filter(const CtcRequest *request, const char *parameter, CtcBooleanFilter *filter,
                                 GError **error)
{
    const char *text = ctc_request_get_parameter(request, parameter);
    *filter = text == nullptr ? CTC_FILTER_ANY : g_str_equal(text, "true") ? CTC_FILTER_TRUE : CTC_FILTER_FALSE;
    return text == nullptr || parse_choice(parameter, text, &BOOLEAN_NAMES, 0, error) >= 0;
}

/* Parses a comma-separated list of the names in table from min_value on. Returns false if any name is invalid; filter
 * then still holds all valid ones. */
static bool parse_enum_filter(const CtcRequest *request, const char *parameter, const CtcNameTable *table,
                              int min_value, CtcEnumFilter *filter, GError **error)
{
    const char *text = ctc_request_get_parameter(request, parameter);
    filter->is_set = text != nullptr;
    g_auto(GStrv) names = g_strsplit(text != nullptr ? text : "", ",", -1);
    bool is_valid = true;
    for (char **name = names; *name != nullptr; name++) {
        int value = parse_choice(parameter, *name, table, min_value, is_valid ? error : nullptr);
        if (value >= 0)
            filter->mask |= 1U << value;
        else
            is_valid = false;
    }
    return is_valid;
}

static bool parse_date(const CtcRequest *request, const char *parameter, const char **date, GError **error)
{
    *date = ctc_request_get_parameter(request, parameter);
    return *date == nullptr || ctc_is_dicom_date(*date) ||
           ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST, "\"%s\" must be a date written YYYYMMDD", parameter);
}

static bool parse_search(const CtcRequest *request, CtcQuery *query, GError **error)
{
    const char *text = ctc_request_get_parameter(request, "search");
    if (text != nullptr && strlen(text) > MAX_SEARCH_BYTES)
        return ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST, "\"search\" is longer than %zu bytes", MAX_SEARCH_BYTES);
    g_autofree char *normalized = ctc_normalize_search_text(text != nullptr ? text : "");
    query->search_terms = g_strsplit(g_strstrip(normalized), " ", -1);
    return true;
}

static bool parse_sort_order(const CtcRequest *request, CtcQuery *query, GError **error)
{
    const char *text = ctc_request_get_parameter(request, "sort");
    if (text == nullptr)
        return true;
    query->is_descending = *text == '-';
    int column = parse_choice("sort", query->is_descending ? text + 1 : text, &SORT_COLUMN_NAMES, 0, error);
    if (column >= 0)
        query->sort_column = column;
    return column >= 0;
}

bool ctc_query_parse_request(CtcQuery *query, const CtcRequest *request, GError **error)
{
    *query = (CtcQuery){
        .patient_id = ctc_request_get_parameter(request, "patient"),
        .sort_column = CTC_SORT_STUDY_DATE,
        .is_descending = true,
        .limit = DEFAULT_LIMIT,
    };
    /* An unknown review state is not an error: it matches no row. */
    parse_enum_filter(request, "review", &CTC_REVIEW_STATE_NAMES, 0, &query->review_states, nullptr);
    /* No row has the status NotAnalyzed, which precedes Queued. */
    return parse_search(request, query, error) &&
           parse_enum_filter(request, "status", &CTC_STATUS_NAMES, CTC_STATUS_QUEUED, &query->statuses, error) &&
           parse_sort_order(request, query, error) &&
           parse_boolean_filter(request, "marked", &query->has_marks, error) &&
           parse_boolean_filter(request, "findings", &query->has_findings, error) &&
           parse_boolean_filter(request, "warnings", &query->has_warnings, error) &&
           parse_boolean_filter(request, "outdated", &query->is_outdated, error) &&
           parse_date(request, "from", &query->min_date, error) && parse_date(request, "to", &query->max_date, error) &&
           ctc_request_parse_integer(request, "offset", 0, G_MAXINT, &query->offset, error) &&
           ctc_request_parse_integer(request, "limit", 1, MAX_LIMIT, &query->limit, error) &&
           ctc_request_list_visible_studies(request, &query->visible_ids, error);
}

void ctc_query_clear(CtcQuery *query)
{
    g_strfreev(query->search_terms);
    g_clear_pointer(&query->visible_ids, g_hash_table_unref);
}

static bool matches_boolean(CtcBooleanFilter filter, bool value)
{
    return filter == CTC_FILTER_ANY || (filter == CTC_FILTER_TRUE) == value;
}

/* An unknown count matches neither true nor false, and so does 0 if a series has failed. */
static bool matches_count(CtcBooleanFilter filter, int count, CtcStatus status)
{
    bool is_known = count > 0 || (count == 0 && status == CTC_STATUS_ANALYZED);
    return is_known ? matches_boolean(filter, count > 0) : filter == CTC_FILTER_ANY;
}

static bool matches_enum(CtcEnumFilter filter, unsigned value)
{
    return !filter.is_set || (filter.mask & (1U << value)) != 0;
}

static bool matches_study_tags(const CtcQuery *query, const CtcOrthancStudy *study)
{
    return (query->patient_id == nullptr || g_str_equal(study->patient_id, query->patient_id)) &&
           (query->min_date == nullptr || strcmp(study->date, query->min_date) >= 0) &&
           (query->max_date == nullptr || (*study->date != '\0' && strcmp(study->date, query->max_date) <= 0));
}

bool ctc_query_matches_text(const CtcQuery *query, const char *search_text)
{
    for (char **term = query->search_terms; *term != nullptr; term++)
        if (strstr(search_text, *term) == nullptr)
            return false;
    return true;
}

bool ctc_query_matches_row(const CtcQuery *query, const CtcWorklistRow *row)
{
    if (!ctc_query_matches_text(query, row->search_text) ||
        (query->visible_ids != nullptr && !g_hash_table_contains(query->visible_ids, row->study->id)))
        return false;
    const CtcResultSummary *summary = row->summary;
    bool is_search = query->search_terms[0] != nullptr;
    if (!query->statuses.is_set && !is_search && ctc_worklist_row_is_routine_ct(row))
        return false;
    return matches_enum(query->statuses, summary->status) && matches_enum(query->review_states, row->review.state) &&
           matches_study_tags(query, row->study) &&
           matches_count(query->has_marks, summary->mark_count, summary->status) &&
           matches_count(query->has_findings, row->findings.count, summary->status) &&
           matches_boolean(query->has_warnings, summary->warnings->len > 0) &&
           matches_boolean(query->is_outdated, row->is_outdated);
}

/* Ordered by number, then by text. */
typedef struct {
    CtcWorklistRow *row;
    double number;
    const char *text;
} SortKey;

static SortKey get_sort_key(CtcWorklistRow *row, CtcSortColumn column)
{
    const CtcResultSummary *summary = row->summary;
    switch (column) {
    case CTC_SORT_PATIENT_NAME:
        return (SortKey){row, 0, row->search_text};
    case CTC_SORT_PATIENT_ID:
        return (SortKey){row, 0, row->study->patient_id};
    case CTC_SORT_STATUS:
        return (SortKey){row, 0, ctc_status_get_name(summary->status)};
    case CTC_SORT_MARK_COUNT:
        return (SortKey){row, summary->mark_count, ""};
    case CTC_SORT_FINDING_COUNT:
        return (SortKey){row, row->findings.count, ""};
    case CTC_SORT_WARNING_COUNT:
        return (SortKey){row, summary->warnings->len, ""};
    case CTC_SORT_LARGEST_DIAMETER:
        return (SortKey){row, isnan(summary->largest_diameter_mm) ? -1 : summary->largest_diameter_mm, ""};
    case CTC_SORT_LARGEST_FINDING:
        return (SortKey){row, isnan(row->findings.largest_diameter_mm) ? -1 : row->findings.largest_diameter_mm, ""};
    case CTC_SORT_REVIEW_STATE:
        return (SortKey){row, 0, ctc_review_state_get_name(row->review.state)};
    case CTC_SORT_STUDY_DATE:
        break;
    }
    return (SortKey){row, 0, row->date_key};
}

static int compare_sort_keys(const void *first, const void *second, void *data)
{
    const SortKey *a = first, *b = second;
    const CtcQuery *query = data;
    int order = a->number != b->number ? (a->number < b->number ? -1 : 1) : strcmp(a->text, b->text);
    if (order == 0)
        return strcmp(b->row->date_key, a->row->date_key);
    return query->is_descending ? -order : order;
}

/* A partial sort: once top_count keys are sorted, one comparison with the last of them rejects most other rows. */
void ctc_query_sort_rows(const CtcQuery *query, GPtrArray *rows)
{
    int top_count = (int)MIN(query->offset + query->limit, rows->len), key_count = 0;
    g_autofree SortKey *keys = g_new(SortKey, rows->len);
    bool has_cutoff = false;
    for (guint i = 0; i < rows->len; i++) {
        keys[key_count] = get_sort_key(rows->pdata[i], query->sort_column);
        if (!has_cutoff || compare_sort_keys(&keys[key_count], &keys[top_count - 1], (void *)query) < 0)
            key_count++;
        if (key_count == 2 * top_count || i + 1 == rows->len) {
            g_qsort_with_data(keys, key_count, sizeof(SortKey), compare_sort_keys, (void *)query);
            key_count = top_count;
            has_cutoff = true;
        }
    }
    g_ptr_array_set_size(rows, top_count);
    for (int i = 0; i < top_count; i++)
        rows->pdata[i] = keys[i].row;
}
