/* In an axial slice, the tube's center differs from a surrounding ring in all directions: gas inside plastic,
 * plastic inside gas, or tagged fluid inside plastic. Dynamic programming finds the best continuous track of such
 * points upward from the anus. */
#include "Engine/Anatomy/rectal_tube.h"

#include <string.h>

#include "Engine/Image/field.h"
#include "Engine/Image/kernel.h"

/* The search region, relative to the anal end of the centerline. */
constexpr int SEARCH_IN_PLANE_MM = 45;
constexpr int SEARCH_BELOW_MM = 30;
constexpr int SEARCH_ABOVE_MM = 130;
constexpr int ENTRY_MAX_ABOVE_MM = 15;
constexpr int ENTRY_MAX_IN_PLANE_MM = 25;
/* Catheters are 6 to 15 mm wide. */
static constexpr float RING_RADII_MM[] = {2.2f, 3, 4, 5, 6.5f};
constexpr int RING_POINTS = 8;
constexpr int MARGIN_VOXELS = 8;
/* Noise is filtered only along z, the direction of the tube. */
constexpr float SMOOTHING_MM = 1.3f;
/* A slice scores 0 at this contrast, 1 at twice this contrast or more, and -1 at zero contrast. */
constexpr int NEUTRAL_CONTRAST_HU = 90;
/* A side hole interrupts the ring for a few slices. A longer gap ends the track, so that it never continues into a
 * polyp. */
constexpr int MAX_GAP_SLICES = 6;
constexpr float LATERAL_STEP_COST = 0.15f;
/* This exceeds the maximum score of the head of a pedunculated polyp. */
constexpr int MIN_TRACK_SCORE = 20;
/* The length of the closed tip, which has no ring contrast. */
constexpr int TIP_SLICES = 3;

CTC_VECTORIZED static void update_ring_contrast(float *restrict best, const float *restrict center, const int *ring,
                                                int count)
{
    for (int x = 0; x < count; x++) {
        float low = INFINITY, high = -INFINITY;
        for (int k = 0; k < RING_POINTS; k++) {
            low = ctc_min(low, center[x + ring[k]]);
            high = ctc_max(high, center[x + ring[k]]);
        }
        best[x] = ctc_max(best[x], ctc_max(low - center[x], center[x] - high));
    }
}

/* Returns a new field with the voxels of `ct` in `box`, smoothed along z. One plane at a time fits in the cache. */
static CtcField *read_smoothed_image(const CtcVolume *ct, CtcBox box)
{
    CtcGrid grid = ctc_grid_crop(&ct->grid, box);
    CtcField *image = ctc_field_new(&grid);
#pragma omp parallel for
    for (int y = 0; y < grid.ny; y++) {
        CtcBox plane_box = box;
        plane_box.low[1] += y;
        plane_box.high[1] = plane_box.low[1] + 1;
        g_autoptr(CtcField) plane = ctc_field_new_from_volume(ct, plane_box);
        ctc_field_blur(plane, ctc_make_vec3(0, 0, SMOOTHING_MM));
        for (int z = 0; z < grid.nz; z++)
            memcpy(image->values + ctc_grid_get_index(&grid, 0, y, z),
                   plane->values + ctc_grid_get_index(&plane->grid, 0, 0, z), grid.nx * sizeof(float));
    }
    return image;
}

/* Replaces `image` with its ring contrast, which is 0 in the margin. */
static void convert_to_ring_contrast(CtcField *image)
{
    const CtcGrid *grid = &image->grid;
    int rings[G_N_ELEMENTS(RING_RADII_MM)][RING_POINTS];
    for (size_t r = 0; r < G_N_ELEMENTS(rings); r++)
        for (int k = 0; k < RING_POINTS; k++) {
            float angle = 2 * (float)G_PI * k / RING_POINTS, radius = RING_RADII_MM[r] / CTC_WORKING_SPACING_MM;
            rings[r][k] = (int)lroundf(radius * sinf(angle)) * grid->nx + (int)lroundf(radius * cosf(angle));
        }
    size_t slice_size = ctc_grid_get_index(grid, 0, 0, 1);
#pragma omp parallel for
    for (int z = 0; z < grid->nz; z++) {
        float *contrast = image->values + z * slice_size;
        g_autofree float *slice = g_memdup2(contrast, slice_size * sizeof(float));
        memset(contrast, 0, slice_size * sizeof(float));
        for (int y = MARGIN_VOXELS; y < grid->ny - MARGIN_VOXELS; y++)
            for (size_t r = 0, row = ctc_grid_get_index(grid, MARGIN_VOXELS, y, 0); r < G_N_ELEMENTS(rings); r++)
                update_ring_contrast(contrast + row, slice + row, rings[r], grid->nx - 2 * MARGIN_VOXELS);
    }
}

/* Rejects bones and vessels, which also have ring contrast, but contain no gas and are far from the lumen. */
static bool may_be_tube(const CtcLumen *lumen, CtcVec3 point_mm)
{
    const CtcGrid *grid = &lumen->ct->grid;
    bool is_near_lumen = lumen->ct->hu[ctc_grid_find_nearest_index(grid, point_mm)] < CTC_WALL_HU;
    for (int k = 0; k < 9 && !is_near_lumen; k++) {
        int x = k % 3 - 1, y = k / 3 - 1;
        is_near_lumen = lumen->labels[ctc_grid_find_nearest_index(
            grid, ctc_vec3_add_scaled(point_mm, ctc_make_vec3(x, y, 0), RING_RADII_MM[3]))];
    }
    return is_near_lumen;
}

/* The best track that ends in a voxel. */
typedef struct {
    float score;    /* 0 if there is none */
    int from;       /* the position of the previous voxel's track among all tracks, or -1 */
    int gap_slices; /* the number of slices since the last one with ring contrast */
    int voxel;
} Track;

/* Offers the tracks from position `first` on, which end in one slice in ascending order, to the nine voxels above each.
 * `predecessors` has an element for each voxel of a slice. */
static void offer_tracks(Track *predecessors, const GArray *tracks, int first, const CtcGrid *grid)
{
    for (int from = first; from < (int)tracks->len; from++) {
        const Track *track = &g_array_index(tracks, Track, from);
        for (int k = 0, above = track->voxel % (grid->nx * grid->ny); k < 9; k++) {
            int to = above + (k / 3 - 1) * grid->nx + k % 3 - 1;
            float score = track->score - (to == above ? 0 : LATERAL_STEP_COST);
            if (score > predecessors[to].score && track->gap_slices < MAX_GAP_SLICES)
                predecessors[to] = (Track){.score = score, .from = from, .gap_slices = track->gap_slices};
        }
    }
}

static Track extend_track(Track track, float contrast_hu, const CtcLumen *lumen, CtcVec3 point_mm, CtcVec3 anus_mm)
{
    CtcVec3 offset = ctc_vec3_subtract(point_mm, anus_mm);
    if (track.from < 0 && (offset.z > ENTRY_MAX_ABOVE_MM || hypotf(offset.x, offset.y) > ENTRY_MAX_IN_PLANE_MM))
        return track;
    float gain = ctc_min(contrast_hu / NEUTRAL_CONTRAST_HU - 1, 1);
    if (gain > 0 && !may_be_tube(lumen, point_mm))
        gain = 0;
    return (Track){ctc_max(track.score + gain, 0), track.from, gain > 0 ? 0 : track.gap_slices + 1, track.voxel};
}

/* Appends the tracks that end in slice `z` to `tracks`, and clears `predecessors` for the next slice. */
static void find_slice_tracks(GArray *tracks, Track *predecessors, int z, const CtcField *contrast,
                              const CtcLumen *lumen, CtcVec3 anus_mm)
{
    const CtcGrid *grid = &contrast->grid;
    for (int y = MARGIN_VOXELS; y < grid->ny - MARGIN_VOXELS; y++)
        for (int x = MARGIN_VOXELS; x < grid->nx - MARGIN_VOXELS; x++) {
            int voxel = (int)ctc_grid_get_index(grid, x, y, z);
            Track *predecessor = &predecessors[ctc_grid_get_index(grid, x, y, 0)];
            if (predecessor->score == 0 && contrast->values[voxel] <= NEUTRAL_CONTRAST_HU)
                continue;
            Track track = predecessor->score > 0 ? *predecessor : (Track){.from = -1};
            track.voxel = voxel;
            track = extend_track(track, contrast->values[voxel], lumen, ctc_grid_get_point(grid, x, y, z), anus_mm);
            if (track.score > 0)
                g_array_append_val(tracks, track);
            predecessor->score = 0;
        }
}

/* Returns a new array of the tracks with a positive score, in the order of their voxels. */
static GArray *find_tracks(const CtcField *contrast, const CtcLumen *lumen, CtcVec3 anus_mm)
{
    const CtcGrid *grid = &contrast->grid;
    GArray *tracks = g_array_new(false, false, sizeof(Track));
    g_autofree Track *predecessors = g_new0(Track, ctc_grid_get_index(grid, 0, 0, 1));
    for (int z = 0; z < grid->nz; z++) {
        guint first = tracks->len;
        find_slice_tracks(tracks, predecessors, z, contrast, lumen, anus_mm);
        if (tracks->len == first && ctc_grid_get_point(grid, 0, 0, z).z - anus_mm.z > ENTRY_MAX_ABOVE_MM)
            break;
        offer_tracks(predecessors, tracks, (int)first, grid);
    }
    return tracks;
}

static void store_track(CtcAnatomy *anatomy, const Track *tracks, const CtcGrid *grid, int end)
{
    int count = 1;
    for (int index = tracks[end].from; index >= 0; index = tracks[index].from)
        count++;
    anatomy->tube_point_count = count + TIP_SLICES;
    CtcVec3 *tube = anatomy->tube_mm = g_new0(CtcVec3, anatomy->tube_point_count);
    for (int index = end, i = count; index >= 0; index = tracks[index].from)
        tube[--i] = ctc_grid_get_point_at_index(grid, tracks[index].voxel);
    CtcVec3 tip_direction = ctc_vec3_normalize(ctc_vec3_subtract(tube[count - 1], tube[count / 2]));
    for (int i = count; i < anatomy->tube_point_count; i++)
        tube[i] = ctc_vec3_add_scaled(tube[i - 1], tip_direction, CTC_WORKING_SPACING_MM);
}

void ctc_anatomy_locate_rectal_tube(CtcAnatomy *anatomy, const CtcLumen *lumen)
{
    if (!anatomy->from_anus)
        return;
    CtcVec3 anus_mm = anatomy->points[0].point_mm;
    CtcBox box = ctc_grid_get_box_around(&lumen->ct->grid, anus_mm, SEARCH_IN_PLANE_MM + MARGIN_VOXELS);
    box.low[2] = ctc_grid_get_box_around(&lumen->ct->grid, anus_mm, SEARCH_BELOW_MM).low[2];
    box.high[2] = ctc_grid_get_box_around(&lumen->ct->grid, anus_mm, SEARCH_ABOVE_MM).high[2];
    g_autoptr(CtcField) contrast = read_smoothed_image(lumen->ct, box);
    convert_to_ring_contrast(contrast);
    g_autoptr(GArray) track_array = find_tracks(contrast, lumen, anus_mm);
    const Track *tracks = (const Track *)track_array->data;
    int best = 0;
    for (int i = 1; i < (int)track_array->len; i++)
        if (tracks[i].score > tracks[best].score)
            best = i;
    if (track_array->len > 0 && tracks[best].score >= MIN_TRACK_SCORE)
        store_track(anatomy, tracks, &contrast->grid, best);
}
