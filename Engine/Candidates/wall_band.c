#include "Engine/Candidates/wall_band.h"

#include <string.h>

#include "Engine/Image/kernel.h"

constexpr int CELL_SIDE = 4;
/* The band reaches at least this many voxels from the wall, which is as far as the curvature flow moves it. */
constexpr int MARGIN_VOXELS = 4;

static_assert(CTC_BAND_ROW_STRIDE == CTC_LARGE_BLOCK_SIDE);

enum : uint8_t {
    HAS_LUMEN = 1,
    HAS_TISSUE = 2
};

struct CtcLumenCells {
    CtcGrid grid;
    uint8_t contents[]; /* HAS_LUMEN and HAS_TISSUE */
};

CTC_VECTORIZED static void add_row_contents(uint8_t *restrict contents, const uint8_t *restrict labels, int count)
{
    for (int x = 0; x < count; x++)
        contents[x] |= labels[x] == CTC_NOT_LUMEN ? HAS_TISSUE : HAS_LUMEN;
}

static void classify_cell_layer(CtcLumenCells *cells, const CtcLumen *lumen, int cell_z)
{
    const CtcGrid *grid = &lumen->cleansed->grid;
    size_t length = (size_t)cells->grid.nx * CELL_SIDE;
    g_autofree uint8_t *columns = g_new0(uint8_t, length * cells->grid.ny);
    for (int z = cell_z * CELL_SIDE; z < MIN((cell_z + 1) * CELL_SIDE, grid->nz); z++)
        for (int y = 0; y < grid->ny; y++)
            add_row_contents(columns + y / CELL_SIDE * length, lumen->labels + ctc_grid_get_index(grid, 0, y, z),
                             grid->nx);
    uint8_t *contents = cells->contents + ctc_grid_get_index(&cells->grid, 0, 0, cell_z);
    for (size_t i = 0; i < (size_t)cells->grid.nx * cells->grid.ny; i++) {
        const uint8_t *column = columns + i * CELL_SIDE;
        contents[i] = column[0] | column[1] | column[2] | column[3];
    }
}

CtcLumenCells *ctc_lumen_cells_new(const CtcLumen *lumen)
{
    const CtcGrid *grid = &lumen->cleansed->grid;
    CtcGrid cell_grid = {(grid->nx + CELL_SIDE - 1) / CELL_SIDE, (grid->ny + CELL_SIDE - 1) / CELL_SIDE,
                         (grid->nz + CELL_SIDE - 1) / CELL_SIDE, grid->origin_mm,
                         ctc_vec3_scale(grid->spacing_mm, CELL_SIDE)};
    CtcLumenCells *cells = g_malloc0(sizeof *cells + ctc_grid_get_voxel_count(&cell_grid) + sizeof(uint32_t));
    cells->grid = cell_grid;
#pragma omp parallel for
    for (int z = 0; z < cell_grid.nz; z++)
        classify_cell_layer(cells, lumen, z);
    return cells;
}

typedef struct {
    const CtcLumenCells *cells;
    int scale; /* the lumen's voxels per voxel of the band */
} BandSelection;

static bool is_near_wall(CtcBox box, const void *user_data)
{
    const BandSelection *selection = user_data;
    const CtcGrid *grid = &selection->cells->grid;
    const int cell_counts[3] = {grid->nx, grid->ny, grid->nz};
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = MAX((box.low[axis] - MARGIN_VOXELS) * selection->scale / CELL_SIDE, 0);
        box.high[axis] = MIN((box.high[axis] + MARGIN_VOXELS) * selection->scale / CELL_SIDE, cell_counts[axis]);
    }
    /* The cells of a row are combined four at a time. */
    uint32_t contents = 0;
    for (int x = box.low[0]; x < box.high[0]; x += sizeof contents) {
        uint32_t mask = UINT32_MAX >> CHAR_BIT * MAX(x + (int)sizeof contents - box.high[0], 0);
        for (int z = box.low[2]; z < box.high[2]; z++)
            for (int y = box.low[1]; y < box.high[1]; y++) {
                uint32_t cells;
                memcpy(&cells, selection->cells->contents + ctc_grid_get_index(grid, x, y, z), sizeof cells);
                contents |= GUINT32_FROM_LE(cells) & mask;
            }
    }
    constexpr uint32_t each_cell = 0x01010101;
    return (contents & HAS_LUMEN * each_cell) != 0 && (contents & HAS_TISSUE * each_cell) != 0;
}

CtcWallBand *ctc_wall_band_new(const CtcVolume *volume, const CtcLumenCells *cells)
{
    BandSelection selection = {cells, (int)lrintf(CELL_SIDE * volume->grid.spacing_mm.x / cells->grid.spacing_mm.x)};
    CtcWallBand *band = g_new(CtcWallBand, 1);
    band->layout = ctc_brick_layout_new(&volume->grid, is_near_wall, &selection);
    band->bricks = ctc_allocate_voxels(band->layout->count, sizeof(CtcBandBrick));
#pragma omp parallel for
    for (int i = 0; i < band->layout->count; i++) {
        const int *low = band->layout->bricks[i].low;
        ctc_volume_smooth_large_block(volume, (const int[]){low[0] - 1, low[1] - 1, low[2] - 1},
                                      band->bricks[i].values);
    }
    return band;
}

void ctc_wall_band_free(CtcWallBand *band)
{
    ctc_brick_layout_free(band->layout);
    g_free(band->bricks);
    g_free(band);
}
