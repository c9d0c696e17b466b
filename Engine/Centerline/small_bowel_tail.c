#include "Engine/Centerline/small_bowel_tail.h"

#include "Engine/Centerline/landmarks.h"
#include "Engine/Centerline/tagged_branches.h"

/* Bowel is narrow if it has the radius of small bowel, and under this fraction of the widest colon before it. */
constexpr float NARROW_RADIUS_FRACTION = 0.65f;
/* Each sphere counts by its radius minus the narrow limit, within this range, so that a cecum outweighs a poorly
 * distended ascending colon, but a locally dilated loop does not outweigh the small bowel before it. */
constexpr float MIN_EXCESS_RADIUS_MM = -2;
constexpr float MAX_EXCESS_RADIUS_MM = 8;
/* The minimum length of a tail, within which its neck is searched. */
constexpr int MIN_TAIL_SPHERES = 15;
/* A tail of this length cannot be a poorly distended cecum, or the gas above untagged fluid. */
constexpr int LONG_TAIL_SPHERES = 100;
/* A shorter one must end outside the cecum: this multiple of its inscribed radius from its center, which is this many
 * spheres before the tail. The axis may otherwise run along the cecal wall, where its spheres are small too. */
constexpr float CECUM_MAX_RADII = 3;
constexpr int CECUM_OFFSET_SPHERES = 10;
/* It must also be tagged over this fraction behind a constriction, or else have the course of the terminal ileum: this
 * far medially, with at most this fraction of the cecum's radius over this many spheres. */
constexpr float MIN_TAGGED_FRACTION = 0.5f;
constexpr int ILEUM_MIN_MEDIAL_MM = 15;
constexpr float ILEUM_MAX_RADIUS_FRACTION = 0.6f;
constexpr int ILEUM_SPHERES = 50;
constexpr CtcTail NO_TAIL = {-1, -1};

/* Returns the index after `from` that maximizes the cumulative excess radius, from which `path` is mostly narrow. */
static int find_narrow_suffix(const CtcPath *path, int from)
{
    float max_radius_mm = 0, sum_mm = 0, max_sum_mm = 0;
    int start = from;
    for (int i = from; i < (int)path->len; i++) {
        float radius_mm = ctc_path_get_sphere(path, i).radius_mm;
        max_radius_mm = ctc_max(max_radius_mm, radius_mm);
        float limit_mm = ctc_min(CTC_SMALL_BOWEL_MAX_RADIUS_MM, NARROW_RADIUS_FRACTION * max_radius_mm);
        sum_mm += ctc_clamp(radius_mm - limit_mm, MIN_EXCESS_RADIUS_MM, MAX_EXCESS_RADIUS_MM);
        if (sum_mm >= max_sum_mm) {
            max_sum_mm = sum_mm;
            start = i + 1;
        }
    }
    return start;
}

static int find_neck(const CtcPath *path, int start)
{
    int neck = start;
    for (int i = start; i < start + MIN_TAIL_SPHERES; i++)
        if (ctc_path_get_sphere(path, i).radius_mm < ctc_path_get_sphere(path, neck).radius_mm)
            neck = i;
    return neck;
}

static bool has_ileal_course(const CtcColonPath *colon_path, int start, int neck, CtcSphere cecum)
{
    const CtcPath *path = colon_path->path;
    CtcVec3 direction =
        ctc_vec3_subtract(ctc_path_get_sphere(path, start + MIN_TAIL_SPHERES).center_mm, cecum.center_mm);
    return ctc_rotate_quarter_turns(direction, colon_path->body->quarter_turns).x > ILEUM_MIN_MEDIAL_MM &&
           ctc_path_get_max_radius_mm(path, neck, neck + ILEUM_SPHERES) <
               ILEUM_MAX_RADIUS_FRACTION * ctc_path_get_max_radius_mm(path, start - 2 * CECUM_OFFSET_SPHERES, start);
}

/* Returns the narrow suffix of the path after the index `from` if it is small bowel, and NO_TAIL otherwise. */
static CtcTail find_tail_after(const CtcColonPath *colon_path, const CtcLumen *lumen, int from)
{
    const CtcPath *path = colon_path->path;
    int start = find_narrow_suffix(path, from), sphere_count = (int)path->len - start;
    if (sphere_count <= MIN_TAIL_SPHERES)
        return NO_TAIL;
    CtcTail tail = {MAX(start - 1, 0), find_neck(path, start)};
    CtcSphere cecum = ctc_path_get_sphere(path, MAX(start - CECUM_OFFSET_SPHERES, 0));
    bool is_long = sphere_count >= LONG_TAIL_SPHERES;
    if (!is_long && ctc_vec3_get_distance(cecum.center_mm, ctc_path_get_sphere_from_end(path, true, 0).center_mm) <
                        CECUM_MAX_RADII * cecum.radius_mm)
        return NO_TAIL;
    bool is_tagged_loop = ctc_path_get_sphere(path, tail.neck).radius_mm < CTC_OPENING_MAX_RADIUS_MM &&
                          ctc_lumen_compute_tagged_fraction(lumen, path, start) > MIN_TAGGED_FRACTION;
    /* The landmarks are those of the path without the tail, whose loops could be mistaken for flexures. */
    g_autoptr(CtcPath) colon = g_array_append_vals(ctc_path_new(), path->data, start + 1);
    CtcColonPath prefix = {.path = colon, .body = colon_path->body};
    bool is_small_bowel =
        ((is_long || is_tagged_loop) && ctc_colon_path_ends_in_cecum(&prefix)) ||
        (ctc_landmarks_find_flexures(&prefix).hepatic >= 0 && has_ileal_course(colon_path, start, tail.neck, cecum));
    return is_small_bowel ? tail : NO_TAIL;
}

CtcTail ctc_colon_path_find_small_bowel_tail(const CtcColonPath *colon_path, const CtcLumen *lumen)
{
    CtcTail tail = find_tail_after(colon_path, lumen, 0);
    /* If the right colon is narrow compared with the rest, the tail is compared with the right colon alone. */
    int hepatic = ctc_landmarks_find_flexures(colon_path).hepatic;
    return tail.neck < 0 && hepatic >= 0 ? find_tail_after(colon_path, lumen, hepatic) : tail;
}
