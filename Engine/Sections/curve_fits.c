#include "Engine/Sections/curve_fits.h"

#include <complex.h>
#include <math.h>

/* A straight boundary is fitted exactly by its line times any other line. This penalty on the quadratic terms selects
 * the line alone. */
constexpr double BENDING_PENALTY = 1e-4;
/* Damps the ellipticity where the quadratic terms are too small to determine the type of conic. */
constexpr double ELLIPTICITY_REGULARIZER = 1e-2;

/* The points' centroid and RMS radius, and the sum of the weights used. */
typedef struct {
    double x, y, radius, weight;
} Normalization;

static Normalization compute_normalization(CtcBoundary boundary, bool weighted)
{
    double x = 0, y = 0, squares = 0, sum = 0;
    for (int i = 0; i < boundary.count; i++) {
        CtcEdgePoint point = boundary.points[i];
        double weight = weighted ? point.weight : 1;
        x += weight * point.x;
        y += weight * point.y;
        squares += weight * ((double)point.x * point.x + (double)point.y * point.y);
        sum += weight;
    }
    x /= sum;
    y /= sum;
    return (Normalization){x, y, sqrt(fmax(squares / sum - x * x - y * y, 1e-9)), sum};
}

/* Returns @point relative to the centroid, in units of the RMS radius. */
static double complex normalize_point(CtcEdgePoint point, const Normalization *normalization)
{
    return (point.x - normalization->x) / normalization->radius +
           (point.y - normalization->y) / normalization->radius * I;
}

static void add_outer_product(double *matrix, const double *terms, int size, double weight)
{
    for (int row = 0; row < size; row++)
        for (int column = 0; column <= row; column++)
            matrix[row * size + column] += weight * terms[row] * terms[column];
}

/* Writes the unit vector that minimizes the quadratic form @matrix, given as its lower triangle, to @solution. Returns
 * the minimum. */
static double minimize_quadratic_form(double *matrix, int size, CtcFitWorkspace *workspace, double *solution)
{
    double eigenvalues[CTC_QUADRIC_TERM_COUNT], eigenvectors[CTC_QUADRIC_TERM_COUNT * CTC_QUADRIC_TERM_COUNT];
    gsl_matrix_view form = gsl_matrix_view_array(matrix, size, size),
                    eigenvector_view = gsl_matrix_view_array(eigenvectors, size, size);
    gsl_vector_view eigenvalue_view = gsl_vector_view_array(eigenvalues, size);
    gsl_eigen_symmv(&form.matrix, &eigenvalue_view.vector, &eigenvector_view.matrix, workspace);
    size_t min_index = gsl_vector_min_index(&eigenvalue_view.vector);
    for (int i = 0; i < size; i++)
        solution[i] = eigenvectors[i * size + min_index];
    return fmax(eigenvalues[min_index], 0);
}

/* Taubin 1991: a (x^2 + y^2 - 1) / 2 + b x + c y = 0, whose mean squared gradient is a^2 + b^2 + c^2. */
CtcCircleFit ctc_fit_circle(CtcBoundary boundary, CtcFitWorkspace *workspace)
{
    Normalization normalization = compute_normalization(boundary, true);
    double matrix[9] = {}, outward[3] = {}, circle[3];
    for (int i = 0; i < boundary.count; i++) {
        CtcEdgePoint point = boundary.points[i];
        double x = creal(normalize_point(point, &normalization)), y = cimag(normalize_point(point, &normalization));
        add_outer_product(matrix, (double[]){(x * x + y * y - 1) / 2, x, y}, 3, point.weight / normalization.weight);
        outward[0] += point.weight * (x * point.outward_x + y * point.outward_y);
        outward[1] += point.weight * point.outward_x;
        outward[2] += point.weight * point.outward_y;
    }
    double squares = minimize_quadratic_form(matrix, 3, workspace, circle);
    bool rises_outward = circle[0] * outward[0] + circle[1] * outward[1] + circle[2] * outward[2] > 0;
    return (CtcCircleFit){(rises_outward ? circle[0] : -circle[0]) / normalization.radius,
                          sqrt(squares) * normalization.radius};
}

/* Fits a x^2 + sqrt(2) b x y + c y^2 + d x + e y + f = 0, where (a ... e) is a unit vector, whose norm is invariant to
 * rotation. */
CtcQuadricFit ctc_fit_quadric(CtcBoundary boundary, CtcFitWorkspace *workspace)
{
    constexpr int N = CTC_QUADRIC_TERM_COUNT;
    Normalization normalization = compute_normalization(boundary, true);
    double matrix[N * N] = {}, mean[N] = {}, q[N];
    for (int i = 0; i < boundary.count; i++) {
        double complex point = normalize_point(boundary.points[i], &normalization);
        double x = creal(point), y = cimag(point), weight = boundary.points[i].weight / normalization.weight;
        const double terms[N] = {x * x, G_SQRT2 * x * y, y * y, x, y};
        add_outer_product(matrix, terms, N, weight);
        for (int t = 0; t < N; t++)
            mean[t] += weight * terms[t];
    }
    add_outer_product(matrix, mean, N, -1);
    for (int t = 0; t < 3; t++)
        matrix[t * N + t] += BENDING_PENALTY;
    double squares = minimize_quadratic_form(matrix, N, workspace, q),
           bending = q[0] * q[0] + q[1] * q[1] + q[2] * q[2];
    double squared_gradient = (4 * q[0] * q[0] + 2 * q[1] * q[1]) * mean[0] + 4 * q[1] * (q[0] + q[2]) * mean[1] +
                              (4 * q[2] * q[2] + 2 * q[1] * q[1]) * mean[2] + q[3] * q[3] + q[4] * q[4];
    return (CtcQuadricFit){(2 * q[0] * q[2] - q[1] * q[1]) / (bending + ELLIPTICITY_REGULARIZER),
                           sqrt(fmax(squares - BENDING_PENALTY * bending, 0) / fmax(squared_gradient, 1e-9)) *
                               normalization.radius};
}

/* In complex moments of the normalized points z: the variance across the main axis is (1 - |mean z^2|) / 2. */
float ctc_compute_line_fit_error(CtcBoundary boundary)
{
    Normalization normalization = compute_normalization(boundary, false);
    double complex squares = 0;
    for (int i = 0; i < boundary.count; i++) {
        double complex z = normalize_point(boundary.points[i], &normalization);
        squares += z * z;
    }
    return sqrt(fmax(1 - cabs(squares) / boundary.count, 0) / 2) * normalization.radius;
}

/* Hu 1962: the third invariant is |mean z^3|^2, and the fourth |mean z^2 conj(z)|^2. */
CtcHuInvariants ctc_compute_hu_invariants(CtcBoundary boundary)
{
    Normalization normalization = compute_normalization(boundary, false);
    double complex third = 0, fourth = 0;
    for (int i = 0; i < boundary.count; i++) {
        double complex z = normalize_point(boundary.points[i], &normalization);
        third += z * z * z;
        fourth += z * z * conj(z);
    }
    return (CtcHuInvariants){cabs(third) / boundary.count, cabs(fourth) / boundary.count};
}
