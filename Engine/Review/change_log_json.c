#include "Engine/Review/change_log_json.h"

#include "Engine/Base/dicom_format.h"
#include "Engine/Review/lesion_json.h"
#include "Engine/Review/number_format.h"
#include "Engine/Review/report_fields_json.h"
#include "Engine/Review/revision_json.h"

constexpr GTimeSpan REPETITION_INTERVAL = 5 * G_TIME_SPAN_MINUTE;

static void append_lesion_state(GString *text, const CtcLesion *lesion)
{
    static const char *const DECISIONS[] = {
        [CTC_DECISION_ACCEPTED] = "accepted", [CTC_DECISION_REJECTED] = "rejected", [CTC_DECISION_NONE] = "undecided"};
    CtcLesionProperties properties = ctc_lesion_get_corrected_properties(lesion);
    g_string_append(text, DECISIONS[lesion->decision]);
    if (lesion->reason != CTC_REJECTION_NONE)
        g_string_append_printf(text, " (%s)", ctc_name_table_get_name(&CTC_REJECTION_REASON_NAMES, lesion->reason));
    g_string_append(text, ", ");
    ctc_append_decimal(text, "%.1f", properties.diameter_mm);
    g_string_append_printf(text, " mm, %s", ctc_segment_get_name(properties.segment));
    if (properties.has_morphology)
        g_string_append_printf(text, ", %s", ctc_morphology_get_name(properties.morphology));
    g_autoptr(json_t) qualifiers = ctc_lesion_qualifiers_to_json(properties.qualifiers, false);
    const char *key = nullptr;
    const json_t *value = nullptr;
    json_object_foreach (qualifiers, key, value)
        g_string_append_printf(text, ", %s %s", key, json_string_value(value));
    for (guint i = 0; i < lesion->pairings->len; i++)
        g_string_append_printf(text, ", paired with %s",
                               ((const CtcPriorLesion *)lesion->pairings->pdata[i])->study_date);
}

static char *format_lesion_state(const CtcLesion *lesion)
{
    GString *text = g_string_new(lesion == nullptr ? "no entry" : "");
    if (lesion != nullptr)
        append_lesion_state(text, lesion);
    return g_string_free(text, false);
}

/* Numbering a lesion of version 0.1.0 does not change it. */
static bool is_same_lesion_record(const CtcLesion *before, const CtcLesion *after)
{
    if (before == nullptr || after == nullptr)
        return false;
    CtcLesion renumbered = *before;
    renumbered.number = after->number;
    return ctc_short_digest_is_equal(ctc_compute_lesion_digest(&renumbered), ctc_compute_lesion_digest(after));
}

/* At most one of @before and @after is nullptr. */
static void describe_lesion_change(GString *text, CtcAuditEvent *event, const CtcLesion *before, const CtcLesion *after)
{
    if (is_same_lesion_record(before, after))
        return;
    const CtcLesion *lesion = after != nullptr ? after : before;
    g_autofree char *old_state = format_lesion_state(before), *new_state = format_lesion_state(after);
    g_string_append(text, "Lesion");
    if (lesion->number > 0)
        g_string_append_printf(text, " %d", lesion->number);
    g_string_append(text, ": ");
    if (before != nullptr && !g_str_equal(old_state, new_state))
        g_string_append_printf(text, "%s → ", old_state);
    g_string_append_printf(text, "%s\n", new_state);
    if (before == nullptr || after == nullptr || before->decision != after->decision || before->reason != after->reason)
        ctc_uid_set_add(event->lesion_uids, lesion->uid);
    for (guint i = 0; i < lesion->observations->len; i++)
        ctc_uid_set_add(event->series_uids, ((const CtcObservation *)lesion->observations->pdata[i])->series_uid);
}

static void describe_lesion_changes(GString *text, CtcAuditEvent *event, const CtcReview *original,
                                    const CtcReview *review)
{
    for (guint i = 0; i < review->lesions->len; i++) {
        const CtcLesion *after = review->lesions->pdata[i];
        describe_lesion_change(text, event, ctc_review_find_lesion(original, after->uid), after);
    }
    for (guint i = 0; i < original->lesions->len; i++) {
        const CtcLesion *before = original->lesions->pdata[i];
        if (ctc_review_find_lesion(review, before->uid) == nullptr)
            describe_lesion_change(text, event, before, nullptr);
    }
}

static const char *format_choice(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "default";
}

/* Texts and lists are only named, because each signed report retains their content. */
static void describe_field_changes(GString *text, const CtcReportFields *original, const CtcReportFields *fields)
{
    g_autoptr(json_t) before = ctc_report_fields_to_json(original), after = ctc_report_fields_to_json(fields);
    g_autoptr(json_t) all_members = json_copy(before);
    json_object_update(all_members, after);
    const char *key = nullptr;
    const json_t *member = nullptr;
    json_object_foreach (all_members, key, member) {
        const json_t *old_value = json_object_get(before, key), *new_value = json_object_get(after, key);
        if (json_equal(old_value, new_value))
            continue;
        if (json_is_array(member) || json_is_object(member) ||
            ctc_name_table_find_value(&CTC_REPORT_TEXT_NAMES, key) >= 0)
            g_string_append_printf(text, "%s: edited\n", key);
        else
            g_string_append_printf(text, "%s: %s → %s\n", key, format_choice(old_value), format_choice(new_value));
    }
}

/* Describes each annotation of @annotations that @others lacks with @verb. */
static void describe_annotations(GString *text, CtcAuditEvent *event, const GPtrArray *annotations,
                                 const GPtrArray *others, const char *verb)
{
    for (guint i = 0; i < annotations->len; i++) {
        const CtcAnnotation *annotation = annotations->pdata[i];
        if (annotation->kind == CTC_ANNOTATION_COVERAGE ||
            ctc_annotations_find_by_id(others, annotation->id) != nullptr)
            continue;
        g_string_append_printf(text, "%s %s (%s)\n",
                               ctc_name_table_get_name(&CTC_ANNOTATION_KIND_NAMES, annotation->kind), verb,
                               ctc_position_get_display_name(annotation->position));
        ctc_uid_set_add(event->series_uids, annotation->series_uid);
    }
}

static void describe_colonoscopy_change(GString *text, const CtcColonoscopy *before, const CtcColonoscopy *after)
{
    if (ctc_colonoscopy_is_equal(before, after))
        return;
    if (after == nullptr) {
        g_string_append(text, "Colonoscopy removed\n");
        return;
    }
    int found_count = 0, absent_count = 0, missed_count = 0;
    for (guint i = 0; i < after->findings->len; i++) {
        const CtcColonoscopyFinding *finding = &g_array_index(after->findings, CtcColonoscopyFinding, i);
        missed_count += finding->lesion_uid == nullptr;
        found_count += finding->lesion_uid != nullptr && finding->is_found;
        absent_count += !finding->is_found;
    }
    g_autofree char *date = ctc_format_dicom_date(after->date);
    g_string_append_printf(text, "Colonoscopy of %s: %d found, %d not found, %d missed\n", date, found_count,
                           absent_count, missed_count);
}

/* Returns whether the last event of @trail repeats the one before it. */
static bool is_repetition(const GPtrArray *trail)
{
    if (trail->len < 2)
        return false;
    const CtcAuditEvent *previous = trail->pdata[trail->len - 2], *event = trail->pdata[trail->len - 1];
    g_autoptr(GDateTime) previous_time = g_date_time_new_from_iso8601(previous->time, nullptr);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(event->time, nullptr);
    return g_str_has_suffix(event->details, ": edited") && g_str_equal(event->details, previous->details) &&
           g_strcmp0(event->login, previous->login) == 0 &&
           g_date_time_difference(time, previous_time) < REPETITION_INTERVAL;
}

void ctc_audit_event_add_study_series(CtcAuditEvent *event, const CtcStudyResult *result)
{
    bool are_all_skipped = ctc_study_result_count_series(result, CTC_STATUS_SKIPPED) == (int)result->series->len;
    for (guint i = 0; i < result->series->len; i++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(result, i);
        if (are_all_skipped || series->status != CTC_STATUS_SKIPPED)
            ctc_uid_set_add(event->series_uids, series->series_uid);
    }
}

void ctc_review_log_changes(const CtcReviewContext *context, const CtcReview *original, const char *action)
{
    const CtcReview *review = context->review;
    CtcAuditEvent *event =
        ctc_audit_trail_append_event(review->audit_trail, CTC_AUDIT_EDIT, action, context->user.login, nullptr);
    GString *text = g_string_new(nullptr);
    describe_lesion_changes(text, event, original, review);
    describe_annotations(text, event, review->annotations, original->annotations, "added");
    describe_annotations(text, event, original->annotations, review->annotations, "removed");
    size_t series_text_length = text->len;
    describe_field_changes(text, &original->fields, &review->fields);
    describe_colonoscopy_change(text, original->colonoscopy, review->colonoscopy);
    if (ctc_ownership_count_resolutions(&review->ownership) > ctc_ownership_count_resolutions(&original->ownership))
        g_string_append_printf(text, "Conflicting review %s\n",
                               review->ownership.last_resolution->combines ? "combined" : "dismissed");
    if (text->len > series_text_length || event->series_uids->len == 0)
        ctc_audit_event_add_study_series(event, context->result);
    event->details = g_strchomp(g_string_free(text, false));
    if (is_repetition(review->audit_trail))
        g_ptr_array_remove_index(review->audit_trail, review->audit_trail->len - 1);
}
