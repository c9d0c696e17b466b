#include "Plugin/Review/patient.h"

#include "Engine/Review/patient_identity.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/image_tags.h"

static CtcPatientIdentity get_identity(const json_t *tags)
{
    return (CtcPatientIdentity){
        .id = ctc_json_get_string(tags, "PatientID"),
        .issuer = ctc_json_get_string(tags, "IssuerOfPatientID"),
        .name = ctc_json_get_string(tags, "PatientName"),
        .sex = ctc_json_get_string(tags, "PatientSex"),
        .birth_date = ctc_json_get_string(tags, "PatientBirthDate"),
    };
}

bool ctc_compare_study_patients(const char *study_id, const char *other_study_id, bool *is_same, GError **error)
{
    g_autoptr(json_t) tags = ctc_orthanc_read_image_tags(study_id, error);
    g_autoptr(json_t) other_tags = tags != nullptr ? ctc_orthanc_read_image_tags(other_study_id, error) : nullptr;
    if (other_tags == nullptr)
        return false;
    CtcPatientIdentity identity = get_identity(tags), other_identity = get_identity(other_tags);
    *is_same = ctc_is_same_patient(&identity, &other_identity);
    return true;
}

bool ctc_compare_instance_patient(const char *instance_id, const char *study_id, bool *is_same, GError **error)
{
    g_autoptr(json_t) tags = ctc_orthanc_get_json(error, "/instances/%s/tags?simplify", instance_id);
    g_autoptr(json_t) image_tags = tags != nullptr ? ctc_orthanc_read_image_tags(study_id, error) : nullptr;
    if (image_tags == nullptr)
        return false;
    CtcPatientIdentity identity = get_identity(tags), image_identity = get_identity(image_tags);
    *is_same = ctc_are_demographics_consistent(&identity, &image_identity);
    return true;
}
