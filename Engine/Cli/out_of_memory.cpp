#include "Engine/Cli/out_of_memory.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <new>
#include <unistd.h>

#include "Engine/Model/exit_code.h"

namespace
{

std::terminate_handler default_terminate_handler;

// Async-signal-safe, and allocates no memory.
[[noreturn]] void exit_out_of_memory()
{
    constexpr char MESSAGE[] = "ctc-cad: out of memory\n";
    [[maybe_unused]] ssize_t written_size = write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    _exit(CTC_EXIT_OUT_OF_MEMORY);
}

// GLib has no hook for a failed allocation: g_malloc() calls g_error() with "failed to allocate N bytes".
void handle_log_message(const char *domain, GLogLevelFlags level, const char *message, void *user_data)
{
    if ((level & G_LOG_LEVEL_ERROR) != 0 && std::strstr(message, "failed to allocate") != nullptr)
        exit_out_of_memory();
    g_log_default_handler(domain, level, message, user_data);
}

// If GLib cannot even allocate that message, it calls abort() directly, with errno still set by malloc().
void handle_abort_signal(int signal_number)
{
    if (errno == ENOMEM)
        exit_out_of_memory();
    std::signal(signal_number, SIG_DFL);
    std::raise(signal_number);
}

// std::set_new_handler() would also intercept the allocations whose failure the DICOM reader handles.
[[noreturn]] void handle_termination()
{
    try {
        if (std::current_exception() != nullptr)
            throw;
    } catch (const std::bad_alloc &) {
        exit_out_of_memory();
    } catch (...) {
        default_terminate_handler();
    }
    default_terminate_handler();
    std::abort();
}

} // namespace

void ctc_install_out_of_memory_handlers()
{
    g_log_set_default_handler(handle_log_message, nullptr);
    std::signal(SIGABRT, handle_abort_signal);
    default_terminate_handler = std::set_terminate(handle_termination);
}
