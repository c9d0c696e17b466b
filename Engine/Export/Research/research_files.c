#include "Engine/Export/Research/research_files.h"

bool ctc_write_research_files(const CtcResearchInput *input, CtcResearchGroup group, unsigned exports,
                              const char *directory, GError **error)
{
    static const struct {
        CtcExport flag;
        CtcResearchGroup group;
        const char *name;
        CtcResearchWriter *write;
    } FILES[] = {
        {CTC_EXPORT_SEG, CTC_RESEARCH_CANDIDATES, "polyps-seg.dcm", ctc_write_segmentation},
        {CTC_EXPORT_NIFTI, CTC_RESEARCH_COLON, "colon.nii.gz", ctc_write_colon_nifti},
        {CTC_EXPORT_NIFTI, CTC_RESEARCH_CANDIDATES, "polyps.nii.gz", ctc_write_polyps_nifti},
        {CTC_EXPORT_PLY, CTC_RESEARCH_COLON, "wall.ply", ctc_write_wall_ply},
        {CTC_EXPORT_CSV, CTC_RESEARCH_CANDIDATES, "candidates.csv", ctc_write_candidates_csv},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autofree char *path = g_build_filename(directory, FILES[i].name, nullptr);
        if (FILES[i].group == group && (exports & FILES[i].flag) != 0 && !FILES[i].write(input, path, error))
            return false;
    }
    return true;
}
