/* A surface net (Gibson 1998). Cell (x, y, z) has that voxel as its corner 0, and its corner c has the offset (c & 1, c
 * >> 1 & 1, c >> 2). */
#include "Engine/Rendering/wall_surface.h"

#include "Engine/Image/kernel.h"
#include "Engine/Rendering/label_rows.h"
#include "Engine/Rendering/wall_normals.h"

constexpr int BLOCK_CELLS = CTC_WALL_BLOCK_CELLS;
constexpr int BLOCK_STRIDE = BLOCK_CELLS - 1;
constexpr int CORNER_COUNT = 8;
/* Normals are central differences over this distance to each side, which smooths single-voxel noise. */
constexpr float GRADIENT_STEP_MM = 0.75f;

constexpr int BATCH_SIZE = 256;

static_assert(CTC_LUMEN_GAS == 1 && CTC_LUMEN_FLUID == 2, "the labels serve as bits");

typedef struct {
    int position[3];
    unsigned in_lumen, in_fluid; /* one bit per corner */
    float hu[CORNER_COUNT];
} Cell;

/* Cells of one block that get a vertex. Each step is a loop over the batch, so that it vectorizes. */
typedef struct {
    int count;
    int cells[3][BATCH_SIZE];
    unsigned flags[BATCH_SIZE];                          /* at first with all quads that the cell could own */
    unsigned in_lumen[BATCH_SIZE], in_fluid[BATCH_SIZE]; /* one bit per corner */
    int32_t hu_pairs[CORNER_COUNT / 2][BATCH_SIZE];      /* an even corner in the low half, the next in the high half */
    CtcVec3 positions[BATCH_SIZE];                       /* the vertices, in voxel coordinates */
    int steps[3][BATCH_SIZE];                            /* their quantized offsets in the cells */
} Batch;

/* The surface to extract: that of the voxels whose `labels` have `inside_bit`, at CTC_WALL_HU of `field`. */
typedef struct {
    const CtcLumen *lumen;
    const CtcVolume *field;
    const uint8_t *labels;
    uint8_t inside_bit;
    bool is_fluid_only; /* restricts it to the boundary with tagged fluid */
} Source;

static void read_cells(const Source *restrict source, Batch *restrict batch)
{
    const CtcGrid *grid = &source->field->grid;
    for (int i = 0; i < batch->count; i++) {
        uint64_t labels = 0, lumen_labels = 0;
#pragma GCC unroll 4
        for (int pair = 0; pair < CORNER_COUNT / 2; pair++) {
            size_t voxel = ctc_grid_get_index(grid, batch->cells[0][i], batch->cells[1][i], batch->cells[2][i]) +
                           ctc_grid_get_index(grid, 0, pair % 2, pair / 2);
            uint16_t label_pair, lumen_label_pair;
            memcpy(&batch->hu_pairs[pair][i], source->field->hu + voxel, sizeof(int32_t));
            memcpy(&label_pair, source->labels + voxel, sizeof label_pair);
            memcpy(&lumen_label_pair, source->lumen->labels + voxel, sizeof lumen_label_pair);
            labels |= (uint64_t)label_pair << 16 * pair;
            lumen_labels |= (uint64_t)lumen_label_pair << 16 * pair;
        }
        batch->in_lumen[i] = ctc_pack_label_word(labels, source->inside_bit);
        batch->in_fluid[i] = ctc_pack_label_word(lumen_labels, CTC_LUMEN_FLUID);
        uint64_t above_fluid = labels & CTC_WALL_MASK_ABOVE_FLUID * CTC_EACH_BYTE;
        if (above_fluid != 0 && 2 * __builtin_popcountll(above_fluid) > __builtin_popcount(batch->in_lumen[i]))
            batch->flags[i] |= CTC_WALL_UNTAGGED_FLUID;
    }
}

static inline Cell get_cell(const Batch *batch, int i)
{
    Cell cell = {{batch->cells[0][i], batch->cells[1][i], batch->cells[2][i]},
                 batch->in_lumen[i],
                 .in_fluid = batch->in_fluid[i]};
#pragma GCC unroll 8
    for (int c = 0; c < CORNER_COUNT; c++)
        cell.hu[c] = (int32_t)((uint32_t)batch->hu_pairs[c / 2][i] << (c % 2 ? 0 : 16)) >> 16;
    return cell;
}

/* Returns 1 or 0. */
static inline int crosses_lumen_boundary(const Cell *cell, int from, int to)
{
    return (cell->in_lumen >> from ^ cell->in_lumen >> to) & 1;
}

/* A lumen boundary within gas, as at the rectal tube, does not cross the isovalue. It is no wall and gets no quad. */
static inline bool crosses_isovalue(const Cell *cell, int from, int to)
{
    return (cell->hu[from] < CTC_WALL_HU) != (cell->hu[to] < CTC_WALL_HU);
}

/* Sets the zero-initialized @offset to the mean of the lumen boundary's crossings on the edges of @cell, from 0 to 1 on
 * each axis. */
G_ALWAYS_INLINE static inline void compute_vertex_offset(const Cell *cell, float offset[3])
{
    float crossing_count = 0;
#pragma GCC unroll 24
    for (int edge = 0; edge < 3 * CORNER_COUNT; edge++) {
        int axis = edge / CORNER_COUNT, from = edge % CORNER_COUNT, to = from | 1 << axis;
        if (from == to)
            continue;
        float weight = crosses_lumen_boundary(cell, from, to);
        float fraction = (CTC_WALL_HU - cell->hu[from]) / (cell->hu[to] - cell->hu[from]);
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            if (from >> i & 1)
                offset[i] += weight;
        offset[axis] += weight * (crosses_isovalue(cell, from, to) ? fraction : 0.5f);
        crossing_count += weight;
    }
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        offset[i] /= crossing_count;
}

/* Sets `positions`, `steps` and the final `flags` of @batch. */
CTC_VECTORIZED static void compute_vertices(Batch *batch, bool is_fluid_only)
{
    unsigned always_drawn_corners = is_fluid_only ? 0 : 0xff, fluid_flag = is_fluid_only ? 0 : CTC_WALL_UNDER_FLUID;
    for (int i = 0, count = batch->count; i < count; i++) {
        Cell cell = get_cell(batch, i);
        float offset[3] = {};
        compute_vertex_offset(&cell, offset);
        batch->positions[i] =
            ctc_make_vec3(cell.position[0] + offset[0], cell.position[1] + offset[1], cell.position[2] + offset[2]);
        unsigned flags = CTC_WALL_UNTAGGED_FLUID, drawn_corners = cell.in_fluid | always_drawn_corners;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            int to = 1 << axis;
            batch->steps[axis][i] = MIN((int)(offset[axis] * CTC_WALL_STEPS_PER_CELL), CTC_WALL_STEPS_PER_CELL - 1);
            unsigned is_drawn = crosses_lumen_boundary(&cell, 0, to) & (drawn_corners | drawn_corners >> to);
            flags |= crosses_isovalue(&cell, 0, to) ? is_drawn << axis : 0;
        }
        batch->flags[i] =
            (batch->flags[i] & flags) | (cell.in_lumen & 1) * CTC_WALL_REVERSED | (cell.in_fluid != 0 ? fluid_flag : 0);
    }
}

/* Appends the vertices of @batch, in @block, to @vertices, and empties @batch. */
static void add_batch(const Source *source, const CtcWallBlock *block, Batch *batch, GArray *vertices)
{
    read_cells(source, batch);
    compute_vertices(batch, source->is_fluid_only);
    CtcVec3 normals[BATCH_SIZE];
    ctc_compute_wall_normals(source->field, batch->positions, batch->count, GRADIENT_STEP_MM / CTC_WORKING_SPACING_MM,
                             normals);
    CtcWallVertex added[BATCH_SIZE];
    for (int i = 0; i < batch->count; i++) {
        CtcVec3 normal = ctc_vec3_scale(normals[i], INT8_MAX);
        added[i] = (CtcWallVertex){.normal = {normal.x, normal.y, normal.z}, .flags = batch->flags[i]};
        for (int axis = 0; axis < 3; axis++)
            added[i].position[axis] =
                (batch->cells[axis][i] - block->corner[axis]) * CTC_WALL_STEPS_PER_CELL + batch->steps[axis][i];
    }
    g_array_append_vals(vertices, added, batch->count);
    batch->count = 0;
}

/* A cell that touches the border of the grid or a missing slice has no vertex, which leaves the wall open there. */
static bool has_cell_row(const CtcVolume *field, int y, int z)
{
    return y > 0 && z > 0 && y + 2 < field->grid.ny && z + 2 < field->grid.nz && !field->missing[z] &&
           !field->missing[z + 1];
}

/* Appends to @batch the cells of row (@y, @z) of @block whose x, less @first_x, is a bit of @cells. A quad joins its
 * owner and three preceding cells, which must exist in the same @block. */
static void append_cells(const CtcVolume *field, const CtcWallBlock *block, int first_x, int y, int z, uint64_t cells,
                         Batch *batch)
{
    unsigned quads = 0;
    for (int axis = 0; axis < 3 && y != block->corner[1] && z != block->corner[2]; axis++)
        quads |= has_cell_row(field, y - (axis != 1), z - (axis != 2)) << axis;
    int count = batch->count;
    for (; cells != 0; cells &= cells - 1) {
        int x = first_x + __builtin_ctzll(cells);
        batch->cells[0][count] = x;
        batch->cells[1][count] = y;
        batch->cells[2][count] = z;
        batch->flags[count] = x == block->corner[0] ? 0 : x == 1 ? quads & 1 : quads;
        count += x > 0 && x + 2 < field->grid.nx;
    }
    batch->count = count;
}

/* Returns the box of the corner voxels of the cells of @block, clipped to @grid. */
static CtcBox compute_block_box(const CtcGrid *grid, const CtcWallBlock *block)
{
    const int size[3] = {grid->nx, grid->ny, grid->nz};
    CtcBox box;
    for (int i = 0; i < 3; i++) {
        box.low[i] = MAX(block->corner[i], 0);
        box.high[i] = MIN(block->corner[i] + BLOCK_CELLS + 1, size[i]);
    }
    return box;
}

/* Returns a bit mask in which bit i is set if the label of voxel i of row (@y, @z) of @box has @label_bit. */
static inline uint64_t compute_row_bits(const Source *source, uint8_t label_bit, CtcBox box, int y, int z)
{
    return ctc_pack_label_row(source->labels + ctc_grid_get_index(&source->field->grid, box.low[0], y, z),
                              box.high[0] - box.low[0], label_bit);
}

static void add_vertices(const Source *source, const CtcWallBlock *block, GArray *vertices)
{
    CtcBox box = compute_block_box(&source->field->grid, block);
    uint64_t rows[BLOCK_CELLS + 1][BLOCK_CELLS + 1] = {};
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++)
            rows[z - box.low[2]][y - box.low[1]] = compute_row_bits(source, source->inside_bit, box, y, z);

    const uint64_t row_cells = (UINT64_C(1) << (box.high[0] - box.low[0] - 1)) - 1;
    Batch batch = {};
    for (int z = box.low[2]; z + 1 < box.high[2]; z++)
        for (int y = box.low[1]; y + 1 < box.high[1]; y++) {
            const uint64_t *first_slice = &rows[z - box.low[2]][y - box.low[1]],
                           *second_slice = &rows[z - box.low[2] + 1][y - box.low[1]];
            uint64_t any = first_slice[0] | first_slice[1] | second_slice[0] | second_slice[1],
                     all = first_slice[0] & first_slice[1] & second_slice[0] & second_slice[1];
            uint64_t mixed = (any | any >> 1) & ~(all & all >> 1) & row_cells, fluid = 0;
            if (mixed == 0 || !has_cell_row(source->field, y, z))
                continue;
            for (int i = 0; i < 4 && source->is_fluid_only; i++)
                fluid |= compute_row_bits(source, CTC_LUMEN_FLUID, box, y + i % 2, z + i / 2);
            append_cells(source->field, block, box.low[0], y, z,
                         source->is_fluid_only ? mixed & (fluid | fluid >> 1) : mixed, &batch);
            if (batch.count > BATCH_SIZE - BLOCK_CELLS)
                add_batch(source, block, &batch, vertices);
        }
    add_batch(source, block, &batch, vertices);
}

/* Appends the blocks whose corners have the coordinates @y and @z to @blocks, and their vertices to @vertices. */
static void add_block_row(const Source *source, int y, int z, GArray *blocks, GArray *vertices)
{
    const CtcGrid *grid = &source->field->grid;
    CtcWallBlock block = {.corner = {-1, y, z}};
    g_autofree uint8_t *labels = ctc_merge_label_rows(source->labels, grid, compute_block_box(grid, &block));
    uint8_t required_bits = source->inside_bit | (source->is_fluid_only ? CTC_LUMEN_FLUID : 0);
    for (; block.corner[0] < grid->nx - 2; block.corner[0] += BLOCK_STRIDE) {
        if ((ctc_merge_labels(labels, compute_block_box(grid, &block)) & required_bits) != required_bits)
            continue;
        guint previous_count = vertices->len;
        add_vertices(source, &block, vertices);
        block.vertex_count = vertices->len - previous_count;
        g_array_append_vals(blocks, &block, block.vertex_count > 0);
    }
}

CtcWallSurface *ctc_wall_surface_new_empty(const CtcGrid *grid)
{
    CtcWallSurface *surface = g_new(CtcWallSurface, 1);
    *surface = (CtcWallSurface){*grid, g_array_new(false, false, sizeof(CtcWallBlock)),
                                g_array_new(false, false, sizeof(CtcWallVertex))};
    return surface;
}

void ctc_wall_surface_free(CtcWallSurface *surface)
{
    if (surface == nullptr)
        return;
    g_array_unref(surface->blocks);
    g_array_unref(surface->vertices);
    g_free(surface);
}

static CtcWallSurface *extract_surface(const Source *source)
{
    const CtcGrid *grid = &source->field->grid;
    int ny = (grid->ny + BLOCK_STRIDE - 2) / BLOCK_STRIDE, nz = (grid->nz + BLOCK_STRIDE - 2) / BLOCK_STRIDE;
    g_autofree GArray **blocks = g_new(GArray *, ny * nz);
    g_autofree GArray **vertices = g_new(GArray *, ny * nz);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < ny * nz; i++) {
        blocks[i] = g_array_new(false, false, sizeof(CtcWallBlock));
        vertices[i] = g_array_new(false, false, sizeof(CtcWallVertex));
        add_block_row(source, i % ny * BLOCK_STRIDE - 1, i / ny * BLOCK_STRIDE - 1, blocks[i], vertices[i]);
    }
    CtcWallSurface *surface = g_new(CtcWallSurface, 1);
    *surface = (CtcWallSurface){*grid, ctc_concatenate_arrays(blocks, ny * nz, sizeof(CtcWallBlock)),
                                ctc_concatenate_arrays(vertices, ny * nz, sizeof(CtcWallVertex))};
    return surface;
}

CtcWallSurface *ctc_wall_surface_new(const CtcWall *wall)
{
    return extract_surface(&(Source){wall->lumen, wall->field, wall->mask->labels, CTC_WALL_MASK_LUMEN, false});
}

CtcWallSurface *ctc_wall_surface_new_tagged_fluid(const CtcLumen *lumen)
{
    if (lumen->fluid_ml == 0)
        return ctc_wall_surface_new_empty(&lumen->ct->grid);
    return extract_surface(&(Source){lumen, lumen->ct, lumen->labels, CTC_LUMEN_GAS, true});
}
