/* The anatomy of the colon in one series: centerline, segments and landmarks. */
#pragma once

#include "Engine/Centerline/path.h"
#include "Engine/Lumen/lumen.h"
#include "Engine/Model/distension.h"
#include "Engine/Model/segment.h"

G_BEGIN_DECLS

/** The anatomical location of a point. */
typedef struct {
    CtcSegment segment;
    float distance_from_anus_mm; /* NAN if unknown */
    bool on_centerline;          /* false in a component off the centerline; the next three members are then zero */
    CtcVec3 axis_point_mm, axis_direction;
    float radius_mm;
    float tube_distance_mm, valve_distance_mm; /* to the rectal tube and the valve; INFINITY if not located */
    float arc_length_mm; /* from the start of the centerline, which may not be the anus; NAN if unknown */
} CtcLocation;

typedef enum : uint8_t {
    CTC_PATENCY_OPEN,
    CTC_PATENCY_COLLAPSED,   /* no lumen was found; the centerline is interpolated linearly */
    CTC_PATENCY_NOT_SCANNED, /* in missing slices, or outside the scan */
} CtcPatency;

/** One point of the centerline. Point i lies i * CTC_CENTERLINE_STEP_MM from the anal end of the rectum. */
typedef struct {
    CtcVec3 point_mm, direction; /* `direction` is the unit tangent, toward the cecum */
    float radius_mm;             /* 0 unless `patency` is CTC_PATENCY_OPEN */
    CtcPatency patency;
    CtcSegment segment;
    float under_untagged_fraction; /* the fraction of the circumference under untagged fluid */
} CtcCenterlinePoint;

typedef struct {
    float length_mm, diameter_mm; /* 0 if not identified; the diameter is the mean where the lumen is open */
    CtcDistension distension;
    float collapsed_mm, not_scanned_mm;
    float under_untagged_fraction; /* the fraction of the wall under untagged fluid */
    bool cut_off;                  /* the segment reaches the edge of the scan or of the field of view */
} CtcSegmentSummary;

typedef struct {
    CtcCenterlinePoint *points; /* anus first; there may be none */
    int point_count;
    float length_mm;
    bool from_anus; /* false if the rectum was not found: distances from the anus are then unknown */
    CtcSegmentSummary segments[CTC_SEGMENT_COUNT];
    CtcVec3 *tube_mm; /* along the rectal tube's axis, tip last; there may be none */
    int tube_point_count;
    int quarter_turns; /* as in CtcBody */
    CtcVec3 gravity;   /* a unit vector that points down, in the patient's true axes; zero without fluid levels */
    bool has_valve;
    CtcVec3 valve_mm;
    struct CtcColonPath *colon_path; /* private */
} CtcAnatomy;

/** Returns the new anatomy of @lumen, never nullptr. The result may outlive @lumen. */
[[nodiscard]] CtcAnatomy *ctc_anatomy_trace(const CtcLumen *lumen);
void ctc_anatomy_free(CtcAnatomy *anatomy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcAnatomy, ctc_anatomy_free)

/** Returns the location of @point_mm in @anatomy; every member is unknown if @anatomy is nullptr. Thread-safe. */
CtcLocation ctc_anatomy_locate_point(const CtcAnatomy *anatomy, CtcVec3 point_mm);

/**
 * Returns the unit vector from the centerline of @anatomy to @point_mm, in the patient's true axes; zero if the point
 * is not on the centerline's wall.
 */
CtcVec3 ctc_anatomy_get_outward_direction(const CtcAnatomy *anatomy, CtcVec3 point_mm);

/** Two series whose gravity vectors are within 30 degrees have the same patient position. */
constexpr float CTC_SAME_GRAVITY_COSINE = 0.866f;

/**
 * Returns whether the centerlines of @first and @second coincide, as those of two reconstructions of one acquisition
 * do. The two series then count as one position.
 */
bool ctc_anatomy_has_same_position(const CtcAnatomy *first, const CtcAnatomy *second);

G_END_DECLS
