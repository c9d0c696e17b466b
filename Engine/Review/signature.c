#include "Engine/Review/signature.h"

CtcSignature *ctc_signature_copy(const CtcSignature *signature)
{
    if (signature == nullptr)
        return nullptr;
    CtcSignature *copy = g_memdup2(signature, sizeof *signature);
    copy->id = g_strdup(signature->id);
    copy->signer = g_strdup(signature->signer);
    copy->time = g_strdup(signature->time);
    copy->series_uid = g_strdup(signature->series_uid);
    copy->sop_instance_uid = g_strdup(signature->sop_instance_uid);
    copy->login = g_strdup(signature->login);
    copy->site = g_strdup(signature->site);
    copy->amendment_reason = g_strdup(signature->amendment_reason);
    copy->drafter = g_strdup(signature->drafter);
    copy->drafter_login = g_strdup(signature->drafter_login);
    return copy;
}

void ctc_signature_free(CtcSignature *signature)
{
    g_free(signature->id);
    g_free(signature->signer);
    g_free(signature->time);
    g_free(signature->series_uid);
    g_free(signature->sop_instance_uid);
    g_free(signature->login);
    g_free(signature->site);
    g_free(signature->amendment_reason);
    g_free(signature->drafter);
    g_free(signature->drafter_login);
    g_free(signature);
}

void ctc_signature_set_sr_uids(CtcSignature *signature, const char *series_uid, const char *sop_instance_uid)
{
    g_free(signature->series_uid);
    g_free(signature->sop_instance_uid);
    signature->series_uid = g_strdup(series_uid);
    signature->sop_instance_uid = g_strdup(sop_instance_uid);
}
