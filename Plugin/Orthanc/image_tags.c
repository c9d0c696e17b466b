#include "Plugin/Orthanc/image_tags.h"

#include "Plugin/Base/owned_string.h"
#include "Plugin/Orthanc/api.h"

static json_t *read_listed_image_tags(const GPtrArray *all_series, GError **error)
{
    const char *instance_id = nullptr;
    for (guint i = 0; i < all_series->len; i++) {
        const CtcOrthancSeries *series = all_series->pdata[i];
        if (i == 0 || ctc_orthanc_series_is_ct(series))
            instance_id = series->instance_ids[0];
    }
    if (instance_id == nullptr) {
        ctc_set_http_error(error, CTC_HTTP_NOT_FOUND, "The study has no instance.");
        return nullptr;
    }
    return ctc_orthanc_get_json(error, "/instances/%s/tags?simplify", instance_id);
}

json_t *ctc_orthanc_read_image_tags(const char *study_id, GError **error)
{
    g_autoptr(GPtrArray) all_series = ctc_orthanc_list_series(study_id, error);
    return all_series != nullptr ? read_listed_image_tags(all_series, error) : nullptr;
}

void ctc_orthanc_study_update_from_images(CtcOrthancStudy *study, const GPtrArray *all_series)
{
    g_autoptr(json_t) tags = all_series != nullptr ? read_listed_image_tags(all_series, nullptr)
                                                   : ctc_orthanc_read_image_tags(study->id, nullptr);
    if (tags == nullptr)
        return;
    ctc_replace_string(&study->patient_name, ctc_json_get_string(tags, "PatientName"));
    ctc_replace_string(&study->patient_birth_date, ctc_json_get_string(tags, "PatientBirthDate"));
    ctc_replace_string(&study->patient_sex, ctc_json_get_string(tags, "PatientSex"));
    ctc_replace_string(&study->accession_number, ctc_json_get_string(tags, "AccessionNumber"));
}

bool ctc_orthanc_compare_study_tags(const char *instance_id, GBytes *file, bool *are_equal, GError **error)
{
    static const char *const KEYWORDS[] = {"PatientName",
                                           "PatientID",
                                           "IssuerOfPatientID",
                                           "PatientBirthDate",
                                           "PatientSex",
                                           "StudyDate",
                                           "StudyTime",
                                           "StudyID",
                                           "StudyDescription",
                                           "AccessionNumber",
                                           "ReferringPhysicianName"};
    g_autoptr(json_t) stored_tags = ctc_orthanc_get_json(error, "/instances/%s/tags?simplify", instance_id);
    if (stored_tags == nullptr)
        return false;
    g_autoptr(json_t) file_tags = ctc_orthanc_parse_tags(file);
    if (file_tags == nullptr)
        return ctc_set_http_error(error, CTC_HTTP_INTERNAL, "Orthanc cannot parse a DICOM file of the stored result");
    *are_equal = true;
    for (size_t i = 0; i < G_N_ELEMENTS(KEYWORDS); i++)
        *are_equal &=
            g_str_equal(ctc_json_get_string(stored_tags, KEYWORDS[i]), ctc_json_get_string(file_tags, KEYWORDS[i]));
    return true;
}
