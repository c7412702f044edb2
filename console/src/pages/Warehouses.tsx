import { ask, informationSchema, type Row, run } from "../api/query";
import { literal, name, typedName } from "../api/sql";
import { moment } from "../api/values";
import { Command } from "../ui/Dialog";
import { link, useAction, useLoad } from "../ui/hooks";
import { Await, AwaitTable, Badge, Empty, Failure } from "../ui/parts";
import { Plot } from "../ui/Plot";

const SIZES = [
  "X-Small",
  "Small",
  "Medium",
  "Large",
  "X-Large",
  "2X-Large",
  "3X-Large",
  "4X-Large",
  "5X-Large",
  "6X-Large",
];

interface UseProps {
  title: string;
  source: string;
  hours: number;
  warehouse: string;
  series: Record<string, string>;
  version: unknown;
}

function Use({ title, source, hours, warehouse, series, version }: UseProps) {
  const loaded = useLoad(
    async () =>
      ask(`
    SELECT * FROM TABLE(${await informationSchema()}.${source}(DATE_RANGE_START => DATEADD(hour, -${hours}, CURRENT_TIMESTAMP()), WAREHOUSE_NAME => ${literal(name(warehouse))}))
    ORDER BY start_time`),
    [warehouse, version],
  );
  return (
    <div className="card wide chart">
      <h2>{title}</h2>
      <Await loaded={loaded}>
        {(rows) =>
          rows.length ? (
            <Plot
              kind="bar"
              stacked
              labels={rows.map((row) => moment(row.start_time).slice(5, 16))}
              series={Object.entries(series).map(([label, column]) => ({
                label,
                data: rows.map((row) => Number(row[column])),
              }))}
            />
          ) : (
            <Empty>No use in this time that this role may monitor.</Empty>
          )
        }
      </Await>
    </div>
  );
}

export function Warehouses({ path }: { path: string[] }) {
  const loaded = useLoad(() => ask("SHOW WAREHOUSES"), []);
  const { error, start } = useAction();
  const chosen = path[0] ?? loaded.value?.[0]?.name;
  const actions = (row: Row) => {
    const change = row.state === "SUSPENDED" ? "Resume" : "Suspend";
    return (
      <div className="bar end">
        <Command
          label="Resize"
          fields={[{ label: "Size", options: SIZES, initial: row.size! }]}
          sql={(size) => `ALTER WAREHOUSE ${name(row.name!)} SET WAREHOUSE_SIZE = ${literal(size)}`}
          onDone={loaded.reload}
        />
        <button
          onClick={() =>
            start(() => run(`ALTER WAREHOUSE ${name(row.name!)} ${change.toUpperCase()}`).then(loaded.reload))
          }
        >
          {change}
        </button>
      </div>
    );
  };
  return (
    <div className="page">
      <div className="bar">
        <h1 className="grow">Warehouses</h1>
        <button onClick={loaded.reload}>Refresh</button>
        <Command
          label="New warehouse"
          fields={[{ label: "Name" }, { label: "Size", options: SIZES }]}
          sql={(made, size) => `CREATE WAREHOUSE ${name(typedName(made))} WAREHOUSE_SIZE = ${literal(size)}`}
          onDone={loaded.reload}
        />
      </div>
      <Failure error={error} />
      <AwaitTable
        loaded={loaded}
        empty="This role sees no warehouse."
        columns={{
          Name: (row) => <a href={link("warehouses", row.name!)}>{row.name}</a>,
          State: (row) => <Badge state={row.state} />,
          Size: (row) => row.size,
          Clusters: (row) => `${row.started_clusters} of ${row.max_cluster_count}`,
          Running: (row) => row.running,
          Queued: (row) => row.queued,
          "Suspends after": (row) => (Number(row.auto_suspend) ? `${row.auto_suspend} s` : "never"),
          "": actions,
        }}
      />
      {chosen && (
        <div className="cards">
          <Use
            title={`Load on ${chosen}, last day`}
            source="WAREHOUSE_LOAD_HISTORY"
            hours={24}
            warehouse={chosen}
            version={loaded.value}
            series={{ Running: "avg_running", Queued: "avg_queued_load", Blocked: "avg_blocked" }}
          />
          <Use
            title={`Credits of ${chosen}, last week`}
            source="WAREHOUSE_METERING_HISTORY"
            hours={168}
            warehouse={chosen}
            version={loaded.value}
            series={{ Credits: "credits_used" }}
          />
        </div>
      )}
    </div>
  );
}
