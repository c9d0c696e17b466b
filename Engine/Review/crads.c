#include "Engine/Review/crads.h"

#include "Engine/Review/translation.h"

constexpr int SMALL_POLYP_MIN_MM = 6;
constexpr int LARGE_POLYP_MIN_MM = 10;
constexpr int MASS_MIN_MM = 30;
constexpr int C3_MIN_POLYP_COUNT = 3;

typedef struct {
    double max_diameter_mm;
    bool has_mass;
    int polyp_count; /* of SMALL_POLYP_MIN_MM or more */
    bool has_grown_polyp;
} Findings;

double ctc_round_reported_diameter(double diameter_mm)
{
    return round(diameter_mm);
}

int ctc_find_limit_reached_by_rounding(double diameter_mm)
{
    double reported_mm = ctc_round_reported_diameter(diameter_mm);
    bool is_limit =
        reported_mm == SMALL_POLYP_MIN_MM || reported_mm == LARGE_POLYP_MIN_MM || reported_mm == MASS_MIN_MM;
    return is_limit && diameter_mm < reported_mm ? (int)reported_mm : 0;
}

bool ctc_has_mass_size(double diameter_mm)
{
    return ctc_round_reported_diameter(diameter_mm) >= MASS_MIN_MM;
}

int ctc_get_size_class(double diameter_mm)
{
    double reported_mm = ctc_round_reported_diameter(diameter_mm);
    return (reported_mm >= SMALL_POLYP_MIN_MM) + (reported_mm >= LARGE_POLYP_MIN_MM) + (reported_mm >= MASS_MIN_MM);
}

static Findings summarize_accepted_lesions(const GPtrArray *views)
{
    Findings findings = {};
    for (guint i = 0; i < views->len; i++) {
        const CtcLesionView *view = views->pdata[i];
        if (view->lesion->decision != CTC_DECISION_ACCEPTED || view->properties.qualifiers.benign != CTC_BENIGN_NONE)
            continue;
        double diameter_mm = ctc_round_reported_diameter(view->properties.diameter_mm);
        findings.max_diameter_mm = fmax(findings.max_diameter_mm, diameter_mm);
        findings.has_mass |= ctc_has_mass_size(diameter_mm) ||
                             (view->properties.has_morphology && view->properties.morphology == CTC_MORPHOLOGY_MASS);
        if (diameter_mm >= SMALL_POLYP_MIN_MM) {
            findings.polyp_count++;
            const CtcGrowth *growth = ctc_find_decisive_growth(view->growths);
            findings.has_grown_polyp |= growth != nullptr && growth->has_grown;
        }
    }
    return findings;
}

CtcSuggestion ctc_suggest_category(const GPtrArray *views, bool is_limited, const char *unfinished_reason)
{
    Findings findings = summarize_accepted_lesions(views);
    if (findings.has_mass)
        return (CtcSuggestion){CTC_CATEGORY_C4, ctc_format_message("There is a mass.", nullptr)};
    if (findings.max_diameter_mm >= LARGE_POLYP_MIN_MM)
        return (CtcSuggestion){CTC_CATEGORY_C3,
                               ctc_format_message("The largest polyp measures {size} mm.", "size",
                                                  ctc_format_number("%.0f", findings.max_diameter_mm).text, nullptr)};
    if (findings.polyp_count >= C3_MIN_POLYP_COUNT)
        return (CtcSuggestion){CTC_CATEGORY_C3,
                               ctc_format_message("There are {count} polyps of 6 to 9 mm.", "count",
                                                  ctc_format_number("%.0f", findings.polyp_count).text, nullptr)};
    if (findings.has_grown_polyp)
        return (CtcSuggestion){CTC_CATEGORY_C3,
                               ctc_format_message("A polyp of 6 to 9 mm has grown since the earlier study.", nullptr)};
    if (unfinished_reason != nullptr)
        return (CtcSuggestion){CTC_CATEGORY_NONE, g_strdup(unfinished_reason)};
    if (is_limited)
        return (CtcSuggestion){
            CTC_CATEGORY_C0,
            ctc_format_message("The exam is limited, so a polyp of 10 mm or more is not excluded.", nullptr)};
    if (findings.polyp_count == 1)
        return (CtcSuggestion){CTC_CATEGORY_C2A, ctc_format_message("There is one polyp of 6 to 9 mm.", nullptr)};
    if (findings.polyp_count == 2)
        return (CtcSuggestion){CTC_CATEGORY_C2A, ctc_format_message("There are two polyps of 6 to 9 mm.", nullptr)};
    return (CtcSuggestion){CTC_CATEGORY_C1, ctc_format_message("No polyp of 6 mm or more was found.", nullptr)};
}
