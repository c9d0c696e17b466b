/* Decides whether two studies are of one person. Orthanc groups studies by PatientID alone. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/** The DICOM attributes that identify a patient. Borrows its strings, each of which is "" if it is unknown. */
typedef struct {
    const char *id, *issuer, *name, *sex, *birth_date;
} CtcPatientIdentity;

/**
 * Returns whether @a and @b have the same nonempty ID, and no issuer, sex, birth date, family name or given name that
 * both have and that differs. Names are compared without case, diacritics and punctuation. The family name may differ,
 * as after a marriage, if both have the birth date and the given name.
 */
bool ctc_is_same_patient(const CtcPatientIdentity *a, const CtcPatientIdentity *b);

/** As ctc_is_same_patient(), but ignores the IDs of @a and @b. */
bool ctc_are_demographics_consistent(const CtcPatientIdentity *a, const CtcPatientIdentity *b);

G_END_DECLS
