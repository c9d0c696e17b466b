/* The routes under /ctc. Handlers run concurrently on Orthanc's HTTP threads, behind its authentication. */
#pragma once

#include "Plugin/Http/request.h"

/* A capture group that matches an Orthanc ID. */
#define CTC_ID_PATTERN "([0-9a-f]{8}(?:-[0-9a-f]{8}){4})"

/** Either sends a response and returns true, or sets @error, which the router sends as {"HttpStatus", "Message"}. */
typedef bool CtcHandler(const CtcRequest *request, GError **error);

typedef struct {
    OrthancPluginHttpMethod method;
    const char *pattern; /* a regular expression for the whole path after /ctc */
    CtcHandler *handler;
    size_t max_body_bytes; /* 0 for 1 MB */
} CtcRoute;

#define CTC_GET(path, function) {.method = OrthancPluginHttpMethod_Get, .pattern = (path), .handler = (function)}
#define CTC_POST(path, function) {.method = OrthancPluginHttpMethod_Post, .pattern = (path), .handler = (function)}
#define CTC_ROUTES_END CTC_GET(nullptr, nullptr)

/**
 * Serves @tables, a nullptr-terminated list of static route arrays that each end with CTC_ROUTES_END. The router
 * rejects a body over the route's limit, any cross-site request other than GET, and one that fails
 * ctc_request_check_url_access(), before it calls the handler. A handler that lists studies must restrict them itself.
 */
void ctc_router_register_routes(const CtcRoute *const *tables);

/** Frees the compiled route patterns. */
void ctc_router_clear(void);
