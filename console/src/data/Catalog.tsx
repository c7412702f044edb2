import { Fragment } from "react";
import { ask, type Row } from "../api/query";
import { name, typedName } from "../api/sql";
import { bytes, count, instant, moment } from "../api/values";
import { Command } from "../ui/Dialog";
import { link, useLoad } from "../ui/hooks";
import { Await, Table } from "../ui/parts";
import { TablePage } from "./TablePage";

const KINDS = ["DATABASE", "SCHEMA", "TABLE"];

async function contents(path: string[]): Promise<Row[]> {
  const scope = path.length ? ` IN ${KINDS[path.length - 1]} ${name(...path)}` : "";
  const kind = KINDS[path.length];
  const objects = (await ask(`SHOW ${kind}S HISTORY${scope}`)).map((row) => ({ ...row, kind }));
  const views = kind === "TABLE" ? await ask(`SHOW VIEWS${scope}`) : [];
  return [...objects, ...views.map((row) => ({ ...row, kind: "VIEW" }))];
}

function Container({ path }: { path: string[] }) {
  const loaded = useLoad(() => contents(path), []);
  const kind = KINDS[path.length];
  const noun = kind.toLowerCase();
  const full = (row: Row) => name(...path, row.name!);
  const actions = (row: Row) => (
    <div className="bar end">
      {row.kind !== "VIEW" && (
        <Command
          label="Clone"
          fields={[{ label: "Name", initial: `${row.name}_COPY` }]}
          sql={(copy) => `CREATE ${kind} ${name(...path, typedName(copy))} CLONE ${full(row)}`}
          onDone={loaded.reload}
        />
      )}
      <Command label="Drop" sql={() => `DROP ${row.kind} ${full(row)}`} onDone={loaded.reload} />
    </div>
  );
  return (
    <Await loaded={loaded}>
      {(rows) => {
        const dropped = rows
          .filter((row) => row.dropped_on)
          .sort((a, b) => instant(b.dropped_on!) - instant(a.dropped_on!));
        // UNDROP takes the latest of a name.
        const restorable = dropped.filter((row) => dropped.find((other) => other.name === row.name) === row);
        return (
          <>
            <div className="bar">
              {kind === "TABLE" ? (
                <a className="button" href={link("load", ...path)}>
                  Load a file
                </a>
              ) : (
                <Command
                  label={`New ${noun}`}
                  fields={[{ label: "Name" }]}
                  sql={(made) => `CREATE ${kind} ${name(...path, typedName(made))}`}
                  onDone={loaded.reload}
                />
              )}
            </div>
            <Table
              rows={rows.filter((row) => !row.dropped_on)}
              empty={`This role sees no ${noun} here.`}
              columns={{
                Name: (row) => (
                  <a href={link("data", ...path, row.name!, ...(row.kind === "VIEW" ? ["view"] : []))}>{row.name}</a>
                ),
                ...(kind === "TABLE" && {
                  Kind: (row: Row) => row.kind!.toLowerCase(),
                  Rows: (row: Row) => count(row.rows ?? null),
                  Size: (row: Row) => bytes(row.bytes ?? null),
                }),
                Owner: (row) => row.owner,
                Created: (row) => moment(row.created_on),
                Comment: (row) => row.comment,
                "": (row) => row.owner && actions(row),
              }}
            />
            {restorable.length > 0 && (
              <>
                <h2>Dropped</h2>
                <Table
                  rows={restorable}
                  columns={{
                    Name: (row) => row.name,
                    Dropped: (row) => moment(row.dropped_on),
                    "": (row) => (
                      <div className="bar end">
                        <Command label="Undrop" sql={() => `UNDROP ${kind} ${full(row)}`} onDone={loaded.reload} />
                      </div>
                    ),
                  }}
                />
              </>
            )}
          </>
        );
      }}
    </Await>
  );
}

export function Catalog({ path }: { path: string[] }) {
  const parts = path.slice(0, 3);
  return (
    <div className="page" key={link(...path)}>
      <h1>
        <a href={link("data")}>Databases</a>
        {parts.map((part, index) => (
          <Fragment key={index}>
            {" "}
            / <a href={link("data", ...path.slice(0, index < 2 ? index + 1 : undefined))}>{part}</a>
          </Fragment>
        ))}
      </h1>
      {parts.length < 3 ? (
        <Container path={parts} />
      ) : (
        <TablePage path={parts} kind={path[3] === "view" ? "VIEW" : "TABLE"} />
      )}
    </div>
  );
}
