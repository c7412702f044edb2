import { useState } from "react";
import { type Credentials, logIn, type ServerError, whyEnded } from "../api/session";
import logo from "../logo.svg";
import { useAction } from "../ui/hooks";
import { Failure, Form } from "../ui/parts";

const INCORRECT = "390100";
const PASSCODE_REQUIRED = "394508";

type Typed = Credentials & { repeated?: string };

export function Login() {
  const { busy, error, start } = useAction();
  const [needsPasscode, setNeedsPasscode] = useState(false);
  const [ticket, setTicket] = useState<string>();
  function submit(form: HTMLFormElement) {
    const { repeated, ...given } = Object.fromEntries(new FormData(form)) as unknown as Typed;
    return start(async () => {
      if (given.newPassword !== repeated) throw new Error("The new password and its repeat differ.");
      await logIn({ ...given, ticket }).catch((failure: ServerError) => {
        if (failure.code === PASSCODE_REQUIRED) setNeedsPasscode(true);
        // A ticket lasts minutes, and is one user's. Once it is refused, the login begins again.
        if (failure.code === INCORRECT) setTicket(undefined);
        if (failure.data.inFlightCtx) setTicket(failure.data.inFlightCtx);
        throw failure;
      });
    });
  }
  return (
    <Form className="login card stack" onSubmit={submit}>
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
      {needsPasscode && !ticket && (
        <label>
          Passcode
          <input name="passcode" autoFocus inputMode="numeric" autoComplete="one-time-code" />
        </label>
      )}
      {ticket && (
        <>
          <label>
            New password
            <input name="newPassword" type="password" required autoFocus autoComplete="new-password" />
          </label>
          <label>
            Repeat it
            <input name="repeated" type="password" required autoComplete="new-password" />
          </label>
        </>
      )}
      <Failure error={error ?? whyEnded()} />
      <button className="primary" disabled={busy}>
        Log in
      </button>
      <small>
        On a new installation, log in as ADMIN with the password that the server printed at its first start.
      </small>
    </Form>
  );
}
