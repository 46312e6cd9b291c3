/* Takes an update on TCP port 4001, while the pump is idle, and resets into the boot loader. */
#pragma once

#include "infusion-pump/update-format.h"
#include "network/stream.h"

/* From the linker script. */
extern const char firmware_version[];
#define VERSION_TENTHS ((unsigned long)firmware_version)

typedef enum { UPDATER_HEADER, UPDATER_IMAGE, UPDATER_REFUSED, UPDATER_READY } UpdaterPhase;

typedef struct {
    Listener listener;
    Stream stream;
    UpdaterPhase phase;
    UpdateHeader header;
    uint32_t word;  /* of the image, as far as it has come */
    uint32_t count; /* of the header's bytes so far, or the image's */
    uint32_t heard_at;
} Updater;

void updater_start(Updater *updater);

/* Call every 10 ms. Only while `idle` does it take time: up to 2 s, with the watchdog set to allow
 * that and then set back to `watchdog_ms`. */
void updater_service(Updater *updater, bool idle, uint32_t watchdog_ms);
