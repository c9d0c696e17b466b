#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "UnitTests/Support/graphs.h"

namespace
{

std::vector<std::vector<guint>> list_neighbors(const CtcGraph &graph)
{
    std::vector<std::vector<guint>> lists;
    for (guint i = 0; i < graph.count; i++)
        std::ranges::sort(
            lists.emplace_back(graph.neighbors + graph.offsets[i], graph.neighbors + graph.offsets[i + 1]));
    return lists;
}

TEST(Graph, CoarseningALatticeGivesTheLatticeOfHalfTheSide)
{
    std::vector<guint> parents(64);
    Graph coarse(ctc_graph_coarsen(make_lattice_graph(8).get(), parents.data()), ctc_graph_free);
    EXPECT_EQ(list_neighbors(*coarse), list_neighbors(*make_lattice_graph(4)));
    for (guint node = 0; node < 64; node++)
        EXPECT_EQ(parents[node], node / 16 * 4 + node % 8 / 2);
}

TEST(Graph, ACropOfNineNodesIsTheBlockAroundItsStart)
{
    std::vector<guint> indices(9);
    Graph crop(ctc_graph_crop(make_lattice_graph(8).get(), 27, 9, indices.data()), ctc_graph_free);
    EXPECT_EQ(indices, (std::vector<guint>{18, 19, 20, 26, 27, 28, 34, 35, 36}));
    EXPECT_EQ(list_neighbors(*crop), list_neighbors(*make_lattice_graph(3)));
}

TEST(Graph, ACropContinuesInOtherComponents)
{
    Graph isolated(ctc_graph_new(4, 0), ctc_graph_free);
    std::vector<guint> indices(3);
    Graph crop(ctc_graph_crop(isolated.get(), 2, 3, indices.data()), ctc_graph_free);
    EXPECT_EQ(indices, (std::vector<guint>{0, 2, 3}));
}

} // namespace
