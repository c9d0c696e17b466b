#include "Engine/Centerline/colon_path.h"

#include "Engine/Centerline/chain_path.h"
#include "Engine/Centerline/corrections.h"
#include "Engine/Centerline/geodesic_labels.h"
#include "Engine/Centerline/landmarks.h"
#include "Engine/Centerline/small_bowel_tail.h"
#include "Engine/Centerline/tagged_branches.h"

/* Added to the radius of an opening, so that a cut separates its two sides. */
constexpr int CUT_MARGIN_MM = 5;
/* Each cut repeats the tracing. Small bowel may touch the cecum at several points. */
constexpr int MAX_TAIL_CUTS = 3;

/* One attempt to trace the colon. It leaves the lumen unchanged. */
typedef struct {
    CtcMask *mask;
    GPtrArray *components;
    GArray *chain; /* nullptr without components */
    CtcPath *path;
    int neck; /* the index at which `path` enters small bowel within the last link of `chain`, or -1 */
} Trace;

static void trace_free(Trace *trace)
{
    ctc_mask_free(trace->mask);
    g_ptr_array_unref(trace->components);
    g_clear_pointer(&trace->chain, g_array_unref);
    g_array_unref(trace->path);
    g_free(trace);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

/* Returns the index of the link of `chain` whose axis is nearest to `point_mm`. */
static guint find_nearest_link(const GArray *chain, CtcVec3 point_mm)
{
    float min_distance_mm = INFINITY;
    guint nearest = 0;
    for (guint k = 0; k < chain->len; k++) {
        const CtcPath *axis = g_array_index(chain, CtcChainLink, k).component->axis;
        for (int i = 0; i < (int)axis->len; i++) {
            float distance_mm = ctc_vec3_get_distance(ctc_path_get_sphere(axis, i).center_mm, point_mm);
            nearest = distance_mm < min_distance_mm ? k : nearest;
            min_distance_mm = ctc_min(min_distance_mm, distance_mm);
        }
    }
    return nearest;
}

/* Sets `path` and `neck` of `trace`, and removes the links of small bowel from the end of its chain. */
static void build_path(Trace *trace, const CtcLumen *lumen, const CtcColonPath *colon_path)
{
    CtcBody *body = colon_path->body;
    for (guint link_count = trace->chain->len;;) {
        g_array_unref(trace->path);
        trace->path = ctc_chain_build_path(g_array_set_size(trace->chain, link_count), trace->mask);
        CtcTail tail = ctc_colon_path_find_small_bowel_tail(&(CtcColonPath){.path = trace->path, .body = body}, lumen);
        bool is_included = ctc_corrections_include_path_beyond(colon_path->corrections, trace->path, tail.last_wide);
        trace->neck = is_included ? -1 : tail.neck;
        if (trace->neck >= 0)
            link_count =
                find_nearest_link(trace->chain, ctc_path_get_sphere(trace->path, tail.last_wide).center_mm) + 1;
        if (link_count == trace->chain->len)
            return;
    }
}

static Trace *trace_new(const CtcLumen *lumen, const CtcColonPath *colon_path, CtcSeparation separation)
{
    Trace *trace = g_new(Trace, 1);
    *trace = (Trace){.mask = ctc_downsampled_mask_new(lumen), .path = ctc_path_new(), .neck = -1};
    trace->components = ctc_find_components(trace->mask, lumen, separation);
    if (trace->components->len == 0)
        return trace;
    ctc_assign_components(colon_path->corrections, trace->components, trace->mask, lumen);
    trace->chain = ctc_find_chain(trace->components, trace->mask, colon_path->body);
    build_path(trace, lumen, colon_path);
    return trace;
}

static bool may_cross_bridge(const CtcPath *path, const CtcLumen *lumen, const CtcBody *body)
{
    for (int i = 0; i < (int)path->len; i++)
        if (ctc_lumen_may_be_bridge(lumen, body, ctc_path_get_sphere(path, i)))
            return true;
    return false;
}

static bool is_complete(const Trace *trace, CtcBody *body)
{
    const CtcColonPath colon_path = {.path = trace->path, .body = body};
    return trace->chain != nullptr && ctc_colon_path_starts_in_rectum(&colon_path) &&
           ctc_colon_path_ends_in_cecum(&colon_path) && !ctc_landmarks_has_reversed_flexures(&colon_path);
}

static void append_cut(CtcPath *cuts, CtcSphere opening)
{
    ctc_path_append_sphere(cuts, (CtcSphere){opening.center_mm, opening.radius_mm + CUT_MARGIN_MM});
}

/* Appends to `cuts` those that separate the bowel which `corrections` exclude from the colon. */
static void cut_excluded_bowel(CtcPath *cuts, const CtcLumen *lumen, const GArray *corrections)
{
    for (int pass = 0; corrections->len > 0 && pass < MAX_TAIL_CUTS; pass++) {
        g_autoptr(CtcMask) mask = ctc_downsampled_mask_new(lumen);
        g_autoptr(GPtrArray) components = ctc_find_components(mask, lumen, (CtcSeparation){.cuts = cuts});
        g_autoptr(CtcPath) junctions = ctc_path_new();
        if (!ctc_find_excluded_junctions(corrections, components, mask, lumen, junctions))
            return;
        for (int i = 0; i < (int)junctions->len; i++)
            append_cut(cuts, ctc_path_get_sphere(junctions, i));
    }
}

/* Returns the new final trace of `lumen`, and sets the ileum of `colon_path`. */
static Trace *trace_colon(CtcColonPath *colon_path, const CtcLumen *lumen)
{
    CtcBody *body = colon_path->body;
    g_autoptr(CtcPath) cuts = ctc_path_new();
    cut_excluded_bowel(cuts, lumen, colon_path->corrections);
    CtcSeparation separation = {.cuts = cuts};
    Trace *trace = trace_new(lumen, colon_path, separation);
    /* Tagged small bowel that touches two parts of the colon is a short cut between them, after which the path
     * traverses the colon backward. */
    if (!is_complete(trace, body) && may_cross_bridge(trace->path, lumen, body)) {
        CtcSeparation strict_separation = {cuts, body};
        g_autoptr(Trace) retrace = trace_new(lumen, colon_path, strict_separation);
        if (is_complete(retrace, body)) {
            separation = strict_separation;
            trace_free(trace);
            trace = g_steal_pointer(&retrace);
        }
    }
    for (int cut_count = 0; trace->neck >= 0 && cut_count < MAX_TAIL_CUTS; cut_count++) {
        CtcSphere opening = ctc_path_get_sphere(trace->path, trace->neck);
        if (cut_count == 0)
            colon_path->ileum_mm = opening.center_mm;
        colon_path->has_ileum = true;
        append_cut(cuts, opening);
        trace_free(trace);
        trace = trace_new(lumen, colon_path, separation);
    }
    if (trace->neck >= 0)
        g_array_set_size(trace->path, trace->neck + 1);
    return trace;
}

CtcColonPath *ctc_colon_path_extract(CtcLumen *lumen, CtcBody *body, const GArray *corrections)
{
    CtcColonPath *colon_path = g_atomic_rc_box_new0(CtcColonPath);
    colon_path->body = body;
    colon_path->corrections = ctc_centerline_corrections_new();
    if (corrections != nullptr)
        g_array_append_vals(colon_path->corrections, corrections->data, corrections->len);
    g_autoptr(Trace) trace = trace_colon(colon_path, lumen);
    colon_path->path = g_array_ref(trace->path);
    if (trace->chain == nullptr)
        return colon_path;
    for (guint k = 0; k < trace->chain->len; k++)
        colon_path->open_mm += ctc_axis_get_length_mm(g_array_index(trace->chain, CtcChainLink, k).component->axis);
    colon_path->starts_in_rectum = ctc_colon_path_starts_in_rectum(colon_path);
    colon_path->ends_in_cecum = ctc_colon_path_ends_in_cecum(colon_path);
    colon_path->geodesic_labels = g_steal_pointer(&trace->mask);
    ctc_colon_path_compute_geodesic_labels(colon_path, trace->components, trace->chain, lumen);
    return colon_path;
}

CtcColonPath *ctc_colon_path_ref(CtcColonPath *colon_path)
{
    return g_atomic_rc_box_acquire(colon_path);
}

static void colon_path_clear(void *data)
{
    CtcColonPath *colon_path = data;
    g_array_unref(colon_path->path);
    g_array_unref(colon_path->corrections);
    ctc_body_free(colon_path->body);
    ctc_mask_free(colon_path->geodesic_labels);
}

void ctc_colon_path_unref(CtcColonPath *colon_path)
{
    if (colon_path != nullptr)
        g_atomic_rc_box_release_full(colon_path, colon_path_clear);
}
