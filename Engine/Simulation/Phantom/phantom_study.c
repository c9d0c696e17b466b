#include "Engine/Simulation/Phantom/phantom_study.h"

#include "Engine/Base/error.h"
#include "Engine/Base/files.h"
#include "Engine/Dicom/series_writer.h"
#include "Engine/Dicom/uid.h"
#include "Engine/Labels/labels.h"
#include "Engine/Simulation/truth_files.h"

/* The ground truth of one series, retained after its volume has been written. */
typedef struct {
    CtcUid uid;
    CtcPosition position;
    float length_mm;
    GArray *polyps;     /* CtcPhantomPolyp */
    GArray *centerline; /* CtcPhantomCenterlinePoint */
} SeriesGroundTruth;

static void series_ground_truth_clear(void *data)
{
    SeriesGroundTruth *series = data;
    g_array_unref(series->polyps);
    g_array_unref(series->centerline);
}

static char *format_directory_name(CtcPosition position)
{
    return g_ascii_strdown(ctc_position_get_name(position), -1);
}

static json_t *polyp_to_json(const CtcPhantomPolyp *polyp)
{
    const CtcPhantomLesion *lesion = &polyp->lesion;
    return json_pack(
        "{si so so so ss ss so sb}", "Number", polyp->number, "Center", ctc_json_encode_vec3(polyp->center_mm, 2),
        "DiameterMm", ctc_json_encode_rounded(lesion->diameter_mm, 2), "HeightMm",
        ctc_json_encode_rounded(lesion->height_mm, 2), "Morphology", ctc_morphology_get_name(lesion->morphology),
        "Segment", ctc_segment_get_name(lesion->segment), "DistanceFromAnusMm",
        ctc_json_encode_rounded(polyp->distance_from_anus_mm, 1), "Submerged", polyp->submerged);
}

static json_t *series_to_json(const SeriesGroundTruth *series)
{
    json_t *polyps = json_array(), *centerline = json_array();
    for (guint i = 0; i < series->polyps->len; i++)
        json_array_append_new(polyps, polyp_to_json(&g_array_index(series->polyps, CtcPhantomPolyp, i)));
    for (guint i = 0; i < series->centerline->len; i++) {
        const CtcPhantomCenterlinePoint *point = &g_array_index(series->centerline, CtcPhantomCenterlinePoint, i);
        json_array_append_new(centerline, json_pack("{so so ss}", "Point", ctc_json_encode_vec3(point->point_mm, 1),
                                                    "RadiusMm", ctc_json_encode_rounded(point->radius_mm, 1), "Segment",
                                                    ctc_segment_get_name(point->segment)));
    }
    g_autofree char *directory_name = format_directory_name(series->position);
    return json_pack("{ss ss ss so so so}", "SeriesInstanceUID", series->uid.text, "Folder", directory_name, "Position",
                     ctc_position_get_name(series->position), "LengthMm", ctc_json_encode_rounded(series->length_mm, 1),
                     "Polyps", polyps, "Centreline", centerline);
}

static CtcLabel create_study_label(CtcLabelKind kind, const CtcSeriesOptions *options)
{
    CtcLabel label = ctc_label_create_empty(kind);
    label.patient_id = (char *)options->patient_id;
    label.study_uid = (char *)options->study_uid;
    return label;
}

/* The labels borrow their strings from @series, @options and @lesion_names. */
static void append_labels(GArray *labels, const SeriesGroundTruth *series, const CtcSeriesOptions *options,
                          GStringChunk *lesion_names)
{
    for (guint i = 0; i < series->polyps->len; i++) {
        const CtcPhantomPolyp *polyp = &g_array_index(series->polyps, CtcPhantomPolyp, i);
        g_autofree char *number = g_strdup_printf("%d", polyp->number);
        CtcLabel label = create_study_label(CTC_LABEL_LESION, options);
        label.series_uid = (char *)series->uid.text;
        label.position = series->position;
        label.lesion_name = g_string_chunk_insert_const(lesion_names, number);
        label.has_point = label.has_morphology = true;
        label.point_mm = polyp->center_mm;
        label.diameter_mm = polyp->lesion.diameter_mm;
        label.height_mm = polyp->lesion.height_mm;
        label.segment = polyp->lesion.segment;
        label.morphology = polyp->lesion.morphology;
        g_array_append_val(labels, label);
    }
}

/* @ground_truths holds a SeriesGroundTruth for each series of the study. */
static bool write_ground_truth(const GArray *ground_truths, const CtcSeriesOptions *options, const char *directory,
                               GError **error)
{
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(CtcLabel));
    g_autoptr(GStringChunk) lesion_names = g_string_chunk_new(G_ASCII_DTOSTR_BUF_SIZE);
    json_t *series_array = json_array();
    for (guint i = 0; i < ground_truths->len; i++) {
        const SeriesGroundTruth *series = &g_array_index(ground_truths, SeriesGroundTruth, i);
        json_array_append_new(series_array, series_to_json(series));
        append_labels(labels, series, options, lesion_names);
    }
    if (labels->len == 0) {
        CtcLabel negative = create_study_label(CTC_LABEL_NEGATIVE, options);
        g_array_append_val(labels, negative);
    }
    g_autoptr(json_t) json = json_pack("{si ss so}", "FormatVersion", CTC_TRUTH_FORMAT_VERSION, "StudyInstanceUID",
                                       options->study_uid, "Series", series_array);
    return ctc_write_truth_files(json, labels, directory, error);
}

/* Generates and writes the series for the position in @options, and appends its ground truth to @ground_truths. */
static bool write_series(const CtcPhantomStudy *study, CtcSeriesOptions options, const char *directory,
                         GArray *ground_truths, GError **error)
{
    g_autoptr(CtcPhantom) phantom = ctc_phantom_new(&study->phantom, options.position);
    SeriesGroundTruth series = {ctc_uid_new(), options.position, phantom->length_mm, g_array_ref(phantom->polyps),
                                g_array_ref(phantom->centerline)};
    g_array_append_val(ground_truths, series);
    options.series_uid = series.uid.text;
    options.series_description = ctc_position_get_name(options.position);
    options.thickness_mm = phantom->thickness_mm;
    g_autofree char *directory_name = format_directory_name(options.position);
    g_autofree char *path = g_build_filename(directory, directory_name, nullptr);
    return ctc_series_write(phantom->ct, &options, path, error);
}

bool ctc_phantom_study_write(const CtcPhantomStudy *study, const char *directory, GError **error)
{
    if (!ctc_check_directory_empty(directory, error))
        return false;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *today = g_date_time_format(now, "%Y%m%d");
    g_autofree char *default_patient_id = g_strdup_printf("PHANTOM-%u", study->phantom.seed);
    CtcUid new_uid = ctc_uid_new();
    CtcSeriesOptions options = {.patient_name = study->patient_name != nullptr ? study->patient_name : "Phantom^Colon",
                                .patient_id = study->patient_id != nullptr ? study->patient_id : default_patient_id,
                                .study_date = study->study_date != nullptr ? study->study_date : today,
                                .study_uid = study->study_uid != nullptr ? study->study_uid : new_uid.text,
                                .study_description = "CT colonography phantom",
                                .feet_first = study->feet_first};
    g_autoptr(GArray) ground_truths = g_array_new(false, false, sizeof(SeriesGroundTruth));
    g_array_set_clear_func(ground_truths, series_ground_truth_clear);
    for (int i = 0; i < study->position_count; i++) {
        options.position = study->positions[i];
        options.series_number = i + 1;
        if (!write_series(study, options, directory, ground_truths, error))
            return false;
    }
    return write_ground_truth(ground_truths, &options, directory, error);
}
