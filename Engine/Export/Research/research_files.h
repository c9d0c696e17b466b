/* The masks, mesh and features of one series in the formats of research tools. Docs/command-line.md describes them. */
#pragma once

#include "Engine/Export/Research/writers.h"
#include "Engine/Model/exports.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_RESEARCH_COLON,      /* needs the members of CtcResearchInput up to `wall_surface` */
    CTC_RESEARCH_CANDIDATES, /* needs `lumen` only for CTC_EXPORT_CSV */
} CtcResearchGroup;

/**
 * Writes the files of @group that the CtcExport flags @exports select for @input to the existing @directory.
 * Returns false and sets @error on failure.
 */
[[nodiscard]] bool ctc_write_research_files(const CtcResearchInput *input, CtcResearchGroup group, unsigned exports,
                                            const char *directory, GError **error);

G_END_DECLS
