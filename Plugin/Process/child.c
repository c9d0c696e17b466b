#include "Plugin/Process/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "Engine/Model/exit_code.h"
#include "Plugin/Base/threads.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Process/failure_text.h"
#include "Plugin/Process/slots.h"
#include "Plugin/Process/spawn.h"

#define STDOUT_FILE "standard-output"
/* The start of each JSON line that `analyze --progress` writes to standard error. */
#define PROGRESS_PREFIX "{\""

constexpr int MONITOR_INTERVAL_MS = 100;
constexpr size_t MAX_LINE_BYTES = 1000;

/* Limits the children of readers' requests. The Workers setting limits the others. */
static CtcSlotPool foreground_pool = {.capacity = 4};

typedef struct {
    const CtcChild *child;
    pid_t pid;
    int stderr_fd;
    int wait_status;
    GString *partial_line;
    GString *last_message;
} Process;

static GStrv build_environment(const CtcChild *child)
{
    g_autofree char *thread_count =
        g_strdup_printf("%d", child->thread_count > 0 ? child->thread_count : ctc_get_settings()->thread_count);
    GStrv environment = g_environ_setenv(g_get_environ(), "TMPDIR", child->scratch->path, true);
    environment = g_environ_setenv(environment, "OMP_NUM_THREADS", thread_count, true);
    /* By default, idle OpenMP threads spin on CPUs that Orthanc could use. */
    return g_environ_setenv(environment, "OMP_WAIT_POLICY", "passive", false);
}

static bool start_engine(Process *process, GError **error)
{
    const CtcSettings *settings = ctc_get_settings();
    const CtcChild *child = process->child;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, settings->engine_path);
    g_strv_builder_addv(builder, (const char **)child->arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment = build_environment(child);
    int stdout_fd =
        openat(child->scratch->directory_fd, STDOUT_FILE, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (stdout_fd < 0)
        return ctc_set_scratch_write_error(error, g_strerror(errno));
    const CtcSpawnOptions options = {
        .command = command,
        .environment = environment,
        .working_directory = child->scratch->path,
        .stdout_fd = stdout_fd,
        .niceness = child->is_background ? settings->niceness : 0,
        .memory_limit_mb = settings->memory_limit_mb,
    };
    process->pid = ctc_spawn_process(&options, &process->stderr_fd, error);
    close(stdout_fd);
    return process->pid > 0;
}

static bool notify_monitor(const CtcChild *child, const char *line, GError **error)
{
    return child->monitor == nullptr || child->monitor(line, child->monitor_data, error);
}

static bool consume_stderr(Process *process, const char *text, ssize_t size, GError **error)
{
    for (ssize_t i = 0; i < size; i++) {
        if (text[i] != '\n') {
            if (process->partial_line->len < MAX_LINE_BYTES)
                g_string_append_c(process->partial_line, text[i]);
            continue;
        }
        g_autofree char *line = g_utf8_make_valid(process->partial_line->str, -1);
        g_string_truncate(process->partial_line, 0);
        if (*line != '\0' && !g_str_has_prefix(line, PROGRESS_PREFIX))
            g_string_assign(process->last_message, line);
        if (!notify_monitor(process->child, line, error))
            return false;
    }
    return true;
}

/* Returns false if the child is still running and must be killed. */
static bool wait_for_exit(Process *process, GError **error)
{
    double timeout_s = ctc_get_settings()->timeout_s;
    g_autoptr(GTimer) timer = g_timer_new();
    struct pollfd stderr_poll = {.fd = process->stderr_fd, .events = POLLIN};
    while (notify_monitor(process->child, nullptr, error)) {
        if (ctc_is_shutting_down())
            return ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "Orthanc is shutting down");
        if (g_timer_elapsed(timer, nullptr) > timeout_s)
            return ctc_set_http_error(error, CTC_HTTP_INTERNAL, "The engine timed out after %g s (Ctc.TimeoutSeconds)",
                                      timeout_s);
        /* The pipe closes shortly before the process exits, so the interval then drops to 1 ms. */
        if (poll(&stderr_poll, 1, stderr_poll.fd >= 0 ? MONITOR_INTERVAL_MS : 1) > 0) {
            char text[BUFSIZ];
            ssize_t size = read(stderr_poll.fd, text, sizeof text);
            if (size == 0)
                stderr_poll.fd = -1;
            if (!consume_stderr(process, text, size, error))
                return false;
        } else if (waitpid(process->pid, &process->wait_status, WNOHANG) != 0) {
            return true;
        }
    }
    return false;
}

/* Removes the "ctc-cad COMMAND: " that starts the engine's messages, which means nothing to a reader. */
static const char *strip_command_prefix(const char *message)
{
    const char *colon = strchr(message, ':');
    return g_str_has_prefix(message, "ctc-cad") && colon != nullptr && colon[1] == ' ' ? colon + strlen(": ") : message;
}

static bool check_wait_status(int wait_status, const char *message, GError **error)
{
    if (WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGKILL)
        return ctc_set_http_error(error, CTC_HTTP_INTERNAL, "The engine was killed, probably because memory ran out");
    if (WIFSIGNALED(wait_status))
        return ctc_set_http_error(error, CTC_HTTP_INTERNAL, "The engine crashed (%s)%s%s",
                                  g_strsignal(WTERMSIG(wait_status)), *message != '\0' ? ": " : "", message);
    int exit_status = WEXITSTATUS(wait_status);
    if (exit_status == CTC_EXIT_SUCCESS)
        return true;
    if (exit_status == CTC_EXIT_OUT_OF_MEMORY)
        return ctc_set_http_error(error, CTC_HTTP_INTERNAL, "The engine ran out of memory at %d MB (Ctc.MemoryLimitMb)",
                                  ctc_get_settings()->memory_limit_mb);
    if (ctc_is_scratch_failure(message))
        return ctc_set_scratch_write_error(error, message);
    if (*message == '\0')
        return ctc_set_http_error(error, CTC_HTTP_UNPROCESSABLE, "The engine ended with status %d", exit_status);
    g_autofree char *description = ctc_describe_engine_failure(message);
    return ctc_set_http_error(error, CTC_HTTP_UNPROCESSABLE, "%s", description);
}

GBytes *ctc_child_run(const CtcChild *child, GError **error)
{
    g_autoptr(GString) partial_line = g_string_new("");
    g_autoptr(GString) last_message = g_string_new("");
    Process process = {.child = child, .partial_line = partial_line, .last_message = last_message};
    if (child->exit_status != nullptr)
        *child->exit_status = -1;
    g_auto(CtcSlot) slot = {};
    if (!child->is_background && !ctc_slot_acquire(&slot, &foreground_pool, child->monitor, child->monitor_data, error))
        return nullptr;
    if (!start_engine(&process, error))
        return nullptr;
    bool has_exited = wait_for_exit(&process, error);
    close(process.stderr_fd);
    if (!has_exited) {
        kill(-process.pid, SIGKILL);
        waitpid(process.pid, nullptr, 0);
        return nullptr;
    }
    /* The engine ignores a broken link, so it would have reported a missing slice. */
    if (!ctc_scratch_check_links(child->scratch, error))
        return nullptr;
    if (child->exit_status != nullptr && WIFEXITED(process.wait_status))
        *child->exit_status = WEXITSTATUS(process.wait_status);
    if (!check_wait_status(process.wait_status, strip_command_prefix(last_message->str), error))
        return nullptr;
    return ctc_scratch_read_file(child->scratch, STDOUT_FILE, error);
}
