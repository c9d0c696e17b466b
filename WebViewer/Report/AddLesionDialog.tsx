import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Corrections } from '../Api/types.gen.ts';
import { Dialog } from '../Components/Dialog.tsx';
import { LesionFields } from '../Components/LesionFields.tsx';
import type { SubmitAction } from '../Model/study.ts';

/** Adds a lesion without coordinates, such as one found on another workstation after a failed analysis. */
export function AddLesionDialog({ submitAction, onClose }: { submitAction: SubmitAction; onClose: () => void }): VNode {
  const [values, setValues] = useState<Corrections>({ Morphology: 'Sessile', Segment: 'Unknown' });

  function addLesion(event: Event): void {
    event.preventDefault();
    void submitAction({ Action: 'Add', ...values });
    onClose();
  }

  return (
    <Dialog title="Add a lesion by hand" onClose={onClose}>
      <form class="stack" onSubmit={addLesion}>
        <LesionFields values={values} onChange={(change) => setValues({ ...values, ...change })} />
        <div class="row">
          <button class="primary">Add</button>
          <button type="button" class="tertiary" onClick={onClose}>
            Cancel
          </button>
        </div>
      </form>
    </Dialog>
  );
}
