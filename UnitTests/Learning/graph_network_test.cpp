#include <gtest/gtest.h>
#include <omp.h>

#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "Engine/Learning/logistic_regression.h"
#include "Engine/Learning/network_fit.h"
#include "Engine/Learning/network_pass.h"
#include "UnitTests/Support/graphs.h"

namespace
{

constexpr int SIDE = 18;
constexpr size_t NODE_COUNT = SIDE * SIDE;

std::unique_ptr<CtcGraphNetwork> create_network()
{
    auto network = std::make_unique<CtcGraphNetwork>();
    ctc_graph_network_init(network.get(), 1);
    return network;
}

double sum_first_outputs(const CtcGraphNetwork &network, const CtcGraph *graph,
                         const std::vector<CtcNetworkInput> &inputs)
{
    g_autofree CtcChannels *outputs = ctc_graph_network_predict(&network, graph, inputs.data());
    double sum = 0;
    for (guint i = 0; i < graph->count; i++)
        sum += outputs[i].values[0];
    return sum;
}

TEST(GraphNetwork, BackpropagationEqualsCentralDifferencesInEveryLayer)
{
    Graph graph = make_lattice_graph(SIDE);
    std::mt19937 random(1);
    std::vector<CtcNetworkInput> inputs(NODE_COUNT);
    for (CtcNetworkInput &input : inputs)
        for (int8_t &value : input.values)
            value = static_cast<int8_t>(static_cast<int>(random() % 129) - 64);
    auto network = create_network(), gradient = std::make_unique<CtcGraphNetwork>();
    g_autoptr(CtcNetworkPass) pass = ctc_network_pass_new(network.get(), graph.get(), inputs.data(), true);
    std::vector<CtcChannels> output_gradient(NODE_COUNT, CtcChannels{{1}});
    ctc_network_pass_backpropagate(pass, output_gradient.data(), gradient.get());

    // Along the gradient of one layer, the directional derivative is that gradient's norm.
    constexpr size_t LAYER_SIZE = sizeof(CtcNetworkLayer) / sizeof(float);
    constexpr double STEP = 0.002;
    for (size_t first = 0; first < sizeof(CtcGraphNetwork) / sizeof(float); first += LAYER_SIZE) {
        const float *direction = reinterpret_cast<float *>(gradient.get()) + first;
        double norm = std::sqrt(std::inner_product(direction, direction + LAYER_SIZE, direction, 0.0)), difference = 0;
        ASSERT_GT(norm, 0);
        for (int sign : {1, -1}) {
            auto shifted = std::make_unique<CtcGraphNetwork>(*network);
            for (size_t i = 0; i < LAYER_SIZE; i++)
                reinterpret_cast<float *>(shifted.get())[first + i] +=
                    static_cast<float>(sign * STEP * direction[i] / norm);
            difference += sign * sum_first_outputs(*shifted, graph.get(), inputs);
        }
        EXPECT_NEAR(difference / (2 * STEP), norm, 0.03 * norm) << "layer " << first / LAYER_SIZE;
    }
}

// The label of a node is whether it lies in a square of which only the outline is an input.
class OutlineTask : public testing::Test
{
  protected:
    void SetUp() override
    {
        for (int node = 0; node < SIDE * SIDE; node++) {
            int radius = std::max(std::abs(node % SIDE - 7), std::abs(node / SIDE - 9));
            inputs[node].values[0] = radius == 4 ? 64 : 0;
            labels[node] = radius <= 4;
        }
    }

    static float compute_loss(const void *labels, guint node, const CtcChannels *outputs, CtcChannels *gradient)
    {
        gradient->values[0] =
            ctc_compute_sigmoid(outputs->values[0]) - static_cast<float>(static_cast<const char *>(labels)[node]);
        return std::abs(gradient->values[0]);
    }

    std::unique_ptr<CtcGraphNetwork> fit_network(int step_count, int thread_count)
    {
        int previous_thread_count = omp_get_max_threads();
        omp_set_num_threads(thread_count);
        auto network = create_network();
        const CtcLabeledGraph labeled = {graph.get(), inputs.data(), labels.data()};
        const CtcNetworkFitOptions options = {compute_loss, step_count, NODE_COUNT, 0.004f, 0, 1};
        ctc_fit_graph_network(network.get(), &labeled, 1, &options);
        omp_set_num_threads(previous_thread_count);
        return network;
    }

    Graph graph = make_lattice_graph(SIDE);
    std::vector<CtcNetworkInput> inputs = std::vector<CtcNetworkInput>(NODE_COUNT);
    std::vector<char> labels = std::vector<char>(NODE_COUNT);
};

TEST_F(OutlineTask, TheNetworkLearnsToFillTheOutline)
{
    g_autofree CtcChannels *outputs = ctc_graph_network_predict(fit_network(150, 2).get(), graph.get(), inputs.data());
    for (size_t node = 0; node < NODE_COUNT; node++)
        EXPECT_EQ(outputs[node].values[0] > 0, labels[node] != 0) << node;
}

TEST_F(OutlineTask, TheWeightsDoNotDependOnTheThreadCount)
{
    using Bytes = std::array<char, sizeof(CtcGraphNetwork)>;
    EXPECT_TRUE(std::bit_cast<Bytes>(*fit_network(5, 1)) == std::bit_cast<Bytes>(*fit_network(5, 3)));
}

} // namespace
