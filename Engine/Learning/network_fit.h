/* Fits a graph network by AdamW on random crops of labeled graphs. */
#pragma once

#include "Engine/Learning/graph_network.h"

G_BEGIN_DECLS

typedef struct {
    CtcGraph *graph; /* with at least one node */
    CtcNetworkInput *inputs;
    void *labels; /* for the CtcLossFunction */
} CtcLabeledGraph;

/** Returns the loss of the @outputs at node @node of a graph with @labels, and writes its gradient to the zeroed
 * @gradient. */
typedef float CtcLossFunction(const void *labels, guint node, const CtcChannels *outputs, CtcChannels *gradient);

typedef struct {
    CtcLossFunction *compute_loss;
    int step_count;
    guint crop_node_count;
    float learning_rate; /* the peak */
    float input_jitter;  /* each crop's inputs are shifted by up to this much, each by a constant of its own */
    guint32 seed;
} CtcNetworkFitOptions;

/** Sets the weights of @network to small random values that depend on @seed. */
void ctc_graph_network_init(CtcGraphNetwork *network, guint32 seed);

/**
 * Continues to fit @network to the @graph_count @graphs. Returns the mean loss per node of the last steps. The result
 * does not depend on the thread count.
 */
float ctc_fit_graph_network(CtcGraphNetwork *network, const CtcLabeledGraph *graphs, int graph_count,
                            const CtcNetworkFitOptions *options);

G_END_DECLS
