import type { KeyboardEvent, ReactNode } from "react";
import { ServerError } from "../api/session";
import type { Loaded } from "./hooks";

export function Failure({ error }: { error?: Error }) {
  if (!error) return null;
  const code = error instanceof ServerError && error.code;
  return (
    <div className="failure" role="alert">
      {error.message} {code && <small>({code})</small>}
    </div>
  );
}

export const Empty = ({ children }: { children: ReactNode }) => <div className="empty">{children}</div>;

export function Await<T>({ loaded, children }: { loaded: Loaded<T>; children: (value: T) => ReactNode }) {
  if (loaded.error) return <Failure error={loaded.error} />;
  return loaded.value === undefined ? (
    <div className="empty" aria-busy="true">
      Loading…
    </div>
  ) : (
    children(loaded.value)
  );
}

interface FormProps {
  className: string;
  onSubmit: (form: HTMLFormElement) => unknown;
  children: ReactNode;
}

export const Form = ({ onSubmit, ...rest }: FormProps) => (
  <form
    {...rest}
    onSubmit={(event) => {
      event.preventDefault();
      onSubmit(event.currentTarget);
    }}
  />
);

function focusNeighbour({ key, currentTarget }: KeyboardEvent) {
  const next = { ArrowLeft: currentTarget.previousElementSibling, ArrowRight: currentTarget.nextElementSibling }[key];
  if (next instanceof HTMLElement) next.focus();
}

export function Tabs({ tabs, chosen, onChoose }: { tabs: string[]; chosen: string; onChoose: (tab: string) => void }) {
  return (
    <div className="tabs" role="tablist">
      {tabs.map((tab) => (
        <button
          key={tab}
          role="tab"
          aria-selected={tab === chosen}
          onClick={() => onChoose(tab)}
          onKeyDown={focusNeighbour}
        >
          {tab}
        </button>
      ))}
    </div>
  );
}

interface TableProps<T> {
  columns: Record<string, (row: T) => ReactNode>;
  empty?: ReactNode;
}

export const AwaitTable = <T,>({ loaded, ...table }: TableProps<T> & { loaded: Loaded<T[]> }) => (
  <Await loaded={loaded}>{(rows) => <Table rows={rows} {...table} />}</Await>
);

export function Table<T>({ rows, columns, empty }: TableProps<T> & { rows: T[] }) {
  if (!rows.length) return <Empty>{empty}</Empty>;
  const entries = Object.entries(columns);
  return (
    <table className="list">
      <thead>
        <tr>
          {entries.map(([heading]) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {entries.map(([heading, cell]) => (
              <td key={heading}>{cell(row)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Badge({ state }: { state: string | null }) {
  const text = (state ?? "").toLowerCase().replaceAll("_", " ");
  const tone = /success|started|active/.test(text) ? "good" : /fail|disabled/.test(text) ? "bad" : "";
  return <span className={`badge ${tone}`}>{text}</span>;
}

interface ChoiceProps {
  label: string;
  value: string | null;
  options: string[];
  onChoose: (value: string) => void;
  onFocus?: () => void;
  bare?: boolean;
}

export function Choice({ label, value, options, onChoose, onFocus, bare }: ChoiceProps) {
  const select = (
    <select aria-label={label} value={value ?? ""} onFocus={onFocus} onChange={(event) => onChoose(event.target.value)}>
      {value === null && (
        <option value="" disabled>
          None
        </option>
      )}
      {[...new Set(value === null ? options : [...options, value])].map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
  return bare ? (
    select
  ) : (
    <label>
      {label}
      {select}
    </label>
  );
}
