#include <gtest/gtest.h>

#include <functional>

#include "Engine/Base/json_reader.h"

namespace
{

using Reader = const CtcJsonReader *;

// Runs `decode` on the JSON `text`. Returns the error message, or "" if there is none.
std::string get_decoding_error(const char *text, const std::function<void(Reader)> &decode)
{
    g_autoptr(json_t) json = json_loads(text, 0, nullptr);
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "root", &first_error);
    decode(&reader);
    g_autoptr(GError) error = nullptr;
    return ctc_json_reader_finish(&reader, &error) ? "" : error->message;
}

const char *const COLOR_NAMES[] = {"Red", "Green"};
const CtcNameTable COLORS = CTC_NAME_TABLE(COLOR_NAMES);

} // namespace

TEST(JsonReader, ValidMembersAreReadAndUnknownMembersAreIgnored)
{
    auto decode = [](Reader reader) {
        EXPECT_EQ(ctc_json_read_int(reader, "Count"), 7);
        EXPECT_EQ(ctc_json_read_number(reader, "Count"), 7.0);
        EXPECT_TRUE(ctc_json_read_bool(reader, "Flag"));
        EXPECT_EQ(ctc_json_read_enum(reader, "Color", &COLORS), 1);
        EXPECT_EQ(ctc_json_read_vec3(reader, "Point").y, 2.5f);
        EXPECT_EQ(ctc_json_read_nullable_string(reader, "Null"), nullptr);
        EXPECT_TRUE(std::isnan(ctc_json_read_nullable_number(reader, "Null")));
        EXPECT_TRUE(ctc_json_reader_has_member(reader, "Null"));
        EXPECT_FALSE(ctc_json_reader_has_value(reader, "Null"));
    };
    EXPECT_EQ(
        get_decoding_error(R"({"Count":7,"Flag":true,"Color":"Green","Point":[1,2.5,3],"Null":null,"New":1})", decode),
        "");
}

TEST(JsonReader, AMissingOrMistypedMemberIsAnErrorThatNamesIt)
{
    const struct {
        const char *text;
        std::function<void(Reader)> decode;
        const char *expected;
    } cases[] = {
        {"{}", [](Reader r) { ctc_json_read_number(r, "A"); }, "root.A is missing; expected a number."},
        {"{}", [](Reader r) { ctc_json_read_nullable_number(r, "A"); },
         "root.A is missing; expected a number or null."},
        {"{}", [](Reader r) { ctc_json_read_is_null(r, "A"); }, "root.A is missing; expected a value or null."},
        {"[]", [](Reader r) { ctc_json_read_bool(r, "A"); }, "root is an array; expected an object."},
        {R"({"A":"6"})", [](Reader r) { ctc_json_read_number(r, "A"); }, "root.A is a string; expected a number."},
        {R"({"A":null})", [](Reader r) { ctc_json_read_string(r, "A"); }, "root.A is null; expected a string."},
        {R"({"A":1.5})", [](Reader r) { ctc_json_read_int(r, "A"); }, "root.A is a real number; expected an integer."},
        {R"({"A":2147483648})", [](Reader r) { ctc_json_read_int(r, "A"); },
         "root.A is out of range; expected a 32-bit integer."},
        {R"({"A":[1,2]})", [](Reader r) { ctc_json_read_vec3(r, "A"); },
         "root.A is an array of length 2; expected length 3."},
        {R"({"A":[1,2,null]})", [](Reader r) { ctc_json_read_vec3(r, "A"); },
         "root.A is an array with a null; expected three numbers."},
        {R"({"A":"red"})", [](Reader r) { ctc_json_read_enum(r, "A", &COLORS); },
         "root.A is an unknown name; expected one of Red, Green."},
    };
    for (const auto &test_case : cases)
        EXPECT_EQ(get_decoding_error(test_case.text, test_case.decode), test_case.expected);
}

TEST(JsonReader, TheFirstErrorIsReportedWithItsFullPath)
{
    auto decode = [](Reader reader) {
        CtcJsonReader items = ctc_json_read_array(reader, "Items");
        for (size_t i = 0; i < ctc_json_reader_get_length(&items); i++) {
            CtcJsonReader item = ctc_json_read_element(&items, i);
            char id[4];
            ctc_json_read_string_into(&item, "Id", id, sizeof id);
        }
    };
    EXPECT_EQ(get_decoding_error(R"({"Items":[{"Id":"abc"},{"Id":"abcd"},{}]})", decode),
              "root.Items[1].Id is too long; expected at most 3 bytes.");
}
