import type { EditorView } from "@codemirror/view";
import { useRef, useState } from "react";
import { activity } from "../api/query";
import { useSession } from "../api/session";
import { ResultView } from "../results/ResultView";
import { go, useAction, useInterval, useLoad } from "../ui/hooks";
import { Empty, Failure } from "../ui/parts";
import { sqlFor } from "./completion";
import { Editor } from "./Editor";
import { openNew, type Worksheet } from "./store";
import { useDraft } from "./useDraft";
import { type Progress, useRunner } from "./useRunner";

function Running({ progress: { startedAt, step, steps } }: { progress: Progress }) {
  const [now, setNow] = useState(startedAt);
  const seconds = (now - startedAt) / 1000;
  useInterval(() => setNow(Date.now()), 100);
  const second = Math.floor(seconds);
  const doing = useLoad(async () => (second ? { step, text: await activity() } : null), [second]).value;
  return (
    <span className="bar muted" role="timer">
      <progress />
      {steps > 1 && `Statement ${step} of ${steps}. `}
      {(doing?.step === step && doing.text) || "Running"}: {seconds.toFixed(1)} s
    </span>
  );
}

export function Sheet({ worksheet, onListChange }: { worksheet: Worksheet; onListChange: () => void }) {
  const session = useSession();
  const view = useRef<EditorView>(null);
  const { draft, edit, remove, isSaved, error: saveError } = useDraft(worksheet, onListChange);
  const language = useLoad(
    () => sqlFor(session?.database ?? null, session?.schema ?? null),
    [session?.database, session?.schema, session?.role],
  );
  const runner = useRunner(language.reload);
  const action = useAction();
  const start = (all: boolean) => void runner.start(view.current!, all);

  async function deleteSheet() {
    if (!confirm(`Delete the worksheet "${draft.title}"?`)) return;
    await remove();
    go("worksheets");
  }

  return (
    <div className="sheet">
      <div className="bar inset">
        <input
          className="title grow"
          aria-label="Title"
          maxLength={255}
          readOnly={!worksheet.editable}
          value={draft.title}
          onChange={(event) => edit({ title: event.target.value })}
        />
        <span className="muted">
          {!worksheet.editable
            ? `Shared by ${worksheet.owner}, read-only`
            : saveError
              ? "Not saved"
              : isSaved
                ? "Saved"
                : "Saving…"}
        </span>
        {worksheet.editable && (
          <label title="Every user of this account can then read it, and run it with their own privileges.">
            <input
              type="checkbox"
              checked={draft.shared}
              onChange={(event) => edit({ shared: event.target.checked })}
            />
            Shared
          </label>
        )}
        <button onClick={() => action.start(() => openNew(`Copy of ${draft.title}`, draft.text))}>Duplicate</button>
        {worksheet.editable && <button onClick={() => action.start(deleteSheet)}>Delete</button>}
        <button title="Ctrl+Shift+Enter" disabled={!!runner.progress} onClick={() => start(true)}>
          Run all
        </button>
        {runner.progress ? (
          <button className="primary" onClick={runner.cancel}>
            Cancel
          </button>
        ) : (
          <button className="primary" title="Ctrl+Enter" onClick={() => start(false)}>
            Run
          </button>
        )}
      </div>
      <Failure error={saveError ?? action.error} />
      <Editor
        view={view}
        initial={worksheet.text}
        readOnly={!worksheet.editable}
        language={language.value}
        onChange={(text) => edit({ text })}
        onRun={start}
      />
      {runner.progress && (
        <div className="inset">
          <Running progress={runner.progress} />
        </div>
      )}
      <Failure error={runner.error} />
      {runner.result && <ResultView result={runner.result} millis={runner.millis} />}
      {!runner.result && !runner.error && !runner.progress && (
        <Empty>Ctrl+Enter runs the statement at the cursor, or the selection. Ctrl+Space completes names.</Empty>
      )}
    </div>
  );
}
