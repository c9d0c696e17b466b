#include "Engine/Centerline/geodesic_labels.h"

#include "Engine/Centerline/landmarks.h"
#include "Engine/Image/slab_dilation.h"

/* Each label from FIRST_PATH_LABEL up represents a few consecutive spheres of the path. */
enum : uint8_t {
    OFF_PATH = CTC_DOWNSAMPLED_LABEL_COUNT,
    EXCLUDED,        /* unless it touches the colon before the hepatic flexure */
    EXCLUDED_POUCH,  /* unless it touches the colon anywhere */
    EXCLUDED_TAGGED, /* unless it has a wide contact before the hepatic flexure, and no reader excluded it */
    CURRENT,
    FIRST_PATH_LABEL
};
constexpr int PATH_LABEL_COUNT = 256 - FIRST_PATH_LABEL;
/* Enough to reach the center of a 20 mm polyp. */
constexpr int WALL_DILATION_STEPS = 5;
/* Collapsed bowel is tortuous: its length may be this multiple of the gap that it leaves, plus this margin. */
constexpr float DETOUR_FACTOR = 2.5f;
constexpr int DETOUR_MARGIN_MM = 30;
constexpr float STOMACH_DETOUR_FACTOR = 1.5f;
/* A gap at the splenic flexure may contain a hairpin loop, whose apex lies in the region of the stomach. */
constexpr int FLEXURE_MARGIN_MM = 200;
/* A pouch or diverticulum lies within this distance of a sphere of the path. */
constexpr int POUCH_MAX_DISTANCE_MM = 10;
constexpr int POUCH_DEPTH_STEPS = 10;
/* The path's labels are dilated by this many steps before any other, so that adjacent bowel takes none of its wall. */
constexpr int PATH_PRIORITY_STEPS = 4;
/* A wider component outside the region of the stomach may be colon that the chain omitted. */
constexpr int SMALL_BOWEL_MAX_RADIUS_MM = 15;
/* The region of the stomach: its limits on either side of the midline, and below the splenic flexure. */
constexpr int STOMACH_MAX_LEFT_MM = 90;
constexpr int STOMACH_MAX_RIGHT_MM = 40;
constexpr int STOMACH_MAX_BELOW_FLEXURE_MM = 130;
/* A component this near an end of the path may be part of the rectum or cecum, unless it is as narrow as ileum. */
constexpr int END_MAX_DISTANCE_MM = 50;
constexpr int END_MIN_RADIUS_MM = 11;
/* A component of this length that is narrow and tagged over this fraction is small bowel, unless it fills a gap. */
constexpr int TAGGED_LOOP_MIN_MM = 100;
constexpr float TAGGED_LOOP_MIN_FRACTION = 0.5f;
/* Cleansing perforates the wall where tagged small bowel touches the colon. A tagged component that is longer than a
 * pouch therefore counts as a branch of the colon only if their cores have a contact of this area. */
constexpr int POUCH_MAX_LENGTH_MM = 50;
constexpr int BRANCH_MIN_CONTACT_MM2 = 120;

typedef struct {
    const CtcColonPath *colon_path;
    const GArray *chain;
    CtcFlexures flexures;
    int right_colon_label; /* at the hepatic flexure */
} Context;

static int get_spheres_per_label(const CtcColonPath *colon_path)
{
    return (int)colon_path->path->len / PATH_LABEL_COUNT + 1;
}

static CtcVec3 get_end_point(const CtcPath *axis, bool last)
{
    return ctc_path_get_sphere_from_end(axis, last, 0).center_mm;
}

static bool is_in_stomach_region(const Context *context, const CtcPath *axis)
{
    CtcVec3 middle = ctc_path_get_sphere(axis, (int)axis->len / 2).center_mm;
    float left_mm = ctc_body_get_left_offset_mm(context->colon_path->body, middle);
    return left_mm > -STOMACH_MAX_RIGHT_MM && left_mm < STOMACH_MAX_LEFT_MM &&
           middle.z > ctc_path_get_sphere(context->colon_path->path, context->flexures.splenic).center_mm.z -
                          STOMACH_MAX_BELOW_FLEXURE_MM;
}

static float compute_max_detour_mm(const Context *context, const CtcPath *axis, CtcVec3 from, CtcVec3 to)
{
    CtcVec3 flexure = ctc_path_get_sphere(context->colon_path->path, context->flexures.splenic).center_mm;
    float gap_mm = ctc_vec3_get_distance(from, to);
    if (gap_mm > DETOUR_MARGIN_MM &&
        ctc_min(ctc_vec3_get_distance(from, flexure), ctc_vec3_get_distance(to, flexure)) < DETOUR_MARGIN_MM)
        return DETOUR_FACTOR * gap_mm + FLEXURE_MARGIN_MM;
    return (is_in_stomach_region(context, axis) ? STOMACH_DETOUR_FACTOR : DETOUR_FACTOR) * gap_mm + DETOUR_MARGIN_MM;
}

static bool could_fill_gap(const Context *context, const CtcPath *axis)
{
    for (guint k = 1; k < context->chain->len; k++) {
        const CtcChainLink *after = &g_array_index(context->chain, CtcChainLink, k), *before = after - 1;
        CtcVec3 from = get_end_point(before->component->axis, !before->reversed),
                to = get_end_point(after->component->axis, after->reversed);
        for (int reversed = 0; reversed < 2; reversed++)
            if (ctc_vec3_get_distance(from, get_end_point(axis, reversed)) +
                    ctc_vec3_get_distance(get_end_point(axis, !reversed), to) <
                compute_max_detour_mm(context, axis, from, to))
                return true;
    }
    return false;
}

static bool is_adjacent_to_path(const CtcPath *path, CtcVec3 point_mm)
{
    for (int i = 0; i < (int)path->len; i++)
        if (ctc_vec3_get_distance(ctc_path_get_sphere(path, i).center_mm, point_mm) <
            ctc_path_get_sphere(path, i).radius_mm + POUCH_MAX_DISTANCE_MM)
            return true;
    return false;
}

static bool is_near_path_end(const CtcPath *path, const CtcPath *axis)
{
    for (int ends = 0; ends < 4; ends++)
        if (ctc_vec3_get_distance(get_end_point(path, ends & 1), get_end_point(axis, ends & 2)) < END_MAX_DISTANCE_MM)
            return true;
    return false;
}

/* A missed polyp is worse than a false positive, so nothing is excluded unless the path covers the whole colon. */
static bool may_be_colon(const Context *context, const CtcPath *axis, float tagged_fraction)
{
    const CtcColonPath *colon_path = context->colon_path;
    if (!colon_path->starts_in_rectum || !colon_path->ends_in_cecum)
        return true;
    if (tagged_fraction > TAGGED_LOOP_MIN_FRACTION && ctc_axis_get_length_mm(axis) > TAGGED_LOOP_MIN_MM)
        return could_fill_gap(context, axis);
    float radius_mm = ctc_path_get_max_radius_mm(axis, 0, (int)axis->len);
    return could_fill_gap(context, axis) ||
           (radius_mm > SMALL_BOWEL_MAX_RADIUS_MM && !is_in_stomach_region(context, axis)) ||
           (radius_mm > END_MIN_RADIUS_MM && is_near_path_end(colon_path->path, axis)) ||
           (axis->len == 1 && is_adjacent_to_path(colon_path->path, get_end_point(axis, false)));
}

static uint8_t classify_component(const Context *context, const CtcComponent *component)
{
    if (component->assignment != CTC_ASSIGNMENT_AUTOMATIC)
        return component->assignment == CTC_ASSIGNMENT_INCLUDED ? OFF_PATH : EXCLUDED_TAGGED;
    if (may_be_colon(context, component->axis, component->tagged_fraction))
        return OFF_PATH;
    if (ctc_axis_get_length_mm(component->axis) < POUCH_MAX_LENGTH_MM)
        return EXCLUDED_POUCH;
    return component->tagged_fraction > TAGGED_LOOP_MIN_FRACTION ? EXCLUDED_TAGGED : EXCLUDED;
}

static bool is_in_chain(const GArray *chain, const CtcComponent *component)
{
    for (guint k = 0; k < chain->len; k++)
        if (g_array_index(chain, CtcChainLink, k).component == component)
            return true;
    return false;
}

static CtcRegion *seed_path_labels(const CtcColonPath *colon_path)
{
    CtcRegion *front = ctc_region_new();
    for (int i = 0; i < (int)colon_path->path->len; i++) {
        uint32_t voxel = ctc_grid_find_nearest_index(&colon_path->geodesic_labels->grid,
                                                     ctc_path_get_sphere(colon_path->path, i).center_mm);
        uint8_t *label = colon_path->geodesic_labels->labels + voxel;
        if (*label != CTC_DOWNSAMPLED_CORE && *label != CTC_DOWNSAMPLED_FULL)
            continue;
        *label = FIRST_PATH_LABEL + i / get_spheres_per_label(colon_path);
        g_array_append_val(front, voxel);
    }
    return front;
}

static void add_labeled_region(CtcMask *label_map, CtcRegion *front, const CtcRegion *region, uint8_t label)
{
    ctc_mask_fill_region(label_map, region, label);
    g_array_append_vals(front, region->data, region->len);
}

/* Classifies the regions that still have `label` because no component's dilation reached them. */
static void classify_pockets(const Context *context, CtcRegion *front, uint8_t label)
{
    CtcMask *label_map = context->colon_path->geodesic_labels;
    g_autoptr(CtcPath) axis = ctc_path_new();
    CtcRegion *pocket;
    for (size_t cursor = 0; (pocket = ctc_mask_find_next_region(label_map, &cursor, label, CURRENT));
         g_array_unref(pocket)) {
        g_array_set_size(axis, 0);
        ctc_path_append_sphere(
            axis, (CtcSphere){
                      ctc_grid_get_point_at_index(&label_map->grid, ctc_region_get_voxel(pocket, pocket->len / 2)), 0});
        add_labeled_region(label_map, front, pocket, may_be_colon(context, axis, 0) ? OFF_PATH : EXCLUDED);
    }
}

/* Returns the number of faces of `voxel` that adjoin a label of the path below `end_label`. */
static int count_colon_contacts(const CtcMask *label_map, uint32_t voxel, int end_label)
{
    int contact_count = 0;
    for (int f = 0; f < CTC_FACE_COUNT; f++) {
        uint8_t neighbor_label = (label_map->labels + voxel)[label_map->face_offsets[f]];
        contact_count += neighbor_label >= FIRST_PATH_LABEL && neighbor_label < end_label;
    }
    return contact_count;
}

/* Call it when only cores are labeled. */
static void restore_tagged_branches(const Context *context, const GPtrArray *components)
{
    CtcMask *label_map = context->colon_path->geodesic_labels;
    for (guint p = 0; p < components->len; p++) {
        const CtcComponent *component = components->pdata[p];
        const CtcRegion *core = component->core;
        if (label_map->labels[ctc_region_get_voxel(core, 0)] != EXCLUDED_TAGGED ||
            component->assignment == CTC_ASSIGNMENT_EXCLUDED)
            continue;
        int contact_count = 0;
        for (size_t i = 0; i < core->len; i++)
            contact_count += count_colon_contacts(label_map, ctc_region_get_voxel(core, i), context->right_colon_label);
        if (contact_count * CTC_DOWNSAMPLED_SPACING_MM * CTC_DOWNSAMPLED_SPACING_MM >= BRANCH_MIN_CONTACT_MM2)
            ctc_mask_fill_region(label_map, core, OFF_PATH);
    }
}

/* Relabels as OFF_PATH the regions with `label` that adjoin a label of the path below `end_label`, up to `steps` voxels
 * from the contact. */
static void restore_branches(CtcMask *label_map, uint8_t label, int end_label, int steps)
{
    g_autoptr(CtcRegion) excluded = ctc_mask_find_voxels(label_map, label);
    g_autoptr(CtcRegion) branches = ctc_region_new();
    for (size_t i = 0; i < excluded->len; i++) {
        uint32_t voxel = ctc_region_get_voxel(excluded, i);
        if (count_colon_contacts(label_map, voxel, end_label) > 0)
            g_array_append_val(branches, voxel);
    }
    ctc_mask_fill_region(label_map, branches, OFF_PATH);
    ctc_mask_dilate_region(label_map, branches, label, steps);
}

/* Removes the voxels of `front` whose neighbors are all labeled, so that the later dilations need not visit them. */
static void remove_interior_voxels(const CtcMask *label_map, CtcRegion *front)
{
    const CtcMask mask = *label_map;
    uint32_t *voxels = &g_array_index(front, uint32_t, 0);
    guint count = 0;
    for (guint i = 0, end = front->len; i < end; i++) {
        const uint8_t *label = mask.labels + (voxels[count] = voxels[i]);
        uint8_t min_label = UINT8_MAX;
        for (int f = 0; f < CTC_FACE_COUNT; f++)
            min_label = MIN(min_label, label[mask.face_offsets[f]]);
        count += min_label < CTC_DOWNSAMPLED_LABEL_COUNT;
    }
    g_array_set_size(front, count);
}

void ctc_colon_path_compute_geodesic_labels(CtcColonPath *colon_path, const GPtrArray *components, const GArray *chain,
                                            CtcLumen *lumen)
{
    CtcMask *label_map = colon_path->geodesic_labels;
    CtcFlexures flexures = ctc_landmarks_find_flexures(colon_path);
    Context context = {colon_path, chain, flexures,
                       FIRST_PATH_LABEL + flexures.hepatic / get_spheres_per_label(colon_path)};
    g_autoptr(CtcRegion) off_path_voxels = ctc_region_new();
    for (guint p = 0; p < components->len; p++) {
        const CtcComponent *component = components->pdata[p];
        if (!is_in_chain(chain, component))
            add_labeled_region(label_map, off_path_voxels, component->core, classify_component(&context, component));
    }
    g_autoptr(CtcRegion) front = seed_path_labels(colon_path);
    ctc_mask_dilate_region(label_map, front, CTC_DOWNSAMPLED_CORE, G_MAXINT);
    remove_interior_voxels(label_map, front);
    restore_tagged_branches(&context, components);
    g_autoptr(CtcRegion) unreached = ctc_mask_find_voxels(label_map, CTC_DOWNSAMPLED_CORE);
    ctc_mask_fill_region(label_map, unreached, CTC_DOWNSAMPLED_FULL);
    ctc_mask_dilate_region(label_map, front, CTC_DOWNSAMPLED_FULL, PATH_PRIORITY_STEPS);
    g_array_append_vals(front, off_path_voxels->data, off_path_voxels->len);
    ctc_mask_dilate_region(label_map, front, CTC_DOWNSAMPLED_FULL, G_MAXINT);
    remove_interior_voxels(label_map, front);
    /* Only the ileum opens into the colon. It is long, and opens beyond the hepatic flexure. */
    restore_branches(label_map, EXCLUDED, context.right_colon_label, G_MAXINT);
    restore_branches(label_map, EXCLUDED_POUCH, FIRST_PATH_LABEL + PATH_LABEL_COUNT, POUCH_DEPTH_STEPS);

    classify_pockets(&context, front, CTC_DOWNSAMPLED_FULL);
    ctc_mask_dilate_region(label_map, front, CTC_DOWNSAMPLED_PARTIAL, G_MAXINT);
    classify_pockets(&context, front, CTC_DOWNSAMPLED_PARTIAL);
    for (uint8_t label = EXCLUDED; label <= EXCLUDED_TAGGED; label++) {
        g_autoptr(CtcRegion) excluded = ctc_mask_find_voxels(label_map, label);
        ctc_downsampled_mask_erase_lumen(label_map, excluded, lumen);
    }
    ctc_mask_dilate_in_slabs(label_map, front, CTC_DOWNSAMPLED_WALL, WALL_DILATION_STEPS);
}

int ctc_colon_path_get_geodesic_label(const CtcColonPath *colon_path, CtcVec3 point_mm)
{
    int label = ctc_downsampled_mask_get_label(colon_path->geodesic_labels, point_mm),
        spheres_per_label = get_spheres_per_label(colon_path);
    if (label < FIRST_PATH_LABEL)
        return label == OFF_PATH ? CTC_GEODESIC_OFF_PATH : CTC_GEODESIC_NONE;
    return MIN((label - FIRST_PATH_LABEL) * spheres_per_label + spheres_per_label / 2, (int)colon_path->path->len - 1);
}

bool ctc_colon_path_is_excluded(const CtcColonPath *colon_path, CtcVec3 point_mm)
{
    int label = ctc_downsampled_mask_get_label(colon_path->geodesic_labels, point_mm);
    return label >= EXCLUDED && label <= EXCLUDED_TAGGED;
}
