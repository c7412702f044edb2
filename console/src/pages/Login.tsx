import { useState } from "react";
import { type Credentials, logIn, ServerError } from "../api/session";
import logo from "../logo.svg";
import { useAction } from "../ui/hooks";
import { Failure } from "../ui/parts";

const PASSCODE_REQUIRED = "394508";

export function Login() {
  const { busy, error, start } = useAction();
  const [needsPasscode, setNeedsPasscode] = useState(false);
  const [ticket, setTicket] = useState<string>();
  const submit = (form: HTMLFormElement) =>
    start(() =>
      logIn({ ...(Object.fromEntries(new FormData(form)) as unknown as Credentials), ticket }).catch(
        (failure: ServerError) => {
          if (failure.code === PASSCODE_REQUIRED) setNeedsPasscode(true);
          if (failure.data?.inFlightCtx) setTicket(failure.data.inFlightCtx);
          throw failure;
        },
      ),
    );
  return (
    <form
      className="login card stack"
      onSubmit={(event) => {
        event.preventDefault();
        void submit(event.currentTarget);
      }}
    >
      <h1 className="brand">
        <img src={logo} alt="" />
        Firn
      </h1>
      <label>
        Account
        <input name="account" required defaultValue="FIRN" />
      </label>
      <label>
        User
        <input name="user" required autoFocus autoComplete="username" />
      </label>
      <label>
        Password
        <input name="password" type="password" required autoComplete="current-password" />
      </label>
      {needsPasscode && (
        <label>
          Passcode
          <input name="passcode" autoFocus inputMode="numeric" autoComplete="one-time-code" />
        </label>
      )}
      {ticket && (
        <label>
          New password
          <input name="newPassword" type="password" required autoFocus autoComplete="new-password" />
        </label>
      )}
      <Failure error={error} />
      <button className="primary" disabled={busy}>
        Log in
      </button>
      <small>
        On a new installation, log in as ADMIN with the password that the server printed at its first start.
      </small>
    </form>
  );
}
