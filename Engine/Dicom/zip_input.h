/* Extracts the ZIP archives among the input files to a private temporary directory. */
#pragma once

#include "Engine/Base/error.h"

G_BEGIN_DECLS

/** Owns the extracted files; freeing it deletes them. */
typedef struct CtcZipInput CtcZipInput;

/**
 * Replaces each ZIP archive in @files, a GPtrArray of paths that owns them, by the paths of its extracted entries. A
 * file is an archive if it has the ZIP signature, and either has the extension .zip or is one of the
 * nullptr-terminated @arguments. An archive that cannot be extracted completely contributes no file, and appends a new
 * message to @error_messages. Returns a new object, or nullptr if there is no archive.
 */
[[nodiscard]] CtcZipInput *ctc_zip_input_extract(GPtrArray *files, const char *const *arguments,
                                                 GPtrArray *error_messages);
void ctc_zip_input_free(CtcZipInput *input);

G_END_DECLS
