/* The translated names of anatomy and positions in a report. Each result is valid as long as ctc_translate()'s. */
#pragma once

#include "Engine/Model/position.h"
#include "Engine/Model/segment.h"

G_BEGIN_DECLS

/** Returns the name of @segment in a list, such as "sigmoid colon". @segment is not CTC_SEGMENT_UNKNOWN. */
const char *ctc_get_segment_term(CtcSegment segment);

/** Returns @segment as the site of a finding, such as "in the sigmoid colon". */
const char *ctc_get_segment_site_term(CtcSegment segment);

/** Returns the name of @position inside a sentence, such as "left decubitus". */
const char *ctc_get_position_term(CtcPosition position);

/** Returns the name of @position at the start of a sentence, such as "Left decubitus". */
const char *ctc_get_position_heading(CtcPosition position);

/** Appends @separator to @text, unless @text is empty. Returns @text. */
GString *ctc_append_separator(GString *text, const char *separator);

G_END_DECLS
