import { ask, informationSchema, type Row } from "../api/query";
import { literal } from "../api/sql";
import { bytes, count, counted, duration } from "../api/values";
import { link, useAction, useLoad } from "../ui/hooks";
import { Await, Badge, Empty, Failure } from "../ui/parts";
import { openNew } from "../worksheets/store";

const operatorsOf = (id: string) =>
  ask(`
  SELECT step_id, operator_id, parent_operators[0]::INT AS parent, operator_type,
    operator_statistics:output_rows::INT AS output_rows,
    execution_time_breakdown:overall_percentage::FLOAT AS share,
    execution_time_breakdown:processor_microseconds::INT AS micros,
    COALESCE(operator_attributes:table_name, operator_attributes:join_type)::STRING AS detail
  FROM TABLE(GET_QUERY_OPERATOR_STATS(${literal(id)})) ORDER BY operator_id`);

function Operator({ operator, all }: { operator: Row; all: Row[] }) {
  const inputs = all.filter((other) => other.parent === operator.operator_id);
  return (
    <li>
      <div className="operator">
        <div className="bar">
          <strong className="grow">{operator.operator_type}</strong>
          {(Number(operator.share) * 100).toFixed(0)}%
        </div>
        {operator.detail && <small>{operator.detail}</small>}
        <div className="share">
          <div style={{ width: `${Number(operator.share) * 100}%` }} />
        </div>
        <small>
          {counted(Number(operator.output_rows), "row")} · {duration(Number(operator.micros) / 1000)}
        </small>
      </div>
      {inputs.length > 0 && (
        <ul>
          {inputs.map((input) => (
            <Operator key={input.operator_id} operator={input} all={all} />
          ))}
        </ul>
      )}
    </li>
  );
}

function Plan({ id }: { id: string }) {
  return (
    <Await loaded={useLoad(() => operatorsOf(id), [])}>
      {(all) =>
        all.length ? (
          all
            .filter((operator) => operator.parent === null)
            .map((root) => (
              <div key={root.operator_id} className="plan">
                <h2>Step {root.step_id}</h2>
                <ul>
                  <Operator operator={root} all={all} />
                </ul>
              </div>
            ))
        ) : (
          <Empty>
            No operators are recorded: the statement failed, reused a result, read a secure view or needed no warehouse.
          </Empty>
        )
      }
    </Await>
  );
}

function Facts({ query }: { query: Row }) {
  const cached = query.percentage_scanned_from_cache;
  const facts = {
    Status: <Badge state={query.execution_status} />,
    User: query.user_name,
    Role: query.role_name,
    Warehouse: query.warehouse_name,
    Duration: duration(query.total_elapsed_time),
    Compiling: duration(query.compilation_time),
    Queued: duration(Number(query.queued_overload_time) + Number(query.queued_provisioning_time)),
    Executing: duration(query.execution_time),
    Rows: count(query.rows_produced),
    Scanned: bytes(query.bytes_scanned),
    "Partitions pruned":
      query.partitions_total &&
      `${count(Number(query.partitions_total) - Number(query.partitions_scanned))} of ${count(query.partitions_total)}`,
    "From cache": cached && `${(Number(cached) * 100).toFixed(0)}%`,
    Spilled: bytes(query.bytes_spilled_to_local_storage ?? null),
  };
  return (
    <dl className="card">
      {Object.entries(facts).map(([label, fact]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{fact ?? "–"}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The account's view has more columns than the function, but takes a privilege and lacks what is still running. */
async function find(id: string): Promise<Row[]> {
  const where = `WHERE query_id = ${literal(id)}`;
  const detailed = await ask(`SELECT * FROM SNOWFLAKE.ACCOUNT_USAGE.QUERY_HISTORY ${where}`).catch(() => []);
  return detailed.length
    ? detailed
    : ask(`SELECT * FROM TABLE(${await informationSchema()}.QUERY_HISTORY(RESULT_LIMIT => 10000)) ${where}`);
}

export function Profile({ id }: { id: string }) {
  const loaded = useLoad(() => find(id), []);
  const { error, start } = useAction();
  return (
    <div className="page">
      <h1>
        <a href={link("history")}>Query history</a> / <span className="muted">{id}</span>
      </h1>
      <Await loaded={loaded}>
        {([query]) =>
          !query ? (
            <Empty>This role sees no such statement in the recent history.</Empty>
          ) : (
            <>
              <div className="bar">
                <pre className="grow capped">{query.query_text}</pre>
                <button onClick={() => start(() => openNew("From the history", query.query_text!))}>
                  Open in a worksheet
                </button>
              </div>
              <Failure error={error ?? (query.error_message ? new Error(query.error_message) : undefined)} />
              <div className="cards">
                <div className="card wide">
                  {/SUCCESS|FAIL/.test(query.execution_status!) ? (
                    <Plan id={id} />
                  ) : (
                    <Empty>The plan is shown once the statement has ended.</Empty>
                  )}
                </div>
                <Facts query={query} />
              </div>
            </>
          )
        }
      </Await>
    </div>
  );
}
