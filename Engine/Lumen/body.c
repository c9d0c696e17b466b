#include "Engine/Lumen/body.h"

#include "Engine/Image/mask.h"

/* The contour is computed on every second voxel. */
constexpr int STRIDE = 2;

enum : uint8_t {
    OTHER,
    THICK_TISSUE,
    VISITED,
    TRUNK
};

/* Tests for tissue three voxels wide along x and y, which excludes the table, clothes and tubes. */
static bool is_thick_tissue(const CtcVolume *coarse, int x, int y, int z)
{
    const int16_t *voxel = coarse->hu + ctc_grid_get_index(&coarse->grid, x, y, z);
    int row = coarse->grid.nx;
    return voxel[0] > CTC_WALL_HU && voxel[-1] > CTC_WALL_HU && voxel[1] > CTC_WALL_HU && voxel[-row] > CTC_WALL_HU &&
           voxel[row] > CTC_WALL_HU;
}

static CtcMask *find_thick_tissue(const CtcVolume *coarse)
{
    CtcGrid grid = ctc_grid_change_spacing(&coarse->grid, ctc_vec3_scale(coarse->grid.spacing_mm, STRIDE));
    CtcMask *mask = ctc_mask_new(&grid);
#pragma omp parallel for
    for (int z = 1; z < grid.nz - 1; z++)
        for (int y = 1; y < grid.ny - 1; y++)
            for (int x = 1; x < grid.nx - 1; x++)
                if (is_thick_tissue(coarse, STRIDE * x, STRIDE * y, STRIDE * z))
                    mask->labels[ctc_grid_get_index(&grid, x, y, z)] = THICK_TISSUE;
    return mask;
}

static CtcRegion *find_largest_region(CtcMask *mask)
{
    CtcRegion *largest = ctc_region_new(), *region;
    for (size_t cursor = 0; (region = ctc_mask_find_next_region(mask, &cursor, THICK_TISSUE, VISITED));) {
        bool larger = region->len > largest->len;
        g_array_unref(larger ? largest : region);
        largest = larger ? region : largest;
    }
    return largest;
}

static CtcSpan compute_row_span(const CtcMask *mask, int y, int z)
{
    const uint8_t *row = mask->labels + ctc_grid_get_index(&mask->grid, 0, y, z);
    int first = 0, last = mask->grid.nx - 1;
    while (first <= last && row[first] != TRUNK)
        first++;
    while (first <= last && row[last] != TRUNK)
        last--;
    if (first > last)
        return (CtcSpan){INFINITY, -INFINITY};
    return (CtcSpan){ctc_grid_get_point(&mask->grid, first - 0.5f, y, z).x,
                     ctc_grid_get_point(&mask->grid, last + 0.5f, y, z).x};
}

/* The convex hull of one side, by gift wrapping: the next vertex is the row with the greatest outward slope. */
static void make_side_convex(CtcSpan *spans, int count, bool left)
{
    g_autofree float *extent_mm = g_new0(float, count);
    for (int y = 0; y < count; y++)
        extent_mm[y] = left ? spans[y].left_mm : -spans[y].right_mm;
    for (int vertex = 0, next; vertex < count - 1; vertex = next) {
        next = vertex + 1;
        if (isinf(extent_mm[vertex]))
            continue;
        float slope = -INFINITY;
        for (int y = vertex + 1; y < count; y++)
            if ((extent_mm[y] - extent_mm[vertex]) / (y - vertex) > slope) {
                slope = (extent_mm[y] - extent_mm[vertex]) / (y - vertex);
                next = y;
            }
        for (int y = vertex + 1; y < next; y++) {
            float edge = extent_mm[vertex] + slope * (y - vertex);
            *(left ? &spans[y].left_mm : &spans[y].right_mm) = left ? edge : -edge;
        }
    }
}

static CtcVec3 compute_slice_centroid(const CtcGrid *grid, const CtcSpan *spans, int z)
{
    CtcVec3 sum = {};
    float weight = 0;
    for (int y = 0; y < grid->ny; y++) {
        if (spans[y].right_mm > spans[y].left_mm)
            continue;
        CtcVec3 middle = ctc_grid_get_point(grid, 0, y, z);
        middle.x = (spans[y].right_mm + spans[y].left_mm) / 2;
        sum = ctc_vec3_add_scaled(sum, middle, spans[y].left_mm - spans[y].right_mm);
        weight += spans[y].left_mm - spans[y].right_mm;
    }
    return weight > 0 ? ctc_vec3_scale(sum, 1 / weight) : ctc_grid_get_point(grid, grid->nx / 2.0f, grid->ny / 2.0f, z);
}

CtcBody *ctc_body_segment(const CtcVolume *coarse)
{
    g_autoptr(CtcMask) mask = find_thick_tissue(coarse);
    g_autoptr(CtcRegion) trunk = find_largest_region(mask);
    ctc_mask_fill_region(mask, trunk, TRUNK);

    const CtcGrid *grid = &mask->grid;
    CtcBody *body = g_new(CtcBody, 1);
    *body = (CtcBody){*grid, g_new(CtcSpan, ctc_grid_get_voxel_count(grid) / grid->nx), g_new(CtcVec3, grid->nz), 0};
#pragma omp parallel for
    for (int z = 0; z < grid->nz; z++) {
        CtcSpan *spans = body->spans + z * grid->ny;
        /* The mask's first and last slices are its empty border. */
        int source = grid->nz > 2 ? CLAMP(z, 1, grid->nz - 2) : z;
        for (int y = 0; y < grid->ny; y++)
            spans[y] = compute_row_span(mask, y, source);
        make_side_convex(spans, grid->ny, false);
        make_side_convex(spans, grid->ny, true);
        body->centers_mm[z] = compute_slice_centroid(grid, spans, z);
    }
    return body;
}

void ctc_body_free(CtcBody *body)
{
    if (body == nullptr)
        return;
    g_free(body->spans);
    g_free(body->centers_mm);
    g_free(body);
}

CtcSpan ctc_body_get_span(const CtcBody *body, CtcVec3 point_mm)
{
    return body->spans[ctc_grid_find_nearest_index(&body->grid, point_mm) / body->grid.nx];
}

CtcVec3 ctc_body_get_center(const CtcBody *body, float z_mm)
{
    return body->centers_mm[ctc_grid_find_nearest_index(&body->grid, ctc_make_vec3(0, 0, z_mm)) / body->grid.nx /
                            body->grid.ny];
}

float ctc_body_get_width_mm(const CtcBody *body, float z_mm)
{
    CtcVec3 point_mm = ctc_body_get_center(body, z_mm);
    CtcSpan span = ctc_body_get_span(body, point_mm);
    if (body->quarter_turns % 2 == 0)
        return span.left_mm - span.right_mm;
    int row_count = 0;
    for (int y = 0; y < body->grid.ny; y++) {
        point_mm.y = ctc_grid_get_point(&body->grid, 0, y, 0).y;
        span = ctc_body_get_span(body, point_mm);
        row_count += span.right_mm <= span.left_mm;
    }
    return row_count * body->grid.spacing_mm.y;
}
