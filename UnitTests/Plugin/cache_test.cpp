#include "Plugin/Base/cache.h"

#include <gtest/gtest.h>

#include <string>

namespace
{

constexpr size_t VALUE_BYTES = 10000;

/* Has room for three values of VALUE_BYTES, but not for four. */
class Cache : public testing::Test
{
  protected:
    CtcCache cache = CTC_CACHE_INIT(VALUE_BYTES * 7 / 2);

    void TearDown() override
    {
        ctc_cache_clear(&cache);
    }

    void insert_value(const char *key, size_t size = VALUE_BYTES)
    {
        g_autoptr(GBytes) value = g_bytes_new_take(g_strnfill(size, *key), size);
        ctc_cache_insert(&cache, key, value);
    }

    std::string join_keys()
    {
        g_auto(GStrv) keys = ctc_cache_list_keys(&cache);
        g_autofree char *text = g_strjoinv("", keys);
        return text;
    }
};

TEST_F(Cache, EvictsTheLeastRecentlyUsedEntry)
{
    for (const char *key : {"a", "b", "c"})
        insert_value(key);
    g_autoptr(GBytes) value = ctc_cache_lookup(&cache, "a");
    insert_value("d");
    EXPECT_EQ(join_keys(), "dac");
    EXPECT_EQ(ctc_cache_lookup(&cache, "b"), nullptr);
    ctc_cache_set_capacity(&cache, VALUE_BYTES * 3 / 2);
    EXPECT_EQ(join_keys(), "d");
    EXPECT_EQ(std::string(static_cast<const char *>(g_bytes_get_data(value, nullptr)), g_bytes_get_size(value)),
              std::string(VALUE_BYTES, 'a'));
}

TEST_F(Cache, AValueOverTheCapacityEvictsOnlyItsOwnKey)
{
    insert_value("a");
    insert_value("b");
    insert_value("a", 4 * VALUE_BYTES);
    EXPECT_EQ(join_keys(), "b");
}

TEST_F(Cache, ReplacedAndRemovedEntriesFreeTheirSpace)
{
    insert_value("a");
    size_t size = ctc_cache_get_size(&cache);
    insert_value("a");
    insert_value("b");
    ctc_cache_remove(&cache, "b");
    ctc_cache_remove(&cache, "c");
    EXPECT_EQ(ctc_cache_get_size(&cache), size);
    ctc_cache_clear(&cache);
    EXPECT_EQ(ctc_cache_get_size(&cache), 0U);
    insert_value("c");
    EXPECT_EQ(join_keys(), "c");
}

} // namespace
