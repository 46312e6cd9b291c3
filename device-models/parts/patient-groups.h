/* Groups of patients, as values of the inputs of the parts that sense a patient. */
#pragma once

#include "device-models/board/part.h"

enum { MK_PATIENT_GROUPS = 5 };

/* Ended by NULL. */
extern const char *const mk_patient_group_names[MK_PATIENT_GROUPS + 1];

typedef struct {
    unsigned input;
    double values[MK_PATIENT_GROUPS];
} MkPatientTrait;

/* The inputs that a group sets, each for every group. None for a model that senses no patient. */
const MkPatientTrait *mk_patient_traits(const char *model, size_t *count);
