import type { VNode } from 'preact';
import { getJson, postJson } from '../Api/http.ts';
import type { Delivery } from '../Api/types.gen.ts';
import { DeliveryBadge } from '../Components/DeliveryBadge.tsx';
import { useAsyncTask, useAsyncValue } from '../Components/hooks.ts';
import { Notice } from '../Components/Notice.tsx';
import type { Study } from '../Model/study.ts';

const REFRESH_INTERVAL_MS = 2000;

/** How far the signed report has reached each destination. It renders nothing if none is configured. */
export function Deliveries({ study }: { study: Study }): VNode | null {
  const path = `studies/${study.id}/review/deliveries`;
  const { value: deliveries = [], reloadValue } = useAsyncValue(path, getJson<Delivery[]>, REFRESH_INTERVAL_MS);
  const { isRunning, error, runTask } = useAsyncTask();
  if (deliveries.length === 0) return null;
  return (
    <section class="panel stack" aria-label="Delivery">
      {deliveries.map(({ Destination, State, Error }) => (
        <div key={Destination} class="row">
          <span>{Destination}</span>
          <DeliveryBadge state={State} />
          <span class="muted">{Error}</span>
          <button
            class="tertiary align-end"
            disabled={isRunning || State === 'Pending'}
            onClick={() => runTask(() => postJson(path, { Destination }).then(reloadValue))}
          >
            {State === 'NotQueued' ? 'Send' : 'Send again'}
          </button>
        </div>
      ))}
      <Notice severity="error">{error}</Notice>
    </section>
  );
}
