/* Orthanc's built-in REST API. Calling it from Orthanc's change callback can deadlock. */
#pragma once

#include "Plugin/Base/json.h"
#include "Plugin/Orthanc/context.h"

/**
 * Sends a request with @method to @uri. @if_match (a revision) and @body may be nullptr. @etag, unless it is nullptr,
 * receives the response's ETag, which the caller frees.
 * Returns the response body, which the caller owns. Fails with CTC_HTTP_NOT_FOUND if the resource does not exist, and
 * with CTC_HTTP_CONFLICT if @if_match is stale. A write fails with CTC_HTTP_FORBIDDEN in ReadOnly mode, and with
 * CTC_HTTP_INSUFFICIENT_STORAGE if capacity.h refuses its instance or attachment.
 */
[[nodiscard]] GBytes *ctc_orthanc_call_api(OrthancPluginHttpMethod method, const char *uri, const char *if_match,
                                           GBytes *body, char **etag, GError **error);

/** Each sends GET to the URI that @format gives. The caller owns the result. */
[[nodiscard]] GBytes *ctc_orthanc_get_bytes(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
[[nodiscard]] json_t *ctc_orthanc_get_json(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/**
 * Sends GET to @uri, which another plugin may serve, with the headers of @http. Returns the parsed response, which the
 * caller owns, or nullptr after any failure.
 */
[[nodiscard]] json_t *ctc_orthanc_get_plugin_json(const char *uri, const OrthancPluginHttpRequest *http);

/** Sends DELETE to the URI that @format gives. Also succeeds if the resource does not exist. */
[[nodiscard]] bool ctc_orthanc_delete_resource(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/** Posts @body to @uri, such as a DICOM file to /instances. Returns the parsed response, which the caller owns. */
[[nodiscard]] json_t *ctc_orthanc_post_bytes(const char *uri, GBytes *body, GError **error);

/** Returns the tags of the DICOM @file by keyword, or nullptr if it is invalid. The caller owns the result. */
[[nodiscard]] json_t *ctc_orthanc_parse_tags(GBytes *file);

/** Returns whether Orthanc supports labels. A database plugin may lack them, whatever the version of Orthanc. */
bool ctc_orthanc_has_labels(void);

/** Returns the tag @name from the MainDicomTags of @resource, or "". @resource owns the string. */
const char *ctc_orthanc_get_main_tag(const json_t *resource, const char *name);
