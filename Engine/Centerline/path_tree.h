/* The shortest-path tree of a connected region from its deepest voxel. The step cost rises so steeply near the wall
 * that all paths merge in the center. */
#pragma once

#include "Engine/Image/mask.h"

G_BEGIN_DECLS

typedef struct {
    uint32_t voxel;
    uint32_t parent;        /* the index of an earlier node; 0 for the root */
    float step;             /* from the parent, in voxels */
    uint16_t squared_depth; /* the distance to the wall, in voxels */
} CtcPathTreeNode;

typedef struct {
    CtcGrid grid;
    CtcPathTreeNode *nodes; /* the root first */
    uint32_t node_count;
} CtcPathTree;

/**
 * Returns the new tree of @region, which must be 26-connected and not empty; the caller frees it. @grid has cubic
 * voxels, and @squared_depths is the result of ctc_region_compute_squared_distances() on it.
 */
[[nodiscard]] CtcPathTree *ctc_path_tree_new(const CtcRegion *region, const CtcGrid *grid,
                                             const uint16_t *squared_depths);
void ctc_path_tree_free(CtcPathTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcPathTree, ctc_path_tree_free)

/** Returns the inscribed sphere at the node @index of @tree. */
CtcSphere ctc_path_tree_get_sphere(const CtcPathTree *tree, uint32_t index);

/** Returns a new region of the voxels of @tree. */
[[nodiscard]] CtcRegion *ctc_path_tree_copy_voxels(const CtcPathTree *tree);

G_END_DECLS
