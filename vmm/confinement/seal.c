#include "vmm/confinement/seal.h"

#include <errno.h>
#include <glib.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/resource.h>

static const int harmless_calls[] = {
    /* The descriptors that it was given. */
    SCMP_SYS(read), SCMP_SYS(write), SCMP_SYS(ppoll), SCMP_SYS(poll),
    /* Its own memory. */
    SCMP_SYS(brk), SCMP_SYS(munmap), SCMP_SYS(mremap), SCMP_SYS(madvise),
    /* A thread that was made before the seal, but first runs after it. */
    SCMP_SYS(rseq), SCMP_SYS(set_robust_list), SCMP_SYS(rt_sigprocmask),
    /* Its own threads. */
    SCMP_SYS(futex), SCMP_SYS(sched_yield), SCMP_SYS(clock_gettime), SCMP_SYS(clock_nanosleep),
    SCMP_SYS(rt_sigreturn), SCMP_SYS(restart_syscall), SCMP_SYS(exit_group)};

/* Its sockets are all connected streams, on which these reach no other address. */
static const int monitor_calls[] = {SCMP_SYS(recvmsg), SCMP_SYS(sendmsg)};

static const struct {
    int resource;
    rlim_t limit;
} limits[] = {
    {RLIMIT_CORE, 0},
    {RLIMIT_NPROC, 0},
    {RLIMIT_FSIZE, 1 << 20}, /* its error output */
    {RLIMIT_DATA, (rlim_t)2 << 30},
};

static int limit_resources(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        struct rlimit limit;

        if (getrlimit(limits[i].resource, &limit) != 0) {
            return -errno;
        }
        limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, limits[i].limit);
        if (setrlimit(limits[i].resource, &limit) != 0) {
            return -errno;
        }
    }
    return 0;
}

static int add_rules(scmp_filter_ctx filter)
{
    const struct scmp_arg_cmp not_code = SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0);
    const struct scmp_arg_cmp no_address = SCMP_A4(SCMP_CMP_EQ, 0);
    const struct {
        int call;
        const struct scmp_arg_cmp *condition;
    } guarded_calls[] = {
        {SCMP_SYS(mmap), &not_code},
        {SCMP_SYS(mprotect), &not_code},
        {SCMP_SYS(sendto), &no_address},
    };
    int result = seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);

    for (size_t i = 0; result == 0 && i < G_N_ELEMENTS(harmless_calls); i++) {
        result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, harmless_calls[i], 0);
    }
    for (size_t i = 0; result == 0 && i < G_N_ELEMENTS(guarded_calls); i++) {
        result = seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, guarded_calls[i].call, 1,
                                        guarded_calls[i].condition);
    }
    return result;
}

static int seal(const int *further_calls, size_t count)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_KILL_PROCESS);

    if (filter == NULL) {
        return -ENOSYS;
    }

    int result = add_rules(filter);
    for (size_t i = 0; result == 0 && i < count; i++) {
        result = seccomp_rule_add(filter, SCMP_ACT_ALLOW, further_calls[i], 0);
    }
    if (result == 0) {
        result = limit_resources();
    }
    if (result == 0) {
        result = seccomp_load(filter);
    }
    seccomp_release(filter);
    return result;
}

int mk_seal(void)
{
    return seal(NULL, 0);
}

int mk_seal_with_monitor(void)
{
    return seal(monitor_calls, G_N_ELEMENTS(monitor_calls));
}
