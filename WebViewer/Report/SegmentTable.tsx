import type { VNode } from 'preact';
import type { Grades } from '../Api/types.gen.ts';
import type { Study } from '../Model/study.ts';

type Aspect = keyof Grades;

const GRADES_BY_ASPECT: { [A in Aspect]-?: NonNullable<Grades[A]>[] } = {
  Preparation: ['Adequate', 'Limited', 'Inadequate'],
  Tagging: ['Adequate', 'Limited', 'Inadequate', 'None'],
  Distension: ['Adequate', 'Limited', 'Inadequate'],
  Diverticulosis: ['None', 'Mild', 'Moderate', 'Severe'],
};
const ASPECTS = Object.keys(GRADES_BY_ASPECT) as Aspect[];

function GradeSelect({ study, segment, aspect }: { study: Study; segment: string; aspect: Aspect }): VNode {
  const grade = study.review.Report.Segments?.[segment][aspect];
  const proposal = study.review.ProposedSegments[segment][aspect];
  return (
    <select
      aria-label={`${aspect}, ${segment}`}
      class={grade ? '' : 'proposed'}
      value={grade ?? ''}
      onChange={({ currentTarget: { value } }) =>
        void study.submitAction({ Action: 'EditReport', Segments: { [segment]: { [aspect]: value || null } } })
      }
    >
      <option value="">{proposal ? `(${proposal})` : '–'}</option>
      {GRADES_BY_ASPECT[aspect].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

/** The grades of each segment. One that the reader has not set shows the engine's proposal. */
export function SegmentTable({ study }: { study: Study }): VNode {
  return (
    <table class="segment-grades" aria-label="Segments">
      <caption class="muted">
        A grade in parentheses is proposed by the engine, and is reported unless you change it.
      </caption>
      <thead>
        <tr>
          <td />
          {ASPECTS.map((aspect) => (
            <th key={aspect} scope="col">
              {aspect}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {Object.keys(study.review.ProposedSegments).map((segment) => (
          <tr key={segment}>
            <th scope="row">{segment}</th>
            {ASPECTS.map((aspect) => (
              <td key={aspect}>
                <GradeSelect study={study} segment={segment} aspect={aspect} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
