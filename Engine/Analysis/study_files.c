#include "Engine/Analysis/study_files.h"

#include <glib/gstdio.h>

#include "Engine/Dicom/nifti_series.h"
#include "Engine/Export/Dicom/cad_sr.h"
#include "Engine/Export/Dicom/object.h"
#include "Engine/Export/Dicom/viewer_objects.h"

void ctc_remove_study_files(const CtcStudy *study, const char *output_directory)
{
    static const char *const EXTENSIONS[] = {"json", "dcm"};
    for (size_t i = 0; i < G_N_ELEMENTS(EXTENSIONS); i++) {
        g_autofree char *path = g_strdup_printf("%s/%s.%s", output_directory, study->uid.text, EXTENSIONS[i]);
        g_unlink(path);
    }
}

/* Returns the path of an image to copy the patient attributes from, or nullptr if every series was skipped or has no
 * valid DICOM file. */
static const char *find_source_path(const CtcStudy *study, const CtcStudyResult *result)
{
    for (guint i = 0; i < study->stacks->len; i++) {
        const CtcStack *stack = study->stacks->pdata[i];
        if (stack->slices->len > 0 && !ctc_stack_is_nifti(stack) &&
            ctc_study_result_get_series(result, i)->status != CTC_STATUS_SKIPPED)
            return ctc_stack_get_slice(stack, 0)->path;
    }
    return nullptr;
}

static bool write_dicom_objects(const CtcStudyResult *result, const CtcStudy *study, unsigned exports,
                                const char *output_directory, GError **error)
{
    const char *source_path = find_source_path(study, result);
    if (source_path == nullptr)
        return true;
    g_autoptr(CtcDataSet) source = ctc_dataset_read(source_path, error);
    if (source == nullptr)
        return false;
    g_autofree char *file_name = g_strconcat(study->uid.text, ".dcm", nullptr);
    g_autofree char *study_directory = g_build_filename(output_directory, study->uid.text, nullptr);
    return ctc_object_write_and_free(ctc_cad_sr_new(result, study, source), output_directory, file_name, error) &&
           ctc_write_mark_objects(result, study, source, exports, study_directory, error);
}

bool ctc_write_study_files(const CtcStudyResult *result, const CtcStudy *study, unsigned exports,
                           const char *output_directory, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.json", output_directory, study->uid.text);
    g_autoptr(json_t) json = ctc_study_result_to_json(result);
    return write_dicom_objects(result, study, exports, output_directory, error) &&
           ctc_json_write_file(json, path, error);
}
