/* The result for one study. Docs/result.md describes its JSON. */
#pragma once

#include "Engine/Model/series_result.h"

G_BEGIN_DECLS

/** Corresponding distances along the centerlines of two series. */
typedef struct {
    double first_mm, second_mm;
} CtcDistancePair;

/** The registration of two series. */
typedef struct {
    int first_series, second_series; /* indices of CtcStudyResult.series */
    GArray *distances;               /* CtcDistancePair, owned */
} CtcCorrespondence;

/** Owns all that it points to. */
typedef struct {
    char *study_uid;
    char *engine_version;
    char *model_name;        /* nullptr if no analysis ran; Threshold and Correspondences are then absent in JSON */
    double threshold;        /* the minimum score of a mark; NAN if model_name is nullptr */
    GArray *warnings;        /* CtcWarning, for the study as a whole */
    GPtrArray *series;       /* CtcSeriesResult */
    GArray *correspondences; /* CtcCorrespondence */
} CtcStudyResult;

/**
 * Returns a new result of this engine version for the study @study_uid, without series. @model_name may be nullptr,
 * with NAN as @threshold. Both strings are copied. Free it with ctc_study_result_free().
 */
[[nodiscard]] CtcStudyResult *ctc_study_result_new(const char *study_uid, const char *model_name, double threshold);
void ctc_study_result_free(CtcStudyResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcStudyResult, ctc_study_result_free)

/** Returns the series @index of @result, which owns it. */
static inline CtcSeriesResult *ctc_study_result_get_series(const CtcStudyResult *result, size_t index)
{
    return (CtcSeriesResult *)g_ptr_array_index(result->series, index);
}

/** Returns the first series of @result with the UID @series_uid, or nullptr. @result owns it. */
CtcSeriesResult *ctc_study_result_find_series(const CtcStudyResult *result, const char *series_uid);

/** Returns the number of series of @result that have @status. */
int ctc_study_result_count_series(const CtcStudyResult *result, CtcStatus status);

/** A candidate and the series that contains it, both borrowed from a CtcStudyResult. */
typedef struct {
    const CtcSeriesResult *series;
    int series_index;
    CtcCandidate *candidate;
} CtcCandidateRef;

/**
 * Returns a new GArray with a CtcCandidateRef for every candidate of @result, by decreasing rounded score. Equal
 * scores keep the order of @result, so the order is the same after encoding and decoding.
 */
[[nodiscard]] GArray *ctc_study_result_rank_candidates(const CtcStudyResult *result);

/**
 * Returns a new GPtrArray with one GArray of CtcCandidateRef for each lesion of @result that is marked in any series.
 * The lesions, and the candidates of each, are in the order of ctc_study_result_rank_candidates().
 */
[[nodiscard]] GPtrArray *ctc_study_result_list_marked_lesions(const CtcStudyResult *result);

/** Returns a new JSON object for @result. Encoding a decoded result reproduces its members and their order. */
[[nodiscard]] json_t *ctc_study_result_to_json(const CtcStudyResult *result);

/** Decodes @json. Returns a new result, or nullptr with an @error that names the first invalid member. */
[[nodiscard]] CtcStudyResult *ctc_study_result_from_json(const json_t *json, GError **error);

G_END_DECLS
