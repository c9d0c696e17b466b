#include "Engine/Sections/codebook.h"

#include <string.h>

/* About 1000 vectors per center estimate it accurately enough. */
constexpr int MAX_VECTORS = 32768;
constexpr int MAX_ITERATIONS = 30;
/* Standardized values are clamped to this, because outliers from metal and bone would each get a center. */
constexpr float MAX_DEVIATIONS = 4.0f;
constexpr float MIN_DISTANCE = 1e-3f;

typedef struct {
    float value[CTC_TRIPLE_FEATURE_COUNT];
} Vector;

static Vector standardize_features(const CtcCodebook *codebook, const float *features)
{
    Vector vector;
    for (int f = 0; f < CTC_TRIPLE_FEATURE_COUNT; f++)
        vector.value[f] =
            ctc_clamp((features[f] - codebook->mean[f]) * codebook->scale[f], -MAX_DEVIATIONS, MAX_DEVIATIONS);
    return vector;
}

static float compute_squared_distance(const Vector *vector, const float *center)
{
    float sum = 0;
    for (int f = 0; f < CTC_TRIPLE_FEATURE_COUNT; f++)
        sum += (vector->value[f] - center[f]) * (vector->value[f] - center[f]);
    return sum;
}

static void fit_standard_scaler(const Vector *vectors, int count, CtcCodebook *codebook)
{
    for (int f = 0; f < CTC_TRIPLE_FEATURE_COUNT; f++) {
        double sum = 0, squares = 0;
        for (int i = 0; i < count; i++)
            sum += vectors[i].value[f];
        codebook->mean[f] = sum / count;
        for (int i = 0; i < count; i++)
            squares += pow(vectors[i].value[f] - codebook->mean[f], 2);
        codebook->scale[f] = squares > 0 ? sqrt(count / squares) : 0;
    }
}

/* K-means++ initialization (Arthur 2007). Göktürk starts from the principal directions, but there are fewer of those
 * than centers. */
static void initialize_centers(const Vector *vectors, int count, GRand *random, CtcCodebook *codebook)
{
    g_autofree float *nearest = g_new(float, count);
    int chosen = g_rand_int_range(random, 0, count);
    for (int bin = 0; bin < CTC_SIGNATURE_BIN_COUNT; bin++) {
        memcpy(codebook->center[bin], &vectors[chosen], sizeof(Vector));
        double total = 0;
        for (int i = 0; i < count; i++) {
            float distance = compute_squared_distance(&vectors[i], codebook->center[bin]);
            total += nearest[i] = bin == 0 ? distance : ctc_min(nearest[i], distance);
        }
        double remaining = g_rand_double(random) * total;
        for (chosen = 0; chosen < count - 1 && remaining >= nearest[chosen]; chosen++)
            remaining -= nearest[chosen];
    }
}

static int find_nearest_bin(const CtcCodebook *codebook, const Vector *vector)
{
    int nearest = 0;
    float min_distance = INFINITY;
    for (int bin = 0; bin < CTC_SIGNATURE_BIN_COUNT; bin++) {
        float distance = compute_squared_distance(vector, codebook->center[bin]);
        nearest = distance < min_distance ? bin : nearest;
        min_distance = ctc_min(min_distance, distance);
    }
    return nearest;
}

/* Runs one iteration of Lloyd's algorithm. Returns whether any center moved. */
static bool update_centers(const Vector *vectors, int count, CtcCodebook *codebook)
{
    double sum[CTC_SIGNATURE_BIN_COUNT][CTC_TRIPLE_FEATURE_COUNT] = {};
    int member_counts[CTC_SIGNATURE_BIN_COUNT] = {};
    for (int i = 0; i < count; i++) {
        int bin = find_nearest_bin(codebook, &vectors[i]);
        member_counts[bin]++;
        for (int f = 0; f < CTC_TRIPLE_FEATURE_COUNT; f++)
            sum[bin][f] += vectors[i].value[f];
    }
    bool moved = false;
    for (int bin = 0; bin < CTC_SIGNATURE_BIN_COUNT; bin++)
        for (int f = 0; f < CTC_TRIPLE_FEATURE_COUNT && member_counts[bin] > 0; f++) {
            float mean = sum[bin][f] / member_counts[bin];
            moved |= mean != codebook->center[bin][f];
            codebook->center[bin][f] = mean;
        }
    return moved;
}

void ctc_fit_codebook(const CtcSections *const *section_sets, size_t count, uint32_t seed, CtcCodebook *codebook)
{
    size_t total_count = count * CTC_SECTION_TRIPLE_COUNT;
    int vector_count = MIN(total_count, MAX_VECTORS);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree Vector *vectors = g_new(Vector, vector_count);
    for (int i = 0; i < vector_count; i++) {
        size_t source_index = total_count > MAX_VECTORS ? (size_t)(g_rand_double(random) * total_count) : (size_t)i;
        memcpy(&vectors[i],
               section_sets[source_index / CTC_SECTION_TRIPLE_COUNT]->triple[source_index % CTC_SECTION_TRIPLE_COUNT],
               sizeof(Vector));
    }
    fit_standard_scaler(vectors, vector_count, codebook);
    for (int i = 0; i < vector_count; i++)
        vectors[i] = standardize_features(codebook, vectors[i].value);
    initialize_centers(vectors, vector_count, random, codebook);
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++)
        if (!update_centers(vectors, vector_count, codebook))
            break;
}

/* Each triple distributes one vote over all centers, in inverse proportion to its distance from each. */
void ctc_codebook_compute_signature(const CtcCodebook *codebook, const CtcSections *sections,
                                    float signature[CTC_SIGNATURE_BIN_COUNT])
{
    memset(signature, 0, CTC_SIGNATURE_BIN_COUNT * sizeof(float));
    for (int i = 0; i < CTC_SECTION_TRIPLE_COUNT; i++) {
        Vector vector = standardize_features(codebook, sections->triple[i]);
        float vote[CTC_SIGNATURE_BIN_COUNT], total = 0;
        for (int bin = 0; bin < CTC_SIGNATURE_BIN_COUNT; bin++)
            total += vote[bin] =
                1 / ctc_max(sqrtf(compute_squared_distance(&vector, codebook->center[bin])), MIN_DISTANCE);
        for (int bin = 0; bin < CTC_SIGNATURE_BIN_COUNT; bin++)
            signature[bin] += vote[bin] / (total * CTC_SECTION_TRIPLE_COUNT);
    }
}
