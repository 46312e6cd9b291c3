/* Sends observations to the record system as HL7 over MLLP. Each is kept, and sent again under the
 * same control id, until it is acknowledged. */
#pragma once

#include <time.h>

/* NAN says that no temperature could be had. When the queue is full the oldest is dropped. */
void reporter_add(time_t when, unsigned bed, double degrees);

/* Call it ten times a second. It never waits. */
void reporter_serve(void);
