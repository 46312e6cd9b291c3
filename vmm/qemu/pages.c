/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "vmm/qemu/pages.h"

#include "exec/exec-all.h"
#include "qemu/bitmap.h"
#include "qemu/cutils.h"

#include <zlib.h>

enum { PAGE = 4096 };

struct MkPages {
    MemoryRegion *region;
    uint8_t *bytes;
    size_t count;
    unsigned long *used; /* a bit for each page that is not all zero */
    uint32_t *checksums; /* little-endian; 0 for a page that is not used */
};

MkPages *mk_pages_new(MemoryRegion *region)
{
    MkPages *pages = g_new(MkPages, 1);
    size_t count = memory_region_size(region) / PAGE;

    *pages = (MkPages){region, memory_region_get_ram_ptr(region), count, bitmap_new((long)count),
                       g_new0(uint32_t, count)};
    memory_region_set_log(region, true, DIRTY_MEMORY_VGA);
    memory_region_reset_dirty(region, 0, count * PAGE, DIRTY_MEMORY_VGA);
    return pages;
}

static void look_at(MkPages *pages, size_t page)
{
    const uint8_t *bytes = pages->bytes + page * PAGE;

    if (buffer_is_zero(bytes, PAGE)) {
        clear_bit((long)page, pages->used);
        pages->checksums[page] = 0;
    } else {
        set_bit((long)page, pages->used);
        pages->checksums[page] = GUINT32_TO_LE(crc32(0, bytes, PAGE));
    }
}

static void catch_up(MkPages *pages)
{
    g_autofree DirtyBitmapSnapshot *written = memory_region_snapshot_and_clear_dirty(
        pages->region, 0, pages->count * PAGE, DIRTY_MEMORY_VGA);

    for (size_t page = 0; page < pages->count; page++) {
        if (memory_region_snapshot_get_dirty(pages->region, written, page * PAGE, PAGE)) {
            look_at(pages, page);
        }
    }
}

static void note_change(MkPages *pages, size_t page)
{
    ram_addr_t start = memory_region_get_ram_addr(pages->region) + page * PAGE;

    tb_invalidate_phys_range(start, start + PAGE);
    look_at(pages, page);
}

static void clear_page(MkPages *pages, size_t page)
{
    memset(pages->bytes + page * PAGE, 0, PAGE);
    note_change(pages, page);
}

void mk_pages_clear(MkPages *pages)
{
    catch_up(pages);
    for (size_t page = 0; (page = find_next_bit(pages->used, pages->count, page)) < pages->count;) {
        clear_page(pages, page);
    }
}

void mk_pages_digest(MkPages *pages, MkDigest *digest)
{
    catch_up(pages);
    mk_digest_add_bytes(digest, pages->checksums, pages->count * sizeof *pages->checksums);
}

void mk_pages_visit(MkPages *pages, MkPieceVisitor visit, void *context)
{
    size_t size = BITS_TO_LONGS(pages->count) * sizeof *pages->used;

    catch_up(pages);

    g_autofree unsigned long *kept = g_memdup2(pages->used, size);
    visit(context, kept, size);
    for (size_t page = 0; page < pages->count; page++) {
        if (test_bit((long)page, kept)) {
            if (visit(context, pages->bytes + page * PAGE, PAGE)) {
                note_change(pages, page);
            }
        } else if (test_bit((long)page, pages->used)) {
            clear_page(pages, page);
        }
    }
}
