#include "Plugin/Worklist/row_store.h"

#include <string.h>

struct CtcRowStore {
    GHashTable *items;                                          /* StoreItem by study ID */
    GHashTable *evicted_texts;                                  /* search text by study ID */
    GQueue colonography_list, routine_list, search_result_list; /* the newest item is the head */
    guint max_routine_count;
    int *row_counts; /* indexed by CtcStatus */
    unsigned generation;
};

typedef struct {
    CtcRowStore *store;
    CtcWorklistRow *row;
    GQueue *list;
    GList link;
} StoreItem;

static void free_item(void *data)
{
    StoreItem *item = data;
    item->store->generation++;
    item->store->row_counts[item->row->summary->status]--;
    g_queue_unlink(item->list, &item->link);
    ctc_worklist_row_unref(item->row);
    g_free(item);
}

CtcRowStore *ctc_row_store_new(guint max_routine_count)
{
    CtcRowStore *store = g_new(CtcRowStore, 1);
    *store = (CtcRowStore){
        .items = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, free_item),
        .evicted_texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .max_routine_count = max_routine_count,
        .row_counts = g_new0(int, CTC_STATUS_NAMES.count),
    };
    return store;
}

void ctc_row_store_free(CtcRowStore *store)
{
    g_hash_table_unref(store->items);
    g_hash_table_unref(store->evicted_texts);
    g_free(store->row_counts);
    g_free(store);
}

static const CtcWorklistRow *get_row(const GList *link)
{
    return ((const StoreItem *)link->data)->row;
}

static bool are_rows_equal(const CtcWorklistRow *a, const CtcWorklistRow *b)
{
    json_auto_t *json_a = ctc_worklist_row_to_json(a);
    json_auto_t *json_b = ctc_worklist_row_to_json(b);
    return json_equal(json_a, json_b) && a->review.reader == b->review.reader &&
           memcmp(&a->review.counts, &b->review.counts, sizeof a->review.counts) == 0;
}

static GQueue *select_list(CtcRowStore *store, const CtcWorklistRow *row, CtcIndexEnd end)
{
    if (!ctc_worklist_row_is_routine_ct(row))
        return &store->colonography_list;
    return end == CTC_INDEX_SEARCH_RESULT ? &store->search_result_list : &store->routine_list;
}

void ctc_row_store_insert_row(CtcRowStore *store, CtcWorklistRow *row, CtcIndexEnd end)
{
    const StoreItem *existing = g_hash_table_lookup(store->items, row->study->id);
    if (existing != nullptr && are_rows_equal(existing->row, row))
        return;
    GQueue *list = select_list(store, row, end);
    StoreItem *item = g_new(StoreItem, 1);
    *item = (StoreItem){store, ctc_worklist_row_ref(row), list, {.data = item}};
    store->generation++;
    store->row_counts[row->summary->status]++;
    (end == CTC_INDEX_OLDEST ? g_queue_push_tail_link : g_queue_push_head_link)(list, &item->link);
    g_hash_table_remove(store->evicted_texts, row->study->id);
    g_hash_table_replace(store->items, row->study->id, item);
    if (list == &store->colonography_list || list->length <= store->max_routine_count)
        return;
    const CtcWorklistRow *oldest = get_row(list->tail);
    g_hash_table_replace(store->evicted_texts, g_strdup(oldest->study->id), g_strdup(oldest->search_text));
    g_hash_table_remove(store->items, oldest->study->id);
}

void ctc_row_store_remove_study(CtcRowStore *store, const char *study_id)
{
    g_hash_table_remove(store->evicted_texts, study_id);
    g_hash_table_remove(store->items, study_id);
}

unsigned ctc_row_store_get_generation(const CtcRowStore *store)
{
    return store->generation;
}

int ctc_row_store_count_rows(const CtcRowStore *store, CtcStatus status)
{
    return store->row_counts[status];
}

GPtrArray *ctc_row_store_list_recent_ids(const CtcRowStore *store, size_t max_count)
{
    GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);
    for (const GList *link = store->colonography_list.head; link != nullptr && ids->len < max_count; link = link->next)
        g_ptr_array_add(ids, g_strdup(get_row(link)->study->id));
    return ids;
}

/* Moves the search results that match `query` to the head of their list, and returns their number. */
static guint promote_search_results(CtcRowStore *store, const CtcQuery *query)
{
    guint match_count = 0;
    for (GList *link = store->search_result_list.head, *next; link != nullptr; link = next) {
        next = link->next;
        if (!ctc_query_matches_text(query, get_row(link)->search_text))
            continue;
        g_queue_unlink(&store->search_result_list, link);
        g_queue_push_head_link(&store->search_result_list, link);
        match_count++;
    }
    return match_count;
}

GPtrArray *ctc_row_store_search_evicted(CtcRowStore *store, const CtcQuery *query, guint max_count)
{
    GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);
    if (query->search_terms[0] == nullptr)
        return ids;
    guint stored_count = promote_search_results(store, query);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, store->evicted_texts);
    for (void *id, *text; stored_count + ids->len < max_count && g_hash_table_iter_next(&iterator, &id, &text);)
        if (ctc_query_matches_text(query, text))
            g_ptr_array_add(ids, g_strdup(id));
    return ids;
}

GPtrArray *ctc_row_store_select_rows(const CtcRowStore *store, const CtcQuery *query)
{
    GPtrArray *rows = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, store->items);
    for (StoreItem *item; g_hash_table_iter_next(&iterator, nullptr, (void **)&item);)
        if (ctc_query_matches_row(query, item->row))
            g_ptr_array_add(rows, item->row);
    return rows;
}
