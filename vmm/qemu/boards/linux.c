/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a boot loader does for Linux on Arm: it puts the files into RAM, gives the kernel a seed,
 * and jumps to it. */
#include "vmm/qemu/boards/unit.h"

#include "device-models/sim/random.h"
#include "vmm/protocol/linux-boot.h"

static MkLinuxBoot *boot;
static MkRandom *seeds;

void mk_linux_load(const void *payload, size_t size)
{
    uint64_t expected = sizeof *boot;

    boot = g_memdup2(payload, size);
    for (size_t i = 0; size >= sizeof *boot && i < MK_LINUX_FILES; i++) {
        expected += boot->files[i].size;
    }
    if (size != expected) {
        mk_link_fail("it is not from the same build as manikin");
    }
    seeds = mk_sim_state(mk_machine.sim, sizeof *seeds);
    *seeds = mk_random_stream(mk_sim_seed(mk_machine.sim), "the kernel's seed");
}

void mk_linux_start(void)
{
    CPUARMState *env = mk_machine.env;
    const uint8_t *bytes = (const uint8_t *)(boot + 1);
    uint64_t seed[MK_LINUX_SEED_SIZE / sizeof(uint64_t)];

    for (size_t i = 0; i < MK_LINUX_FILES; i++) {
        mk_memory_write(boot->files[i].address, bytes, boot->files[i].size);
        bytes += boot->files[i].size;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(seed); i++) {
        seed[i] = GUINT64_TO_LE(mk_random_next(seeds));
    }
    mk_memory_write(boot->seed_address, seed, sizeof seed);

    env->regs[1] = UINT32_MAX; /* no machine number: the device tree tells */
    env->regs[2] = boot->files[MK_LINUX_DEVICE_TREE].address;
    env->regs[MK_REGISTER_PC] = boot->files[MK_LINUX_KERNEL].address;
}
