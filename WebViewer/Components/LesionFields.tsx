import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { BenignFinding, Confidence, type Corrections, Flexure, Morphology, Segment } from '../Api/types.gen.ts';
import { EnumSelect, OptionalEnumSelect } from './EnumSelect.tsx';

interface Props {
  values: Corrections;
  /** Receives only the member that changed. */
  onChange: (change: Corrections) => void;
}

/** Form fields for a lesion's diameter, morphology and site, and for what the reader states about it. */
export function LesionFields({ values, onChange }: Props): VNode {
  const [diameterText, setDiameterText] = useState(values.DiameterMm?.toFixed(1) ?? '');
  return (
    <>
      <label class="field">
        <span class="muted">Largest diameter without the stalk, in mm</span>
        <input
          required
          inputMode="decimal"
          pattern="\d{1,3}([.,]\d+)?"
          title="A size in millimetres, such as 8.5"
          value={diameterText}
          onFocus={(event) => event.currentTarget.select()}
          onInput={({ currentTarget: { value } }) => {
            setDiameterText(value);
            onChange({ DiameterMm: Number(value.replace(',', '.')) });
          }}
        />
      </label>
      <EnumSelect
        label="Shape"
        value={values.Morphology}
        options={Object.values(Morphology)}
        onChange={(morphology) => onChange({ Morphology: morphology })}
      />
      <EnumSelect
        label="Segment"
        value={values.Segment}
        options={Object.values(Segment)}
        onChange={(segment) => onChange({ Segment: segment })}
      />
      <OptionalEnumSelect
        label="Flexure"
        noneLabel="Not at a flexure"
        value={values.Flexure}
        options={Object.values(Flexure)}
        onChange={(flexure) => onChange({ Flexure: flexure })}
      />
      <OptionalEnumSelect
        label="Confidence"
        noneLabel="Not stated"
        value={values.Confidence}
        options={Object.values(Confidence)}
        onChange={(confidence) => onChange({ Confidence: confidence })}
      />
      <OptionalEnumSelect
        label="Benign finding"
        noneLabel="No"
        value={values.Benign}
        options={Object.values(BenignFinding)}
        onChange={(benign) => onChange({ Benign: benign })}
      />
    </>
  );
}
