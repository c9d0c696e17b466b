#include "Plugin/Http/client_watch.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "Plugin/Orthanc/settings.h"

constexpr gint64 POLL_INTERVAL_US = 100000;

typedef struct {
    int fd;
    ino_t inode; /* distinguishes a later socket with the same descriptor */
    uint64_t received_bytes, acknowledged_bytes;
} Connection;

/* Returns false unless fd is a TCP connection to Orthanc's HttpPort. Orthanc owns fd, so it is only inspected. */
static bool inspect_connection(int fd, Connection *connection)
{
    union {
        struct sockaddr generic;
        struct sockaddr_in ipv4;
        struct sockaddr_in6 ipv6;
    } address = {};
    struct stat status;
    struct tcp_info info = {};
    int is_listening = 0;
    if (getsockname(fd, &address.generic, &(socklen_t){sizeof address}) != 0 ||
        getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) != 0 ||
        getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &is_listening, &(socklen_t){sizeof is_listening}) != 0 ||
        fstat(fd, &status) != 0)
        return false;
    in_port_t port = address.generic.sa_family == AF_INET6 ? address.ipv6.sin6_port : address.ipv4.sin_port;
    *connection = (Connection){fd, status.st_ino, info.tcpi_bytes_received, info.tcpi_bytes_acked};
    return !is_listening && g_ntohs(port) == ctc_get_settings()->http_port;
}

/* A connection that has since carried both a request and a response is not the one that awaits this response. */
static bool may_await_response(const Connection *initial)
{
    Connection current;
    struct pollfd hangup = {.fd = initial->fd, .events = POLLRDHUP};
    return inspect_connection(initial->fd, &current) && current.inode == initial->inode && poll(&hangup, 1, 0) <= 0 &&
           (current.received_bytes == initial->received_bytes ||
            current.acknowledged_bytes == initial->acknowledged_bytes);
}

void ctc_client_watch_init(CtcClientWatch *watch, const CtcRequest *request)
{
    *watch = (CtcClientWatch){};
    /* A request from Lua or from another plugin has no connection, and no Host header. */
    if (ctc_request_get_header(request, "host") == nullptr)
        return;
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Connection));
    g_autoptr(GDir) descriptors = g_dir_open("/proc/self/fd", 0, nullptr);
    for (const char *name; descriptors != nullptr && (name = g_dir_read_name(descriptors)) != nullptr;) {
        Connection connection;
        if (inspect_connection((int)g_ascii_strtoll(name, nullptr, 10), &connection))
            g_array_append_val(candidates, connection);
    }
    if (candidates->len > 0)
        watch->candidates = g_steal_pointer(&candidates);
}

void ctc_client_watch_clear(CtcClientWatch *watch)
{
    g_clear_pointer(&watch->candidates, g_array_unref);
}

bool ctc_client_watch_poll_disconnected(CtcClientWatch *watch)
{
    if (watch->candidates == nullptr)
        return false;
    if (g_get_monotonic_time() >= watch->next_poll_us) {
        watch->next_poll_us = g_get_monotonic_time() + POLL_INTERVAL_US;
        for (guint i = watch->candidates->len; i > 0; i--)
            if (!may_await_response(&g_array_index(watch->candidates, Connection, i - 1)))
                g_array_remove_index_fast(watch->candidates, i - 1);
    }
    return watch->candidates->len == 0;
}
