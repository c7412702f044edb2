// Chromium, and the steps that the tests share. FIRN_TEST_SCREENSHOTS names a folder for pictures of each page.
import { chromium } from "playwright-core";

const { FIRN_TEST_PORT, FIRN_TEST_CHROMIUM, FIRN_TEST_SCREENSHOTS, FIRN_ADMIN_PASSWORD } = process.env;
const PATIENCE_MILLIS = 60_000;
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export const origin = `http://127.0.0.1:${FIRN_TEST_PORT}`;
export const launch = () => chromium.launch({ executablePath: FIRN_TEST_CHROMIUM, args: FLAGS });

/** Whatever the page logs as an error, and any request that leaves the server, goes into `problems`. */
export async function openTab(browser, problems) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, timezoneId: "Asia/Kolkata" });
  page.setDefaultTimeout(PATIENCE_MILLIS);
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("request", (request) => request.url().includes(origin) || problems.push(request.url()));
  await page.goto(origin);

  const button = (name, within = page) => within.getByRole("button", { name, exact: true });
  const tab = {
    page,
    button,
    row: (text) => page.locator("tr", { has: page.getByText(text, { exact: true }) }),
    link: (name) => page.getByRole("link", { name, exact: true }).first().click(),
    choose: (name) => page.getByRole("tab", { name }).click(),
    cell: (name) => page.getByRole("gridcell", { name, exact: true }).first().waitFor(),
    cells: () => page.getByRole("gridcell").allTextContents(),
    alert: (hasText) => page.getByRole("alert").filter({ hasText }).waitFor(),
    /** Playwright's own waiting evaluates text in the page, which the content security policy forbids. */
    async until(expression) {
      for (
        const deadline = Date.now() + PATIENCE_MILLIS;
        !(await page.evaluate(expression));
        await page.waitForTimeout(50)
      ) {
        if (Date.now() > deadline) throw new Error(`Never true: ${expression}`);
      }
    },
    async logIn(user = "admin", password = FIRN_ADMIN_PASSWORD) {
      await page.getByLabel("User").fill(user);
      await page.getByLabel("Password", { exact: true }).fill(password);
      await page.keyboard.press("Enter");
    },
    async newWorksheet() {
      await tab.link("Worksheets");
      await button("Open a blank worksheet").click();
      await page.getByLabel("Title").waitFor();
    },
    async run(sql) {
      await page.getByRole("textbox", { name: "SQL" }).press("ControlOrMeta+a");
      await page.keyboard.insertText(sql);
      await page.keyboard.press("ControlOrMeta+Shift+Enter");
    },
    upload: (name, buffer) =>
      page.getByLabel("File", { exact: true }).setInputFiles({ name, mimeType: "application/octet-stream", buffer }),
    /** Runs a statement in the tab's session, past the page. */
    async sql(sqlText) {
      const { token } = JSON.parse(await page.evaluate(`sessionStorage["firn.session"]`));
      const headers = { Authorization: `Snowflake Token="${token}"` };
      let reply = await (
        await page.request.post(`${origin}/queries/v1/query-request`, { headers, data: { sqlText } })
      ).json();
      while (reply.data?.getResultUrl)
        reply = await (await page.request.get(origin + reply.data.getResultUrl, { headers })).json();
      if (!reply.success) throw new Error(reply.message);
      return reply.data;
    },
    async command(label, within = page, fields = {}) {
      await button(label, within).click();
      for (const [name, value] of Object.entries(fields)) await page.getByRole("dialog").getByLabel(name).fill(value);
      await tab.confirm();
    },
    async confirm() {
      await button("Confirm").click();
      await page.getByRole("dialog").waitFor({ state: "detached" });
    },
    async picture(name) {
      if (!FIRN_TEST_SCREENSHOTS) return;
      await page.locator("[aria-busy]").last().waitFor({ state: "detached" });
      for (const theme of ["dark", "light"]) {
        await page.evaluate(
          `document.documentElement.dataset.theme = "${theme}"; dispatchEvent(new Event("themechange"))`,
        );
        await page.waitForTimeout(200);
        await page.screenshot({ path: `${FIRN_TEST_SCREENSHOTS}/${name}-${theme}.png` });
      }
    },
  };
  return tab;
}
