/* What a site chooses for the pages of its reports. */
#pragma once

#include <stdint.h>

#include "Engine/Base/name_table.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_PAPER_A4,
    CTC_PAPER_LETTER,
} CtcPaperSize;

extern const CtcNameTable CTC_PAPER_SIZE_NAMES;

/** All zero is A4 without a letterhead. */
typedef struct {
    CtcPaperSize paper_size;
    char *letterhead; /* lines of text, or nullptr */
    char *logo_path;  /* of a PNG file, or nullptr */
} CtcReportLayout;

/** Fails, naming @path, unless that file starts like a PNG of at most 2048 pixels a side. */
[[nodiscard]] bool ctc_check_logo_file(const char *path, GError **error);

G_END_DECLS
