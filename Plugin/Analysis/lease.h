/* One node's exclusive right to work on a study, recorded in the study's state. Unless it is renewed, it expires and
 * another node takes over. Every update by the holder checks that it still holds the lease. */
#pragma once

#include "Plugin/Store/state_store.h"

typedef struct {
    const char *study_id;
    double start_time;
    double renewal_time;
    CtcAnalysisState *state; /* as this node last wrote it; nullptr while the lease is not held */
} CtcLease;

/** Loads or creates this node's name. It persists, so that a restarted node need not wait for its old leases. */
void ctc_lease_load_node_name(void);

/** Fails with CTC_HTTP_NOT_FOUND if @state is not stored, and with CTC_HTTP_CONFLICT if it has an unexpired lease. */
[[nodiscard]] bool ctc_lease_check_available(const CtcAnalysisState *state, GError **error);

/** Returns the Unix time at which the lease in @state expires: 0 if there is none, or it predates this node's restart.
 */
double ctc_lease_get_expiry_time(const CtcAnalysisState *state);

/**
 * Each updates the lease and, in the same write, applies @edit with @data, unless @edit is nullptr.
 * Fails with CTC_HTTP_CONFLICT if another node holds the lease, and with CTC_HTTP_NOT_FOUND if the study was deleted.
 */
[[nodiscard]] bool ctc_lease_acquire(CtcLease *lease, const char *study_id, CtcStateEditFunc *edit, void *data,
                                     GError **error);
[[nodiscard]] bool ctc_lease_renew(CtcLease *lease, CtcStateEditFunc *edit, void *data, GError **error);
bool ctc_lease_release(CtcLease *lease, CtcStateEditFunc *edit, void *data, GError **error);

/** Renews @lease with @progress if a renewal is due, which is sooner if @progress has changed. Otherwise it is cheap.
 */
[[nodiscard]] bool ctc_lease_renew_if_due(CtcLease *lease, CtcStudyProgress progress, GError **error);

/** Releases @lease if it is still held. */
void ctc_lease_clear(CtcLease *lease);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcLease, ctc_lease_clear)
