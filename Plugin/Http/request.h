/* An HTTP request and its response. */
#pragma once

#include "Engine/Review/user.h"
#include "Plugin/Base/json.h"
#include "Plugin/Orthanc/context.h"

typedef struct {
    OrthancPluginRestOutput *output;
    const OrthancPluginHttpRequest *http;
    char **groups;           /* the capture groups of the route's pattern, from index 0 */
    GHashTable *query;       /* the decoded query parameters */
    char *login;             /* as identity.h has verified it; nullptr without authentication */
    GStrv authorized_labels; /* the user may see only studies with one of these; nullptr for no restriction */
} CtcRequest;

/** Returns the header @name, which must be lower case, or nullptr. @request owns the string. */
const char *ctc_request_get_header(const CtcRequest *request, const char *name);

/** Returns the query parameter @name, or nullptr if it is absent or empty. @request owns the string. */
const char *ctc_request_get_parameter(const CtcRequest *request, const char *name);

/**
 * Parses the query parameter @name into @value, which is left unchanged if the parameter is absent.
 * Fails with CTC_HTTP_BAD_REQUEST unless it is an integer from @min to @max.
 */
[[nodiscard]] bool ctc_request_parse_integer(const CtcRequest *request, const char *name, gint64 min, gint64 max,
                                             gint64 *value, GError **error);

/** The same for a decimal number. */
[[nodiscard]] bool ctc_request_parse_number(const CtcRequest *request, const char *name, double min, double max,
                                            double *value, GError **error);

/** Parses the body, which must be a JSON object or empty, which gives {}. The caller owns the result. */
[[nodiscard]] json_t *ctc_request_parse_json(const CtcRequest *request, GError **error);

/** Sets the response header @name to @value. Call it before sending the response. */
void ctc_response_set_header(const CtcRequest *request, const char *name, const char *value);

/**
 * Each sends a response that caches must not store. If @json or @bytes is nullptr, it sends nothing and returns false,
 * so that a handler need not check the call that produced the body.
 */
[[nodiscard]] bool ctc_response_send_json(const CtcRequest *request, const json_t *json);
[[nodiscard]] bool ctc_response_send_bytes(const CtcRequest *request, GBytes *bytes, const char *mime_type);

/** Sends @bytes with @etag for revalidation, or status 304 if the client has it. Returns false if @bytes is nullptr. */
[[nodiscard]] bool ctc_response_send_cacheable(const CtcRequest *request, GBytes *bytes, const char *mime_type,
                                               const char *etag);

/**
 * Sends @bytes, which the client may cache without revalidation. A client that accepts gzip gets @gzip_bytes, their
 * compressed form, unless that is nullptr. Returns false if both are nullptr.
 */
[[nodiscard]] bool ctc_response_send_immutable(const CtcRequest *request, GBytes *bytes, GBytes *gzip_bytes,
                                               const char *mime_type);
