/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each timer of a device is one of the models' timers. So it runs from the one loop that moves
 * time, in their order, and is in their snapshot. QEMU's own lists never hear of it. */
#include "vmm/qemu/boards/unit.h"

#include "qemu/timer.h"

MK_DIVERTED(timer_init_full);
MK_ORIGINAL(timer_init_full);
MK_DIVERTED(timer_mod_ns);
MK_ORIGINAL(timer_mod_ns);
MK_DIVERTED(timer_mod);
MK_DIVERTED(timer_del);
MK_ORIGINAL(timer_del);

typedef struct {
    const char *owner;
    QEMUTimer *theirs;
    MkTimer *ours;
} Pair;

static const char *adopter;
static GSList *pairs;
static const Pair *running;

void mk_timers_adopt(const char *name)
{
    adopter = name;
}

void mk_timers_cancel(void)
{
    for (const GSList *link = pairs; link != NULL; link = link->next) {
        mk_timer_set(((Pair *)link->data)->ours, MK_NEVER);
    }
}

static void expire(void *context)
{
    running = context;
    if (mk_stock_has_power()) {
        mk_guard(running->owner, running->theirs->cb, running->theirs->opaque);
    }
    running = NULL;
}

/* A timer that is ours is on no list, so its link is free to lead to its pair. */
static Pair *pair_of(const QEMUTimer *timer)
{
    return timer->timer_list == NULL ? (Pair *)timer->next : NULL;
}

void mk_diverted_timer_init_full(QEMUTimer *timer, QEMUTimerListGroup *group, QEMUClockType type,
                                 int scale, int attributes, QEMUTimerCB *callback, void *context)
{
    mk_original_timer_init_full(timer, group, type, scale, attributes, callback, context);
    if (adopter != NULL && type == QEMU_CLOCK_VIRTUAL) {
        Pair *pair = g_new(Pair, 1);

        *pair = (Pair){adopter, timer, mk_timer_new(mk_machine.sim, expire, pair)};
        pairs = g_slist_prepend(pairs, pair);
        timer->timer_list = NULL;
        timer->next = (QEMUTimer *)pair;
    }
}

/* One that sets itself again for the same instant would keep time from moving. */
static void set(const Pair *pair, MkTime when)
{
    mk_timer_set(pair->ours, MAX(when, mk_sim_now(mk_machine.sim) + (pair == running)));
    if (mk_machine.chip != NULL) {
        mk_run_leave_models();
    }
}

void mk_diverted_timer_mod_ns(QEMUTimer *timer, int64_t when)
{
    if (pair_of(timer) != NULL) {
        set(pair_of(timer), when);
    } else {
        mk_original_timer_mod_ns(timer, when);
    }
}

void mk_diverted_timer_mod(QEMUTimer *timer, int64_t when)
{
    mk_diverted_timer_mod_ns(timer, when * timer->scale);
}

void mk_diverted_timer_del(QEMUTimer *timer)
{
    if (pair_of(timer) != NULL) {
        set(pair_of(timer), MK_NEVER);
    } else {
        mk_original_timer_del(timer);
    }
}
