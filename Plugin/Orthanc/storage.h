/* The plugin's only durable storage: Orthanc's metadata and attachments, with optimistic locking by revision. */
#pragma once

#include "Plugin/Base/json.h"

/* The kinds of item, each as the suffix of its URI. Docs/configuration.md lists them for administrators. */
constexpr char CTC_ITEM_STATUS[] = "metadata/4200";
constexpr char CTC_ITEM_MARKS[] = "metadata/4201";
constexpr char CTC_ITEM_LARGEST_MM[] = "metadata/4202";
constexpr char CTC_ITEM_STATE[] = "metadata/4203";
constexpr char CTC_ITEM_RESULT[] = "attachments/4200";
constexpr char CTC_ITEM_FILES[] = "attachments/4201";

/* The revision of an item that does not exist. A write against it creates the item and never replaces one. */
constexpr char CTC_REVISION_ABSENT[] = "\"0-00000000000000000000000000000000\"";

/* The address of a metadata value or an attachment. */
typedef struct {
    const char *level; /* "studies" or "series" */
    const char *id;
    const char *kind;
} CtcItem;

#define CTC_STUDY_ITEM(study_id, kind) ((CtcItem){"studies", (study_id), (kind)})

/**
 * Each reads @item. @revision, unless it is nullptr, receives its revision. The caller owns both results.
 * Fails with CTC_HTTP_NOT_FOUND if the item or its resource does not exist.
 */
[[nodiscard]] GBytes *ctc_item_read_bytes(CtcItem item, char **revision, GError **error);
[[nodiscard]] json_t *ctc_item_read_json(CtcItem item, char **revision, GError **error);

/** Returns true only if Orthanc reports that @item does not exist, and false if the request fails. */
bool ctc_item_is_absent(CtcItem item);

/**
 * Each writes @value if @item is still at @revision, and otherwise fails with CTC_HTTP_CONFLICT. If @revision is
 * nullptr, the write is unconditional. Equal values have equal revisions, so a value that is written conditionally
 * should contain a counter.
 */
bool ctc_item_write_bytes(CtcItem item, GBytes *value, const char *revision, GError **error);
bool ctc_item_write_json(CtcItem item, const json_t *value, const char *revision, GError **error);

/** Removes @item. Also succeeds if it does not exist. */
[[nodiscard]] bool ctc_item_remove(CtcItem item, GError **error);

/**
 * Computes an item's new value from @stored, which is nullptr if the item does not exist. Sets *@replacement to a new
 * reference, or leaves it nullptr to write nothing. It is called again after each write conflict.
 */
typedef bool CtcItemUpdateFunc(const json_t *stored, json_t **replacement, void *data, GError **error);

/** Reads @item, calls @update with @data and writes the replacement. Retries if another writer got in between. */
[[nodiscard]] bool ctc_item_update_json(CtcItem item, CtcItemUpdateFunc *update, void *data, GError **error);

/** As CtcItemUpdateFunc, but @stored has not been parsed. */
typedef bool CtcItemTextUpdateFunc(GBytes *stored, json_t **replacement, void *data, GError **error);

/** As ctc_item_update_json(), for an @update that parses the text itself. */
[[nodiscard]] bool ctc_item_update_text(CtcItem item, CtcItemTextUpdateFunc *update, void *data, GError **error);

/* Orthanc's global properties. Each is private to one node. */
typedef enum : int32_t {
    CTC_PROPERTY_NODE = 4200,
    CTC_PROPERTY_CURSOR = 4201,
    CTC_PROPERTY_BACKFILL = 4202,
    CTC_PROPERTY_BACKUP_INDEX = 4300,
    CTC_PROPERTY_FIRST_BACKUP = 4300000, /* followed by the other slots of Store/backup_store.c */
} CtcProperty;

/** Returns the value of @property, or {} if it is unset or malformed. The caller owns the result. */
[[nodiscard]] json_t *ctc_property_read_json(CtcProperty property);

/** Sets @property to @value. */
bool ctc_property_write_json(CtcProperty property, const json_t *value, GError **error);
