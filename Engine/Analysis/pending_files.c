#include "Engine/Analysis/pending_files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "Engine/Export/Research/research_files.h"

/* The ids are permuted, so each file first gets its new name behind this prefix. */
static const char TEMPORARY_PREFIX[] = "renamed-";

void ctc_pending_files_free(CtcPendingFiles *files)
{
    if (files == nullptr)
        return;
    g_free(files->directory);
    g_clear_pointer(&files->repaired_stack, ctc_stack_free);
    ctc_lumen_free(files->lumen);
    g_ptr_array_unref(files->findings);
    g_free(files);
}

/* Replaces `old_prefix` with `new_prefix` in the file names in `directory`, unless a digit follows it. */
static bool replace_name_prefix(const char *directory, const char *old_prefix, const char *new_prefix, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(directory, 0, error);
    if (entries == nullptr)
        return false;
    for (const char *name; (name = g_dir_read_name(entries)) != nullptr;) {
        if (!g_str_has_prefix(name, old_prefix) || g_ascii_isdigit(name[strlen(old_prefix)]))
            continue;
        g_autofree char *old_path = g_build_filename(directory, name, nullptr);
        g_autofree char *new_path = g_strdup_printf("%s/%s%s", directory, new_prefix, name + strlen(old_prefix));
        if (g_rename(old_path, new_path) != 0) {
            g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "Cannot rename %s to %s: %s", old_path, new_path,
                        g_strerror(errno));
            return false;
        }
    }
    return true;
}

static bool rename_finding_files(const char *directory, const CtcResearchInput *input, GError **error)
{
    for (int i = 0; i < (int)input->result->candidates->len; i++) {
        if (input->detection_indices[i] == i)
            continue;
        g_autofree char *new_prefix =
            g_strconcat(TEMPORARY_PREFIX, ctc_series_result_get_candidate(input->result, i)->id, nullptr);
        if (!replace_name_prefix(directory,
                                 ctc_series_result_get_candidate(input->result, input->detection_indices[i])->id,
                                 new_prefix, error))
            return false;
    }
    return replace_name_prefix(directory, TEMPORARY_PREFIX, "", error);
}

bool ctc_pending_files_finish(const CtcPendingFiles *files, CtcResearchInput input, unsigned exports, GError **error)
{
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    for (guint i = 0; i < files->findings->len; i++)
        g_ptr_array_add(findings, files->findings->pdata[input.detection_indices[i]]);
    input.stack = files->stack;
    input.lumen = files->lumen;
    input.findings = findings;
    return rename_finding_files(files->directory, &input, error) &&
           ctc_write_research_files(&input, CTC_RESEARCH_CANDIDATES, exports, files->directory, error);
}
