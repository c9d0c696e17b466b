#include "Engine/Base/error.h"
#include "Engine/Cli/command.h"
#include "Engine/Simulation/Phantom/phantom_study.h"

constexpr int MAX_POLYP_COUNT = 100;
constexpr int MIN_POLYP_DIAMETER_MM = 2;
constexpr int MAX_POLYP_DIAMETER_MM = 50;

typedef struct {
    gboolean small, no_polyps, untagged, small_bowel, feet_first;
    int seed;
    double growth_mm, pixel_mm, step_mm, thickness_mm, noise_hu;
    char *positions, *collapse, *patient_name, *patient_id, *date, *study_uid, **polyps;
} PhantomArguments;

static void phantom_arguments_clear(PhantomArguments *arguments)
{
    g_free(arguments->positions);
    g_free(arguments->collapse);
    g_free(arguments->patient_name);
    g_free(arguments->patient_id);
    g_free(arguments->date);
    g_free(arguments->study_uid);
    g_strfreev(arguments->polyps);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PhantomArguments, phantom_arguments_clear)

static bool parse_arguments(int *argc, char ***argv, PhantomArguments *arguments, GError **error)
{
    const GOptionEntry entries[] = {
        {"small", 0, 0, G_OPTION_ARG_NONE, &arguments->small, "A short colon with coarse voxels and three polyps",
         nullptr},
        {"seed", 0, 0, G_OPTION_ARG_INT, &arguments->seed, "Vary the colon's path, its folds and the noise", "N"},
        {"positions", 0, 0, G_OPTION_ARG_STRING, &arguments->positions,
         "Any of supine,prone,leftdecubitus,rightdecubitus (default: the first two)", "LIST"},
        {"feet-first", 0, 0, G_OPTION_ARG_NONE, &arguments->feet_first, "Scan feet first", nullptr},
        {"polyp", 0, 0, G_OPTION_ARG_STRING_ARRAY, &arguments->polyps,
         "Replace the standard polyps; may be repeated. Example: sigmoid:sessile:8", "SEGMENT:SHAPE:MM"},
        {"no-polyps", 0, 0, G_OPTION_ARG_NONE, &arguments->no_polyps, "A normal colon", nullptr},
        {"growth", 0, 0, G_OPTION_ARG_DOUBLE, &arguments->growth_mm, "Add this to every polyp's diameter", "MM"},
        {"collapse", 0, 0, G_OPTION_ARG_STRING, &arguments->collapse, "Close this segment in every position",
         "SEGMENT"},
        {"untagged", 0, 0, G_OPTION_ARG_NONE, &arguments->untagged, "Leave the fluid untagged", nullptr},
        {"small-bowel", 0, 0, G_OPTION_ARG_NONE, &arguments->small_bowel,
         "Add tagged small bowel that opens into the cecum", nullptr},
        {"pixel", 0, 0, G_OPTION_ARG_DOUBLE, &arguments->pixel_mm, "Pixel size", "MM"},
        {"step", 0, 0, G_OPTION_ARG_DOUBLE, &arguments->step_mm, "Distance between slices", "MM"},
        {"thickness", 0, 0, G_OPTION_ARG_DOUBLE, &arguments->thickness_mm, "Slice thickness", "MM"},
        {"noise", 0, 0, G_OPTION_ARG_DOUBLE, &arguments->noise_hu, "Standard deviation of the noise", "HU"},
        /* G_OPTION_ARG_FILENAME passes these two values through as UTF-8, independent of the locale. */
        {"patient-name", 0, 0, G_OPTION_ARG_FILENAME, &arguments->patient_name, "Patient's name", "FAMILY^GIVEN"},
        {"patient-id", 0, 0, G_OPTION_ARG_FILENAME, &arguments->patient_id, "Patient ID", "ID"},
        {"date", 0, 0, G_OPTION_ARG_STRING, &arguments->date, "Study date (default: today)", "YYYYMMDD"},
        {"study-uid", 0, 0, G_OPTION_ARG_STRING, &arguments->study_uid, "Study Instance UID (default: a new one)",
         "UID"},
        G_OPTION_ENTRY_NULL,
    };
    return ctc_parse_options(argc, argv, "DIR",
                             "Writes a synthetic CT colonography as DICOM, with its ground truth in DIR/truth.json.",
                             entries, error) &&
           (*argc == 2 || ctc_set_usage_error(error, "give one output directory"));
}

static bool check_pattern(const char *text, const char *pattern, const char *error_message, GError **error)
{
    return text == nullptr || (g_utf8_validate(text, -1, nullptr) && g_regex_match_simple(pattern, text, 0, 0)) ||
           ctc_set_usage_error(error, error_message);
}

static bool check_argument_values(const PhantomArguments *arguments, GError **error)
{
    const char *dicom_text_pattern = "^[^\\\\[:cntrl:]]{0,64}\\z";
    return (arguments->pixel_mm == 0 || ctc_check_range("--pixel", arguments->pixel_mm, 0.2, 3, error)) &&
           (arguments->step_mm == 0 || ctc_check_range("--step", arguments->step_mm, 0.4, 10, error)) &&
           (arguments->thickness_mm == 0 || ctc_check_range("--thickness", arguments->thickness_mm, 0.4, 10, error)) &&
           ctc_check_range("--noise", arguments->noise_hu, 0, 200, error) &&
           ctc_check_range("--growth", arguments->growth_mm, -1, 20, error) &&
           check_pattern(arguments->date, "^\\d{4}(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])\\z", "--date must be YYYYMMDD",
                         error) &&
           check_pattern(arguments->study_uid, "^[0-9.]{1,64}\\z", "--study-uid must be up to 64 digits and dots",
                         error) &&
           check_pattern(arguments->patient_name, dicom_text_pattern,
                         "--patient-name must be up to 64 characters, with no backslash", error) &&
           check_pattern(arguments->patient_id, dicom_text_pattern,
                         "--patient-id must be up to 64 characters, with no backslash", error);
}

static bool set_invalid_value_error(const char *token, const char *expected, GError **error)
{
    g_set_error(error, CTC_ERROR, CTC_ERROR_USAGE, "'%s' is not %s", token, expected);
    return false;
}

static bool parse_segment(const char *token, CtcSegment *segment, GError **error)
{
    for (*segment = CTC_SEGMENT_RECTUM; *segment <= CTC_SEGMENT_CECUM; (*segment)++)
        if (g_ascii_strcasecmp(token, ctc_segment_get_name(*segment)) == 0)
            return true;
    return set_invalid_value_error(token, "a segment: rectum, sigmoid, descending, transverse, ascending or cecum",
                                   error);
}

static bool parse_morphology(const char *token, CtcMorphology *morphology, GError **error)
{
    for (*morphology = CTC_MORPHOLOGY_SESSILE; *morphology <= CTC_MORPHOLOGY_MASS; (*morphology)++)
        if (g_ascii_strcasecmp(token, ctc_morphology_get_name(*morphology)) == 0)
            return true;
    return set_invalid_value_error(token, "a shape: sessile, pedunculated, flat or mass", error);
}

static bool parse_polyp(const char *text, CtcPhantomLesion *lesion, GError **error)
{
    g_auto(GStrv) tokens = g_strsplit(text, ":", -1);
    char *end = nullptr;
    if (g_strv_length(tokens) == 3)
        lesion->diameter_mm = g_ascii_strtod(tokens[2], &end);
    if (end == nullptr || *end != '\0')
        return set_invalid_value_error(text, "SEGMENT:SHAPE:MM", error);
    return parse_segment(tokens[0], &lesion->segment, error) &&
           parse_morphology(tokens[1], &lesion->morphology, error) &&
           ctc_check_range("a polyp's diameter", lesion->diameter_mm, MIN_POLYP_DIAMETER_MM, MAX_POLYP_DIAMETER_MM,
                           error);
}

/* The polyps of a segment are spread evenly along it, on alternate side walls. */
static bool parse_polyps(char **texts, CtcPhantomLesion *lesions, int *count, GError **error)
{
    *count = texts != nullptr ? (int)g_strv_length(texts) : 0;
    if (!ctc_check_range("the number of polyps", *count, 0, MAX_POLYP_COUNT, error))
        return false;
    int total_counts[CTC_SEGMENT_UNKNOWN] = {0}, assigned_counts[CTC_SEGMENT_UNKNOWN] = {};
    for (int i = 0; i < *count; i++) {
        if (!parse_polyp(texts[i], &lesions[i], error))
            return false;
        total_counts[lesions[i].segment]++;
    }
    for (int i = 0; i < *count; i++) {
        int ordinal = ++assigned_counts[lesions[i].segment];
        lesions[i].segment_fraction = (float)ordinal / (total_counts[lesions[i].segment] + 1);
        lesions[i].angle_deg = ordinal % 2 ? 270 : 90;
    }
    return true;
}

static bool parse_positions(const char *list, CtcPosition *positions, int *count, GError **error)
{
    g_auto(GStrv) tokens = g_strsplit(list, ",", -1);
    bool is_listed[CTC_POSITION_RIGHT_DECUBITUS + 1] = {};
    for (*count = 0; tokens[*count] != nullptr; (*count)++) {
        CtcPosition position = CTC_POSITION_RIGHT_DECUBITUS;
        while (position != CTC_POSITION_UNKNOWN &&
               g_ascii_strcasecmp(tokens[*count], ctc_position_get_name(position)) != 0)
            position--;
        if (position == CTC_POSITION_UNKNOWN)
            return set_invalid_value_error(tokens[*count], "a position: supine, prone, leftdecubitus or rightdecubitus",
                                           error);
        if (is_listed[position])
            return ctc_set_usage_error(error, "--positions lists a position twice");
        is_listed[position] = true;
        positions[*count] = position;
    }
    return *count > 0 || ctc_set_usage_error(error, "--positions is empty");
}

bool ctc_run_phantom_command(int argc, char **argv, GError **error)
{
    g_auto(PhantomArguments) arguments = {};
    if (!parse_arguments(&argc, &argv, &arguments, error) || !check_argument_values(&arguments, error))
        return false;
    if (arguments.no_polyps && arguments.polyps != nullptr)
        return ctc_set_usage_error(error, "give either --polyp or --no-polyps");
    if (arguments.small && arguments.small_bowel)
        return ctc_set_usage_error(error, "--small-bowel needs the full-size phantom; omit --small");
    CtcPhantomLesion lesions[MAX_POLYP_COUNT] = {};
    CtcPosition positions[CTC_POSITION_RIGHT_DECUBITUS];
    CtcPhantomStudy study = {.phantom = {.seed = arguments.seed,
                                         .small = arguments.small,
                                         .pixel_mm = arguments.pixel_mm,
                                         .step_mm = arguments.step_mm,
                                         .thickness_mm = arguments.thickness_mm,
                                         .noise_hu = arguments.noise_hu,
                                         .has_custom_lesions = arguments.no_polyps || arguments.polyps != nullptr,
                                         .lesions = lesions,
                                         .growth_mm = arguments.growth_mm,
                                         .untagged = arguments.untagged,
                                         .tagged_small_bowel = arguments.small_bowel},
                             .positions = positions,
                             .feet_first = arguments.feet_first,
                             .patient_name = arguments.patient_name,
                             .patient_id = arguments.patient_id,
                             .study_date = arguments.date,
                             .study_uid = arguments.study_uid};
    CtcSegment collapsed;
    if (arguments.collapse != nullptr) {
        if (!parse_segment(arguments.collapse, &collapsed, error))
            return false;
        study.phantom.collapsed[collapsed] = true;
    }
    return parse_polyps(arguments.polyps, lesions, &study.phantom.lesion_count, error) &&
           parse_positions(arguments.positions != nullptr ? arguments.positions : "supine,prone", positions,
                           &study.position_count, error) &&
           ctc_phantom_study_write(&study, argv[1], error);
}
