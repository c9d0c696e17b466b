/* The result for one scan. Docs/result.md describes its JSON. */
#pragma once

#include "Engine/Model/candidate.h"
#include "Engine/Model/colon_summary.h"
#include "Engine/Model/geometry.h"
#include "Engine/Model/position.h"
#include "Engine/Model/stage.h"
#include "Engine/Model/status.h"
#include "Engine/Model/warning.h"

G_BEGIN_DECLS

/** Owns all that it points to; strings and colon are freed with g_free(). */
typedef struct {
    char *series_uid; /* two scans in one series give two results with the same UID */
    bool has_series_number;
    int64_t series_number;
    CtcStatus status;
    char *reason; /* why the series was skipped or failed; otherwise nullptr */
    CtcPosition position;
    GArray *warnings;   /* CtcWarning */
    GArray *candidates; /* CtcCandidate, by decreasing score */

    /* Whether the engine read the images' headers. If not, the next three members are absent in JSON. */
    bool has_statistics;
    int slice_count;
    double stage_seconds[CTC_STAGE_COUNT]; /* NAN for a stage that did not run */
    double total_seconds;                  /* NAN after a probe */

    /* nullptr unless the series was analyzed. */
    CtcColonSummary *colon;
    CtcSeriesGeometry *geometry;
    char *pixel_checksum;

    /* nullptr, and absent in JSON, except in the plugin's REST responses: ID and SeriesDescription. */
    char *archive_id, *description;
} CtcSeriesResult;

/**
 * Returns a new result for the series @series_uid with @status and @reason, which may be nullptr. Both strings are
 * copied. It has no series number, position, statistics or candidates. Free it with ctc_series_result_free().
 */
[[nodiscard]] CtcSeriesResult *ctc_series_result_new(const char *series_uid, CtcStatus status, const char *reason);
void ctc_series_result_free(CtcSeriesResult *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcSeriesResult, ctc_series_result_free)

/** Returns the candidate @index of @series, which owns it. */
static inline CtcCandidate *ctc_series_result_get_candidate(const CtcSeriesResult *series, size_t index)
{
    return &g_array_index(series->candidates, CtcCandidate, index);
}

/** Returns a new JSON object for @series. */
[[nodiscard]] json_t *ctc_series_result_to_json(const CtcSeriesResult *series);

/** The position of SliceCount in JSON. It is fixed because the plugin stores a digest of a result's text. */
typedef enum : uint8_t {
    CTC_MEMBER_ORDER_ENGINE, /* after SeriesNumber: in the output of the engine */
    CTC_MEMBER_ORDER_PLUGIN, /* after Candidates: in a result that the plugin builds from a probe */
} CtcMemberOrder;

/** As ctc_series_result_to_json(), which uses CTC_MEMBER_ORDER_ENGINE, but with the members in @order. */
[[nodiscard]] json_t *ctc_series_result_encode_members(const CtcSeriesResult *series, CtcMemberOrder order);

/** Decodes the object at @reader, which receives any error. The caller frees the result, also after an error. */
[[nodiscard]] CtcSeriesResult *ctc_series_result_read_json(const CtcJsonReader *reader);

G_END_DECLS
