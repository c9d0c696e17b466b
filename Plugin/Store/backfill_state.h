/* The progress of this node's backfill, which visits the studies in the order of their IDs. */
#pragma once

#include <stdint.h>

#include "Engine/Base/json.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_BACKFILL_IDLE,
    CTC_BACKFILL_RUNNING,
    CTC_BACKFILL_PAUSED,
    CTC_BACKFILL_DONE,
} CtcBackfillPhase;

typedef struct {
    CtcBackfillPhase phase;
    bool store_reports;    /* the option StoreReports */
    bool include_outdated; /* the option Outdated */
    int total_count;
    int visited_count;     /* of the studies up to and including last_study_id */
    int queued_count;      /* of the visited studies that needed an analysis */
    char *last_study_id;   /* nullptr before the first study */
    GPtrArray *active_ids; /* the visited studies whose analysis has not ended; frees its elements */
} CtcBackfillState;

/** Returns an idle state, which the caller owns. */
[[nodiscard]] CtcBackfillState *ctc_backfill_state_new(void);
void ctc_backfill_state_free(CtcBackfillState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcBackfillState, ctc_backfill_state_free)

/** Returns a new JSON object with the stored form of @state. */
[[nodiscard]] json_t *ctc_backfill_state_to_json(const CtcBackfillState *state);

/**
 * Decodes @json; {} gives an idle state. Returns a state that the caller owns, or nullptr with an @error that names the
 * invalid member.
 */
[[nodiscard]] CtcBackfillState *ctc_backfill_state_from_json(const json_t *json, GError **error);

/** Returns a new JSON object with the body of GET /ctc/backfill for @state. */
[[nodiscard]] json_t *ctc_backfill_status_to_json(const CtcBackfillState *state);

G_END_DECLS
