/* Malformed frames from the device. They run in this process too, so that a build with
 * -Db_sanitize=address,undefined sees them: a sanitizer cannot work under the seal. */
#include "tests/hospital/lab.h"
#include "vmm/network/hospital/malformed.h"

enum { FRAMES = 100000, ROUND = 250 };

static void mutate(GRand *random, GByteArray *bytes, int least)
{
    for (int count = g_rand_int_range(random, 1, 4); count > 0 && (int)bytes->len > least;
         count--) {
        int end = g_rand_boolean(random) ? MIN((int)bytes->len, least + 40) : (int)bytes->len;
        int at = g_rand_int_range(random, least, end);
        const uint8_t values[] = {0, 255, '|', '\r', bytes->data[at] + 1, g_rand_int(random)};

        if (g_rand_int_range(random, 0, 12) == 0) {
            g_byte_array_set_size(bytes, at);
        } else {
            bytes->data[at] = values[g_rand_int_range(random, 0, sizeof values)];
        }
    }
}

/* Spoils one of a good conversation's frames, and mostly mends its checksums. */
static void send_mutant(Lab *lab, GRand *random, const Heard *sample)
{
    g_autoptr(GByteArray) frame =
        g_byte_array_append(g_byte_array_new(), sample->bytes, sample->event.size);
    MkIp ip;

    mutate(random, frame, g_rand_int_range(random, 0, 35));
    if (g_rand_int_range(random, 0, 8) != 0 &&
        mk_ip_read(mk_octets_after(mk_octets_of(frame), MK_ETHER_HEADER), &ip)) {
        mk_ip_sum_header(frame->data + MK_ETHER_HEADER, MK_IP_HEADER);
        mk_ip_sum_body(&ip, (uint8_t *)ip.body.data, ip.body.size);
    }

    /* Of the exact size, so that a read past the end is seen. */
    g_autofree uint8_t *exact = g_memdup2(frame->data, frame->len);
    lab_order(lab, (MkNetworkOrder){.kind = MK_ORDER_FRAME}, (MkOctets){exact, frame->len});
}

/* A spoiled segment in a live connection, or a spoiled message in a good one. */
static void send_bad_segment(Socket *socket, GRand *random)
{
    const char block[] = "\v" REPORT("1", "20250101000000.5+0100", "70") "\x1c\r";
    g_autoptr(GByteArray) body =
        mk_segment_write(MK_IP_TCP, &(MkSegment){socket->port, socket->host_port, socket->next,
                                                 socket->expected, MK_TCP_ACK, TEXT(block)});
    MkIp ip = {DEVICE, socket->host, .protocol = MK_IP_TCP};
    bool in_header = g_rand_int_range(random, 0, 4) == 0;

    mutate(random, body, in_header ? MK_TCP_AT_SEQUENCE : MK_TCP_HEADER);
    mk_ip_sum_body(&ip, body->data, body->len);
    ip.body = mk_octets_of(body);
    socket->next += in_header ? 0 : body->len - MK_TCP_HEADER;
    device_packet(socket->lab, ip);
    socket_read(socket);
}

static void send_generated(Lab *lab, const MkSite *site, MkRandom *random)
{
    static const MkEnds targets[] = {{DEVICE, EMR_ADDRESS, 9, 2575},
                                     {DEVICE, NAME_SERVER, 9, 53},
                                     {DEVICE, GATEWAY, 68, 67},
                                     {DEVICE, TIME_SERVER, 9, 123},
                                     {DEVICE, ELSEWHERE, 9, 9}};
    MkForgery forgery = {site, random, targets[mk_random_next(random) % G_N_ELEMENTS(targets)]};
    g_autoptr(GByteArray) frame = mk_malformed_frame(&forgery, MK_LAYER_ANY);

    lab_order(lab, (MkNetworkOrder){.kind = MK_ORDER_FRAME}, mk_octets_of(frame));
}

static void batter(Lab *lab, int frames)
{
    g_autoptr(Lab) samples = lab_new(LAB_IN_PROCESS, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autofree MkSite *site = g_new0(MkSite, 1);
    MkRandom luck = mk_random_stream(5, "test");
    guint stored = 0;

    lab_converse(samples);
    for (guint i = samples->heard->len; i-- > 0;) {
        if (((const Heard *)samples->heard->pdata[i])->event.kind != MK_NETWORK_FROM_DEVICE) {
            g_ptr_array_remove_index(samples->heard, i);
        }
    }
    for (int round = 0; round < frames / ROUND; round++) {
        g_auto(Socket) socket = socket_connect(lab, 2000 + round, EMR_ADDRESS, 2575);

        for (int i = 0; i < ROUND; i += 5) {
            for (int mutant = 0; mutant < 3; mutant++) {
                send_mutant(
                    lab, random,
                    samples->heard->pdata[g_rand_int_range(random, 0, samples->heard->len)]);
            }
            send_generated(lab, site, &luck);
            send_bad_segment(&socket, random);
        }
        lab_wait(lab, 2 * MK_SECOND);
        stored += lab_count(lab, MK_NETWORK_OBSERVATION);
        lab_forget(lab);
    }
    assert_true(stored > 0);

    g_auto(Socket) socket = socket_connect(lab, 1999, EMR_ADDRESS, 2575);
    assert_contains(socket_report(&socket, REPORT("last", "2025", "70")), "MSA|AA|last");
}

static void the_network_works_after_100000_malformed_frames(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(LAB_IN_PROCESS | LAB_CANARY, 1);

    batter(lab, FRAMES);
}

static void malformed_frames_need_no_call_that_the_seal_forbids(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(LAB_CANARY, 1);

    batter(lab, FRAMES / 10);
}

static void most_of_100000_generated_frames_pass_the_ip_checksum(G_GNUC_UNUSED void **state)
{
    g_autoptr(Lab) lab = lab_new(LAB_IN_PROCESS, 1);
    int sound = 0;
    MkIp ip;

    lab_fault(lab, (MkNetworkFault){1, MK_NETWORK_MALFORMED, .rate = FRAMES});
    lab_wait(lab, MK_SECOND - 1);
    while (device_read(lab, &ip, &(MkSegment){0})) {
        sound += ip.sound;
    }
    assert_int_equal(lab_count(lab, MK_NETWORK_TO_DEVICE), FRAMES);
    assert_true(sound > FRAMES * 2 / 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_network_works_after_100000_malformed_frames),
        cmocka_unit_test(malformed_frames_need_no_call_that_the_seal_forbids),
        cmocka_unit_test(most_of_100000_generated_frames_pass_the_ip_checksum),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
