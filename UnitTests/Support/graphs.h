// Graphs of known structure.
#pragma once

#include <memory>

#include "Engine/Image/graph.h"

using Graph = std::unique_ptr<CtcGraph, decltype(&ctc_graph_free)>;

// Returns a square lattice of `side` by `side` nodes in row-major order, each joined to its 8 neighbors.
inline Graph make_lattice_graph(int side)
{
    Graph graph(ctc_graph_new(side * side, 8UL * side * side), ctc_graph_free);
    guint count = 0;
    for (int node = 0; node < side * side; node++) {
        for (int y = MAX(node / side - 1, 0); y <= MIN(node / side + 1, side - 1); y++)
            for (int x = MAX(node % side - 1, 0); x <= MIN(node % side + 1, side - 1); x++)
                if (y * side + x != node)
                    graph->neighbors[count++] = y * side + x;
        graph->offsets[node + 1] = count;
    }
    return graph;
}
