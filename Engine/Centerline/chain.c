/* The best chain starts low in the middle of the pelvis, includes the wide components and the left flank, crosses
 * little tissue, and ends in a wide component low on the right. Scores are in millimeters of tissue crossed. A
 * traversal is a component with a direction, numbered 2 * component, plus 1 if reversed. A beam search retains the
 * best chains that end in each traversal. */
#include "Engine/Centerline/chain.h"

#include <string.h>

/* Only this many of the largest components are searched; the others are bubbles. */
constexpr int MAX_COMPONENTS = 128;
/* Chains compete for a beam only if they contain the same subset of this many largest components. Otherwise chains
 * that collect the right colon's gain too early displace the one that still has to end there. */
constexpr int BEAM_KEY_COMPONENTS = 3;
/* Components that a reader included precede the largest, and up to this many of them extend the key. */
constexpr int BEAM_KEY_INCLUDED_COMPONENTS = 3;
constexpr int MAX_BEAM_KEYS = 1 << (BEAM_KEY_COMPONENTS + BEAM_KEY_INCLUDED_COMPONENTS);
/* The gain of a component that a reader included, and the cost of an excluded one. It outweighs any gap. */
constexpr int ASSIGNMENT_GAIN = 5000;
constexpr int BEAM_WIDTH = 2;
/* A real colon needs a few thousand extensions. This limit bounds the time for an abdomen with many bubbles. */
constexpr int MAX_EXTENDED_CHAINS = 100000;
/* The gain for width starts at the first radius, which small bowel seldom exceeds, and saturates at the second. */
constexpr int WIDE_MIN_RADIUS_MM = 11;
constexpr int WIDE_FULL_RADIUS_MM = 16;
constexpr float WIDE_GAIN_PER_MM = 0.5f;
/* The gain for width doubles beyond this distance right of the midline, where a wide component cannot be the
 * stomach. */
constexpr int RIGHT_FLANK_MM = 50;
/* The gain for narrow bowel is too small to justify a detour through the ileum. Such components serve to shorten
 * gaps. */
constexpr float NARROW_GAIN_PER_MM = 0.25f;
constexpr int NARROW_GAIN_LIMIT = 40;
/* Narrow bowel that is full of tagged fluid is more often small bowel than colon, so it must shorten a gap to be
 * included. */
constexpr float TAGGED_COST_PER_MM = 0.1f;
/* The relative cost of a millimeter of gap in open lumen, and in missing slices. */
constexpr float OPEN_GAP_WEIGHT = 0.15f;
constexpr float MISSING_GAP_WEIGHT = 0.25f;
/* A gap of this length costs twice as much per millimeter, which favors chains through intermediate pockets. */
constexpr int LONG_GAP_MM = 300;
/* Every colon ascends the left flank, however narrow it is there. A chain gains its maximum of x + weight * z, which
 * is greater at the splenic flexure than in the stomach. */
constexpr float FLANK_UPWARD_WEIGHT = 0.5f;
/* The cost of a start's height, and of its lateral and anterior offset up to the limit at which it cannot be the
 * rectum. */
constexpr int START_COST_PER_MM = 2;
constexpr int START_MAX_OFFSET_MM = 60;
constexpr int NARROW_START_COST = 60;
/* Narrower gas below the rectum is in the tube, the vagina or a skin fold, so its lower position does not reduce its
 * cost. */
constexpr int RECTUM_MIN_RADIUS_MM = 8;
/* The gain of a wide end that is at least this far right of the midline and this far below the top of the bowel. */
constexpr int CECUM_GAIN = 400;
constexpr int CECUM_RIGHT_OF_MIDLINE_MM = 40;
constexpr int CECUM_BELOW_TOP_MM = 250;
/* The range of radii over which an end counts as wide. The rectum and cecum are the widest segments. */
constexpr int END_MIN_RADIUS_MM = 6;
constexpr int END_FULL_RADIUS_MM = 16;
/* The direction and width of an end are measured over this many spheres. */
constexpr int END_SPHERES = 12;
/* The turn penalty of a round pocket, which has no direction. */
constexpr float POCKET_TURN_PENALTY = 0.15f;

typedef struct {
    float score, flank_score;
    int traversal, previous; /* the index of the chain that this one extends, or -1 */
    uint64_t visited[MAX_COMPONENTS / 64];
} Chain;

typedef struct {
    const GPtrArray *components;
    const CtcBody *body;
    float bottom_mm, top_mm; /* the z range of the bowel */
    int traversal_count, key_count;
    float gain[MAX_COMPONENTS], flank_score[MAX_COMPONENTS];
    float gap_cost[2 * MAX_COMPONENTS][2 * MAX_COMPONENTS];
    int beams[2 * MAX_COMPONENTS][MAX_BEAM_KEYS][BEAM_WIDTH]; /* indices of chains, or -1 */
    float min_scores[MAX_BEAM_KEYS][2 * MAX_COMPONENTS];      /* of the last chain in each beam */
    GArray *chains;
} Search;

static const CtcPath *get_axis(const Search *search, int traversal)
{
    return ((const CtcComponent *)search->components->pdata[traversal / 2])->axis;
}

/* Returns the sphere `inward` steps from the entry of `traversal`. Its exit is the entry of `traversal` ^ 1. */
static CtcSphere get_entry_sphere(const Search *search, int traversal, int inward)
{
    return ctc_path_get_sphere_from_end(get_axis(search, traversal), traversal & 1, inward);
}

static float compute_ramp(float value, float from, float to)
{
    return ctc_clamp((value - from) / (to - from), 0, 1);
}

static float compute_component_gain(const CtcComponent *component, const CtcBody *body)
{
    if (component->assignment != CTC_ASSIGNMENT_AUTOMATIC)
        return component->assignment == CTC_ASSIGNMENT_INCLUDED ? ASSIGNMENT_GAIN : -ASSIGNMENT_GAIN;
    const CtcPath *axis = component->axis;
    float length_mm = ctc_axis_get_length_mm(axis), wide = 0;
    for (int i = 0; i < (int)axis->len; i++) {
        CtcSphere sphere = ctc_path_get_sphere(axis, i);
        float side_weight = ctc_body_get_left_offset_mm(body, sphere.center_mm) < -RIGHT_FLANK_MM ? 2 : 1;
        wide += side_weight * compute_ramp(sphere.radius_mm, WIDE_MIN_RADIUS_MM, WIDE_FULL_RADIUS_MM) / axis->len;
    }
    float tagged_mm = component->tagged_fraction * length_mm, other_mm = length_mm - tagged_mm;
    return WIDE_GAIN_PER_MM * ctc_min(wide * length_mm, 2 * other_mm) +
           ctc_min(NARROW_GAIN_PER_MM * other_mm, NARROW_GAIN_LIMIT) - TAGGED_COST_PER_MM * tagged_mm;
}

/* Returns 0 if `traversal` continues in `direction`, that of the preceding gap, and 1 if it reverses. */
static float compute_turn_penalty(const Search *search, int traversal, CtcVec3 direction)
{
    if (get_axis(search, traversal)->len == 1)
        return POCKET_TURN_PENALTY;
    CtcVec3 inward = ctc_vec3_normalize(ctc_vec3_subtract(get_entry_sphere(search, traversal, END_SPHERES).center_mm,
                                                          get_entry_sphere(search, traversal, 0).center_mm));
    return (1 - ctc_vec3_dot(inward, direction)) / 2;
}

static float compute_gap_cost(const Search *search, const CtcMask *mask, int from_traversal, int to_traversal)
{
    CtcVec3 from = get_entry_sphere(search, from_traversal ^ 1, 0).center_mm,
            to = get_entry_sphere(search, to_traversal, 0).center_mm;
    CtcVec3 direction = ctc_vec3_normalize(ctc_vec3_subtract(to, from));
    float length_mm = ctc_vec3_get_distance(from, to), gap_mm = 0;
    int steps = (int)(length_mm / CTC_DOWNSAMPLED_SPACING_MM) + 1;
    for (int i = 0; i < steps; i++) {
        uint8_t label =
            ctc_downsampled_mask_get_label(mask, ctc_vec3_add_scaled(from, direction, (i + 0.5f) * length_mm / steps));
        /* Lumen in the middle of a long gap belongs to another loop, and does not reduce the cost. */
        bool is_near_end = MIN(i, steps - 1 - i) < END_SPHERES;
        float weight = label == CTC_DOWNSAMPLED_MISSING               ? MISSING_GAP_WEIGHT
                       : label >= CTC_DOWNSAMPLED_FULL && is_near_end ? OPEN_GAP_WEIGHT
                                                                      : 1;
        gap_mm += weight * length_mm / steps;
    }
    float turn_penalty = compute_turn_penalty(search, to_traversal, direction) +
                         compute_turn_penalty(search, from_traversal ^ 1, ctc_vec3_scale(direction, -1));
    return gap_mm * (1 + gap_mm / LONG_GAP_MM) * (1 + turn_penalty) / 2;
}

/* Returns the maximum radius near the entry of `traversal`. */
static float get_entry_radius_mm(const Search *search, int traversal)
{
    float max_radius_mm = 0;
    for (int i = 0; i < 2 * END_SPHERES; i++)
        max_radius_mm = ctc_max(max_radius_mm, get_entry_sphere(search, traversal, i).radius_mm);
    return max_radius_mm;
}

static float compute_start_cost(const Search *search, int traversal)
{
    CtcSphere sphere = get_entry_sphere(search, traversal, 0);
    CtcVec3 offset = ctc_body_get_offset(search->body, sphere.center_mm);
    float height_mm = ctc_max(sphere.center_mm.z - sphere.radius_mm, search->bottom_mm);
    float offset_mm = ctc_min(fabsf(offset.x) + ctc_max(-offset.y, 0), START_MAX_OFFSET_MM);
    float narrow = 1 - compute_ramp(get_entry_radius_mm(search, traversal), END_MIN_RADIUS_MM, END_FULL_RADIUS_MM);
    return START_COST_PER_MM * (height_mm + offset_mm) + NARROW_START_COST * narrow;
}

static float compute_end_gain(const Search *search, int traversal)
{
    CtcVec3 end = get_entry_sphere(search, traversal ^ 1, 0).center_mm;
    float right = compute_ramp(-ctc_body_get_left_offset_mm(search->body, end), 0, CECUM_RIGHT_OF_MIDLINE_MM);
    float low = compute_ramp(search->top_mm - end.z, 0, CECUM_BELOW_TOP_MM);
    float wide = compute_ramp(get_entry_radius_mm(search, traversal ^ 1), END_MIN_RADIUS_MM, END_FULL_RADIUS_MM);
    /* A reader may include a poorly distended cecum. */
    if (((const CtcComponent *)search->components->pdata[traversal / 2])->assignment == CTC_ASSIGNMENT_INCLUDED)
        wide = 1;
    return CECUM_GAIN * wide * (right + low + 3 * right * low) / 5;
}

static Chain *get_chain(const Search *search, int index)
{
    return &g_array_index(search->chains, Chain, index);
}

static float get_chain_score(const Search *search, int index)
{
    return index < 0 ? -INFINITY : get_chain(search, index)->score;
}

/* Returns the key of the beam for which a chain competes that extends `chain` by `traversal`. */
static int get_beam_key(const Search *search, const Chain *chain, int traversal)
{
    return (int)(chain->visited[0] | 1u << MIN(traversal / 2, 31)) & (search->key_count - 1);
}

/* `chain` must exceed the minimum score of its beam, which is sorted by descending score. */
static void insert_into_beam(Search *search, Chain chain)
{
    int key = get_beam_key(search, &chain, chain.traversal), slot = BEAM_WIDTH - 1,
        *beam = search->beams[chain.traversal][key];
    chain.visited[chain.traversal / 2 / 64] |= UINT64_C(1) << (chain.traversal / 2 % 64);
    for (; slot > 0 && chain.score > get_chain_score(search, beam[slot - 1]); slot--)
        beam[slot] = beam[slot - 1];
    beam[slot] = (int)search->chains->len;
    g_array_append_val(search->chains, chain);
    search->min_scores[key][chain.traversal] = get_chain_score(search, beam[BEAM_WIDTH - 1]);
}

static void extend_chain(Search *search, int index)
{
    const Chain chain = *get_chain(search, index);
    if (chain.score < search->min_scores[get_beam_key(search, &chain, chain.traversal)][chain.traversal])
        return;
    for (int traversal = 0; traversal < search->traversal_count; traversal++) {
        float flank_score = ctc_max(chain.flank_score, search->flank_score[traversal / 2]);
        float score = chain.score + (flank_score - chain.flank_score + search->gain[traversal / 2] -
                                     search->gap_cost[chain.traversal][traversal]);
        if (score <= search->min_scores[get_beam_key(search, &chain, traversal)][traversal] ||
            (chain.visited[traversal / 2 / 64] >> (traversal / 2 % 64) & 1))
            continue;
        Chain extended = chain;
        extended.score = score;
        extended.flank_score = flank_score;
        extended.traversal = traversal;
        extended.previous = index;
        insert_into_beam(search, extended);
    }
}

static float compute_max_projection(const CtcPath *axis, CtcVec3 direction)
{
    float max_projection = -INFINITY;
    for (int i = 0; i < (int)axis->len; i++)
        max_projection = ctc_max(max_projection, ctc_vec3_dot(ctc_path_get_sphere(axis, i).center_mm, direction));
    return max_projection;
}

static void compute_z_range(Search *search)
{
    float bottom_mm = INFINITY;
    search->top_mm = -INFINITY;
    for (int traversal = 0; traversal < search->traversal_count; traversal += 2) {
        const CtcPath *axis = get_axis(search, traversal);
        float max_radius_mm = ctc_path_get_max_radius_mm(axis, 0, (int)axis->len);
        search->top_mm = ctc_max(search->top_mm, compute_max_projection(axis, ctc_make_vec3(0, 0, 1)));
        if (max_radius_mm >= RECTUM_MIN_RADIUS_MM || traversal == 0)
            bottom_mm = ctc_min(bottom_mm, -compute_max_projection(axis, ctc_make_vec3(0, 0, -1)) - max_radius_mm);
    }
    search->bottom_mm = bottom_mm;
}

static int find_best_chain(const Search *search)
{
    float best_score = -INFINITY;
    int best = 0;
    for (int traversal = 0; traversal < search->traversal_count; traversal++) {
        float end_gain = compute_end_gain(search, traversal);
        for (int key = 0; key < search->key_count; key++) {
            int index = search->beams[traversal][key][0];
            if (get_chain_score(search, index) + end_gain > best_score) {
                best_score = get_chain_score(search, index) + end_gain;
                best = index;
            }
        }
    }
    return best;
}

/* A round pocket has no direction, so no chain enters it by its second traversal. */
static bool is_redundant(const Search *search, int traversal)
{
    return (traversal & 1) && get_axis(search, traversal)->len == 1;
}

static int get_reverse(const Search *search, int traversal)
{
    return is_redundant(search, traversal ^ 1) ? traversal : traversal ^ 1;
}

static void precompute_scores(Search *search, const CtcMask *mask)
{
    CtcVec3 flank_direction = ctc_rotate_quarter_turns(ctc_make_vec3(1, 0, FLANK_UPWARD_WEIGHT),
                                                       CTC_QUARTER_TURN_COUNT - search->body->quarter_turns);
    int count = search->traversal_count;
    for (int i = 0; i < count / 2; i++) {
        search->gain[i] = compute_component_gain(search->components->pdata[i], search->body);
        search->flank_score[i] = compute_max_projection(get_axis(search, 2 * i), flank_direction);
    }
    for (int key = 0; key < search->key_count; key++)
        for (int traversal = 0; traversal < count; traversal++)
            search->min_scores[key][traversal] = -INFINITY;
#pragma omp parallel for schedule(dynamic, 4)
    for (int from = 0; from < count; from++)
        for (int to = 0; to < (from & ~1); to++)
            if (!is_redundant(search, from) && !is_redundant(search, to))
                search->gap_cost[from][to] = compute_gap_cost(search, mask, from, to);
    for (int from = 0; from < count; from++)
        for (int to = 0; to < count; to++) {
            if (is_redundant(search, to))
                search->gap_cost[from][to] = INFINITY;
            else if (is_redundant(search, from))
                search->gap_cost[from][to] = search->gap_cost[from - 1][to];
            else if (to / 2 > from / 2)
                search->gap_cost[from][to] = search->gap_cost[get_reverse(search, to)][get_reverse(search, from)];
        }
}

GArray *ctc_find_chain(const GPtrArray *components, const CtcMask *mask, const CtcBody *body)
{
    g_autoptr(GArray) chains = g_array_new(false, false, sizeof(Chain));
    g_autofree Search *search = g_new0(Search, 1);
    search->components = components;
    search->body = body;
    search->traversal_count = 2 * MIN(components->len, MAX_COMPONENTS);
    search->key_count = 1 << BEAM_KEY_COMPONENTS;
    for (guint i = 0; i < MIN(components->len, BEAM_KEY_INCLUDED_COMPONENTS); i++)
        search->key_count <<= ((const CtcComponent *)components->pdata[i])->assignment == CTC_ASSIGNMENT_INCLUDED;
    search->chains = chains;
    memset(search->beams, -1, sizeof search->beams);
    precompute_scores(search, mask);
    compute_z_range(search);
    for (int traversal = 0; traversal < search->traversal_count; traversal++) {
        float flank_score = search->flank_score[traversal / 2];
        insert_into_beam(search,
                         (Chain){flank_score + search->gain[traversal / 2] - compute_start_cost(search, traversal),
                                 flank_score,
                                 traversal,
                                 -1,
                                 {0}});
    }
    for (int index = 0; index < MIN((int)chains->len, MAX_EXTENDED_CHAINS); index++)
        extend_chain(search, index);

    GArray *links = g_array_new(false, false, sizeof(CtcChainLink));
    for (int index = find_best_chain(search); index >= 0; index = get_chain(search, index)->previous) {
        int traversal = get_chain(search, index)->traversal;
        CtcChainLink link = {components->pdata[traversal / 2], traversal & 1};
        g_array_prepend_val(links, link);
    }
    return links;
}
