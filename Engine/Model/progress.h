/* The lines that `ctc-cad analyze --progress` prints on standard error. */
#pragma once

#include "Engine/Model/candidate.h"
#include "Engine/Model/stage.h"

G_BEGIN_DECLS

/** The start of a stage. Plain data. */
typedef struct {
    int series_index, series_count; /* in CtcStudyResult.series */
    char series_uid[CTC_UID_SIZE];
    CtcStage stage;
} CtcProgress;

/** Returns the fraction of the study's stages that precede @progress, from 0 to 1. */
double ctc_progress_get_fraction(const CtcProgress *progress);

/** Returns @progress as one line of JSON without a line ending. The caller frees it with g_free(). */
[[nodiscard]] char *ctc_progress_format_line(const CtcProgress *progress);

/** Decodes @line to @progress. Returns false, leaving @progress unchanged, if @line is not a valid progress line. */
[[nodiscard]] bool ctc_progress_parse_line(const char *line, CtcProgress *progress);

G_END_DECLS
