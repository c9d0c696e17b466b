#include "Engine/Model/centerline.h"

constexpr int SPHERE_DECIMALS = 1;
constexpr int DISTANCE_DECIMALS = 2;
/* The maximum distance from an inscribed sphere to the wall of a haustrum. */
constexpr float MAX_HAUSTRUM_DEPTH_MM = 20;

CtcStoredCenterline *ctc_stored_centerline_new(bool from_anus)
{
    CtcStoredCenterline *centerline = g_new(CtcStoredCenterline, 1);
    *centerline = (CtcStoredCenterline){g_array_new(false, false, sizeof(CtcCenterlineSample)), from_anus};
    return centerline;
}

void ctc_stored_centerline_free(CtcStoredCenterline *centerline)
{
    if (centerline == nullptr)
        return;
    g_array_unref(centerline->samples);
    g_free(centerline);
}

json_t *ctc_stored_centerline_to_json(const CtcStoredCenterline *centerline)
{
    json_t *samples = json_array();
    for (guint i = 0; i < centerline->samples->len; i++) {
        const CtcCenterlineSample *sample = &g_array_index(centerline->samples, CtcCenterlineSample, i);
        json_array_append_new(
            samples, json_pack("{so so so ss sb}", "Point", ctc_json_encode_vec3(sample->point_mm, SPHERE_DECIMALS),
                               "RadiusMm", ctc_json_encode_rounded(sample->radius_mm, SPHERE_DECIMALS), "DistanceMm",
                               ctc_json_encode_rounded(sample->distance_mm, DISTANCE_DECIMALS), "Segment",
                               ctc_segment_get_name(sample->segment), "Gap", sample->is_gap));
    }
    return json_pack("{so sb}", "Centreline", samples, "FromAnus", centerline->from_anus);
}

CtcStoredCenterline *ctc_stored_centerline_from_json(const json_t *json, GError **error)
{
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "colon", &first_error);
    g_autoptr(CtcStoredCenterline) centerline = ctc_stored_centerline_new(ctc_json_read_bool(&reader, "FromAnus"));
    CtcJsonReader samples = ctc_json_read_array(&reader, "Centreline");
    for (size_t i = 0; i < ctc_json_reader_get_length(&samples); i++) {
        CtcJsonReader element = ctc_json_read_element(&samples, i);
        CtcCenterlineSample sample = {
            .point_mm = ctc_json_read_vec3(&element, "Point"),
            .radius_mm = ctc_json_read_number(&element, "RadiusMm"),
            .distance_mm = ctc_json_read_number(&element, "DistanceMm"),
            .segment = ctc_json_read_enum(&element, "Segment", &CTC_SEGMENT_NAMES),
            .is_gap = ctc_json_read_bool(&element, "Gap"),
        };
        g_array_append_val(centerline->samples, sample);
    }
    return ctc_json_reader_finish(&reader, error) ? g_steal_pointer(&centerline) : nullptr;
}

int ctc_find_nearest_sphere(const void *points, CtcSphereGetter *get_sphere, int begin, int end, CtcVec3 point_mm,
                            float max_distance_mm)
{
    int nearest_index = -1;
    float min_distance_mm = max_distance_mm;
    for (int i = begin; i < end; i++) {
        CtcSphere sphere = get_sphere(points, i);
        float distance_mm = ctc_vec3_get_distance(sphere.center_mm, point_mm) - sphere.radius_mm;
        if (distance_mm < min_distance_mm) {
            min_distance_mm = distance_mm;
            nearest_index = i;
        }
    }
    return nearest_index;
}

static CtcSphere get_sample_sphere(const void *samples, int index)
{
    const CtcCenterlineSample *sample = (const CtcCenterlineSample *)samples + index;
    return (CtcSphere){sample->point_mm, (float)sample->radius_mm};
}

const CtcCenterlineSample *ctc_stored_centerline_find_nearest_sample(const CtcStoredCenterline *centerline,
                                                                     CtcVec3 point_mm)
{
    const GArray *samples = centerline->samples;
    int index = ctc_find_nearest_sphere(samples->data, get_sample_sphere, 0, (int)samples->len, point_mm,
                                        MAX_HAUSTRUM_DEPTH_MM);
    return index >= 0 ? &g_array_index(samples, CtcCenterlineSample, index) : nullptr;
}
