import { useState } from "react";
import { useSession } from "../api/session";
import { name, plainName, typedName } from "../api/sql";
import { bytes, counted } from "../api/values";
import { go, useAction, useLoad } from "../ui/hooks";
import { Await, Choice, Empty, Failure, Form, Table } from "../ui/parts";
import { type Corrected, Corrections, flags, SKIP } from "./Corrections";
import { type Decided, describe, load, review } from "./loading";

const MOST_BYTES = 256 << 20;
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

const tableNameOf = (file: File) =>
  file.name
    .split(".")[0]
    .replace(/[^\p{L}\p{N}]+/gu, "_")
    .toUpperCase() || "UPLOAD";

function Findings({ plan, onType }: { plan: Decided; onType: (column: string, type: string) => void }) {
  return (
    <>
      <ul>
        {plan.rows !== undefined && <li>{counted(plan.rows, "row")}</li>}
        {!plan.createTable && <li>The table exists, and keeps its rows and these columns.</li>}
        {plan.notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
      <Table
        rows={plan.columns}
        columns={{
          Column: (column) => column.name,
          Type: (column) =>
            plan.createTable ? (
              <Choice
                bare
                label={`Type of ${column.name}`}
                value={column.type}
                options={TYPES}
                onChoose={(type) => onType(column.name, type)}
              />
            ) : (
              column.type
            ),
        }}
      />
    </>
  );
}

function Review({ file, place }: { file: File; place: string[] }) {
  const [parts, setParts] = useState([...place.map(plainName), tableNameOf(file)].slice(0, 3));
  const [corrected, setCorrected] = useState<Corrected>({ settings: {}, types: {} });
  const table = parts.map((part) => typedName(part) || "?");
  const target = name(...table);
  const found = useLoad(async () => ({ target, columns: await describe(table) }), [target]);
  const upload = { file, table, tableColumns: found.value?.columns ?? [], options: flags(corrected) };
  const detected = useLoad((signal) => review(upload, signal), [JSON.stringify([upload.options, upload.tableColumns])]);
  const { busy, error, start } = useAction();
  const submit = () =>
    start(async () => {
      await load(upload);
      go("data", ...table);
    });
  const setType = (column: string, type: string) =>
    setCorrected({ ...corrected, types: { ...corrected.types, [column]: type } });
  return (
    <>
      <Form className="bar" onSubmit={submit}>
        {["Into database", "Into schema", "Into table"].map((label, index) => (
          <label key={label}>
            {label}
            <input
              required
              value={parts[index]}
              onChange={(event) => setParts(parts.with(index, event.target.value))}
            />
          </label>
        ))}
        <button className="primary" disabled={busy || !detected.value || found.value?.target !== target}>
          {busy ? "Loading…" : upload.tableColumns.length ? "Add rows" : "Create table"}
        </button>
      </Form>
      <Failure error={error ?? found.error} />
      <div className="cards">
        <div className="card wide">
          <h2>What Firn found</h2>
          <Await loaded={detected}>
            {(plan) =>
              "fileFormat" in plan ? (
                <Empty>The file declares its own columns and types, which are read as it is loaded.</Empty>
              ) : (
                <Findings plan={plan} onType={setType} />
              )
            }
          </Await>
        </div>
        <Corrections value={corrected} onChange={setCorrected} />
      </div>
    </>
  );
}

export function LoadPage({ path }: { path: string[] }) {
  const session = useSession();
  const [file, setFile] = useState<File>();
  const place = path.length >= 2 ? path : [session?.database ?? "UPLOADS", session?.schema ?? "PUBLIC"];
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
          : "Drop a CSV, JSON, Parquet, Avro or XML file here, or click to choose one."}
        <input type="file" aria-label="File" onChange={(event) => setFile(event.target.files?.[0])} />
      </label>
      {file &&
        (file.size > MOST_BYTES ? (
          <Failure error={new Error("The console takes files of up to 256 MiB. Load this one with firn load.")} />
        ) : (
          <Review key={`${file.name} ${file.size} ${file.lastModified}`} file={file} place={place} />
        ))}
    </div>
  );
}
