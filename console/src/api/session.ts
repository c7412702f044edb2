// The session of this browser tab. Its tokens travel only in a header, never in a cookie, so no other site can call with them.
import { useSyncExternalStore } from "react";

export interface Context {
  role: string | null;
  warehouse: string | null;
  database: string | null;
  schema: string | null;
}
export interface Session extends Context {
  user: string;
  token: string;
  masterToken: string;
}
export interface Reply<T> {
  success: boolean;
  code: string | null;
  message: string | null;
  data: T;
}
interface FailureData {
  line?: number;
  pos?: number;
  queryId?: string;
  inFlightCtx?: string;
}

export class ServerError extends Error {
  constructor(
    message: string,
    readonly code: string | null = null,
    readonly data: FailureData = {},
  ) {
    super(message);
  }
}

const KEY = "firn.session";
const TOKEN_EXPIRED = "390112";
const SESSION_OVER = ["390111", "390114"];
const listeners = new Set<() => void>();
let current: Session | null = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
let renewal: Promise<void> | undefined;
let ending: ServerError | undefined;

function store(next: Session | null) {
  if (JSON.stringify(next) === JSON.stringify(current)) return;
  current = next;
  sessionStorage.setItem(KEY, JSON.stringify(next));
  listeners.forEach((listener) => listener());
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const currentSession = () => current;
/** Why the server ended the last session, if it did. */
export const whyEnded = () => ending;
export const useSession = () => useSyncExternalStore(subscribe, currentSession);
export const updateSession = (change: Partial<Session>) => store(current && { ...current, ...change });

/** Browsers offer `randomUUID` only over TLS and on loopback. */
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

async function send<T>(method: string, path: string, body: object | undefined, token?: string): Promise<Reply<T>> {
  const response = await fetch(path, {
    method,
    credentials: "omit",
    cache: "no-store",
    headers: token ? { Authorization: `Snowflake Token="${token}"` } : {},
    body: body instanceof Blob ? body : body && new Blob([JSON.stringify(body)], { type: "application/json" }),
  }).catch(() => {
    throw new ServerError("The server cannot be reached. Is it running?");
  });
  if (!response.ok) throw new ServerError(`The server answered with HTTP ${response.status}.`);
  return response.json().catch(() => {
    throw new ServerError("The server's reply was cut short.");
  });
}

function succeeded<T>(reply: Reply<T>) {
  if (reply.success) return reply;
  const failure = new ServerError(reply.message ?? "", reply.code, (reply.data as FailureData | null) ?? {});
  if (current && SESSION_OVER.includes(reply.code ?? "")) {
    ending = failure;
    store(null);
  }
  throw failure;
}

async function renew() {
  const body = { requestType: "RENEW", oldSessionToken: current?.token };
  const { data } = succeeded(
    await send<{ sessionToken: string; masterToken: string }>(
      "POST",
      "/session/token-request",
      body,
      current?.masterToken,
    ),
  );
  updateSession({ token: data.sessionToken, masterToken: data.masterToken });
}

export async function call<T>(method: string, path: string, body?: object): Promise<Reply<T>> {
  const token = current?.token;
  const reply = await send<T>(method, path, body, token);
  if (reply.code !== TOKEN_EXPIRED) return succeeded(reply);
  if (current?.token === token) await (renewal ??= renew().finally(() => (renewal = undefined)));
  return succeeded(await send<T>(method, path, body, current?.token));
}

export interface Credentials {
  account: string;
  user: string;
  password: string;
  passcode?: string;
  newPassword?: string;
  ticket?: string;
}
interface Granted {
  token: string;
  masterToken: string;
  sessionInfo: Record<string, string | null>;
}

export async function logIn(given: Credentials) {
  const { data } = succeeded(
    await send<Granted>("POST", "/session/v1/login-request", {
      inFlightCtx: given.ticket,
      data: {
        CLIENT_APP_ID: "FirnConsole",
        ACCOUNT_NAME: given.account,
        LOGIN_NAME: given.user,
        PASSWORD: given.password,
        // Authenticator apps show it in two groups.
        PASSCODE: given.passcode?.replace(/\s/g, ""),
        CHOSEN_NEW_PASSWORD: given.newPassword,
      },
    }),
  );
  const info = data.sessionInfo;
  ending = undefined;
  store({
    user: given.user,
    token: data.token,
    masterToken: data.masterToken,
    role: info.roleName,
    warehouse: info.warehouseName,
    database: info.databaseName,
    schema: info.schemaName,
  });
}

export async function logOut() {
  try {
    await call("POST", "/session?delete=true", {});
  } finally {
    store(null);
  }
}
