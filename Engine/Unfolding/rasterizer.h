/* Draws a chart into the unfolded image, with a depth test. */
#pragma once

#include "Engine/Unfolding/chart.h"
#include "Engine/Unfolding/relief.h"

G_BEGIN_DECLS

/**
 * Draws the triangles of @chart, with the @relief of each vertex, into its columns of @unfolding. Moves each of their
 * samples to its pixel there, unless an earlier chart shows it well. @sample_indices comes from ctc_sample_wall().
 */
void ctc_draw_chart(CtcUnfolding *unfolding, const CtcChart *chart, const CtcRelief *relief,
                    const guint *sample_indices);

G_END_DECLS
