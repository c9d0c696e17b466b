import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Backfill, BackfillOptions } from '../Api/types.gen.ts';
import { Dialog } from '../Components/Dialog.tsx';
import { Notice } from '../Components/Notice.tsx';
import { formatCount } from '../Model/format.ts';

interface Props {
  backfill?: Backfill;
  /** Sends a POST request to `path`, and then reloads the worklist. */
  postCommand: (path: string, options?: BackfillOptions) => void;
}

export function BackfillButton({ backfill, postCommand }: Props): VNode {
  const [isDialogOpen, setDialogOpen] = useState(false);
  function startBackfill(event: Event & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    postCommand('backfill', { Outdated: form.has('Outdated'), StoreReports: form.has('StoreReports') });
    setDialogOpen(false);
  }
  return (
    <>
      <button disabled={backfill?.State !== 'Idle' && backfill?.State !== 'Done'} onClick={() => setDialogOpen(true)}>
        Analyse the archive
      </button>
      {isDialogOpen && (
        <Dialog title="Analyse the archive" onClose={() => setDialogOpen(false)}>
          <form class="stack" onSubmit={startBackfill}>
            <p>This analyses the CT colonography studies that Orthanc already holds. New studies still go first.</p>
            <label>
              <input type="checkbox" name="Outdated" /> Also redo results of older versions
            </label>
            <label>
              <input type="checkbox" name="StoreReports" /> Add a Colon CAD SR to each study. Forwarding rules may send
              it on
            </label>
            <p>
              <button class="primary">Start</button>
            </p>
          </form>
        </Dialog>
      )}
    </>
  );
}

export function BackfillProgress({ backfill: { State, Examined, Total }, postCommand }: Required<Props>): VNode | null {
  if (State === 'Idle' || State === 'Done') return null;
  const isPaused = State === 'Paused';
  return (
    <Notice severity="info">
      <div class="row">
        {isPaused ? 'Analysis of the archive is paused' : 'Analysing the archive'}: {Examined} of{' '}
        {formatCount(Total, 'study', 'studies')}
        <progress value={Examined} max={Total} />
        <button onClick={() => postCommand(isPaused ? 'backfill/resume' : 'backfill/pause')}>
          {isPaused ? 'Resume' : 'Pause'}
        </button>
      </div>
    </Notice>
  );
}
