// Logging in by more than a password, and sessions that expire or lose a reply. ConsoleTest starts the server.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, afterEach, test } from "node:test";
import { launch, openTab } from "./browser.js";
import { passcode } from "../../acceptance/drivers/passcode.js";

const PASSWORD = "A-l0ng-enough-Password";
const problems = [];
const browser = await launch();
const admin = await openTab(browser, problems);
await admin.logIn();
await admin.button("Log out").waitFor();

after(() => browser.close());
afterEach(() => assert.deepEqual(problems.splice(0), []));

async function newUser(name, seen = problems) {
  await admin.sql(`CREATE USER ${name} PASSWORD = '${PASSWORD}'`);
  const tab = await openTab(browser, seen);
  await tab.logIn(name, PASSWORD);
  await tab.button("Log out").waitFor();
  return tab;
}

const passcodeAhead = (secret, steps) => passcode(secret, Math.floor(Date.now() / 30_000) + steps);

/** No statement makes time pass, so the catalog is told that it has. */
function expire(user, table, condition = "TRUE") {
  const { FIRN_TEST_PYTHON, FIRN_TEST_CATALOG } = process.env;
  const users = `SELECT user_id FROM users WHERE user_name = '${user}'`;
  const own =
    table === "session_tokens"
      ? `session_id IN (SELECT session_id FROM sessions WHERE user_id IN (${users}))`
      : `user_id IN (${users})`;
  execFileSync(FIRN_TEST_PYTHON, [
    "-c",
    "import sqlite3, sys; assert sqlite3.connect(sys.argv[1], 60, isolation_level=None).execute(sys.argv[2]).rowcount",
    FIRN_TEST_CATALOG,
    `UPDATE ${table} SET expires_at = ${(Date.now() - 1000) * 1000} WHERE ${own} AND ${condition}`,
  ]);
}

test("a login asks for a passcode, and then for a new password", async () => {
  const tab = await newUser("grace");
  const { page } = tab;
  const secret = (await tab.sql("ALTER USER ENROLL MFA")).rowset[0][1];
  await tab.button("Log out").click();
  await admin.sql("ALTER USER grace SET MUST_CHANGE_PASSWORD = TRUE");
  async function enter(fields) {
    for (const [label, text] of Object.entries(fields)) await page.getByLabel(label).fill(text);
    await page.keyboard.press("Enter");
  }

  await tab.logIn("grace", PASSWORD);
  await enter({ Passcode: passcodeAhead(secret, -9) });
  await tab.alert("394507");
  await tab.picture("passcode");
  await enter({ Passcode: passcodeAhead(secret, 0).replace(/^.../, "$& ") });
  await enter({ "New password": `${PASSWORD}2`, "Repeat it": `${PASSWORD}3` });
  await tab.alert("differ");
  await tab.picture("new-password");

  expire("GRACE", "password_changes");
  await enter({ "Repeat it": `${PASSWORD}2` });
  await enter({ Passcode: passcodeAhead(secret, 1) });
  await enter({ "New password": `${PASSWORD}2`, "Repeat it": `${PASSWORD}2` });
  await tab.button("Log out").click();
  await tab.logIn("grace", `${PASSWORD}2`);
  await tab.alert("394508");
});

test("an expired token is renewed unseen, and an expired session says why it ended", async () => {
  const tab = await newUser("linus");
  const token = () => tab.page.evaluate(`JSON.parse(sessionStorage["firn.session"]).token`);
  await tab.newWorksheet();
  const first = await token();
  expire("LINUS", "session_tokens", "kind = 'SESSION'");
  await tab.run("SELECT CURRENT_USER()");
  await tab.cell("LINUS");
  assert.notEqual(await token(), first);

  expire("LINUS", "session_tokens");
  await tab.page.reload();
  await tab.alert("390114");
  await tab.button("Log in").waitFor();
});

test("a save whose reply is lost blocks no later one, while another tab's does", async () => {
  const seen = [];
  const { page, newWorksheet, alert } = await newUser("edsger", seen);
  await newWorksheet();
  const title = page.getByLabel("Title");
  const loseReply = (change = (body) => body) =>
    page.route(
      "**/worksheets/*",
      async (route) => {
        await route.fetch({ postData: change(route.request().postData()) });
        await route.abort();
      },
      { times: 1 },
    );

  await loseReply();
  await title.fill("first");
  await alert("cannot be reached");
  await title.fill("second");
  await page.getByRole("link", { name: "second" }).waitFor();

  await loseReply((body) => body.replace("third", "another tab's"));
  await title.fill("third");
  await alert("changed elsewhere");
  assert.deepEqual(
    seen.filter((problem) => !problem.includes("ERR_FAILED")),
    [],
  );
});
