#include "infusion-pump/store.h"

#include "infusion-pump/eeprom.h"

enum { PAGES = 16 };

#define ERASED UINT32_MAX
#define CRC32_POLYNOMIAL 0xedb88320u

typedef struct {
    uint32_t sequence;
    Programme programme;
    uint32_t crc;
} Record;

static uint32_t crc_of(const Record *record)
{
    const uint8_t *bytes = (const uint8_t *)record;
    uint32_t crc = UINT32_MAX;

    for (size_t i = 0; i < offsetof(Record, crc); i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? CRC32_POLYNOMIAL : 0);
        }
    }
    return ~crc;
}

static bool is_whole(const Record *record)
{
#ifdef DEFECT_TORN_RECORD
    /* Each record was read back when it was written. */
    return record->sequence != ERASED;
#else
    return record->crc == crc_of(record);
#endif
}

StoreStatus store_load(Store *store, Programme *programme)
{
    Record newest = {0}, record;
    bool blank = true;

    *programme = (Programme){0};
    store->sequence = ERASED;
    for (unsigned page = 0; page < PAGES; page++) {
        if (!eeprom_read(page, &record, sizeof record)) {
            return STORE_SILENT;
        }
        blank = blank && record.sequence == ERASED;
        if (is_whole(&record) && record.sequence > newest.sequence) {
            newest = record;
        }
    }
    store->sequence = newest.sequence;
    *programme = newest.programme;
    return blank || newest.sequence > 0 ? STORE_OK : STORE_DAMAGED;
}

bool store_save(Store *store, const Programme *programme)
{
    /* After a failed load the newest record is unknown, and would outrank this one. */
    if (store->sequence == ERASED && store_load(store, &(Programme){0}) == STORE_SILENT) {
        return false;
    }

    Record record = {.sequence = store->sequence + 1, .programme = *programme};
    unsigned page = record.sequence % PAGES;

    record.crc = crc_of(&record);
    if (!eeprom_write(page, &record, sizeof record)) {
        return false;
    }
    store->sequence = record.sequence;
    return true;
}
