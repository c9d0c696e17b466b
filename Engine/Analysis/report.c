#include "Engine/Analysis/report.h"

#include "Engine/Base/files.h"
#include "Engine/Export/Dicom/encapsulated_pdf.h"
#include "Engine/Export/Dicom/object.h"
#include "Engine/Export/Dicom/signed_sr.h"
#include "Engine/Export/Dicom/viewer_objects.h"
#include "Engine/Export/Pdf/signed_pdf.h"

static bool write_accepted_lesion_objects(const CtcSignedDocument *document, const char *directory, GError **error)
{
    g_autoptr(CtcDataSet) source = ctc_signed_document_create_source(document);
    return ctc_write_viewer_objects(document->locations, true, source, CTC_EXPORT_MEASUREMENTS | CTC_EXPORT_KEY_IMAGES,
                                    directory, error);
}

bool ctc_write_report_files(const char *document_path, const char *const *image_paths, const CtcReportOptions *options,
                            GError **error)
{
    const char *directory = options->output_directory;
    g_autoptr(CtcSignedDocument) document =
        ctc_signed_document_read_files(document_path, image_paths, options->view_directory, error);
    if (document == nullptr || !ctc_make_directory(directory, error))
        return false;
    g_autoptr(GBytes) pdf = ctc_render_signed_pdf(document, &options->layout, error);
    if (pdf == nullptr || (options->for_viewers && !write_accepted_lesion_objects(document, directory, error)))
        return false;
    g_autofree char *pdf_path = g_build_filename(directory, "report.pdf", nullptr);
    if (!g_file_set_contents(pdf_path, g_bytes_get_data(pdf, nullptr), (gssize)g_bytes_get_size(pdf), error) ||
        !ctc_object_write_and_free(ctc_signed_sr_new(document), directory, "report.dcm", error))
        return false;
    return !options->encapsulate ||
           ctc_object_write_and_free(ctc_encapsulated_pdf_new(document, pdf), directory, "report-pdf.dcm", error);
}
