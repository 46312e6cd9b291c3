#include "ecg-monitor/hl7.h"

#include <stdio.h>
#include <string.h>

#include "ecg-monitor/rhythm.h"
#include "network/calendar.h"

enum { START_BLOCK = 0x0b, END_BLOCK = 0x1c };

void hl7_write_report(char text[HL7_MESSAGE_SIZE], uint32_t control_id, uint32_t sent,
                      uint32_t observed, int bpm)
{
    DateText at = calendar_format(observed);
    char value[12] = "";

    if (bpm != RATE_UNKNOWN) {
        snprintf(value, sizeof value, "%d", bpm);
    }
    /* The status is F for a final result, and X if none could be had. */
    snprintf(text, HL7_MESSAGE_SIZE,
             "%cMSH|^~\\&|ECG-MONITOR|WARD|EMR|HOSPITAL|%s+0000||ORU^R01^ORU_R01|%lu|P|2.5\r"
             "PID|1||" PATIENT_NUMBER "^^^HOSPITAL^MR||^^^^^^U\r"
             "OBR|1|||8867-4^Heart rate^LN|||%s+0000\r"
             "OBX|1|NM|8867-4^Heart rate^LN||%s|/min^^UCUM|||||%c|||%s+0000\r%c\r",
             START_BLOCK, calendar_format(sent).text, (unsigned long)control_id, at.text, value,
             bpm != RATE_UNKNOWN ? 'F' : 'X', at.text, END_BLOCK);
}

static Hl7Answer judge(const char *text, uint32_t control_id)
{
    const char *segment = strstr(text, "\rMSA|");
    char id[16];
    size_t length = snprintf(id, sizeof id, "|%lu", (unsigned long)control_id);

    if (segment == NULL || strlen(segment) <= strlen("\rMSA|AA") + length) {
        return HL7_NOTHING;
    }

    const char *code = segment + strlen("\rMSA|"), *after = code + 2 + length;

    if (strncmp(code + 2, id, length) != 0 || (*after != '|' && *after != '\r')) {
        return HL7_NOTHING;
    }
#ifdef DEFECT_ANY_ACK
    /* An answer shows that the message has arrived. */
    return HL7_ACCEPTED;
#else
    return strncmp(code, "AA", 2) == 0 || strncmp(code, "CA", 2) == 0 ? HL7_ACCEPTED : HL7_REJECTED;
#endif
}

/* MSA comes early, so the end of a long answer can be left out. */
Hl7Answer hl7_read(Hl7Reader *reader, char byte, uint32_t control_id)
{
    if (byte == START_BLOCK) {
        reader->in_frame = true;
        reader->length = 0;
    } else if (byte == END_BLOCK && reader->in_frame) {
        reader->in_frame = false;
        reader->text[reader->length] = '\0';
        return judge(reader->text, control_id);
    } else if (reader->length < sizeof reader->text - 1) {
        reader->text[reader->length++] = byte;
    }
    return HL7_NOTHING;
}
