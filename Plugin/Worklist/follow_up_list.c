#include "Plugin/Worklist/follow_up_list.h"

#include <string.h>

#include "Engine/Base/dicom_format.h"
#include "Engine/Review/follow_up.h"
#include "Engine/Review/patient_identity.h"

/* The time that a site needs to invite a patient. */
constexpr int LEAD_TIME_DAYS = 90;

static CtcPatientIdentity get_patient(const CtcOrthancStudy *study)
{
    return (CtcPatientIdentity){study->patient_id, "", study->patient_name, study->patient_sex,
                                study->patient_birth_date};
}

/* Returns a new table with an array of CtcOrthancStudy for each PatientID of @rows. A study that is neither analyzed
 * nor signed may be any CT, and is omitted. */
static GHashTable *group_by_patient_id(const GPtrArray *rows)
{
    GHashTable *groups = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < rows->len; i++) {
        const CtcWorklistRow *row = rows->pdata[i];
        if (row->summary->status != CTC_STATUS_ANALYZED && row->review.category == CTC_CATEGORY_NONE)
            continue;
        if (!g_hash_table_contains(groups, row->study->patient_id))
            g_hash_table_insert(groups, row->study->patient_id, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, row->study->patient_id), row->study);
    }
    return groups;
}

static bool has_later_study(const CtcOrthancStudy *study, const GPtrArray *others)
{
    CtcPatientIdentity patient = get_patient(study);
    for (guint i = 0; i < others->len; i++) {
        const CtcOrthancStudy *other = others->pdata[i];
        CtcPatientIdentity other_patient = get_patient(other);
        if (strcmp(other->date, study->date) > 0 && ctc_is_same_patient(&patient, &other_patient))
            return true;
    }
    return false;
}

static json_t *encode_follow_up(const CtcWorklistRow *row, const GDate *due_date, bool is_overdue)
{
    const CtcOrthancStudy *study = row->study;
    g_autofree char *name = ctc_format_person_name(study->patient_name);
    g_autofree char *due_text = g_strdup_printf("%04d%02d%02d", g_date_get_year(due_date), g_date_get_month(due_date),
                                                g_date_get_day(due_date));
    return json_pack("{ss ss ss ss ss ss sb}", "Study", study->id, "PatientDisplayName", name, "PatientID",
                     study->patient_id, "StudyDate", study->date, "Category",
                     ctc_category_get_name(row->review.category), "DueDate", due_text, "Overdue", is_overdue);
}

static int compare_due_dates(const void *a, const void *b)
{
    return strcmp(ctc_json_get_string(*(json_t *const *)a, "DueDate"),
                  ctc_json_get_string(*(json_t *const *)b, "DueDate"));
}

json_t *ctc_list_due_follow_up(const GPtrArray *rows, const GPtrArray *open_rows)
{
    g_autoptr(GHashTable) studies_by_patient = group_by_patient_id(rows);
    g_autoptr(GPtrArray) elements = g_ptr_array_new();
    GDate today = ctc_get_current_date();
    for (guint i = 0; i < open_rows->len; i++) {
        const CtcWorklistRow *row = open_rows->pdata[i];
        GDate study_date = ctc_parse_dicom_date(row->study->date);
        /* Without a date, only a category that asks for an examination at once is known to be due. */
        GDate due_date =
            ctc_compute_follow_up_date(g_date_valid(&study_date) ? study_date : today, row->review.category);
        int remaining_days = g_date_days_between(&today, &due_date);
        if (remaining_days <= LEAD_TIME_DAYS &&
            !has_later_study(row->study, g_hash_table_lookup(studies_by_patient, row->study->patient_id)))
            g_ptr_array_add(elements, encode_follow_up(row, &due_date, remaining_days < 0));
    }
    g_ptr_array_sort(elements, compare_due_dates);
    json_t *json = json_array();
    for (guint i = 0; i < elements->len; i++)
        json_array_append_new(json, elements->pdata[i]);
    return json;
}
