#include "Engine/Unfolding/laplace_solver.h"

#include <string.h>

#include "Engine/Image/kernel.h"

/* Piecewise constant interpolation overestimates the energy of smooth errors, so their correction is scaled up.
 * A factor under 2 never increases the error, provided that the correction has the length that minimizes it. */
constexpr float OVERCORRECTION = 1.7f;
/* Below this ratio of node counts, two visits to each coarser level would cost more than the finest level. */
constexpr float MIN_W_CYCLE_RATIO = 2.5f;

/* One level of the multigrid hierarchy. */
struct CtcLaplaceSolver {
    const CtcGraphHierarchy *hierarchy;
    float *weights, *inverse_diagonal; /* in the order of hierarchy->rows */
    CtcVec2 *right_side, *solution;    /* of the correction of the finer level; unused on the finest */
    CtcVec2 *directions[2];            /* of the current and the previous iteration */
    CtcVec2 *products;                 /* per node, scratch memory for L times a vector */
    CtcLaplaceSolver *coarser;         /* nullptr on the coarsest level */
};

static float *compute_coarse_weights(const CtcGraphHierarchy *hierarchy, const float *fine_weights)
{
    const CtcGraph *graph = hierarchy->graph, *coarse = hierarchy->coarser->graph;
    float *weights = g_new0(float, coarse->offsets[coarse->count] + 1);
    for (guint node = 0; node < graph->count; node++)
        for (guint k = graph->offsets[node]; k < graph->offsets[node + 1]; k++) {
            guint parent = hierarchy->parents[node], other = hierarchy->parents[graph->neighbors[k]];
            if (other == parent)
                continue;
            guint index = coarse->offsets[parent];
            while (coarse->neighbors[index] != other)
                index++;
            weights[index] += fine_weights[k];
        }
    return weights;
}

/* Sets the weights and the diagonal of @level from @weights, which are in the order of its graph. */
static void copy_weights(const CtcLaplaceSolver *level, const float *weights)
{
    const CtcGraph *graph = level->hierarchy->graph;
    for (guint i = 0, index = 0; i < graph->count; i++) {
        float diagonal = 0;
        for (guint node = level->hierarchy->order[i], k = graph->offsets[node]; k < graph->offsets[node + 1]; k++)
            diagonal += level->weights[index++] = weights[k];
        level->inverse_diagonal[i] = diagonal > 0 ? 1 / diagonal : 0;
    }
}

CtcLaplaceSolver *ctc_laplace_solver_new(const CtcGraphHierarchy *hierarchy, const float *weights)
{
    const CtcGraph *graph = hierarchy->graph;
    guint count = graph->count;
    CtcLaplaceSolver *level = g_new(CtcLaplaceSolver, 1);
    *level = (CtcLaplaceSolver){hierarchy,
                                g_new(float, graph->offsets[count] + 1),
                                g_new(float, count),
                                g_new(CtcVec2, count),
                                g_new(CtcVec2, count),
                                {g_new(CtcVec2, count), g_new(CtcVec2, count)},
                                .products = g_new(CtcVec2, count)};
#pragma omp task if (count >= CTC_MIN_PARALLEL_COUNT)
    copy_weights(level, weights);
    if (hierarchy->coarser != nullptr && hierarchy->coarser->graph->count > 1) {
        g_autofree float *coarse_weights = compute_coarse_weights(hierarchy, weights);
        level->coarser = ctc_laplace_solver_new(hierarchy->coarser, coarse_weights);
    }
#pragma omp taskwait
    return level;
}

void ctc_laplace_solver_free(CtcLaplaceSolver *solver)
{
    g_clear_pointer(&solver->coarser, ctc_laplace_solver_free);
    g_free(solver->weights);
    g_free(solver->inverse_diagonal);
    g_free(solver->right_side);
    g_free(solver->solution);
    g_free(solver->directions[0]);
    g_free(solver->directions[1]);
    g_free(solver->products);
    g_free(solver);
}

/* Returns element @node of L @values, which is row @i of @rows. Differences keep the precision where the values are
 * large and smooth. */
static inline CtcVec2 apply_laplacian(CtcGraph rows, const float *weights, const CtcVec2 *values, guint i, guint node)
{
    CtcVec2 sum = {}, value = values[node];
    for (size_t k = rows.offsets[i], end = rows.offsets[i + 1]; k < end; k++)
        sum += weights[k] * (value - values[rows.neighbors[k]]);
    return sum;
}

/* Sets the products of @level to L @values. */
static void multiply_values(const CtcLaplaceSolver *level, const CtcVec2 *values)
{
    const CtcGraph rows = *level->hierarchy->rows;
    const guint *order = level->hierarchy->order;
    const float *weights = level->weights;
    CtcVec2 *products = level->products;
    CTC_TASK_LOOP(rows.count)
    for (guint i = 0; i < rows.count; i++)
        products[order[i]] = apply_laplacian(rows, weights, values, i, order[i]);
}

/* Relaxes the nodes from index @first to before @end of the order. */
static void relax_nodes(const CtcLaplaceSolver *level, const CtcVec2 *right_side, CtcVec2 *solution, guint first,
                        guint end)
{
    const CtcGraph rows = *level->hierarchy->rows;
    const guint *order = level->hierarchy->order;
    const float *weights = level->weights, *inverse_diagonal = level->inverse_diagonal;
    for (guint i = first; i < end; i++) {
        guint node = order[i];
        solution[node] += (right_side[node] - apply_laplacian(rows, weights, solution, i, node)) * inverse_diagonal[i];
    }
}

static void run_gauss_seidel(const CtcLaplaceSolver *level, const CtcVec2 *right_side, CtcVec2 *solution)
{
    const guint *offsets = level->hierarchy->partition_offsets;
    guint partition_count = level->hierarchy->partition_count;
#pragma omp taskloop grainsize(1) if (partition_count > 1)
    for (guint partition = 0; partition < partition_count; partition++)
        relax_nodes(level, right_side, solution, offsets[partition], offsets[partition + 1]);
    relax_nodes(level, right_side, solution, offsets[partition_count], level->hierarchy->graph->count);
}

/* Sets @solution to an approximation for @right_side. It smooths only after the coarse correction, which saves two of
 * three passes over each level. Conjugate gradients find that correction (the K-cycle of Notay 2008): with fixed steps,
 * the overcorrection would compound where the graph coarsens slowly, and the cycle would diverge. */
static void run_cycle(const CtcLaplaceSolver *level, const CtcVec2 *right_side, CtcVec2 *solution)
{
    CtcLaplaceSolver *coarser = level->coarser;
    guint count = level->hierarchy->graph->count;
    if (coarser == nullptr) {
        memset(solution, 0, count * sizeof(CtcVec2));
    } else {
        guint coarse_count = coarser->hierarchy->graph->count;
        const guint *parents = level->hierarchy->parents;
        CtcVec2 *coarse_side = coarser->right_side, *correction = coarser->solution;
        memset(coarse_side, 0, coarse_count * sizeof(CtcVec2));
        memset(correction, 0, coarse_count * sizeof(CtcVec2));
        for (guint node = 0; node < count; node++)
            coarse_side[parents[node]] += right_side[node];
        ctc_laplace_solver_correct(coarser, coarse_side, correction, count >= MIN_W_CYCLE_RATIO * coarse_count ? 2 : 1);
        for (guint node = 0; node < count; node++)
            solution[node] = OVERCORRECTION * correction[parents[node]];
    }
    run_gauss_seidel(level, right_side, solution);
}

/* Sums in a fixed number of lanes, so that it vectorizes and the result does not depend on the CPU. */
CTC_VECTORIZED static double compute_dot_product(const CtcVec2 *a, const CtcVec2 *b, guint count)
{
    constexpr size_t lane_count = 16;
    const float *first = (const float *)a, *second = (const float *)b;
    double sums[lane_count] = {}, sum = 0;
    size_t index = 0;
    for (; index + lane_count <= 2 * (size_t)count; index += lane_count)
        for (size_t lane = 0; lane < lane_count; lane++)
            sums[lane] += first[index + lane] * second[index + lane];
    for (; index < 2 * (size_t)count; index++)
        sum += first[index] * second[index];
    for (size_t lane = 0; lane < lane_count; lane++)
        sum += sums[lane];
    return sum;
}

/* Adds @factor times @source to @target. */
CTC_VECTORIZED static void add_scaled(CtcVec2 *restrict target, const CtcVec2 *restrict source, float factor,
                                      guint count)
{
    for (size_t i = 0; i < 2 * (size_t)count; i++)
        ((float *)target)[i] += factor * ((const float *)source)[i];
}

/* A constant has no energy. On a small level, which is solved almost exactly, rounding errors would give it a huge
 * step, and the finer levels would lose their precision. */
static void subtract_mean(CtcVec2 *values, guint count)
{
    CtcVec2 sum = {};
    for (guint i = 0; i < count; i++)
        sum += values[i];
    for (guint i = 0; i < count; i++)
        values[i] -= sum / (float)count;
}

void ctc_laplace_solver_correct(CtcLaplaceSolver *solver, CtcVec2 *residual, CtcVec2 *solution, int iteration_count)
{
    guint count = solver->hierarchy->graph->count;
    const CtcVec2 *products = solver->products;
    double curvature = 0;
    for (int iteration = 0; iteration < iteration_count; iteration++) {
        CtcVec2 *direction = solver->directions[iteration % 2];
        run_cycle(solver, residual, direction);
        if (iteration > 0)
            add_scaled(direction, solver->directions[(iteration - 1) % 2],
                       (float)(-compute_dot_product(direction, products, count) / curvature), count);
        if (count < CTC_MIN_PARALLEL_COUNT)
            subtract_mean(direction, count);
        multiply_values(solver, direction);
        curvature = compute_dot_product(direction, products, count);
        if (!(curvature > 0))
            return;
        float step = (float)(compute_dot_product(direction, residual, count) / curvature);
        add_scaled(solution, direction, step, count);
        if (iteration + 1 < iteration_count)
            add_scaled(residual, products, -step, count);
    }
}
