#include "Engine/Analysis/series_output.h"

#include "Engine/Base/files.h"
#include "Engine/Export/Research/research_files.h"
#include "Engine/Export/Viewer/series_files.h"
#include "Engine/Lumen/body.h"

/* Returns the direction of gravity in the coordinates of the images. */
static CtcVec3 get_gravity(const CtcResearchInput *input)
{
    const CtcAnatomy *anatomy = input->anatomy;
    return ctc_vec3_get_length(anatomy->gravity) > 0
               ? ctc_rotate_quarter_turns(anatomy->gravity, CTC_QUARTER_TURN_COUNT - anatomy->quarter_turns)
               : ctc_position_get_gravity(ctc_stack_get_slice(input->stack, 0)->position);
}

static CtcVolume *read_finding_slices(const CtcStack *stack, const GPtrArray *findings, GError **error)
{
    g_autofree CtcVec3 *centers_mm = g_new(CtcVec3, findings->len);
    for (guint i = 0; i < findings->len; i++)
        centers_mm[i] = ((const CtcFinding *)findings->pdata[i])->center_mm;
    return ctc_stack_read_at(stack, centers_mm, (int)findings->len, error);
}

static bool write_wall_and_finding_files(const CtcResearchInput *input, const CtcProjection *projection,
                                         const char *directory, GError **error)
{
    g_autoptr(CtcVolume) scan = read_finding_slices(input->stack, input->findings, error);
    if (scan == nullptr)
        return false;
    guint job_count = 1 + input->findings->len;
    g_autofree GError **errors = g_new0(GError *, job_count);
#pragma omp parallel for schedule(dynamic)
    for (guint job = 0; job < job_count; job++)
        if (job == 0)
            (void)ctc_write_wall_files(directory, input->wall, input->wall_surface, input->anatomy, projection, errors);
        else
            (void)ctc_write_finding_files(directory, ctc_series_result_get_candidate(input->result, job - 1)->id,
                                          input->findings->pdata[job - 1], scan, input->wall, &errors[job]);
    return ctc_propagate_first_error(errors, job_count, error);
}

bool ctc_write_series_output(CtcLumen *lumen, CtcResearchInput input, unsigned exports, const char *directory,
                             GError **error)
{
    CtcProjection projection;
    if (!ctc_make_directory(directory, error) ||
        !ctc_write_lumen_files(directory, lumen, input.anatomy, &projection, error))
        return false;
    /* candidates.csv repeats the detection once all series are matched. */
    CtcVec3 gravity = get_gravity(&input);
    g_autoptr(CtcWall) wall =
        exports & CTC_EXPORT_CSV ? ctc_wall_new(lumen, &gravity) : ctc_wall_new_in_place(lumen, &gravity);
    g_autoptr(CtcWallSurface) surface = ctc_wall_surface_new(wall);
    input.lumen = lumen;
    input.wall = wall;
    input.wall_surface = surface;
    return write_wall_and_finding_files(&input, &projection, directory, error) &&
           ctc_write_research_files(&input, CTC_RESEARCH_COLON, exports, directory, error);
}
