import { useState } from "react";
import { ask, OWN_TAG, run } from "../api/query";
import { literal, name, plainName, typedName } from "../api/sql";
import { moment } from "../api/values";
import { ResultView } from "../results/ResultView";
import { Command } from "../ui/Dialog";
import { go, useLoad } from "../ui/hooks";
import { Await, AwaitTable, Empty } from "../ui/parts";

const changes = (path: string[]) =>
  ask(`
  SELECT query_id, end_time, user_name, query_text FROM SNOWFLAKE.ACCOUNT_USAGE.QUERY_HISTORY
  WHERE query_id IN (
    SELECT query_id FROM SNOWFLAKE.ACCOUNT_USAGE.ACCESS_HISTORY, LATERAL FLATTEN(objects_modified) modified
    WHERE modified.value:objectName::STRING IN (${literal(path.join("."))}, ${literal(path.map(plainName).join("."))}))
  ORDER BY end_time DESC LIMIT 50`);

function Version({ path, point, onRestored }: { path: string[]; point: string; onRestored: () => void }) {
  const table = name(...path);
  const schema = path.slice(0, 2);
  const loaded = useLoad(() => run(`SELECT * FROM ${table} ${point} LIMIT 100`, { tag: OWN_TAG }), []);
  return (
    <Await loaded={loaded}>
      {(result) => (
        <>
          <div className="bar">
            <code className="grow">{point}</code>
            <Command
              label="Clone this version"
              fields={[{ label: "Name", initial: `${path[2]}_COPY` }]}
              sql={(copy) => `CREATE TABLE ${name(...schema, typedName(copy))} CLONE ${table} ${point}`}
              onDone={() => go("data", ...schema)}
            />
            <Command
              label="Restore this version"
              note="The table's rows are replaced. Its grants and its history stay."
              sql={() => `INSERT OVERWRITE INTO ${table} SELECT * FROM ${table} ${point}`}
              onDone={onRestored}
            />
          </div>
          <ResultView result={result} />
        </>
      )}
    </Await>
  );
}

export function Versions({ path }: { path: string[] }) {
  const loaded = useLoad(() => changes(path), []);
  const [point, setPoint] = useState<string>();
  const atTime = (time: string) =>
    setPoint(time ? `AT (TIMESTAMP => ${literal(new Date(time).toISOString())}::TIMESTAMP_TZ)` : undefined);
  return (
    <>
      <div className="bar">
        <label>
          The table as it was at
          <input
            type="datetime-local"
            step={1}
            max="9999-12-31T00:00"
            onChange={(event) => atTime(event.target.value)}
          />
        </label>
      </div>
      {loaded.error ? (
        <Empty>
          Choose a time above. The list of changes needs IMPORTED PRIVILEGES on the database SNOWFLAKE.{" "}
          {loaded.error.message}
        </Empty>
      ) : (
        <div className="capped">
          <AwaitTable
            loaded={loaded}
            empty="No statement has changed this table's rows."
            columns={{
              Changed: (row) => moment(row.end_time),
              By: (row) => row.user_name,
              Statement: (row) => <code className="clip">{row.query_text}</code>,
              "": (row) => (
                <div className="bar end">
                  {Object.entries({ Before: "BEFORE", After: "AT" }).map(([label, word]) => (
                    <button key={word} onClick={() => setPoint(`${word} (STATEMENT => ${literal(row.query_id!)})`)}>
                      {label}
                    </button>
                  ))}
                </div>
              ),
            }}
          />
        </div>
      )}
      {point && (
        <Version
          key={point}
          path={path}
          point={point}
          onRestored={() => {
            setPoint(undefined);
            loaded.reload();
          }}
        />
      )}
    </>
  );
}
