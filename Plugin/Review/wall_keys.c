#include "Plugin/Review/wall_keys.h"

#include "Plugin/Review/value_cache.h"
#include "Plugin/Store/bundle.h"

/* Leaves *@key as nullptr if the series has no wall. It is cached, because a wall has several megabytes and each
 * reader's page stores coverage every few seconds. */
static bool load_wall_key(const CtcStudyReview *study, guint series_index, char **key, GError **error)
{
    g_autofree char *file_name = g_strdup_printf("%u/wall.bin", series_index);
    g_autofree char *name = g_strjoin(" ", study->study_id, file_name, study->snapshot->state->result_id, nullptr);
    char cached_key[CTC_WALL_KEY_SIZE];
    if (ctc_value_cache_read(name, cached_key, sizeof cached_key)) {
        *key = g_strdup(cached_key);
        return true;
    }
    g_autoptr(GError) cause = nullptr;
    g_autoptr(GBytes) wall = ctc_bundle_read_file(study->study_id, file_name, nullptr, &cause);
    if (wall == nullptr)
        return ctc_error_has_status(cause, CTC_HTTP_NOT_FOUND) || ctc_forward_error(error, &cause);
    *key = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, wall);
    (*key)[CTC_WALL_KEY_SIZE - 1] = '\0';
    ctc_value_cache_write(name, *key, CTC_WALL_KEY_SIZE);
    return true;
}

bool ctc_study_review_load_wall_keys(CtcStudyReview *study, bool is_required, GError **error)
{
    CtcReviewContext *context = &study->context;
    g_autoptr(GPtrArray) coverage = ctc_annotations_select_kind(context->review->annotations, CTC_ANNOTATION_COVERAGE);
    if (coverage->len == 0 && !is_required)
        return true;
    context->wall_keys = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(context->wall_keys, (int)context->result->series->len);
    for (guint i = 0; i < context->wall_keys->len; i++)
        if (ctc_study_result_get_series(context->result, i)->status == CTC_STATUS_ANALYZED &&
            !load_wall_key(study, i, (char **)&context->wall_keys->pdata[i], error))
            return false;
    return true;
}
