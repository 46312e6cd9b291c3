#include "vmm/network/hospital/fragments.h"

enum { PACKET_LIMIT = 16, BLOCK = 8, BLOCKS = MK_IP_BODY_LIMIT / BLOCK + 1 };
#define PATIENCE (30 * MK_SECOND)

typedef struct {
    MkIp header;
    MkTime began;
    size_t size; /* 0 until the last fragment has come */
    bool has[BLOCKS];
    uint8_t body[MK_IP_BODY_LIMIT];
} Assembly;

struct MkFragments {
    GPtrArray *assemblies; /* the oldest first */
    Assembly *finished;
};

MkFragments *mk_fragments_new(void)
{
    MkFragments *fragments = g_new0(MkFragments, 1);

    fragments->assemblies = g_ptr_array_new_with_free_func(g_free);
    return fragments;
}

void mk_fragments_free(MkFragments *fragments)
{
    g_ptr_array_unref(fragments->assemblies);
    g_free(fragments->finished);
    g_free(fragments);
}

static Assembly *find(MkFragments *fragments, MkTime now, const MkIp *ip, guint *index)
{
    for (*index = 0; *index < fragments->assemblies->len; ++*index) {
        Assembly *assembly = fragments->assemblies->pdata[*index];
        const MkIp *header = &assembly->header;

        if (header->id == ip->id && header->protocol == ip->protocol &&
            header->source == ip->source && header->destination == ip->destination &&
            now - assembly->began < PATIENCE) {
            return assembly;
        }
    }
    return NULL;
}

bool mk_fragments_have_start(MkFragments *fragments, MkTime now, const MkIp *ip)
{
    guint index;
    const Assembly *assembly = find(fragments, now, ip, &index);

    return assembly != NULL && assembly->has[0];
}

bool mk_fragments_complete(MkFragments *fragments, MkTime now, MkIp *ip)
{
    size_t end = ip->offset + ip->body.size;
    guint index;

    if (ip->offset == 0 && !ip->more) {
        return true;
    }
    if (end > MK_IP_BODY_LIMIT) {
        return false;
    }

    Assembly *assembly = find(fragments, now, ip, &index);
    if (assembly == NULL) {
        if (fragments->assemblies->len == PACKET_LIMIT) {
            g_ptr_array_remove_index(fragments->assemblies, 0);
        }
        assembly = g_new0(Assembly, 1);
        assembly->header = *ip;
        assembly->began = now;
        index = fragments->assemblies->len;
        g_ptr_array_add(fragments->assemblies, assembly);
    }
    memcpy(assembly->body + ip->offset, ip->body.data, ip->body.size);
    memset(assembly->has + ip->offset / BLOCK, true,
           (ip->body.size + (ip->more ? 0 : BLOCK - 1)) / BLOCK);
    if (!ip->more) {
        assembly->size = end;
    }
    if (assembly->size == 0 ||
        memchr(assembly->has, false, (assembly->size + BLOCK - 1) / BLOCK) != NULL) {
        return false;
    }
    g_free(fragments->finished);
    fragments->finished = g_ptr_array_steal_index(fragments->assemblies, index);
    ip->offset = 0;
    ip->more = false;
    ip->body = (MkOctets){assembly->body, assembly->size};
    return true;
}
