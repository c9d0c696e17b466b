#include "Engine/Review/lesion.h"

/* Diameters are reported to 0.1 mm, so closer ones are equal. */
constexpr double EQUAL_DIAMETER_TOLERANCE_MM = 0.06;

static const char *const DECISION_NAMES[] = {
    [CTC_DECISION_ACCEPTED] = "Accepted",
    [CTC_DECISION_REJECTED] = "Rejected",
};

static const char *const REJECTION_REASON_NAMES[] = {
    [CTC_REJECTION_FOLD] = "Fold", [CTC_REJECTION_STOOL] = "Stool", [CTC_REJECTION_VALVE] = "Valve",
    [CTC_REJECTION_TUBE] = "Tube", [CTC_REJECTION_OTHER] = "Other",
};

const CtcNameTable CTC_DECISION_NAMES = CTC_NAME_TABLE(DECISION_NAMES);
const CtcNameTable CTC_REJECTION_REASON_NAMES = CTC_NAME_TABLE(REJECTION_REASON_NAMES);

CtcPriorLesion *ctc_prior_lesion_new(const char *id, const char *study_date, double diameter_mm, double volume_mm3)
{
    CtcPriorLesion *prior = g_new(CtcPriorLesion, 1);
    *prior = (CtcPriorLesion){g_strdup(id), g_strdup(study_date), diameter_mm, volume_mm3};
    return prior;
}

CtcPriorLesion *ctc_prior_lesion_copy(const CtcPriorLesion *prior)
{
    return ctc_prior_lesion_new(prior->id, prior->study_date, prior->diameter_mm, prior->volume_mm3);
}

void ctc_prior_lesion_free(CtcPriorLesion *prior)
{
    g_free(prior->id);
    g_free(prior->study_date);
    g_free(prior);
}

CtcLesion *ctc_lesion_new(void)
{
    CtcLesion *lesion = g_new0(CtcLesion, 1);
    lesion->decision = CTC_DECISION_NONE;
    lesion->reason = CTC_REJECTION_NONE;
    lesion->observations = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_observation_free);
    lesion->pairings = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_prior_lesion_free);
    lesion->joined_numbers = g_array_new(false, false, sizeof(int));
    lesion->distinct_uids = g_ptr_array_new_with_free_func(g_free);
    return lesion;
}

CtcLesion *ctc_lesion_copy_without_observations(const CtcLesion *lesion)
{
    CtcLesion *copy = ctc_lesion_new();
    copy->uid = g_strdup(lesion->uid);
    copy->decision = lesion->decision;
    copy->reason = lesion->reason;
    copy->corrections = lesion->corrections;
    copy->number = lesion->number;
    copy->was_unmarked = lesion->was_unmarked;
    ctc_lesion_merge_references(copy, lesion);
    return copy;
}

CtcLesion *ctc_lesion_copy_without_anchors(const CtcLesion *lesion)
{
    CtcLesion *copy = ctc_lesion_copy_without_observations(lesion);
    for (guint i = 0; i < lesion->observations->len; i++)
        g_ptr_array_add(copy->observations, ctc_observation_copy_without_anchor(lesion->observations->pdata[i]));
    return copy;
}

void ctc_lesion_free(CtcLesion *lesion)
{
    g_free(lesion->uid);
    g_ptr_array_unref(lesion->pairings);
    g_array_unref(lesion->joined_numbers);
    g_ptr_array_unref(lesion->distinct_uids);
    g_free(lesion->label_key);
    g_ptr_array_unref(lesion->observations);
    g_free(lesion);
}

int ctc_lesion_find_pairing(const CtcLesion *lesion, const char *prior_id)
{
    for (guint i = 0; i < lesion->pairings->len; i++)
        if (g_str_equal(((const CtcPriorLesion *)lesion->pairings->pdata[i])->id, prior_id))
            return (int)i;
    return -1;
}

bool ctc_lesion_reserves_number(const CtcLesion *lesion, int number)
{
    for (guint i = 0; i < lesion->joined_numbers->len; i++)
        if (g_array_index(lesion->joined_numbers, int, i) == number)
            return true;
    return lesion->number == number;
}

void ctc_lesion_merge_references(CtcLesion *lesion, const CtcLesion *source)
{
    for (guint i = 0; i < source->pairings->len; i++) {
        const CtcPriorLesion *pairing = source->pairings->pdata[i];
        if (ctc_lesion_find_pairing(lesion, pairing->id) < 0)
            g_ptr_array_add(lesion->pairings, ctc_prior_lesion_copy(pairing));
    }
    for (guint i = 0; i < source->joined_numbers->len; i++) {
        int number = g_array_index(source->joined_numbers, int, i);
        if (!ctc_lesion_reserves_number(lesion, number))
            g_array_append_val(lesion->joined_numbers, number);
    }
    for (guint i = 0; i < source->distinct_uids->len; i++) {
        const char *uid = source->distinct_uids->pdata[i];
        if (!g_ptr_array_find_with_equal_func(lesion->distinct_uids, uid, g_str_equal, nullptr))
            g_ptr_array_add(lesion->distinct_uids, g_strdup(uid));
    }
    if (lesion->label_key == nullptr)
        lesion->label_key = g_strdup(source->label_key);
}

bool ctc_lesion_has_edits(const CtcLesion *lesion)
{
    return ctc_has_corrections(lesion->corrections) || lesion->pairings->len > 0;
}

static const CtcLesionMeasurement *get_latest_measurement(const CtcObservation *observation)
{
    const CtcAnchor *anchor = observation->anchor;
    return anchor != nullptr && anchor->has_remeasurement ? &anchor->remeasurement : &observation->measurement;
}

void ctc_lesion_adopt_remeasurements(CtcLesion *lesion)
{
    for (guint i = 0; i < lesion->observations->len; i++) {
        CtcObservation *observation = lesion->observations->pdata[i];
        observation->measurement = *get_latest_measurement(observation);
    }
}

double ctc_lesion_get_remeasured_diameter(const CtcLesion *lesion)
{
    double diameter_mm = NAN;
    for (guint i = 0; i < lesion->observations->len; i++)
        diameter_mm = fmax(diameter_mm, get_latest_measurement(lesion->observations->pdata[i])->diameter_mm);
    double change_mm = diameter_mm - ctc_lesion_get_measured_properties(lesion).diameter_mm;
    return !lesion->corrections.has_diameter && fabs(change_mm) >= EQUAL_DIAMETER_TOLERANCE_MM ? diameter_mm : NAN;
}

static const CtcLesionMeasurement *get_measurement(const CtcLesion *lesion, guint index)
{
    const CtcObservation *observation = lesion->observations->pdata[index];
    return &observation->measurement;
}

/* C-RADS uses the largest diameter, so the largest observation describes the lesion. If its segment is unknown, the
 * first observation with a known segment gives the location. */
CtcLesionProperties ctc_lesion_get_measured_properties(const CtcLesion *lesion)
{
    CtcLesionMeasurement no_measurement = ctc_make_lesion_measurement((CtcPatientPoint){}, NAN);
    const CtcLesionMeasurement *largest = &no_measurement;
    for (guint i = 0; i < lesion->observations->len; i++)
        if (i == 0 || get_measurement(lesion, i)->diameter_mm > largest->diameter_mm)
            largest = get_measurement(lesion, i);

    const CtcLesionMeasurement *located = largest;
    for (guint i = 0; i < lesion->observations->len && located->segment == CTC_SEGMENT_UNKNOWN; i++)
        if (get_measurement(lesion, i)->segment != CTC_SEGMENT_UNKNOWN)
            located = get_measurement(lesion, i);

    return (CtcLesionProperties){
        .diameter_mm = largest->diameter_mm,
        .height_mm = largest->height_mm,
        .volume_mm3 = largest->volume_mm3,
        .mean_hu = largest->mean_hu,
        .distance_from_anus_mm = located->distance_from_anus_mm,
        .has_morphology = largest->has_morphology,
        .morphology = largest->morphology,
        .segment = located->segment,
    };
}

CtcLesionProperties ctc_lesion_get_corrected_properties(const CtcLesion *lesion)
{
    CtcLesionProperties properties = ctc_lesion_get_measured_properties(lesion);
    const CtcCorrections *corrections = &lesion->corrections;
    if (corrections->has_diameter)
        properties.diameter_mm = corrections->diameter_mm;
    if (corrections->has_morphology) {
        properties.has_morphology = true;
        properties.morphology = corrections->morphology;
    }
    if (corrections->has_segment)
        properties.segment = corrections->segment;
    properties.qualifiers = corrections->qualifiers;
    return properties;
}

CtcCorrections ctc_derive_corrections(const CtcLesionProperties *actual, const CtcLesionProperties *expected)
{
    bool is_same_diameter = fabs(actual->diameter_mm - expected->diameter_mm) < EQUAL_DIAMETER_TOLERANCE_MM;
    return (CtcCorrections){
        .has_diameter = !isnan(expected->diameter_mm) && !is_same_diameter,
        .diameter_mm = expected->diameter_mm,
        .has_morphology =
            expected->has_morphology && (!actual->has_morphology || actual->morphology != expected->morphology),
        .morphology = expected->morphology,
        .has_segment = expected->segment != CTC_SEGMENT_UNKNOWN && actual->segment != expected->segment,
        .segment = expected->segment,
    };
}

CtcCorrections ctc_corrections_merge_values(CtcCorrections base, CtcCorrections overrides)
{
    if (overrides.has_diameter) {
        base.has_diameter = true;
        base.diameter_mm = overrides.diameter_mm;
        base.diameter_is_integer = overrides.diameter_is_integer;
    }
    if (overrides.has_morphology) {
        base.has_morphology = true;
        base.morphology = overrides.morphology;
    }
    if (overrides.has_segment) {
        base.has_segment = true;
        base.segment = overrides.segment;
    }
    base.qualifiers = ctc_qualifiers_merge_values(base.qualifiers, overrides.qualifiers);
    return base;
}

static bool is_mass(const CtcLesionProperties *properties)
{
    return properties->has_morphology && properties->morphology == CTC_MORPHOLOGY_MASS;
}

void ctc_lesion_merge_corrections(CtcLesion *lesion, const CtcLesionProperties *before, const CtcLesion *other)
{
    CtcLesionProperties added = ctc_lesion_get_corrected_properties(other);
    bool is_other_larger = added.diameter_mm > before->diameter_mm;
    CtcCorrections larger = is_other_larger ? other->corrections : lesion->corrections;
    CtcCorrections smaller = is_other_larger ? lesion->corrections : other->corrections;
    smaller.has_diameter &= added.diameter_mm == before->diameter_mm;
    lesion->corrections = ctc_corrections_merge_values(smaller, larger);

    CtcLesionProperties merged = ctc_lesion_get_corrected_properties(lesion);
    CtcLesionProperties expected = {
        .diameter_mm = fmax(before->diameter_mm, added.diameter_mm),
        .has_morphology = is_mass(before) || is_mass(&added),
        .morphology = CTC_MORPHOLOGY_MASS,
        .segment = CTC_SEGMENT_UNKNOWN,
    };
    lesion->corrections = ctc_corrections_merge_values(lesion->corrections, ctc_derive_corrections(&merged, &expected));
}

void ctc_corrections_apply_edit(CtcCorrections *corrections, const CtcCorrectionEdit *edit)
{
    corrections->has_diameter &= !edit->resets_diameter;
    corrections->has_morphology &= !edit->resets_morphology;
    corrections->has_segment &= !edit->resets_segment;
    if (edit->resets_confidence)
        corrections->qualifiers.confidence = CTC_CONFIDENCE_NONE;
    if (edit->resets_benign)
        corrections->qualifiers.benign = CTC_BENIGN_NONE;
    if (edit->resets_flexure)
        corrections->qualifiers.flexure = CTC_FLEXURE_NONE;
    *corrections = ctc_corrections_merge_values(*corrections, edit->values);
}
