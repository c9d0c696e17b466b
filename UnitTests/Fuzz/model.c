/* Fuzzes the model loader: any input gives an error or a model, and a loaded model can score a sample. The fuzzer
 * generates its own seed input, which needs -max_len=1000000 or a model in the corpus. */
#define _GNU_SOURCE
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "Engine/Detection/model_data.h"
#include "Engine/Detection/prediction.h"

constexpr int BODY_OFFSET = 96;
constexpr int RESEED_INTERVAL = 16;
constexpr int SKIP_CHECKSUM_INTERVAL = 17;

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static char *seed_model;
static size_t seed_size;

/* The seed is the built-in model with one support vector per SVM, so that mutations hit structure and not only
 * coefficients. */
int LLVMFuzzerInitialize(int *, char ***)
{
    g_autoptr(CtcModel) model = ctc_model_load(nullptr, nullptr);
    for (int i = 0; i < CTC_SVM_COUNT; i++)
        model->svms[i].support_vector_count = MIN(model->svms[i].support_vector_count, 1);
    g_autofree char *path = nullptr;
    close(g_file_open_tmp(nullptr, &path, nullptr));
    if (!ctc_model_save(model, path, nullptr) || !g_file_get_contents(path, &seed_model, &seed_size, nullptr))
        g_error("cannot write the seed");
    unlink(path);
    return 0;
}

/* Most mutated inputs get a valid checksum, without which they would not reach the parser. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    if (max_size < seed_size)
        g_error("give -max_len=%zu or more", seed_size);
    if (size <= BODY_OFFSET || size > 2 * seed_size || seed % RESEED_INTERVAL == 0)
        memcpy(data, seed_model, size = seed_size);
    size = LLVMFuzzerMutate(data, size, MIN(max_size, 2 * seed_size));
    if (size <= BODY_OFFSET || seed % SKIP_CHECKSUM_INTERVAL == 0)
        return size;
    g_autofree char *checksum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, data + BODY_OFFSET, size - BODY_OFFSET);
    memcpy(data, seed_model, BODY_OFFSET);
    memcpy((char *)memchr(data, '\n', BODY_OFFSET) + 1, checksum, 2 * g_checksum_type_get_length(G_CHECKSUM_SHA256));
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("model", 0);
    if (write(file, data, size) != (ssize_t)size)
        g_error("cannot write the model");
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(GError) error = nullptr;
    g_autoptr(CtcModel) model = ctc_model_load(path, &error);
    close(file);
    g_assert((model == nullptr) == (error != nullptr));
    g_autoptr(GArray) samples = g_array_set_size(g_array_new(false, true, sizeof(CtcSample)), 1);
    g_array_index(samples, CtcSample, 0).diameter_mm = 8;
    for (CtcClassifier classifier = 0; model != nullptr && classifier < CTC_CLASSIFIER_COUNT; classifier++)
        g_array_unref(ctc_model_predict_detections(model, samples, classifier));
    return 0;
}
