/* A DHCP server (RFC 2131, with the options of RFC 2132) that has one address to give. */
#pragma once

#include "vmm/network/hospital/site.h"

enum { MK_DHCP_AT_XID = 4, MK_DHCP_AT_MAC = 28, MK_DHCP_AT_OPTIONS = 240 };
enum { MK_DHCP_OFFER = 2, MK_DHCP_ACK = 5, MK_DHCP_END = 255 };

typedef struct {
    MkSite *site;
    bool has_offered;
    MkAlarm expiry;
} MkDhcp;

void mk_dhcp_init(MkDhcp *dhcp, MkSite *site);

bool mk_dhcp_is_request(MkOctets message);

/* Returns the reply and where it goes, or NULL. */
GByteArray *mk_dhcp_answer(MkDhcp *dhcp, MkOctets request, uint32_t *destination);

/* A reply of that type, which commits the server to nothing. */
GByteArray *mk_dhcp_write_reply(const MkNetworkPlan *plan, MkOctets request, uint8_t type);
