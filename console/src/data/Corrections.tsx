import { Choice } from "../ui/parts";

export const SKIP = "Do not load";
const DETECT = "detect";

/** Flags by their names, and types by their columns. */
export interface Corrected {
  settings: Record<string, string>;
  types: Record<string, string>;
}

interface Option {
  label: string;
  choices?: string[];
  isSwitch?: boolean;
  placeholder?: string;
}

/** By the flags of `firn load`, which its messages name. */
const OPTIONS: Record<string, Option> = {
  format: { label: "File format", choices: ["CSV", "JSON", "PARQUET", "AVRO", "XML"] },
  header: { label: "A row names the columns", choices: ["yes", "no"] },
  separator: { label: "Between fields" },
  quote: { label: "Around fields" },
  encoding: { label: "Encoding" },
  decimal: { label: "Decimal mark", choices: ["POINT", "COMMA"] },
  "date-order": { label: "Order in dates", choices: ["DMY", "MDY", "YMD"] },
  null: { label: "Text that means NULL" },
  "skip-rows": { label: "Lines to skip at the top" },
  "rows-below-header": { label: "Rows to skip below the header" },
  "footer-rows": { label: "Rows to skip at the end" },
  type: { label: "A column's type", placeholder: "NAME=TYPE" },
  "skip-column": { label: "A column to leave out", placeholder: "NAME" },
  round: { label: "Round what does not fit", isSwitch: true },
  variant: { label: "Keep documents whole", isSwitch: true },
  "strip-outer-element": { label: "A row for each inner XML element", isSwitch: true },
};

/** As `firn load` takes them. */
export function flags({ settings, types }: Corrected) {
  const flag = (key: string, value: string) =>
    key === "header" || OPTIONS[key].isSwitch ? `--${value === "no" ? "no-" : ""}${key}` : `--${key}=${value}`;
  return [
    ...Object.entries(settings)
      .filter(([, value]) => value && value !== DETECT)
      .map(([key, value]) => flag(key, value)),
    ...Object.entries(types).map(([column, type]) =>
      type === SKIP ? `--skip-column=${column}` : `--type=${column}=${type}`,
    ),
  ];
}

function Control({ option, value, onChange }: { option: Option; value?: string; onChange: (value: string) => void }) {
  if (option.choices)
    return (
      <Choice
        bare
        label={option.label}
        value={value ?? DETECT}
        options={[DETECT, ...option.choices]}
        onChoose={onChange}
      />
    );
  return option.isSwitch ? (
    <input type="checkbox" checked={!!value} onChange={(event) => onChange(event.target.checked ? "yes" : "")} />
  ) : (
    <input
      placeholder={option.placeholder ?? DETECT}
      onBlur={(event) => onChange(event.target.value)}
      onKeyDown={(event) => event.key === "Enter" && onChange(event.currentTarget.value)}
    />
  );
}

export function Corrections({
  value: { settings, types },
  onChange,
}: {
  value: Corrected;
  onChange: (next: Corrected) => void;
}) {
  const set = (key: string, value: string) => onChange({ settings: { ...settings, [key]: value }, types });
  return (
    <div className="card settings">
      <h2>Corrections</h2>
      {Object.entries(OPTIONS).map(([key, option]) => (
        <label key={key}>
          <span>
            {option.label} <code className="muted">--{key}</code>
          </span>
          <Control option={option} value={settings[key]} onChange={(value) => set(key, value)} />
        </label>
      ))}
      {Object.entries(types).map(([column, type]) => (
        <button
          key={column}
          onClick={() =>
            onChange({
              settings,
              types: Object.fromEntries(Object.entries(types).filter(([other]) => other !== column)),
            })
          }
        >
          Undo {column}: {type}
        </button>
      ))}
    </div>
  );
}
