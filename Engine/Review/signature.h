/* The record of one signing. */
#pragma once

#include "Engine/Review/category.h"

G_BEGIN_DECLS

/** The size of a SHA-256 digest in hexadecimal, including the terminator. */
constexpr size_t CTC_DIGEST_SIZE = 65;

/** Digests of what was signed. They cover no UID and no name, so a correction of patient data leaves them valid. */
typedef struct {
    char image_counts[CTC_DIGEST_SIZE]; /* the number of instances of each CT series */
    char pixels[CTC_DIGEST_SIZE];       /* the pixel checksum of each analyzed series */
    char marks[CTC_DIGEST_SIZE];        /* the location and diameter of each mark */
    char work[CTC_DIGEST_SIZE];         /* the decided lesions, the report fields and the snapshots */
} CtcSignatureDigests;

/** Owns all that it points to. */
typedef struct {
    char *id; /* a UUID */
    char *signer;
    char *time; /* ISO 8601, with the offset from UTC */
    CtcCategory category;
    CtcSignatureDigests digests;
    char *series_uid, *sop_instance_uid; /* of the signed SR; nullptr until that has been stored */

    /* Each string is nullptr if it does not apply, as in a signature of version 0.1.0. */
    char *login; /* of the signer, as the archive verified it */
    char *site;  /* the name of that archive */
    char *amendment_reason;
    char *drafter, *drafter_login; /* the supervised reader whose report it countersigns */
    bool is_imported;              /* it came in an SR that was not signed in this archive, which verified nothing */
} CtcSignature;

/** Returns a deep copy of @signature, which the caller frees, or nullptr if @signature is nullptr. */
[[nodiscard]] CtcSignature *ctc_signature_copy(const CtcSignature *signature);
void ctc_signature_free(CtcSignature *signature);

/** Replaces the UIDs of the SR of @signature with copies of @series_uid and @sop_instance_uid. */
void ctc_signature_set_sr_uids(CtcSignature *signature, const char *series_uid, const char *sop_instance_uid);

G_END_DECLS
