/* Region growing from the seeds to the zone that cleansing rewrites: pools, then their rims and the coatings, then
 * the blurred edge. */
#include "Engine/Cleansing/fluid.h"

/* A pool is homogeneous: a voxel and its six neighbors lie between these fractions of the running attenuation. That
 * stops the flood fill at the thinnest wall, and for weak tagging at cortical bone. */
constexpr float POOL_MIN_FRACTION = 0.6f;
constexpr float POOL_MAX_FRACTION = 1.6f;
/* The rate per voxel at which the running attenuation adapts, because contrast agent settles and mixes unevenly. */
constexpr float ADAPTATION_RATE = 0.1f;
/* A seed represents 1 mm2 of bare surface. Small bowel behind a thin wall has a few seeds, and a pool has hundreds. */
constexpr int MIN_POOL_SEEDS = 25;
/* The size limit of coatings, puddles and stool, which are shallow. A larger region, such as a rib behind a thin
 * wall, is rejected. */
constexpr int COATING_VOXELS_PER_SEED = 8;
constexpr int COATING_EXTRA_VOXELS = 150;
/* A pool's rim is too narrow to be homogeneous. It extends this many steps, down to this fraction of the pool's
 * attenuation. */
constexpr int RIM_STEPS = 8;
constexpr float RIM_FRACTION = 0.5f;
/* A rim has crossed a wall if its attenuation falls below the first fraction and then rises by the second. */
constexpr float DIP_FRACTION = 0.75f;
constexpr float RISE_FRACTION = 0.03f;
/* The widths of the blurred edge around the tagging, and of a fringe that covers the tail of the gas edge. */
constexpr int EDGE_STEPS = 2;
constexpr int FRINGE_STEPS = 2;

/* The zone grows from this many of its voxels at a time. */
constexpr int BATCH_SIZE = 512;
constexpr int MAX_BATCH_CONTACTS = CTC_FACE_COUNT * BATCH_SIZE;

/* The inner loops take it by value, because a store to `labels` could otherwise alias every member. */
typedef struct {
    CtcGrid grid;
    const int16_t *hu;
    const bool *missing;
    uint8_t *labels;
    GArray *zone; /* without the interior of the pools, once those are complete */
    float coating_hu;
} Flood;

typedef enum : uint8_t {
    RIM,
    EDGE,
} Layer;

/* A face between a voxel of a batch and an unvisited voxel: CONTACT_STRIDE times the former's position in the batch,
 * plus the face. */
typedef uint16_t Contact;
constexpr int CONTACT_STRIDE = 16;
/* Added to a contact if the unvisited voxel belongs to the fringe. */
constexpr int FRINGE_CONTACT = 8;

static Flood make_flood(CtcLumen *lumen, GArray *zone)
{
    return (Flood){lumen->ct->grid, lumen->ct->hu, lumen->ct->missing, lumen->labels, zone, lumen->tagging_hu};
}

static inline bool is_unvisited(const Flood *flood, CtcFloodVoxel voxel)
{
    return !(flood->labels[ctc_flood_get_index(&flood->grid, voxel)] & CTC_FLAG_ZONE) & !flood->missing[voxel.z];
}

static void add_to_zone(Flood *flood, CtcFloodVoxel voxel, uint8_t flags)
{
    flood->labels[ctc_flood_get_index(&flood->grid, voxel)] |= CTC_FLAG_ZONE | flags;
    g_array_append_val(flood->zone, voxel);
}

static inline void prefetch_neighbors(const Flood *flood, CtcFloodVoxel voxel)
{
    size_t index = ctc_flood_get_index(&flood->grid, voxel);
#pragma GCC unroll 5
    for (int face = 1; face < CTC_FACE_COUNT; face++) {
        size_t neighbor = index + ctc_flood_get_face_offset(&flood->grid, voxel, face);
        __builtin_prefetch(flood->labels + neighbor);
        __builtin_prefetch(flood->hu + neighbor);
    }
}

/* Writes the contacts of the `count` voxels of `batch` to `contacts`, and returns their number. Like the other loops
 * over contacts, it has no branch, which would be unpredictable and would keep the cache misses from overlapping. */
static int find_contacts(const Flood flood, const CtcFloodVoxel *batch, int count, Contact *contacts)
{
    int contact_count = 0;
    for (int i = 0; i < count; i++) {
        prefetch_neighbors(&flood, batch[MIN(i + CTC_PREFETCH_DISTANCE, count - 1)]);
        const uint8_t *label = flood.labels + ctc_flood_get_index(&flood.grid, batch[i]);
#pragma GCC unroll 6
        for (int face = 0; face < CTC_FACE_COUNT; face++) {
            contacts[contact_count] = CONTACT_STRIDE * i + face;
            contact_count += !(label[ctc_flood_get_face_offset(&flood.grid, batch[i], face)] & CTC_FLAG_ZONE);
        }
    }
    return contact_count;
}

/* Returns the unvisited voxel of `contact`, with the value of the voxel of `batch`. */
static inline CtcFloodVoxel cross_contact(const CtcFloodVoxel *batch, Contact contact)
{
    static const CtcFloodVoxel steps[] = {{.x = -1}, {.x = 1}, {.y = -1}, {.y = 1}, {.z = -1}, {.z = 1}};
    CtcFloodVoxel from = batch[contact / CONTACT_STRIDE], step = steps[contact % FRINGE_CONTACT];
    return (CtcFloodVoxel){from.x + step.x, from.y + step.y, from.z + step.z, from.value + step.value};
}

/* Returns whether `voxel` continues a pool whose running attenuation is its value, and adapts that value. */
static inline bool continues_pool(const Flood *flood, CtcFloodVoxel *voxel)
{
    const int16_t *hu = flood->hu + ctc_flood_get_index(&flood->grid, *voxel);
    int min_hu = *hu, max_hu = *hu;
#pragma GCC unroll 6
    for (int face = 0; face < CTC_FACE_COUNT; face++) {
        int neighbor_hu = hu[ctc_flood_get_face_offset(&flood->grid, *voxel, face)];
        min_hu = MIN(min_hu, neighbor_hu);
        max_hu = MAX(max_hu, neighbor_hu);
    }
    float lower_hu = ctc_interpolate_tagging_hu(voxel->value, POOL_MIN_FRACTION),
          upper_hu = ctc_interpolate_tagging_hu(voxel->value, POOL_MAX_FRACTION);
    bool is_homogeneous = (min_hu >= lower_hu) & (max_hu <= upper_hu);
    voxel->value = ctc_round_hu(ctc_interpolate_linear(voxel->value, *hu, ADAPTATION_RATE));
    return is_homogeneous & (voxel->value >= CTC_MIN_TAGGING_HU) & (voxel->value <= CTC_MAX_TAGGING_HU);
}

/* Adds the pool voxels that adjoin the `count` voxels of the zone from position `first` on. */
static void grow_pool_batch(const Flood flood, guint first, int count)
{
    const CtcFloodVoxel *batch = &g_array_index(flood.zone, CtcFloodVoxel, first);
    Contact contacts[MAX_BATCH_CONTACTS];
    CtcFloodVoxel added[MAX_BATCH_CONTACTS];
    int contact_count = find_contacts(flood, batch, count, contacts), added_count = 0;
    for (int i = 0; i < contact_count; i++) {
        CtcFloodVoxel voxel = cross_contact(batch, contacts[i]);
        if (!is_unvisited(&flood, voxel))
            continue;
        bool is_added = continues_pool(&flood, &voxel);
        flood.labels[ctc_flood_get_index(&flood.grid, voxel)] |= is_added * (CTC_FLAG_ZONE | CTC_FLAG_POOL);
        added[added_count] = voxel;
        added_count += is_added;
    }
    g_array_append_vals(flood.zone, added, added_count);
}

static void update_flags(Flood *flood, const GArray *voxels, guint start, uint8_t removed, uint8_t added)
{
    for (guint i = start; i < voxels->len; i++) {
        uint8_t *label = flood->labels + ctc_flood_get_index(&flood->grid, g_array_index(voxels, CtcFloodVoxel, i));
        *label = (*label & ~removed) | added;
    }
}

static bool is_seed(const Flood *flood, CtcFloodVoxel voxel)
{
    return flood->labels[ctc_flood_get_index(&flood->grid, voxel)] & CTC_FLAG_SEED;
}

/* Flood-fills from `seed`. Returns whether the voxels that it added to the zone are accepted, as does
 * grow_coating(). */
static bool grow_pool(Flood *flood, CtcFloodVoxel seed)
{
    guint seed_count = 0, next = flood->zone->len;
    if (continues_pool(flood, &seed))
        add_to_zone(flood, seed, CTC_FLAG_POOL);
    while (next < flood->zone->len) {
        int count = MIN(flood->zone->len - next, BATCH_SIZE);
        grow_pool_batch(*flood, next, count);
        for (; count > 0; count--)
            seed_count += is_seed(flood, g_array_index(flood->zone, CtcFloodVoxel, next++));
    }
    return seed_count >= MIN_POOL_SEEDS;
}

static bool grow_coating(Flood *flood, CtcFloodVoxel seed)
{
    guint seed_count = 0, start = flood->zone->len;
    /* Blur keeps a thin coating below its true attenuation. */
    seed.value = ctc_max(seed.value, flood->coating_hu);
    add_to_zone(flood, seed, 0);
    for (guint i = start; i < flood->zone->len; i++) {
        CtcFloodVoxel voxel = g_array_index(flood->zone, CtcFloodVoxel, i);
        seed_count += is_seed(flood, voxel);
        if (i - start > COATING_VOXELS_PER_SEED * seed_count + COATING_EXTRA_VOXELS)
            return false;
        for (int face = 0; face < CTC_FACE_COUNT; face++) {
            CtcFloodVoxel neighbor = ctc_flood_get_neighbor(&flood->grid, voxel, face, 1);
            if (is_unvisited(flood, neighbor) && flood->hu[ctc_flood_get_index(&flood->grid, neighbor)] >=
                                                     ctc_interpolate_tagging_hu(flood->coating_hu, RIM_FRACTION))
                add_to_zone(flood, neighbor, 0);
        }
    }
    return true;
}

static void grow_seeds(Flood *flood, const GArray *seeds, bool (*grow)(Flood *, CtcFloodVoxel))
{
    update_flags(flood, seeds, 0, 0, CTC_FLAG_SEED);
    for (guint i = 0; i < seeds->len; i++) {
        CtcFloodVoxel seed = g_array_index(seeds, CtcFloodVoxel, i);
        guint start = flood->zone->len;
        if (is_seed(flood, seed) && is_unvisited(flood, seed) && !grow(flood, seed)) {
            update_flags(flood, flood->zone, start, CTC_FLAG_ZONE | CTC_FLAG_POOL | CTC_FLAG_SEED, 0);
            g_array_set_size(flood->zone, start);
        }
    }
    update_flags(flood, seeds, 0, CTC_FLAG_SEED, 0);
}

/* Retains the `count` `contacts` of `batch` whose voxel joins `layer`, and marks those of the fringe. Returns their
 * number. */
static int select_contacts(const Flood flood, const CtcFloodVoxel *batch, Layer layer, Contact *contacts, int count)
{
    int selected_count = 0;
    for (int i = 0; i < count; i++) {
        Contact contact = contacts[i];
        CtcFloodVoxel to = cross_contact(batch, contact);
        size_t from_index = ctc_flood_get_index(&flood.grid, batch[contact / CONTACT_STRIDE]);
        float tagging_hu = to.value, from_hu = flood.hu[from_index],
              hu = flood.hu[ctc_flood_get_index(&flood.grid, to)];
        bool is_tagged = hu >= ctc_interpolate_tagging_hu(tagging_hu, RIM_FRACTION), is_selected = !flood.missing[to.z];
        if (layer == EDGE) {
            bool is_fringe = ((flood.labels[from_index] & CTC_FLAG_FRINGE) != 0) | (is_tagged & (hu > from_hu));
            contact += is_fringe * FRINGE_CONTACT;
        } else {
            bool crosses_wall = (from_hu < ctc_interpolate_tagging_hu(tagging_hu, DIP_FRACTION)) &
                                (hu > from_hu + RISE_FRACTION * tagging_hu);
            is_selected &= is_tagged & !crosses_wall & (hu <= CTC_MAX_TAGGING_HU);
        }
        contacts[selected_count] = contact;
        selected_count += is_selected;
    }
    return selected_count;
}

/* Adds the voxels of the `count` `contacts` of the batch at position `first` to the zone. A voxel's first contact
 * determines its flags and value. */
static void add_contacts(const Flood flood, guint first, const Contact *contacts, int count)
{
    const CtcFloodVoxel *batch = &g_array_index(flood.zone, CtcFloodVoxel, first);
    CtcFloodVoxel added[MAX_BATCH_CONTACTS];
    int added_count = 0;
    for (int i = 0; i < count; i++) {
        CtcFloodVoxel voxel = added[added_count] = cross_contact(batch, contacts[i]);
        uint8_t *label = flood.labels + ctc_flood_get_index(&flood.grid, voxel);
        bool is_new = !(*label & CTC_FLAG_ZONE);
        *label |= is_new * (CTC_FLAG_ZONE | (contacts[i] & FRINGE_CONTACT ? CTC_FLAG_FRINGE : 0));
        added_count += is_new;
    }
    g_array_append_vals(flood.zone, added, added_count);
}

/* Contacts are selected in parallel and added in the zone's order, so the result is deterministic. */
static void grow_shell(Flood *flood, guint start, Layer layer)
{
    guint end = flood->zone->len, batch_count = (end - start + BATCH_SIZE - 1) / BATCH_SIZE;
    g_autofree Contact **selected = g_new(Contact *, batch_count);
    g_autofree int *counts = g_new(int, batch_count);
#pragma omp parallel for schedule(dynamic, 4) if (batch_count > 4)
    for (guint i = 0; i < batch_count; i++) {
        guint first = start + i * BATCH_SIZE;
        const CtcFloodVoxel *batch = &g_array_index(flood->zone, CtcFloodVoxel, first);
        Contact contacts[MAX_BATCH_CONTACTS];
        counts[i] = select_contacts(*flood, batch, layer, contacts,
                                    find_contacts(*flood, batch, MIN(end - first, BATCH_SIZE), contacts));
        selected[i] = g_memdup2(contacts, counts[i] * sizeof *contacts);
    }
    for (guint i = 0; i < batch_count; i++) {
        add_contacts(*flood, start + i * BATCH_SIZE, selected[i], counts[i]);
        g_free(selected[i]);
    }
}

/* Adds `steps` shells around the zone. */
static void grow_layer(Flood *flood, Layer layer, int steps)
{
    guint start = 0;
    for (int step = 0; step < steps; step++) {
        guint end = flood->zone->len;
        grow_shell(flood, start, layer);
        start = end;
    }
}

GArray *ctc_fluid_grow_pools(CtcLumen *lumen, const CtcFluidSeeds *seeds)
{
    Flood flood = make_flood(lumen, g_array_new(false, false, sizeof(CtcFloodVoxel)));
    grow_seeds(&flood, seeds->pools, grow_pool);
    return flood.zone;
}

CtcRunSet ctc_fluid_grow_zone(CtcLumen *lumen, GArray *boundary, const CtcFluidSeeds *seeds)
{
    Flood flood = make_flood(lumen, boundary);
    grow_layer(&flood, RIM, RIM_STEPS);
    grow_seeds(&flood, seeds->coatings, grow_coating);
    grow_layer(&flood, EDGE, EDGE_STEPS);
    return ctc_dilate_to_runs(lumen->ct, lumen->labels, CTC_FLAG_ZONE, FRINGE_STEPS);
}
