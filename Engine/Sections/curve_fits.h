/* Göktürk 2001, section 2.1.2: primitive shapes fitted to a boundary in a plane. Lengths are in the points' unit. */
#pragma once

#include <glib.h>
#include <gsl/gsl_eigen.h>

G_BEGIN_DECLS

typedef struct {
    float x, y, weight;
    float outward_x, outward_y; /* any vector that points from tissue to gas */
} CtcEdgePoint;

typedef struct {
    const CtcEdgePoint *points;
    int count; /* at least 6, and not all coincident */
} CtcBoundary;

typedef struct {
    float curvature; /* positive if the circle encloses tissue */
    float error;     /* RMS distance, as are the errors of the other fits */
} CtcCircleFit;

typedef struct {
    float ellipticity, error;
} CtcQuadricFit;

typedef struct {
    float third, fourth;
} CtcHuInvariants;

/* A fit needs an eigensolver workspace whose size is its term count. A workspace is not thread-safe. */
constexpr int CTC_CIRCLE_TERM_COUNT = 3;
constexpr int CTC_QUADRIC_TERM_COUNT = 5;
typedef gsl_eigen_symmv_workspace CtcFitWorkspace;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcFitWorkspace, gsl_eigen_symmv_free)

/**
 * Returns the weighted circle fit of @boundary; a straight boundary has curvature 0. @workspace has size
 * CTC_CIRCLE_TERM_COUNT.
 */
CtcCircleFit ctc_fit_circle(CtcBoundary boundary, CtcFitWorkspace *workspace);

/** Returns the weighted conic fit of @boundary. @workspace has size CTC_QUADRIC_TERM_COUNT. */
CtcQuadricFit ctc_fit_quadric(CtcBoundary boundary, CtcFitWorkspace *workspace);

/** Returns the unweighted RMS distance of @boundary from its total least squares line. */
float ctc_compute_line_fit_error(CtcBoundary boundary);

/** Returns the square roots of Hu's third-order invariants of @boundary, normalized by its RMS radius. */
CtcHuInvariants ctc_compute_hu_invariants(CtcBoundary boundary);

G_END_DECLS
