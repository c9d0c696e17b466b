/* A model file has a line with the format version, a line with the SHA-256 of the body, and the body, a GVariant. */
#include "Engine/Detection/model_migration.h"

#include <glib/gstdio.h>
#include <string.h>

#include "Engine/Base/error.h"

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN);
/* Files store the bytes of these structs: a change to either needs a new LAYOUT_VERSION or CTC_FEATURES_VERSION. */
static_assert(sizeof(CtcKernel) == 524 && sizeof(CtcModelParameters) == 22716 + sizeof(CtcGraphNetwork) &&
              sizeof(CtcGraphNetwork) == 183040);

constexpr char MAGIC[] = "ctc-cad model ";
constexpr int LAYOUT_VERSION = 2;
constexpr int BODY_OFFSET = 96;
/* The body holds the name, the patients, the parameters and, per SVM, its kernel, intercept, dual coefficients and
 * support vectors. */
constexpr char BODY_TYPE[] = "(sasaya(aydayay))";
/* About 50 times the size of the built-in model. */
constexpr int MAX_FILE_BYTES = 128 << 20;
/* Stored floats must be below this magnitude, so that their sums cannot overflow. */
constexpr float MAX_MAGNITUDE = 1e15f;
constexpr int MAX_GAMMA = 100;

/* The body is read in place, and GVariant needs it aligned to 8 bytes. */
alignas(8) static const unsigned char BUILT_IN_MODEL[] = {
#embed "default.model"
};

static GVariant *create_byte_variant(const void *data, size_t size)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, data, size, 1);
}

static GVariant *serialize_model(const CtcModel *model)
{
    GVariantBuilder svms;
    g_variant_builder_init(&svms, G_VARIANT_TYPE_ARRAY);
    for (const CtcSvm *svm = model->svms; svm < model->svms + CTC_SVM_COUNT; svm++)
        g_variant_builder_add(
            &svms, "(@ayd@ay@ay)", create_byte_variant(&svm->kernel, sizeof svm->kernel), (double)svm->intercept,
            create_byte_variant(svm->dual_coefficients, svm->support_vector_count * sizeof(float)),
            create_byte_variant(svm->support_vectors, (size_t)svm->support_vector_count * svm->kernel.feature_count));
    return g_variant_ref_sink(g_variant_new("(s^as@ay@*)", model->name, model->patients,
                                            create_byte_variant(&model->parameters, sizeof model->parameters),
                                            g_variant_builder_end(&svms)));
}

static void write_header(char header[BODY_OFFSET], int layout_version, const void *body, size_t size)
{
    g_autofree char *checksum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, body, size);
    memset(header, 0, BODY_OFFSET);
    g_snprintf(header, BODY_OFFSET, "%s%d.%d\n%s\n", MAGIC, layout_version, CTC_FEATURES_VERSION, checksum);
}

bool ctc_model_save(const CtcModel *model, const char *path, GError **error)
{
    g_autoptr(GVariant) body = serialize_model(model);
    size_t size = g_variant_get_size(body);
    g_autofree char *file = g_malloc(BODY_OFFSET + size);
    g_variant_store(body, file + BODY_OFFSET);
    write_header(file, LAYOUT_VERSION, file + BODY_OFFSET, size);
    return g_file_set_contents(path, file, (gssize)(BODY_OFFSET + size), error);
}

/* Sets @error to the formatted message, and returns false. */
G_GNUC_PRINTF(2, 3) static bool set_format_error(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(CTC_ERROR, CTC_ERROR_FAILED, format, arguments));
    va_end(arguments);
    return false;
}

/* Returns a new copy of child @index of @parent, or nullptr with @error set if it does not have exactly @size bytes. */
static void *copy_child_bytes(GVariant *parent, int index, const char *name, size_t size, GError **error)
{
    g_autoptr(GVariant) child = g_variant_get_child_value(parent, index);
    if (g_variant_get_size(child) != size) {
        set_format_error(error, "%s has %zu bytes; expected %zu.", name, g_variant_get_size(child), size);
        return nullptr;
    }
    void *copy = g_malloc0(size + 1);
    g_variant_store(child, copy);
    return copy;
}

static bool validate_kernel(const CtcKernel *kernel, GError **error)
{
    if (kernel->type < 0 || kernel->type >= CTC_KERNEL_COUNT)
        return set_format_error(error, "kernel type is %d; expected 0 to %d.", kernel->type, CTC_KERNEL_COUNT - 1);
    if (kernel->feature_count < 1 || kernel->feature_count > CTC_KERNEL_MAX_FEATURES)
        return set_format_error(error, "feature_count is %d; expected 1 to %d.", kernel->feature_count,
                                CTC_KERNEL_MAX_FEATURES);
    if (!(kernel->gamma > 0 && kernel->gamma < MAX_GAMMA))
        return set_format_error(error, "gamma is %g; expected a value between 0 and %d.", kernel->gamma, MAX_GAMMA);
    for (int i = 0; i < kernel->feature_count; i++)
        if (kernel->feature_indices[i] >= CTC_FEATURE_VECTOR_LENGTH)
            return set_format_error(error, "feature_indices[%d] is %d; expected 0 to %d.", i,
                                    kernel->feature_indices[i], CTC_FEATURE_VECTOR_LENGTH - 1);
    return true;
}

static bool validate_floats(const char *name, const float *values, size_t count, GError **error)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(values[i]) < MAX_MAGNITUDE))
            return set_format_error(error, "%s has the value %g; expected a magnitude below %g.", name, values[i],
                                    MAX_MAGNITUDE);
    return true;
}

static bool read_svm(CtcSvm *svm, GVariant *stored, GError **error)
{
    g_autofree CtcKernel *kernel = copy_child_bytes(stored, 0, "kernel", sizeof *kernel, error);
    if (kernel == nullptr || !validate_kernel(kernel, error))
        return false;
    double intercept;
    g_autoptr(GVariant) coefficients = nullptr;
    g_variant_get(stored, "(@ayd@ay@ay)", nullptr, &intercept, &coefficients, nullptr);
    size_t count = g_variant_get_size(coefficients) / sizeof(float);
    *svm = (CtcSvm){.kernel = *kernel, .intercept = (float)intercept, .support_vector_count = (int)count};
    svm->dual_coefficients = copy_child_bytes(stored, 2, "dual_coefficients", count * sizeof(float), error);
    if (svm->dual_coefficients == nullptr)
        return false;
    svm->support_vectors = copy_child_bytes(stored, 3, "support_vectors", count * kernel->feature_count, error);
    return svm->support_vectors != nullptr && validate_floats("intercept", &svm->intercept, 1, error) &&
           validate_floats("dual_coefficients", svm->dual_coefficients, count, error);
}

/* Returns a new copy of the parameters in @body, which have @size bytes, or nullptr with @error set. */
static void *read_parameters(GVariant *body, size_t size, GError **error)
{
    g_autofree float *parameters = copy_child_bytes(body, 2, "parameters", size, error);
    return parameters != nullptr && validate_floats("parameters", parameters, size / sizeof(float), error)
               ? g_steal_pointer(&parameters)
               : nullptr;
}

static bool read_body(CtcModel *model, int layout_version, const char *data, size_t size, GError **error)
{
    g_autoptr(GVariant) body = g_variant_new_from_data(G_VARIANT_TYPE(BODY_TYPE), data, size, false, nullptr, nullptr);
    g_autoptr(GVariant) svms = nullptr;
    g_variant_get(body, "(s^as@ay@*)", &model->name, &model->patients, nullptr, &svms);
    bool is_version_1 = layout_version == 1;
    g_autofree void *parameters =
        read_parameters(body, is_version_1 ? sizeof(CtcModelParametersV1) : sizeof(CtcModelParameters), error);
    if (parameters == nullptr)
        return false;
    int svm_count = is_version_1 ? CTC_SVM_COUNT_V1 : CTC_SVM_COUNT;
    if (g_variant_n_children(svms) != (size_t)svm_count)
        return set_format_error(error, "the SVM count is %zu; expected %d.", g_variant_n_children(svms), svm_count);
    for (int i = 0; i < svm_count; i++) {
        g_autoptr(GVariant) stored = g_variant_get_child_value(svms, i);
        if (!read_svm(&model->svms[i], stored, error)) {
            g_prefix_error(error, "in SVM %d, ", i);
            return false;
        }
    }
    if (is_version_1)
        return ctc_model_migrate_version_1(model, parameters, error);
    model->parameters = *(const CtcModelParameters *)parameters;
    return true;
}

static bool validate_header(const char *path, const char *file, size_t size, int *layout_version, GError **error)
{
    if (size < strlen(MAGIC) || memcmp(file, MAGIC, strlen(MAGIC)) != 0)
        return set_format_error(error, "The model file %s is not a model of ctc-cad.", path);
    if (size <= BODY_OFFSET)
        return set_format_error(error, "The model file %s is truncated: it has %zu bytes.", path, size);
    char expected[BODY_OFFSET];
    *layout_version = file[strlen(MAGIC)] == '1' ? 1 : LAYOUT_VERSION;
    write_header(expected, *layout_version, file + BODY_OFFSET, size - BODY_OFFSET);
    size_t version_line_length = strcspn(expected, "\n") + 1;
    if (memcmp(file, expected, version_line_length) != 0)
        return set_format_error(
            error, "The model file %s was trained by an incompatible version of ctc-cad; train it again.", path);
    if (memcmp(file, expected, BODY_OFFSET) != 0)
        return set_format_error(error, "The model file %s is damaged: its checksum does not match.", path);
    return true;
}

static CtcModel *parse_model(const char *path, const char *file, size_t size, int layout_version, GError **error)
{
    g_autoptr(CtcModel) model = g_new0(CtcModel, 1);
    if (read_body(model, layout_version, file + BODY_OFFSET, size - BODY_OFFSET, error))
        return g_steal_pointer(&model);
    g_prefix_error(error, "The model file %s is damaged: ", path);
    return nullptr;
}

CtcModel *ctc_model_load(const char *path, GError **error)
{
    /* A test checks the built-in model's header, whose checksum would take 15 ms at each start. */
    if (path == nullptr)
        return parse_model("that is built in", (const char *)BUILT_IN_MODEL, sizeof BUILT_IN_MODEL, LAYOUT_VERSION,
                           error);
    GStatBuf status;
    if (g_stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > MAX_FILE_BYTES)) {
        set_format_error(error, "The model file %s is not a regular file of at most %d MB.", path,
                         MAX_FILE_BYTES >> 20);
        return nullptr;
    }
    g_autofree char *file = nullptr;
    size_t size;
    int layout_version = 0;
    if (!g_file_get_contents(path, &file, &size, error) || !validate_header(path, file, size, &layout_version, error))
        return nullptr;
    return parse_model(path, file, size, layout_version, error);
}
