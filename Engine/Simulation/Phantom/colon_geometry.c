#include "Engine/Simulation/Phantom/colon_geometry.h"

#include "Engine/Image/directions.h"
#include "Engine/Simulation/Phantom/layout.h"
#include "Engine/Simulation/random.h"

/* About one section every 2.5 mm. */
constexpr int SECTIONS_PER_SPAN = 16;
constexpr float CONTROL_POINT_JITTER_MM = 3.0f;
constexpr float DEFORMATION_MM = 5.0f;
constexpr float GRAVITY_SHIFT_MM = 6.0f;
/* Gas collects in the nondependent parts, which are wider by this fraction; the dependent parts are narrower. */
constexpr float DISTENSION_FRACTION = 0.08f;
constexpr float HAUSTRAL_NARROWING_FRACTION = 0.08f;
constexpr float CLOSED_RADIUS_MM = -1.5f;
constexpr float COLLAPSE_TAPER_MM = 18.0f;
/* The minimum distance from a polyp's edge to a fold or a collapse, so that its size is unambiguous. */
constexpr float POLYP_CLEARANCE_MM = 7.0f;
constexpr float TAGGED_DEPTH_RADII = 0.6f;
constexpr float UNTAGGED_DEPTH_RADII = 0.9f;
constexpr int FLUID_MARGIN_SECTIONS = 4;

typedef struct {
    int first, count;
} IndexRange;

static CtcLayoutControlPoint displace_control_point(CtcLayoutControlPoint control_point, float mobility,
                                                    CtcPosition position, CtcVec3 gravity, GRand *rand)
{
    CtcVec3 point = control_point.point_mm, jitter;
    jitter.x = ctc_sample_uniform(rand, -1, 1);
    jitter.y = ctc_sample_uniform(rand, -1, 1);
    jitter.z = ctc_sample_uniform(rand, -1, 1);
    float phase = 2.1f * (position - CTC_POSITION_SUPINE);
    CtcVec3 deformation = {sinf(point.z / 70 + phase), 0.6f * sinf(point.x / 60 + 2 * phase),
                           1.6f * sinf(point.x / 55 + phase)};
    CtcVec3 displacement =
        ctc_vec3_add_scaled(ctc_vec3_scale(jitter, CONTROL_POINT_JITTER_MM), deformation, DEFORMATION_MM);
    /* Only the sigmoid and the transverse colon hang from a mesentery; the rectum is fixed. */
    if (control_point.segment == CTC_SEGMENT_SIGMOID || control_point.segment == CTC_SEGMENT_TRANSVERSE)
        displacement = ctc_vec3_add_scaled(displacement, gravity, GRAVITY_SHIFT_MM);
    if (control_point.segment != CTC_SEGMENT_RECTUM)
        control_point.point_mm = ctc_vec3_add_scaled(point, displacement, mobility);
    control_point.radius_mm *= 1 - DISTENSION_FRACTION * ctc_clamp(ctc_vec3_dot(point, gravity) / 60, -1, 1);
    return control_point;
}

static CtcLayoutControlPoint extrapolate_control_point(CtcLayoutControlPoint end, CtcLayoutControlPoint neighbor)
{
    end.point_mm = ctc_vec3_subtract(ctc_vec3_scale(end.point_mm, 2), neighbor.point_mm);
    return end;
}

/* Evaluates the cubic B-spline at @t, between @control_points[1] and @control_points[2]. */
static CtcColonCrossSection evaluate_spline(const CtcLayoutControlPoint *control_points, float t)
{
    float s = 1 - t;
    float weight[] = {s * s * s / 6, (3 * t * t * t - 6 * t * t + 4) / 6, (3 * s * s * s - 6 * s * s + 4) / 6,
                      t * t * t / 6};
    float derivative_weight[] = {-s * s / 2, (3 * t - 4) * t / 2, (4 - 3 * s) * s / 2, t * t / 2};
    CtcColonCrossSection section = {.fluid_level_mm = -INFINITY, .segment = control_points[1].segment};
    CtcFrame *frame = &section.frame;
    for (int i = 0; i < 4; i++) {
        frame->origin = ctc_vec3_add_scaled(frame->origin, control_points[i].point_mm, weight[i]);
        frame->normal = ctc_vec3_add_scaled(frame->normal, control_points[i].point_mm, derivative_weight[i]);
        section.radius_mm += weight[i] * control_points[i].radius_mm;
    }
    frame->normal = ctc_vec3_normalize(frame->normal);
    frame->v = ctc_vec3_normalize(ctc_vec3_cross(frame->normal, ctc_make_vec3(0, 1, 0)));
    frame->u = ctc_vec3_cross(frame->v, frame->normal);
    return section;
}

static void build_sections(CtcColonGeometry *geometry, const CtcPhantomLayout *layout, CtcPosition position,
                           GRand *rand)
{
    int count = layout->control_point_count;
    g_assert(count >= 2);
    g_autofree CtcLayoutControlPoint *control_points = g_new0(CtcLayoutControlPoint, count + 2);
    for (int i = 0; i < count; i++)
        control_points[i + 1] =
            displace_control_point(layout->control_points[i], layout->mobility, position, geometry->gravity, rand);
    control_points[0] = extrapolate_control_point(control_points[1], control_points[2]);
    control_points[count + 1] = extrapolate_control_point(control_points[count], control_points[count - 1]);
    for (int i = 0; i < (count - 1) * SECTIONS_PER_SPAN; i++) {
        CtcColonCrossSection section =
            evaluate_spline(control_points + i / SECTIONS_PER_SPAN, (float)(i % SECTIONS_PER_SPAN) / SECTIONS_PER_SPAN);
        if (i > 0) {
            const CtcColonCrossSection *last = ctc_colon_geometry_get_section(geometry, i - 1);
            section.distance_mm = last->distance_mm + ctc_vec3_get_distance(last->frame.origin, section.frame.origin);
        }
        g_array_append_val(geometry->sections, section);
    }
}

static int find_section_index(const CtcColonGeometry *geometry, CtcSegment segment, float segment_fraction)
{
    IndexRange range = {0, 0};
    for (guint i = 0; i < geometry->sections->len; i++) {
        range.first += ctc_colon_geometry_get_section(geometry, i)->segment < segment;
        range.count += ctc_colon_geometry_get_section(geometry, i)->segment == segment;
    }
    return range.first + (int)lroundf(ctc_clamp(segment_fraction, 0, 1) * (range.count - 1));
}

static CtcPhantomLesion apply_growth(CtcPhantomLesion lesion, float growth_mm)
{
    if (lesion.height_mm == 0 && lesion.morphology == CTC_MORPHOLOGY_FLAT)
        lesion.height_mm = 2.5f;
    else if (lesion.height_mm == 0)
        lesion.height_mm = lesion.diameter_mm * (lesion.morphology == CTC_MORPHOLOGY_PEDUNCULATED ? 1.45f : 0.5f);
    lesion.height_mm *= 1 + growth_mm / lesion.diameter_mm;
    lesion.diameter_mm += growth_mm;
    return lesion;
}

static void add_polyp_sites(CtcColonGeometry *geometry, const CtcPhantomOptions *options,
                            const CtcPhantomLayout *layout)
{
    const CtcPhantomLesion *lesions = options->has_custom_lesions ? options->lesions : layout->lesions;
    int count = options->has_custom_lesions ? options->lesion_count : layout->lesion_count;
    for (int i = 0; i < count; i++) {
        CtcPolypSite site = {.polyp = {.number = i + 1, .lesion = apply_growth(lesions[i], options->growth_mm)},
                             .section_index =
                                 find_section_index(geometry, lesions[i].segment, lesions[i].segment_fraction)};
        g_array_append_val(geometry->sites, site);
    }
}

static bool is_near_site(const CtcColonGeometry *geometry, const CtcPolypSite *site, float distance_mm, float margin_mm)
{
    return fabsf(ctc_colon_geometry_get_section(geometry, site->section_index)->distance_mm - distance_mm) <
           margin_mm + site->polyp.lesion.diameter_mm / 2;
}

static void add_ring(CtcColonGeometry *geometry, const CtcColonCrossSection *section, GRand *rand)
{
    bool has_folds = section->segment != CTC_SEGMENT_RECTUM;
    for (guint i = 0; i < geometry->sites->len; i++)
        has_folds &= !is_near_site(geometry, &g_array_index(geometry->sites, CtcPolypSite, i), section->distance_mm,
                                   POLYP_CLEARANCE_MM);
    CtcFoldRing ring = {.frame = section->frame};
    for (int i = 0; i < CTC_FOLDS_PER_RING; i++) {
        ring.crest[i] = ctc_frame_get_direction(&section->frame, 2 * G_PI * i / CTC_FOLDS_PER_RING +
                                                                     ctc_sample_uniform(rand, -0.3f, 0.3f));
        ring.offset_mm[i] = ctc_sample_uniform(rand, -2, 2);
        ring.height_mm[i] = has_folds * section->radius_mm * ctc_sample_uniform(rand, 0.22f, 0.36f);
    }
    g_array_append_val(geometry->rings, ring);
}

/* Adds a ring of folds at the narrowing between each two haustra. */
static void add_haustra(CtcColonGeometry *geometry, GRand *rand)
{
    int total = (int)geometry->sections->len;
    for (int first = 0, count; first < total; first += count) {
        count = g_rand_int_range(rand, 8, 12);
        int middle = MIN(first + count / 2, total - 1);
        add_ring(geometry, ctc_colon_geometry_get_section(geometry, middle), rand);
        bool has_folds = g_array_index(geometry->rings, CtcFoldRing, geometry->rings->len - 1).height_mm[0] > 0;
        for (int i = first; i < MIN(first + count, total); i++) {
            CtcColonCrossSection *section = ctc_colon_geometry_get_section(geometry, i);
            section->ring_index = (int)geometry->rings->len - 1;
            section->radius_mm *=
                1 - has_folds * HAUSTRAL_NARROWING_FRACTION * (1 - sinf(G_PI * abs(i - middle) / count));
        }
    }
}

static void round_ends(CtcColonGeometry *geometry)
{
    int last = (int)geometry->sections->len - 1;
    float length_mm = ctc_colon_geometry_get_section(geometry, last)->distance_mm;
    for (int i = 0; i <= last; i++) {
        CtcColonCrossSection *section = ctc_colon_geometry_get_section(geometry, i);
        float end_distance_radii = ctc_min(section->distance_mm, length_mm - section->distance_mm) / section->radius_mm;
        if (end_distance_radii < 1)
            section->radius_mm *= sqrtf(end_distance_radii * (2 - end_distance_radii));
    }
}

static void collapse_lumen(CtcColonGeometry *geometry, int middle, float length_mm)
{
    float middle_mm = ctc_colon_geometry_get_section(geometry, middle)->distance_mm;
    for (guint i = 0; i < geometry->sections->len; i++) {
        CtcColonCrossSection *section = ctc_colon_geometry_get_section(geometry, i);
        float open_fraction =
            ctc_clamp((fabsf(section->distance_mm - middle_mm) - length_mm / 2) / COLLAPSE_TAPER_MM, 0, 1);
        section->radius_mm =
            ctc_interpolate_linear(CLOSED_RADIUS_MM, section->radius_mm, open_fraction * (2 - open_fraction));
    }
    for (int i = (int)geometry->sites->len - 1; i >= 0; i--)
        if (is_near_site(geometry, &g_array_index(geometry->sites, CtcPolypSite, i), middle_mm,
                         length_mm / 2 + COLLAPSE_TAPER_MM / 2))
            g_array_remove_index(geometry->sites, i);
}

/* Returns the height, against gravity, of the lowest point of the cross-section @index. */
static float compute_min_height_mm(const CtcColonGeometry *geometry, int index)
{
    const CtcColonCrossSection *section = ctc_colon_geometry_get_section(geometry, index);
    return -ctc_vec3_dot(section->frame.origin, geometry->gravity) -
           section->radius_mm * ctc_vec3_get_length(ctc_vec3_cross(section->frame.normal, geometry->gravity));
}

/* Fills the basin around the cross-section @bottom with fluid to @depth_mm, unless the basin has a lower cross-section
 * or is already filled. */
static void fill_basin(CtcColonGeometry *geometry, int bottom, float depth_mm)
{
    int last = (int)geometry->sections->len - 1, low = bottom, high = bottom;
    float level_mm = compute_min_height_mm(geometry, bottom) + depth_mm;
    while (low > 0 && compute_min_height_mm(geometry, low - 1) < level_mm)
        low--;
    while (high < last && compute_min_height_mm(geometry, high + 1) < level_mm)
        high++;
    for (int i = low; i <= high; i++)
        if (compute_min_height_mm(geometry, i) < compute_min_height_mm(geometry, bottom) ||
            isfinite(ctc_colon_geometry_get_section(geometry, i)->fluid_level_mm))
            return;
    for (int i = MAX(low - FLUID_MARGIN_SECTIONS, 0); i <= MIN(high + FLUID_MARGIN_SECTIONS, last); i++)
        if ((i >= low && i <= high) || compute_min_height_mm(geometry, i) >= level_mm)
            ctc_colon_geometry_get_section(geometry, i)->fluid_level_mm =
                ctc_max(level_mm, ctc_colon_geometry_get_section(geometry, i)->fluid_level_mm);
}

/* Returns the distance from the wall to the centroid of the head of @lesion. */
static float compute_centroid_height_mm(const CtcPhantomLesion *lesion, float lumen_radius_mm)
{
    float a = lesion->diameter_mm / 2, h = lesion->height_mm;
    if (lesion->morphology == CTC_MORPHOLOGY_PEDUNCULATED)
        return h - a;
    /* The centroid of half an ellipsoid, plus a correction for the curvature of the wall. */
    return 3 * h / 8 + a * a / (10 * lumen_radius_mm);
}

static void compute_site_position(const CtcColonGeometry *geometry, CtcPolypSite *site)
{
    const CtcColonCrossSection *section = ctc_colon_geometry_get_section(geometry, site->section_index);
    CtcPhantomPolyp *polyp = &site->polyp;
    site->inward = ctc_vec3_scale(ctc_frame_get_direction(&section->frame, polyp->lesion.angle_deg * G_PI / 180), -1);
    site->base_mm = ctc_vec3_add_scaled(section->frame.origin, site->inward, -section->radius_mm);
    polyp->center_mm = ctc_vec3_add_scaled(site->base_mm, site->inward,
                                           compute_centroid_height_mm(&polyp->lesion, ctc_max(section->radius_mm, 1)));
    polyp->distance_from_anus_mm = section->distance_mm;
    polyp->submerged = -ctc_vec3_dot(polyp->center_mm, geometry->gravity) < section->fluid_level_mm;
}

CtcColonGeometry *ctc_colon_geometry_new(const CtcPhantomOptions *options, CtcPosition position)
{
    const CtcPhantomLayout *layout = ctc_phantom_get_layout(options);
    g_autoptr(GRand) rand = g_rand_new_with_seed(options->seed);
    CtcColonGeometry *geometry = g_new(CtcColonGeometry, 1);
    *geometry = (CtcColonGeometry){.sections = g_array_new(false, false, sizeof(CtcColonCrossSection)),
                                   .rings = g_array_new(false, false, sizeof(CtcFoldRing)),
                                   .sites = g_array_new(false, false, sizeof(CtcPolypSite)),
                                   .gravity = ctc_position_get_gravity(position)};
    build_sections(geometry, layout, position, rand);
    geometry->valve_section_index = find_section_index(geometry, CTC_SEGMENT_CECUM, 0);
    add_polyp_sites(geometry, options, layout);
    add_haustra(geometry, rand);
    round_ends(geometry);
    for (CtcSegment segment = CTC_SEGMENT_RECTUM; segment <= CTC_SEGMENT_CECUM; segment++)
        if (options->collapsed[segment] ||
            (segment == CTC_SEGMENT_SIGMOID && position == CTC_POSITION_SUPINE && !options->small))
            collapse_lumen(geometry, find_section_index(geometry, segment, 0.55f), layout->collapse_length_mm);
    float depth_radii = options->untagged ? UNTAGGED_DEPTH_RADII : TAGGED_DEPTH_RADII;
    for (guint i = 0; i < geometry->sections->len; i++)
        if (ctc_colon_geometry_get_section(geometry, i)->radius_mm > 0)
            fill_basin(geometry, i, depth_radii * ctc_colon_geometry_get_section(geometry, i)->radius_mm);
    for (guint i = 0; i < geometry->sites->len; i++)
        compute_site_position(geometry, &g_array_index(geometry->sites, CtcPolypSite, i));
    return geometry;
}

void ctc_colon_geometry_free(CtcColonGeometry *geometry)
{
    g_array_unref(geometry->sections);
    g_array_unref(geometry->rings);
    g_array_unref(geometry->sites);
    g_free(geometry);
}
