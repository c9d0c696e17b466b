/* The gradient of a loss with respect to a graph network's weights: each step of network_pass.c, in reverse. */
#include "Engine/Image/kernel.h"
#include "Engine/Learning/network_pass.h"

CTC_VECTORIZED static void add_weight_gradient(CtcNetworkLayer *gradient, CtcLayerInputs inputs,
                                               const CtcChannels *output_gradient, guint node_count)
{
    for (guint first = 0; first < node_count; first += CTC_NETWORK_CHUNK_NODES)
        for (int half = 0; half < 2; half++)
            ctc_channels_multiply_add(gradient->weights[half], CTC_CHANNEL_COUNT,
                                      (CtcMatrixView){inputs.halves[half][first].values, 1, CTC_CHANNEL_COUNT},
                                      output_gradient + first, MIN(CTC_NETWORK_CHUNK_NODES, node_count - first));
    for (guint i = 0; i < node_count; i++)
        ctc_channels_add_scaled(&gradient->bias, &output_gradient[i], 1);
}

static CtcNetworkLayer transpose_weights(const CtcNetworkLayer *layer)
{
    CtcNetworkLayer transposed = {};
    for (int half = 0; half < 2; half++)
        for (int row = 0; row < CTC_CHANNEL_COUNT; row++)
            for (int column = 0; column < CTC_CHANNEL_COUNT; column++)
                transposed.weights[half][row].values[column] = layer->weights[half][column].values[row];
    return transposed;
}

/* Turns @state_gradient from the gradient after @layer into that before it. Unless @is_residual, the state reached the
 * loss only through the layer. */
CTC_VECTORIZED static void backpropagate_layer(const CtcNetworkLayer *layer, const CtcGraph *graph,
                                               CtcLayerInputs inputs, bool is_residual, CtcChannels *state_gradient,
                                               CtcNetworkLayer *gradient)
{
    add_weight_gradient(gradient, inputs, state_gradient, graph->count);
    CtcNetworkLayer transposed = transpose_weights(layer);
    /* The adjoint of the mean over neighbors divides by the degree first, and then sums over the neighbors. */
    g_autofree CtcChannels *per_neighbor = g_new(CtcChannels, graph->count);
    for (guint i = 0; i < graph->count; i++) {
        per_neighbor[i] = (CtcChannels){};
        ctc_channels_add_scaled(&per_neighbor[i], &state_gradient[i],
                                1.0f / (float)MAX(graph->offsets[i + 1] - graph->offsets[i], 1));
    }
    for (guint first = 0; first < graph->count; first += CTC_NETWORK_CHUNK_NODES) {
        guint count = MIN(CTC_NETWORK_CHUNK_NODES, graph->count - first);
        CtcChannels means[CTC_NETWORK_CHUNK_NODES], from_neighbors[CTC_NETWORK_CHUNK_NODES] = {},
                                                    from_self[CTC_NETWORK_CHUNK_NODES] = {};
        ctc_channels_average_neighbors(means, per_neighbor, graph, first, count);
        ctc_channels_multiply_add(from_neighbors, count, (CtcMatrixView){means->values, CTC_CHANNEL_COUNT, 1},
                                  transposed.weights[1], CTC_CHANNEL_COUNT);
        ctc_channels_multiply_add(from_self, count, (CtcMatrixView){state_gradient[first].values, CTC_CHANNEL_COUNT, 1},
                                  transposed.weights[0], CTC_CHANNEL_COUNT);
        for (guint i = 0, node = first; i < count; i++, node++) {
            float degree = (float)(graph->offsets[node + 1] - graph->offsets[node]),
                  *values = state_gradient[node].values;
            const float *rectified = inputs.halves[0][node].values;
#pragma omp simd
            for (int c = 0; c < CTC_CHANNEL_COUNT; c++)
                values[c] = (float)is_residual * values[c] +
                            (rectified[c] > 0 ? from_self[i].values[c] + degree * from_neighbors[i].values[c] : 0);
        }
    }
}

static void backpropagate_level(const CtcNetworkPass *pass, int depth, CtcChannels *state_gradient,
                                CtcGraphNetwork *gradient)
{
    const CtcPassLevel *level = &pass->levels[depth];
    for (int i = CTC_NETWORK_LAYERS_PER_LEVEL - 1; i >= 0; i--) {
        backpropagate_layer(&pass->network->hidden[depth][i], level->graph, level->layers[i], true, state_gradient,
                            &gradient->hidden[depth][i]);
        if (i == CTC_NETWORK_LAYERS_PER_LEVEL / 2 && level->coarse_graph != nullptr) {
            g_autofree CtcChannels *before = ctc_pass_level_pool(level, state_gradient, false);
            g_autofree CtcChannels *after = g_memdup2(before, level->coarse_graph->count * sizeof(CtcChannels));
            backpropagate_level(pass, depth + 1, after, gradient);
            ctc_pass_level_add_change(level, state_gradient, before, after, true);
        }
    }
}

void ctc_network_pass_backpropagate(const CtcNetworkPass *pass, CtcChannels *output_gradient, CtcGraphNetwork *gradient)
{
    const CtcGraph *graph = pass->levels[0].graph;
    backpropagate_layer(&pass->network->output, graph, pass->output, false, output_gradient, &gradient->output);
    backpropagate_level(pass, 0, output_gradient, gradient);
    add_weight_gradient(&gradient->input, pass->input, output_gradient, graph->count);
}
