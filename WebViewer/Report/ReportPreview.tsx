import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { resolveApiUrl } from '../Api/http.ts';
import { getFileUrl, type Study } from '../Model/study.ts';

/** Uses execCommand(), because navigator.clipboard requires HTTPS, and Orthanc is often served over plain HTTP. */
function copyToClipboard(text: string): boolean {
  function handleCopy(event: ClipboardEvent): void {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  }
  document.addEventListener('copy', handleCopy);
  const succeeded = document.execCommand('copy');
  document.removeEventListener('copy', handleCopy);
  return succeeded;
}

/** The report text exactly as it will be signed. */
export function ReportPreview({ study }: { study: Study }): VNode {
  const { id, review } = study;
  const [copiedText, setCopiedText] = useState<string>();
  return (
    <article class="panel preview" aria-label="Report text">
      <header class="row">
        <h2>CT colonography report</h2>
        <button class="align-end" onClick={() => copyToClipboard(review.Text) && setCopiedText(review.Text)}>
          {copiedText === review.Text ? 'Copied' : 'Copy as text'}
        </button>
        {review.Signatures.length > 0 && (
          <a class="button" href={resolveApiUrl(`studies/${id}/review/report.pdf`)} target="_blank">
            {review.State === 'Signed' ? 'PDF' : 'PDF as last signed'}
          </a>
        )}
      </header>
      <dl>
        {review.Sections.map(({ Title, Text, Key = Title }) => (
          <div key={Key} data-section={Key}>
            <dt>{Title}</dt>
            <dd dir="auto">
              {Text}
              {Key === 'Snapshots' && (
                <div class="row">
                  {review.Snapshots.map(({ Id, File }, index) => (
                    <img key={Id} src={getFileUrl(study, File)} alt={`Snapshot ${index + 1}`} />
                  ))}
                </div>
              )}
            </dd>
          </div>
        ))}
      </dl>
    </article>
  );
}
