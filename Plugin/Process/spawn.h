/* Starts a process with resource limits. It writes private files and is killed when the starting thread exits. */
#pragma once

#include <sys/types.h>

#include "Plugin/Base/error.h"

typedef struct {
    char **command;
    char **environment;
    const char *working_directory;
    int stdout_fd;
    int niceness; /* added to Orthanc's own */
    int memory_limit_mb;
} CtcSpawnOptions;

/**
 * Starts the process that @options describes. Returns its ID, which is also its process group ID, or -1.
 * On success, @stderr_fd receives a pipe from its standard error, which the caller closes.
 */
[[nodiscard]] pid_t ctc_spawn_process(const CtcSpawnOptions *options, int *stderr_fd, GError **error);
