import type { VNode } from 'preact';
import type { Result } from '../Api/types.gen.ts';
import { Notice, type Severity } from '../Components/Notice.tsx';
import { type AnalysisMessage, collectAnalysisMessages } from '../Model/result.ts';

function MessageList({ severity, messages }: { severity: Severity; messages: AnalysisMessage[] }): VNode {
  return (
    <Notice severity={severity}>
      {messages.length > 0 &&
        messages.map(({ seriesName, text }, index) => (
          <p key={index}>
            {seriesName && <b>{seriesName}: </b>}
            {text}
          </p>
        ))}
    </Notice>
  );
}

export function AnalysisMessages({ result }: { result: Result }): VNode {
  const { failures, warnings } = collectAnalysisMessages(result);
  return (
    <>
      <MessageList severity="error" messages={failures} />
      <MessageList severity="warning" messages={warnings} />
    </>
  );
}
