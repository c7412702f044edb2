import { closeCompletion } from "@codemirror/autocomplete";
import { setDiagnostics } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import { useEffect, useRef, useState } from "react";
import { type Result, run } from "../api/query";
import { ServerError } from "../api/session";
import { offsetOf, type Statement, statements } from "../api/sql";

export interface Progress {
  startedAt: number;
  step: number;
  steps: number;
}
interface Outcome {
  result?: Result;
  millis?: number;
  error?: Error;
}

/** The selection if there is one, and otherwise the statement at or before the cursor. */
function chosen({ state }: EditorView, all: boolean) {
  const { from, to, empty } = state.selection.main;
  if (!all && !empty) return statements(state.sliceDoc(from, to), from);
  const script = statements(state.doc.toString());
  return all ? script : [script.findLast((statement) => statement.from <= from) ?? script[0]].filter(Boolean);
}

function underline(view: EditorView, statement: Statement, error: Error) {
  if (!(error instanceof ServerError) || view.state.sliceDoc(statement.from, statement.to) !== statement.text) return;
  const { line, pos } = error.data;
  let { from, to } = statement;
  if (line && pos !== undefined) {
    from = Math.min(offsetOf(statement, line, pos), to - 1);
    // The server counts from the statement's start, and the editor from the worksheet's.
    const shown = view.state.doc.lineAt(from);
    error.message = error.message.replace(
      `line ${line} at position ${pos}`,
      `line ${shown.number} at position ${from - shown.from}`,
    );
    to = view.state.wordAt(from + 1)?.to ?? from + 1;
  }
  view.dispatch(setDiagnostics(view.state, [{ from, to, severity: "error", message: error.message }]));
}

/** Runs statements in order until one fails. Leaving the worksheet cancels them. */
export function useRunner(onDefinition: () => void) {
  const [progress, setProgress] = useState<Progress>();
  const [outcome, setOutcome] = useState<Outcome>({});
  const running = useRef<AbortController>(null);
  const cancel = () => running.current?.abort();
  useEffect(() => cancel, []);

  async function start(view: EditorView, all: boolean) {
    const script = chosen(view, all);
    if (running.current || !script.length) return;
    const { signal } = (running.current = new AbortController());
    const startedAt = Date.now();
    closeCompletion(view);
    view.dispatch(setDiagnostics(view.state, []));
    for (const [index, statement] of script.entries()) {
      setProgress({ startedAt, step: index + 1, steps: script.length });
      try {
        const result = await run(statement.text, { signal });
        setOutcome({ result, millis: Date.now() - startedAt });
      } catch (error) {
        if (!signal.aborted) underline(view, statement, error as Error);
        setOutcome({ error: error as Error });
        break;
      }
    }
    running.current = null;
    setProgress(undefined);
    if (script.some((statement) => /^(create|alter|drop|undrop)\b/i.test(statement.text))) onDefinition();
  }
  return { progress, ...outcome, start, cancel };
}
