#pragma once

#define LWIP_NOASSERT
#define LWIP_PLATFORM_ASSERT(message)
#define LWIP_PLATFORM_DIAG(message)
