import { useEffect, useState, useSyncExternalStore } from "react";

export interface Loaded<T> {
  value?: T;
  error?: Error;
  reload: () => void;
}

/** Loads again when `keys` change. Until then the last value stays, so that a refresh does not flicker. */
export function useLoad<T>(load: (signal: AbortSignal) => Promise<T>, keys: unknown[]): Loaded<T> {
  const [state, setState] = useState<{ value?: T; error?: Error }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    const wanted = new AbortController();
    load(wanted.signal).then(
      (value) => wanted.signal.aborted || setState({ value }),
      (error) => wanted.signal.aborted || setState({ error }),
    );
    return () => wanted.abort();
  }, [...keys, round]);
  return { ...state, reload: () => setRound((last) => last + 1) };
}

/** Work that a user starts, with whether it is under way and how it failed. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<Error>();
  async function start(work: () => Promise<unknown>) {
    setBusy(true);
    setError(undefined);
    try {
      await work();
    } catch (failure) {
      setError(failure as Error);
    } finally {
      setBusy(false);
    }
  }
  return { busy, error, start };
}

export function useInterval(action: () => void, millis: number) {
  useEffect(() => {
    const timer = setInterval(action, millis);
    return () => clearInterval(timer);
  }, []);
}

const onEvent = (event: string) => (listener: () => void) => {
  addEventListener(event, listener);
  return () => removeEventListener(event, listener);
};
const onHashChange = onEvent("hashchange");
const onThemeChange = onEvent("themechange");

export const link = (...parts: string[]) => "#/" + parts.map(encodeURIComponent).join("/");
export const go = (...parts: string[]) => void (location.hash = link(...parts));

export function useRoute(): string[] {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  try {
    return hash.split("/").slice(1).filter(Boolean).map(decodeURIComponent);
  } catch {
    return [];
  }
}

export const useTheme = () => useSyncExternalStore(onThemeChange, () => document.documentElement.dataset.theme);

export function applyTheme(chosen?: string) {
  if (chosen) localStorage.setItem("firn.theme", chosen);
  document.documentElement.dataset.theme =
    localStorage.getItem("firn.theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  dispatchEvent(new Event("themechange"));
}
