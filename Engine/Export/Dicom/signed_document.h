/* A signed report (see Docs/reports.md) together with the images that it refers to. */
#pragma once

#include "Engine/Dicom/catalog.h"
#include "Engine/Dicom/dataset.h"
#include "Engine/Export/Dicom/reported_location.h"
#include "Engine/Review/report_document.h"

G_BEGIN_DECLS

/** Owns all that it points to. */
typedef struct {
    CtcReportDocument *content;
    GDateTime *signing_time;
    CtcCatalog *catalog; /* nullptr if no image paths were given */
    GArray *locations;   /* CtcReportedLocation: the observations whose images were found, by lesion */
} CtcSignedDocument;

/**
 * Reads the report at @path, and renders its key images from the images under the nullptr-terminated @image_paths,
 * which may be empty. @view_directory is as for ctc_format_report_view_path(), or nullptr. Returns a new document, or
 * nullptr with @error set.
 */
[[nodiscard]] CtcSignedDocument *ctc_signed_document_read_files(const char *path, const char *const *image_paths,
                                                                const char *view_directory, GError **error);
void ctc_signed_document_free(CtcSignedDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcSignedDocument, ctc_signed_document_free)

/** Returns the value of the patient or study @attribute, or "". @document owns it. */
const char *ctc_signed_document_get_attribute(const CtcSignedDocument *document, CtcStudyAttribute attribute);

/** Returns a new data set in UTF-8 with the patient and study attributes of @document, for ctc_object_new(). */
[[nodiscard]] CtcDataSet *ctc_signed_document_create_source(const CtcSignedDocument *document);

/** The title of the signed SR and PDF. OHIF displays the text of an SR only if its title is not DCM 126000. */
#define CTC_CODE_SIGNED_REPORT ((CtcCode){"18748-4", "LN", "Diagnostic Imaging Report"})

/** Returns the signature that @document renders, which it owns, or nullptr if it was written by hand. */
const CtcSignature *ctc_signed_document_get_signature(const CtcSignedDocument *document);

/**
 * Derives the series and instance UIDs of @object from its SOP class, @variant, and the signature and attributes of
 * @document, so that storing it again adds no duplicate. Keeps the UIDs if @document has no signature.
 */
void ctc_signed_document_derive_uids(const CtcSignedDocument *document, const char *variant, CtcDataSet *object);

G_END_DECLS
