#include "vmm/runner/network-faults.h"

#include <math.h>

static const MkNetworkFaultKind kinds[MK_FAULT_COUNT] = {
    [MK_FAULT_FRAME_LOSS] = MK_NETWORK_FRAME_LOSS,
    [MK_FAULT_FRAME_DELAY] = MK_NETWORK_FRAME_DELAY,
    [MK_FAULT_FRAME_DUPLICATION] = MK_NETWORK_FRAME_DUPLICATION,
    [MK_FAULT_FRAME_REORDERING] = MK_NETWORK_FRAME_REORDERING,
    [MK_FAULT_FRAME_CORRUPTION] = MK_NETWORK_FRAME_CORRUPTION,
    [MK_FAULT_LEASE_EXPIRY] = MK_NETWORK_LEASE_EXPIRY,
    [MK_FAULT_WRONG_DNS] = MK_NETWORK_WRONG_DNS,
    [MK_FAULT_WRONG_TIME] = MK_NETWORK_WRONG_TIME,
    [MK_FAULT_NETWORK_FLOOD] = MK_NETWORK_FLOOD,
    [MK_FAULT_MALFORMED] = MK_NETWORK_MALFORMED,
    [MK_FAULT_ABSENT] = MK_NETWORK_ABSENT,
    [MK_FAULT_CONNECTION_RESET] = MK_NETWORK_CONNECTION_RESET,
    [MK_FAULT_SLOW] = MK_NETWORK_SLOW,
    [MK_FAULT_RATE_LIMIT] = MK_NETWORK_RATE_LIMITED,
    [MK_FAULT_DOUBLE_ACK] = MK_NETWORK_DOUBLE_ACK,
    [MK_FAULT_NEGATIVE_ACK] = MK_NETWORK_NEGATIVE_ACK,
    [MK_FAULT_PARTIAL_ACK] = MK_NETWORK_PARTIAL_ACK,
};

MkNetworkFaults mk_network_faults_init(MkSession *session, MkNetwork *network)
{
    return (MkNetworkFaults){session, network, G_MAXUINT,
                             .generators = g_hash_table_new(NULL, NULL),
                             .makers = g_hash_table_new(NULL, NULL)};
}

void mk_network_faults_clear(MkNetworkFaults *faults)
{
    g_clear_pointer(&faults->generators, g_hash_table_unref);
    g_clear_pointer(&faults->makers, g_hash_table_unref);
}

/* 0 if the fault has no such parameter, or it is not set. */
static double parameter(const MkFaultOrder *order, const char *name)
{
    const MkFaultType *type = mk_fault_type(order->fault);

    for (size_t i = 0; i < mk_fault_parameter_count(type); i++) {
        if (g_str_equal(type->parameters[i].name, name)) {
            return order->parameters[i] >= type->parameters[i].minimum ? order->parameters[i] : 0;
        }
    }
    return 0;
}

static MkNetworkFault translate(const MkFaultChange *change)
{
    const MkFaultOrder *order = &change->order;

    return (MkNetworkFault){
        .injection = change->injection,
        .kind = kinds[order->fault],
        .peer = order->target.index,
        .skip = MAX(order->at, 1) - 1,
        .times = order->times,
        .probability = order->probability,
        .by = (MkTime)round(parameter(order, "by") * MK_SECOND),
        .rate = parameter(order, "rate"),
        .address = (uint32_t)parameter(order, "address"),
        .direction = (uint32_t)parameter(order, "direction"),
        .with = (uint32_t)parameter(order, "with"),
        .layer = (uint32_t)parameter(order, "layer"),
        .port = (uint16_t)parameter(order, "port"),
        .rejects = parameter(order, "code") != 0,
    };
}

void mk_network_faults_change(MkNetworkFaults *faults, const MkFaultChange *change)
{
    MkSession *session = faults->session;
    MkTime now = mk_session_now(session);
    MkNetworkFault fault = translate(change);

    if (change->order.fault == MK_FAULT_LINK_DOWN) {
        faults->unplugged = change->injection;
        mk_session_command(session, (MkCommand){.kind = MK_COMMAND_LINK, .number = !change->starts},
                           NULL);
        session->over = session->over || !mk_network_set_link(faults->network, now, !change->starts,
                                                              &session->error);
    } else if (!session->over && change->starts) {
        if (fault.kind == MK_NETWORK_FLOOD || fault.kind == MK_NETWORK_MALFORMED) {
            g_hash_table_add(faults->generators, GUINT_TO_POINTER(change->injection));
        }
        session->over = !mk_network_begin_fault(faults->network, now, &fault, &session->error);
    } else if (!session->over) {
        session->over =
            !mk_network_end_fault(faults->network, now, change->injection, &session->error);
    }
}

/* A fault that makes frames is not met until the MAC has put one of them into memory. The emulator
 * numbers frames in the order in which they come. */
void mk_network_faults_hear(MkNetworkFaults *faults, const MkNetworkEvent *event)
{
    gpointer injection = GUINT_TO_POINTER(event->injection);

    if (event->kind == MK_NETWORK_TO_DEVICE) {
        if (event->by_fault) {
            g_hash_table_insert(faults->makers, GUINT_TO_POINTER(faults->frame_count), injection);
        }
        faults->frame_count++;
    } else if (event->kind == MK_NETWORK_FAULT_MET &&
               !g_hash_table_contains(faults->generators, injection)) {
        mk_injections_met(faults->session->injections, event->injection);
    }
}

void mk_network_faults_take(MkNetworkFaults *faults, const MkEvent *event)
{
    MkInjections *injections = faults->session->injections;
    gpointer maker = NULL;

    if (event->kind == MK_EVENT_LINK_MISSED) {
        mk_injections_met(injections, faults->unplugged);
    } else if (g_hash_table_steal_extended(faults->makers, GUINT_TO_POINTER(event->channel), NULL,
                                           &maker) &&
               event->value == MK_FRAME_TAKEN) {
        mk_injections_met(injections, GPOINTER_TO_UINT(maker));
    }
}
