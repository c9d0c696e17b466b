#include "Engine/Learning/network_pass.h"

#include "Engine/Base/vec3.h"
#include "Engine/Image/kernel.h"

CTC_VECTORIZED static void rectify_channels(CtcChannels *restrict out, const CtcChannels *restrict in, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < CTC_CHANNEL_COUNT; c++)
            out[i].values[c] = ctc_max(in[i].values[c], 0);
}

CTC_VECTORIZED static void convert_inputs(CtcChannels *restrict out, const CtcNetworkInput *restrict inputs, int half,
                                          size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < CTC_CHANNEL_COUNT; c++)
            out[i].values[c] = inputs[i].values[half * CTC_CHANNEL_COUNT + c] * (1 / CTC_NETWORK_INPUT_SCALE);
}

CTC_VECTORIZED static void add_layer_outputs(CtcChannels *sums, const CtcNetworkLayer *layer, CtcLayerInputs inputs,
                                             size_t count)
{
    for (size_t i = 0; i < count; i++)
        ctc_channels_add_scaled(&sums[i], &layer->bias, 1);
    for (int half = 0; half < 2; half++)
        ctc_channels_multiply_add(sums, count, (CtcMatrixView){inputs.halves[half]->values, CTC_CHANNEL_COUNT, 1},
                                  layer->weights[half], CTC_CHANNEL_COUNT);
}

static CtcChannels *run_input_layer(CtcNetworkPass *pass, const CtcNetworkInput *inputs, guint node_count)
{
    CtcChannels *state = ctc_allocate_voxels(node_count, sizeof(CtcChannels));
    for (int half = 0; half < 2 && pass->is_training; half++)
        pass->input.halves[half] = g_new(CtcChannels, node_count);
#pragma omp parallel for schedule(dynamic, 16) if (!pass->is_training)
    for (guint first = 0; first < node_count; first += CTC_NETWORK_CHUNK_NODES) {
        size_t count = MIN(CTC_NETWORK_CHUNK_NODES, node_count - first);
        CtcChannels buffers[2][CTC_NETWORK_CHUNK_NODES];
        CtcLayerInputs chunk;
        for (int half = 0; half < 2; half++) {
            chunk.halves[half] = pass->is_training ? pass->input.halves[half] + first : buffers[half];
            convert_inputs(chunk.halves[half], inputs + first, half, count);
        }
        add_layer_outputs(state + first, &pass->network->input, chunk, count);
    }
    return state;
}

/* Adds @layer of the rectified @state and of its neighbors' mean to @sums, which may be @state. Stores those inputs in
 * @retained if it is not nullptr. */
static void run_graph_layer(const CtcNetworkPass *pass, CtcChannels *sums, const CtcNetworkLayer *layer,
                            const CtcGraph *graph, const CtcChannels *state, CtcLayerInputs *retained)
{
    CtcChannels *rectified = retained != nullptr ? g_new(CtcChannels, graph->count) : pass->rectified;
    CtcChannels *means = retained != nullptr ? g_new(CtcChannels, graph->count) : nullptr;
#pragma omp parallel if (retained == nullptr)
    {
#pragma omp for
        for (guint first = 0; first < graph->count; first += CTC_NETWORK_CHUNK_NODES)
            rectify_channels(rectified + first, state + first, MIN(CTC_NETWORK_CHUNK_NODES, graph->count - first));
#pragma omp for schedule(dynamic, 16)
        for (guint first = 0; first < graph->count; first += CTC_NETWORK_CHUNK_NODES) {
            size_t count = MIN(CTC_NETWORK_CHUNK_NODES, graph->count - first);
            CtcChannels buffer[CTC_NETWORK_CHUNK_NODES];
            CtcLayerInputs chunk = {{rectified + first, means != nullptr ? means + first : buffer}};
            ctc_channels_average_neighbors(chunk.halves[1], rectified, graph, first, count);
            add_layer_outputs(sums + first, layer, chunk, count);
        }
    }
    if (retained != nullptr)
        *retained = (CtcLayerInputs){{rectified, means}};
}

static void coarsen_level(CtcPassLevel *level)
{
    level->parents = g_new(guint, level->graph->count);
    level->coarse_graph = ctc_graph_coarsen(level->graph, level->parents);
    level->member_weights = g_new0(float, level->coarse_graph->count);
    for (guint i = 0; i < level->graph->count; i++)
        level->member_weights[level->parents[i]]++;
    for (guint i = 0; i < level->coarse_graph->count; i++)
        level->member_weights[i] = 1 / level->member_weights[i];
}

CTC_VECTORIZED CtcChannels *ctc_pass_level_pool(const CtcPassLevel *level, const CtcChannels *channels, bool is_mean)
{
    CtcChannels *pooled = g_new0(CtcChannels, level->coarse_graph->count);
    for (guint i = 0; i < level->graph->count; i++)
        ctc_channels_add_scaled(&pooled[level->parents[i]], &channels[i],
                                is_mean ? level->member_weights[level->parents[i]] : 1);
    return pooled;
}

CTC_VECTORIZED void ctc_pass_level_add_change(const CtcPassLevel *level, CtcChannels *channels,
                                              const CtcChannels *before, const CtcChannels *after, bool is_divided)
{
    for (guint i = 0; i < level->graph->count; i++) {
        guint parent = level->parents[i];
        CtcChannels change = after[parent];
        ctc_channels_add_scaled(&change, &before[parent], -1);
        ctc_channels_add_scaled(&channels[i], &change, is_divided ? level->member_weights[parent] : 1);
    }
}

static void run_level(CtcNetworkPass *pass, int depth, const CtcGraph *graph, CtcChannels *state)
{
    CtcPassLevel *level = &pass->levels[depth];
    level->graph = graph;
    for (int i = 0; i < CTC_NETWORK_LAYERS_PER_LEVEL; i++) {
        if (i == CTC_NETWORK_LAYERS_PER_LEVEL / 2 && depth + 1 < CTC_NETWORK_LEVEL_COUNT) {
            coarsen_level(level);
            g_autofree CtcChannels *before = ctc_pass_level_pool(level, state, true);
            g_autofree CtcChannels *after = g_memdup2(before, level->coarse_graph->count * sizeof(CtcChannels));
            run_level(pass, depth + 1, level->coarse_graph, after);
            ctc_pass_level_add_change(level, state, before, after, false);
        }
        run_graph_layer(pass, state, &pass->network->hidden[depth][i], graph, state,
                        pass->is_training ? &level->layers[i] : nullptr);
    }
}

CtcNetworkPass *ctc_network_pass_new(const CtcGraphNetwork *network, const CtcGraph *graph,
                                     const CtcNetworkInput *inputs, bool is_training)
{
    CtcNetworkPass *pass = g_new(CtcNetworkPass, 1);
    *pass = (CtcNetworkPass){.network = network, .is_training = is_training};
    if (!is_training)
        pass->rectified = ctc_allocate_voxels(graph->count, sizeof(CtcChannels));
    g_autofree CtcChannels *state = run_input_layer(pass, inputs, graph->count);
    run_level(pass, 0, graph, state);
    pass->outputs = ctc_allocate_voxels(graph->count, sizeof(CtcChannels));
    run_graph_layer(pass, pass->outputs, &network->output, graph, state, is_training ? &pass->output : nullptr);
    return pass;
}

static void layer_inputs_clear(CtcLayerInputs *inputs)
{
    g_free(inputs->halves[0]);
    g_free(inputs->halves[1]);
}

void ctc_network_pass_free(CtcNetworkPass *pass)
{
    for (CtcPassLevel *level = pass->levels; level < pass->levels + CTC_NETWORK_LEVEL_COUNT; level++) {
        g_clear_pointer(&level->coarse_graph, ctc_graph_free);
        g_free(level->parents);
        g_free(level->member_weights);
        for (int i = 0; i < CTC_NETWORK_LAYERS_PER_LEVEL; i++)
            layer_inputs_clear(&level->layers[i]);
    }
    layer_inputs_clear(&pass->input);
    layer_inputs_clear(&pass->output);
    g_free(pass->rectified);
    g_free(pass->outputs);
    g_free(pass);
}

CtcChannels *ctc_graph_network_predict(const CtcGraphNetwork *network, const CtcGraph *graph,
                                       const CtcNetworkInput *inputs)
{
    g_autoptr(CtcNetworkPass) pass = ctc_network_pass_new(network, graph, inputs, false);
    return g_steal_pointer(&pass->outputs);
}
