#include "Engine/Centerline/tagged_branches.h"

#include "Engine/Image/kernel.h"

/* A shorter branch may be a fluid-filled cecum or a haustrum. */
constexpr int MIN_BRANCH_MM = 100;
/* The last part of each path in the tree runs from the center to the wall, and does not indicate the caliber. */
constexpr int LEAF_MARGIN_MM = 10;
/* The evidence for colon per unit length. A branch is detached if no path into it has a positive sum. */
constexpr float WIDE_EVIDENCE = 4;
constexpr float NARROW_GAS_EVIDENCE = 0.5f;
constexpr float NARROW_TAGGED_EVIDENCE = -1;
/* A branch becomes narrow while it is still inside the colon, so it is detached at the first minimum of depth that
 * no smaller one follows within this many nodes. */
constexpr int NECK_SEARCH_NODES = 12;
/* The rectum is within this distance of the midline. */
constexpr int BRIDGE_MIN_RIGHT_MM = 20;

typedef struct {
    float length_mm, evidence; /* the maxima over the paths from the node into its subtree */
    uint32_t longest_child;
    uint32_t new_index; /* in the tree after the removal */
    uint32_t region;    /* the detached branch that contains the node, counted from 1; or 0 */
    bool is_tagged, precedes_neck;
} Subtree;

bool ctc_lumen_is_narrow_and_tagged(const CtcLumen *lumen, CtcSphere sphere)
{
    return sphere.radius_mm < CTC_SMALL_BOWEL_MAX_RADIUS_MM &&
           lumen->labels[ctc_grid_find_nearest_index(&lumen->ct->grid, sphere.center_mm)] == CTC_LUMEN_FLUID;
}

bool ctc_lumen_may_be_bridge(const CtcLumen *lumen, const CtcBody *body, CtcSphere sphere)
{
    return sphere.radius_mm < CTC_OPENING_MAX_RADIUS_MM && ctc_lumen_is_narrow_and_tagged(lumen, sphere) &&
           ctc_body_get_left_offset_mm(body, sphere.center_mm) < -BRIDGE_MIN_RIGHT_MM;
}

float ctc_lumen_compute_tagged_fraction(const CtcLumen *lumen, const CtcPath *path, int from)
{
    float tagged_count = 0;
    for (int i = from; i < (int)path->len; i++)
        tagged_count += ctc_lumen_is_narrow_and_tagged(lumen, ctc_path_get_sphere(path, i));
    return tagged_count / (path->len - from);
}

static bool may_start_branch(const Subtree *subtree)
{
    return subtree->is_tagged && subtree->evidence <= 0 && subtree->length_mm >= MIN_BRANCH_MM;
}

/* Returns whether any of `subtrees` may start a branch. */
static bool measure_subtrees(const CtcPathTree *tree, const CtcLumen *lumen, Subtree *subtrees)
{
    bool has_start = false;
    for (uint32_t n = tree->node_count; n-- > 1;) {
        Subtree *subtree = &subtrees[n], *parent = &subtrees[tree->nodes[n].parent];
        float step_mm = tree->nodes[n].step * tree->grid.spacing_mm.x;
        subtree->length_mm += step_mm;
        if (subtree->length_mm > LEAF_MARGIN_MM) {
            CtcSphere sphere = ctc_path_tree_get_sphere(tree, n);
            subtree->is_tagged = ctc_lumen_is_narrow_and_tagged(lumen, sphere);
            subtree->evidence += step_mm * (subtree->is_tagged                                 ? NARROW_TAGGED_EVIDENCE
                                            : sphere.radius_mm < CTC_SMALL_BOWEL_MAX_RADIUS_MM ? NARROW_GAS_EVIDENCE
                                                                                               : WIDE_EVIDENCE);
            parent->evidence = ctc_max(parent->evidence, subtree->evidence);
            has_start |= may_start_branch(subtree);
        }
        if (subtree->length_mm > parent->length_mm) {
            parent->length_mm = subtree->length_mm;
            parent->longest_child = n;
        }
    }
    return has_start;
}

static uint32_t find_neck(const CtcPathTree *tree, const Subtree *subtrees, uint32_t first)
{
    uint32_t neck = first;
    for (uint32_t distance = 0, n = first; distance < NECK_SEARCH_NODES && n != 0;
         distance++, n = subtrees[n].longest_child)
        if (tree->nodes[n].squared_depth < tree->nodes[neck].squared_depth &&
            subtrees[n].length_mm > MIN_BRANCH_MM / 2.0f) {
            neck = n;
            distance = 0;
        }
    return neck;
}

/* Sets `region` to a new element of `regions` at the neck of each branch. Only the longest child continues toward the
 * neck, so its siblings may start branches of their own. */
static void mark_necks(const CtcPathTree *tree, Subtree *subtrees, GPtrArray *regions)
{
    for (uint32_t n = 1; n < tree->node_count; n++) {
        Subtree *subtree = &subtrees[n];
        const Subtree *parent = &subtrees[tree->nodes[n].parent];
        if (parent->region != 0)
            subtree->region = parent->region;
        subtree->precedes_neck = subtree->region == 0 && parent->precedes_neck && parent->longest_child == n;
        if (subtree->region != 0 || subtree->precedes_neck || !may_start_branch(subtree))
            continue;
        uint32_t neck = find_neck(tree, subtrees, n);
        subtree->precedes_neck = ctc_path_tree_get_sphere(tree, neck).radius_mm < CTC_OPENING_MAX_RADIUS_MM;
        if (subtree->precedes_neck) {
            g_ptr_array_add(regions, ctc_region_new());
            subtrees[neck].region = regions->len;
        }
    }
}

void ctc_path_tree_detach_tagged_branches(CtcPathTree *tree, const CtcLumen *lumen, GPtrArray *regions)
{
    if (lumen->tagging_hu == 0 || ctc_lumen_is_narrow_and_tagged(lumen, ctc_path_tree_get_sphere(tree, 0)))
        return;
    g_autofree Subtree *subtrees = ctc_allocate_voxels(tree->node_count, sizeof(Subtree));
    if (!measure_subtrees(tree, lumen, subtrees))
        return;
    mark_necks(tree, subtrees, regions);
    uint32_t retained_count = 0;
    for (uint32_t n = 0; n < tree->node_count; n++) {
        CtcPathTreeNode node = tree->nodes[n];
        if (subtrees[n].region != 0) {
            g_array_append_val(regions->pdata[subtrees[n].region - 1], node.voxel);
            continue;
        }
        subtrees[n].new_index = retained_count;
        node.parent = subtrees[node.parent].new_index;
        tree->nodes[retained_count++] = node;
    }
    tree->node_count = retained_count;
}
