/* Detects that the client of a long request has disconnected. Orthanc's SDK neither reports that nor identifies the
 * request's socket, so the watch tracks every connection that may be the client's. It can notice a disconnection late,
 * but it never reports one while the client is connected. */
#pragma once

#include "Plugin/Http/request.h"

typedef struct {
    GArray *candidates; /* nullptr if the request has no observable connection */
    gint64 next_poll_us;
} CtcClientWatch;

/** Starts @watch for @request, whose response must not have begun. */
void ctc_client_watch_init(CtcClientWatch *watch, const CtcRequest *request);
void ctc_client_watch_clear(CtcClientWatch *watch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcClientWatch, ctc_client_watch_clear)

/** Returns whether the client of @watch has closed its connection. It is cheap enough to call in a loop. */
[[nodiscard]] bool ctc_client_watch_poll_disconnected(CtcClientWatch *watch);
