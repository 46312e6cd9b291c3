/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A Cortex-A core without TrustZone. Its secure monitor is ours: the calls of Arm's Power State
 * Coordination Interface 0.2 that switch off and reset. */
#include "vmm/qemu/boards/unit.h"

#include "exec/exec-all.h"
#include "hw/core/tcg-cpu-ops.h"
#include "qapi/error.h"
#include "qemu/accel.h"
#include "sysemu/cpus.h"
#include "target/arm/internals.h"

enum { CORTEX_A7_PERIPHERALS = 0x00A00000 };

static struct TCGCPUOps operations;

static void serve_monitor_call(CPUARMState *env)
{
    uint32_t function = env->regs[0];

    env->regs[0] = function == QEMU_PSCI_0_2_FN_PSCI_VERSION
                       ? QEMU_PSCI_VERSION_0_2
                       : (uint32_t)QEMU_PSCI_RET_NOT_SUPPORTED;
    if (function == QEMU_PSCI_0_2_FN_SYSTEM_RESET) {
        mk_run_enter_models();
        mk_core_callbacks.request_reset(NULL, MK_RESET_SOFTWARE);
    } else if (function == QEMU_PSCI_0_2_FN_SYSTEM_OFF) {
        mk_core_exit();
    }
}

/* QEMU counts no instruction that faults, so a handler that faults at once would stop time. */
static void take_exception(CPUState *cpu)
{
    int exception = cpu->exception_index;

    if (exception == EXCP_SMC) {
        serve_monitor_call(cpu->env_ptr);
        return;
    }
    arm_cpu_do_interrupt(cpu);
    if (exception == EXCP_PREFETCH_ABORT || exception == EXCP_DATA_ABORT) {
        mk_instruction_skip();
        mk_run_interrupt();
    }
}

/* The core's generic timer reads the clock in mid-run, and through no register of a model. */
static int64_t virtual_time(void)
{
    if (qemu_cpu_is_self(mk_machine.cpu) && mk_machine.cpu->icount_budget != 0) {
        mk_run_enter_models();
    }
    return mk_sim_now(mk_machine.sim);
}

void mk_application_create(Object *parent)
{
    g_autofree char *type = g_strconcat(mk_machine.type->family->core, ARM_CPU_TYPE_SUFFIX, NULL);
    Object *core = object_new(type);

    object_property_add_child(parent, "core", core);
    object_property_set_bool(core, "has_el3", false, &error_abort);
    object_property_set_bool(core, "has_el2", false, &error_abort);
    object_property_set_bool(core, "pmu", false, &error_abort);
    object_property_set_int(core, "psci-conduit", QEMU_PSCI_CONDUIT_SMC, &error_abort);
    object_property_set_int(core, "reset-cbar", CORTEX_A7_PERIPHERALS, &error_abort);
    mk_timers_adopt("the core");
    qdev_realize_and_unref(DEVICE(core), NULL, &error_abort);
    mk_timers_adopt(NULL);

    mk_machine.cpu = CPU(core);
    mk_machine.setup.no_skip = true; /* loops are followed by physical addresses */
    ACCEL_OPS_CLASS(object_class_by_name(ACCEL_OPS_NAME("tcg")))->get_virtual_clock = virtual_time;

    CPUClass *class = CPU_GET_CLASS(core);
    operations = *class->tcg_ops;
    operations.do_interrupt = take_exception;
    class->tcg_ops = &operations;
}

void mk_application_visit(MkPieceVisitor visit, void *context)
{
    CPUState *cpu = mk_machine.cpu;

    visit(context, cpu->env_ptr, offsetof(CPUARMState, cpu_breakpoint));
    visit(context, &cpu->halted, sizeof cpu->halted);
    visit(context, &cpu->interrupt_request, sizeof cpu->interrupt_request);
}

void mk_application_restored(void)
{
    hw_breakpoint_update_all(ARM_CPU(mk_machine.cpu));
    hw_watchpoint_update_all(ARM_CPU(mk_machine.cpu));
    tlb_flush(mk_machine.cpu);
}
