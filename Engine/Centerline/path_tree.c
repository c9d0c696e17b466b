/* Dijkstra's algorithm. */
#include "Engine/Centerline/path_tree.h"

#include "Engine/Centerline/node_queue.h"
#include "Engine/Image/kernel.h"

constexpr int NEIGHBOR_COUNT = 26;
/* The `predecessor` of a queue entry is this multiple of the parent's index in the tree, plus the neighbor's number. */
constexpr uint32_t PARENT_STRIDE = 32;
/* Smaller regions are processed on one thread. */
constexpr int MIN_PARALLEL_VOXELS = 10000;
/* The wall lies about this far before the center of the first voxel that is not entirely lumen. */
constexpr float WALL_OFFSET_VOXELS = 0.1f;

/* Node n is the voxel at position n - 1 of the region. Node 0 stands for all other voxels. */
typedef struct {
    uint32_t *node_indices; /* per voxel of the region's bounding box and a border; 0 once the node is settled */
    CtcNodeCost *costs;     /* per node */
    int offset[NEIGHBOR_COUNT];
    float step[NEIGHBOR_COUNT];
} Graph;

static void graph_clear(Graph *graph)
{
    g_free(graph->node_indices);
    g_free(graph->costs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, graph_clear)

static Graph allocate_graph(const CtcGrid *box_grid, size_t node_count)
{
    Graph graph = {.node_indices = ctc_allocate_voxels(ctc_grid_get_voxel_count(box_grid), sizeof(uint32_t)),
                   .costs = ctc_allocate_voxels(node_count + 1, sizeof(CtcNodeCost))};
    for (int i = 0, n = 0; i < NEIGHBOR_COUNT + 1; i++) {
        int x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        if (x == 0 && y == 0 && z == 0)
            continue;
        graph.offset[n] = (z * box_grid->ny + y) * box_grid->nx + x;
        graph.step[n++] = ctc_vec3_get_length(ctc_make_vec3(x, y, z));
    }
    return graph;
}

/* Converts the index `voxel` of `grid` to one of `box`. */
static uint32_t convert_to_box(const CtcBox *box, const CtcGrid *grid, uint32_t voxel)
{
    uint32_t row = voxel / grid->nx, x = voxel % grid->nx - box->low[0], y = row % grid->ny - box->low[1],
             z = row / grid->ny - box->low[2];
    return (z * (box->high[1] - box->low[1]) + y) * (box->high[0] - box->low[0]) + x;
}

/* Returns the graph of `region`, and sets `root` to its deepest node. With a weight of depth^-4, a whole loop of colon
 * costs less than a hole between its limbs. */
static Graph make_graph(const CtcRegion *region, const CtcGrid *grid, const uint16_t *squared_depths,
                        CtcQueueEntry *root)
{
    CtcBox box = ctc_region_get_bounding_box(region, grid);
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis]--;
        box.high[axis]++;
    }
    CtcGrid box_grid = ctc_grid_crop(grid, box);
    Graph graph = allocate_graph(&box_grid, region->len);
    uint64_t deepest = 0; /* the depth, and below it the complement of the node, so that the first of equals wins */
#pragma omp parallel for reduction(max : deepest) if (region->len > MIN_PARALLEL_VOXELS)
    for (uint32_t n = 1; n <= region->len; n++) {
        uint32_t voxel = ctc_region_get_voxel(region, n - 1);
        float squared_depth = squared_depths[voxel];
        graph.costs[n] = (CtcNodeCost){1 / (squared_depth * squared_depth), INFINITY};
        graph.node_indices[convert_to_box(&box, grid, voxel)] = n;
        deepest = MAX(deepest, (uint64_t)squared_depths[voxel] << 32 | ~n);
    }
    uint32_t node = ~(uint32_t)deepest;
    *root = (CtcQueueEntry){.node = node, .voxel = convert_to_box(&box, grid, ctc_region_get_voxel(region, node - 1))};
    return graph;
}

/* Pushes the neighbors to which the settled node of `entry`, the node `parent` of the tree, gives a cheaper path. */
static void relax_neighbors(const Graph *graph, CtcNodeQueue *queue, CtcQueueEntry entry, uint32_t parent)
{
    CtcNodeCost *costs = graph->costs;
    const uint32_t *neighborhood = graph->node_indices + entry.voxel;
    /* The comparisons are unpredictable, so they are collected in a bit mask without branches. Node 0 never improves.
     */
    uint32_t improved_mask = 0;
#pragma GCC unroll 26
    for (int k = 0; k < NEIGHBOR_COUNT; k++) {
        CtcNodeCost neighbor = costs[neighborhood[graph->offset[k]]];
        improved_mask |= (uint32_t)(entry.cost + graph->step[k] * neighbor.weight < neighbor.cost) << k;
    }
    for (; improved_mask != 0; improved_mask &= improved_mask - 1) {
        int k = __builtin_ctz(improved_mask);
        uint32_t next = neighborhood[graph->offset[k]];
        costs[next].cost = entry.cost + graph->step[k] * costs[next].weight;
        ctc_node_queue_push(
            queue, (CtcQueueEntry){next, costs[next].cost, entry.voxel + graph->offset[k], PARENT_STRIDE * parent + k});
    }
}

/* Consecutive nodes lie anywhere in the colon. This loads the costs of the next node's neighbors, and the node indices
 * around those that follow it. */
static void prefetch_neighbors(const Graph *graph, const CtcNodeQueue *queue)
{
    const CtcQueueEntry *entry;
    for (uint32_t position = 1; position <= 2 && (entry = ctc_node_queue_peek(queue, position)) != nullptr; position++)
#pragma GCC unroll 9
        for (int k = 1; k < NEIGHBOR_COUNT; k += 3)
            __builtin_prefetch(graph->node_indices + entry->voxel + graph->offset[k]);
    entry = ctc_node_queue_peek(queue, 0);
    if (entry == nullptr)
        return;
#pragma GCC unroll 26
    for (int k = 0; k < NEIGHBOR_COUNT; k++)
        __builtin_prefetch(graph->costs + (graph->node_indices + entry->voxel)[graph->offset[k]]);
}

/* Appends the nodes to `tree` in the order in which they are settled. Their `voxel` is still a position in the region,
 * and their `squared_depth` is 0. */
static void grow_tree(CtcPathTree *tree, const Graph *graph, CtcQueueEntry root)
{
    g_autoptr(CtcNodeQueue) queue = ctc_node_queue_new(graph->costs);
    graph->costs[root.node].cost = 0;
    ctc_node_queue_push(queue, root);
    for (CtcQueueEntry entry; ctc_node_queue_pop(queue, &entry); tree->node_count++) {
        prefetch_neighbors(graph, queue);
        graph->node_indices[entry.voxel] = 0;
        tree->nodes[tree->node_count] = (CtcPathTreeNode){entry.node - 1, entry.predecessor / PARENT_STRIDE,
                                                          graph->step[entry.predecessor % PARENT_STRIDE], 0};
        relax_neighbors(graph, queue, entry, tree->node_count);
    }
    tree->nodes[0].step = 0;
}

CtcPathTree *ctc_path_tree_new(const CtcRegion *region, const CtcGrid *grid, const uint16_t *squared_depths)
{
    CtcQueueEntry root;
    g_auto(Graph) graph = make_graph(region, grid, squared_depths, &root);
    CtcPathTree *tree = g_new(CtcPathTree, 1);
    *tree = (CtcPathTree){*grid, ctc_allocate_voxels(region->len, sizeof(CtcPathTreeNode)), 0};
    grow_tree(tree, &graph, root);
#pragma omp parallel for if (region->len > MIN_PARALLEL_VOXELS)
    for (uint32_t n = 0; n < tree->node_count; n++) {
        CtcPathTreeNode *node = &tree->nodes[n];
        node->voxel = ctc_region_get_voxel(region, node->voxel);
        node->squared_depth = squared_depths[node->voxel];
    }
    return tree;
}

void ctc_path_tree_free(CtcPathTree *tree)
{
    if (tree == nullptr)
        return;
    g_free(tree->nodes);
    g_free(tree);
}

CtcSphere ctc_path_tree_get_sphere(const CtcPathTree *tree, uint32_t index)
{
    const CtcPathTreeNode *node = &tree->nodes[index];
    return (CtcSphere){ctc_grid_get_point_at_index(&tree->grid, node->voxel),
                       (sqrtf(node->squared_depth) - WALL_OFFSET_VOXELS) * tree->grid.spacing_mm.x};
}

CtcRegion *ctc_path_tree_copy_voxels(const CtcPathTree *tree)
{
    CtcRegion *region = g_array_set_size(ctc_region_new(), tree->node_count);
    for (uint32_t n = 0; n < tree->node_count; n++)
        g_array_index(region, uint32_t, n) = tree->nodes[n].voxel;
    return region;
}
