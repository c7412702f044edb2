import { Choice } from "../ui/parts";

export const SKIP = "Do not load";
const DETECT = "detect";

/** Flags by their names, and types by their columns. */
export interface Corrected {
  settings: Record<string, string>;
  types: Record<string, string>;
}

const CHOICES: Record<string, string[]> = {
  format: ["CSV", "JSON", "PARQUET", "AVRO", "XML"],
  header: ["yes", "no"],
  decimal: ["POINT", "COMMA"],
  "date-order": ["DMY", "MDY", "YMD"],
};
const SWITCHES = ["round", "variant", "strip-outer-element"];
const TEXTS = [
  "separator",
  "quote",
  "encoding",
  "null",
  "skip-rows",
  "rows-below-header",
  "footer-rows",
  "type",
  "skip-column",
];

/** As `firn load` takes them. */
export function flags({ settings, types }: Corrected) {
  const flag = (key: string, value: string) =>
    key === "header" || SWITCHES.includes(key) ? `--${value === "no" ? "no-" : ""}${key}` : `--${key}=${value}`;
  return [
    ...Object.entries(settings)
      .filter(([, value]) => value && value !== DETECT)
      .map(([key, value]) => flag(key, value)),
    ...Object.entries(types).map(([column, type]) =>
      type === SKIP ? `--skip-column=${column}` : `--type=${column}=${type}`,
    ),
  ];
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
      {Object.entries(CHOICES).map(([key, values]) => (
        <Choice
          key={key}
          label={`--${key}`}
          value={settings[key] ?? DETECT}
          options={[DETECT, ...values]}
          onChoose={(value) => set(key, value)}
        />
      ))}
      {SWITCHES.map((key) => (
        <label key={key}>
          --{key}
          <input
            type="checkbox"
            checked={!!settings[key]}
            onChange={(event) => set(key, event.target.checked ? "yes" : "")}
          />
        </label>
      ))}
      {TEXTS.map((key) => (
        <label key={key}>
          --{key}
          <input
            placeholder={key === "type" ? "NAME=TYPE" : key === "skip-column" ? "NAME" : DETECT}
            onBlur={(event) => set(key, event.target.value)}
            onKeyDown={(event) => event.key === "Enter" && set(key, event.currentTarget.value)}
          />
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
