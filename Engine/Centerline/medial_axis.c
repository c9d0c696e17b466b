#include "Engine/Centerline/medial_axis.h"

/* A path that continues to the wall, or along the rim of a haustrum, loses depth. With this weight, it ends where it
 * loses a third of a millimeter of depth per millimeter of length. */
constexpr float END_DEPTH_WEIGHT = 3.0f;
/* A shorter path only crosses one haustrum or circles its rim, and does not indicate the bowel's direction. */
constexpr int MIN_AXIS_MM = 16;
constexpr int MAX_RIM_MM = 60;
constexpr float SMOOTHING_VOXELS = 1.5f;

/* The longest path from a node into its subtree. */
typedef struct {
    float length;
    uint32_t end;
} Branch;

/* The longest path of the tree: from one end up to `fork`, and down to the other end. */
typedef struct {
    uint32_t ends[2], fork;
} Diameter;

static Diameter find_diameter(const CtcPathTree *tree)
{
    g_autofree Branch *branches = g_new0(Branch, tree->node_count);
    for (uint32_t n = 0; n < tree->node_count; n++)
        branches[n] = (Branch){END_DEPTH_WEIGHT * sqrtf(tree->nodes[n].squared_depth), n};
    Diameter best = {};
    float max_length = 2 * branches[0].length;
    for (uint32_t n = tree->node_count; n-- > 1;) {
        const CtcPathTreeNode *node = &tree->nodes[n];
        Branch branch = {branches[n].length + node->step, branches[n].end}, *longest = &branches[node->parent];
        if (branch.length + longest->length > max_length) {
            max_length = branch.length + longest->length;
            best = (Diameter){{branch.end, longest->end}, node->parent};
        }
        if (branch.length > longest->length)
            *longest = branch;
    }
    return best;
}

static CtcPath *build_diameter_path(const CtcPathTree *tree, Diameter diameter)
{
    CtcPath *path = ctc_path_new();
    g_autoptr(CtcPath) second_branch = ctc_path_new();
    for (int end = 0; end < 2; end++)
        for (uint32_t n = diameter.ends[end]; n != diameter.fork; n = tree->nodes[n].parent)
            ctc_path_append_sphere(end == 0 ? path : second_branch, ctc_path_tree_get_sphere(tree, n));
    ctc_path_append_sphere(path, ctc_path_tree_get_sphere(tree, diameter.fork));
    for (int i = (int)second_branch->len - 1; i >= 0; i--)
        ctc_path_append_sphere(path, ctc_path_get_sphere(second_branch, i));
    return path;
}

static CtcVec3 compute_centroid(const CtcPathTree *tree)
{
    CtcVec3 mean = {};
    for (uint32_t n = 0; n < tree->node_count; n++)
        mean = ctc_vec3_add_scaled(mean, ctc_vec3_subtract(ctc_path_tree_get_sphere(tree, n).center_mm, mean),
                                   1.0f / (n + 1));
    return mean;
}

CtcPath *ctc_path_tree_trace_axis(const CtcPathTree *tree)
{
    g_autoptr(CtcPath) voxel_path = build_diameter_path(tree, find_diameter(tree));
    g_autoptr(CtcPath) smoothed = ctc_path_smooth(voxel_path, SMOOTHING_VOXELS);
    CtcPath *axis = ctc_path_resample(smoothed, tree->grid.spacing_mm.x);
    float span_mm = ctc_vec3_get_distance(ctc_path_get_sphere(axis, 0).center_mm,
                                          ctc_path_get_sphere_from_end(axis, true, 0).center_mm);
    if (span_mm < MIN_AXIS_MM && axis->len * tree->grid.spacing_mm.x < MAX_RIM_MM) {
        g_array_set_size(axis, 0);
        ctc_path_append_sphere(axis, (CtcSphere){compute_centroid(tree), ctc_path_tree_get_sphere(tree, 0).radius_mm});
    }
    return axis;
}
