#include "Engine/Model/colon_summary.h"

constexpr int FRACTION_DECIMALS = 3;

json_t *ctc_colon_summary_to_json(const CtcColonSummary *colon)
{
    json_t *segments = json_array();
    for (CtcSegment segment = CTC_SEGMENT_RECTUM; segment < CTC_SEGMENT_COUNT; segment++) {
        const CtcSegmentResult *result = &colon->segments[segment];
        json_array_append_new(segments, json_pack("{ss so so ss}", "Name", ctc_segment_get_name(segment), "LengthMm",
                                                  ctc_json_encode_integer(result->length_mm), "DiameterMm",
                                                  ctc_json_encode_integer(result->diameter_mm), "Distension",
                                                  ctc_distension_get_name(result->distension)));
        if (!isnan(result->untagged_fraction))
            json_object_update_new(json_array_get(segments, segment),
                                   json_pack("{so so}", "UntaggedFraction",
                                             ctc_json_encode_rounded(result->untagged_fraction, FRACTION_DECIMALS),
                                             "TaggedFraction",
                                             ctc_json_encode_rounded(result->tagged_fraction, FRACTION_DECIMALS)));
    }
    return json_pack("{so so so so}", "GasMl", ctc_json_encode_integer(colon->gas_ml), "FluidMl",
                     ctc_json_encode_integer(colon->fluid_ml), "LengthMm", ctc_json_encode_integer(colon->length_mm),
                     "Segments", segments);
}

CtcColonSummary ctc_colon_summary_read_json(const CtcJsonReader *reader, const char *key)
{
    CtcJsonReader object = ctc_json_read_object(reader, key);
    CtcColonSummary colon = {};
    colon.gas_ml = ctc_json_read_nullable_number(&object, "GasMl");
    colon.fluid_ml = ctc_json_read_nullable_number(&object, "FluidMl");
    colon.length_mm = ctc_json_read_nullable_number(&object, "LengthMm");
    CtcJsonReader segments = ctc_json_read_tuple(&object, "Segments", CTC_SEGMENT_COUNT);
    for (CtcSegment segment = CTC_SEGMENT_RECTUM; segment < CTC_SEGMENT_COUNT; segment++) {
        CtcJsonReader element = ctc_json_read_element(&segments, segment);
        if (ctc_json_read_enum(&element, "Name", &CTC_SEGMENT_NAMES) != segment)
            ctc_json_reader_reject_member(&element, "Name", ctc_segment_get_name(segment));
        colon.segments[segment].length_mm = ctc_json_read_nullable_number(&element, "LengthMm");
        colon.segments[segment].diameter_mm = ctc_json_read_nullable_number(&element, "DiameterMm");
        colon.segments[segment].distension = ctc_json_read_enum(&element, "Distension", &CTC_DISTENSION_NAMES);
        bool has_fractions = ctc_json_reader_has_value(&element, "UntaggedFraction");
        colon.segments[segment].untagged_fraction =
            has_fractions ? ctc_json_read_number(&element, "UntaggedFraction") : NAN;
        colon.segments[segment].tagged_fraction =
            has_fractions ? ctc_json_read_number(&element, "TaggedFraction") : NAN;
    }
    return colon;
}
