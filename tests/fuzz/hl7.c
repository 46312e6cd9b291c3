/* A stream of HL7 messages in MLLP's framing, which comes to a record system in two pieces. */
#include "tests/fuzz/input.h"
#include "vmm/network/hospital/records.h"

static void hear(G_GNUC_UNUSED void *context, const MkNetworkEvent *event, const uint8_t *bytes)
{
    g_assert_true(event->kind != MK_NETWORK_OBSERVATION ||
                  g_utf8_validate((const char *)bytes, -1, NULL));
}

static void answer(G_GNUC_UNUSED void *context, G_GNUC_UNUSED MkTime delay, MkOctets bytes)
{
    g_assert_true(bytes.data[0] == '\v' && bytes.data[bytes.size - 1] == '\r');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree MkSite *site = g_new0(MkSite, 1);
    MkMllp mllp = {.answer = answer};

    mk_site_init(site, &(MkNetworkPlan){.peer_count = 1}, 1, hear, NULL);

    MkRecords *records = mk_records_new(site, 0);
    mk_records_take(records, &mllp, (MkOctets){data, size / 2});
    mk_records_take(records, &mllp, mk_octets_after((MkOctets){data, size}, size / 2));
    mk_mllp_clear(&mllp);
    mk_records_free(records);
    mk_agenda_clear(&site->agenda);
    return 0;
}
