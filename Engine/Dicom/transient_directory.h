/* A temporary directory that does not outlive its process, even after SIGKILL. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
    char *path;
    GPid cleanup_pid; /* a child process, which removes the directory when `pipe_descriptor` is closed */
    int pipe_descriptor;
} CtcTransientDirectory;

/** Creates a private directory in TMPDIR from @name_template, as g_dir_make_tmp(). Returns nullptr with @error. */
[[nodiscard]] CtcTransientDirectory *ctc_transient_directory_new(const char *name_template, GError **error);

/** Removes @directory with its content, and frees it. */
void ctc_transient_directory_free(CtcTransientDirectory *directory);

G_END_DECLS
