#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "Engine/Centerline/node_queue.h"

namespace
{

TEST(NodeQueue, ReturnsEachNodeOnceInTheOrderOfItsLowestCost)
{
    constexpr int node_count = 20000;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    std::vector<CtcNodeCost> costs(node_count, {0, INFINITY});
    g_autoptr(CtcNodeQueue) queue = ctc_node_queue_new(costs.data());
    std::set<std::pair<float, uint32_t>> expected;
    auto lower_cost = [&](uint32_t node, float cost) {
        if (cost >= costs[node].cost)
            return;
        expected.erase({costs[node].cost, node});
        expected.insert({costs[node].cost = cost, node});
        ctc_node_queue_push(queue, {node, cost, 0, 0});
    };
    lower_cost(0, 0);
    int settled_count = 0;
    for (CtcQueueEntry entry; ctc_node_queue_pop(queue, &entry); settled_count++) {
        ASSERT_FALSE(expected.empty());
        ASSERT_EQ(std::pair(entry.cost, entry.node), expected.extract(expected.begin()).value());
        // The smallest steps vanish in the sum, and the largest skip many buckets.
        for (int i = 0; i < 8; i++) {
            uint32_t node = g_rand_int_range(random, 0, node_count);
            lower_cost(node, entry.cost + std::ldexp(1.0f, g_rand_int_range(random, -30, 200) / 2 - 20));
        }
    }
    EXPECT_TRUE(expected.empty());
    EXPECT_GT(settled_count, node_count / 2);
}

} // namespace
