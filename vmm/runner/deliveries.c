#include "vmm/runner/deliveries.h"

#include "vmm/checks/wording.h"
#include "vmm/network/capture.h"

/* It counts bytes on a stream, and otherwise frames. */
typedef struct {
    const MkStep *step;
    MkTime time;
    gsize size, arrived;
    gsize left, answered, filtered; /* frames */
} Send;

struct MkDeliveries {
    MkResult *result;
    GQueue *streams; /* Send, for each stream */
    GQueue frames;   /* Send */
    uint32_t frame_count;
    GHashTable *owners;             /* the number of a frame -> Send */
    GHashTable *doubted, *remarked; /* MkStep */
};

MkDeliveries *mk_deliveries_new(MkResult *result)
{
    MkDeliveries *deliveries = g_new(MkDeliveries, 1);

    *deliveries = (MkDeliveries){
        .result = result,
        .streams = g_new0(GQueue, result->scenario->device->streams->len),
        .owners = g_hash_table_new(NULL, NULL),
        .doubted = g_hash_table_new(NULL, NULL),
        .remarked = g_hash_table_new(NULL, NULL),
    };
    return deliveries;
}

void mk_deliveries_free(MkDeliveries *deliveries)
{
    for (guint i = 0; i < deliveries->result->scenario->device->streams->len; i++) {
        g_queue_clear_full(&deliveries->streams[i], g_free);
    }
    g_queue_clear_full(&deliveries->frames, g_free);
    g_hash_table_unref(deliveries->owners);
    g_hash_table_unref(deliveries->doubted);
    g_hash_table_unref(deliveries->remarked);
    g_free(deliveries->streams);
    g_free(deliveries);
}

void mk_deliveries_add(MkDeliveries *deliveries, const MkStep *step, MkTime now)
{
    gboolean raw = step->medium == MK_MEDIUM_FRAMES;
    Send *send = g_new(Send, 1);

    *send = (Send){
        .step = step, .time = now, .size = raw ? step->frames->len : g_bytes_get_size(step->bytes)};
    g_queue_push_tail(raw ? &deliveries->frames : &deliveries->streams[step->target], send);
}

/* Frees the send, which may be NULL. Each step is reported once, however often it is repeated. */
static void conclude(MkDeliveries *deliveries, Send *taken, const char *cause)
{
    g_autofree Send *send = taken;
    MkResult *result = deliveries->result;

    if (send == NULL || send->arrived == send->size) {
        return;
    }

    const MkStep *step = send->step;
    gboolean raw = step->medium == MK_MEDIUM_FRAMES;
    gboolean untested = send->arrived + send->filtered == 0;
    const char *name =
        raw ? MK_NETWORK_NAME
            : g_array_index(result->scenario->device->streams, MkDeviceStream, step->target).name;

    if (!g_hash_table_add(untested ? deliveries->doubted : deliveries->remarked, (void *)step)) {
        return;
    }
    if (untested) {
        g_ptr_array_add(result->findings,
                        mk_finding_new(MK_INCONCLUSIVE, &step->label.place, send->time,
                                       g_strdup_printf("the device got nothing of what was sent to "
                                                       "%s at %s",
                                                       name, mk_instant_text(send->time).text),
                                       g_strdup(cause)));
    } else {
        g_ptr_array_add(result->remarks,
                        g_strdup_printf("line %d: the device got %zu of the %zu %s sent to %s: %s",
                                        step->label.place.line, send->arrived, send->size,
                                        raw ? "frames" : "bytes", name, cause));
    }
}

static void acknowledge(MkDeliveries *deliveries, GQueue *sends, gsize count)
{
    for (Send *send = g_queue_peek_head(sends); send != NULL && count > 0;
         send = g_queue_peek_head(sends)) {
        gsize share = MIN(count, send->size - send->arrived);

        send->arrived += share;
        count -= share;
        if (send->arrived == send->size) {
            conclude(deliveries, g_queue_pop_head(sends), NULL);
        }
    }
}

static void conclude_all(MkDeliveries *deliveries, GQueue *sends, const char *cause)
{
    while (sends->length > 0) {
        conclude(deliveries, g_queue_pop_head(sends), cause);
    }
}

/* A raw frame is known by its bytes. The emulator numbers frames in the order in which they come.
 */
static void follow_frame(MkDeliveries *deliveries, const uint8_t *bytes, gsize size)
{
    uint32_t number = deliveries->frame_count++;

    for (GList *link = deliveries->frames.head; link != NULL; link = link->next) {
        Send *send = link->data;
        gsize length = 0;
        const void *next =
            send->left < send->size
                ? g_bytes_get_data(
                      g_array_index(send->step->frames, MkCapturedFrame, send->left).bytes, &length)
                : NULL;

        if (next != NULL && length == size && memcmp(next, bytes, size) == 0) {
            send->left++;
            g_hash_table_insert(deliveries->owners, GUINT_TO_POINTER(number), send);
            return;
        }
    }
}

void mk_deliveries_take(MkDeliveries *deliveries, const MkNetworkEvent *event, const uint8_t *bytes)
{
    switch (event->kind) {
    case MK_NETWORK_TO_DEVICE:
        follow_frame(deliveries, bytes, event->size);
        break;
    case MK_NETWORK_ACKNOWLEDGED:
        acknowledge(deliveries, &deliveries->streams[event->stream], event->count);
        break;
    case MK_NETWORK_UNSENT:
        conclude(deliveries, g_queue_pop_tail(&deliveries->streams[event->stream]),
                 "there was no open connection, or no datagram to answer");
        break;
    case MK_NETWORK_CLOSED:
    case MK_NETWORK_REFUSED:
        conclude_all(deliveries, &deliveries->streams[event->stream], "the connection ended first");
        break;
    default:
        break;
    }
}

void mk_deliveries_take_fate(MkDeliveries *deliveries, const MkEvent *event)
{
    Send *send = g_hash_table_lookup(deliveries->owners, GUINT_TO_POINTER(event->channel));

    if (send == NULL) {
        return;
    }
    g_hash_table_remove(deliveries->owners, GUINT_TO_POINTER(event->channel));
    send->arrived += event->value == MK_FRAME_TAKEN;
    send->filtered += event->value == MK_FRAME_FILTERED;
    if (++send->answered == send->size) {
        g_queue_remove(&deliveries->frames, send);
        conclude(deliveries, send,
                 send->filtered > 0 ? "its MAC filtered frames out, for their address or length"
                                    : "it had no link, its receiver was off, or it had no room");
    }
}

void mk_deliveries_finish(MkDeliveries *deliveries)
{
    for (guint i = 0; i < deliveries->result->scenario->device->streams->len; i++) {
        conclude_all(deliveries, &deliveries->streams[i],
                     "the run ended before it acknowledged them");
    }
    g_hash_table_remove_all(deliveries->owners);
    conclude_all(deliveries, &deliveries->frames, "the link was down, or the run ended first");
}
