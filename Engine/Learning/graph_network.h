/* A residual U-Net on a graph. Each layer mixes a node's channels with the mean of its neighbors'. The layers run on
 * ever coarser aggregates of the nodes and back, so that each output depends on fine detail and on a wide context. */
#pragma once

#include "Engine/Learning/channels.h"

#include <stdint.h>

G_BEGIN_DECLS

constexpr int CTC_NETWORK_LEVEL_COUNT = 5;
/* Half of a level's layers run before the coarser levels, and half after them. */
constexpr int CTC_NETWORK_LAYERS_PER_LEVEL = 4;
constexpr int CTC_NETWORK_INPUT_COUNT = 2 * CTC_CHANNEL_COUNT;
/* An input of 1 is stored as this value. */
constexpr float CTC_NETWORK_INPUT_SCALE = 32;

typedef struct {
    int8_t values[CTC_NETWORK_INPUT_COUNT];
} CtcNetworkInput;

/* An affine map from two vectors of channels to one. */
typedef struct {
    CtcChannels weights[2][CTC_CHANNEL_COUNT];
    CtcChannels bias;
} CtcNetworkLayer;

/* Model files store this struct's bytes, so it holds only floats. */
typedef struct {
    CtcNetworkLayer input, hidden[CTC_NETWORK_LEVEL_COUNT][CTC_NETWORK_LAYERS_PER_LEVEL], output;
} CtcGraphNetwork;

/** Returns a new array with the outputs of @network at each node of @graph, for @inputs. Free it with g_free(). */
[[nodiscard]] CtcChannels *ctc_graph_network_predict(const CtcGraphNetwork *network, const CtcGraph *graph,
                                                     const CtcNetworkInput *inputs);

G_END_DECLS
