/* Runs ctc-cad as a child process, so that no input can crash Orthanc. The child has a time and a memory limit, writes
 * private files, and is killed when Orthanc exits. */
#pragma once

#include "Plugin/Process/scratch.h"

/**
 * Called with each @line of the child's standard error, and several times a second with nullptr.
 * Returning false kills the child.
 */
typedef bool CtcChildMonitorFunc(const char *line, void *data, GError **error);

typedef struct {
    const CtcScratch *scratch;    /* the child's working directory */
    const char *const *arguments; /* without the program name; ends with nullptr */
    bool is_background;           /* lowers the priority; false while a reader waits for the result */
    int thread_count;             /* 0 for the Threads setting */
    CtcChildMonitorFunc *monitor; /* may be nullptr */
    void *monitor_data;
    int *exit_status; /* unless nullptr, receives the exit status, or -1 if the child did not exit normally */
} CtcChild;

/**
 * Runs @child to completion. If its exit status is 0, returns its standard output, which the caller owns. Unless it is
 * a background child, it first waits until fewer than four such children run. Fails with CTC_HTTP_INTERNAL after a
 * crash, a timeout, exhausted memory or a full scratch disk; with CTC_HTTP_UNPROCESSABLE and the engine's last message
 * after any other exit status; with CTC_HTTP_CONFLICT if a linked instance has vanished; and with CTC_HTTP_UNAVAILABLE
 * at shutdown.
 */
[[nodiscard]] GBytes *ctc_child_run(const CtcChild *child, GError **error);
