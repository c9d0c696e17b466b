/* A chart transforms a tube's map to pixels: the whole tube to a strip, or one of its closed ends to a disk. */
#pragma once

#include "Engine/Unfolding/tube_map.h"
#include "Engine/Unfolding/unfolding.h"

G_BEGIN_DECLS

typedef struct {
    const CtcTubeMap *map; /* borrowed */
    CtcColumnKind kind;
    int first_column, column_count;
    CtcAxialProfile *layout; /* of a strip: the column in x, and the rotation around the tube, in turns, in y */
    float rim_x, pole_sign;  /* of a disk: the x of its rim, and the sign of x from there to its pole */
    CtcVec2 *pixels;         /* per vertex: the column and row, or NAN far outside a disk */
    CtcVec2 turn;            /* what one turn around the tube adds to an element of pixels */
} CtcChart;

/** Returns the new strip of @map, starting at @first_column, with the anterior wall of the tube near its middle row. */
[[nodiscard]] CtcChart *ctc_chart_new_strip(const CtcTubeMap *map, int first_column);

/** Returns the new disk of @end, 0 or 1, of @map, starting at @first_column. */
[[nodiscard]] CtcChart *ctc_chart_new_disk(const CtcTubeMap *map, int end, int first_column);

void ctc_chart_free(CtcChart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcChart, ctc_chart_free)

/**
 * Writes the column and row in @chart of each corner of @triangle to @corners; pixel centers are at integers. The rows
 * of a strip may differ from the image's by whole circumferences. Returns false if @chart does not contain @triangle.
 */
[[nodiscard]] static inline bool ctc_chart_project_triangle(const CtcChart *chart, guint triangle, CtcVec2 corners[3])
{
    ctc_tube_map_unwrap_corners(chart->map, chart->pixels, chart->turn, triangle, corners);
    return !isnan(corners[0][0] + corners[1][0] + corners[2][0]);
}

/** Returns the distance in rows from the middle row to the outline of @chart in @column. */
float ctc_chart_compute_half_height(const CtcChart *chart, int column);

/** Returns whether the tube of @map is so short that the disks of its closed ends show all of it. */
bool ctc_is_covered_by_disks(const CtcTubeMap *map);

/** Returns the length on the wall that CTC_UNFOLDED_ROW_COUNT pixels of @chart stand for at @x. */
float ctc_chart_get_circumference_mm(const CtcChart *chart, float x);

G_END_DECLS
