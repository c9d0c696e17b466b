#include "Engine/Learning/network_fit.h"

#include "Engine/Base/vec3.h"
#include "Engine/Image/kernel.h"
#include "Engine/Learning/network_pass.h"

constexpr int WEIGHT_COUNT = sizeof(CtcGraphNetwork) / sizeof(float);
constexpr int CROPS_PER_STEP = 2;
constexpr float WARMUP_FRACTION = 0.03f;
constexpr float FIRST_MOMENT_DECAY = 0.9f;
constexpr float SECOND_MOMENT_DECAY = 0.99f;
constexpr float WEIGHT_DECAY = 0.05f;
/* Weights below this are set to 0 before they decay to subnormal numbers, which are slow to multiply. */
constexpr float MIN_MAGNITUDE = 1e-15f;
/* The reported loss is the mean over this last fraction of the steps. */
constexpr float REPORTED_FRACTION = 0.1f;

static void init_layer(CtcNetworkLayer *layer, GRand *rand, float limit)
{
    *layer = (CtcNetworkLayer){};
    for (int row = 0; row < 2 * CTC_CHANNEL_COUNT; row++)
        for (int c = 0; c < CTC_CHANNEL_COUNT; c++)
            layer->weights[row % 2][row / 2].values[c] = (float)g_rand_double_range(rand, -limit, limit);
}

/* The residual layers start small, so that the state's variance stays near that of the inputs. */
void ctc_graph_network_init(CtcGraphNetwork *network, guint32 seed)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    init_layer(&network->input, rand, 0.25f);
    for (int depth = 0; depth < CTC_NETWORK_LEVEL_COUNT; depth++)
        for (int i = 0; i < CTC_NETWORK_LAYERS_PER_LEVEL; i++)
            init_layer(&network->hidden[depth][i], rand, 0.06f);
    init_layer(&network->output, rand, 0.02f);
}

CTC_VECTORIZED static void copy_shifted_inputs(CtcNetworkInput *restrict out, const CtcNetworkInput *restrict inputs,
                                               const guint *indices, guint count, const int16_t *restrict shifts)
{
    for (guint i = 0; i < count; i++)
        for (int c = 0; c < CTC_NETWORK_INPUT_COUNT; c++)
            out[i].values[c] = (int8_t)CLAMP(inputs[indices[i]].values[c] + shifts[c], INT8_MIN, INT8_MAX);
}

/* Selects one of @graphs with a probability in proportion to its node count. */
static const CtcLabeledGraph *select_graph(const CtcLabeledGraph *graphs, int graph_count, GRand *rand)
{
    double node_count = 0;
    for (int i = 0; i < graph_count; i++)
        node_count += graphs[i].graph->count;
    double remaining = g_rand_double(rand) * node_count;
    int index = 0;
    for (; index + 1 < graph_count && remaining >= graphs[index].graph->count; index++)
        remaining -= graphs[index].graph->count;
    return &graphs[index];
}

/* Sets @gradient for the crop of @graphs that @seed selects, and returns its mean loss. */
static float compute_crop_gradient(const CtcGraphNetwork *network, const CtcLabeledGraph *graphs, int graph_count,
                                   const CtcNetworkFitOptions *options, guint32 seed, CtcGraphNetwork *gradient)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    const CtcLabeledGraph *labeled = select_graph(graphs, graph_count, rand);
    g_autofree guint *indices = g_new(guint, options->crop_node_count);
    g_autoptr(CtcGraph) crop = ctc_graph_crop(labeled->graph, g_rand_int_range(rand, 0, (gint32)labeled->graph->count),
                                              options->crop_node_count, indices);
    int16_t shifts[CTC_NETWORK_INPUT_COUNT];
    for (int c = 0; c < CTC_NETWORK_INPUT_COUNT; c++)
        shifts[c] = (int16_t)lrint(g_rand_double_range(rand, -1, 1) * options->input_jitter * CTC_NETWORK_INPUT_SCALE);
    g_autofree CtcNetworkInput *inputs = g_new(CtcNetworkInput, crop->count);
    copy_shifted_inputs(inputs, labeled->inputs, indices, crop->count, shifts);

    g_autoptr(CtcNetworkPass) pass = ctc_network_pass_new(network, crop, inputs, true);
    g_autofree CtcChannels *output_gradient = g_new0(CtcChannels, crop->count);
    float loss = 0;
    for (guint i = 0; i < crop->count; i++)
        loss += options->compute_loss(labeled->labels, indices[i], &pass->outputs[i], &output_gradient[i]);
    memset(gradient, 0, sizeof *gradient);
    ctc_network_pass_backpropagate(pass, output_gradient, gradient);
    return loss / (float)crop->count;
}

typedef struct {
    float gradients[CROPS_PER_STEP][WEIGHT_COUNT];
    float first_moments[WEIGHT_COUNT], second_moments[WEIGHT_COUNT];
} Optimizer;

static inline float flush_to_zero(float value)
{
    return fabsf(value) < MIN_MAGNITUDE ? 0 : value;
}

/* The warmup takes the place of Adam's bias correction. */
CTC_VECTORIZED static void update_weights(float *restrict weights, Optimizer *restrict optimizer, float learning_rate)
{
    for (int i = 0; i < WEIGHT_COUNT; i++) {
        float gradient = 0;
        for (int crop = 0; crop < CROPS_PER_STEP; crop++)
            gradient += optimizer->gradients[crop][i];
        float first = optimizer->first_moments[i] =
            flush_to_zero(ctc_interpolate_linear(gradient, optimizer->first_moments[i], FIRST_MOMENT_DECAY));
        float second = optimizer->second_moments[i] = flush_to_zero(
            ctc_interpolate_linear(gradient * gradient, optimizer->second_moments[i], SECOND_MOMENT_DECAY));
        weights[i] =
            flush_to_zero(weights[i] - learning_rate * (first / (sqrtf(second) + 1e-4f) + WEIGHT_DECAY * weights[i]));
    }
}

float ctc_fit_graph_network(CtcGraphNetwork *network, const CtcLabeledGraph *graphs, int graph_count,
                            const CtcNetworkFitOptions *options)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(options->seed);
    g_autofree Optimizer *optimizer = g_new0(Optimizer, 1);
    double loss_sum = 0;
    int loss_count = 0;
    for (int step = 0; step < options->step_count; step++) {
        guint32 seeds[CROPS_PER_STEP];
        float losses[CROPS_PER_STEP];
        for (int crop = 0; crop < CROPS_PER_STEP; crop++)
            seeds[crop] = g_rand_int(rand);
#pragma omp parallel for
        for (int crop = 0; crop < CROPS_PER_STEP; crop++)
            losses[crop] = compute_crop_gradient(network, graphs, graph_count, options, seeds[crop],
                                                 (CtcGraphNetwork *)optimizer->gradients[crop]);
        float progress = (step + 0.5f) / options->step_count;
        update_weights((float *)network, optimizer,
                       options->learning_rate * ctc_min(progress / WARMUP_FRACTION, 1 - progress));
        for (int crop = 0; crop < CROPS_PER_STEP && progress > 1 - REPORTED_FRACTION; crop++, loss_count++)
            loss_sum += losses[crop];
    }
    return (float)(loss_sum / MAX(loss_count, 1));
}
