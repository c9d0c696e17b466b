/* Solves L x = b for the weighted Laplacian L of a connected graph, by flexible conjugate gradients (Notay 2000) that
 * an aggregation multigrid K-cycle preconditions (Notay 2008). It solves two right-hand sides at once. */
#pragma once

#include "Engine/Unfolding/graph_hierarchy.h"

G_BEGIN_DECLS

typedef float CtcVec2 __attribute__((vector_size(8)));

typedef struct CtcLaplaceSolver CtcLaplaceSolver;

/** Returns a new solver, which borrows @hierarchy. Its finest graph has the positive @weights, one per neighbor. */
[[nodiscard]] CtcLaplaceSolver *ctc_laplace_solver_new(const CtcGraphHierarchy *hierarchy, const float *weights);
void ctc_laplace_solver_free(CtcLaplaceSolver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcLaplaceSolver, ctc_laplace_solver_free)

/**
 * Adds to @solution, one element per node, the correction that @iteration_count iterations of @solver find for
 * @residual. The elements of @residual must sum to 0, and are overwritten.
 */
void ctc_laplace_solver_correct(CtcLaplaceSolver *solver, CtcVec2 *residual, CtcVec2 *solution, int iteration_count);

G_END_DECLS
