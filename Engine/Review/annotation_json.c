#include "Engine/Review/annotation_json.h"

#include "Engine/Review/coverage.h"
#include "Engine/Review/input_limits.h"
#include "Engine/Review/jpeg_header.h"
#include "Engine/Review/json_values.h"

/* Images are stored in the review, so that they follow it everywhere, and the review is read for each request. */
constexpr size_t MAX_IMAGE_BYTES = 80 << 10;
constexpr int MAX_IMAGE_SIDE = 1024;
constexpr int MAX_SAMPLE_COUNT = 400000;
constexpr int DIRECTION_DECIMALS = 4;

static json_t *encode_base64(GBytes *bytes)
{
    g_autofree char *text = g_base64_encode(g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes));
    return json_string(text);
}

static json_t *encode_camera(const CtcAnnotation *annotation)
{
    const CtcAnnotationCamera *camera = &annotation->camera;
    if (!annotation->has_camera)
        return json_null();
    return json_pack("{so so so}", "Position", ctc_json_encode_vec3(camera->position_mm, CTC_POINT_DECIMALS),
                     "Direction", ctc_json_encode_vec3(camera->direction, DIRECTION_DECIMALS), "Up",
                     ctc_json_encode_vec3(camera->up, DIRECTION_DECIMALS));
}

/* Returns the members that the stored form and the view have in common. */
static json_t *encode_content(const CtcAnnotation *annotation)
{
    json_t *json = json_pack("{ss}", "Position", ctc_position_get_name(annotation->position));
    if (annotation->kind == CTC_ANNOTATION_COVERAGE) {
        json_object_update_new(json, json_pack("{ss si so}", "Wall", annotation->wall_key, "SampleCount",
                                               annotation->sample_count, "Seen", encode_base64(annotation->seen)));
        return json;
    }
    json_object_set_new(json, "Id", json_string(annotation->id));
    json_object_set_new(json, "Point", ctc_json_encode_vec3(annotation->point_mm, CTC_POINT_DECIMALS));
    if (annotation->kind != CTC_ANNOTATION_CENTERLINE_CORRECTION) {
        json_object_update_new(json,
                               json_pack("{ss so}", "Text", annotation->text, "Camera", encode_camera(annotation)));
        return json;
    }
    json_object_set_new(json, "Kind",
                        ctc_json_encode_enum(&CTC_CORRECTION_KIND_NAMES, annotation->correction_kind, true));
    json_object_set_new(json, "Segment",
                        ctc_json_encode_enum(&CTC_SEGMENT_NAMES, annotation->segment,
                                             annotation->correction_kind == CTC_CORRECTION_BOUNDARY));
    return json;
}

json_t *ctc_annotations_to_json(const GPtrArray *annotations)
{
    json_t *json = json_array();
    for (guint i = 0; i < annotations->len; i++) {
        const CtcAnnotation *annotation = annotations->pdata[i];
        json_t *element = encode_content(annotation);
        json_object_update_new(element, json_pack("{ss ss so ss?}", "Id", annotation->id, "Type",
                                                  ctc_name_table_get_name(&CTC_ANNOTATION_KIND_NAMES, annotation->kind),
                                                  "SeriesInstanceUID", ctc_json_encode_string(annotation->series_uid),
                                                  "PixelChecksum", annotation->pixel_checksum));
        if (annotation->image != nullptr)
            json_object_set_new(element, "Image", encode_base64(annotation->image));
        json_array_append_new(json, element);
    }
    return json;
}

/* GLib's decoder skips invalid characters, so the text is compared with the encoding of its result. */
static GBytes *read_base64(const CtcJsonReader *reader, const char *key)
{
    const char *text = ctc_json_read_string(reader, key);
    size_t size = 0;
    guchar *data = g_base64_decode(text, &size);
    g_autofree char *canonical_text = g_base64_encode(data, size);
    if (!g_str_equal(text, canonical_text))
        ctc_json_reader_reject_member(reader, key, "Base64 with padding");
    return g_bytes_new_take(data, size);
}

static CtcVec3 read_point(const CtcJsonReader *reader, const char *key)
{
    CtcVec3 point_mm = ctc_json_read_vec3(reader, key);
    if (!ctc_check_point_range((CtcPatientPoint){point_mm.x, point_mm.y, point_mm.z}, key, nullptr))
        ctc_json_reader_reject_member(reader, key, "three coordinates from -100000 to 100000");
    return point_mm;
}

static void read_bookmark(CtcAnnotation *annotation, const CtcJsonReader *reader)
{
    annotation->point_mm = read_point(reader, "Point");
    annotation->text = g_strdup(ctc_json_read_optional_string(reader, "Text", ""));
    if (!ctc_check_text(annotation->text, "Text", CTC_MAX_ANNOTATION_TEXT_LENGTH, nullptr))
        ctc_json_reader_reject_member(reader, "Text", "at most 500 characters, and no control character");
    annotation->has_camera = ctc_json_reader_has_value(reader, "Camera");
    if (!annotation->has_camera)
        return;
    CtcJsonReader camera = ctc_json_read_object(reader, "Camera");
    annotation->camera.position_mm = read_point(&camera, "Position");
    annotation->camera.direction = read_point(&camera, "Direction");
    annotation->camera.up = read_point(&camera, "Up");
}

static void read_image(CtcAnnotation *annotation, const CtcJsonReader *reader)
{
    annotation->image = read_base64(reader, "Image");
    if (g_bytes_get_size(annotation->image) > MAX_IMAGE_BYTES ||
        !ctc_read_jpeg_size(annotation->image, &annotation->width, &annotation->height) ||
        MAX(annotation->width, annotation->height) > MAX_IMAGE_SIDE)
        ctc_json_reader_reject_member(reader, "Image", "a JPEG of at most 80 KiB and 1024 pixels a side");
}

static void read_correction(CtcAnnotation *annotation, const CtcJsonReader *reader)
{
    /* An action names its series by an index, so the engine's decoder gets a placeholder. */
    g_autoptr(json_t) json = json_pack("{ss}", "SeriesInstanceUID", "");
    json_object_update_missing(json, (json_t *)reader->value);
    CtcJsonReader completed = *reader;
    completed.value = json;
    CtcCenterlineCorrection correction = ctc_centerline_correction_read_json(&completed);
    annotation->correction_kind = correction.kind;
    annotation->segment = correction.segment;
    annotation->point_mm = correction.point_mm;
}

static void read_coverage(CtcAnnotation *annotation, const CtcJsonReader *reader)
{
    ctc_json_read_string_into(reader, "Wall", annotation->wall_key, sizeof annotation->wall_key);
    int sample_count = annotation->sample_count = ctc_json_read_int(reader, "SampleCount");
    annotation->seen = read_base64(reader, "Seen");
    size_t size = 0;
    const uint8_t *bits = g_bytes_get_data(annotation->seen, &size);
    if (sample_count < 1 || sample_count > MAX_SAMPLE_COUNT)
        ctc_json_reader_reject_member(reader, "SampleCount", "an integer from 1 to 400000");
    else if (size != (size_t)(sample_count + 7) / 8 || bits[size - 1] >> ((sample_count - 1) % 8 + 1) != 0)
        ctc_json_reader_reject_member(reader, "Seen", "one bit for each of SampleCount samples, padded with zeros");
}

CtcAnnotation *ctc_annotation_read_content(const CtcJsonReader *reader, CtcAnnotationKind kind)
{
    CtcAnnotation *annotation = g_new0(CtcAnnotation, 1);
    annotation->kind = kind;
    if (kind == CTC_ANNOTATION_COVERAGE)
        read_coverage(annotation, reader);
    else if (kind == CTC_ANNOTATION_CENTERLINE_CORRECTION)
        read_correction(annotation, reader);
    else
        read_bookmark(annotation, reader);
    if (kind == CTC_ANNOTATION_SNAPSHOT)
        read_image(annotation, reader);
    return annotation;
}

GPtrArray *ctc_annotations_read_json(const CtcJsonReader *array)
{
    GPtrArray *annotations = ctc_annotations_new();
    for (size_t i = 0; i < ctc_json_reader_get_length(array); i++) {
        CtcJsonReader element = ctc_json_read_element(array, i);
        CtcAnnotation *annotation =
            ctc_annotation_read_content(&element, ctc_json_read_enum(&element, "Type", &CTC_ANNOTATION_KIND_NAMES));
        annotation->id = g_strdup(ctc_json_read_nonempty_string(&element, "Id"));
        annotation->series_uid = g_strdup(ctc_json_read_string(&element, "SeriesInstanceUID"));
        annotation->pixel_checksum = g_strdup(ctc_json_read_nullable_string(&element, "PixelChecksum"));
        annotation->position = ctc_json_read_enum(&element, "Position", &CTC_POSITION_NAMES);
        g_ptr_array_add(annotations, annotation);
    }
    return annotations;
}

static json_t *encode_view(const CtcAnnotation *annotation, const CtcStudyResult *result)
{
    json_t *json = encode_content(annotation);
    int series_index = ctc_annotation_find_series(annotation, result);
    json_object_set_new(json, "Series", series_index >= 0 ? json_integer(series_index) : json_null());
    if (annotation->kind == CTC_ANNOTATION_COVERAGE)
        json_object_set_new(json, "Percent", ctc_json_encode_number(ctc_compute_coverage_percent(annotation)));
    if (annotation->kind == CTC_ANNOTATION_SNAPSHOT)
        json_object_update_new(json, json_pack("{ss++ si si}", "File", "review/snapshots/", annotation->id, ".jpg",
                                               "Width", annotation->width, "Height", annotation->height));
    return json;
}

json_t *ctc_annotation_views_to_json(const CtcReviewContext *context)
{
    static const char *const MEMBER_NAMES[] = {
        [CTC_ANNOTATION_BOOKMARK] = "Bookmarks",
        [CTC_ANNOTATION_SNAPSHOT] = "Snapshots",
        [CTC_ANNOTATION_CENTERLINE_CORRECTION] = "CenterlineCorrections",
        [CTC_ANNOTATION_COVERAGE] = "Coverage",
    };
    json_t *json = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(MEMBER_NAMES); i++)
        json_object_set_new(json, MEMBER_NAMES[i], json_array());
    for (guint i = 0; i < context->review->annotations->len; i++) {
        const CtcAnnotation *annotation = context->review->annotations->pdata[i];
        if (annotation->kind != CTC_ANNOTATION_COVERAGE || ctc_is_current_coverage(annotation, context))
            json_array_append_new(json_object_get(json, MEMBER_NAMES[annotation->kind]),
                                  encode_view(annotation, context->result));
    }
    return json;
}
