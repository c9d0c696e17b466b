/* Restricts a request to the studies that have one of its user's authorized labels. */
#pragma once

#include "Plugin/Http/request.h"
#include "Plugin/Orthanc/resources.h"

/** Returns whether the user of @request may see @study. */
bool ctc_request_can_see_study(const CtcRequest *request, const CtcOrthancStudy *study);

/** Fails with CTC_HTTP_FORBIDDEN if the user of @request is restricted, and @study_id is not among their studies. */
[[nodiscard]] bool ctc_request_check_study_access(const CtcRequest *request, const char *study_id, GError **error);

/**
 * Fails with CTC_HTTP_FORBIDDEN if @url names a study or a series that the user of @request may not see, or if the user
 * is restricted and the request would start or stop work on the whole archive.
 */
[[nodiscard]] bool ctc_request_check_url_access(const CtcRequest *request, const char *url, GError **error);

/**
 * Sets *@study_ids to a new set of the IDs of the studies that the user of @request may see, or to nullptr if they may
 * see all.
 */
[[nodiscard]] bool ctc_request_list_visible_studies(const CtcRequest *request, GHashTable **study_ids, GError **error);
