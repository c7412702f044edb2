import { useEffect, useRef, useState } from "react";
import type { ServerError } from "../api/session";
import { type Draft, remove, saver, type Worksheet } from "./store";

const PAUSE_MILLIS = 600;
const RETRY_MILLIS = 3000;

/** A worksheet as it is being edited. It is saved after each pause and on leaving, one revision after the other. */
export function useDraft(worksheet: Worksheet, onSaved: () => void) {
  const [draft, setDraft] = useState<Draft>({ title: worksheet.title, text: worksheet.text, shared: worksheet.shared });
  const [saved, setSaved] = useState(draft);
  const [error, setError] = useState<ServerError>();
  const state = useRef({
    latest: draft,
    stored: draft,
    save: saver(worksheet),
    queue: Promise.resolve(),
    discarded: false,
  }).current;

  const isUnsaved = () => worksheet.editable && !state.discarded && state.latest !== state.stored;

  function flush() {
    state.queue = state.queue
      .then(async () => {
        if (!isUnsaved()) return;
        const { latest, stored } = state;
        await state.save(latest);
        state.stored = latest;
        setSaved(latest);
        setError(undefined);
        if (latest.title !== stored.title || latest.shared !== stored.shared) onSaved();
      })
      .catch(setError);
  }

  useEffect(() => {
    const timer = setTimeout(flush, PAUSE_MILLIS);
    return () => clearTimeout(timer);
  }, [draft]);

  useEffect(() => {
    if (!error || error.code) return;
    const timer = setTimeout(flush, RETRY_MILLIS);
    return () => clearTimeout(timer);
  }, [error]);

  useEffect(() => {
    const warn = (event: Event) => isUnsaved() && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => {
      removeEventListener("beforeunload", warn);
      flush();
    };
  }, []);

  return {
    draft,
    error,
    isSaved: saved === draft,
    edit: (change: Partial<Draft>) => setDraft((state.latest = { ...state.latest, ...change })),
    /** In turn with the saves, since a later one would bring the worksheet back. */
    remove() {
      const removal = state.queue.then(async () => {
        await remove(worksheet.id);
        state.discarded = true;
      });
      state.queue = removal.catch(() => {});
      return removal;
    },
  };
}
