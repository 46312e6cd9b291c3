/* What stands in for the contents of flash on a board that runs Linux. */
#pragma once

#include "vmm/protocol/message.h"

typedef enum {
    MK_LINUX_KERNEL,
    MK_LINUX_DEVICE_TREE,
    MK_LINUX_INITRD,
    MK_LINUX_FILES,
} MkLinuxFile;

enum { MK_LINUX_SEED_SIZE = 64 };

/* The bytes of the files follow, in their order. */
typedef struct {
    MkMemorySpan files[MK_LINUX_FILES];
    uint32_t seed_address; /* in the device tree: each start puts another seed there */
} MkLinuxBoot;
