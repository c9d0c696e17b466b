#include "Engine/Sections/section_edges.h"

#include <string.h>

#include "Engine/Image/volume.h"

/* The Gaussian's sigma, as a fraction of the window's radius. It weights the lesion above the surrounding wall. */
constexpr float SIGMA_FRACTION = 0.6f;

static int find_root(CtcSectionEdges *edges, int point)
{
    while (edges->parent[point] != point)
        point = edges->parent[point] = edges->parent[edges->parent[point]];
    return point;
}

/* Returns the index of the point where the wall crosses between pixel (@x, @y) and the next along @axis, or -1. */
static int find_crossing(CtcSectionEdges *edges, int x, int y, int axis)
{
    int pixel = (y + CTC_SECTION_RADIUS) * CTC_SECTION_SIDE + x + CTC_SECTION_RADIUS;
    float from = edges->hu[pixel], to = edges->hu[pixel + (axis ? CTC_SECTION_SIDE : 1)];
    gint16 *point_id = &edges->point_ids[2 * pixel + axis];
    if (*point_id == 0 && (from < CTC_WALL_HU) != (to < CTC_WALL_HU)) {
        float fraction = (CTC_WALL_HU - from) / (to - from), outward = from > to ? 1 : -1;
        edges->points[edges->count] =
            axis ? (CtcEdgePoint){x, y + fraction, 0, 0, outward} : (CtcEdgePoint){x + fraction, y, 0, outward, 0};
        edges->parent[edges->count] = edges->count;
        *point_id = ++edges->count;
    }
    return *point_id - 1;
}

/* Joins the crossings on the sides of the square whose first corner is (x, y). */
static void add_square(CtcSectionEdges *edges, int x, int y)
{
    const int sides[] = {find_crossing(edges, x, y, 0), find_crossing(edges, x, y, 1),
                         find_crossing(edges, x, y + 1, 0), find_crossing(edges, x + 1, y, 1)};
    int root = -1;
    for (int i = 0; i < 4; i++) {
        if (sides[i] < 0)
            continue;
        int side_root = find_root(edges, sides[i]);
        root = edges->parent[side_root] = root < 0 ? side_root : root;
    }
}

static int find_largest_component(CtcSectionEdges *edges)
{
    gint16 size[2 * CTC_SECTION_PIXEL_COUNT];
    memset(size, 0, edges->count * sizeof *size);
    int largest = 0;
    for (int i = 0; i < edges->count; i++) {
        int root = find_root(edges, i);
        if (++size[root] > size[largest])
            largest = root;
    }
    return largest;
}

/* Returns a bit mask in which bit i is set if pixel i of @row is gas. */
static guint32 compute_gas_bits(const float *row)
{
    guint32 bits = 0;
    for (int i = 0; i < CTC_SECTION_SIDE; i++)
        bits |= (guint32)(row[i] < CTC_WALL_HU) << i;
    return bits;
}

/* Returns a bit mask of the squares in row @y that lie within @radius of the center. */
static guint32 compute_window_bits(int y, int radius)
{
    return y >= -radius && y < radius ? ((1U << 2 * radius) - 1) << (CTC_SECTION_RADIUS - radius) : 0;
}

int ctc_section_edges_grow_window(CtcSectionEdges *edges, int radius, CtcEdgePoint *component)
{
    for (int y = 0; edges->radius == 0 && y < CTC_SECTION_SIDE; y++)
        edges->gas[y] = compute_gas_bits(edges->hu + y * CTC_SECTION_SIDE);
    for (int y = -radius; y < radius; y++) {
        const guint32 *gas = edges->gas + y + CTC_SECTION_RADIUS, any = gas[0] | gas[1], all = gas[0] & gas[1];
        guint32 crossed = (any | any >> 1) & ~(all & all >> 1) & compute_window_bits(y, radius) &
                          ~compute_window_bits(y, edges->radius);
        for (; crossed != 0; crossed &= crossed - 1)
            add_square(edges, __builtin_ctz(crossed) - CTC_SECTION_RADIUS, y);
    }
    edges->radius = radius;

    int root = find_largest_component(edges), count = 0;
    float sigma = SIGMA_FRACTION * radius;
    for (int i = 0; i < edges->count; i++) {
        if (find_root(edges, i) != root)
            continue;
        CtcEdgePoint point = edges->points[i];
        point.weight = expf(-(point.x * point.x + point.y * point.y) / (2 * sigma * sigma));
        component[count++] = point;
    }
    return count;
}
