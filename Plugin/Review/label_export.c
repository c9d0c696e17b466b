#include "Plugin/Review/label_export.h"

#include <stdio.h>
#include <string.h>

#include "Engine/Review/label_export.h"
#include "Plugin/Base/strv.h"
#include "Plugin/Http/access.h"
#include "Plugin/Review/priors.h"
#include "Plugin/Store/review_store.h"

/* @study_ids ends with nullptr. */
static bool send_labels(const CtcRequest *request, const char *const *study_ids, GError **error)
{
    const char *confirmed = ctc_request_get_parameter(request, "confirmed");
    bool is_confirmed_only = g_strcmp0(confirmed, "true") == 0;
    if (confirmed != nullptr && !is_confirmed_only && !g_str_equal(confirmed, "false"))
        return ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST, "\"confirmed\" must be one of: true, false");
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(CtcLabel));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(BUFSIZ);
    for (; *study_ids != nullptr; study_ids++) {
        g_autoptr(CtcStudyReview) study = ctc_study_review_open(*study_ids, error);
        /* The priors determine whether a signed category is the suggested one. */
        if (study == nullptr || !ctc_study_review_load_priors(study, request, error))
            return false;
        ctc_review_export_labels(&study->context, is_confirmed_only, labels, strings);
    }
    char *text = ctc_labels_format_csv(labels);
    g_autoptr(GBytes) csv = g_bytes_new_take(text, strlen(text));
    ctc_response_set_header(request, "Content-Disposition", "attachment; filename=\"labels.csv\"");
    return ctc_response_send_bytes(request, csv, "text/csv; charset=utf-8");
}

bool ctc_handle_get_study_labels(const CtcRequest *request, GError **error)
{
    return send_labels(request, CTC_STRV(request->groups[0]), error);
}

bool ctc_handle_get_all_labels(const CtcRequest *request, GError **error)
{
    g_auto(GStrv) study_ids = ctc_orthanc_list_study_ids(error);
    if (study_ids == nullptr)
        return false;
    g_autoptr(GPtrArray) reviewed_ids = g_ptr_array_new();
    for (char **id = study_ids; *id != nullptr; id++) {
        g_autoptr(GBytes) review = ctc_item_read_bytes(CTC_STUDY_ITEM(*id, CTC_ITEM_REVIEW), nullptr, nullptr);
        if (review != nullptr && ctc_request_check_study_access(request, *id, nullptr))
            g_ptr_array_add(reviewed_ids, *id);
    }
    g_ptr_array_add(reviewed_ids, nullptr);
    return send_labels(request, (const char *const *)reviewed_ids->pdata, error);
}
