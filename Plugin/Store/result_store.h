/* Reads and writes a study's result in Orthanc's attachments. */
#pragma once

#include "Engine/Model/study_result.h"

/** Reads the result of @study_id, which the caller owns. Fails with CTC_HTTP_NOT_FOUND if none is stored. */
[[nodiscard]] CtcStudyResult *ctc_stored_result_read(const char *study_id, GError **error);

/** Returns true only if Orthanc reports that @study_id has no result, and false if the request fails. */
bool ctc_stored_result_is_absent(const char *study_id);

/** Returns the number of bytes that ctc_stored_result_write() stores for @result and @bundle. */
int64_t ctc_stored_result_compute_size(const CtcStudyResult *result, GBytes *bundle);

/** Replaces the result of @study_id with @result, and its bundle with @bundle, which is nullptr if there is none. */
[[nodiscard]] bool ctc_stored_result_write(const char *study_id, const CtcStudyResult *result, GBytes *bundle,
                                           GError **error);
