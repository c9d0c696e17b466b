#include "Engine/Review/lesion_text.h"

#include <string.h>

#include "Engine/Base/dicom_format.h"
#include "Engine/Review/crads.h"
#include "Engine/Review/report_terms.h"
#include "Engine/Review/translation.h"

char *ctc_format_prior_date(const char *dicom_date)
{
    g_autofree char *digits = g_strndup(dicom_date, strspn(dicom_date, "0123456789"));
    return ctc_is_dicom_date(digits) ? ctc_format_dicom_date(digits) : ctc_format_message("the earlier study", nullptr);
}

static const char *get_kind_term(const CtcLesionProperties *properties)
{
    static const char *const BENIGN_TERMS[] = {
        [CTC_BENIGN_LIPOMA] = CTC_MESSAGE("lipoma"),
        [CTC_BENIGN_INVERTED_DIVERTICULUM] = CTC_MESSAGE("inverted diverticulum"),
        [CTC_BENIGN_OTHER] = CTC_MESSAGE("benign finding"),
    };
    static const struct {
        const char *polyp, *mass;
    } MORPHOLOGY_TERMS[] = {
        [CTC_MORPHOLOGY_SESSILE] = {CTC_MESSAGE("sessile polyp"), CTC_MESSAGE("sessile mass")},
        [CTC_MORPHOLOGY_PEDUNCULATED] = {CTC_MESSAGE("pedunculated polyp"), CTC_MESSAGE("pedunculated mass")},
        [CTC_MORPHOLOGY_FLAT] = {CTC_MESSAGE("flat polyp"), CTC_MESSAGE("flat mass (carpet lesion)")},
        [CTC_MORPHOLOGY_MASS] = {CTC_MESSAGE("mass"), CTC_MESSAGE("mass")},
    };
    if (properties->qualifiers.benign != CTC_BENIGN_NONE)
        return ctc_translate(BENIGN_TERMS[properties->qualifiers.benign]);
    bool has_mass_size = ctc_has_mass_size(properties->diameter_mm);
    if (!properties->has_morphology)
        return has_mass_size ? ctc_translate("mass") : ctc_translate("lesion");
    return ctc_translate(has_mass_size ? MORPHOLOGY_TERMS[properties->morphology].mass
                                       : MORPHOLOGY_TERMS[properties->morphology].polyp);
}

static const char *get_site_term(const CtcLesionProperties *properties)
{
    if (properties->qualifiers.flexure == CTC_FLEXURE_HEPATIC)
        return ctc_translate("at the hepatic flexure");
    if (properties->qualifiers.flexure == CTC_FLEXURE_SPLENIC)
        return ctc_translate("at the splenic flexure");
    return ctc_get_segment_site_term(properties->segment);
}

char *ctc_format_lesion_summary(const CtcLesionView *view)
{
    const CtcLesionProperties *properties = &view->properties;
    /* TRANSLATORS: for example "7 mm sessile polyp in the cecum". */
    return ctc_format_message("{size} mm {kind} {site}", "size",
                              ctc_format_number("%.0f", ctc_round_reported_diameter(properties->diameter_mm)).text,
                              "kind", get_kind_term(properties), "site", get_site_term(properties), nullptr);
}

/* A corrected segment means that the centerline, and therefore the distance along it, was wrong. */
bool ctc_is_lesion_distance_reported(const CtcLesionView *view)
{
    return !isnan(view->properties.distance_from_anus_mm) && !view->lesion->corrections.has_segment;
}

/* Lists each known position once, because a position may have several reconstructions. */
static void append_positions(GString *text, const CtcLesion *lesion)
{
    unsigned listed_mask = 0;
    for (guint i = 0; i < lesion->observations->len; i++) {
        const CtcObservation *observation = lesion->observations->pdata[i];
        unsigned position_bit = 1U << observation->position;
        if (observation->position == CTC_POSITION_UNKNOWN || (listed_mask & position_bit) != 0)
            continue;
        g_string_append(text, listed_mask == 0 ? " (" : ", ");
        g_string_append(text, ctc_get_position_term(observation->position));
        listed_mask |= position_bit;
    }
    if (listed_mask != 0)
        g_string_append_c(text, ')');
}

static void append_growth(GString *text, const CtcGrowth *growth)
{
    g_autofree char *date = ctc_format_prior_date(growth->study_date);
    g_autoptr(GString) changes = g_string_new(nullptr);
    g_autofree char *diameter_change = g_strconcat(growth->diameter_change_mm > 0 ? "+" : "",
                                                   ctc_format_number("%.1f", growth->diameter_change_mm).text, nullptr);
    ctc_append_message(changes, "diameter {change} mm", "change", diameter_change, nullptr);
    if (!isnan(growth->volume_change_percent))
        ctc_append_message(g_string_append(changes, ", "), "volume {change}%", "change",
                           ctc_format_number("%+.0f", growth->volume_change_percent).text, nullptr);
    ctc_append_message(g_string_append_c(text, ' '),
                       growth->has_grown ? CTC_MESSAGE("Has grown since {date}: {changes}.")
                                         : CTC_MESSAGE("No growth since {date}: {changes}."),
                       "date", date, "changes", changes->str, nullptr);
}

static void append_qualifiers(GString *text, CtcLesionQualifiers qualifiers)
{
    static const char *const CONFIDENCE_SENTENCES[] = {
        [CTC_CONFIDENCE_LOW] = CTC_MESSAGE("Low confidence."),
        [CTC_CONFIDENCE_MODERATE] = CTC_MESSAGE("Moderate confidence."),
        [CTC_CONFIDENCE_HIGH] = CTC_MESSAGE("High confidence."),
    };
    if (qualifiers.benign != CTC_BENIGN_NONE)
        ctc_append_message(g_string_append_c(text, ' '), "Benign: it does not count for the category.", nullptr);
    if (qualifiers.confidence != CTC_CONFIDENCE_NONE)
        ctc_append_message(g_string_append_c(text, ' '), CONFIDENCE_SENTENCES[qualifiers.confidence], nullptr);
}

char *ctc_format_lesion_description(const CtcLesionView *view)
{
    const CtcLesionProperties *properties = &view->properties;
    g_autofree char *summary = ctc_format_lesion_summary(view);
    GString *text = g_string_new(summary);
    if (ctc_is_lesion_distance_reported(view))
        ctc_append_message(g_string_append(text, ", "), "{distance} cm from the anus", "distance",
                           ctc_format_number("%.0f", properties->distance_from_anus_mm / 10).text, nullptr);
    if (properties->has_morphology && properties->morphology == CTC_MORPHOLOGY_FLAT && !isnan(properties->height_mm))
        ctc_append_message(g_string_append(text, ", "), "{height} mm high", "height",
                           ctc_format_number("%.0f", properties->height_mm).text, nullptr);
    if (!isnan(properties->mean_hu))
        ctc_append_message(g_string_append(text, ", "), "{attenuation} HU", "attenuation",
                           ctc_format_number("%.0f", properties->mean_hu).text, nullptr);
    append_positions(text, view->lesion);
    g_string_append_c(text, '.');
    append_qualifiers(text, properties->qualifiers);
    for (guint i = 0; i < view->growths->len; i++)
        append_growth(text, &g_array_index(view->growths, CtcGrowth, i));
    return g_string_free(text, false);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const CtcLesionView *const *)a)->number - (*(const CtcLesionView *const *)b)->number;
}

GPtrArray *ctc_select_accepted_lesions(const GPtrArray *views)
{
    GPtrArray *accepted = g_ptr_array_new();
    for (guint i = 0; i < views->len; i++)
        if (((const CtcLesionView *)views->pdata[i])->lesion->decision == CTC_DECISION_ACCEPTED)
            g_ptr_array_add(accepted, views->pdata[i]);
    g_ptr_array_sort(accepted, compare_numbers);
    return accepted;
}
