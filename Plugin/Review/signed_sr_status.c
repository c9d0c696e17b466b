#include "Plugin/Review/signed_sr_status.h"

#include "Plugin/Orthanc/api.h"

static bool has_same_tag(const json_t *tags, const json_t *other_tags, const char *keyword)
{
    return g_str_equal(ctc_json_get_string(tags, keyword), ctc_json_get_string(other_tags, keyword));
}

static bool has_broken_references(const json_t *sr_tags, const CtcStudyInputs *inputs)
{
    const json_t *evidence = json_array_get(json_object_get(sr_tags, "CurrentRequestedProcedureEvidenceSequence"), 0);
    const json_t *all_series = json_object_get(evidence, "ReferencedSeriesSequence");
    for (size_t i = 0; i < json_array_size(all_series); i++) {
        const char *series_uid = ctc_json_get_string(json_array_get(all_series, i), "SeriesInstanceUID");
        if (ctc_study_inputs_find_series(inputs, series_uid) == nullptr)
            return true;
    }
    return evidence != nullptr && !has_same_tag(evidence, sr_tags, "StudyInstanceUID");
}

bool ctc_signed_sr_read_status(const CtcStudyReview *study, const json_t *image_tags, CtcSignedSrStatus *status,
                               GError **error)
{
    static const char *const KEYWORDS[] = {"PatientName",      "PatientID",  "IssuerOfPatientID",
                                           "PatientBirthDate", "PatientSex", "AccessionNumber"};
    *status = (CtcSignedSrStatus){};
    const CtcStudyInputs *inputs = study->snapshot->inputs;
    const char *series_uid = ctc_review_get_latest_signature(study->context.review)->series_uid;
    const CtcOrthancSeries *series = series_uid != nullptr ? ctc_study_inputs_find_series(inputs, series_uid) : nullptr;
    if (series == nullptr || series->instance_ids[0] == nullptr)
        return true;
    g_autoptr(json_t) tags = ctc_orthanc_get_json(error, "/instances/%s/tags?simplify", series->instance_ids[0]);
    if (tags == nullptr)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(KEYWORDS); i++)
        status->has_other_patient_data |= !has_same_tag(tags, image_tags, KEYWORDS[i]);
    status->has_predecessor = json_object_get(tags, "PredecessorDocumentsSequence") != nullptr;
    status->has_broken_references = has_broken_references(tags, inputs);
    return true;
}
