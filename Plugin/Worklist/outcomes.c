#include "Plugin/Worklist/outcomes.h"

#include <string.h>

#include "Engine/Review/follow_up.h"
#include "Plugin/Worklist/follow_up_list.h"
#include "Plugin/Worklist/index.h"

typedef enum : uint8_t {
    PERIOD_MONTH,
    PERIOD_QUARTER,
    PERIOD_YEAR,
} Period;

static const char *const PERIOD_NAME_LIST[] = {"Month", "Quarter", "Year"};
static const CtcNameTable PERIOD_NAMES = CTC_NAME_TABLE(PERIOD_NAME_LIST);

typedef struct {
    Period period;
    const char *reader; /* nullptr for all */
    CtcQuery range;     /* the studies that are counted */

    CtcQualityCounts total;
    GTree *periods, *readers; /* CtcQualityCounts by name */
    GPtrArray *open_rows;     /* borrows the signed rows without a colonoscopy, in or outside the range */
    int excluded_count;       /* of the studies in the range whose review is a conflict, or cannot be read */
} Audit;

static void clear_audit(Audit *audit)
{
    ctc_query_clear(&audit->range);
    g_tree_unref(audit->periods);
    g_tree_unref(audit->readers);
    g_ptr_array_unref(audit->open_rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Audit, clear_audit)

static int compare_names(const void *a, const void *b, void *)
{
    return strcmp(a, b);
}

static char *format_period(const char *study_date, Period period)
{
    GDate date = ctc_parse_dicom_date(study_date);
    if (!g_date_valid(&date))
        return g_strdup("Undated");
    int year = g_date_get_year(&date), month = g_date_get_month(&date);
    if (period == PERIOD_YEAR)
        return g_strdup_printf("%04d", year);
    return period == PERIOD_MONTH ? g_strdup_printf("%04d-%02d", year, month)
                                  : g_strdup_printf("%04d-Q%d", year, (month + 2) / 3);
}

static void add_to_group(GTree *groups, const char *name, const CtcQualityCounts *counts)
{
    if (g_tree_lookup(groups, name) == nullptr)
        g_tree_insert(groups, g_strdup(name), g_new0(CtcQualityCounts, 1));
    ctc_quality_counts_add_counts(g_tree_lookup(groups, name), counts);
}

static void add_row(Audit *audit, CtcWorklistRow *row)
{
    const CtcReviewSummary *review = &row->review;
    bool is_excluded = review->state == CTC_REVIEW_STATE_CONFLICT || review->state == CTC_REVIEW_STATE_UNREADABLE;
    bool is_in_range = ctc_query_matches_row(&audit->range, row);
    audit->excluded_count += is_excluded && is_in_range;
    if (is_excluded || review->reader == nullptr)
        return;
    if (review->counts.colonoscopy_count == 0)
        g_ptr_array_add(audit->open_rows, row);
    if (!is_in_range)
        return;
    add_to_group(audit->readers, review->reader, &review->counts);
    if (audit->reader != nullptr && !g_str_equal(audit->reader, review->reader))
        return;
    g_autofree char *period = format_period(row->study->date, audit->period);
    add_to_group(audit->periods, period, &review->counts);
    ctc_quality_counts_add_counts(&audit->total, &review->counts);
}

static json_t *encode_percent(int count, int total_count)
{
    return ctc_json_encode_rounded(total_count > 0 ? 100.0 * count / total_count : NAN, 1);
}

static json_t *encode_group(const char *name, const CtcQualityCounts *counts)
{
    json_t *categories = json_object();
    for (int i = 0; i < CTC_CATEGORY_NONE; i++)
        json_object_set_new(categories, ctc_category_get_name(i), json_integer(counts->category_counts[i]));
    json_t *json = json_pack("{ss si so si si si si si si si}", "Name", name, "Studies", counts->study_count,
                             "Categories", categories, "Referred", counts->referred_count, "Colonoscopies",
                             counts->colonoscopy_count, "Confirmed", counts->confirmed_count, "NotConfirmed",
                             counts->unconfirmed_count, "Missed", counts->missed_count, "AcceptedMarks",
                             counts->accepted_mark_count, "RejectedMarks", counts->rejected_mark_count);
    json_object_set_new(json, "ReferralPercent", encode_percent(counts->referred_count, counts->study_count));
    json_object_set_new(json, "InadequatePercent",
                        encode_percent(counts->category_counts[CTC_CATEGORY_C0], counts->study_count));
    json_object_set_new(json, "PpvPercent",
                        encode_percent(counts->confirmed_count, counts->confirmed_count + counts->unconfirmed_count));
    return json;
}

static json_t *encode_groups(GTree *groups)
{
    json_t *json = json_array();
    for (GTreeNode *node = g_tree_node_first(groups); node != nullptr; node = g_tree_node_next(node))
        json_array_append_new(json, encode_group(g_tree_node_key(node), g_tree_node_value(node)));
    return json;
}

static bool parse_audit(Audit *audit, const CtcRequest *request, GError **error)
{
    const char *period_name = ctc_request_get_parameter(request, "period");
    int period = period_name != nullptr ? ctc_name_table_find_value(&PERIOD_NAMES, period_name) : PERIOD_QUARTER;
    if (period < 0)
        return ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST, "\"period\" must be one of: Month, Quarter, Year");
    audit->period = period;
    audit->reader = ctc_request_get_parameter(request, "reader");
    return ctc_query_parse_request(&audit->range, request, error);
}

bool ctc_handle_get_outcomes(const CtcRequest *request, GError **error)
{
    g_auto(Audit) audit = {.periods = g_tree_new_full(compare_names, nullptr, g_free, g_free),
                           .readers = g_tree_new_full(compare_names, nullptr, g_free, g_free),
                           .open_rows = g_ptr_array_new()};
    if (!parse_audit(&audit, request, error))
        return false;
    if (!ctc_index_is_loaded())
        return ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE,
                                  "The worklist is still loading, so the figures would be incomplete");
    CtcQuery all = {.search_terms = (char *[]){nullptr}, .visible_ids = audit.range.visible_ids, .limit = G_MAXINT};
    size_t row_count = 0;
    g_autoptr(GPtrArray) rows = ctc_index_select_rows(&all, &row_count);
    for (guint i = 0; i < rows->len; i++)
        add_row(&audit, rows->pdata[i]);
    json_auto_t *json = json_pack("{so so so si so}", "Total", encode_group("Total", &audit.total), "Periods",
                                  encode_groups(audit.periods), "Readers", encode_groups(audit.readers), "Excluded",
                                  audit.excluded_count, "FollowUp", ctc_list_due_follow_up(rows, audit.open_rows));
    return ctc_response_send_json(request, json);
}
