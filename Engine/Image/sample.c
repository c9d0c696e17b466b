#include "Engine/Image/volume.h"

#include <string.h>

#include "Engine/Image/kernel.h"

constexpr int CHUNK_SIZE = 64;

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* `pair` holds a voxel in its low half and the next along x in its high half. */
static inline float interpolate_pair(int32_t pair, float weight)
{
    return ctc_interpolate_linear((int32_t)((uint32_t)pair << 16) >> 16, pair >> 16, weight);
}

/* The arithmetic of ctc_grid_get_cell() and CTC_INTERPOLATE_CELL, split into three loops so that the first and last
 * vectorize. At the end of a row, the second voxel of a pair has zero weight. In the last row or slice, the cell is the
 * one before it, so that all cells have the same strides. */
CTC_VECTORIZED static void sample_chunk(const CtcVolume *volume, const CtcVec3 *restrict points, int count,
                                        float *restrict hu)
{
    const int nx = volume->grid.nx, ny = volume->grid.ny, nz = volume->grid.nz;
    const int last_y = MAX(ny - 2, 0), last_z = MAX(nz - 2, 0);
    uint32_t first[CHUNK_SIZE];
    float weight[3][CHUNK_SIZE];
    for (int i = 0; i < count; i++) {
        float x = ctc_clamp(points[i].x, 0, nx - 1), y = ctc_clamp(points[i].y, 0, ny - 1),
              z = ctc_clamp(points[i].z, 0, nz - 1);
        int row = MIN((int)y, last_y), slice = MIN((int)z, last_z);
        first[i] = ((uint32_t)slice * ny + row) * nx + (int)x;
        weight[0][i] = x - (int)x;
        weight[1][i] = y - row;
        weight[2][i] = z - slice;
    }
    const size_t dy = ny > 1 ? nx : 0, dz = nz > 1 ? (size_t)nx * ny : 0;
    const int16_t *rows[4] = {volume->hu, volume->hu + dy, volume->hu + dz, volume->hu + dz + dy};
    int32_t pairs[4][CHUNK_SIZE];
    for (int i = 0; i < count; i++)
        for (int row = 0; row < 4; row++)
            memcpy(&pairs[row][i], rows[row] + first[i], sizeof(int32_t));
    for (int i = 0; i < count; i++) {
        float lower_plane = ctc_interpolate_linear(interpolate_pair(pairs[0][i], weight[0][i]),
                                                   interpolate_pair(pairs[1][i], weight[0][i]), weight[1][i]);
        float upper_plane = ctc_interpolate_linear(interpolate_pair(pairs[2][i], weight[0][i]),
                                                   interpolate_pair(pairs[3][i], weight[0][i]), weight[1][i]);
        hu[i] = ctc_interpolate_linear(lower_plane, upper_plane, weight[2][i]);
    }
}

void ctc_volume_sample_points(const CtcVolume *volume, const CtcVec3 *points, int count, float *hu)
{
    for (int offset = 0; offset < count; offset += CHUNK_SIZE)
        sample_chunk(volume, points + offset, MIN(count - offset, CHUNK_SIZE), hu + offset);
}
