import type { VNode } from 'preact';
import type { OutcomeGroup } from '../Api/types.gen.ts';

export interface ChartSeries {
  label: string;
  color: string;
  getCount: (group: OutcomeGroup) => number;
}

export interface Chart {
  title: string;
  series: ChartSeries[];
  /** Returns the count that fills a whole bar. */
  getTotal: (group: OutcomeGroup) => number;
  formatSummary: (group: OutcomeGroup) => string;
}

/** Draws one stacked bar for each of `groups`. It is a table, so that a screen reader and a copy get its numbers. */
export function BarChart({ chart, groups }: { chart: Chart; groups: OutcomeGroup[] }): VNode {
  const { title, series, getTotal, formatSummary } = chart;
  return (
    <section class="panel stack bar-chart" aria-label={title}>
      <header class="row">
        <h2>{title}</h2>
        <span class="align-end" />
        {series.map(({ label, color }) => (
          <span key={label} class="muted">
            <span class="swatch" style={{ background: color }} />
            {label}
          </span>
        ))}
      </header>
      <table>
        <tbody>
          {groups.map((group) => (
            <tr key={group.Name}>
              <th title={group.Name}>
                <bdi>{group.Name}</bdi>
              </th>
              <td class="track">
                <div>
                  {series
                    .filter(({ getCount }) => getCount(group) > 0)
                    .map(({ label, color, getCount }) => (
                      <span
                        key={label}
                        title={`${label}: ${getCount(group)}`}
                        style={{ background: color, width: `${(100 * getCount(group)) / getTotal(group)}%` }}
                      >
                        {getCount(group)}
                      </span>
                    ))}
                </div>
              </td>
              <td>{formatSummary(group)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
