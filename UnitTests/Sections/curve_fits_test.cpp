#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <vector>

#include "Engine/Sections/curve_fits.h"

namespace
{

using Points = std::vector<CtcEdgePoint>;

// Returns 40 points of evaluate_point for t from 0 to 1. Tissue lies on the side of the origin.
Points sample_curve(const std::function<std::pair<float, float>(float)> &evaluate_point)
{
    Points points;
    for (int i = 0; i < 40; i++) {
        auto [x, y] = evaluate_point(i / 40.0f);
        points.push_back({x, y, 1, x, y});
    }
    return points;
}

Points sample_ellipse(float a, float b, float turns = 1)
{
    return sample_curve(
        [=](float t) { return std::pair{a * cosf(2 * G_PI * turns * t), b * sinf(2 * G_PI * turns * t)}; });
}

CtcBoundary create_boundary(const Points &points)
{
    return {points.data(), static_cast<int>(points.size())};
}

CtcCircleFit fit_circle(const Points &points)
{
    g_autoptr(CtcFitWorkspace) workspace = gsl_eigen_symmv_alloc(CTC_CIRCLE_TERM_COUNT);
    return ctc_fit_circle(create_boundary(points), workspace);
}

CtcQuadricFit fit_quadric(const Points &points)
{
    g_autoptr(CtcFitWorkspace) workspace = gsl_eigen_symmv_alloc(CTC_QUADRIC_TERM_COUNT);
    return ctc_fit_quadric(create_boundary(points), workspace);
}

TEST(CurveFits, AnArcGivesItsCurvatureWithTheSignOfItsTissue)
{
    Points arc = sample_ellipse(4, 4, 0.3f);
    EXPECT_NEAR(fit_circle(arc).curvature, 0.25, 1e-4);
    EXPECT_NEAR(fit_circle(arc).error, 0, 1e-3);
    for (CtcEdgePoint &point : arc)
        point = {point.x, point.y, 1, -point.x, -point.y};
    EXPECT_NEAR(fit_circle(arc).curvature, -0.25, 1e-4);
}

TEST(CurveFits, TheCircleFitUsesTheWeightsAndReportsTheResidual)
{
    Points rings = sample_ellipse(3.9f, 3.9f);
    for (CtcEdgePoint point : sample_ellipse(4.1f, 4.1f))
        rings.push_back(point);
    rings.push_back({30, 0, 0, 1, 0});
    EXPECT_NEAR(fit_circle(rings).curvature, 0.25, 1e-3);
    EXPECT_NEAR(fit_circle(rings).error, 0.1, 1e-3);
}

TEST(CurveFits, AStraightBoundaryIsALineInEveryFit)
{
    Points line = sample_curve([](float t) { return std::pair{3 + 8 * t, 1 - 5 * t}; });
    EXPECT_NEAR(fit_circle(line).curvature, 0, 1e-4);
    EXPECT_NEAR(fit_quadric(line).ellipticity, 0, 1e-3);
    EXPECT_NEAR(ctc_compute_line_fit_error(create_boundary(line)), 0, 1e-2);
}

TEST(CurveFits, TheLineErrorOfAnEllipseIsItsShortAxisOverRootTwo)
{
    EXPECT_NEAR(ctc_compute_line_fit_error(create_boundary(sample_ellipse(6, 2))), 2 / G_SQRT2, 1e-3);
}

TEST(CurveFits, TheQuadricDistinguishesEllipseParabolaAndHyperbola)
{
    Points parabola = sample_curve([](float t) { return std::pair{4 * t - 2, (4 * t - 2) * (4 * t - 2)}; });
    Points hyperbola = sample_curve([](float t) { return std::pair{coshf(4 * t - 2), sinhf(4 * t - 2)}; });
    // The ellipticity is twice the product of the quadratic form's eigenvalues over the sum of their squares.
    EXPECT_NEAR(fit_quadric(sample_ellipse(4, 2)).ellipticity, 2 * 4 / 17.0, 0.02);
    EXPECT_NEAR(fit_quadric(parabola).ellipticity, 0, 0.02);
    EXPECT_NEAR(fit_quadric(hyperbola).ellipticity, -1, 0.1);
    EXPECT_NEAR(fit_quadric(sample_ellipse(4, 2)).error, 0, 1e-2);
    EXPECT_GT(fit_circle(sample_ellipse(4, 2)).error, 0.5);
}

TEST(CurveFits, HuInvariantsDetectThreefoldSymmetryAtAnyScaleAndRotation)
{
    for (float angle : {0.0f, 0.7f}) {
        Points corners;
        for (int i = 0; i < 6; i++)
            corners.push_back({5 + (2 + angle) * cosf(angle + i * 2 * G_PI / 3),
                               (2 + angle) * sinf(angle + i * 2 * G_PI / 3), 1, 0, 0});
        EXPECT_NEAR(ctc_compute_hu_invariants(create_boundary(corners)).third, 1, 1e-4);
        EXPECT_NEAR(ctc_compute_hu_invariants(create_boundary(corners)).fourth, 0, 1e-4);
    }
    EXPECT_NEAR(ctc_compute_hu_invariants(create_boundary(sample_ellipse(5, 2))).third, 0, 1e-4);
}

} // namespace
