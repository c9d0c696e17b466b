/* File system helpers. */
#pragma once

#include "Engine/Base/error.h"

G_BEGIN_DECLS

/**
 * Lists the regular files under the nullptr-terminated @paths, recursively and sorted by path. Symbolic links are
 * followed, but no directory is visited twice. Appends a new message to @error_messages for each directory that cannot
 * be listed. Returns a new GPtrArray that owns the paths, or nullptr with @error set if one of @paths does not exist.
 */
[[nodiscard]] GPtrArray *ctc_list_files(const char *const *paths, GPtrArray *error_messages, GError **error);

/** Creates the directory @path and its parents, unless they exist. Returns false and sets @error on failure. */
[[nodiscard]] bool ctc_make_directory(const char *path, GError **error);

/** Returns false and sets @error if the directory @path exists and is not empty. */
[[nodiscard]] bool ctc_check_directory_empty(const char *path, GError **error);

/** Removes @path with all of its content, and follows no symbolic link. Returns false, with errno set, if it remains.
 */
bool ctc_remove_tree(const char *path);

G_END_DECLS
