/* Turns what happens on the network into signals, readings and the transcripts of streams. */
#pragma once

#include "vmm/network/event.h"
#include "vmm/trace/trace.h"

/* Gives the network's signals their first values, but for those that judge messages. */
void mk_network_meter_start(MkTrace *trace);

/* For MK_EVENT_LINK. */
void mk_network_meter_take_link(MkTrace *trace, const MkEvent *event);

void mk_network_meter_take(MkTrace *trace, const MkNetworkEvent *event, const uint8_t *bytes);
