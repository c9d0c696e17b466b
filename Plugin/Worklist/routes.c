#include "Plugin/Worklist/routes.h"

#include "Plugin/Analysis/backfill.h"
#include "Plugin/Analysis/pause.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Worklist/csv.h"
#include "Plugin/Worklist/index.h"
#include "Plugin/Worklist/outcomes.h"

/* The index can be stale, because /changes omits another node's deletions, so the rows of the page are checked. */
static GPtrArray *select_refreshed_rows(const CtcQuery *query, size_t *total_count)
{
    ctc_index_load_search_results(query);
    unsigned generation = ctc_index_get_generation();
    g_autoptr(GPtrArray) rows = ctc_index_select_rows(query, total_count);
    for (guint i = 0; i < rows->len; i++)
        ctc_index_refresh_if_changed(((const CtcWorklistRow *)rows->pdata[i])->study->id);
    return ctc_index_get_generation() == generation ? g_steal_pointer(&rows)
                                                    : ctc_index_select_rows(query, total_count);
}

static bool handle_get_worklist(const CtcRequest *request, GError **error)
{
    g_auto(CtcQuery) query = {};
    if (!ctc_query_parse_request(&query, request, error))
        return false;
    bool is_loading = !ctc_index_is_loaded();
    size_t total_count = 0;
    g_autoptr(GPtrArray) rows = select_refreshed_rows(&query, &total_count);
    g_autoptr(CtcBackfillState) backfill = ctc_backfill_read_state(error);
    if (backfill == nullptr)
        return false;
    json_t *studies = json_array();
    for (guint i = 0; i < rows->len; i++)
        json_array_append_new(studies, ctc_worklist_row_to_json(rows->pdata[i]));
    json_auto_t *page = json_pack(
        "{s:i, s:i, s:i, s:o, s:b, s:s?, s:{s:i, s:i}, s:o}", "Total", (int)total_count, "Offset", (int)query.offset,
        "Limit", (int)query.limit, "Studies", studies, "Loading", is_loading, "Fault",
        ctc_get_settings()->error_message, "Queue", "Waiting", ctc_index_count_rows(CTC_STATUS_QUEUED), "Running",
        ctc_index_count_rows(CTC_STATUS_RUNNING), "Backfill", ctc_backfill_status_to_json(backfill));
    g_autofree char *pause_reason = ctc_pause_format_reason();
    json_object_set_new(page, "PauseReason", json_pack("s?", pause_reason));
    return ctc_response_send_json(request, page);
}

static bool handle_get_csv(const CtcRequest *request, GError **error)
{
    g_auto(CtcQuery) query = {};
    if (!ctc_query_parse_request(&query, request, error))
        return false;
    if (!ctc_index_is_loaded())
        return ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE,
                                  "The worklist is still loading, so the file would be incomplete");
    ctc_index_load_search_results(&query);
    query.offset = 0;
    query.limit = G_MAXINT;
    size_t total_count = 0;
    g_autoptr(GPtrArray) rows = ctc_index_select_rows(&query, &total_count);
    g_autoptr(GBytes) csv = ctc_worklist_format_csv(rows);
    ctc_response_set_header(request, "Content-Disposition", "attachment; filename=\"ctc-worklist.csv\"");
    return ctc_response_send_bytes(request, csv, "text/csv; charset=utf-8");
}

const CtcRoute CTC_WORKLIST_ROUTES[] = {
    CTC_GET("/studies/?", handle_get_worklist),
    CTC_GET("/studies\\.csv", handle_get_csv),
    CTC_GET("/outcomes", ctc_handle_get_outcomes),
    CTC_ROUTES_END,
};
