import { useState } from 'preact/hooks';
import type { GetWorklistData } from '../Api/types.gen.ts';

/** The query parameters of GET /ctc/studies. A parameter whose value is '' is not sent. */
export type WorklistQuery = Partial<Record<keyof NonNullable<GetWorklistData['query']>, string>>;
export type UpdateQuery = (changes: WorklistQuery) => void;

const STORAGE_KEY = 'ctc-worklist';

export function formatQueryString(query: WorklistQuery): string {
  return Object.entries(query)
    .filter(([, value]) => value !== '')
    .map(([name, value]) => `${name}=${encodeURIComponent(value)}`)
    .join('&');
}

/** Persists the query in sessionStorage, so that the reader returns from a study to the same list. */
export function useWorklistQuery(): [WorklistQuery, UpdateQuery] {
  const [query, setQuery] = useState<WorklistQuery>(() => ({
    sort: '-StudyDate',
    limit: '50',
    ...Object.fromEntries(new URLSearchParams(sessionStorage.getItem(STORAGE_KEY) ?? '').entries()),
  }));
  function updateQuery(changes: WorklistQuery): void {
    const newQuery = { ...query, offset: '', ...changes };
    sessionStorage.setItem(STORAGE_KEY, formatQueryString(newQuery));
    setQuery(newQuery);
  }
  return [query, updateQuery];
}
