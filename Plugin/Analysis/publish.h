/* Updates a stable study's Colon CAD SR, and its other unreviewed DICOM objects, to match its result. */
#pragma once

#include "Plugin/Store/study_inputs.h"

/**
 * Publishes the stored result of the study of @inputs, which then has at most one unverified Colon CAD SR from this
 * plugin. An SR is stored once for each digest, so deleting it, or receiving it again, triggers nothing.
 */
[[nodiscard]] bool ctc_publish_result(const CtcStudyInputs *inputs, GError **error);
