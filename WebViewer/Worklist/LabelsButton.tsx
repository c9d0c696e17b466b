import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { postBody, resolveApiUrl } from '../Api/http.ts';
import type { LabelImport } from '../Api/types.gen.ts';
import { Dialog } from '../Components/Dialog.tsx';
import { useAsyncTask } from '../Components/hooks.ts';
import { Notice } from '../Components/Notice.tsx';
import { formatCount } from '../Model/format.ts';

function LabelsDialog({ onClose }: { onClose: () => void }): VNode {
  const { runTask, isRunning, error } = useAsyncTask();
  const [importResult, setImportResult] = useState<LabelImport>();
  function importFile(input: HTMLInputElement): void {
    const file = input.files?.[0];
    // An input that retains its file fires no change event when the same file is chosen again.
    input.value = '';
    setImportResult(undefined);
    if (file) runTask(async () => setImportResult(await postBody<LabelImport>('labels.csv', 'text/csv', file)));
  }
  return (
    <Dialog title="Readers' decisions as training labels" onClose={onClose}>
      <a href={resolveApiUrl('labels.csv')} download>
        Export all labels
      </a>
      <a href={resolveApiUrl('labels.csv?confirmed=true')} download>
        Export the labels that a colonoscopy has confirmed
      </a>
      <label class="field">
        Import labels
        <input
          type="file"
          accept=".csv,text/csv"
          disabled={isRunning}
          onChange={(event) => importFile(event.currentTarget)}
        />
      </label>
      <Notice severity="error">{error}</Notice>
      <Notice severity="info">{importResult && `Imported ${formatCount(importResult.Imported, 'label')}.`}</Notice>
      <Notice severity="warning">
        {importResult?.Skipped.length ? importResult.Skipped.map((reason) => <p key={reason}>{reason}</p>) : null}
      </Notice>
    </Dialog>
  );
}

export function LabelsButton(): VNode {
  const [isDialogOpen, setDialogOpen] = useState(false);
  return (
    <>
      <button onClick={() => setDialogOpen(true)}>Labels</button>
      {isDialogOpen && <LabelsDialog onClose={() => setDialogOpen(false)} />}
    </>
  );
}
