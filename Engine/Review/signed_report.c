#include "Engine/Review/signed_report.h"

#include <string.h>

static void free_section(void *data)
{
    CtcReportSection *section = data;
    g_free(section->key);
    g_free(section->title);
    g_free(section->text);
    g_free(section);
}

GPtrArray *ctc_report_sections_new(void)
{
    return g_ptr_array_new_with_free_func(free_section);
}

void ctc_report_sections_append_text(GPtrArray *sections, const char *key, const char *title, const char *text)
{
    CtcReportSection *section = g_new(CtcReportSection, 1);
    *section = (CtcReportSection){g_strdup(key), g_strdup(title), g_strdup(text)};
    g_ptr_array_add(sections, section);
}

const CtcReportSection *ctc_report_sections_find_key(const GPtrArray *sections, const char *key)
{
    for (guint i = 0; i < sections->len; i++)
        if (g_str_equal(((const CtcReportSection *)sections->pdata[i])->key, key))
            return sections->pdata[i];
    return nullptr;
}

GPtrArray *ctc_report_sections_copy(const GPtrArray *sections)
{
    GPtrArray *copy = ctc_report_sections_new();
    for (guint i = 0; i < sections->len; i++) {
        const CtcReportSection *section = sections->pdata[i];
        ctc_report_sections_append_text(copy, section->key, section->title, section->text);
    }
    return copy;
}

static void free_reported_observation(void *data)
{
    CtcReportedObservation *reported = data;
    ctc_observation_free(reported->observation);
    g_free(reported->text);
    g_free(reported);
}

CtcReportedLesion *ctc_reported_lesion_new(const char *name, const char *text, double diameter_mm)
{
    CtcReportedLesion *lesion = g_new0(CtcReportedLesion, 1);
    lesion->name = g_strdup(name);
    lesion->text = g_strdup(text);
    lesion->diameter_mm = diameter_mm;
    lesion->segment = CTC_SEGMENT_UNKNOWN;
    lesion->segment_fraction = NAN;
    lesion->observations = g_ptr_array_new_with_free_func(free_reported_observation);
    return lesion;
}

void ctc_reported_lesion_free(CtcReportedLesion *lesion)
{
    g_free(lesion->uid);
    g_free(lesion->name);
    g_free(lesion->text);
    g_ptr_array_unref(lesion->observations);
    g_free(lesion);
}

int ctc_reported_lesion_get_number(const CtcReportedLesion *lesion)
{
    const char *separator = strrchr(lesion->name, ' ');
    gint64 number = 0;
    return separator != nullptr && g_ascii_string_to_signed(separator + 1, 10, 1, G_MAXINT, &number, nullptr)
               ? (int)number
               : 0;
}

CtcReportedObservation *ctc_reported_lesion_add_observation(CtcReportedLesion *lesion, CtcObservation *observation,
                                                            const char *text)
{
    CtcReportedObservation *reported = g_new0(CtcReportedObservation, 1);
    reported->observation = observation;
    reported->text = g_strdup(text);
    g_ptr_array_add(lesion->observations, reported);
    return reported;
}

static CtcReportedLesion *copy_reported_lesion(const CtcReportedLesion *lesion)
{
    CtcReportedLesion *copy = ctc_reported_lesion_new(lesion->name, lesion->text, lesion->diameter_mm);
    copy->uid = g_strdup(lesion->uid);
    copy->has_morphology = lesion->has_morphology;
    copy->morphology = lesion->morphology;
    copy->segment = lesion->segment;
    copy->segment_fraction = lesion->segment_fraction;
    copy->qualifiers = lesion->qualifiers;
    for (guint i = 0; i < lesion->observations->len; i++) {
        const CtcReportedObservation *source = lesion->observations->pdata[i];
        CtcObservation *observation = ctc_observation_copy(source->observation);
        ctc_reported_lesion_add_observation(copy, observation, source->text)->scan_number = source->scan_number;
    }
    return copy;
}

CtcSignedReport *ctc_signed_report_new(const char *signer, const char *time, CtcCategory category)
{
    CtcSignedReport *report = g_new0(CtcSignedReport, 1);
    report->signer = g_strdup(signer);
    report->time = g_strdup(time);
    report->category = category;
    report->sections = ctc_report_sections_new();
    report->lesions = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_reported_lesion_free);
    report->snapshots = ctc_annotations_new();
    return report;
}

CtcSignedReport *ctc_signed_report_copy(const CtcSignedReport *report)
{
    if (report == nullptr)
        return nullptr;
    CtcSignedReport *copy = ctc_signed_report_new(report->signer, report->time, report->category);
    g_ptr_array_extend_and_steal(copy->sections, ctc_report_sections_copy(report->sections));
    for (guint i = 0; i < report->lesions->len; i++)
        g_ptr_array_add(copy->lesions, copy_reported_lesion(report->lesions->pdata[i]));
    g_ptr_array_extend_and_steal(copy->snapshots, ctc_annotations_copy(report->snapshots));
    copy->replaced = ctc_signature_copy(report->replaced);
    return copy;
}

void ctc_signed_report_free(CtcSignedReport *report)
{
    g_free(report->signer);
    g_free(report->time);
    g_ptr_array_unref(report->sections);
    g_ptr_array_unref(report->lesions);
    g_ptr_array_unref(report->snapshots);
    g_clear_pointer(&report->replaced, ctc_signature_free);
    g_free(report);
}

bool ctc_signed_report_has_lesion(const CtcSignedReport *report, const char *uid)
{
    for (guint i = 0; report != nullptr && i < report->lesions->len; i++)
        if (g_strcmp0(((const CtcReportedLesion *)report->lesions->pdata[i])->uid, uid) == 0)
            return true;
    return false;
}
