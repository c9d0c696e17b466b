#include "Engine/Rendering/views.h"

#include "Engine/Centerline/geodesic_labels.h"
#include "Engine/Image/kernel.h"
#include "Engine/Image/ray.h"
#include "Engine/Rendering/wall_normals.h"

constexpr int LONGER_SIDE_PIXELS = 640;
constexpr int BORDER_PIXELS = 30;
constexpr int SHADE_COUNT = 28;
/* A point is located on the centerline from this far inside the lumen. */
constexpr float LOCATION_DEPTH_MM = 1.5f;
/* If two points of a row are this close and look alike, so do those between them. */
constexpr float UNIFORM_SPAN_MM = 12;
/* The brightness decreases by this fraction from the anterior to the posterior edge of the volume. */
constexpr float DEPTH_DIMMING = 0.35f;
constexpr CtcColor UNSCANNED_COLOR = 0x404040U;
/* Bowel that was removed from the lumen is sampled at this step, and drawn behind the colon with this brightness. */
constexpr int EXCLUDED_STEP_MM = 3;
constexpr float EXCLUDED_BRIGHTNESS = 0.42f;
/* Such bowel is first located on a grid of this step, which is less than the margin that is excluded around it. */
constexpr int EXCLUDED_CELL_MM = 2 * EXCLUDED_STEP_MM;
/* A stretch is hatched with this brightness if untagged fluid hides this fraction of its wall. */
constexpr float FLUID_MIN_FRACTION = 0.05f;
constexpr float FLUID_HATCH_BRIGHTNESS = 0.35f;
constexpr int HATCH_PERIOD_PIXELS = 8;
constexpr int HATCH_WIDTH_PIXELS = 3;
constexpr double DASH_PIXELS = 4;
constexpr int LEGEND_ROW_PIXELS = 22;
constexpr int LEGEND_SWATCH_PIXELS = 16;
constexpr int LEGEND_MARGIN_PIXELS = 8;

/* The reasons why a part of the bowel was not searched. */
typedef enum : uint8_t {
    UNSEEN_EXCLUDED,
    UNSEEN_FLUID,
    UNSEEN_MISSING,
    UNSEEN_GAP,
    UNSEEN_COUNT
} Unseen;

/* Adjacent segments differ in both lightness and hue. The last color is for CTC_SEGMENT_UNKNOWN. */
constexpr CtcColor SEGMENT_COLORS[] = {0xe8763a, 0xf0c850, 0x3cb890, 0x62b8ee, 0x8c8cf0, 0xe08cc0, 0xb0b0b0};

typedef struct {
    int first_y, end_y; /* both 0 if it is empty */
} DepthRange;

/* The lumen seen from the front. first_y is a depth buffer with the layout of a coronal slice. */
typedef struct {
    const CtcLumen *lumen;
    const CtcAnatomy *anatomy;
    int16_t *first_y;     /* per column, the y of the first lumen voxel, or ny if there is none */
    DepthRange *excluded; /* where excluded bowel may be, per coronal cell of EXCLUDED_CELL_MM */
    CtcBox extent;        /* the lumen's bounding box in x and z */
} FrontView;

typedef struct {
    CtcSegment segment;
    bool is_under_fluid;
} Appearance;

/* The pixels of one row that show bowel. */
typedef struct {
    int count;
    int columns[LONGER_SIDE_PIXELS];
    bool is_colon[LONGER_SIDE_PIXELS];
    CtcVec3 points_mm[LONGER_SIDE_PIXELS], normals[LONGER_SIDE_PIXELS];
    Appearance appearances[LONGER_SIDE_PIXELS];
} Hits;

CtcColor ctc_segment_get_color(CtcSegment segment)
{
    return SEGMENT_COLORS[segment];
}

CTC_VECTORIZED static void project_slice(int16_t *restrict first_y, const uint8_t *restrict labels, int nx, int ny)
{
    for (int x = 0; x < nx; x++)
        first_y[x] = ny;
    for (int y = 0; y < ny; y++)
        for (int x = 0; x < nx; x++)
            first_y[x] = MIN(first_y[x], (int16_t)(labels[(ptrdiff_t)y * nx + x] != CTC_NOT_LUMEN ? y : ny));
}

static void compute_depth_buffer(FrontView *front)
{
    const CtcGrid *grid = &front->lumen->cleansed->grid;
    int nx = grid->nx, ny = grid->ny;
#pragma omp parallel for
    for (int z = 0; z < grid->nz; z++)
        project_slice(front->first_y + (size_t)z * nx, front->lumen->labels + ctc_grid_get_index(grid, 0, 0, z), nx,
                      ny);
    CtcBox *extent = &front->extent;
    *extent = (CtcBox){.low = {nx - 1, 0, grid->nz - 1}};
    for (int z = 0; z < grid->nz; z++)
        for (int x = 0; x < nx; x++)
            if (front->first_y[(size_t)z * nx + x] < ny)
                *extent = (CtcBox){{MIN(extent->low[0], x), 0, MIN(extent->low[2], z)},
                                   {MAX(extent->high[0], x + 1), 0, MAX(extent->high[2], z + 1)}};
}

/* Returns the index in `excluded` of the cell with the voxel (@x, @z) of @grid. There is one extra row and column. */
static int get_excluded_cell(const CtcGrid *grid, int x, int z)
{
    return z / EXCLUDED_CELL_MM * (grid->nx / EXCLUDED_CELL_MM + 2) + x / EXCLUDED_CELL_MM;
}

static void extend_range(DepthRange *range, DepthRange added)
{
    if (range->end_y == 0)
        *range = added;
    else if (added.end_y != 0)
        *range = (DepthRange){MIN(range->first_y, added.first_y), MAX(range->end_y, added.end_y)};
}

/* Sets `excluded` of @front to a new array, with the range at the first corner of each cell. */
static void find_excluded_ranges(FrontView *front)
{
    const CtcGrid *grid = &front->lumen->cleansed->grid;
    const CtcColonPath *colon_path = front->anatomy->colon_path;
    front->excluded = g_new0(DepthRange, get_excluded_cell(grid, 0, grid->nz + 2 * EXCLUDED_CELL_MM));
    if (colon_path == nullptr)
        return;
#pragma omp parallel for
    for (int z = 0; z < grid->nz; z += EXCLUDED_CELL_MM)
        for (int y = 0; y < grid->ny; y += EXCLUDED_CELL_MM)
            for (int x = 0; x < grid->nx; x += EXCLUDED_CELL_MM)
                if (ctc_colon_path_is_excluded(colon_path, ctc_grid_get_point(grid, x, y, z)))
                    extend_range(&front->excluded[get_excluded_cell(grid, x, z)],
                                 (DepthRange){MAX(y - EXCLUDED_CELL_MM, 0), MIN(y + EXCLUDED_CELL_MM, grid->ny)});
}

/* Sets @hit_mm to the first lumen point on the ray from the front through @position, in voxels. Returns false if there
 * is none. */
static bool cast_ray(const FrontView *front, CtcVec3 position, CtcVec3 *hit_mm)
{
    const CtcVolume *clean = front->lumen->cleansed;
    const CtcGrid *grid = &clean->grid;
    if (position.x < 0 || position.z < 0 || position.x >= grid->nx - 1 || position.z >= grid->nz - 1)
        return false;
    const int16_t *first = front->first_y + (size_t)position.z * grid->nx + (int)position.x;
    size_t slice = (size_t)grid->nx * grid->ny;
    for (int y = MIN(MIN(first[0], first[1]), MIN(first[grid->nx], first[grid->nx + 1])); y < grid->ny; y++) {
        const uint8_t *label = front->lumen->labels + ctc_grid_get_index(grid, (int)position.x, y, (int)position.z);
        if (!(label[0] | label[1] | label[slice] | label[slice + 1]))
            continue;
        float hu = ctc_volume_sample(clean, ctc_grid_get_point(grid, position.x, y, position.z));
        if (hu >= CTC_WALL_HU)
            continue;
        float before_hu =
            ctc_max(ctc_volume_sample(clean, ctc_grid_get_point(grid, position.x, y - 1, position.z)), CTC_WALL_HU);
        *hit_mm = ctc_grid_get_point(grid, position.x, y - (CTC_WALL_HU - hu) / (before_hu - hu), position.z);
        return true;
    }
    return false;
}

/* Returns the range in which the ray from the front through @position, in voxels, may hit excluded bowel. */
static DepthRange get_excluded_range(const FrontView *front, CtcVec3 position)
{
    const CtcGrid *grid = &front->lumen->cleansed->grid;
    DepthRange range = {};
    if (position.x < 0 || position.z < 0 || position.x >= grid->nx || position.z >= grid->nz)
        return range;
    const DepthRange *cell = front->excluded + get_excluded_cell(grid, (int)position.x, (int)position.z);
    for (int corner = 0; corner < 4; corner++)
        extend_range(&range,
                     cell[get_excluded_cell(grid, corner % 2 * EXCLUDED_CELL_MM, corner / 2 * EXCLUDED_CELL_MM)]);
    return range;
}

/* Sets @hit_mm, which holds the x and z of a ray from the front, to its first point within @range in bowel that was
 * removed from the lumen. Returns false if there is none. */
static bool cast_ray_at_excluded(const FrontView *front, DepthRange range, CtcVec3 *hit_mm)
{
    const CtcVolume *clean = front->lumen->cleansed;
    const CtcColonPath *colon_path = front->anatomy->colon_path;
    for (int y = range.first_y; y < range.end_y; y += EXCLUDED_STEP_MM) {
        hit_mm->y = ctc_grid_get_point(&clean->grid, 0, y, 0).y;
        if (ctc_colon_path_is_excluded(colon_path, *hit_mm) && ctc_volume_sample(clean, *hit_mm) < CTC_WALL_HU) {
            hit_mm->y += ctc_ray_find_wall(clean, *hit_mm, ctc_make_vec3(0, 1, 0), EXCLUDED_STEP_MM);
            return true;
        }
    }
    return false;
}

static float compute_brightness(const CtcVolume *clean, CtcVec3 point_mm, CtcVec3 inward)
{
    const CtcVec3 light = ctc_vec3_normalize(ctc_make_vec3(0.35f, 1, -0.45f));
    float diffuse = 0.55f * ctc_max(ctc_vec3_dot(inward, light), 0) + 0.4f * ctc_max(inward.y, 0);
    float depth = ctc_grid_locate_point(&clean->grid, point_mm).y / clean->grid.ny;
    return (0.15f + diffuse) * (1 - DEPTH_DIMMING * depth);
}

/* Missing slices are hatched diagonally, and untagged fluid horizontally. */
static bool is_on_hatch(Unseen reason, int column, int row)
{
    return (reason == UNSEEN_MISSING ? row + column : row) % HATCH_PERIOD_PIXELS < HATCH_WIDTH_PIXELS;
}

static Appearance find_appearance(const CtcAnatomy *anatomy, const Hits *hits, int i)
{
    if (!hits->is_colon[i])
        return (Appearance){.segment = CTC_SEGMENT_UNKNOWN};
    CtcLocation location =
        ctc_anatomy_locate_point(anatomy, ctc_vec3_add_scaled(hits->points_mm[i], hits->normals[i], LOCATION_DEPTH_MM));
    return (Appearance){
        location.segment,
        location.on_centerline &&
            anatomy->points[lrintf(location.arc_length_mm / CTC_CENTERLINE_STEP_MM)].under_untagged_fraction >=
                FLUID_MIN_FRACTION};
}

/* Returns the last of @hits from @first on that is within UNIFORM_SPAN_MM of it along an unbroken surface. */
static int find_span_end(const Hits *hits, int first)
{
    int last = first;
    while (last + 1 < hits->count && hits->columns[last + 1] == hits->columns[last] + 1 &&
           hits->is_colon[last + 1] == hits->is_colon[first] &&
           ctc_vec3_get_distance(hits->points_mm[last + 1], hits->points_mm[first]) < UNIFORM_SPAN_MM)
        last++;
    return last;
}

/* Sets `appearances` of @hits. Locating a point is slow, so a span whose ends look alike is filled without it. */
static void find_appearances(const CtcAnatomy *anatomy, Hits *hits)
{
    Appearance *appearances = hits->appearances;
    for (int first = -1, last; first + 1 < hits->count; first = last) {
        last = first < 0 ? 0 : MAX(find_span_end(hits, first), first + 1);
        appearances[last] = find_appearance(anatomy, hits, last);
        for (int i = first + 1; i < last; i++) {
            bool is_uniform = appearances[i - 1].segment == appearances[last].segment &&
                              appearances[i - 1].is_under_fluid == appearances[last].is_under_fluid;
            appearances[i] = is_uniform ? appearances[last] : find_appearance(anatomy, hits, i);
        }
    }
}

static CtcVec3 get_pixel_center_mm(const CtcProjection *projection, int column, int row)
{
    return ctc_make_vec3(projection->left_mm + (column + 0.5f) / projection->pixels_per_mm, 0,
                         projection->top_mm - (row + 0.5f) / projection->pixels_per_mm);
}

/* Appends the pixels of @row that show bowel to @hits, without their `appearances`. */
static void cast_row(const FrontView *front, const CtcProjection *projection, int row, Hits *hits)
{
    const CtcVolume *clean = front->lumen->cleansed;
    CtcVec3 positions[LONGER_SIDE_PIXELS] = {};
    for (int column = 0; column < projection->width; column++) {
        CtcVec3 point_mm = get_pixel_center_mm(projection, column, row);
        CtcVec3 position = ctc_grid_locate_point(&clean->grid, point_mm);
        bool is_colon = cast_ray(front, position, &point_mm);
        if (!is_colon && !cast_ray_at_excluded(front, get_excluded_range(front, position), &point_mm))
            continue;
        int i = hits->count++;
        hits->columns[i] = column;
        hits->is_colon[i] = is_colon;
        hits->points_mm[i] = point_mm;
        positions[i] = ctc_grid_locate_point(&clean->grid, point_mm);
    }
    ctc_compute_wall_normals(clean, positions, hits->count, 1, hits->normals);
}

/* Returns a bit for each Unseen reason in @row. */
static unsigned shade_row(CtcImage *image, const FrontView *front, const CtcProjection *projection, int row)
{
    const CtcVolume *clean = front->lumen->cleansed;
    CtcColor *pixels = image->pixels + (size_t)row * image->width;
    unsigned reasons = 0;
    float z = ctc_grid_locate_point(&clean->grid, get_pixel_center_mm(projection, 0, row)).z;
    if (z >= 0 && z < clean->grid.nz && clean->missing[(int)z]) {
        reasons |= 1 << UNSEEN_MISSING;
        for (int column = 0; column < image->width; column++)
            pixels[column] = is_on_hatch(UNSEEN_MISSING, column, row) ? UNSCANNED_COLOR : 0;
    }
    Hits hits = {};
    cast_row(front, projection, row, &hits);
    find_appearances(front->anatomy, &hits);
    for (int i = 0; i < hits.count; i++) {
        float brightness = compute_brightness(clean, hits.points_mm[i], hits.normals[i]);
        if (!hits.is_colon[i]) {
            reasons |= 1 << UNSEEN_EXCLUDED;
            brightness *= EXCLUDED_BRIGHTNESS;
        } else if (hits.appearances[i].is_under_fluid && is_on_hatch(UNSEEN_FLUID, hits.columns[i], row)) {
            reasons |= 1 << UNSEEN_FLUID;
            brightness *= FLUID_HATCH_BRIGHTNESS;
        }
        pixels[hits.columns[i]] = ctc_image_get_shade(image, hits.appearances[i].segment, brightness);
    }
    return reasons;
}

static void stroke_centerline(CtcImage *image, bool is_dashed)
{
    cairo_set_dash(image->cairo, (double[]){DASH_PIXELS}, is_dashed, 0);
    cairo_set_source_rgba(image->cairo, 1, 1, 1, 0.85);
    cairo_set_line_width(image->cairo, 1.3);
    cairo_stroke(image->cairo);
    cairo_set_dash(image->cairo, nullptr, 0, 0);
}

/* The centerline is solid where the lumen is open, and dashed where its path is interpolated. Returns whether it is
 * dashed anywhere. */
static bool draw_centerline(CtcImage *image, const CtcAnatomy *anatomy, const CtcProjection *projection)
{
    cairo_t *cairo = image->cairo;
    bool has_gap = false;
    for (int first = 0, end; first < anatomy->point_count; first = end) {
        bool is_open = anatomy->points[first].patency == CTC_PATENCY_OPEN;
        for (end = first; end < anatomy->point_count && (anatomy->points[end].patency == CTC_PATENCY_OPEN) == is_open;)
            end++;
        for (int i = MAX(first - 1, 0); i < end; i++) {
            CtcVec3 point_mm = anatomy->points[i].point_mm;
            cairo_line_to(cairo, (point_mm.x - projection->left_mm) * projection->pixels_per_mm,
                          (projection->top_mm - point_mm.z) * projection->pixels_per_mm);
        }
        stroke_centerline(image, !is_open);
        has_gap |= !is_open;
    }
    return has_gap;
}

static void draw_swatch(CtcImage *image, Unseen reason, int left, int top)
{
    if (reason == UNSEEN_GAP) {
        cairo_move_to(image->cairo, left, top + LEGEND_SWATCH_PIXELS / 2.0);
        cairo_rel_line_to(image->cairo, LEGEND_SWATCH_PIXELS, 0);
        stroke_centerline(image, true);
        return;
    }
    const CtcColor colors[][2] = {
        [UNSEEN_EXCLUDED] = {ctc_image_get_shade(image, CTC_SEGMENT_UNKNOWN, EXCLUDED_BRIGHTNESS),
                             ctc_image_get_shade(image, CTC_SEGMENT_UNKNOWN, EXCLUDED_BRIGHTNESS)},
        [UNSEEN_FLUID] = {ctc_image_get_shade(image, CTC_SEGMENT_UNKNOWN, 1),
                          ctc_image_get_shade(image, CTC_SEGMENT_UNKNOWN, FLUID_HATCH_BRIGHTNESS)},
        [UNSEEN_MISSING] = {0, UNSCANNED_COLOR},
    };
    for (int row = 0; row < LEGEND_SWATCH_PIXELS; row++)
        for (int column = 0; column < LEGEND_SWATCH_PIXELS; column++) {
            ctc_image_set_color(image, colors[reason][is_on_hatch(reason, column, row)]);
            cairo_rectangle(image->cairo, left + column, top + row, 1, 1);
            cairo_fill(image->cairo);
        }
}

/* Lists the Unseen @reasons in the bottom right corner, which the narrow pelvis leaves empty. */
static void draw_legend(CtcImage *image, unsigned reasons)
{
    static const char *const LABELS[] = {[UNSEEN_EXCLUDED] = "other bowel",
                                         [UNSEEN_FLUID] = "under fluid",
                                         [UNSEEN_MISSING] = "no slices",
                                         [UNSEEN_GAP] = "gap"};
    int right = image->width - LEGEND_MARGIN_PIXELS, y = image->height - LEGEND_SWATCH_PIXELS;
    for (Unseen reason = UNSEEN_EXCLUDED; reason < UNSEEN_COUNT; reason++) {
        if (!(reasons & 1 << reason))
            continue;
        y -= LEGEND_ROW_PIXELS;
        draw_swatch(image, reason, right - LEGEND_SWATCH_PIXELS, y - LEGEND_SWATCH_PIXELS / 2);
        ctc_image_draw_text(image, LABELS[reason], right - LEGEND_SWATCH_PIXELS - LEGEND_MARGIN_PIXELS, y, 1);
    }
    if (reasons != 0)
        ctc_image_draw_text(image, "Not searched", right, y - LEGEND_ROW_PIXELS, 1);
}

CtcImage *ctc_render_overview(const CtcLumen *lumen, const CtcAnatomy *anatomy, CtcProjection *projection)
{
    const CtcGrid *grid = &lumen->cleansed->grid;
    g_autofree int16_t *first_y = g_new(int16_t, (size_t)grid->nx * grid->nz);
    FrontView front = {.lumen = lumen, .anatomy = anatomy, .first_y = first_y};
    compute_depth_buffer(&front);
    find_excluded_ranges(&front);

    const CtcBox *extent = &front.extent;
    float width_mm = MAX(extent->high[0] - extent->low[0], 1) * grid->spacing_mm.x;
    float height_mm = MAX(extent->high[2] - extent->low[2], 1) * grid->spacing_mm.z;
    float scale = (LONGER_SIDE_PIXELS - 2 * BORDER_PIXELS) / ctc_max(width_mm, height_mm);
    CtcVec3 corner_mm = ctc_grid_get_point(grid, extent->low[0] - 0.5f, 0, extent->high[2] - 0.5f);
    *projection = (CtcProjection){corner_mm.x - BORDER_PIXELS / scale, corner_mm.z + BORDER_PIXELS / scale, scale,
                                  (int)lroundf(width_mm * scale) + 2 * BORDER_PIXELS,
                                  (int)lroundf(height_mm * scale) + 2 * BORDER_PIXELS};

    CtcImage *image =
        ctc_image_new(projection->width, projection->height, SEGMENT_COLORS, G_N_ELEMENTS(SEGMENT_COLORS), SHADE_COUNT);
    unsigned reasons = 0;
#pragma omp parallel
    {
        /* The first use of the font searches for it and loads it, which takes several milliseconds. */
#pragma omp single nowait
        cairo_font_extents(image->cairo, &(cairo_font_extents_t){});
#pragma omp for schedule(dynamic, 8) reduction(| : reasons)
        for (int row = 0; row < image->height; row++)
            reasons |= shade_row(image, &front, projection, row);
    }
    g_free(front.excluded);
    reasons |= draw_centerline(image, anatomy, projection) << UNSEEN_GAP;
    draw_legend(image, reasons);
    ctc_image_draw_orientation_labels(image, "RLHF");
    ctc_image_draw_scale_bar(image, scale);
    return image;
}
