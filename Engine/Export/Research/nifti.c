/* Label maps on the grid of the scan, as compressed NIfTI-1. */
#include <gio/gio.h>
#include <nifti1.h>

#include "Engine/Export/Research/writers.h"

/* The fastest level; label maps compress well at any level. */
constexpr int GZIP_LEVEL = 1;

/* Sets the `labels` of slice `z`, which are initialized to 0. */
typedef void SliceLabeler(const CtcResearchInput *input, int z, uint16_t *labels);

typedef struct {
    nifti_1_header fields;
    nifti1_extender no_extensions;
} NiftiHeader;

/* NIfTI is RAS and DICOM is LPS, so x and y are negated: a rotation of 180 degrees about z. */
static NiftiHeader make_header(const CtcGrid *grid)
{
    CtcVec3 origin = grid->origin_mm, spacing = grid->spacing_mm;
    return (NiftiHeader){.fields = {
                             .sizeof_hdr = sizeof(nifti_1_header),
                             .dim = {3, grid->nx, grid->ny, grid->nz, 1, 1, 1, 1},
                             .intent_code = NIFTI_INTENT_LABEL,
                             .datatype = NIFTI_TYPE_UINT16,
                             .bitpix = sizeof(uint16_t) * CHAR_BIT,
                             .pixdim = {1, spacing.x, spacing.y, spacing.z},
                             .vox_offset = sizeof(NiftiHeader),
                             .xyzt_units = NIFTI_UNITS_MM,
                             .qform_code = NIFTI_XFORM_SCANNER_ANAT,
                             .sform_code = NIFTI_XFORM_SCANNER_ANAT,
                             .quatern_d = 1,
                             .qoffset_x = -origin.x,
                             .qoffset_y = -origin.y,
                             .qoffset_z = origin.z,
                             .srow_x = {-spacing.x, 0, 0, -origin.x},
                             .srow_y = {0, -spacing.y, 0, -origin.y},
                             .srow_z = {0, 0, spacing.z, origin.z},
                             .magic = "n+1",
                         }};
}

/* Writes slice by slice with GIO, because libnifti2's writer needs the whole volume and does not report failures. */
static bool write_labels(const CtcResearchInput *input, SliceLabeler *label_slice, const char *path, GError **error)
{
    const CtcGrid *grid = &input->stack->grid;
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, GZIP_LEVEL);
    g_autoptr(GOutputStream) stream = g_converter_output_stream_new(memory, G_CONVERTER(gzip));
    NiftiHeader header = make_header(grid);
    bool written = g_output_stream_write_all(stream, &header, sizeof header, nullptr, nullptr, error);
    size_t slice_size = sizeof(uint16_t) * grid->nx * grid->ny;
    for (int z = 0; written && z < grid->nz; z++) {
        g_autofree uint16_t *labels = g_malloc0(slice_size);
        label_slice(input, z, labels);
        written = g_output_stream_write_all(stream, labels, slice_size, nullptr, nullptr, error);
    }
    if (!written || !g_output_stream_close(stream, nullptr, error))
        return false;
    g_autoptr(GBytes) bytes = g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(memory));
    return g_file_set_contents(path, g_bytes_get_data(bytes, nullptr), (gssize)g_bytes_get_size(bytes), error);
}

static void label_colon(const CtcResearchInput *input, int z, uint16_t *labels)
{
    const CtcGrid *grid = &input->stack->grid, *lumen_grid = &input->lumen->cleansed->grid;
#pragma omp parallel for
    for (int y = 0; y < grid->ny; y++)
        for (int x = 0; x < grid->nx; x++) {
            CtcVec3 voxel = ctc_grid_locate_point(lumen_grid, ctc_grid_get_point(grid, x, y, z));
            int i = (int)lrintf(voxel.x), j = (int)lrintf(voxel.y), k = (int)lrintf(voxel.z);
            if (ctc_grid_contains_voxel(lumen_grid, i, j, k))
                labels[y * grid->nx + x] = input->lumen->labels[ctc_grid_get_index(lumen_grid, i, j, k)];
        }
}

/* Iterates by increasing score, so that the higher score determines the label where marks overlap. */
static void label_polyps(const CtcResearchInput *input, int z, uint16_t *labels)
{
    const CtcGrid *grid = &input->stack->grid;
    float z_mm = ctc_grid_get_point(grid, 0, 0, z).z;
    for (int number = ctc_count_marks(input); number > 0; number--) {
        const CtcFinding *finding = input->findings->pdata[number - 1];
        const CtcGrid *mask_grid = &finding->mask->grid;
        if (z_mm < mask_grid->origin_mm.z || z_mm > ctc_grid_get_point(mask_grid, 0, 0, mask_grid->nz).z)
            continue;
        for (int y = 0; y < grid->ny; y++)
            for (int x = 0; x < grid->nx; x++)
                if (ctc_finding_contains_point(finding, ctc_grid_get_point(grid, x, y, z)))
                    labels[y * grid->nx + x] = number;
    }
}

bool ctc_write_colon_nifti(const CtcResearchInput *input, const char *path, GError **error)
{
    return write_labels(input, label_colon, path, error);
}

bool ctc_write_polyps_nifti(const CtcResearchInput *input, const char *path, GError **error)
{
    return write_labels(input, label_polyps, path, error);
}
