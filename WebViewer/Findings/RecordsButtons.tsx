import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { createLazyComponent } from '../Components/lazyComponent.tsx';
import type { Study } from '../Model/study.ts';

const HistoryDialog = createLazyComponent(async () => (await import('./HistoryDialog.tsx')).HistoryDialog);
const ColonoscopyDialog = createLazyComponent(async () => (await import('./ColonoscopyDialog.tsx')).ColonoscopyDialog);

/** Opens the audit trail of `study`, and the result of the colonoscopy that followed its signed report. */
export function RecordsButtons({ study }: { study: Study }): VNode {
  const [openDialog, setOpenDialog] = useState<'history' | 'colonoscopy'>();
  const closeDialog = (): void => setOpenDialog(undefined);
  return (
    <>
      <button class="tertiary" title="Who did what" onClick={() => setOpenDialog('history')}>
        History
      </button>
      {study.review.Signatures.length > 0 && (
        <button class="tertiary" title="The result of the colonoscopy" onClick={() => setOpenDialog('colonoscopy')}>
          Colonoscopy
        </button>
      )}
      {openDialog === 'history' && <HistoryDialog study={study} onClose={closeDialog} />}
      {openDialog === 'colonoscopy' && <ColonoscopyDialog study={study} onClose={closeDialog} />}
    </>
  );
}
