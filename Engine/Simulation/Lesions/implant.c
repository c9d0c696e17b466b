#include "Engine/Simulation/Lesions/implant.h"

#include "Engine/Simulation/Lesions/inserted_mask.h"

constexpr float MAX_MASS_DIAMETER_MM = 55.0f;
constexpr float MIN_HEIGHT_MM = 2.0f;
constexpr float MAX_FLAT_HEIGHT_MM = 3.0f;
constexpr float MIN_DRAPED_HEIGHT_MM = 1.5f;
/* The minimum gap between two implants, so that one mark cannot hit both. */
constexpr float MIN_GAP_MM = 6.0f;
/* An implant with less than this fraction of its nominal height is occluded by folds or by the opposite wall. */
constexpr float MIN_HEIGHT_FRACTION = 0.7f;
constexpr float DIAMETER_TOLERANCE = 0.25f;
constexpr float BLUR_RADIUS_SIGMAS = 2.0f;
/* Sampling a site is fast and building a mask is slow. After half of either limit, the on_fold and in_fluid constraints
 * of the spec are dropped. */
constexpr int MAX_SITE_ATTEMPTS = 2000;
constexpr int MAX_MASK_ATTEMPTS = 24;

typedef struct {
    CtcImplantKind kind;
    float diameter_mm, min_diameter_mm, max_diameter_mm;
    bool on_fold, in_fluid;
} ImplantSpec;

typedef struct {
    CtcVolume *scan;
    const CtcLumen *lumen;
    CtcVec3 blur_mm;
    GRand *rand;
    GArray *occupied; /* CtcSphere */
    GPtrArray *inserted_masks;
} InsertionContext;

const char *ctc_implant_kind_get_name(CtcImplantKind kind)
{
    static const char *const NAMES[] = {
        "Sessile",      "Stalked",         "Flat",        "Draped",          "LongStalked", "Carpet",
        "PolypoidMass", "SemiannularMass", "AnnularMass", "ObstructingMass", "Sham",        "Stool",
        "Lipoma",       "GassyStool",      "TaggedStool", "AdjacentOrgan",   "ThickFold",   "Impression"};
    static_assert(G_N_ELEMENTS(NAMES) == CTC_IMPLANT_KIND_COUNT);
    return NAMES[kind];
}

const char *ctc_immersion_get_name(CtcImmersion immersion)
{
    static const char *const NAMES[] = {"InGas", "AtFluidLevel", "UnderFluid"};
    return NAMES[immersion];
}

CtcMorphology ctc_implant_kind_get_morphology(CtcImplantKind kind)
{
    static const CtcMorphology POLYP_MORPHOLOGIES[] = {CTC_MORPHOLOGY_SESSILE, CTC_MORPHOLOGY_PEDUNCULATED,
                                                       CTC_MORPHOLOGY_FLAT, CTC_MORPHOLOGY_FLAT,
                                                       CTC_MORPHOLOGY_PEDUNCULATED};
    return kind < G_N_ELEMENTS(POLYP_MORPHOLOGIES) ? POLYP_MORPHOLOGIES[kind] : CTC_MORPHOLOGY_MASS;
}

/* 5% masses; polyps are 70% sessile, 15% stalked and 15% flat (13% in Pickhardt 2010), and a third are on folds (17 of
 * 50 in Yao 2009). */
CtcImplantOptions ctc_implant_get_default_options(guint32 seed)
{
    return (CtcImplantOptions){
        .seed = seed,
        .lesion_count = 60,
        .kind_weights = {[CTC_IMPLANT_SESSILE] = 66.5f,
                         [CTC_IMPLANT_STALKED] = 14.25f,
                         [CTC_IMPLANT_FLAT] = 14.25f,
                         [CTC_IMPLANT_POLYPOID_MASS] = 2,
                         [CTC_IMPLANT_SEMIANNULAR_MASS] = 1.5f,
                         [CTC_IMPLANT_ANNULAR_MASS] = 1.5f,
                         [CTC_IMPLANT_SHAM] = 40,
                         [CTC_IMPLANT_STOOL] = 45,
                         [CTC_IMPLANT_LIPOMA] = 15},
        .min_diameter_mm = 6,
        .large_fraction = 30.0f / 95,
        .fold_fraction = 1.0f / 3,
        .fluid_fraction = 0.2f,
    };
}

static CtcImplantKind sample_kind(GRand *rand, const float *weights, CtcImplantKind first, CtcImplantKind end)
{
    CtcImplantKind selected = first;
    float sum = 0;
    for (CtcImplantKind kind = first; kind < end; kind++) {
        sum += weights[kind];
        if (weights[kind] > 0 && ctc_sample_bernoulli(rand, weights[kind] / sum))
            selected = kind;
    }
    return selected;
}

/* The diameters of the kinds that have a range of their own. */
static const struct {
    float min_mm, max_mm;
} DIAMETER_RANGES[CTC_IMPLANT_KIND_COUNT] = {
    [CTC_IMPLANT_DRAPED] = {9, 25},
    [CTC_IMPLANT_LONG_STALKED] = {CTC_LARGE_IMPLANT_MIN_MM, 22},
    [CTC_IMPLANT_CARPET] = {CTC_MASS_IMPLANT_MIN_MM, 45},
    [CTC_IMPLANT_GASSY_STOOL] = {7, 18},
    [CTC_IMPLANT_ADJACENT_ORGAN] = {8, 30},
    [CTC_IMPLANT_THICK_FOLD] = {20, 45},
    [CTC_IMPLANT_IMPRESSION] = {18, 40},
};

static ImplantSpec sample_spec(GRand *rand, const CtcImplantOptions *options, bool is_lesion)
{
    ImplantSpec spec = {
        .kind = is_lesion ? sample_kind(rand, options->kind_weights, 0, CTC_IMPLANT_SHAM)
                          : sample_kind(rand, options->kind_weights, CTC_IMPLANT_SHAM, CTC_IMPLANT_KIND_COUNT)};
    if (DIAMETER_RANGES[spec.kind].max_mm > 0) {
        spec.min_diameter_mm = DIAMETER_RANGES[spec.kind].min_mm;
        spec.max_diameter_mm = DIAMETER_RANGES[spec.kind].max_mm;
        spec.diameter_mm = ctc_sample_log_uniform(rand, spec.min_diameter_mm, spec.max_diameter_mm);
        spec.on_fold = ctc_sample_bernoulli(rand, options->fold_fraction);
        spec.in_fluid = ctc_sample_bernoulli(rand, options->fluid_fraction);
        return spec;
    }
    if (is_lesion && ctc_implant_kind_get_morphology(spec.kind) == CTC_MORPHOLOGY_MASS) {
        spec.min_diameter_mm = CTC_MASS_IMPLANT_MIN_MM;
        spec.max_diameter_mm = INFINITY;
        spec.diameter_mm = ctc_sample_log_uniform(rand, CTC_MASS_IMPLANT_MIN_MM, MAX_MASS_DIAMETER_MM);
        return spec;
    }
    /* Lipomas are always large, because small ones are indistinguishable from polyps. */
    bool is_large = ctc_sample_bernoulli(rand, options->large_fraction) || spec.kind == CTC_IMPLANT_LIPOMA ||
                    options->min_diameter_mm >= CTC_LARGE_IMPLANT_MIN_MM;
    spec.min_diameter_mm = ctc_max(is_large ? CTC_LARGE_IMPLANT_MIN_MM : 0, options->min_diameter_mm);
    spec.max_diameter_mm = is_large ? CTC_MASS_IMPLANT_MIN_MM : CTC_LARGE_IMPLANT_MIN_MM;
    /* The exponent makes the smaller diameters of each size class more frequent. */
    float size_fraction = powf(ctc_sample_uniform(rand, 0, 1), is_large ? 1.6f : 1.1f);
    spec.diameter_mm = spec.min_diameter_mm * powf(spec.max_diameter_mm / spec.min_diameter_mm, size_fraction);
    spec.on_fold = ctc_sample_bernoulli(rand, options->fold_fraction);
    spec.in_fluid = ctc_sample_bernoulli(rand, options->fluid_fraction);
    return spec;
}

static int compare_diameters_descending(const void *a, const void *b)
{
    float first = ((const ImplantSpec *)a)->diameter_mm, second = ((const ImplantSpec *)b)->diameter_mm;
    return (first < second) - (first > second);
}

static bool is_region_free(const InsertionContext *context, CtcSphere sphere)
{
    for (guint i = 0; i < context->occupied->len; i++) {
        CtcSphere other = g_array_index(context->occupied, CtcSphere, i);
        if (ctc_vec3_get_distance(sphere.center_mm, other.center_mm) < sphere.radius_mm + other.radius_mm + MIN_GAP_MM)
            return false;
    }
    const CtcGrid *grid = &context->scan->grid;
    CtcBox box = ctc_grid_get_box_around(grid, sphere.center_mm, sphere.radius_mm + grid->spacing_mm.z);
    for (int z = box.low[2]; z < box.high[2]; z++)
        if (context->scan->missing[z])
            return false;
    return box.low[2] > 0 && box.high[2] < grid->nz;
}

static bool matches_spec(const CtcImplant *implant, const ImplantSpec *spec, const CtcShape *shape)
{
    if (ctc_implant_kind_is_normal_wall(spec->kind))
        return true;
    bool is_draped = spec->kind == CTC_IMPLANT_DRAPED;
    bool is_diameter_close = fabsf(implant->diameter_mm / spec->diameter_mm - 1) < DIAMETER_TOLERANCE;
    return (is_diameter_close || shape->type == CTC_SHAPE_RING) && implant->diameter_mm >= spec->min_diameter_mm &&
           implant->diameter_mm < spec->max_diameter_mm &&
           implant->height_mm >=
               ctc_max(is_draped ? MIN_DRAPED_HEIGHT_MM : MIN_HEIGHT_MM, MIN_HEIGHT_FRACTION * shape->height_mm) &&
           ((spec->kind != CTC_IMPLANT_FLAT && !is_draped) || implant->height_mm <= MAX_FLAT_HEIGHT_MM);
}

static bool try_insert_shape(InsertionContext *context, const ImplantSpec *spec, const CtcShape *shape,
                             CtcImplant *implant)
{
    bool tagged = context->lumen->tagging_hu > 0;
    CtcMaterial material = ctc_sample_material(context->rand, spec->kind, tagged);
    float blur_mm = ctc_max(context->blur_mm.x, context->blur_mm.z);
    float margin_mm = CTC_MAX_COAT_RATIO * material.coat_mm;
    CtcShape padded = *shape;
    padded.bounds.radius_mm += ctc_max(BLUR_RADIUS_SIGMAS * blur_mm - 1, 0);
    g_autoptr(CtcLesionMask) mask = ctc_lesion_mask_new(&padded, context->lumen, margin_mm);
    if (mask == nullptr)
        return false;
    ctc_lesion_mask_measure_implant(mask, context->lumen, implant);
    if (!matches_spec(implant, spec, shape) ||
        (spec->kind == CTC_IMPLANT_GASSY_STOOL && !ctc_lesion_mask_sample_bubbles(mask, context->rand, &material)))
        return false;
    /* Under fluid, a coat is indistinguishable from the fluid. */
    if (implant->immersion == CTC_IMMERSION_UNDER_FLUID)
        material.coat_mm = 0;
    implant->extent = shape->bounds;
    implant->coated = material.coat_mm > 0;
    ctc_lesion_mask_blend_into_scan(mask, &material, context->blur_mm, context->rand, context->scan);
    g_array_append_val(context->occupied, shape->bounds);
    if (context->inserted_masks != nullptr)
        g_ptr_array_add(context->inserted_masks, ctc_inserted_mask_new(g_steal_pointer(&mask), implant, margin_mm));
    return true;
}

static bool insert_implant(InsertionContext *context, const CtcSiteSampler *sites, const ImplantSpec *spec,
                           CtcImplant *implant)
{
    for (int site_attempts = 0, mask_attempts = 0;
         site_attempts < MAX_SITE_ATTEMPTS && mask_attempts < MAX_MASK_ATTEMPTS; site_attempts++) {
        bool is_site_constrained = site_attempts < MAX_SITE_ATTEMPTS / 2 && mask_attempts < MAX_MASK_ATTEMPTS / 2;
        bool in_fluid = is_site_constrained && spec->in_fluid && context->lumen->tagging_hu > 0;
        CtcSite site;
        CtcShape shape;
        if (!ctc_sample_site(sites, context->rand, in_fluid, &site) ||
            (is_site_constrained && site.on_fold != spec->on_fold) ||
            !is_region_free(context, (CtcSphere){site.frame.origin, 0}) ||
            !ctc_sample_shape(context->rand, spec->kind, spec->diameter_mm, &site, context->lumen, &shape) ||
            !is_region_free(context, shape.bounds))
            continue;
        mask_attempts++;
        *implant = (CtcImplant){.kind = spec->kind, .on_fold = site.on_fold, .segment = site.segment};
        if (try_insert_shape(context, spec, &shape, implant))
            return true;
    }
    return false;
}

GArray *ctc_insert_implants(CtcVolume *scan, const CtcLumen *lumen, const CtcAnatomy *anatomy,
                            const CtcImplantOptions *options)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(options->seed);
    g_autoptr(GArray) specs = g_array_new(false, false, sizeof(ImplantSpec));
    for (int i = 0; i < options->lesion_count + options->decoy_count; i++) {
        ImplantSpec spec = sample_spec(rand, options, i < options->lesion_count);
        g_array_append_val(specs, spec);
    }
    g_array_sort(specs, compare_diameters_descending);

    g_autoptr(CtcSiteSampler) sites = ctc_site_sampler_new(lumen, anatomy);
    g_autoptr(GArray) occupied = g_array_new(false, false, sizeof(CtcSphere));
    g_array_append_vals(occupied, options->excluded_regions, options->excluded_region_count);
    InsertionContext context = {scan, lumen,    ctc_estimate_blur_mm(scan, sites),
                                rand, occupied, options->inserted_masks};
    GArray *implants = g_array_new(false, false, sizeof(CtcImplant));
    for (guint i = 0; i < specs->len; i++) {
        CtcImplant implant;
        if (insert_implant(&context, sites, &g_array_index(specs, ImplantSpec, i), &implant))
            g_array_append_val(implants, implant);
    }
    return implants;
}
