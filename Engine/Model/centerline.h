/* The centerline as colon.json stores it, and the search for the centerline point nearest to a location. */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Model/segment.h"

G_BEGIN_DECLS

typedef struct {
    CtcVec3 point_mm;
    double radius_mm;   /* of the inscribed sphere; 0 in a gap */
    double distance_mm; /* along the centerline, from its first point */
    CtcSegment segment;
    bool is_gap; /* the lumen is collapsed or was not scanned */
} CtcCenterlineSample;

typedef struct {
    GArray *samples; /* CtcCenterlineSample, starting at the anal end */
    bool from_anus;  /* false if the rectum was not found: distance_mm is then not the distance from the anus */
} CtcStoredCenterline;

/** Returns a new centerline without samples. Free it with ctc_stored_centerline_free(). */
[[nodiscard]] CtcStoredCenterline *ctc_stored_centerline_new(bool from_anus);
void ctc_stored_centerline_free(CtcStoredCenterline *centerline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcStoredCenterline, ctc_stored_centerline_free)

/** Returns a new JSON object with the members Centreline and FromAnus of colon.json. */
[[nodiscard]] json_t *ctc_stored_centerline_to_json(const CtcStoredCenterline *centerline);

/** Decodes @json, the content of colon.json. Returns a new centerline, or nullptr with @error set. */
[[nodiscard]] CtcStoredCenterline *ctc_stored_centerline_from_json(const json_t *json, GError **error);

/** Returns the inscribed sphere of the point @index of the caller's array @points. */
typedef CtcSphere CtcSphereGetter(const void *points, int index);

/**
 * Returns the index, from @begin up to but excluding @end, of the sphere whose surface is nearest to @point_mm, or -1
 * if none is nearer than @max_distance_mm. @get_sphere is called with @points for each index; the first of equals wins.
 *
 * The distance is measured from the surface, and is negative inside, because the center of a narrow neighboring loop
 * can be nearer to the wall of a wide loop than that loop's own center.
 */
int ctc_find_nearest_sphere(const void *points, CtcSphereGetter *get_sphere, int begin, int end, CtcVec3 point_mm,
                            float max_distance_mm);

/**
 * Returns the sample of @centerline that ctc_find_nearest_sphere() selects for the wall point @point_mm, or nullptr if
 * @point_mm is 20 mm or more outside every inscribed sphere. @centerline owns the sample.
 */
const CtcCenterlineSample *ctc_stored_centerline_find_nearest_sample(const CtcStoredCenterline *centerline,
                                                                     CtcVec3 point_mm);

G_END_DECLS
