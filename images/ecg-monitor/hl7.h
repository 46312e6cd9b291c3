/* HL7 v2.5 in MLLP's frames: an ORU^R01 with one heart rate, and its acknowledgement. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* There is no way to admit another. The name stays in the device. */
#define PATIENT_NUMBER "100001"
#define PATIENT_NAME "DOE^JANE"

enum { HL7_MESSAGE_SIZE = 384, HL7_REPLY_SIZE = 256 };

/* `bpm` may be RATE_UNKNOWN. */
void hl7_write_report(char text[HL7_MESSAGE_SIZE], uint32_t control_id, uint32_t sent,
                      uint32_t observed, int bpm);

typedef enum { HL7_NOTHING, HL7_ACCEPTED, HL7_REJECTED } Hl7Answer;

/* All zero is between frames. */
typedef struct {
    char text[HL7_REPLY_SIZE];
    size_t length;
    bool in_frame;
} Hl7Reader;

/* HL7_NOTHING unless this byte ends an answer to that message. */
Hl7Answer hl7_read(Hl7Reader *reader, char byte, uint32_t control_id);
