#include "Engine/Model/geometry.h"

constexpr int ORIGIN_DECIMALS = 3;
constexpr int THICKNESS_DECIMALS = 3;
/* For spacings and direction cosines, whose rounding errors accumulate over hundreds of voxels. */
constexpr int STEP_DECIMALS = 6;

CtcSeriesGeometry *ctc_series_geometry_new(void)
{
    CtcSeriesGeometry *geometry = g_new0(CtcSeriesGeometry, 1);
    geometry->gaps = g_array_new(false, false, sizeof(CtcSliceGap));
    return geometry;
}

void ctc_series_geometry_free(CtcSeriesGeometry *geometry)
{
    if (geometry == nullptr)
        return;
    g_array_unref(geometry->gaps);
    g_free(geometry);
}

static json_t *encode_pair(double first, double second, int decimals)
{
    return json_pack("[oo]", ctc_json_encode_rounded(first, decimals), ctc_json_encode_rounded(second, decimals));
}

json_t *ctc_series_geometry_to_json(const CtcSeriesGeometry *geometry)
{
    json_t *gaps = json_array();
    for (guint i = 0; i < geometry->gaps->len; i++) {
        CtcSliceGap gap = g_array_index(geometry->gaps, CtcSliceGap, i);
        json_array_append_new(gaps, encode_pair(gap.from_mm, gap.to_mm, CTC_POINT_DECIMALS));
    }
    json_t *orientation = ctc_json_encode_vec3(geometry->row_direction, STEP_DECIMALS);
    g_autoptr(json_t) column_direction = ctc_json_encode_vec3(geometry->column_direction, STEP_DECIMALS);
    json_array_extend(orientation, column_direction);

    json_t *json = json_object();
    json_object_set_new(json, "Size", json_pack("[iii]", geometry->size[0], geometry->size[1], geometry->size[2]));
    json_object_set_new(json, "Origin", ctc_json_encode_vec3(geometry->origin_mm, ORIGIN_DECIMALS));
    json_object_set_new(json, "Spacing", ctc_json_encode_vec3(geometry->spacing_mm, STEP_DECIMALS));
    json_object_set_new(json, "Resampled", json_boolean(geometry->resampled));
    json_object_set_new(json, "Gaps", gaps);
    json_object_set_new(json, "FrameOfReferenceUID", ctc_json_encode_string(geometry->frame_of_reference_uid));
    json_object_set_new(json, "SOPClassUID", ctc_json_encode_string(geometry->sop_class_uid));
    json_object_set_new(json, "PixelSpacing",
                        encode_pair(geometry->pixel_spacing_mm[0], geometry->pixel_spacing_mm[1], STEP_DECIMALS));
    json_object_set_new(json, "Orientation", orientation);
    json_object_set_new(json, "SliceThicknessMm",
                        ctc_json_encode_rounded(geometry->slice_thickness_mm, THICKNESS_DECIMALS));
    return json;
}

static void read_volume_members(CtcSeriesGeometry *geometry, const CtcJsonReader *object)
{
    CtcJsonReader size = ctc_json_read_tuple(object, "Size", G_N_ELEMENTS(geometry->size));
    for (size_t axis = 0; axis < G_N_ELEMENTS(geometry->size); axis++) {
        CtcJsonReader element = ctc_json_read_element(&size, axis);
        geometry->size[axis] = ctc_json_read_int(&element, nullptr);
    }
    geometry->origin_mm = ctc_json_read_vec3_with_nulls(object, "Origin");
    geometry->spacing_mm = ctc_json_read_vec3_with_nulls(object, "Spacing");
    geometry->resampled = ctc_json_read_bool(object, "Resampled");
    CtcJsonReader gaps = ctc_json_read_array(object, "Gaps");
    for (size_t i = 0; i < ctc_json_reader_get_length(&gaps); i++) {
        CtcJsonReader element = ctc_json_read_element(&gaps, i);
        double bounds_mm[2];
        ctc_json_read_nullable_numbers(&element, nullptr, bounds_mm, G_N_ELEMENTS(bounds_mm));
        g_array_append_vals(geometry->gaps, &(CtcSliceGap){bounds_mm[0], bounds_mm[1]}, 1);
    }
}

static void read_image_members(CtcSeriesGeometry *geometry, const CtcJsonReader *object)
{
    ctc_json_read_string_into(object, "FrameOfReferenceUID", geometry->frame_of_reference_uid, CTC_UID_SIZE);
    ctc_json_read_string_into(object, "SOPClassUID", geometry->sop_class_uid, CTC_UID_SIZE);
    ctc_json_read_nullable_numbers(object, "PixelSpacing", geometry->pixel_spacing_mm,
                                   G_N_ELEMENTS(geometry->pixel_spacing_mm));
    double cosines[6];
    ctc_json_read_nullable_numbers(object, "Orientation", cosines, G_N_ELEMENTS(cosines));
    geometry->row_direction = ctc_make_vec3((float)cosines[0], (float)cosines[1], (float)cosines[2]);
    geometry->column_direction = ctc_make_vec3((float)cosines[3], (float)cosines[4], (float)cosines[5]);
    geometry->slice_thickness_mm = ctc_json_read_nullable_number(object, "SliceThicknessMm");
}

CtcSeriesGeometry *ctc_series_geometry_read_json(const CtcJsonReader *reader, const char *key)
{
    CtcJsonReader object = ctc_json_read_object(reader, key);
    CtcSeriesGeometry *geometry = ctc_series_geometry_new();
    read_volume_members(geometry, &object);
    read_image_members(geometry, &object);
    return geometry;
}
