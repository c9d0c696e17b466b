/* Runs `ctc-cad analyze` on a study's images, for at most as many studies at once as the Workers setting allows. */
#pragma once

#include "Plugin/Analysis/lease.h"
#include "Plugin/Analysis/staging.h"
#include "Plugin/Process/slots.h"

/** Call it once the settings are loaded, before any worker runs. */
void ctc_engine_init(void);

/* The right to run one analysis, and its input if that was staged during the wait. */
typedef struct {
    CtcSlot slot;
    CtcStagedStudy staged;
} CtcEngineReservation;

void ctc_engine_reservation_clear(CtcEngineReservation *reservation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcEngineReservation, ctc_engine_reservation_clear)

/**
 * Waits until @reservation holds a slot, and meanwhile stages the study of @inputs. It needs no lease, so the study
 * stays Queued. Fails with CTC_HTTP_CONFLICT if a study of higher priority becomes due during the wait.
 */
[[nodiscard]] bool ctc_engine_reserve(const CtcStudyInputs *inputs, CtcEngineReservation *reservation, GError **error);

typedef struct {
    CtcStudyResult *result;
    GBytes *bundle; /* nullptr if every series was skipped */
} CtcEngineOutput;

void ctc_engine_output_clear(CtcEngineOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcEngineOutput, ctc_engine_output_clear)

/**
 * Analyzes the instances of @inputs, with the centerline @corrections or nullptr, into @output, and renews @lease
 * meanwhile. The slot of @reservation is released when the engine exits. A series that the engine reports as Failed is
 * part of the result, not an error. Fails with CTC_HTTP_CONFLICT if the images change or the lease is lost.
 */
[[nodiscard]] bool ctc_engine_analyze_study(const CtcStudyInputs *inputs, const GArray *corrections, CtcLease *lease,
                                            CtcEngineReservation *reservation, CtcEngineOutput *output, GError **error);
