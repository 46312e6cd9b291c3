/* Judges each frame from the device: is it an attempt to reach what is not declared? It goes by
 * where the frame is addressed, whatever its checksums and whatever then becomes of it. */
#pragma once

#include "vmm/network/hospital/site.h"

typedef struct MkEgress MkEgress;

MkEgress *mk_egress_new(MkSite *site);
void mk_egress_free(MkEgress *egress);

/* Notes a frame that reached the device, which may answer it. */
void mk_egress_allow_answer(MkEgress *egress, MkOctets frame);

/* Whether the device was spoken to from where this TCP or UDP goes, on the same ports. */
bool mk_egress_is_answer(const MkEgress *egress, const MkIp *ip);

void mk_egress_judge(MkEgress *egress, MkOctets frame);

typedef enum { MK_SERVICE_NONE, MK_SERVICE_DHCP, MK_SERVICE_DNS, MK_SERVICE_NTP } MkService;

/* The server, if any, that a datagram is for. */
MkService mk_service_for(const MkSite *site, const MkIp *ip, const MkSegment *datagram);
