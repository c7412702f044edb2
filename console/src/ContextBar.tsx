import { useState } from "react";
import { ask, names, run } from "./api/query";
import type { Session } from "./api/session";
import { name } from "./api/sql";
import { useAction, useLoad } from "./ui/hooks";
import { Choice, Failure } from "./ui/parts";

interface PickerProps {
  label: string;
  value: string | null;
  load: () => Promise<string[]>;
  session: Session;
  onChoose: (value: string) => void;
}

function Picker({ load, session, ...choice }: PickerProps) {
  const [opened, setOpened] = useState(0);
  const options = useLoad(load, [session.role, session.database, opened]);
  return <Choice {...choice} options={options.value ?? []} onFocus={() => setOpened(opened + 1)} />;
}

const availableRoles = async (): Promise<string[]> =>
  JSON.parse((await ask("SELECT CURRENT_AVAILABLE_ROLES() AS roles"))[0].roles!);

/** The session's role, warehouse, database and schema, which every page uses. */
export function ContextBar({ session }: { session: Session }) {
  const { error, start } = useAction();
  const { database } = session;
  const picker = (label: string, value: string | null, load: () => Promise<string[]>, ...scope: string[]) => (
    <Picker
      label={label}
      value={value}
      load={load}
      session={session}
      onChoose={(chosen) => start(() => run(`USE ${label.toUpperCase()} ${name(...scope, chosen)}`))}
    />
  );
  return (
    <header>
      <div className="bar inset">
        {picker("Role", session.role, availableRoles)}
        {picker("Warehouse", session.warehouse, () => names("SHOW WAREHOUSES"))}
        {picker("Database", database, () => names("SHOW TERSE DATABASES"))}
        {database &&
          picker("Schema", session.schema, () => names(`SHOW TERSE SCHEMAS IN DATABASE ${name(database)}`), database)}
      </div>
      <Failure error={error} />
    </header>
  );
}
