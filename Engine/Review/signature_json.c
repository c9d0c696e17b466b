#include "Engine/Review/signature_json.h"

#include "Engine/Review/json_values.h"

json_t *ctc_signature_to_json(const CtcSignature *signature)
{
    const CtcSignatureDigests *digests = &signature->digests;
    json_t *json = json_object();
    if (signature->id != nullptr)
        json_object_update_new(json, json_pack("{ss ss ss ss s{ss ss ss ss}}", "Id", signature->id, "Signer",
                                               signature->signer, "Time", signature->time, "Category",
                                               ctc_category_get_name(signature->category), "Digests", "Counts",
                                               digests->image_counts, "Pixels", digests->pixels, "Marks",
                                               digests->marks, "Work", digests->work));
    json_object_update_new(json, json_pack("{ss* ss*}", "SeriesInstanceUID", signature->series_uid, "SOPInstanceUID",
                                           signature->sop_instance_uid));
    json_object_update_new(json, json_pack("{ss* ss* ss* ss* ss*}", "Login", signature->login, "Site", signature->site,
                                           "AmendmentReason", signature->amendment_reason, "Drafter",
                                           signature->drafter, "DrafterLogin", signature->drafter_login));
    if (signature->is_imported)
        json_object_set_new(json, "Imported", json_true());
    return json;
}

json_t *ctc_signatures_to_json(const GPtrArray *signatures)
{
    json_t *json = json_array();
    for (guint i = 0; i < signatures->len; i++)
        json_array_append_new(json, ctc_signature_to_json(signatures->pdata[i]));
    return json;
}

CtcSignature *ctc_signature_read_json(const CtcJsonReader *reader, bool uids_only)
{
    CtcSignature *signature = g_new0(CtcSignature, 1);
    signature->series_uid = g_strdup(ctc_json_read_optional_string(reader, "SeriesInstanceUID", nullptr));
    signature->sop_instance_uid = g_strdup(ctc_json_read_optional_string(reader, "SOPInstanceUID", nullptr));
    if (uids_only)
        return signature;
    signature->id = g_strdup(ctc_json_read_nonempty_string(reader, "Id"));
    signature->signer = g_strdup(ctc_json_read_nonempty_string(reader, "Signer"));
    signature->time = g_strdup(ctc_json_read_time(reader, "Time"));
    signature->category = ctc_json_read_enum(reader, "Category", &CTC_CATEGORY_NAMES);
    signature->login = g_strdup(ctc_json_read_optional_string(reader, "Login", nullptr));
    signature->site = g_strdup(ctc_json_read_optional_string(reader, "Site", nullptr));
    signature->amendment_reason = g_strdup(ctc_json_read_optional_string(reader, "AmendmentReason", nullptr));
    signature->drafter = g_strdup(ctc_json_read_optional_string(reader, "Drafter", nullptr));
    signature->drafter_login = g_strdup(ctc_json_read_optional_string(reader, "DrafterLogin", nullptr));
    signature->is_imported = ctc_json_reader_has_member(reader, "Imported") && ctc_json_read_bool(reader, "Imported");
    CtcJsonReader digests = ctc_json_read_object(reader, "Digests");
    ctc_json_read_string_into(&digests, "Counts", signature->digests.image_counts, CTC_DIGEST_SIZE);
    ctc_json_read_string_into(&digests, "Pixels", signature->digests.pixels, CTC_DIGEST_SIZE);
    ctc_json_read_string_into(&digests, "Marks", signature->digests.marks, CTC_DIGEST_SIZE);
    ctc_json_read_string_into(&digests, "Work", signature->digests.work, CTC_DIGEST_SIZE);
    return signature;
}
