/* manikin-network: seals itself, then serves the controller's orders until the socket closes. */
#include "vmm/confinement/drill.h"
#include "vmm/confinement/seal.h"
#include "vmm/network/hospital/hospital.h"
#include "vmm/protocol/channel.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    MkChannel *channel;
    MkNetworkSetup setup;
    MkHospital *hospital;
    GPtrArray *log; /* of orders with their bytes, as GBytes */
    bool replaying;
} Process;

_Noreturn static void fail(const char *cause)
{
    fprintf(stderr, "%s\n", cause);
    _exit(EXIT_FAILURE);
}

static bool wait_for_controller(G_GNUC_UNUSED void *context, int descriptor, short events)
{
    poll(&(struct pollfd){descriptor, events, 0}, 1, -1);
    return true;
}

/* GLib's own handler would open files. Only libslirp logs, of packets that it does not like. */
static void log_fatal_only(G_GNUC_UNUSED const char *domain, GLogLevelFlags level, const char *text,
                           G_GNUC_UNUSED void *context)
{
    if (level & G_LOG_FLAG_FATAL) {
        fail(text);
    }
}

static void answer(Process *process, uint32_t type, const void *head, size_t head_size,
                   const void *tail, size_t tail_size)
{
    if (!mk_channel_send(process->channel, type, head, head_size, tail, tail_size)) {
        _exit(EXIT_SUCCESS);
    }
}

static void send_event(void *context, const MkNetworkEvent *event, const uint8_t *bytes)
{
    Process *process = context;

    if (!process->replaying) {
        answer(process, MK_NETWORK_MESSAGE_EVENT, event, sizeof *event, bytes, event->size);
    }
}

static void start_afresh(Process *process)
{
    g_clear_pointer(&process->hospital, mk_hospital_free);
    process->hospital =
        mk_hospital_new(&process->setup.plan, process->setup.seed, send_event, process);
}

static void obey(Process *process, const MkNetworkOrder *order, size_t size)
{
    if (!mk_hospital_obey(process->hospital, order, order + 1, size - sizeof *order)) {
        fail("too many network faults are in force at once");
    }
}

static void rewind_to(Process *process, const MkNetworkRewind *target)
{
    g_ptr_array_set_size(process->log, MIN(target->position, process->log->len));
    start_afresh(process);
    process->replaying = true;
    for (guint i = 0; i < process->log->len; i++) {
        GBytes *order = process->log->pdata[i];

        obey(process, g_bytes_get_data(order, NULL), g_bytes_get_size(order));
    }
    obey(process, &(MkNetworkOrder){.time = target->time}, sizeof(MkNetworkOrder));
    process->replaying = false;
}

static void serve(Process *process, const MkMessage *message)
{
    const MkNetworkOrder *order = message->data;
    bool is_set_up = process->hospital != NULL;

    if (message->type == MK_MESSAGE_DRILL) {
        mk_drill(message->data, message->size);
    } else if (message->type == MK_NETWORK_MESSAGE_SETUP &&
               message->size == sizeof process->setup) {
        process->setup = *(const MkNetworkSetup *)message->data;
        start_afresh(process);
    } else if (is_set_up && message->type == MK_NETWORK_MESSAGE_ORDER &&
               message->size >= sizeof *order) {
        if (process->setup.rewinds && order->kind != MK_ORDER_ADVANCE) {
            g_ptr_array_add(process->log, g_bytes_new(order, message->size));
        }
        obey(process, order, message->size);
    } else if (is_set_up && message->type == MK_NETWORK_MESSAGE_REWIND &&
               message->size == sizeof(MkNetworkRewind)) {
        rewind_to(process, message->data);
    } else {
        fail("it does not understand the controller; are both from one build?");
    }

    MkTime deadline = mk_hospital_deadline(process->hospital);
    answer(process, MK_NETWORK_MESSAGE_DONE, &deadline, sizeof deadline, NULL, 0);
}

int main(void)
{
    Process process = {
        .channel = mk_channel_new(MK_EMULATOR_DESCRIPTOR, sizeof(MkNetworkOrder) + MK_SEND_LIMIT,
                                  wait_for_controller, NULL),
        .log = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
    };
    MkMessage message;

    g_log_set_default_handler(log_fatal_only, NULL);

    int result = mk_seal();
    if (result != 0) {
        fail(g_strconcat("cannot seal itself with seccomp: ", strerror(-result), NULL));
    }
    while (mk_channel_receive(process.channel, &message)) {
        serve(&process, &message);
    }
    _exit(EXIT_SUCCESS);
}
