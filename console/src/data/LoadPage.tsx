import { useState } from "react";
import { useSession } from "../api/session";
import { typedName } from "../api/sql";
import { bytes, counted } from "../api/values";
import { go, useAction, useLoad } from "../ui/hooks";
import { Await, Choice, Failure, Table } from "../ui/parts";
import { load, plan } from "./loading";

const MOST_BYTES = 256 << 20;
const DETECT = "detect";
const SKIP = "Do not load";
const TYPES = [
  "VARCHAR",
  "NUMBER",
  "FLOAT",
  "BOOLEAN",
  "DATE",
  "TIME",
  "TIMESTAMP_NTZ",
  "TIMESTAMP_TZ",
  "VARIANT",
  SKIP,
];
const CHOICES: Record<string, string[]> = {
  format: ["CSV", "JSON", "XML"],
  header: ["yes", "no"],
  decimal: ["POINT", "COMMA"],
  "date-order": ["DMY", "MDY", "YMD"],
  round: ["yes"],
  variant: ["yes"],
};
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

function flags(settings: Record<string, string>, types: Record<string, string>) {
  const flag = (key: string, value: string) =>
    CHOICES[key]?.includes("yes") ? `--${value === "no" ? "no-" : ""}${key}` : `--${key}=${value}`;
  return [
    ...Object.entries(settings)
      .filter(([, value]) => value && value !== DETECT)
      .map(([key, value]) => flag(key, value)),
    ...Object.entries(types).map(([column, type]) =>
      type === SKIP ? `--skip-column=${column}` : `--type=${column}=${type}`,
    ),
  ];
}

function Review({ file, place }: { file: File; place: string[] }) {
  const [parts, setParts] = useState([
    ...place,
    file.name
      .split(".")[0]
      .replace(/[^\p{L}\p{N}]+/gu, "_")
      .toUpperCase() || "UPLOAD",
  ]);
  const [settings, setSettings] = useState<Record<string, string>>({});
  const [types, setTypes] = useState<Record<string, string>>({});
  const options = flags(settings, types);
  const table = parts.map(typedName);
  const detected = useLoad(() => plan(file, table, options), [options.join("\n")]);
  const { busy, error, start } = useAction();
  const set = (key: string, value: string) => setSettings({ ...settings, [key]: value });
  const submit = () =>
    start(async () => {
      await load(file, table, options);
      go("data", ...table);
    });
  return (
    <>
      <form
        className="bar"
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        {["Into database", "Into schema", "New table"].map((label, index) => (
          <label key={label}>
            {label}
            <input
              required
              value={parts[index]}
              onChange={(event) => setParts(parts.with(index, event.target.value))}
            />
          </label>
        ))}
        <button className="primary" disabled={busy || !detected.value}>
          {busy ? "Loading…" : "Create table"}
        </button>
      </form>
      <Failure error={error} />
      <div className="cards">
        <div className="card wide">
          <h2>What Firn found</h2>
          <Await loaded={detected}>
            {({ notes, columns, rows }) => (
              <>
                <ul>
                  {rows !== undefined && <li>{counted(rows, "row")}</li>}
                  {notes.map((note) => (
                    <li key={note}>{note}</li>
                  ))}
                </ul>
                <Table
                  rows={columns}
                  empty=""
                  columns={{
                    Column: (column) => column.name,
                    Type: (column) => (
                      <Choice
                        bare
                        label={`Type of ${column.name}`}
                        value={column.type}
                        options={TYPES}
                        onChoose={(type) => setTypes({ ...types, [column.name]: type })}
                      />
                    ),
                  }}
                />
              </>
            )}
          </Await>
        </div>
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
              onClick={() => setTypes(Object.fromEntries(Object.entries(types).filter(([other]) => other !== column)))}
            >
              Undo {column}: {type}
            </button>
          ))}
        </div>
      </div>
    </>
  );
}

export function LoadPage({ path }: { path: string[] }) {
  const session = useSession();
  const [file, setFile] = useState<File>();
  const place = path.length === 2 ? path : [session?.database ?? "UPLOADS", session?.schema ?? "PUBLIC"];
  return (
    <div
      className="page"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        setFile(event.dataTransfer.files[0]);
      }}
    >
      <h1>Load data</h1>
      <label className={file ? "drop" : "drop tall"}>
        {file
          ? `${file.name}, ${bytes(String(file.size))}`
          : "Drop a CSV, JSON or XML file here, or click to choose one."}
        <input type="file" aria-label="File" onChange={(event) => setFile(event.target.files?.[0])} />
      </label>
      {file &&
        (file.size > MOST_BYTES ? (
          <Failure error={new Error("The console takes files of up to 256 MiB. Load this one with firn load.")} />
        ) : (
          <Review key={`${file.name} ${file.lastModified}`} file={file} place={place} />
        ))}
    </div>
  );
}
