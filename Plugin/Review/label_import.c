#include "Plugin/Review/label_import.h"

#include <string.h>

#include "Engine/Review/change_log_json.h"
#include "Engine/Review/label_import.h"
#include "Engine/Review/review_json.h"
#include "Plugin/Http/access.h"
#include "Plugin/Http/identity.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Review/study_review.h"
#include "Plugin/Store/review_store.h"
#include "Plugin/Store/study_events.h"

/* The labels of one study, grouped by lesion in the order of the file. */
typedef struct {
    char *study_id;
    GPtrArray *lesions;          /* for each lesion, a GPtrArray that borrows its CtcLabel rows */
    GHashTable *lesions_by_name; /* borrows the elements of lesions */
} StudyLabels;

typedef struct {
    const CtcRequest *request;
    GPtrArray *studies;        /* StudyLabels, in the order of the file */
    GHashTable *studies_by_id; /* borrows the elements of studies */
    GPtrArray *skip_messages;
    int imported_count;
} Import;

static void free_study_labels(void *data)
{
    StudyLabels *study = data;
    g_free(study->study_id);
    g_ptr_array_unref(study->lesions);
    g_hash_table_unref(study->lesions_by_name);
    g_free(study);
}

static void skip_row(const Import *import, const CtcLabel *label, const char *reason)
{
    g_ptr_array_add(import->skip_messages, g_strdup_printf("Row %d: %s", label->row_number, reason));
}

/* Returns the Orthanc ID of the study that @label names, or nullptr unless there is exactly one. */
static char *look_up_study(const CtcLabel *label)
{
    const char *identifier = label->patient_id, *level = "Patient", *study_id_member = "ParentStudy";
    if (label->study_uid != nullptr) {
        identifier = label->study_uid;
        level = "Study";
        study_id_member = "ID";
    } else if (label->series_uid != nullptr) {
        identifier = label->series_uid;
        level = "Series";
    }
    g_autoptr(GBytes) body = g_bytes_new(identifier, strlen(identifier));
    g_autoptr(json_t) matches = ctc_orthanc_post_bytes("/tools/lookup", body, nullptr);
    g_autoptr(json_t) study_ids = json_array();
    for (size_t i = 0; i < json_array_size(matches); i++) {
        const json_t *match = json_array_get(matches, i);
        if (!g_str_equal(ctc_json_get_string(match, "Type"), level))
            continue;
        g_autoptr(json_t) resource = ctc_orthanc_get_json(nullptr, "%s", ctc_json_get_string(match, "Path"));
        /* A patient has the first member, and a study or a series has the second. */
        json_array_extend(study_ids, json_object_get(resource, "Studies"));
        json_array_append(study_ids, json_object_get(resource, study_id_member));
    }
    return json_array_size(study_ids) == 1 ? g_strdup(json_string_value(json_array_get(study_ids, 0))) : nullptr;
}

static StudyLabels *find_or_append_study(const Import *import, const char *study_id)
{
    StudyLabels *study = g_hash_table_lookup(import->studies_by_id, study_id);
    if (study != nullptr)
        return study;
    study = g_new(StudyLabels, 1);
    study->study_id = g_strdup(study_id);
    study->lesions = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    study->lesions_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_ptr_array_add(import->studies, study);
    g_hash_table_insert(import->studies_by_id, study->study_id, study);
    return study;
}

/* Rows belong to one lesion if they have the same kind and lesion_name. A row without a name is a lesion of its own. */
static void group_label(const Import *import, CtcLabel *label)
{
    if (label->kind == CTC_LABEL_NEGATIVE)
        skip_row(import, label, "Only signing its report makes a study negative.");
    if (label->kind != CTC_LABEL_LESION && label->kind != CTC_LABEL_REJECTED)
        return;
    g_autoptr(GError) cause = nullptr;
    if (!ctc_label_check_location(label, &cause)) {
        skip_row(import, label, cause->message);
        return;
    }
    g_autofree char *study_id = look_up_study(label);
    if (study_id == nullptr || !ctc_request_check_study_access(import->request, study_id, nullptr)) {
        skip_row(import, label, "It does not name exactly one of this archive's studies.");
        return;
    }
    StudyLabels *study = find_or_append_study(import, study_id);
    g_autofree char *key = label->lesion_name != nullptr ? g_strdup_printf("%d %s", label->kind, label->lesion_name)
                                                         : g_strdup_printf("row %d", label->row_number);
    GPtrArray *rows = g_hash_table_lookup(study->lesions_by_name, key);
    if (rows == nullptr) {
        rows = g_ptr_array_new();
        g_ptr_array_add(study->lesions, rows);
        g_hash_table_insert(study->lesions_by_name, g_steal_pointer(&key), rows);
    }
    g_ptr_array_add(rows, label);
}

static bool import_study(Import *import, const StudyLabels *labels, GError **error)
{
    g_autoptr(CtcStudyReview) study = ctc_study_review_open(labels->study_id, error);
    if (study == nullptr)
        return false;
    if (ctc_is_analysis_pending(&study->context))
        return ctc_set_http_error(error, CTC_HTTP_CONFLICT, "The study's analysis has not finished.");
    g_autoptr(CtcReview) original = ctc_review_copy(study->context.review);
    g_autoptr(CtcLabelImporter) importer = ctc_label_importer_new(&study->context);
    int imported_count = 0;
    for (guint i = 0; i < labels->lesions->len; i++) {
        const GPtrArray *rows = labels->lesions->pdata[i];
        g_autoptr(GError) cause = nullptr;
        if (ctc_label_importer_add_lesion(importer, rows, &cause))
            imported_count++;
        else
            skip_row(import, rows->pdata[0], cause->message);
    }
    if (!ctc_review_is_equal(original, study->context.review)) {
        study->context.user = ctc_request_get_user(import->request);
        ctc_review_log_changes(&study->context, original, "ImportLabels");
        if (!ctc_review_store_write(study->study_id, study->context.review, study->revision, error))
            return false;
        ctc_study_emit_event(study->study_id, CTC_STUDY_EVENT_STATE_CHANGED);
    }
    import->imported_count += imported_count;
    return true;
}

static json_t *encode_response(const Import *import)
{
    json_t *skipped = json_array();
    for (guint i = 0; i < import->skip_messages->len; i++)
        json_array_append_new(skipped, ctc_json_encode_string(import->skip_messages->pdata[i]));
    return json_pack("{si so}", "Imported", import->imported_count, "Skipped", skipped);
}

bool ctc_handle_post_labels(const CtcRequest *request, GError **error)
{
    size_t size = request->http->bodySize;
    g_autoptr(GError) parse_error = nullptr;
    g_autoptr(GArray) labels = ctc_labels_parse_csv(size > 0 ? request->http->body : "", size, &parse_error);
    if (labels == nullptr)
        return ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST, "%s", parse_error->message);
    g_autoptr(GPtrArray) studies = g_ptr_array_new_with_free_func(free_study_labels);
    g_autoptr(GHashTable) studies_by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) skip_messages = g_ptr_array_new_with_free_func(g_free);
    Import import = {request, studies, studies_by_id, skip_messages, 0};
    for (guint i = 0; i < labels->len; i++)
        group_label(&import, &g_array_index(labels, CtcLabel, i));
    for (guint i = 0; i < studies->len; i++) {
        const StudyLabels *study = studies->pdata[i];
        g_autoptr(GError) cause = nullptr;
        if (!import_study(&import, study, &cause))
            g_ptr_array_add(skip_messages, g_strdup_printf("Study %s: %s", study->study_id, cause->message));
    }
    g_autoptr(json_t) response = encode_response(&import);
    return ctc_response_send_json(request, response);
}
