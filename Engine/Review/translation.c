#include "Engine/Review/translation.h"

#include <stdint.h>
#include <string.h>

#include "Engine/Base/error.h"

/* The format is that of "The Format of GNU MO Files" in the gettext manual. */
constexpr uint32_t MO_MAGIC = 0x950412de;
constexpr size_t MO_COUNT_OFFSET = 8;
constexpr size_t MO_MESSAGE_TABLE_OFFSET = 12;
constexpr size_t MO_TRANSLATION_TABLE_OFFSET = 16;
constexpr size_t MO_DESCRIPTOR_SIZE = 8;

typedef struct {
    const char *data;
    size_t size;
    bool is_swapped;
} MoFile;

static GHashTable *translations;

/* Returns UINT32_MAX, which is no valid offset or length, if @offset is outside @file. */
static uint32_t read_uint32(const MoFile *file, size_t offset)
{
    uint32_t value = UINT32_MAX;
    if (offset + sizeof value <= file->size)
        memcpy(&value, file->data + offset, sizeof value);
    return file->is_swapped ? GUINT32_SWAP_LE_BE(value) : value;
}

/* Returns the string @index of the table whose address is at @table_offset, or nullptr if it is invalid. */
static const char *read_string(const MoFile *file, size_t table_offset, size_t index)
{
    size_t descriptor_offset = read_uint32(file, table_offset) + index * MO_DESCRIPTOR_SIZE;
    size_t length = read_uint32(file, descriptor_offset), offset = read_uint32(file, descriptor_offset + 4);
    if (offset + length >= file->size || file->data[offset + length] != '\0')
        return nullptr;
    return g_utf8_validate(file->data + offset, -1, nullptr) ? file->data + offset : nullptr;
}

static bool are_placeholders_contained(const char *text, const char *other_text)
{
    for (const char *start = strchr(text, '{'); start != nullptr; start = strchr(start + 1, '{')) {
        g_autofree char *placeholder = g_strndup(start, strcspn(start, "}") + 1);
        if (strstr(other_text, placeholder) == nullptr)
            return false;
    }
    return true;
}

static bool check_entry(const MoFile *file, size_t index, GError **error)
{
    const char *message = read_string(file, MO_MESSAGE_TABLE_OFFSET, index);
    const char *translation = read_string(file, MO_TRANSLATION_TABLE_OFFSET, index);
    if (message == nullptr || translation == nullptr)
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "its entry %zu is truncated or not in UTF-8", index + 1);
    else if (*message != '\0' &&
             !(are_placeholders_contained(message, translation) && are_placeholders_contained(translation, message)))
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "the translation of \"%s\" has other placeholders", message);
    else
        return true;
    return false;
}

bool ctc_translations_load_catalog(const char *path, GError **error)
{
    g_autofree char *data = nullptr;
    MoFile file = {};
    if (!g_file_get_contents(path, &data, &file.size, error))
        return false;
    file.data = data;
    file.is_swapped = read_uint32(&file, 0) != MO_MAGIC;
    if (read_uint32(&file, 0) != MO_MAGIC) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "%s is not a catalog that msgfmt has compiled", path);
        return false;
    }
    size_t entry_count = read_uint32(&file, MO_COUNT_OFFSET);
    for (size_t i = 0; i < entry_count; i++)
        if (!check_entry(&file, i, error)) {
            g_prefix_error(error, "the catalog %s is invalid: ", path);
            return false;
        }
    for (size_t i = 0; i < entry_count; i++)
        ctc_translations_set_message(read_string(&file, MO_MESSAGE_TABLE_OFFSET, i),
                                     read_string(&file, MO_TRANSLATION_TABLE_OFFSET, i));
    return true;
}

void ctc_translations_set_message(const char *message, const char *translation)
{
    /* The entry for "" is the catalog's header. */
    if (*message == '\0' || *translation == '\0')
        return;
    if (translations == nullptr)
        translations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_replace(translations, g_strdup(message), g_strdup(translation));
}

void ctc_translations_clear(void)
{
    g_clear_pointer(&translations, g_hash_table_unref);
}

const char *ctc_translate(const char *message)
{
    const char *translation = translations != nullptr ? g_hash_table_lookup(translations, message) : nullptr;
    return translation != nullptr ? translation : message;
}

static void append_substituted(GString *text, const char *message, va_list arguments)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    /* NOLINTNEXTLINE(clang-analyzer-security.VAList): the analyzer does not model the va_start() of C23. */
    for (char *name = va_arg(arguments, char *); name != nullptr; name = va_arg(arguments, char *))
        g_hash_table_insert(values, name, va_arg(arguments, char *));
    for (const char *cursor = ctc_translate(message); *cursor != '\0'; cursor++) {
        g_autofree char *name = *cursor == '{' ? g_strndup(cursor + 1, strcspn(cursor + 1, "}")) : nullptr;
        const char *value = name != nullptr ? g_hash_table_lookup(values, name) : nullptr;
        if (value == nullptr || cursor[strlen(name) + 1] != '}') {
            g_string_append_c(text, *cursor);
            continue;
        }
        g_string_append(text, value);
        cursor += strlen(name) + 1;
    }
}

void ctc_append_message(GString *text, const char *message, ...)
{
    va_list arguments;
    va_start(arguments, message);
    append_substituted(text, message, arguments);
    va_end(arguments);
}

char *ctc_format_message(const char *message, ...)
{
    GString *text = g_string_new(nullptr);
    va_list arguments;
    va_start(arguments, message);
    append_substituted(text, message, arguments);
    va_end(arguments);
    return g_string_free(text, false);
}

CtcNumberText ctc_format_number(const char *format, double value)
{
    CtcNumberText number = {};
    g_ascii_formatd(number.text, sizeof number.text, format, value);
    /* TRANSLATORS: write 1,5 if your language has a decimal comma. */
    if (g_str_equal(ctc_translate("1.5"), "1,5"))
        g_strdelimit(number.text, ".", ',');
    return number;
}
