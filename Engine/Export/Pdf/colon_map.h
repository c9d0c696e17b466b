/* A diagram of the colon, seen from the front, with the numbers of a report's lesions. */
#pragma once

#include "Engine/Export/Pdf/page_writer.h"

G_BEGIN_DECLS

/* In points. */
constexpr double CTC_COLON_MAP_WIDTH = 140;
constexpr double CTC_COLON_MAP_HEIGHT = 150;

/**
 * Draws the map with its top left corner at @x and writer->y, and marks those of @lesions (CtcReportedLesion) whose
 * site is known. A benign one has an open marker. It does not advance @writer.
 */
void ctc_draw_colon_map(const CtcPageWriter *writer, const GPtrArray *lesions, double x);

G_END_DECLS
