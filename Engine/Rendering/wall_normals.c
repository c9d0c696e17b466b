/* The six trilinear samples of a gradient share 32 voxels: a line of four along each axis through each corner of the
 * point's cell. Rows of voxels are named by their y and z from 0 to 3, where the cell has 1 and 2. */
#include "Engine/Rendering/wall_normals.h"

#include <string.h>

#include "Engine/Image/kernel.h"

constexpr int CHUNK_SIZE = 64;
constexpr int LINE_LENGTH = 4;

/* A pair holds a voxel in its low half and the next along x in its high half. */
typedef struct {
    uint32_t first_voxels[CHUNK_SIZE];
    float weights[3][CHUNK_SIZE];
    int32_t pairs[LINE_LENGTH][LINE_LENGTH][CHUNK_SIZE]; /* [z][y], at x = 1 */
    int32_t outer_pairs[2][2][2][CHUNK_SIZE];            /* [z - 1][y - 1], at x = 0 and 2 */
} Chunk;

static inline float get_half(int32_t pair, int half)
{
    return (int32_t)((uint32_t)pair << (half ? 0 : 16)) >> 16;
}

/* Returns the sample at @step before less that at @step after the point that lies @weight beyond @line[1]. */
static inline float compute_drop(const float line[LINE_LENGTH], float weight, float step)
{
    float before = ctc_max(step - weight, 0), after = ctc_max(weight + step - 1, 0);
    return before * (line[0] - line[1]) + (2 * step - before - after) * (line[1] - line[2]) +
           after * (line[2] - line[3]);
}

static inline void locate_cells(Chunk *restrict chunk, CtcGrid grid, const CtcVec3 *restrict positions, int count)
{
    for (int i = 0; i < count; i++) {
        CtcVec3 position = {ctc_clamp(positions[i].x, 1, grid.nx - 2), ctc_clamp(positions[i].y, 1, grid.ny - 2),
                            ctc_clamp(positions[i].z, 1, grid.nz - 2)};
        int x = MIN((int)position.x, grid.nx - 3), y = MIN((int)position.y, grid.ny - 3),
            z = MIN((int)position.z, grid.nz - 3);
        chunk->first_voxels[i] = ((uint32_t)(z - 1) * grid.ny + y - 1) * grid.nx + x - 1;
        chunk->weights[0][i] = position.x - x;
        chunk->weights[1][i] = position.y - y;
        chunk->weights[2][i] = position.z - z;
    }
}

static void gather_voxels(Chunk *restrict chunk, const int16_t *restrict hu, const CtcGrid *restrict grid, int count)
{
    for (int i = 0; i < count; i++)
#pragma GCC unroll 16
        for (int row = 0; row < LINE_LENGTH * LINE_LENGTH; row++) {
            int y = row % LINE_LENGTH, z = row / LINE_LENGTH, inner_count = (y == 1 || y == 2) + (z == 1 || z == 2);
            const int16_t *voxels = hu + chunk->first_voxels[i] + ctc_grid_get_index(grid, 0, y, z);
            if (inner_count == 1) {
                memcpy(&chunk->pairs[z][y][i], voxels + 1, sizeof(int32_t));
            } else if (inner_count == 2) {
                memcpy(&chunk->outer_pairs[z - 1][y - 1][0][i], voxels, sizeof(int32_t));
                memcpy(&chunk->outer_pairs[z - 1][y - 1][1][i], voxels + 2, sizeof(int32_t));
            }
        }
}

/* Returns the voxel (@x, @y, @z) around the point @i of @chunk. */
static inline float get_voxel(const Chunk *chunk, int i, int x, int y, int z)
{
    return (y == 1 || y == 2) && (z == 1 || z == 2) ? get_half(chunk->outer_pairs[z - 1][y - 1][x / 2][i], x % 2)
                                                    : get_half(chunk->pairs[z][y][i], x - 1);
}

/* Returns the component along @axis of the negative gradient at the point @i of @chunk. */
G_ALWAYS_INLINE static inline float compute_component(const Chunk *chunk, int i, int axis, float step)
{
    int u = axis == 0 ? 1 : 0, v = axis == 2 ? 1 : 2;
    float line[LINE_LENGTH];
#pragma GCC unroll 4
    for (int k = 0; k < LINE_LENGTH; k++) {
        float corners[4];
#pragma GCC unroll 4
        for (int corner = 0; corner < 4; corner++) {
            int voxel[3] = {k, k, k};
            voxel[u] = 1 + corner % 2;
            voxel[v] = 1 + corner / 2;
            corners[corner] = get_voxel(chunk, i, voxel[0], voxel[1], voxel[2]);
        }
        line[k] = ctc_interpolate_linear(ctc_interpolate_linear(corners[0], corners[1], chunk->weights[u][i]),
                                         ctc_interpolate_linear(corners[2], corners[3], chunk->weights[u][i]),
                                         chunk->weights[v][i]);
    }
    return compute_drop(line, chunk->weights[axis][i], step);
}

CTC_VECTORIZED static void compute_chunk(const CtcVolume *volume, const CtcVec3 *positions, int count, float step,
                                         CtcVec3 *restrict normals)
{
    Chunk chunk;
    locate_cells(&chunk, volume->grid, positions, count);
    gather_voxels(&chunk, volume->hu, &volume->grid, count);
    float drops[3][CHUNK_SIZE];
    for (int i = 0; i < count; i++) {
        drops[0][i] = compute_component(&chunk, i, 0, step);
        drops[1][i] = compute_component(&chunk, i, 1, step);
        drops[2][i] = compute_component(&chunk, i, 2, step);
    }
    for (int i = 0; i < count; i++)
        normals[i] = ctc_vec3_normalize(ctc_make_vec3(drops[0][i], drops[1][i], drops[2][i]));
}

void ctc_compute_wall_normals(const CtcVolume *volume, const CtcVec3 *positions, int count, float step,
                              CtcVec3 *normals)
{
    const CtcGrid *grid = &volume->grid;
    if (MIN(MIN(grid->nx, grid->ny), grid->nz) < LINE_LENGTH) {
        memset(normals, 0, count * sizeof *normals);
        return;
    }
    for (int first = 0; first < count; first += CHUNK_SIZE)
        compute_chunk(volume, positions + first, MIN(count - first, CHUNK_SIZE), step, normals + first);
}
