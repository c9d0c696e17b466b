#include "Engine/Centerline/landmarks.h"

/* A flexure is the path point that maximizes its height plus this weight times its lateral offset. */
constexpr float FLEXURE_OUTWARD_WEIGHT = 0.4f;
constexpr int FLEXURE_MIN_OFF_MIDLINE_MM = 20;
/* A loop whose top is lower above the anus is sigmoid. In a small body, the limit is a fraction of the pelvic width. */
constexpr int FLEXURE_MIN_ABOVE_ANUS_MM = 180;
constexpr float FLEXURE_MIN_ABOVE_ANUS_WIDTHS = 0.55f;
/* The left iliac bend is the path point that maximizes its lateral offset minus this weight times its height. */
constexpr float ILIAC_DOWNWARD_WEIGHT = 0.5f;
/* The maximum is broad, so the bend is the mean index under a softmax of this scale, which noise does not displace. */
constexpr int ILIAC_SOFTMAX_MM = 3;
/* The bend's offset to the left is at least this fraction of that of the splenic flexure. */
constexpr float ILIAC_MIN_LEFT_FRACTION = 0.6f;
/* Below its top third, the descending colon never rises by this much; the sigmoid does. */
constexpr int DESCENDING_MAX_RISE_MM = 25;
constexpr int RECTUM_MAX_OFF_MIDLINE_MM = 50;
constexpr int RECTUM_MAX_ANTERIOR_MM = 30;
/* A pelvic cecum may lie this far below the lower end of the rectum. */
constexpr int RECTUM_MAX_ABOVE_LOWEST_MM = 40;
/* Unless the path then descends this far, the highest point on the right is only the end of a partly traced
 * transverse colon. */
constexpr int ASCENDING_MIN_DROP_MM = 40;
/* The cecum lies about halfway from the hepatic flexure down to the anus. An end above this fraction indicates a
 * collapse. */
constexpr float CECUM_MIN_DROP_FRACTION = 0.3f;

static CtcVec3 get_center(const CtcColonPath *colon_path, int i)
{
    return ctc_path_get_sphere(colon_path->path, i).center_mm;
}

/* Returns the coordinate of sphere `i` along the patient's true left axis. Its origin is arbitrary. */
static float get_left_coordinate_mm(const CtcColonPath *colon_path, int i)
{
    return ctc_rotate_quarter_turns(get_center(colon_path, i), colon_path->body->quarter_turns).x;
}

/* `side` is 1 for the left and -1 for the right. */
static int find_upper_corner(const CtcColonPath *colon_path, int from, float side, float min_z_mm)
{
    int corner = -1;
    float best_score = -INFINITY;
    for (int i = from; i < (int)colon_path->path->len; i++) {
        CtcVec3 center_mm = get_center(colon_path, i);
        float score = center_mm.z + FLEXURE_OUTWARD_WEIGHT * side * get_left_coordinate_mm(colon_path, i);
        if (score > best_score && center_mm.z > min_z_mm &&
            side * ctc_body_get_left_offset_mm(colon_path->body, center_mm) > FLEXURE_MIN_OFF_MIDLINE_MM) {
            best_score = score;
            corner = i;
        }
    }
    return corner;
}

/* Returns the index of the first sphere after `from` that is more than `drop_mm` lower, or -1. */
static int find_first_below(const CtcColonPath *colon_path, int from, float drop_mm)
{
    for (int i = from; i >= 0 && i < (int)colon_path->path->len; i++)
        if (get_center(colon_path, i).z < get_center(colon_path, from).z - drop_mm)
            return i;
    return -1;
}

CtcFlexures ctc_landmarks_find_flexures(const CtcColonPath *colon_path)
{
    float pelvis_width_mm = ctc_body_get_width_mm(colon_path->body, get_center(colon_path, 0).z);
    float above_mm = ctc_min(FLEXURE_MIN_ABOVE_ANUS_MM, FLEXURE_MIN_ABOVE_ANUS_WIDTHS * pelvis_width_mm);
    float min_z_mm = ctc_colon_path_starts_in_rectum(colon_path) ? get_center(colon_path, 0).z + above_mm : -INFINITY;
    int splenic = find_upper_corner(colon_path, 0, 1, min_z_mm);
    int hepatic = splenic < 0 ? -1 : find_upper_corner(colon_path, splenic, -1, min_z_mm);
    return (CtcFlexures){splenic, find_first_below(colon_path, hepatic, ASCENDING_MIN_DROP_MM) < 0 ? -1 : hepatic};
}

bool ctc_landmarks_has_reversed_flexures(const CtcColonPath *colon_path)
{
    return find_upper_corner(colon_path, 0, -1, -INFINITY) < ctc_landmarks_find_flexures(colon_path).splenic;
}

static double get_iliac_score_mm(const CtcColonPath *colon_path, int i)
{
    return get_left_coordinate_mm(colon_path, i) - ILIAC_DOWNWARD_WEIGHT * get_center(colon_path, i).z;
}

int ctc_landmarks_find_left_iliac_bend(const CtcColonPath *colon_path, int from, int splenic)
{
    float top_third_mm =
        ctc_interpolate_linear(get_center(colon_path, splenic).z, get_center(colon_path, 0).z, 1.0f / 3);
    float min_left_mm =
        ILIAC_MIN_LEFT_FRACTION * ctc_body_get_left_offset_mm(colon_path->body, get_center(colon_path, splenic));
    float min_z_mm = INFINITY;
    double weight_sum = 0, index_sum = 0;
    for (int i = splenic; i >= from; i--) {
        CtcVec3 center_mm = get_center(colon_path, i);
        min_z_mm = ctc_min(min_z_mm, center_mm.z);
        if (min_z_mm < top_third_mm && center_mm.z > min_z_mm + DESCENDING_MAX_RISE_MM)
            break;
        if (ctc_body_get_left_offset_mm(colon_path->body, center_mm) <= min_left_mm)
            continue;
        double weight =
            exp((get_iliac_score_mm(colon_path, i) - get_iliac_score_mm(colon_path, splenic)) / ILIAC_SOFTMAX_MM);
        weight_sum += weight;
        index_sum += weight * i;
    }
    return weight_sum > 0 ? (int)lround(index_sum / weight_sum) : splenic;
}

bool ctc_colon_path_starts_in_rectum(const CtcColonPath *colon_path)
{
    CtcVec3 start = get_center(colon_path, 0), offset = ctc_body_get_offset(colon_path->body, start);
    for (int i = 0; i < (int)colon_path->path->len; i++)
        if (get_center(colon_path, i).z < start.z - RECTUM_MAX_ABOVE_LOWEST_MM)
            return false;
    return fabsf(offset.x) < RECTUM_MAX_OFF_MIDLINE_MM && offset.y > -RECTUM_MAX_ANTERIOR_MM;
}

bool ctc_colon_path_ends_in_cecum(const CtcColonPath *colon_path)
{
    int hepatic = ctc_landmarks_find_flexures(colon_path).hepatic;
    return hepatic >= 0 && find_first_below(colon_path, hepatic,
                                            CECUM_MIN_DROP_FRACTION *
                                                (get_center(colon_path, hepatic).z - get_center(colon_path, 0).z)) >= 0;
}
