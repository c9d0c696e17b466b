/* Extracts the boundary between tissue and gas in one section, incrementally within a growing square window. */
#pragma once

#include "Engine/Sections/curve_fits.h"

G_BEGIN_DECLS

/* The distance in pixels from a section's center to its border. */
constexpr int CTC_SECTION_RADIUS = 10;
constexpr int CTC_SECTION_SIDE = 2 * CTC_SECTION_RADIUS + 1;
constexpr int CTC_SECTION_PIXEL_COUNT = CTC_SECTION_SIDE * CTC_SECTION_SIDE;

/* The caller fills in hu and zero-initializes the other members. */
typedef struct {
    float hu[CTC_SECTION_PIXEL_COUNT];
    guint32 gas[CTC_SECTION_SIDE]; /* one bit per pixel of a row */
    int radius, count;
    CtcEdgePoint points[2 * CTC_SECTION_PIXEL_COUNT]; /* in pixels from the center */
    gint16 parent[2 * CTC_SECTION_PIXEL_COUNT];       /* a union-find forest of the points */
    gint16 point_ids[2 * CTC_SECTION_PIXEL_COUNT];    /* 1 + point index on each pixel's right and lower edge, or 0 */
} CtcSectionEdges;

/**
 * Grows the window of @edges to @radius pixels, and copies its largest connected boundary component to @component,
 * which must hold 2 * CTC_SECTION_PIXEL_COUNT points. The weights are a Gaussian around the center. Returns the number
 * of points copied.
 */
int ctc_section_edges_grow_window(CtcSectionEdges *edges, int radius, CtcEdgePoint *component);

G_END_DECLS
