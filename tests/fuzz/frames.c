/* Frames from a device that a peer is calling. A frame's name is the milliseconds that pass
 * after it. Checksums are mended, unless that number is odd. */
#include "tests/fuzz/input.h"
#include "tests/hospital/lab.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GArray) members = input_split(data, size);
    g_autoptr(Lab) lab = lab_new(LAB_IN_PROCESS | (size % 2 ? LAB_CANARY : 0), 1);
    MkIp ip;

    lab_order(lab, (MkNetworkOrder){0, 0, MK_ORDER_CONNECT, CONTROL, SERVER, {MK_IP_TCP, 80}},
              NOTHING);
    for (guint i = 0; i < members->len; i++) {
        const MkMember *member = &g_array_index(members, MkMember, i);
        guint64 pause = g_ascii_strtoull(member->name, NULL, 10) % 100000;
        gsize length = CLAMP(g_bytes_get_size(member->contents), 1, MK_NETWORK_FRAME_LIMIT);
        g_autofree uint8_t *frame = g_memdup2(g_bytes_get_data(member->contents, NULL), length);

        if (pause % 2 == 0 &&
            mk_ip_read(mk_octets_after((MkOctets){frame, length}, MK_ETHER_HEADER), &ip)) {
            mk_ip_sum_header(frame + MK_ETHER_HEADER, ip.body.data - frame - MK_ETHER_HEADER);
            mk_ip_sum_body(&ip, (uint8_t *)ip.body.data, ip.body.size);
        }
        lab_order(lab, (MkNetworkOrder){.kind = MK_ORDER_FRAME}, (MkOctets){frame, length});
        lab_wait(lab, (MkTime)pause * MK_MILLISECOND);
    }
    return 0;
}
