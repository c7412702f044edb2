import sampleScript from "../../../server/src/main/resources/firn/server/demo.sql?raw";
import { run } from "../api/query";
import { statements } from "../api/sql";
import { link, useAction, useLoad } from "../ui/hooks";
import { Await, Failure } from "../ui/parts";
import { Sheet } from "./Sheet";
import { list, openNew, read } from "./store";

const SAMPLE_QUERY = `-- Press Ctrl+Enter, and then choose Chart.
SELECT DATE_TRUNC(month, order_date) AS month, SUM(amount) AS revenue, COUNT(*) AS orders
FROM firn_demo.public.orders
GROUP BY month
ORDER BY month;
`;

const openBlank = () => openNew("Untitled", "");

async function loadSample() {
  for (const statement of statements(sampleScript)) await run(statement.text);
  await openNew("Sample data", SAMPLE_QUERY);
}

function Welcome() {
  const { busy, error, start } = useAction();
  return (
    <div className="page welcome">
      <h1>Welcome to Firn</h1>
      <div className="cards">
        <div className="card">
          <h2>Bring your own data</h2>
          <p>Drop a CSV, JSON or Parquet file. Firn works out its columns and makes a table.</p>
          <a className="button primary" href={link("load")}>
            Load a file
          </a>
        </div>
        <div className="card">
          <h2>Try sample data</h2>
          <p>Make a database of sample tables and JSON events, with a query to chart.</p>
          <button disabled={busy} onClick={() => start(loadSample)}>
            {busy ? "Working…" : "Load sample data"}
          </button>
        </div>
        <div className="card">
          <h2>Write SQL</h2>
          <p>Worksheets are saved on the server as you type, and can be shared.</p>
          <button disabled={busy} onClick={() => start(openBlank)}>
            Open a blank worksheet
          </button>
        </div>
      </div>
      <Failure error={error} />
    </div>
  );
}

function Opened({ id, onListChange }: { id: string; onListChange: () => void }) {
  return (
    <Await loaded={useLoad(() => read(id), [])}>
      {(worksheet) => <Sheet worksheet={worksheet} onListChange={onListChange} />}
    </Await>
  );
}

export function Worksheets({ path: [id] }: { path: string[] }) {
  const headings = useLoad(list, [id]);
  const { error, start } = useAction();
  return (
    <div className="split">
      <aside aria-label="Worksheets">
        <button onClick={() => start(openBlank)}>New worksheet</button>
        <Failure error={error} />
        <Await loaded={headings}>
          {(all) =>
            all.map((one) => (
              <a key={one.id} href={link("worksheets", one.id)} aria-current={one.id === id}>
                {one.title || "Untitled"} {one.shared && <small>{one.editable ? "shared" : one.owner}</small>}
              </a>
            ))
          }
        </Await>
      </aside>
      {id ? <Opened key={id} id={id} onListChange={headings.reload} /> : <Welcome />}
    </div>
  );
}
