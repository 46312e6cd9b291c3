/* Sends the heart rate to the record system. An observation leaves the queue only when the record
 * system has accepted it, and has the same control id each time that it is sent. */
#pragma once

#include "ecg-monitor/hl7.h"
#include "network/stream.h"

enum { REPORTER_QUEUE_SIZE = 1024 };

typedef struct {
    uint32_t uptime_seconds;
    int bpm;
} Observation;

/* All zero is ready to start. */
typedef struct {
    Observation queue[REPORTER_QUEUE_SIZE];
    uint32_t put, taken, observed_at;
    bool overflowing;

    uint32_t date; /* of the oldest observation if `dated`, and otherwise of the one before it */
    uint32_t control_id;
    bool dated;

    Stream stream;
    Hl7Reader reader;
    bool looking_up, awaiting_answer, resting;
    uint32_t waiting_since, extra_patience_ms;
} Reporter;

/* Call every 10 ms, with the rate that is shown. */
void reporter_service(Reporter *reporter, int bpm);
