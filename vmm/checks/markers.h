/* The `never_sent` checks: looks for their patterns in all that the device puts on the wire. */
#pragma once

#include "vmm/checks/outcome.h"
#include "vmm/network/event.h"

/* A match is sure to be found across the pieces of a stream if it is no longer than this. */
enum { MK_MARKER_REACH = 1024 };

typedef struct MkMarkers MkMarkers;

/* `scenario` is borrowed. Findings are added to `findings` as they come. */
MkMarkers *mk_markers_new(const MkScenario *scenario, GPtrArray *findings);
void mk_markers_free(MkMarkers *markers);

/* A frame as it left the device, whatever became of it. */
void mk_markers_take_frame(MkMarkers *markers, MkTime time, const uint8_t *bytes, size_t size);

void mk_markers_take(MkMarkers *markers, const MkNetworkEvent *event, const uint8_t *bytes);

/* Appends an MkOutcome for each check. */
void mk_markers_finish(MkMarkers *markers, MkTime end, GArray *outcomes);
