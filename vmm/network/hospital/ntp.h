/* A time server, as RFC 4330 has it answer a client. */
#pragma once

#include "vmm/network/hospital/site.h"

/* Returns the reply, or NULL. */
GByteArray *mk_ntp_answer(MkSite *site, MkOctets request);
