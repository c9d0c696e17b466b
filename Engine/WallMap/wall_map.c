#include "Engine/WallMap/wall_map.h"

#include "Engine/WallMap/wall_inputs.h"

constexpr float CELL_MM = 4;
/* The squared distance that is added for a node whose normal is perpendicular to the requested one. */
constexpr float NORMAL_COST_MM2 = 4;

static void index_nodes(CtcWallMap *map, const CtcGrid *grid)
{
    map->cell_grid = ctc_grid_change_spacing(grid, ctc_make_vec3(CELL_MM, CELL_MM, CELL_MM));
    size_t cell_count = ctc_grid_get_voxel_count(&map->cell_grid);
    map->first_nodes = g_new(int, cell_count);
    map->next_nodes = g_new(int, map->mesh->graph->count);
    for (size_t cell = 0; cell < cell_count; cell++)
        map->first_nodes[cell] = CTC_NO_NODE;
    for (int node = 0; node < (int)map->mesh->graph->count; node++) {
        size_t cell = ctc_grid_find_nearest_index(&map->cell_grid, map->mesh->nodes[node].point_mm);
        map->next_nodes[node] = map->first_nodes[cell];
        map->first_nodes[cell] = node;
    }
}

CtcWallMap *ctc_wall_map_new(const CtcPyramid *pyramid, const CtcGraphNetwork *network)
{
    CtcWallMap *map = g_new0(CtcWallMap, 1);
    map->mesh = ctc_wall_mesh_new(pyramid);
    g_autofree CtcNetworkInput *inputs = ctc_wall_mesh_compute_inputs(map->mesh, pyramid);
    g_autofree CtcChannels *outputs = ctc_graph_network_predict(network, map->mesh->graph, inputs);
    map->estimates = g_new(CtcWallEstimate, map->mesh->graph->count);
    /* The limit holds for the network of any model file, so that no later step meets a value that is not finite. */
    constexpr float max_magnitude = 50;
    for (guint node = 0; node < map->mesh->graph->count; node++)
        for (int i = 0; i < CTC_WALL_OUTPUT_COUNT; i++)
            map->estimates[node].values[i] = fminf(fmaxf(outputs[node].values[i], -max_magnitude), max_magnitude);
    index_nodes(map, &pyramid->lumen->cleansed->grid);
    return map;
}

void ctc_wall_map_free(CtcWallMap *map)
{
    ctc_wall_mesh_free(map->mesh);
    g_free(map->estimates);
    g_free(map->first_nodes);
    g_free(map->next_nodes);
    g_free(map);
}

int ctc_wall_map_find_node(const CtcWallMap *map, CtcVec3 point_mm, CtcVec3 outward)
{
    CtcCell cells = ctc_grid_get_cell(&map->cell_grid, ctc_grid_locate_point(&map->cell_grid, point_mm));
    int nearest = CTC_NO_NODE;
    float min_cost = INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        size_t cell =
            cells.first_index + (corner & 1) * cells.dx + (corner >> 1 & 1) * cells.dy + (corner >> 2) * cells.dz;
        for (int i = map->first_nodes[cell]; i != CTC_NO_NODE; i = map->next_nodes[i]) {
            const CtcWallNode *node = &map->mesh->nodes[i];
            CtcVec3 offset = ctc_vec3_subtract(node->point_mm, point_mm);
            float cost = ctc_vec3_dot(offset, offset) + NORMAL_COST_MM2 * (1 - ctc_vec3_dot(node->outward, outward));
            nearest = cost < min_cost ? i : nearest;
            min_cost = ctc_min(min_cost, cost);
        }
    }
    return nearest;
}

float ctc_wall_map_find_max_log_odds(const CtcWallMap *map, CtcVec3 point_mm, float radius_mm)
{
    CtcBox box = ctc_grid_get_box_around(&map->cell_grid, point_mm, radius_mm + CELL_MM);
    float max_log_odds = -INFINITY;
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++)
            for (int x = box.low[0]; x < box.high[0]; x++)
                for (int i = map->first_nodes[ctc_grid_get_index(&map->cell_grid, x, y, z)]; i != CTC_NO_NODE;
                     i = map->next_nodes[i])
                    if (ctc_vec3_get_distance(map->mesh->nodes[i].point_mm, point_mm) <= radius_mm)
                        max_log_odds = ctc_max(max_log_odds, map->estimates[i].values[CTC_WALL_OUTPUT_LESION]);
    return max_log_odds;
}
