/* lwIP on the Ethernet MAC, with its address, name server and time server from DHCP. */
#pragma once

#include <stdbool.h>

void network_start(void);

/* Call every 10 ms. Takes a few frames and leaves the rest to be dropped, so that a flood cannot
 * hold the main loop up. False, at almost no cost, until there has been a link. */
bool network_service(void);

/* Whether there is a link and an address. */
bool network_is_up(void);
