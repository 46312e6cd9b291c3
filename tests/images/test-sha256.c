/* The reference pump's SHA-256 and HMAC, compiled for the host. */
#include "tests/test.h"

#include "images/infusion-pump/sha256.h"

static void assert_digest(const uint8_t *digest, const char *expected)
{
    char text[2 * SHA256_SIZE + 1] = "";

    for (size_t i = 0; i < strlen(expected) / 2; i++) {
        g_snprintf(text + 2 * i, 3, "%02x", digest[i]);
    }
    assert_string_equal(text, expected);
}

static void hmac_gives_the_tags_of_rfc_4231(void **state)
{
    /* Each text is repeated `times` times. */
    static const struct {
        struct {
            const char *text;
            size_t times;
        } parts[2];
        const char *tag;
    } cases[] = {
        {{{"\x0b", 20}, {"Hi There", 1}},
         "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7"},
        {{{"Jefe", 1}, {"what do ya want for nothing?", 1}},
         "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"},
        {{{"\xaa", 20}, {"\xdd", 50}},
         "773ea91e36800e46854db8ebd09181a72959098b3ef8c122d9635514ced565fe"},
        {{{"\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17\20\21\22\23\24\25\26\27\30\31", 1},
          {"\xcd", 50}},
         "82558a389a443c0ea4cc819899f2083a85f0faa3e578f8077a2e3ff46729665b"},
        {{{"\x0c", 20}, {"Test With Truncation", 1}}, "a3b6167473100ee06e0c796c2955552b"},
        {{{"\xaa", 131}, {"Test Using Larger Than Block-Size Key - Hash Key First", 1}},
         "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54"},
        {{{"\xaa", 131},
          {"This is a test using a larger than block-size key and a larger than block-size data. "
           "The key needs to be hashed before being used by the HMAC algorithm.",
           1}},
         "9b09ffa71b942fcb27635fbcd5b0e944bfdc63644f0713938a7f51535c3a35e2"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        char key_and_data[2][256] = {""};
        const char *key = key_and_data[0], *data = key_and_data[1];
        uint8_t tag[SHA256_SIZE];

        for (size_t part = 0; part < 2; part++) {
            for (size_t time = 0; time < cases[i].parts[part].times; time++) {
                g_strlcat(key_and_data[part], cases[i].parts[part].text, sizeof key_and_data[0]);
            }
        }
        sha256_hmac(key, strlen(key), data, strlen(data), tag);
        assert_digest(tag, cases[i].tag);
    }
}

static void every_length_of_message_and_key_agrees_with_glib(void **state)
{
    uint8_t bytes[3 * SHA256_BLOCK_SIZE], digest[SHA256_SIZE];

    (void)state;
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = i * 37 + 11;
    }
    for (size_t size = 0; size <= sizeof bytes; size++) {
        g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
        g_autofree char *tag = g_compute_hmac_for_data(G_CHECKSUM_SHA256, bytes, size, bytes, size);

        sha256(bytes, size, digest);
        assert_digest(digest, sum);
        sha256_hmac(bytes, size, bytes, size, digest);
        assert_digest(digest, tag);
    }
}

static void a_difference_in_any_byte_is_seen(void **state)
{
    const uint8_t zeros[SHA256_SIZE] = {0};

    (void)state;
    assert_true(sha256_equal(zeros, (uint8_t[SHA256_SIZE]){0}, sizeof zeros));
    for (size_t i = 0; i < sizeof zeros; i++) {
        uint8_t other[SHA256_SIZE] = {0};

        other[i] = 1 << i % 8;
        assert_false(sha256_equal(zeros, other, sizeof zeros));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hmac_gives_the_tags_of_rfc_4231),
        cmocka_unit_test(every_length_of_message_and_key_agrees_with_glib),
        cmocka_unit_test(a_difference_in_any_byte_is_seen),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
