/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The CPU's thread, in place of QEMU's own. QEMU's moves the clock from three places, two of them
 * in another thread, which makes a sleeping core's time depend on the host. */
#include "vmm/qemu/adapter.h"

#include "accel/tcg/tcg-accel-ops.h"
#include "qemu/accel.h"
#include "qemu/main-loop.h"
#include "sysemu/cpus.h"
#include "tcg/tcg.h"

#include "vmm/confinement/seal.h"

static void attend(CPUState *cpu)
{
    qemu_wait_io_event_common(cpu);
    while (!cpu_can_run(cpu)) {
        qemu_cond_wait_iothread(cpu->halt_cond);
        qemu_wait_io_event_common(cpu);
    }
}

void mk_thread_attend(void)
{
    CPUState *cpu = mk_machine.cpu;

    if (cpu->stop || qatomic_read(&cpu->work_list.sqh_first) != NULL) {
        attend(cpu);
    }
}

static void *serve(void *context)
{
    CPUState *cpu = context;

    rcu_register_thread();
    tcg_register_thread();
    qemu_mutex_lock_iothread();
    qemu_thread_get_self(cpu->thread);
    cpu->thread_id = qemu_get_thread_id();
    cpu->can_do_io = 1;
    current_cpu = cpu;
    cpu_thread_signal_created(cpu);

    /* QEMU lets the CPU run once its own start-up is over. Nothing of the user's has been read yet.
     */
    attend(cpu);
    int result = mk_managed() ? mk_seal_with_monitor() : mk_seal();
    if (result != 0) {
        mk_link_fail("cannot seal itself with seccomp: %s", strerror(-result));
    }
    for (;;) {
        MkMessage message = mk_link_receive();

        mk_request_serve(&message);
    }
    return NULL;
}

static void create_thread(CPUState *cpu)
{
    tcg_cpu_init_cflags(cpu, false);
    cpu->thread = g_new0(QemuThread, 1);
    cpu->halt_cond = g_new0(QemuCond, 1);
    qemu_cond_init(cpu->halt_cond);
    qemu_thread_create(cpu->thread, "core", serve, cpu, QEMU_THREAD_JOINABLE);
}

static void kick_thread(CPUState *cpu)
{
    cpu_exit(cpu);
    if (!qemu_cpu_is_self(cpu)) {
        mk_link_kick();
    }
}

static int64_t virtual_time(void)
{
    return mk_sim_now(mk_machine.sim);
}

void mk_thread_install(void)
{
    AccelOpsClass *operations = ACCEL_OPS_CLASS(object_class_by_name(ACCEL_OPS_NAME("tcg")));

    operations->create_vcpu_thread = create_thread;
    operations->kick_vcpu_thread = kick_thread;
    operations->get_virtual_clock = virtual_time;
    operations->get_elapsed_ticks = virtual_time;
}
