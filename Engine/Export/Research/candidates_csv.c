/* Every proposal of the first stage with its features. No cell needs quoting: all are numbers or enum names. */
#include "Engine/Base/csv_writer.h"
#include "Engine/Detection/prediction.h"
#include "Engine/Detection/proposal_set.h"
#include "Engine/Export/Research/writers.h"

static const char *const DETECTION_COLUMNS[] = {"Id", "Marked", "Score", "Morphology", "DiameterMm", "HeightMm"};
static const char *const SAMPLE_COLUMNS[] = {"X",          "Y", "Z", "Segment", "DistanceFromAnusMm", "RawDiameterMm",
                                             "RawHeightMm"};
static const char *const SECTION_FEATURE_NAMES[] = {"Window",      "Curvature",  "CircleError", "QuadricError",
                                                    "Ellipticity", "LineError",  "Moment3",     "Moment4",
                                                    "MeanHu",      "DeviationHu"};
static_assert(G_N_ELEMENTS(SECTION_FEATURE_NAMES) == CTC_SECTION_FEATURE_COUNT);

static void append_column_names(CtcCsvWriter *csv, const char *prefix, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = g_strconcat(prefix, names[i], nullptr);
        ctc_csv_writer_append_literal(csv, name);
    }
}

/* Each feature's name is defined next to its formula, so the names are collected by extracting one proposal again. */
static void append_proposal_column_names(CtcCsvWriter *csv, const CtcProposalSet *proposal_set)
{
    const CtcProposal *proposal = proposal_set->proposals->pdata[0];
    const CtcSample *sample = &g_array_index(proposal_set->samples, CtcSample, 0);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    float values[CTC_CT_FEATURE_COUNT + CTC_MAP_FEATURE_COUNT];
    CtcFeatureList features = {.values = values, .capacity = G_N_ELEMENTS(values), .names = names};
    ctc_append_proposal_features(&features, proposal, proposal_set->pyramid, &sample->location);
    g_autofree CtcHeightMap *map = g_new0(CtcHeightMap, 1);
    CtcMapView view =
        ctc_sample_render_height_map(sample, proposal_set->pyramid->lumen->cleansed, &proposal->surface.frame, map);
    ctc_append_topographic_features(&features, &view, map->tip);
    ctc_append_wavelet_features(&features, map);
    for (int i = 0; i < CTC_TRIPLE_FEATURE_COUNT; i++)
        g_ptr_array_add(names, g_strdup_printf("Section%d%s", i / CTC_SECTION_FEATURE_COUNT + 1,
                                               SECTION_FEATURE_NAMES[i % CTC_SECTION_FEATURE_COUNT]));
    append_column_names(csv, "", (const char *const *)names->pdata, names->len);
}

static void append_header_row(CtcCsvWriter *csv, const CtcProposalSet *proposal_set)
{
    append_column_names(csv, "", DETECTION_COLUMNS, G_N_ELEMENTS(DETECTION_COLUMNS));
    append_column_names(csv, "", SAMPLE_COLUMNS, G_N_ELEMENTS(SAMPLE_COLUMNS));
    for (CtcWallFeature feature = 0; feature < CTC_WALL_FEATURE_COUNT; feature++)
        ctc_csv_writer_append_literal(csv, ctc_wall_feature_get_name(feature));
    if (proposal_set->proposals->len > 0)
        append_proposal_column_names(csv, proposal_set);
    ctc_csv_writer_end_row(csv);
}

/* Appends `count` cells, which are empty if `values` is nullptr. */
static void append_numbers(CtcCsvWriter *csv, const float *values, int count)
{
    for (int i = 0; i < count; i++)
        ctc_csv_writer_append_number(csv, "%.6g", values != nullptr ? values[i] : NAN);
}

/* `detection` is nullptr for a proposal that the model discarded, and `candidate` for one that the result omits. */
static void append_detection_cells(CtcCsvWriter *csv, const CtcDetection *detection, const CtcCandidate *candidate)
{
    ctc_csv_writer_append_literal(csv, candidate != nullptr ? candidate->id : nullptr);
    ctc_csv_writer_append_literal(csv, candidate != nullptr && candidate->marked ? "1" : "0");
    const float *score = detection != nullptr ? &detection->score : nullptr;
    append_numbers(csv, candidate != nullptr ? &(float){(float)candidate->score} : score, 1);
    ctc_csv_writer_append_literal(csv, detection != nullptr ? ctc_morphology_get_name(detection->morphology) : nullptr);
    append_numbers(csv, detection != nullptr ? (float[]){detection->diameter_mm, detection->height_mm} : nullptr, 2);
}

static void append_sample_cells(CtcCsvWriter *csv, const CtcProposalSet *proposal_set, guint sample_index)
{
    const CtcSample *sample = &g_array_index(proposal_set->samples, CtcSample, sample_index);
    bool is_region = sample->is_region;
    append_numbers(csv, (float[]){sample->center_mm.x, sample->center_mm.y, sample->center_mm.z}, 3);
    ctc_csv_writer_append_literal(csv, ctc_segment_get_name(sample->location.segment));
    append_numbers(csv, (float[]){sample->location.distance_from_anus_mm, sample->diameter_mm, sample->height_mm}, 3);
    append_numbers(csv, sample->region_id > 0 ? sample->wall_features : nullptr, CTC_REGION_FEATURE_COUNT);
    append_numbers(csv, is_region ? nullptr : sample->wall_features + CTC_REGION_FEATURE_COUNT,
                   CTC_WALL_FEATURE_COUNT - CTC_REGION_FEATURE_COUNT);
    if (proposal_set->proposals->len == 0)
        return;
    float section_means[CTC_TRIPLE_FEATURE_COUNT] = {};
    for (int triple = 0; triple < CTC_SECTION_TRIPLE_COUNT; triple++)
        for (int i = 0; i < CTC_TRIPLE_FEATURE_COUNT; i++)
            section_means[i] += sample->sections.triple[triple][i] / CTC_SECTION_TRIPLE_COUNT;
    append_numbers(csv, is_region ? nullptr : sample->ct_features, CTC_CT_FEATURE_COUNT);
    append_numbers(csv, is_region ? nullptr : sample->map_features, CTC_MAP_FEATURE_COUNT);
    append_numbers(csv, is_region ? nullptr : section_means, CTC_TRIPLE_FEATURE_COUNT);
}

bool ctc_write_candidates_csv(const CtcResearchInput *input, const char *path, GError **error)
{
    g_autoptr(CtcProposalSet) proposal_set =
        ctc_extract_all_proposals(input->lumen, input->anatomy, ctc_model_get_wall_network(input->model));
    g_autoptr(GArray) detections =
        ctc_model_predict_detections(input->model, proposal_set->samples, CTC_CLASSIFIER_FUSED);
    g_autofree bool *is_written = g_new0(bool, proposal_set->samples->len);
    g_autoptr(CtcCsvWriter) csv = ctc_csv_writer_new(CTC_CSV_DIALECT_DATA);
    append_header_row(csv, proposal_set);
    for (guint i = 0; i < detections->len; i++) {
        bool is_candidate = i < input->result->candidates->len;
        const CtcDetection *detection =
            &g_array_index(detections, CtcDetection, is_candidate ? (guint)input->detection_indices[i] : i);
        append_detection_cells(csv, detection,
                               is_candidate ? ctc_series_result_get_candidate(input->result, i) : nullptr);
        append_sample_cells(csv, proposal_set, detection->sample_index);
        ctc_csv_writer_end_row(csv);
        is_written[detection->sample_index] = true;
    }
    for (guint i = 0; i < proposal_set->samples->len; i++)
        if (!is_written[i]) {
            append_detection_cells(csv, nullptr, nullptr);
            append_sample_cells(csv, proposal_set, i);
            ctc_csv_writer_end_row(csv);
        }
    return g_file_set_contents(path, ctc_csv_writer_get_text(csv), -1, error);
}
