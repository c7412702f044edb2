// One visit to a new installation, in order. ConsoleTest starts the server.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, afterEach, test } from "node:test";
import { launch, openTab, origin } from "./browser.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const HOUR_MILLIS = 3_600_000;
const problems = [];
const browser = await launch();
const admin = await openTab(browser, problems);
const { page, button, row } = admin;
let sharedUrl;

after(() => browser.close());
afterEach(() => assert.deepEqual(problems.splice(0), []));

test("login refuses a wrong password, and sets no cookie", async () => {
  await admin.logIn("admin", "wrong");
  await admin.alert("390100");
  await admin.picture("login");
  await admin.logIn();
  await page.getByText("Welcome to Firn").waitFor();
  await admin.picture("welcome");
  assert.deepEqual(await page.context().cookies(), []);
  assert.match(
    (await page.request.get(origin)).headers()["content-security-policy"],
    /default-src 'none'; script-src 'self';/,
  );
});

test("the sample data reaches a chart", async () => {
  await button("Load sample data").click();
  await button("Run").click();
  await admin.cell("2024-01-01");
  await admin.picture("worksheet");
  await admin.choose("Chart");
  await page.getByRole("img", { name: "Chart of REVENUE" }).waitFor();
  await admin.until(
    `document.querySelector("canvas").getContext("2d").getImageData(0, 0, 800, 300).data.some((byte, at, all) => byte === 0x2f && all[at + 1] === 0x86)`,
  );
  await admin.picture("chart");
});

test("the profile shows operators and pruning, and the history lists the statement", async () => {
  await admin.link("Profile");
  await page.locator(".operator", { hasText: "ORDERS" }).getByText("100,000 rows").waitFor();
  assert.match(await page.locator("dl").innerText(), /Partitions pruned\s+0 of \d/);
  await admin.picture("profile");
  await admin.link("Query history");
  await page.getByRole("link", { name: /DATE_TRUNC\(month/ }).waitFor();
  assert.equal(await page.getByRole("link", { name: /SHOW TERSE/ }).count(), 0);
  await admin.picture("history");
});

test("a file becomes a table, with a corrected type", async () => {
  await admin.link("Load data");
  const buffer = Buffer.from(
    `Sales report\nCity;Amount;Day;Code\nBern;1,50;31.01.2025;7\n${MARKUP};2,25;01.02.2025;8\n`,
  );
  await admin.upload("sales.csv", buffer);
  assert.equal(await page.getByLabel("Type of AMOUNT").inputValue(), "NUMBER(38,2)");
  await page.getByLabel("Type of CODE").selectOption("VARCHAR");
  await page.getByLabel("Into database").fill("shop");
  await page.getByLabel("Into table").fill('my "sales"');
  await admin.picture("load");
  await button("Create table").click();
  await admin.cell("Bern");
  assert.deepEqual(await admin.cells(), ["Bern", "1.50", "2025-01-31", "7", MARKUP, "2.25", "2025-02-01", "8"]);
  await admin.picture("preview");
  await admin.choose("Columns");
  await row("AMOUNT").getByText("NUMBER(38,2)").waitFor();
  await admin.picture("columns");
  await admin.choose("DDL");
  await page.getByText(/CODE VARCHAR/).waitFor();
  await admin.picture("ddl");
});

test("an earlier version is restored, and a dropped table comes back", async () => {
  await button("Query").click();
  await admin.run(`DELETE FROM shop.public."my ""sales""" WHERE city = 'Bern'`);
  await admin.cell("1");
  for (const name of ["Databases", "SHOP", "PUBLIC", 'my "sales"']) await admin.link(name);
  await admin.choose("Versions");
  const deletion = page.locator("tr", { hasText: "DELETE" });
  // Without an offset, a time is read in the browser's zone.
  const shown = await deletion.locator("td").first().textContent();
  assert.match(shown, /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/);
  const age = await page.evaluate((time) => Date.now() - new Date(time.replace(" ", "T")), shown);
  assert.equal(Math.abs(Math.round(age / HOUR_MILLIS)), 0);
  await button("Before", deletion).click();
  await admin.cell("Bern");
  await admin.picture("versions");
  await admin.command("Restore this version");
  await admin.link("PUBLIC");
  await admin.command("Clone", row('my "sales"'), { Name: "twin" });
  await admin.command("Drop", row("TWIN"));
  await button("Undrop").waitFor();
  await admin.picture("catalog");
  await admin.command("Undrop");
  await admin.link("TWIN");
  await admin.cell("Bern");
});

test("names complete, and an error is underlined at its position", async () => {
  await admin.newWorksheet();
  await admin.run("USE SCHEMA shop.public;\nSELECT ';',\n  nope FROM twin");
  await admin.alert("line 3 at position 2 invalid identifier 'NOPE'");
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "nope");
  await page.keyboard.insertText(" WHERE amo");
  const offered = page.getByRole("option", { name: "AMOUNT" });
  for (let tries = 0; tries < 100 && !(await offered.count()); tries++) {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Control+Space");
    await page.waitForTimeout(250);
  }
  assert.equal(await offered.count(), 1);
  await admin.picture("error");
});

test("values keep their digits, and a CSV holds no formula", async () => {
  await admin.run(`SELECT '=1+1' AS "@a", -5 AS b, NULL AS c, '1969-12-31 23:59:58.25'::TIMESTAMP_NTZ AS d,
    '2025-03-01 09:00:00 -0330'::TIMESTAMP_TZ AS e, TRUE AS f, '01:02:03'::TIME AS g, {'n': [12345678901234567890123]} AS h`);
  await admin.cell("=1+1");
  const [download] = await Promise.all([page.waitForEvent("download"), button("Download CSV").click()]);
  const [header, line] = (await readFile(await download.path(), "utf8")).split("\r\n");
  assert.match(header, /^\uFEFF"'@a","B",/);
  assert.ok(
    line.startsWith(`"'=1+1",-5,,"1969-12-31 23:59:58.25","2025-03-01 09:00:00 -0330","true","01:02:03",`),
    line,
  );
  await page.getByRole("grid").focus();
  for (const key of [...Array(7).fill("ArrowRight"), "Enter"]) await page.keyboard.press(key);
  await page.getByRole("dialog").getByText("12345678901234567890123").waitFor();
  await admin.picture("json");
  await button("Close").press("Enter");
  await admin.until(`document.activeElement.role === "grid"`);
});

test("the keyboard reaches the last of a million rows", async () => {
  await admin.run("SELECT 'row ' || n FROM (SELECT SEQ8() AS n FROM TABLE(GENERATOR(ROWCOUNT => 1000000))) ORDER BY n");
  await admin.cell("row 0");
  await page.getByRole("grid").press("End");
  await admin.cell("row 999999");
  assert.ok((await page.getByRole("row").count()) < 50);
  await admin.picture("million");
  for (let step = 0; step < 30; step++) await page.keyboard.press("ArrowUp");
  await page.getByRole("gridcell", { name: "row 999969", selected: true }).waitFor();
});

test("a dropped JSON file becomes a table", async () => {
  await admin.link("Load data");
  const dataTransfer = await page.evaluateHandle(`{
    const transfer = new DataTransfer();
    transfer.items.add(new File(['[{"id": 1, "tags": ["x"]}]'], "visits.json"));
    transfer;
  }`);
  await page.getByLabel("File", { exact: true }).dispatchEvent("drop", { dataTransfer });
  await button("Create table").click();
  await admin.cell('[ "x" ]');
});

test("a file goes into a table that exists, unless a value would be rounded", async () => {
  await admin.sql(`CREATE TABLE shop.public."prices" (item VARCHAR, price NUMBER(5, 1)) AS SELECT 'old', 1`);
  await page.goto(`${origin}/#/data/SHOP/PUBLIC/prices`);
  await admin.link("Load a file");
  await admin.upload("more.csv", Buffer.from("price,item\n2.26,new\n"));
  await admin.alert("--round");
  await page.getByLabel("--round").check();
  await page.getByText("The table exists").waitFor();
  await admin.picture("append");
  await button("Add rows").click();
  await admin.cell("new");
  assert.deepEqual((await admin.cells()).sort(), ["1.0", "2.3", "new", "old"]);
});

test("a Parquet file keeps its columns and types", async () => {
  await admin.sql(`COPY INTO @~/peaks.parquet FROM (SELECT 'Eiger' AS peak, 3967.5::NUMBER(6, 2) AS height)
    FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE SINGLE = TRUE`);
  const [url] = (await admin.sql("GET @~/peaks.parquet file:///unused")).presignedUrls;
  await admin.link("Load data");
  await admin.upload("peaks.parquet", await (await page.request.get(url)).body());
  await page.getByText("The file declares its own columns").waitFor();
  await button("Create table").click();
  await admin.cell("Eiger");
  assert.deepEqual(await admin.cells(), ["Eiger", "3967.50"]);
});

test("an Avro file is added to that table", async () => {
  // By Avro's specification: a length is written doubled, in groups of seven bits.
  const schema = JSON.stringify({ type: "record", name: "r", fields: [{ name: "peak", type: "string" }] });
  const length = String.fromCharCode(((schema.length * 2) % 128) + 128, schema.length >> 6);
  const marker = "0123456789abcdef";
  const content = `Obj\x01\x02\x16avro.schema${length}${schema}\0${marker}\x02\x0c\x0aSpeer${marker}`;
  await admin.link("Load a file");
  await admin.upload("more.avro", Buffer.from(content, "latin1"));
  await button("Add rows").click();
  await admin.cell("Speer");
  assert.deepEqual((await admin.cells()).sort(), ["3967.50", "Eiger", "NULL", "Speer"]);
});

test("a statement that waits for a lock says so", async () => {
  const other = await openTab(browser, problems);
  await other.logIn();
  await other.button("Log out").waitFor();
  await other.sql("BEGIN");
  await other.sql("UPDATE shop.public.twin SET code = 'a'");
  await admin.newWorksheet();
  await admin.run("UPDATE shop.public.twin SET code = 'b'");
  await page.getByRole("timer").getByText("Waiting for a lock").waitFor();
  await admin.picture("progress");
  await other.button("Log out").click();
  await admin.cell("2");
  await other.page.close();
});

test("progress names a table's partitions, and not those behind another role's secure view", async () => {
  for (const sql of [
    "CREATE ROLE keeper",
    "GRANT USAGE ON DATABASE shop TO ROLE keeper",
    "GRANT USAGE ON SCHEMA shop.public TO ROLE keeper",
    "GRANT SELECT ON TABLE shop.public.twin TO ROLE keeper",
    "CREATE SECURE VIEW shop.public.hidden AS SELECT city FROM shop.public.twin",
    "GRANT OWNERSHIP ON VIEW shop.public.hidden TO ROLE keeper",
    "GRANT SELECT ON VIEW shop.public.hidden TO ROLE accountadmin",
  ])
    await admin.sql(sql);
  for (const [source, shown] of [
    ["twin", /^Running on up to 1 partition:/],
    ["hidden", /^Running: ([3-9]|\d\d+)\./],
  ]) {
    await admin.run(
      `SELECT MAX(HASH(city, SEQ8())) FROM shop.public.${source}, TABLE(GENERATOR(ROWCOUNT => 1000000000000))`,
    );
    await page.getByRole("timer").filter({ hasText: shown }).waitFor();
    await button("Cancel").click();
    await button("Run").waitFor();
  }
});

test("a statement is cancelled", async () => {
  await admin.newWorksheet();
  await admin.run("SELECT SYSTEM$WAIT(600)");
  await page
    .getByRole("timer")
    .getByText(/Running: 0\.[3-9]|Running: [1-9]/)
    .waitFor();
  await button("Cancel").click();
  await admin.alert("000604");
});

test("a worksheet is saved and shared", async () => {
  await page.getByLabel("Title").fill(MARKUP);
  await page.getByLabel("Shared").check();
  await page.getByRole("link", { name: `${MARKUP} shared` }).waitFor();
  sharedUrl = page.url();
  await page.reload();
  await page.getByText("SYSTEM$WAIT").waitFor();
  await button("Duplicate").click();
  const copy = page.getByRole("link", { name: `Copy of ${MARKUP}` });
  await copy.waitFor();
  page.once("dialog", (question) => question.accept());
  await button("Delete").click();
  await copy.waitFor({ state: "detached" });
});

test("the pickers change the session", async () => {
  await admin.newWorksheet();
  await page.getByLabel("Role").selectOption("SYSADMIN");
  await admin.until(`sessionStorage["firn.session"].includes("SYSADMIN")`);
  await admin.run("SELECT CURRENT_ROLE()");
  await admin.cell("SYSADMIN");
  await page.getByLabel("Role").selectOption("ACCOUNTADMIN");
  await admin.until(`sessionStorage["firn.session"].includes("ACCOUNTADMIN")`);
});

test("a warehouse is resized, and its use is drawn", async () => {
  await admin.link("Warehouses");
  await button("Resize").click();
  await page.getByRole("dialog").getByLabel("Size").selectOption("Medium");
  await admin.confirm();
  await page.getByRole("cell", { name: "Medium" }).waitFor();
  await page.getByRole("img", { name: "Chart of Credits" }).waitFor();
  await page.getByRole("img", { name: /Chart of Running/ }).waitFor();
  await admin.picture("warehouses");
});

test("a new user reads what is shared, and is denied what is not granted", async () => {
  await admin.link("Users and roles");
  await admin.command("New user", page, { Name: "ada", Password: "Ada's-Passw0rd\\" });
  await row("ADA").waitFor();
  await admin.picture("users");
  await admin.choose("Roles");
  await row("SYSADMIN").waitFor();
  await admin.picture("roles");
  await admin.link("PUBLIC");
  await admin.command("Grant a privilege", page, { Name: "shop" });
  await row("SHOP").waitFor();
  await admin.picture("grants");

  const ada = await openTab(browser, problems);
  await ada.logIn("ada", "Ada's-Passw0rd\\");
  await ada.button("Log out").waitFor();
  await ada.page.goto(sharedUrl);
  await ada.page.getByText("Shared by ADMIN, read-only").waitFor();
  await ada.link("Query history");
  await ada.page.getByText("No statement of the last seven days matches.").waitFor();
  await ada.link("Databases");
  await ada.button("Drop", ada.row("SHOP")).click();
  await ada.button("Confirm").click();
  await ada.alert("Insufficient privileges");
  await ada.picture("denied");

  await admin.command("Revoke", row("SHOP"));
  await row("SHOP").waitFor({ state: "detached" });
  await button("Log out").click();
  await button("Log in").waitFor();
});
