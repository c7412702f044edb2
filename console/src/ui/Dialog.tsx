import { type ReactNode, useEffect, useRef, useState } from "react";
import { run } from "../api/query";
import { useAction } from "./hooks";
import { Choice, Failure, Form } from "./parts";

export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    // The browser gives the focus back only to a dialog that is closed, and not to one that is removed.
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

interface Field {
  label: string;
  initial?: string;
  options?: string[];
  secret?: boolean;
}
interface CommandProps {
  label: string;
  fields?: Field[];
  note?: string;
  sql: (...values: string[]) => string;
  onDone: () => void;
}

/** A button for a statement that changes something. It asks for the fields, and shows the statement before it runs. */
export function Command(props: CommandProps) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button onClick={() => setOpen(true)}>{props.label}</button>
      {open && <CommandForm {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function CommandForm({ label, fields = [], note, sql, onDone, onClose }: CommandProps & { onClose: () => void }) {
  const [values, setValues] = useState(fields.map((field) => field.initial ?? field.options?.[0] ?? ""));
  const { busy, error, start } = useAction();
  const submit = () =>
    start(async () => {
      await run(sql(...values));
      onClose();
      onDone();
    });
  return (
    <Dialog title={label} onClose={onClose}>
      <Form className="stack" onSubmit={submit}>
        {note && <p>{note}</p>}
        {fields.map((field, index) =>
          field.options ? (
            <Choice
              key={field.label}
              label={field.label}
              value={values[index]}
              options={field.options}
              onChoose={(value) => setValues(values.with(index, value))}
            />
          ) : (
            <label key={field.label}>
              {field.label}
              <input
                required
                autoComplete={field.secret ? "new-password" : "off"}
                type={field.secret ? "password" : "text"}
                value={values[index]}
                onChange={(event) => setValues(values.with(index, event.target.value))}
              />
            </label>
          ),
        )}
        <pre>{sql(...values.map((value, index) => (fields[index].secret ? "***" : value)))}</pre>
        <Failure error={error} />
        <div className="bar end">
          <button type="button" onClick={onClose}>
            Close
          </button>
          <button className="primary" disabled={busy}>
            Confirm
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
