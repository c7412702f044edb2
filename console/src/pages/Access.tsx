import { ask, names, type Row } from "../api/query";
import { dotted, literal, name, typedName } from "../api/sql";
import { moment } from "../api/values";
import { Command } from "../ui/Dialog";
import { go, link, useLoad } from "../ui/hooks";
import { AwaitTable, Badge, Tabs } from "../ui/parts";

const PRIVILEGES = [
  "USAGE",
  "SELECT",
  "INSERT",
  "UPDATE",
  "DELETE",
  "CREATE SCHEMA",
  "CREATE TABLE",
  "CREATE VIEW",
  "MONITOR",
  "OPERATE",
  "MODIFY",
  "ALL PRIVILEGES",
];
const SECURABLES = [
  "DATABASE",
  "SCHEMA",
  "TABLE",
  "VIEW",
  "WAREHOUSE",
  "ALL TABLES IN SCHEMA",
  "FUTURE TABLES IN SCHEMA",
];

function Grants({ kind, grantee }: { kind: string; grantee: string }) {
  const target = `${kind} ${name(grantee)}`;
  const loaded = useLoad(() => ask(`SHOW GRANTS TO ${target}`), []);
  const roles = useLoad(() => names("SHOW ROLES"), []).value ?? [];
  /** What a grant's row would be revoked as, for the kinds whose names are dotted. */
  function revocable(row: Row) {
    if (row.role) return `ROLE ${name(row.role)}`;
    if (row.privilege === "OWNERSHIP") return null;
    if (row.granted_on === "ROLE") return `ROLE ${dotted(row.name!)}`;
    if (row.granted_on === "ACCOUNT") return `${row.privilege} ON ACCOUNT`;
    return SECURABLES.includes(row.granted_on!) ? `${row.privilege} ON ${row.granted_on} ${dotted(row.name!)}` : null;
  }
  return (
    <>
      <div className="bar">
        <h2 className="grow">Grants to {grantee}</h2>
        <Command
          label="Grant a role"
          fields={[{ label: "Role to grant", options: roles, initial: "PUBLIC" }]}
          sql={(role) => `GRANT ROLE ${name(role)} TO ${target}`}
          onDone={loaded.reload}
        />
        {kind === "ROLE" && (
          <Command
            label="Grant a privilege"
            fields={[
              { label: "Privilege", options: PRIVILEGES },
              { label: "On", options: SECURABLES },
              { label: "Name" },
            ]}
            sql={(privilege, on, object) => `GRANT ${privilege} ON ${on} ${dotted(object)} TO ${target}`}
            onDone={loaded.reload}
          />
        )}
      </div>
      <AwaitTable
        loaded={loaded}
        empty="Nothing is granted."
        columns={{
          Privilege: (row) => row.privilege ?? "USAGE",
          On: (row) => row.granted_on ?? "ROLE",
          Name: (row) => row.role ?? row.name,
          "Granted by": (row) => row.granted_by,
          "": (row) =>
            revocable(row) && (
              <div className="bar end">
                <Command label="Revoke" sql={() => `REVOKE ${revocable(row)} FROM ${target}`} onDone={loaded.reload} />
              </div>
            ),
        }}
      />
    </>
  );
}

function Users() {
  const loaded = useLoad(() => ask("SHOW USERS"), []);
  return (
    <>
      <div className="bar">
        <Command
          label="New user"
          fields={[{ label: "Name" }, { label: "Password", secret: true }]}
          sql={(made, password) => `CREATE USER ${name(typedName(made))} PASSWORD = ${literal(password)}`}
          onDone={loaded.reload}
        />
      </div>
      <AwaitTable
        loaded={loaded}
        empty="This role sees no user."
        columns={{
          Name: (row) => <a href={link("access", "users", row.name!)}>{row.name}</a>,
          State: (row) => row.disabled && <Badge state={row.disabled === "true" ? "disabled" : "active"} />,
          "Default role": (row) => row.default_role,
          "Last login": (row) => moment(row.last_success_login),
          "": (row) => (
            <div className="bar end">
              <Command
                label={row.disabled === "true" ? "Enable" : "Disable"}
                sql={() => `ALTER USER ${name(row.name!)} SET DISABLED = ${row.disabled !== "true"}`}
                onDone={loaded.reload}
              />
            </div>
          ),
        }}
      />
    </>
  );
}

function Roles() {
  const loaded = useLoad(() => ask("SHOW ROLES"), []);
  return (
    <>
      <div className="bar">
        <Command
          label="New role"
          fields={[{ label: "Name" }]}
          sql={(made) => `CREATE ROLE ${name(typedName(made))}`}
          onDone={loaded.reload}
        />
      </div>
      <AwaitTable
        loaded={loaded}
        columns={{
          Name: (row) => <a href={link("access", "roles", row.name!)}>{row.name}</a>,
          Users: (row) => row.assigned_to_users,
          Owner: (row) => row.owner,
          Comment: (row) => row.comment,
        }}
      />
    </>
  );
}

export function Access({ path: [tab, grantee] }: { path: string[] }) {
  const roles = tab === "roles";
  return (
    <div className="page">
      <h1>Users and roles</h1>
      <Tabs
        tabs={["Users", "Roles"]}
        chosen={roles ? "Roles" : "Users"}
        onChoose={(chosen) => go("access", chosen.toLowerCase())}
      />
      {grantee ? (
        <Grants key={tab + grantee} kind={roles ? "ROLE" : "USER"} grantee={grantee} />
      ) : roles ? (
        <Roles />
      ) : (
        <Users />
      )}
    </div>
  );
}
