#include "Engine/Review/input_limits.h"

#include "Engine/Review/error.h"

/* Both are far beyond any real lesion and any scanner's table range. */
constexpr int MAX_DIAMETER_MM = 300;
constexpr int MAX_COORDINATE_MM = 100000;
/* The center of a lesion that the first or last slice cuts may lie outside the images. */
constexpr double SERIES_MARGIN_MM = 10;

bool ctc_check_diameter_range(double diameter_mm, GError **error)
{
    return (diameter_mm >= 1 && diameter_mm <= MAX_DIAMETER_MM) ||
           ctc_set_invalid_request_error(error, "DiameterMm must be a number from 1 to %d.", MAX_DIAMETER_MM);
}

bool ctc_check_point_range(CtcPatientPoint point_mm, const char *name, GError **error)
{
    return (fabs(point_mm.x) <= MAX_COORDINATE_MM && fabs(point_mm.y) <= MAX_COORDINATE_MM &&
            fabs(point_mm.z) <= MAX_COORDINATE_MM) ||
           ctc_set_invalid_request_error(error, "%s must be three patient coordinates in mm.", name);
}

bool ctc_check_point_in_series(CtcPatientPoint point_mm, const CtcSeriesResult *series, GError **error)
{
    const CtcSeriesGeometry *geometry = series->geometry;
    if (geometry == nullptr)
        return true;
    const double point[] = {point_mm.x, point_mm.y, point_mm.z};
    const double origin[] = {geometry->origin_mm.x, geometry->origin_mm.y, geometry->origin_mm.z};
    const double spacing[] = {geometry->spacing_mm.x, geometry->spacing_mm.y, geometry->spacing_mm.z};
    for (int axis = 0; axis < 3; axis++) {
        double end = origin[axis] + (geometry->size[axis] - 1) * spacing[axis];
        if (point[axis] < origin[axis] - SERIES_MARGIN_MM || point[axis] > end + SERIES_MARGIN_MM)
            return ctc_set_invalid_request_error(
                error, "The point is outside the series: its %c is %.0f mm; expected %.0f to %.0f, in LPS coordinates.",
                "XYZ"[axis], point[axis], origin[axis], end);
    }
    return true;
}

bool ctc_check_series_index(int64_t series_index, const CtcStudyResult *result, GError **error)
{
    return (series_index >= 0 && series_index < result->series->len) ||
           ctc_set_invalid_request_error(error, "Series must be the index of one of the result's series.");
}

bool ctc_check_text(const char *text, const char *name, long max_length, GError **error)
{
    if (g_utf8_strlen(text, -1) > max_length)
        return ctc_set_invalid_request_error(error, "%s is longer than %ld characters.", name, max_length);
    for (const char *character = text; *character != '\0'; character++)
        if (g_ascii_iscntrl(*character) && !g_ascii_isspace(*character))
            return ctc_set_invalid_request_error(error, "%s contains a control character.", name);
    return true;
}
