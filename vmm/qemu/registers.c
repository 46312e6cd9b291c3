/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The core's registers: for reports, the digest, snapshots and a debugger. */
#include "vmm/qemu/adapter.h"

#include "exec/exec-all.h"
#include "target/arm/internals.h"

static uint32_t *stack_pointer(CPUARMState *env, bool process)
{
    return v7m_using_psp(env) == process ? &env->regs[MK_REGISTER_SP] : &env->v7m.other_sp;
}

MkCpuState mk_registers_state(void)
{
    CPUARMState *env = mk_machine.env;
    MkCpuState state = {
        .xpsr = xpsr_read(env),
        .msp = *stack_pointer(env, false),
        .psp = *stack_pointer(env, true),
        .control =
            env->v7m.control[M_REG_NS] | (env->v7m.control[M_REG_S] & R_V7M_CONTROL_FPCA_MASK),
        .primask = env->v7m.primask[M_REG_NS],
        .basepri = env->v7m.basepri[M_REG_NS],
        .faultmask = env->v7m.faultmask[M_REG_NS],
        .cfsr = env->v7m.cfsr[M_REG_NS],
        .hfsr = env->v7m.hfsr,
        .mmfar = env->v7m.mmfar[M_REG_NS],
        .bfar = env->v7m.bfar,
        .activity = mk_core_activity(),
    };

    memcpy(state.r, env->regs, sizeof state.r);
    return state;
}

MkRegisters mk_registers_get(void)
{
    CPUARMState *env = mk_machine.env;
    MkRegisters registers = {.cpu = mk_registers_state(), .fpscr = vfp_get_fpscr(env)};

    for (unsigned i = 0; i < G_N_ELEMENTS(registers.singles); i++) {
        registers.singles[i] = *aa32_vfp_dreg(env, i / 2) >> i % 2 * 32;
    }
    return registers;
}

/* CONTROL and the exception number decide which stack is in use, and stay as they are. */
void mk_registers_set(const MkRegisters *registers)
{
    CPUARMState *env = mk_machine.env;
    const MkCpuState *cpu = &registers->cpu;
    bool sp_given = cpu->r[MK_REGISTER_SP] != env->regs[MK_REGISTER_SP];

    memcpy(env->regs, cpu->r, sizeof cpu->r);
    *stack_pointer(env, false) = cpu->msp;
    *stack_pointer(env, true) = cpu->psp;
    env->regs[MK_REGISTER_SP] = (sp_given ? cpu->r : env->regs)[MK_REGISTER_SP] & ~3U;
    env->regs[MK_REGISTER_PC] &= ~1U;
    xpsr_write(env, cpu->xpsr, ~XPSR_EXCP);
    env->v7m.primask[M_REG_NS] = cpu->primask & 1;
    env->v7m.basepri[M_REG_NS] = cpu->basepri & UINT8_MAX;
    env->v7m.faultmask[M_REG_NS] = cpu->faultmask & 1;
    vfp_set_fpscr(env, registers->fpscr);
    for (unsigned i = 0; i < G_N_ELEMENTS(registers->singles); i += 2) {
        *aa32_vfp_dreg(env, i / 2) =
            (uint64_t)registers->singles[i + 1] << 32 | registers->singles[i];
    }
    arm_rebuild_hflags(env);
}

void mk_registers_digest(MkDigest *digest)
{
    MkTime now = mk_sim_now(mk_machine.sim);
    MkRegisters registers = mk_registers_get();
    uint32_t words[sizeof registers / sizeof(uint32_t)];

    memcpy(words, &registers, sizeof words);
    for (unsigned i = 0; i < G_N_ELEMENTS(words); i++) {
        mk_digest_add(digest, now, MK_DIGEST_END, 0, words[i]);
    }
    mk_digest_add(digest, now, MK_DIGEST_END, 0, mk_instruction_count());
}

/* All of a structure from one member up to another. */
#define VISIT_BETWEEN(first, end) visit(context, &(first), (char *)&(end) - (char *)&(first))
#define VISIT(member) visit(context, &(member), sizeof(member))

/* The environment has pointers only for the debug registers and faults of A-profile cores. */
void mk_registers_visit(MkPieceVisitor visit, void *context)
{
    CPUState *cpu = mk_machine.cpu;
    CPUARMState *env = mk_machine.env;
    NVICState *nvic = &mk_machine.armv7m->nvic;
    size_t regions = mk_machine.armv7m->cpu->pmsav7_dregion * sizeof(uint32_t);
    uint32_t mpu_control = env->v7m.mpu_ctrl[M_REG_NS];

    VISIT_BETWEEN(env->regs, env->end_reset_fields);
    VISIT_BETWEEN(nvic->vectors, nvic->sysregmem);
    VISIT(env->pmsav7.rnr);
    VISIT(cpu->halted);
    VISIT(cpu->interrupt_request);

    bool protection_changed = mpu_control != env->v7m.mpu_ctrl[M_REG_NS];
    protection_changed |= visit(context, env->pmsav7.drbar, regions);
    protection_changed |= visit(context, env->pmsav7.drsr, regions);
    protection_changed |= visit(context, env->pmsav7.dracr, regions);
    if (protection_changed) {
        tlb_flush(cpu);
    }
}
