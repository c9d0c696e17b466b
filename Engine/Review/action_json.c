#include "Engine/Review/action_json.h"

#include "Engine/Review/annotation_json.h"
#include "Engine/Review/colonoscopy_json.h"
#include "Engine/Review/error.h"
#include "Engine/Review/input_limits.h"
#include "Engine/Review/lesion_json.h"
#include "Engine/Review/observation_json.h"
#include "Engine/Review/report_fields_json.h"
#include "Engine/Review/undo_json.h"

constexpr long MAX_TEXT_LENGTH = 20000; /* about ten pages */
constexpr long MAX_SIGNER_LENGTH = 64;  /* the limit of a DICOM person name */
constexpr long MAX_REASON_LENGTH = 1000;

typedef bool MemberDecoder(CtcAction *action, const json_t *request, GError **error);

/* Returns the member @key of @request, or nullptr if it is absent or null. */
static const json_t *get_value(const json_t *request, const char *key)
{
    const json_t *value = json_object_get(request, key);
    return json_is_null(value) ? nullptr : value;
}

static bool is_null(const json_t *request, const char *key)
{
    return json_is_null(json_object_get(request, key));
}

/* Sets *@value to the value in @table of the member @key, or to -1 if the member is absent or null. */
static bool decode_enum(const json_t *request, const char *key, const CtcNameTable *table, int *value, GError **error)
{
    *value = ctc_name_table_find_value(table, json_string_value(get_value(request, key)));
    if (*value >= 0 || get_value(request, key) == nullptr)
        return true;
    g_autoptr(GString) names = g_string_new(nullptr);
    for (int i = 0; i < table->count; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", table->names[i]);
    return ctc_set_invalid_request_error(error, "%s must be one of %s.", key, names->str);
}

/* Sets *@text to a copy of the member @key, or of "" if the member is absent or null. */
static bool decode_text(const json_t *request, const char *key, long max_length, char **text, GError **error)
{
    if (get_value(request, key) != nullptr && !json_is_string(get_value(request, key)))
        return ctc_set_invalid_request_error(error, "%s must be text.", key);
    const char *value = ctc_json_get_string(request, key);
    if (!ctc_check_text(value, key, max_length, error))
        return false;
    *text = g_strdup(value);
    return true;
}

/* Converts the first error of @reader, a reader on the request, to CTC_REVIEW_ERROR_INVALID. */
static bool finish_request(const CtcJsonReader *reader, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    return ctc_json_reader_finish(reader, &cause) || ctc_set_invalid_request_error(error, "%s", cause->message);
}

static bool decode_lesion_id(const json_t *request, const char *key, char **id, GError **error)
{
    *id = g_strdup(json_string_value(get_value(request, key)));
    return *id != nullptr ||
           ctc_set_invalid_request_error(error, "%s must be the Id of one of the study's lesions.", key);
}

static bool decode_reject(CtcAction *action, const json_t *request, GError **error)
{
    int reason = -1;
    if (!decode_enum(request, "Reason", &CTC_REJECTION_REASON_NAMES, &reason, error))
        return false;
    if (reason < 0)
        return ctc_set_invalid_request_error(error, "A rejection needs a Reason.");
    action->reason = reason;
    return true;
}

static bool decode_corrections(CtcAction *action, const json_t *request, GError **error)
{
    const json_t *diameter = get_value(request, "DiameterMm");
    double diameter_mm = ctc_json_get_number_or_nan(request, "DiameterMm");
    int morphology = -1, segment = -1;
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(request, "request", &first_error);
    if ((diameter != nullptr && !ctc_check_diameter_range(diameter_mm, error)) ||
        !decode_enum(request, "Morphology", &CTC_MORPHOLOGY_NAMES, &morphology, error) ||
        !decode_enum(request, "Segment", &CTC_SEGMENT_NAMES, &segment, error))
        return false;
    action->corrections = (CtcCorrectionEdit){
        .values.has_diameter = diameter != nullptr,
        .values.diameter_mm = diameter_mm,
        .values.diameter_is_integer = json_is_integer(diameter),
        .values.has_morphology = morphology >= 0,
        .values.morphology = MAX(morphology, 0),
        .values.has_segment = segment >= 0,
        .values.segment = MAX(segment, 0),
        .resets_diameter = is_null(request, "DiameterMm"),
        .resets_morphology = is_null(request, "Morphology"),
        .resets_segment = is_null(request, "Segment"),
        .values.qualifiers = ctc_lesion_qualifiers_read_json(&reader),
        .resets_confidence = is_null(request, "Confidence"),
        .resets_benign = is_null(request, "Benign"),
        .resets_flexure = is_null(request, "Flexure"),
    };
    return finish_request(&reader, error);
}

static bool decode_join(CtcAction *action, const json_t *request, GError **error)
{
    return decode_lesion_id(request, "Other", &action->other_id, error);
}

/* Returns NAN, which is out of range, unless @point has three elements and the one at @axis is a number. */
static double get_coordinate(const json_t *point, size_t axis)
{
    const json_t *coordinate = json_array_get(point, axis);
    return json_array_size(point) == 3 && json_is_number(coordinate) ? json_number_value(coordinate) : NAN;
}

static bool decode_add(CtcAction *action, const json_t *request, GError **error)
{
    const json_t *series = get_value(request, "Series"), *point = get_value(request, "Point");
    action->series_index = json_is_integer(series) ? json_integer_value(series) : -1;
    action->has_point = point != nullptr;
    action->point_mm = (CtcPatientPoint){get_coordinate(point, 0), get_coordinate(point, 1), get_coordinate(point, 2)};
    return decode_corrections(action, request, error) &&
           (!action->has_point || ctc_check_point_range(action->point_mm, "Point", error));
}

static bool decode_pair(CtcAction *action, const json_t *request, GError **error)
{
    const json_t *prior = get_value(request, "Prior");
    action->prior_id = g_strdup(json_string_value(prior));
    return prior == nullptr || json_is_string(prior) ||
           ctc_set_invalid_request_error(error, "Prior must be the Id of a lesion of an earlier study, or null.");
}

static bool decode_unpair(CtcAction *action, const json_t *request, GError **error)
{
    action->prior_id = g_strdup(json_string_value(get_value(request, "Prior")));
    return action->prior_id != nullptr ||
           ctc_set_invalid_request_error(error, "Prior must be the Id of a lesion of an earlier study.");
}

static bool decode_resolution(CtcAction *action, const json_t *request, GError **error)
{
    const char *resolution = ctc_json_get_string(request, "Resolution");
    action->conflict_id = g_strdup(ctc_json_get_string(request, "Conflict"));
    action->combines_reviews = g_str_equal(resolution, "Combine");
    return action->combines_reviews || g_str_equal(resolution, "Dismiss") ||
           ctc_set_invalid_request_error(error, "Resolution must be one of Combine, Dismiss.");
}

/* A null member restores the field's default. */
static bool decode_report_edit(CtcAction *action, const json_t *request, GError **error)
{
    CtcReportEdit *edit = &action->report;
    int category = -1, extracolonic = -1;
    if (!decode_enum(request, "Category", &CTC_CATEGORY_NAMES, &category, error) ||
        !decode_enum(request, "Extracolonic", &CTC_EXTRACOLONIC_NAMES, &extracolonic, error))
        return false;
    edit->values = ctc_make_report_fields();
    edit->values.category = category >= 0 ? category : CTC_CATEGORY_NONE;
    edit->values.extracolonic = extracolonic >= 0 ? extracolonic : CTC_EXTRACOLONIC_NOT_ASSESSED;
    for (int i = 0; i < CTC_REPORT_FIELD_COUNT; i++)
        edit->sets_field[i] = json_object_get(request, ctc_name_table_get_name(&CTC_REPORT_FIELD_NAMES, i)) != nullptr;
    for (int i = 0; i < CTC_REPORT_TEXT_COUNT; i++) {
        g_clear_pointer(&edit->values.texts[i], g_free);
        if (!decode_text(request, ctc_name_table_get_name(&CTC_REPORT_FIELD_NAMES, i), MAX_TEXT_LENGTH,
                         &edit->values.texts[i], error))
            return false;
    }
    return ctc_report_edit_decode_details(edit, request, error);
}

static bool decode_sign(CtcAction *action, const json_t *request, GError **error)
{
    const json_t *encapsulated_pdf = get_value(request, "EncapsulatedPdf");
    if (encapsulated_pdf != nullptr && !json_is_boolean(encapsulated_pdf))
        return ctc_set_invalid_request_error(error, "EncapsulatedPdf must be true or false.");
    action->encapsulated_pdf = json_is_true(encapsulated_pdf);
    action->signing.whole_colon_read = json_is_true(get_value(request, "WholeColonRead"));
    return decode_text(request, "Signer", MAX_SIGNER_LENGTH, &action->signing.signer, error) &&
           decode_text(request, "AmendmentReason", MAX_REASON_LENGTH, &action->signing.amendment_reason, error);
}

static bool decode_undo(CtcAction *action, const json_t *request, GError **error)
{
    action->undo_record = ctc_undo_record_from_token(ctc_json_get_string(request, "Token"), error);
    return action->undo_record != nullptr;
}

static bool decode_colonoscopy(CtcAction *action, const json_t *request, GError **error)
{
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(request, "request", &first_error);
    if (!ctc_json_read_is_null(&reader, "Colonoscopy")) {
        CtcJsonReader colonoscopy = ctc_json_read_object(&reader, "Colonoscopy");
        action->colonoscopy = ctc_colonoscopy_read_json(&colonoscopy);
    }
    return finish_request(&reader, error);
}

static bool decode_new_annotation(CtcAction *action, const json_t *request, GError **error)
{
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(request, "request", &first_error);
    action->series_index = ctc_json_read_int64(&reader, "Series");
    action->annotation = ctc_annotation_read_content(&reader, action->type - CTC_ACTION_ADD_BOOKMARK);
    return finish_request(&reader, error);
}

static bool decode_annotation_change(CtcAction *action, const json_t *request, GError **error)
{
    action->annotation_id = g_strdup(ctc_json_get_string(request, "Annotation"));
    return decode_text(request, "Text", CTC_MAX_ANNOTATION_TEXT_LENGTH, &action->text, error);
}

typedef struct {
    const char *name;
    MemberDecoder *decode_members; /* for the members other than Lesion; may be nullptr */
    const char *members[16];       /* other than Action and Revision; ends with nullptr */
} ActionSchema;

static const ActionSchema SCHEMAS[] = {
    [CTC_ACTION_ACCEPT] = {"Accept", nullptr, {"Lesion"}},
    [CTC_ACTION_REJECT] = {"Reject", decode_reject, {"Lesion", "Reason"}},
    [CTC_ACTION_RESET] = {"Reset", nullptr, {"Lesion"}},
    [CTC_ACTION_CORRECT] = {"Correct",
                            decode_corrections,
                            {"Lesion", "DiameterMm", "Morphology", "Segment", "Confidence", "Benign", "Flexure"}},
    [CTC_ACTION_JOIN] = {"Join", decode_join, {"Lesion", "Other"}},
    [CTC_ACTION_SPLIT] = {"Split", nullptr, {"Lesion"}},
    [CTC_ACTION_ADD] = {"Add",
                        decode_add,
                        {"Series", "Point", "DiameterMm", "Morphology", "Segment", "Confidence", "Benign", "Flexure"}},
    [CTC_ACTION_REMOVE] = {"Remove", nullptr, {"Lesion"}},
    [CTC_ACTION_PAIR] = {"Pair", decode_pair, {"Lesion", "Prior"}},
    [CTC_ACTION_UNPAIR] = {"Unpair", decode_unpair, {"Lesion", "Prior"}},
    [CTC_ACTION_DISTINGUISH] = {"Distinguish", decode_join, {"Lesion", "Other"}},
    [CTC_ACTION_RESOLVE_CONFLICT] = {"ResolveConflict", decode_resolution, {"Conflict", "Resolution"}},
    [CTC_ACTION_REVEAL_MARKS] = {"RevealMarks", nullptr, {}},
    [CTC_ACTION_EDIT_REPORT] = {"EditReport",
                                decode_report_edit,
                                {"Indication", "Technique", "Comment", "Extracolonic", "Recommendation", "Category",
                                 "CategoryReason", "Segments", "ExtracolonicFindings"}},
    [CTC_ACTION_SIGN] = {"Sign", decode_sign, {"Signer", "WholeColonRead", "EncapsulatedPdf", "AmendmentReason"}},
    [CTC_ACTION_UNDO] = {"Undo", decode_undo, {"Token"}},
    [CTC_ACTION_RECORD_COLONOSCOPY] = {"RecordColonoscopy", decode_colonoscopy, {"Colonoscopy"}},
    [CTC_ACTION_EDIT_ANNOTATION] = {"EditAnnotation", decode_annotation_change, {"Annotation", "Text"}},
    [CTC_ACTION_REMOVE_ANNOTATION] = {"RemoveAnnotation", decode_annotation_change, {"Annotation"}},
    [CTC_ACTION_ADD_BOOKMARK] = {"AddBookmark", decode_new_annotation, {"Series", "Point", "Text", "Camera"}},
    [CTC_ACTION_ADD_SNAPSHOT] = {"AddSnapshot", decode_new_annotation, {"Series", "Point", "Text", "Camera", "Image"}},
    [CTC_ACTION_ADD_CENTERLINE_CORRECTION] = {"AddCenterlineCorrection",
                                              decode_new_annotation,
                                              {"Series", "Point", "Kind", "Segment"}},
    [CTC_ACTION_ADD_COVERAGE] = {"AddCoverage", decode_new_annotation, {"Series", "Wall", "SampleCount", "Seen"}},
};

static const ActionSchema *find_schema(const json_t *request, GError **error)
{
    const char *name = ctc_json_get_string(request, "Action");
    for (size_t i = 0; i < G_N_ELEMENTS(SCHEMAS); i++)
        if (g_str_equal(name, SCHEMAS[i].name))
            return &SCHEMAS[i];
    ctc_set_invalid_request_error(error, "There is no Action '%s'.", name);
    return nullptr;
}

/* An unknown member is an error, because the value of a misspelled one would be lost silently. */
static bool check_member_names(const json_t *request, const ActionSchema *schema, GError **error)
{
    const char *key = nullptr;
    const json_t *value = nullptr;
    json_object_foreach ((json_t *)request, key, value)
        if (!g_strv_contains(schema->members, key) && !g_str_equal(key, "Action") && !g_str_equal(key, "Revision"))
            return ctc_set_invalid_request_error(error, "%s takes no field '%s'.", schema->name, key);
    return true;
}

/* Returns the report field that the revision's @part covers, or nullptr if it covers none. */
static const char *get_field_name(int part)
{
    return part >= CTC_REVISION_PART_FIRST_FIELD
               ? ctc_name_table_get_name(&CTC_REPORT_FIELD_NAMES, part - CTC_REVISION_PART_FIRST_FIELD)
               : nullptr;
}

/* A field that already has the requested value is not changed, so that a client may repeat a request. */
static bool changes_field(const json_t *request, const CtcReportFields *fields, const char *field_name)
{
    const json_t *requested = field_name != nullptr ? json_object_get(request, field_name) : nullptr;
    g_autoptr(json_t) stored = ctc_report_fields_to_view_json(fields);
    return requested != nullptr && !json_equal(requested, json_object_get(stored, field_name));
}

/* Returns whether a lesion that @request names has changed since its Revision. */
static bool has_named_lesion_changed(const json_t *request, const CtcReviewContext *context)
{
    const char *revision = ctc_json_get_string(request, "Revision");
    return !ctc_is_lesion_unchanged(revision, ctc_json_get_string(request, "Lesion"), context) ||
           (get_value(request, "Other") != nullptr &&
            !ctc_is_lesion_unchanged(revision, ctc_json_get_string(request, "Other"), context));
}

/* Returns whether @request, which is an action of @type, conflicts with a change of the revision's @part. */
static bool depends_on_part(const json_t *request, CtcActionType type, const CtcReviewContext *context, int part)
{
    if (part == CTC_REVISION_PART_SIGNATURES)
        return true;
    switch (type) {
    case CTC_ACTION_SIGN:
        return true;
    case CTC_ACTION_EDIT_REPORT:
        return changes_field(request, &context->review->fields, get_field_name(part));
    case CTC_ACTION_UNDO: /* its token names the lesions that it depends on */
    case CTC_ACTION_EDIT_ANNOTATION:
    case CTC_ACTION_REMOVE_ANNOTATION:
        return false;
    case CTC_ACTION_REVEAL_MARKS:
    case CTC_ACTION_ADD_BOOKMARK: /* these name a series by its index */
    case CTC_ACTION_ADD_SNAPSHOT:
    case CTC_ACTION_ADD_CENTERLINE_CORRECTION:
        return part == CTC_REVISION_PART_RESULT;
    case CTC_ACTION_RECORD_COLONOSCOPY:
        return part == CTC_REVISION_PART_LESIONS;
    case CTC_ACTION_ADD: /* these may change a lesion that they do not name */
    case CTC_ACTION_PAIR:
    case CTC_ACTION_RESOLVE_CONFLICT:
        return part == CTC_REVISION_PART_RESULT || part == CTC_REVISION_PART_LESIONS;
    default:
        return part == CTC_REVISION_PART_RESULT ||
               (part == CTC_REVISION_PART_LESIONS && has_named_lesion_changed(request, context));
    }
}

static bool check_revision(const json_t *request, CtcActionType type, const CtcReviewContext *context, GError **error)
{
    if (get_value(request, "Revision") == nullptr)
        return ctc_set_invalid_request_error(error, "An action needs the Revision of the view that it is based on.");
    CtcRevision expected = ctc_parse_revision(ctc_json_get_string(request, "Revision"));
    CtcRevision current = ctc_compute_revision(context);
    for (int part = 0; part < CTC_REVISION_PART_COUNT; part++)
        if (!ctc_short_digest_is_equal(expected.parts[part], current.parts[part]) &&
            depends_on_part(request, type, context, part))
            return ctc_set_review_conflict_error(error);
    return true;
}

CtcAction *ctc_action_from_json(const json_t *request, const CtcReviewContext *context, GError **error)
{
    const ActionSchema *schema = find_schema(request, error);
    if (schema == nullptr || !check_member_names(request, schema, error))
        return nullptr;
    g_autoptr(CtcAction) action = g_new0(CtcAction, 1);
    action->type = (CtcActionType)(schema - SCHEMAS);
    action->name = schema->name;
    /* Coverage names its wall, and only ever grows. */
    if (action->type != CTC_ACTION_ADD_COVERAGE && !check_revision(request, action->type, context, error))
        return nullptr;
    if (g_strv_contains(schema->members, "Lesion") && !decode_lesion_id(request, "Lesion", &action->lesion_id, error))
        return nullptr;
    if (schema->decode_members != nullptr && !schema->decode_members(action, request, error))
        return nullptr;
    return g_steal_pointer(&action);
}

CtcAction *ctc_measure_request_from_json(const json_t *request, GError **error)
{
    static const ActionSchema SCHEMA = {"Measuring", decode_add, {"Series", "Point"}};
    g_autoptr(CtcAction) action = g_new0(CtcAction, 1);
    action->type = CTC_ACTION_ADD;
    if (!check_member_names(request, &SCHEMA, error) || !decode_add(action, request, error))
        return nullptr;
    if (action->has_point)
        return g_steal_pointer(&action);
    ctc_set_invalid_request_error(error, "Measuring needs a Point.");
    return nullptr;
}

json_t *ctc_add_preview_to_json(const CtcAddPreview *preview)
{
    json_t *json = ctc_lesion_measurement_to_json(&preview->measurement);
    json_object_set_new(json, "Lesion", preview->lesion_id != nullptr ? json_string(preview->lesion_id) : json_null());
    return json;
}
