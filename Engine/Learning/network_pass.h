/* One forward pass of a graph network, with what backpropagation needs of it. */
#pragma once

#include "Engine/Learning/graph_network.h"

G_BEGIN_DECLS

/* Nodes are processed in chunks that fit the first-level cache. */
constexpr guint CTC_NETWORK_CHUNK_NODES = 64;

/* The two inputs of one layer, each with an element per node. */
typedef struct {
    CtcChannels *halves[2];
} CtcLayerInputs;

typedef struct {
    const CtcGraph *graph;
    /* All but the coarsest level: the next level's graph, each node's aggregate in it, and 1 over each aggregate's
     * size. */
    CtcGraph *coarse_graph;
    guint *parents;
    float *member_weights;
    CtcLayerInputs layers[CTC_NETWORK_LAYERS_PER_LEVEL];
} CtcPassLevel;

typedef struct {
    const CtcGraphNetwork *network;
    bool is_training; /* the CtcLayerInputs are set only in training */
    CtcPassLevel levels[CTC_NETWORK_LEVEL_COUNT];
    CtcLayerInputs input, output;
    CtcChannels *outputs;
    CtcChannels *rectified; /* a buffer that all layers share; nullptr in training, which retains each layer's */
} CtcNetworkPass;

/** Runs @network on the @inputs at the nodes of @graph. The result borrows @network and @graph. */
[[nodiscard]] CtcNetworkPass *ctc_network_pass_new(const CtcGraphNetwork *network, const CtcGraph *graph,
                                                   const CtcNetworkInput *inputs, bool is_training);
void ctc_network_pass_free(CtcNetworkPass *pass);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcNetworkPass, ctc_network_pass_free)

/** Returns a new array with the sum of @channels over each aggregate of @level, or their mean if @is_mean. */
[[nodiscard]] CtcChannels *ctc_pass_level_pool(const CtcPassLevel *level, const CtcChannels *channels, bool is_mean);

/** Adds the change from @before to @after, per aggregate of @level, to its members' @channels; in equal parts if
 * @is_divided. */
void ctc_pass_level_add_change(const CtcPassLevel *level, CtcChannels *channels, const CtcChannels *before,
                               const CtcChannels *after, bool is_divided);

/**
 * Adds the gradient of a loss with respect to the network's weights to @gradient. @pass must be a training pass.
 * @output_gradient is the gradient with respect to its outputs, and is overwritten.
 */
void ctc_network_pass_backpropagate(const CtcNetworkPass *pass, CtcChannels *output_gradient,
                                    CtcGraphNetwork *gradient);

G_END_DECLS
