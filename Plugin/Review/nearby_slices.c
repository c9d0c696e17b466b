#include "Plugin/Review/nearby_slices.h"

#include <string.h>

#include "Engine/Review/number_format.h"
#include "Plugin/Base/json.h"
#include "Plugin/Base/strv.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Process/child.h"
#include "Plugin/Store/instance_cache.h"

constexpr double THICK_SLICE_MM = 5;

/* A multi-frame image has no position in Orthanc's index, so it always counts as near. */
static bool is_near(const CtcOrthancInstance *instance, double z_mm, double margin_mm)
{
    const char *last_separator = strrchr(instance->position, '\\');
    return last_separator == nullptr || fabs(g_ascii_strtod(last_separator + 1, nullptr) - z_mm) <= margin_mm;
}

bool ctc_scratch_add_nearby_slices(const CtcScratch *scratch, const CtcStudySnapshot *snapshot, int series_index,
                                   double z_mm, double margin_mm, GError **error)
{
    const CtcStudyResult *result = snapshot->result;
    /* The engine numbers several scans with one UID as it did in the analysis only if it gets all their slices. */
    if (ctc_count_scans(result, series_index) > 1)
        margin_mm = INFINITY;
    const CtcOrthancSeries *series =
        ctc_study_inputs_find_series(snapshot->inputs, ctc_study_result_get_series(result, series_index)->series_uid);
    if (series == nullptr)
        return ctc_set_http_error(error, CTC_HTTP_NOT_FOUND, "The study no longer has series %d.", series_index);
    /* A change of the images since the result makes the state pending. */
    const char *fingerprint = !snapshot->state->is_pending ? snapshot->state->fingerprint : nullptr;
    g_autoptr(GPtrArray) instances = ctc_instance_cache_list(fingerprint, series->id, error);
    if (instances == nullptr)
        return false;
    bool has_slices = false;
    for (guint i = 0; i < instances->len; i++) {
        const CtcOrthancInstance *instance = instances->pdata[i];
        if (!is_near(instance, z_mm, margin_mm))
            continue;
        if (!ctc_scratch_add_instance(scratch, instance, error))
            return false;
        has_slices = true;
    }
    return has_slices || ctc_set_http_error(error, CTC_HTTP_UNPROCESSABLE, "The point lies outside the scan.");
}

static bool run_measure_command(const CtcScratch *scratch, const CtcStudySnapshot *snapshot, int series_index,
                                CtcPatientPoint point_mm, double known_diameter_mm, CtcCandidate *candidate,
                                GError **error)
{
    g_autoptr(GString) point_option = g_string_new("--point=");
    ctc_append_decimal(point_option, "%.3f", point_mm.x);
    ctc_append_decimal(g_string_append_c(point_option, ','), "%.3f", point_mm.y);
    ctc_append_decimal(g_string_append_c(point_option, ','), "%.3f", point_mm.z);
    g_autoptr(GString) diameter_option = g_string_new("--diameter=");
    ctc_append_decimal(diameter_option, "%.1f", known_diameter_mm);
    g_autofree char *scan_option = g_strdup_printf("--scan=%d", ctc_get_scan_number(snapshot->result, series_index));
    /* With the built-in model, the nullptr in place of "--model" ends the arguments. */
    const char *model_path = ctc_get_settings()->model_path;
    CtcChild child = {.scratch = scratch,
                      .arguments =
                          CTC_STRV("measure", CTC_SCRATCH_INPUT, point_option->str, diameter_option->str, scan_option,
                                   "--json", "--output=.", model_path != nullptr ? "--model" : nullptr, model_path)};
    g_autoptr(GBytes) output = ctc_child_run(&child, error);
    g_autoptr(json_t) json = ctc_json_from_bytes(output, error);
    return json != nullptr && ctc_candidate_from_json(json, candidate, error);
}

bool ctc_measure_in_nearby_slices(const CtcScratch *scratch, const CtcStudySnapshot *snapshot, int series_index,
                                  CtcPatientPoint point_mm, double known_diameter_mm, CtcCandidate *candidate,
                                  GError **error)
{
    /* Only a mass needs the second radius, and the engine reports it as cut off within the first. */
    const double radii_mm[] = {CTC_MEASURE_RADIUS_MM, CTC_MEASURE_MASS_RADIUS_MM};
    for (size_t i = 0; i < G_N_ELEMENTS(radii_mm) && (i == 0 || candidate->cut_off); i++)
        if (!ctc_scratch_add_nearby_slices(scratch, snapshot, series_index, point_mm.z, radii_mm[i] + THICK_SLICE_MM,
                                           error) ||
            !run_measure_command(scratch, snapshot, series_index, point_mm, known_diameter_mm, candidate, error))
            return false;
    return true;
}
