#include "Engine/Review/detachment.h"

#include "Engine/Review/combination.h"

/* In the order of precedence among the observations of a lesion. */
typedef enum : uint8_t {
    LOCATION_NONE, /* no point, or a series that was deleted while it was not detachable */
    LOCATION_GONE,
    LOCATION_PRESENT,
} Location;

static bool is_gone(const CtcTrackedSeries *series)
{
    return series->is_detachable && !series->is_present;
}

static Location locate_series(const char *uid, const CtcOwnership *ownership)
{
    const CtcTrackedSeries *series = ctc_ownership_find_series(ownership, uid);
    if (series != nullptr && series->is_present)
        return LOCATION_PRESENT;
    return series != nullptr && is_gone(series) ? LOCATION_GONE : LOCATION_NONE;
}

static Location locate_observation(const CtcLesion *lesion, guint index, const CtcOwnership *ownership)
{
    return locate_series(((const CtcObservation *)lesion->observations->pdata[index])->series_uid, ownership);
}

static Location locate_lesion(const CtcLesion *lesion, const CtcOwnership *ownership)
{
    Location location = LOCATION_NONE;
    for (guint i = 0; i < lesion->observations->len; i++) {
        Location observed = locate_observation(lesion, i, ownership);
        location = MAX(location, observed);
    }
    return location;
}

/* A corrected size replaces that of the largest observation, so it stays with a smaller one only if it is nearer to it.
 * So does the morphology of a mass, which a join takes from the larger lesion. */
static void drop_corrections_of_larger_part(CtcLesion *lesion, const CtcLesion *departed)
{
    CtcCorrections *corrections = &lesion->corrections;
    double own_mm = ctc_lesion_get_measured_properties(lesion).diameter_mm;
    double departed_mm = ctc_lesion_get_measured_properties(departed).diameter_mm;
    if (departed_mm <= own_mm || (corrections->has_diameter && corrections->diameter_mm < (own_mm + departed_mm) / 2))
        return;
    corrections->has_diameter = false;
    corrections->has_morphology &= corrections->morphology != CTC_MORPHOLOGY_MASS;
}

/* Moves the observations on gone series from @lesion to a new lesion in @fragment. That has the same uid, by which the
 * two are combined again if the series returns. */
static void extract_gone_observations(CtcLesion *lesion, const CtcOwnership *ownership, CtcReview *fragment)
{
    g_autoptr(CtcLesion) departed = ctc_lesion_copy_without_observations(lesion);
    for (guint i = 0; i < lesion->observations->len;)
        if (locate_observation(lesion, i, ownership) == LOCATION_GONE)
            g_ptr_array_add(departed->observations, g_ptr_array_steal_index(lesion->observations, i));
        else
            i++;
    if (departed->observations->len == 0)
        return;
    drop_corrections_of_larger_part(lesion, departed);
    drop_corrections_of_larger_part(departed, lesion);
    g_ptr_array_add(fragment->lesions, g_steal_pointer(&departed));
}

static guint count_event_series(const CtcAuditEvent *event, const CtcOwnership *ownership, Location location)
{
    guint series_count = 0;
    for (guint i = 0; i < event->series_uids->len; i++)
        series_count += locate_series(event->series_uids->pdata[i], ownership) == location;
    return series_count;
}

bool ctc_event_concerns_departed_series(const CtcAuditEvent *event, const CtcOwnership *ownership)
{
    for (guint i = 0; i < event->series_uids->len; i++) {
        const CtcTrackedSeries *series = ctc_ownership_find_series(ownership, event->series_uids->pdata[i]);
        if (series != nullptr && is_gone(series) && series->is_foreign)
            return true;
    }
    return false;
}

bool ctc_review_has_study_level_work(const CtcReview *review)
{
    for (guint i = 0; i < review->lesions->len; i++)
        if (locate_lesion(review->lesions->pdata[i], &review->ownership) == LOCATION_NONE)
            return true;
    return ctc_review_has_report(review);
}

typedef struct {
    bool has_gone, has_gone_foreign, has_remaining;
} ReportedSeries;

static ReportedSeries summarize_reported_series(const CtcOwnership *ownership)
{
    ReportedSeries reported = {};
    for (guint i = 0; i < ownership->series->len; i++) {
        const CtcTrackedSeries *series = ownership->series->pdata[i];
        reported.has_gone |= series->is_reported && is_gone(series);
        reported.has_gone_foreign |= series->is_reported && is_gone(series) && series->is_foreign;
        reported.has_remaining |= series->is_reported && !is_gone(series);
    }
    return reported;
}

static void move_report(CtcReview *review, CtcReview *fragment)
{
    g_autoptr(CtcReview) empty_review = ctc_review_new();
    CtcReportFields empty_fields = fragment->fields;
    fragment->fields = review->fields;
    review->fields = empty_fields;
    ctc_review_replace_signatures(fragment, review);
    ctc_review_replace_signatures(review, empty_review);
    fragment->colonoscopy = g_steal_pointer(&review->colonoscopy);
}

static void extract_lesions(CtcReview *review, bool takes_report, CtcReview *fragment)
{
    for (guint i = 0; i < review->lesions->len;) {
        Location location = locate_lesion(review->lesions->pdata[i], &review->ownership);
        if (location == LOCATION_GONE || (location == LOCATION_NONE && takes_report))
            g_ptr_array_add(fragment->lesions, g_ptr_array_steal_index(review->lesions, i));
        else
            extract_gone_observations(review->lesions->pdata[i++], &review->ownership, fragment);
    }
}

static void extract_annotations(CtcReview *review, CtcReview *fragment)
{
    for (guint i = 0; i < review->annotations->len;) {
        const CtcAnnotation *annotation = review->annotations->pdata[i];
        if (locate_series(annotation->series_uid, &review->ownership) == LOCATION_GONE)
            g_ptr_array_add(fragment->annotations, g_ptr_array_steal_index(review->annotations, i));
        else
            i++;
    }
}

/* Appends a review to @fragments, unless it is empty, that takes the work on gone series and, if @takes_report, the
 * report. A report also tracks its remaining series, which makes it a conflict for a reader to resolve. */
static void extract_fragment(CtcReview *review, bool takes_report, GPtrArray *fragments)
{
    g_autoptr(CtcReview) fragment = ctc_review_new();
    extract_lesions(review, takes_report, fragment);
    extract_annotations(review, fragment);
    for (guint i = 0; i < review->audit_trail->len; i++)
        if (takes_report || count_event_series(review->audit_trail->pdata[i], &review->ownership, LOCATION_GONE) > 0)
            ctc_audit_trail_append_copy(fragment->audit_trail, review->audit_trail->pdata[i]);
    if (takes_report)
        move_report(review, fragment);
    for (guint i = 0; i < review->ownership.series->len; i++) {
        CtcTrackedSeries series = *(const CtcTrackedSeries *)review->ownership.series->pdata[i];
        series.is_reported &= takes_report;
        if (is_gone(&series) || series.is_reported)
            ctc_ownership_add_series(&fragment->ownership, &series);
    }
    fragment->marks_revealed = review->marks_revealed;
    if (ctc_review_has_work(fragment))
        g_ptr_array_add(fragments, g_steal_pointer(&fragment));
}

GPtrArray *ctc_review_detach_absent_work(CtcReview *review)
{
    GPtrArray *fragments = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_review_free);
    ReportedSeries reported = summarize_reported_series(&review->ownership);
    bool detaches_report = reported.has_gone_foreign || (reported.has_gone && !reported.has_remaining);
    /* A reader may dismiss a report that is a conflict, and must not dismiss lesions on absent images with it. */
    if (reported.has_remaining || !detaches_report)
        extract_fragment(review, false, fragments);
    if (detaches_report)
        extract_fragment(review, true, fragments);
    for (guint i = 0; i < review->ownership.series->len; i++) {
        CtcTrackedSeries *series = review->ownership.series->pdata[i];
        series->is_reported &= !detaches_report && !is_gone(series);
    }
    return fragments;
}

/* A whole study that /modify has given to another patient is foreign too, and its series are not detachable. */
static bool has_exchanged_foreign_series(const CtcOwnership *ownership)
{
    for (guint i = 0; i < ownership->series->len; i++) {
        const CtcTrackedSeries *series = ownership->series->pdata[i];
        if (series->is_foreign && series->is_detachable)
            return true;
    }
    return false;
}

void ctc_review_remove_gone_series(CtcReview *review)
{
    for (guint i = review->audit_trail->len; has_exchanged_foreign_series(&review->ownership) && i-- > 0;) {
        const CtcAuditEvent *event = review->audit_trail->pdata[i];
        if (count_event_series(event, &review->ownership, LOCATION_PRESENT) < event->series_uids->len)
            g_ptr_array_remove_index(review->audit_trail, i);
    }
    for (guint i = review->ownership.series->len; i-- > 0;)
        if (is_gone(review->ownership.series->pdata[i]))
            g_ptr_array_remove_index(review->ownership.series, i);
}
