/* Keeps the plugin's writes within MaximumStorageSize and MaximumPatientCount. To store an attachment beyond them,
 * Orthanc deletes other patients, even in Reject mode. That is acceptable only in Recycle mode, outside a backfill. */
#pragma once

#include "Plugin/Base/error.h"

/** Sets whether the calling thread's writes belong to a backfill. */
void ctc_capacity_set_backfill_thread(bool is_backfill);

/**
 * Fails with CTC_HTTP_INSUFFICIENT_STORAGE, naming the limit, if the calling thread must not cause recycling and adding
 * @size_bytes to an existing patient could.
 */
[[nodiscard]] bool ctc_capacity_check(int64_t size_bytes, GError **error);

/** Sets @error to report that Orthanc itself has refused a file. Always returns false. */
bool ctc_capacity_set_refusal_error(GError **error);

/** The size of a write in progress, which Orthanc's statistics do not include yet. */
typedef struct {
    int64_t size_bytes;
} CtcCapacityReservation;

/**
 * Reserves capacity in @reservation for @file, which is a DICOM instance if @is_instance and otherwise an attachment.
 * Fails like ctc_capacity_check(). Clear @reservation after the write, also if this fails.
 */
[[nodiscard]] bool ctc_capacity_reserve(CtcCapacityReservation *reservation, GBytes *file, bool is_instance,
                                        GError **error);
void ctc_capacity_reservation_clear(CtcCapacityReservation *reservation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcCapacityReservation, ctc_capacity_reservation_clear)
