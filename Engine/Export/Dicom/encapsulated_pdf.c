#include "Engine/Export/Dicom/encapsulated_pdf.h"

#include "Engine/Export/Dicom/codes.h"
#include "Engine/Export/Dicom/object.h"

CtcDataSet *ctc_encapsulated_pdf_new(const CtcSignedDocument *document, GBytes *pdf)
{
    g_autofree char *date = g_date_time_format(document->signing_time, "%Y%m%d");
    g_autofree char *time = g_date_time_format(document->signing_time, "%H%M%S");
    const CtcTextAttribute attributes[] = {
        {CTC_TAG_CONVERSION_TYPE, "WSD"},
        {CTC_TAG_CONTENT_DATE, date},
        {CTC_TAG_CONTENT_TIME, time},
        {CTC_TAG_ACQUISITION_DATE_TIME, nullptr},
        {CTC_TAG_BURNED_IN_ANNOTATION, "YES"},
        {CTC_TAG_VERIFICATION_FLAG, "VERIFIED"},
        {CTC_TAG_DOCUMENT_TITLE, CTC_REPORT_TITLE},
        {CTC_TAG_MIME_TYPE_OF_ENCAPSULATED_DOCUMENT, "application/pdf"},
    };
    const CtcObjectDescriptor descriptor = {CTC_ENCAPSULATED_PDF_STORAGE, "DOC", CTC_REPORT_TITLE " (PDF)",
                                            CTC_SERIES_SIGNED_PDF};
    g_autoptr(CtcDataSet) source = ctc_signed_document_create_source(document);
    CtcDataSet *object = ctc_object_new(&descriptor, source);
    ctc_dataset_set_texts(object, attributes, G_N_ELEMENTS(attributes));
    ctc_dataset_append_code(object, CTC_TAG_CONCEPT_NAME_CODE_SEQUENCE, CTC_CODE_SIGNED_REPORT);
    ctc_signed_document_derive_uids(document, "", object);
    ctc_dataset_set_bytes(object, CTC_TAG_ENCAPSULATED_DOCUMENT, g_bytes_get_data(pdf, nullptr), g_bytes_get_size(pdf));
    return object;
}
