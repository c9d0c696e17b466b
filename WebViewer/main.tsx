import './Components/theme.css';
import { render, type VNode } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { getJson } from './Api/http.ts';
import { useAsyncValue } from './Components/hooks.ts';
import { reloadImagesAfterOutages } from './Components/imageRecovery.ts';
import { createLazyComponent } from './Components/lazyComponent.tsx';
import { Notice } from './Components/Notice.tsx';
import { removeDeliveredDrafts } from './Model/draftStore.ts';
import { StudyPage } from './Study/StudyPage.tsx';

const WorklistPage = createLazyComponent(async () => (await import('./Worklist/WorklistPage.tsx')).WorklistPage);
const AuditPage = createLazyComponent(async () => (await import('./Worklist/AuditPage.tsx')).AuditPage);

/** Redirects to the parent study of series `id`, since a series is read together with the other patient position. */
function SeriesRedirect({ id }: { id: string }): VNode {
  const { value: series, error } = useAsyncValue(id, () => getJson<{ ParentStudy: string }>(`../series/${id}`));
  useEffect(() => series && location.replace(`#/studies/${series.ParentStudy}`), [series]);
  return <Notice severity="error">{error}</Notice>;
}

/**
 * Routes #/audit, #/studies/ID and #/series/ID, where ID is an Orthanc identifier. Model/address.ts reads what follows a
 * "?". Any other hash shows the worklist.
 */
function App(): VNode {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => addEventListener('hashchange', () => setHash(location.hash)), []);
  const [, level, id] = /^#\/(studies|series)\/([0-9a-f-]+)(?:\?|$)/.exec(hash) ?? [];
  if (hash === '#/audit') return <AuditPage />;
  if (level === 'studies') return <StudyPage key={id} id={id} />;
  return level === 'series' ? <SeriesRedirect id={id} /> : <WorklistPage />;
}

// A mouse click must not leave the focus on a button or a slider, which would then consume Space and the arrow keys.
addEventListener(
  'click',
  ({ detail, target }) => detail > 0 && (target as Element).closest<HTMLElement>('button, [type=range]')?.blur(),
  true,
);

reloadImagesAfterOutages();
render(<App />, document.body);
void removeDeliveredDrafts();
