/* The JSON codec of CtcStudyResult. */
#include "Engine/Model/study_result.h"

constexpr int FORMAT_VERSION = 1;

static json_t *encode_correspondence(const CtcCorrespondence *correspondence)
{
    json_t *distances = json_array();
    for (guint i = 0; i < correspondence->distances->len; i++) {
        CtcDistancePair pair = g_array_index(correspondence->distances, CtcDistancePair, i);
        json_array_append_new(distances, json_pack("[oo]", ctc_json_encode_integer(pair.first_mm),
                                                   ctc_json_encode_integer(pair.second_mm)));
    }
    return json_pack("{s[ii] so}", "Series", correspondence->first_series, correspondence->second_series, "DistancesMm",
                     distances);
}

json_t *ctc_study_result_to_json(const CtcStudyResult *result)
{
    bool has_model = result->model_name != nullptr;
    json_t *engine = json_pack("{so so}", "Version", ctc_json_encode_string(result->engine_version), "Model",
                               ctc_json_encode_string(result->model_name));
    if (has_model)
        json_object_set_new(engine, "Threshold", ctc_json_encode_rounded(result->threshold, CTC_SCORE_DECIMALS));

    json_t *series = json_array();
    CtcMemberOrder order = has_model ? CTC_MEMBER_ORDER_ENGINE : CTC_MEMBER_ORDER_PLUGIN;
    for (guint i = 0; i < result->series->len; i++)
        json_array_append_new(series, ctc_series_result_encode_members(ctc_study_result_get_series(result, i), order));

    json_t *json = json_pack("{si so so so so}", "FormatVersion", FORMAT_VERSION, "StudyInstanceUID",
                             ctc_json_encode_string(result->study_uid), "Engine", engine, "Warnings",
                             ctc_warnings_to_json(result->warnings), "Series", series);
    if (!has_model)
        return json;
    json_t *correspondences = json_array();
    for (guint i = 0; i < result->correspondences->len; i++)
        json_array_append_new(correspondences,
                              encode_correspondence(&g_array_index(result->correspondences, CtcCorrespondence, i)));
    json_object_set_new(json, "Correspondences", correspondences);
    return json;
}

static int read_series_index(const CtcJsonReader *indices, size_t element_index, guint series_count)
{
    CtcJsonReader element = ctc_json_read_element(indices, element_index);
    int series_index = ctc_json_read_int(&element, nullptr);
    if (series_index < 0 || (guint)series_index >= series_count)
        ctc_json_reader_reject_member(&element, nullptr, "an index of Series");
    return series_index;
}

static CtcCorrespondence read_correspondence(const CtcJsonReader *reader, guint series_count)
{
    CtcCorrespondence correspondence = {.distances = g_array_new(false, false, sizeof(CtcDistancePair))};
    CtcJsonReader indices = ctc_json_read_tuple(reader, "Series", 2);
    correspondence.first_series = read_series_index(&indices, 0, series_count);
    correspondence.second_series = read_series_index(&indices, 1, series_count);
    CtcJsonReader distances = ctc_json_read_array(reader, "DistancesMm");
    for (size_t i = 0; i < ctc_json_reader_get_length(&distances); i++) {
        CtcJsonReader element = ctc_json_read_element(&distances, i);
        double pair_mm[2];
        ctc_json_read_nullable_numbers(&element, nullptr, pair_mm, G_N_ELEMENTS(pair_mm));
        g_array_append_vals(correspondence.distances, &(CtcDistancePair){pair_mm[0], pair_mm[1]}, 1);
    }
    return correspondence;
}

static void read_correspondences(CtcStudyResult *result, const CtcJsonReader *reader)
{
    CtcJsonReader correspondences = ctc_json_read_array(reader, "Correspondences");
    for (size_t i = 0; i < ctc_json_reader_get_length(&correspondences); i++) {
        CtcJsonReader element = ctc_json_read_element(&correspondences, i);
        CtcCorrespondence correspondence = read_correspondence(&element, result->series->len);
        g_array_append_val(result->correspondences, correspondence);
    }
}

CtcStudyResult *ctc_study_result_from_json(const json_t *json, GError **error)
{
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "result", &first_error);
    if (ctc_json_read_int(&reader, "FormatVersion") != FORMAT_VERSION)
        ctc_json_reader_reject_member(&reader, "FormatVersion", "1");
    const char *study_uid = ctc_json_read_string(&reader, "StudyInstanceUID");
    CtcJsonReader engine = ctc_json_read_object(&reader, "Engine");
    const char *model_name = ctc_json_read_nullable_string(&engine, "Model");
    double threshold = model_name != nullptr ? ctc_json_read_nullable_number(&engine, "Threshold") : NAN;
    g_autoptr(CtcStudyResult) result = ctc_study_result_new(study_uid, model_name, threshold);
    g_free(result->engine_version);
    result->engine_version = g_strdup(ctc_json_read_string(&engine, "Version"));
    ctc_warnings_read_json(result->warnings, &reader, "Warnings");
    CtcJsonReader series = ctc_json_read_array(&reader, "Series");
    for (size_t i = 0; i < ctc_json_reader_get_length(&series); i++) {
        CtcJsonReader element = ctc_json_read_element(&series, i);
        g_ptr_array_add(result->series, ctc_series_result_read_json(&element));
    }
    if (model_name != nullptr)
        read_correspondences(result, &reader);
    return ctc_json_reader_finish(&reader, error) ? g_steal_pointer(&result) : nullptr;
}
