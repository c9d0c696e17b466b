#include "Engine/Anatomy/quality.h"

#include "Engine/Model/colon_summary.h"

/* The thickest slices that practice guidelines tolerate. */
constexpr float MAX_SLICE_MM = 3.0f;
/* C-RADS calls an exam inadequate if it could hide a lesion of 10 mm. */
constexpr int NOT_SCANNED_MIN_MM = 10;

typedef bool (*SegmentPredicate)(const CtcSegmentSummary *segment);

typedef struct {
    CtcWarningCode code;
    SegmentPredicate predicate;
    const char *prefix, *suffix; /* the text around the list of segments */
} Rule;

static bool is_collapsed(const CtcSegmentSummary *segment)
{
    return segment->distension == CTC_DISTENSION_COLLAPSED;
}

static bool is_poor(const CtcSegmentSummary *segment)
{
    return segment->distension == CTC_DISTENSION_POOR;
}

static bool is_cut_off(const CtcSegmentSummary *segment)
{
    return segment->cut_off || segment->not_scanned_mm >= NOT_SCANNED_MIN_MM;
}

static bool is_absent(const CtcSegmentSummary *segment)
{
    return segment->length_mm == 0;
}

static bool has_untagged_fluid(const CtcSegmentSummary *segment)
{
    return segment->under_untagged_fraction >= CTC_UNTAGGED_MIN_FRACTION;
}

static bool is_partly_unseen(const CtcSegmentSummary *segment)
{
    return is_collapsed(segment) || is_cut_off(segment) || is_absent(segment) ||
           segment->under_untagged_fraction > CTC_UNTAGGED_UNSEEN_FRACTION;
}

/* Returns a bit mask of the segments that satisfy `predicate` in all `count` series. */
static unsigned select_segments(const CtcAnatomy *const *anatomies, int count, SegmentPredicate predicate)
{
    unsigned segments = (1u << CTC_SEGMENT_COUNT) - 1;
    for (int i = 0; i < count; i++)
        for (int s = 0; s < CTC_SEGMENT_COUNT; s++)
            if (!predicate(&anatomies[i]->segments[s]))
                segments &= ~(1u << s);
    return segments;
}

static void report_segments(const Rule *rule, unsigned segments, GArray *warnings)
{
    if (segments == 0)
        return;
    g_autoptr(GString) message = g_string_new(rule->prefix);
    const char *separator = " the ";
    for (int s = 0; s < CTC_SEGMENT_COUNT; s++) {
        if (!(segments >> s & 1))
            continue;
        g_string_append_printf(message, "%s%s", separator, ctc_segment_get_anatomical_name(s));
        separator = __builtin_popcount(segments >> (s + 1)) > 1 ? ", " : " and ";
    }
    g_string_append_printf(message, ". %s", rule->suffix);
    ctc_warnings_append_message(warnings, rule->code, message->str);
}

void ctc_quality_check_series(const CtcAnatomy *anatomy, float slice_mm, GArray *warnings)
{
    static const Rule rules[] = {
        {CTC_WARNING_COLLAPSED_SEGMENT, is_collapsed, "The lumen is collapsed, or full of untagged fluid, in part of",
         "The wall there was not searched. A narrowing tumour looks the same."},
        {CTC_WARNING_POOR_DISTENSION, is_poor, "Distension is poor in", "Polyps there are easily missed."},
        {CTC_WARNING_UNTAGGED_FLUID, has_untagged_fluid, "Untagged fluid covers part of",
         "The wall under it was not searched."},
        {CTC_WARNING_COLON_CUT_OFF, is_cut_off, "The scan leaves out part of",
         "What lies outside it was not searched."},
        {CTC_WARNING_INCOMPLETE_COLON, is_absent, "The centreline could not be followed through",
         "That part may be collapsed or outside the scan."},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        report_segments(&rules[i], select_segments(&anatomy, 1, rules[i].predicate), warnings);
    if (anatomy->quarter_turns != 0)
        ctc_warnings_append_message(
            warnings, CTC_WARNING_WRONG_POSITION,
            "The spine is not where the images say that the back is: the patient's position was probably entered "
            "wrongly at the scanner. Position and segments follow the anatomy. Coordinates, and the sides that viewers "
            "and pictures show, follow the images.");
    if (slice_mm > MAX_SLICE_MM + CTC_SLICE_TOLERANCE_MM) {
        g_autofree char *message =
            g_strdup_printf("The slices are %.3g mm thick or apart; at most %.0f mm is recommended. Small "
                            "and flat polyps may be missed, and sizes are less exact.",
                            slice_mm, MAX_SLICE_MM);
        ctc_warnings_append_message(warnings, CTC_WARNING_THICK_SLICES, message);
    }
}

/* A second scan in the same patient position does not count, because it moves neither fluid nor gas. */
static bool has_two_positions(const CtcAnatomy *const *anatomies, int count)
{
    for (int i = 1; i < count; i++)
        if (!ctc_anatomy_has_same_position(anatomies[0], anatomies[i]) &&
            ctc_vec3_dot(anatomies[0]->gravity, anatomies[i]->gravity) < CTC_SAME_GRAVITY_COSINE)
            return true;
    return false;
}

void ctc_quality_check_study(const CtcAnatomy *const *anatomies, int count, GArray *warnings)
{
    static const Rule collapsed = {CTC_WARNING_COLLAPSED_IN_ALL_POSITIONS, is_collapsed, "No position opens all of",
                                   "A lesion there cannot be excluded."};
    static const Rule unseen = {CTC_WARNING_UNSEEN_IN_ALL_POSITIONS, is_partly_unseen, "No position shows all of",
                                "A lesion there cannot be excluded."};
    if (count == 0)
        return;
    if (!has_two_positions(anatomies, count))
        ctc_warnings_append_message(
            warnings, CTC_WARNING_SINGLE_POSITION,
            "Only one position was analysed. Wall that is hidden in it stays unseen, and stool cannot be told from a "
            "polyp by its movement.");
    unsigned closed = select_segments(anatomies, count, collapsed.predicate);
    report_segments(&collapsed, closed, warnings);
    report_segments(&unseen, select_segments(anatomies, count, unseen.predicate) & ~closed, warnings);
}
