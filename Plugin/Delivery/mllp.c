/* It uses POSIX sockets, because GIO's would start threads and load modules in Orthanc's process. */
#include "Plugin/Delivery/mllp.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "Plugin/Base/threads.h"

constexpr char START_BLOCK = '\x0b';
constexpr char END_BLOCK = '\x1c';
constexpr size_t MAX_RESPONSE_BYTES = 1 << 20;
constexpr int POLL_INTERVAL_MS = 100;

typedef struct {
    int fd;
    int64_t deadline_us; /* on the monotonic clock */
} Connection;

/* This and the next three functions return 0, or an error number. */
static int wait_until_ready(const Connection *connection, short events)
{
    while (!ctc_is_shutting_down()) {
        if (g_get_monotonic_time() > connection->deadline_us)
            return ETIMEDOUT;
        if (poll(&(struct pollfd){.fd = connection->fd, .events = events}, 1, POLL_INTERVAL_MS) > 0)
            return 0;
    }
    return ECANCELED;
}

/* Sets connection->fd, which the caller closes, only on success. */
static int connect_to_address(Connection *connection, const struct addrinfo *address)
{
    connection->fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, address->ai_protocol);
    if (connection->fd < 0)
        return errno;
    int error_number = connect(connection->fd, address->ai_addr, address->ai_addrlen) == 0 ? 0 : errno;
    if (error_number == EINPROGRESS) {
        error_number = wait_until_ready(connection, POLLOUT);
        if (error_number == 0)
            getsockopt(connection->fd, SOL_SOCKET, SO_ERROR, &error_number, &(socklen_t){sizeof error_number});
    }
    if (error_number != 0) {
        close(connection->fd);
        connection->fd = -1;
    }
    return error_number;
}

static int send_block(const Connection *connection, GBytes *message)
{
    g_autoptr(GString) block = g_string_append_c(g_string_new(nullptr), START_BLOCK);
    g_string_append_len(block, g_bytes_get_data(message, nullptr), (gssize)g_bytes_get_size(message));
    g_string_append_printf(block, "%c\r", END_BLOCK);
    for (size_t offset = 0; offset < block->len;) {
        int error_number = wait_until_ready(connection, POLLOUT);
        if (error_number != 0)
            return error_number;
        ssize_t byte_count = send(connection->fd, block->str + offset, block->len - offset, MSG_NOSIGNAL);
        if (byte_count < 0 && errno != EAGAIN && errno != EINTR)
            return errno;
        offset += MAX(byte_count, 0);
    }
    return 0;
}

static int receive_block(const Connection *connection, GString *response)
{
    while (memchr(response->str, END_BLOCK, response->len) == nullptr) {
        int error_number = response->len < MAX_RESPONSE_BYTES ? wait_until_ready(connection, POLLIN) : EMSGSIZE;
        if (error_number != 0)
            return error_number;
        char buffer[4096];
        ssize_t byte_count = recv(connection->fd, buffer, sizeof buffer, 0);
        if (byte_count == 0)
            return ECONNRESET;
        if (byte_count < 0 && errno != EAGAIN && errno != EINTR)
            return errno;
        g_string_append_len(response, buffer, MAX(byte_count, 0));
    }
    return 0;
}

static bool open_connection(Connection *connection, const char *host, int port, GError **error)
{
    g_autofree char *service = g_strdup_printf("%d", port);
    struct addrinfo *addresses = nullptr;
    int status = getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses);
    if (status != 0)
        return ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "Cannot resolve %s: %s.", host, gai_strerror(status));
    int error_number = EHOSTUNREACH;
    for (const struct addrinfo *address = addresses; address != nullptr && error_number != 0;
         address = address->ai_next)
        error_number = connect_to_address(connection, address);
    freeaddrinfo(addresses);
    return error_number == 0 || ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "Cannot connect to %s, port %d: %s.",
                                                   host, port, g_strerror(error_number));
}

char *ctc_mllp_exchange_message(const char *host, int port, GBytes *message, int timeout_s, GError **error)
{
    Connection connection = {.fd = -1, .deadline_us = g_get_monotonic_time() + (int64_t)timeout_s * G_USEC_PER_SEC};
    if (!open_connection(&connection, host, port, error))
        return nullptr;
    g_autoptr(GString) response = g_string_new(nullptr);
    int error_number = send_block(&connection, message);
    if (error_number == 0)
        error_number = receive_block(&connection, response);
    close(connection.fd);
    if (error_number != 0) {
        ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "No acknowledgment from %s, port %d: %s.", host, port,
                           g_strerror(error_number));
        return nullptr;
    }
    const char *start = response->str + (response->str[0] == START_BLOCK);
    return g_strndup(start, strchrnul(start, END_BLOCK) - start);
}
