#include "Engine/Model/centerline_correction.h"

/* No scanner's coordinates reach this magnitude, and single precision resolves CTC_POINT_DECIMALS below it. */
constexpr float MAX_COORDINATE_MM = 100000;

static const char *const KIND_NAMES[] = {
    [CTC_CORRECTION_EXCLUDE] = "Exclude",
    [CTC_CORRECTION_INCLUDE] = "Include",
    [CTC_CORRECTION_BOUNDARY] = "Boundary",
};

const CtcNameTable CTC_CORRECTION_KIND_NAMES = CTC_NAME_TABLE(KIND_NAMES);

json_t *ctc_centerline_correction_to_json(const CtcCenterlineCorrection *correction)
{
    return json_pack("{ss so ss? so ss?}", "Kind",
                     ctc_name_table_get_name(&CTC_CORRECTION_KIND_NAMES, correction->kind), "SeriesInstanceUID",
                     ctc_json_encode_string(correction->series_uid), "PixelChecksum",
                     correction->pixel_checksum[0] != '\0' ? correction->pixel_checksum : nullptr, "Point",
                     ctc_json_encode_vec3(correction->point_mm, CTC_POINT_DECIMALS), "Segment",
                     correction->kind == CTC_CORRECTION_BOUNDARY ? ctc_segment_get_name(correction->segment) : nullptr);
}

static CtcSegment read_segment(const CtcJsonReader *reader, CtcCorrectionKind kind)
{
    if (kind != CTC_CORRECTION_BOUNDARY) {
        if (ctc_json_reader_has_value(reader, "Segment"))
            ctc_json_reader_reject_member(reader, "Segment", "null, unless Kind is Boundary");
        return CTC_SEGMENT_UNKNOWN;
    }
    CtcSegment segment = ctc_json_read_enum(reader, "Segment", &CTC_SEGMENT_NAMES);
    if (segment == CTC_SEGMENT_RECTUM || segment == CTC_SEGMENT_UNKNOWN)
        ctc_json_reader_reject_member(reader, "Segment", "a segment from Sigmoid to Cecum");
    return segment;
}

CtcCenterlineCorrection ctc_centerline_correction_read_json(const CtcJsonReader *reader)
{
    CtcCenterlineCorrection correction = {.kind = ctc_json_read_enum(reader, "Kind", &CTC_CORRECTION_KIND_NAMES)};
    ctc_json_read_string_into(reader, "SeriesInstanceUID", correction.series_uid, sizeof correction.series_uid);
    if (ctc_json_reader_has_value(reader, "PixelChecksum"))
        ctc_json_read_string_into(reader, "PixelChecksum", correction.pixel_checksum, sizeof correction.pixel_checksum);
    correction.point_mm = ctc_json_read_vec3(reader, "Point");
    if (!(ctc_vec3_get_length(correction.point_mm) < MAX_COORDINATE_MM))
        ctc_json_reader_reject_member(reader, "Point", "a point within 100000 mm of the origin");
    correction.segment = read_segment(reader, correction.kind);
    return correction;
}

GArray *ctc_centerline_corrections_new(void)
{
    return g_array_new(false, false, sizeof(CtcCenterlineCorrection));
}

json_t *ctc_centerline_corrections_to_json(const GArray *corrections)
{
    json_t *json = json_array();
    for (guint i = 0; i < corrections->len; i++)
        json_array_append_new(
            json, ctc_centerline_correction_to_json(ctc_centerline_corrections_get_element(corrections, i)));
    return json;
}

void ctc_centerline_corrections_read_json(GArray *corrections, const CtcJsonReader *reader, const char *key)
{
    CtcJsonReader array = ctc_json_read_array(reader, key);
    if (ctc_json_reader_get_length(&array) > CTC_MAX_CORRECTION_COUNT) {
        g_autofree char *expected = g_strdup_printf("at most %zu corrections", CTC_MAX_CORRECTION_COUNT);
        ctc_json_reader_reject_member(reader, key, expected);
        return;
    }
    for (size_t i = 0; i < ctc_json_reader_get_length(&array); i++) {
        CtcJsonReader element = ctc_json_read_element(&array, i);
        CtcCenterlineCorrection correction = ctc_centerline_correction_read_json(&element);
        g_array_append_val(corrections, correction);
    }
}
