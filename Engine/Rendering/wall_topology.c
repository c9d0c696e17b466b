/* The lumen grows from clear gas toward the wall, and never takes a voxel that would close a loop. What it leaves is a
 * membrane across each small hole. A loop that runs wholly through clear gas, or far from the wall, is real and stays.
 * The lumen is 6-connected. Each slab has its own queue, and the slabs advance from level to level together. */
#include "Engine/Rendering/label_rows.h"
#include "Engine/Rendering/neighborhood.h"
#include "Engine/Rendering/wall_steps.h"

/* Voxels are added in the order of their level. Below DENSE_HU it rises toward the wall, because an order by
 * attenuation would be noisy there, and the growth would deadlock. Denser voxels follow in the order of attenuation,
 * which puts a membrane where the fold is. */
constexpr int MAX_HOLE_RADIUS = 4;
constexpr int DENSE_HU = -780;
constexpr int HU_PER_LEVEL = 60;
enum : uint8_t {
    ADJACENT_LEVEL = CTC_WALL_PARTIAL + MAX_HOLE_RADIUS,
    MAX_LEVEL = ADJACENT_LEVEL + 1 + (CTC_WALL_HU - DENSE_HU) / HU_PER_LEVEL,
    LEVEL_BITS = 0x0f,
    BLOCKED = 0x10, /* it would close a loop, until a neighbor is added */
    QUEUED = 0x20,  /* never set in a clear voxel, so that runs of those stay uniform */
    GROWN = CTC_WALL_MASK_LUMEN,
};

constexpr CtcNeighborhood FACES = 0b000'010'000'010'101'010'000'010'000;
constexpr CtcNeighborhood EDGES = 0b010'101'010'101'000'101'010'101'010;
constexpr CtcNeighborhood LOW_X = 0b001'001'001'001'001'001'001'001'001;
constexpr CtcNeighborhood LOW_Y = 0b000'000'111'000'000'111'000'000'111;

/* The voxels this far back in a FIFO are fetched from memory ahead of their turn. */
constexpr int PREFETCH_DISTANCE = 6;

/* A push onto a GArray would cost as much as the rest of a voxel's growth. */
typedef struct {
    uint32_t *voxels;
    uint32_t first, end, capacity;
} Fifo;

typedef struct {
    uint32_t first_voxel, end_voxel; /* the range of its slab */
    unsigned pending_levels;         /* one bit for each FIFO that is not empty */
    Fifo fifos[MAX_LEVEL + 1];
} Queue;

typedef struct {
    uint8_t *labels;
    int offsets[CTC_NEIGHBOR_COUNT];
    Queue *queues; /* one per slab */
    int slab_count;
} Growth;

typedef struct {
    CtcMask *mask;
    int level;
    CtcWallSlabs *remaining; /* receives the voxels that have no level yet */
} LevelPass;

/* Returns whether the center joins face neighbors in @lumen that are not yet connected around it: its topological
 * number T6 exceeds 1 (Bertrand 1994). */
static bool joins_separate_neighbors(CtcNeighborhood lumen)
{
    CtcNeighborhood faces = lumen & FACES, reached = faces & -faces;
    for (CtcNeighborhood previous = 0; (reached & faces) != faces;) {
        if (reached == previous)
            return true;
        previous = reached;
        /* Two steps lead from one face over an edge to the next. */
        for (int step = 0; step < 2; step++)
            reached |= ((reached & ~LOW_X) >> 1 | (reached << 1 & ~LOW_X) | (reached & ~LOW_Y) >> 3 |
                        (reached << 3 & ~LOW_Y) | reached >> 9 | reached << 9) &
                       lumen & (FACES | EDGES);
    }
    return false;
}

/* Returns whether @label is lumen that is neither queued nor grown. */
static inline bool is_pending(uint8_t label)
{
    return label != CTC_WALL_SOLID && label < QUEUED;
}

/* @voxel is pending, and lies in the slab of @queue or in a neighboring one. */
static inline void enqueue_voxel(uint8_t *labels, Queue *queue, uint32_t voxel)
{
    uint8_t level = labels[voxel] & LEVEL_BITS;
    queue += (voxel >= queue->end_voxel) - (voxel < queue->first_voxel);
    Fifo *fifo = &queue->fifos[level];
    if (fifo->end == fifo->capacity) {
        fifo->capacity = 2 * fifo->capacity + 64;
        fifo->voxels = g_renew(uint32_t, fifo->voxels, fifo->capacity);
    }
    fifo->voxels[fifo->end++] = voxel;
    queue->pending_levels |= 1U << level;
    labels[voxel] = level == CTC_WALL_CLEAR ? level : level | QUEUED;
}

/* Returns the first voxel after @voxel with another label. That label is not zero, unlike the border's. */
static inline uint32_t find_run_end(const uint8_t *labels, uint32_t voxel)
{
    for (uint64_t run = labels[voxel] * CTC_EACH_BYTE, word;; voxel += sizeof word) {
        memcpy(&word, labels + voxel, sizeof word);
        if (word != run)
            return voxel + __builtin_ctzll(word ^ run) / CHAR_BIT;
    }
}

/* Enqueues the pending voxels from @first to @end. One voxel of each clear run suffices. */
static void enqueue_range(uint8_t *labels, Queue *queue, uint32_t first, uint32_t end)
{
    for (uint32_t voxel = first; voxel < end;) {
        uint8_t label = labels[voxel];
        if (is_pending(label))
            enqueue_voxel(labels, queue, voxel);
        voxel = (label & LEVEL_BITS) == CTC_WALL_CLEAR ? find_run_end(labels, voxel) : voxel + 1;
    }
}

/* Adds the run of clear voxels along x that contains @voxel. */
static void add_clear_run(const Growth *growth, Queue *queue, uint32_t voxel)
{
    uint8_t *labels = growth->labels;
    uint32_t first = voxel, end = find_run_end(labels, voxel);
    while (labels[first - 1] == CTC_WALL_CLEAR)
        first--;
    enqueue_range(labels, queue, first - 1, first);
    enqueue_range(labels, queue, end, end + 1);
    for (CtcNeighborhood faces = FACES & LOW_X << 1; faces != 0; faces &= faces - 1) {
        int offset = growth->offsets[__builtin_ctz(faces)];
        enqueue_range(labels, queue, first + offset, end + offset);
    }
    memset(labels + first, CTC_WALL_CLEAR | GROWN, end - first);
}

static void add_partial_voxel(const Growth *restrict growth, Queue *queue, uint32_t voxel)
{
    uint8_t *label = growth->labels + voxel;
    if (joins_separate_neighbors(ctc_read_neighborhood(label, growth->offsets, GROWN))) {
        *label ^= QUEUED | BLOCKED;
        return;
    }
    CtcNeighborhood neighbors = EDGES & ctc_read_neighborhood(label, growth->offsets, BLOCKED);
#pragma GCC unroll 27
    for (int i = 0; i < CTC_NEIGHBOR_COUNT; i++)
        if (FACES >> i & 1)
            neighbors |= (CtcNeighborhood)is_pending(label[growth->offsets[i]]) << i;
    *label ^= QUEUED | GROWN;
    for (; neighbors != 0; neighbors &= neighbors - 1)
        enqueue_voxel(growth->labels, queue, voxel + growth->offsets[__builtin_ctz(neighbors)]);
}

static bool has_pending_voxel(const Queue *queue, int max_level)
{
    return (queue->pending_levels & ((2U << max_level) - 1)) != 0;
}

/* Adds the voxels of @queue, lowest level first, until none up to @max_level remains. */
static void drain_queue(const Growth *growth, Queue *queue, int max_level)
{
    while (has_pending_voxel(queue, max_level)) {
        int level = __builtin_ctz(queue->pending_levels);
        Fifo *fifo = &queue->fifos[level];
        uint32_t voxel = fifo->voxels[fifo->first++];
        if (fifo->first + PREFETCH_DISTANCE < fifo->end)
            ctc_prefetch_neighborhood(growth->labels + fifo->voxels[fifo->first + PREFETCH_DISTANCE], growth->offsets);
        if (fifo->first == fifo->end) {
            fifo->first = fifo->end = 0;
            queue->pending_levels ^= 1U << level;
        }
        if (level > CTC_WALL_CLEAR)
            add_partial_voxel(growth, queue, voxel);
        else if (growth->labels[voxel] == CTC_WALL_CLEAR)
            add_clear_run(growth, queue, voxel);
    }
}

/* Drains the queues of the slabs of @phase up to @max_level. Returns false if there was nothing to do. */
static bool run_phase(const Growth *growth, int phase, int max_level)
{
    int active_count = 0;
    for (int slab = phase; slab < growth->slab_count; slab += CTC_WALL_SLAB_PHASES)
        active_count += has_pending_voxel(&growth->queues[slab], max_level);
    if (active_count == 0)
        return false;
#pragma omp parallel for schedule(dynamic) if (active_count > 1)
    for (int slab = phase; slab < growth->slab_count; slab += CTC_WALL_SLAB_PHASES)
        drain_queue(growth, &growth->queues[slab], max_level);
    return true;
}

/* Grows the connected component of the lumen that contains the pending voxel @seed. */
static void grow_component(const Growth *growth, uint32_t seed)
{
    enqueue_voxel(growth->labels, &growth->queues[seed / growth->queues[0].end_voxel], seed);
    for (int level = growth->labels[seed] & LEVEL_BITS, phase = 0; level <= MAX_LEVEL; level++)
        for (int idle_count = 0; idle_count < CTC_WALL_SLAB_PHASES; phase = (phase + 1) % CTC_WALL_SLAB_PHASES)
            idle_count = run_phase(growth, phase, level) ? 1 : idle_count + 1;
}

static bool adjoins_label(const CtcMask *mask, uint32_t voxel, uint8_t label)
{
    bool is_adjacent = false;
#pragma GCC unroll 6
    for (int face = 0; face < CTC_FACE_COUNT; face++)
        is_adjacent |= (mask->labels + voxel)[mask->face_offsets[face]] == label;
    return is_adjacent;
}

/* Assigns the level of the LevelPass @user_data to the partial voxels next to the level above it, or to the wall. */
static void assign_distance_level(int slab, const CtcWallVoxel *voxels, size_t count, void *user_data)
{
    const LevelPass *pass = user_data;
    const CtcMask mask = *pass->mask;
    uint8_t level = pass->level, outer_label = level == ADJACENT_LEVEL ? CTC_WALL_SOLID : level + 1;
    GArray *remaining = g_array_set_size(pass->remaining->voxels[slab], count);
    CtcWallVoxel *remaining_voxels = (CtcWallVoxel *)remaining->data;
    guint remaining_count = 0;
    for (size_t i = 0; i < count; i++) {
        CtcWallVoxel voxel = remaining_voxels[remaining_count] = voxels[i];
        uint8_t label = mask.labels[voxel.index];
        bool is_partial = label == CTC_WALL_PARTIAL, is_reached = adjoins_label(&mask, voxel.index, outer_label);
        mask.labels[voxel.index] = label + (is_partial & is_reached) * (level - CTC_WALL_PARTIAL);
        remaining_count += is_partial & !is_reached;
    }
    g_array_set_size(remaining, remaining_count);
}

/* Makes the voxels without a level clear, and raises the level of dense ones. @user_data is the mask's labels. */
static void assign_density_levels(int, const CtcWallVoxel *voxels, size_t count, void *user_data)
{
    uint8_t *labels = user_data;
    for (size_t i = 0; i < count; i++) {
        uint8_t *label = labels + voxels[i].index;
        int dense_level = MIN(ADJACENT_LEVEL + 1 + (voxels[i].hu - DENSE_HU) / HU_PER_LEVEL, MAX_LEVEL);
        if (*label == CTC_WALL_PARTIAL)
            *label = CTC_WALL_CLEAR;
        else if (*label > CTC_WALL_PARTIAL)
            *label += (voxels[i].hu >= DENSE_HU) * (dense_level - *label);
    }
}

/* Replaces CTC_WALL_PARTIAL in @band of @mask by a level or, beyond MAX_HOLE_RADIUS from the wall, by CTC_WALL_CLEAR.
 */
static void assign_levels(CtcMask *mask, const CtcWallSlabs *band)
{
    g_autoptr(CtcWallSlabs) remaining = ctc_wall_slabs_new(&mask->grid);
    for (int level = ADJACENT_LEVEL; level > CTC_WALL_PARTIAL; level--)
        ctc_wall_slabs_process(level == ADJACENT_LEVEL ? band : remaining, assign_distance_level,
                               &(LevelPass){mask, level, remaining});
    ctc_wall_slabs_process(band, assign_density_levels, mask->labels);
}

void ctc_wall_grow_lumen(CtcMask *mask, const CtcWallSlabs *band)
{
    assign_levels(mask, band);
    g_autofree Queue *queues = g_new(Queue, band->count);
    uint32_t slab_size = CTC_WALL_SLAB_SLICES * mask->grid.nx * mask->grid.ny;
    for (int slab = 0; slab < band->count; slab++)
        queues[slab] = (Queue){.first_voxel = slab * slab_size, .end_voxel = (slab + 1) * slab_size};
    Growth growth = {.labels = mask->labels, .queues = queues, .slab_count = band->count};
    ctc_compute_neighbor_offsets(&mask->grid, growth.offsets);

    uint8_t *labels = mask->labels, *end = labels + ctc_grid_get_voxel_count(&mask->grid);
    for (uint8_t *label = labels; (label = memchr(label, CTC_WALL_CLEAR, end - label)); label++)
        grow_component(&growth, label - labels);
    /* Components without clear gas, and blocked voxels whose loop a clear run has since closed. */
    for (int slab = 0; slab < band->count; slab++)
        for (guint i = 0; i < band->voxels[slab]->len; i++) {
            uint32_t voxel = g_array_index(band->voxels[slab], CtcWallVoxel, i).index;
            if (is_pending(labels[voxel]))
                grow_component(&growth, voxel);
        }
    for (int slab = 0; slab < band->count; slab++)
        for (int level = 0; level <= MAX_LEVEL; level++)
            g_free(queues[slab].fifos[level].voxels);
}
