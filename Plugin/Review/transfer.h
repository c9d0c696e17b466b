/* Makes a review follow a series that Orthanc copies to another study. */
#pragma once

#include "Plugin/Orthanc/resources.h"

/**
 * Records in the reviews of both studies that @target is a copy of @source, and reconciles the target's review.
 * @is_modification is true for /modify, and false for /merge and /split. It is idempotent.
 */
[[nodiscard]] bool ctc_transfer_review(const CtcOrthancSeries *source, const CtcOrthancSeries *target,
                                       bool is_modification, GError **error);
