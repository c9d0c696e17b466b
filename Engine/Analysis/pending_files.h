/* The files of a series that depend on its candidates' final scores, which are known only after all series. */
#pragma once

#include "Engine/Export/Research/writers.h"

G_BEGIN_DECLS

/** Owns all that it points to, except `stack`. */
typedef struct {
    char *directory;
    const CtcStack *stack;
    CtcStack *repaired_stack; /* nullptr, or equal to `stack` */
    CtcLumen *lumen;          /* nullptr unless candidates.csv is exported */
    GPtrArray *findings;      /* CtcFinding, in the detector's order */
} CtcPendingFiles;

/** Frees @files, which may be nullptr. */
void ctc_pending_files_free(CtcPendingFiles *files);

/**
 * Renames the viewer's files in the directory of @files to the final ids, and writes the CtcExport flags @exports that
 * depend on the marks. @input needs `anatomy`, `model`, `result` and `detection_indices`.
 * Returns false and sets @error on failure.
 */
[[nodiscard]] bool ctc_pending_files_finish(const CtcPendingFiles *files, CtcResearchInput input, unsigned exports,
                                            GError **error);

G_END_DECLS
