"""The unmodified Python connector against a running server. DriverSuitesTest starts one and runs this."""

import datetime as dt
import gzip
import json
import math
import os
import tempfile
import time
import unittest
import uuid
from decimal import Decimal
from pathlib import Path

if os.environ.get("SNOWFLAKE_DISABLE_PLATFORM_DETECTION") != "true":
    raise SystemExit("Source scripts/driver-switches.sh first, or the connector probes cloud addresses.")

import snowflake.connector
from snowflake.connector.errors import DatabaseError, IntegrityError, ProgrammingError

ENDLESS = "SELECT MAX(MD5(SEQ8())) FROM TABLE(GENERATOR(ROWCOUNT => 1e15))"


def connect(**options):
    defaults = {
        "host": "127.0.0.1",
        "port": int(os.environ["FIRN_TEST_PORT"]),
        "protocol": "http",
        "account": "firn",
        "user": "admin",
        "password": os.environ["FIRN_ADMIN_PASSWORD"],
        "disable_ocsp_checks": True,
        "platform_detection_timeout_seconds": 0.0,
        "login_timeout": 20,
        "network_timeout": 300,
    }
    return snowflake.connector.connect(**(defaults | options))


class ConnectorTest(unittest.TestCase):
    def setUp(self):
        self.connection = self.enterContext(connect(paramstyle="qmark"))
        self.cursor = self.connection.cursor()
        self.database = f"PYTHON_{uuid.uuid4().hex.upper()}"
        self.cursor.execute(f"CREATE DATABASE {self.database}")

    def rows(self, sql, parameters=None):
        return self.cursor.execute(sql, parameters).fetchall()

    def test_session(self):
        self.assertEqual((self.connection.database, self.connection.schema), (self.database, "PUBLIC"))
        self.assertTrue(self.connection.is_valid())
        old_token = self.connection.rest.token
        self.connection.rest._renew_session()
        self.assertNotEqual(self.connection.rest.token, old_token)
        self.assertEqual(self.rows("SELECT CURRENT_USER(), CURRENT_WAREHOUSE()"), [("ADMIN", "COMPUTE_WH")])
        with self.assertRaisesRegex(DatabaseError, "Incorrect username or password"):
            connect(password="wrong")

    def test_every_type_round_trips_in_both_result_formats(self):
        offset = dt.timezone(dt.timedelta(hours=5, minutes=30))
        columns = {
            "n NUMBER": 10**30,
            "d NUMBER(6,2)": Decimal("-12.50"),
            "f FLOAT": 1.5e300,
            "s VARCHAR": "naïve ' \\ \" \n \U0001f600",
            "b BINARY": b"\x00\xff",
            "ok BOOLEAN": True,
            "day DATE": dt.date(1969, 12, 31),
            "t TIME": dt.time(12, 34, 56, 123000),
            "ntz TIMESTAMP_NTZ": dt.datetime(1969, 12, 31, 23, 59, 58, 750000),
            "ltz TIMESTAMP_LTZ": ("TIMESTAMP_LTZ", dt.datetime(2024, 7, 1, 12, tzinfo=dt.UTC)),
            "tz TIMESTAMP_TZ": ("TIMESTAMP_TZ", dt.datetime(2024, 7, 1, 12, tzinfo=offset)),
        }
        self.rows(f"CREATE TABLE t ({', '.join(columns)})")
        insert = f"INSERT INTO t VALUES ({', '.join('?' * len(columns))})"
        self.rows(insert, list(columns.values()))
        self.rows(insert, [None] * len(columns))
        expected = tuple(value[1] if isinstance(value, tuple) else value for value in columns.values())
        for result_format in ("ARROW", "JSON"):
            with self.subTest(result_format):
                self.rows(f"ALTER SESSION SET PYTHON_CONNECTOR_QUERY_RESULT_FORMAT = '{result_format}'")
                full, empty = self.rows("SELECT * FROM t ORDER BY n")
                self.assertEqual(full, expected)
                self.assertEqual(full[-1].utcoffset(), offset.utcoffset(None))
                self.assertEqual(empty, (None,) * len(columns))
                [(count, infinite, nan)] = self.rows("SELECT COUNT(*), '-inf'::FLOAT, 'NaN'::FLOAT FROM t")
                self.assertEqual((type(count), infinite, math.isnan(nan)), (int, -math.inf, True))

    def test_a_request_chooses_its_own_result_format(self):
        # The connector asks so where its Arrow extension is missing.
        as_json = {"PYTHON_CONNECTOR_QUERY_RESULT_FORMAT": "JSON"}
        self.assertEqual(self.cursor.execute("SELECT 1", _statement_params=as_json).fetchall(), [(1,)])
        self.assertEqual(self.cursor._query_result_format, "json")
        self.assertEqual(self.rows("SELECT 1"), [(1,)])
        self.assertEqual(self.cursor._query_result_format, "arrow")
        started = self.connection.cmd_query("SELECT 2", 100, uuid.uuid4(), statement_params=as_json, _no_results=True)
        polled = self.connection.rest.request(started["data"]["getResultUrl"], method="get")
        self.assertEqual(polled["data"]["rowset"], [["2"]])

    def test_array_binds_and_client_side_binds(self):
        self.rows("CREATE TABLE t (n INT, s VARCHAR, day DATE)")
        days = [dt.date(2020, 1, 1) + dt.timedelta(n % 100) for n in range(30_000)]
        self.cursor.executemany("INSERT INTO t VALUES (?, ?, ?)", [(n, f"'{n}", day) for n, day in enumerate(days)])
        self.assertEqual(self.cursor.rowcount, 30_000)
        with connect(database=self.database, schema="PUBLIC") as other:
            other.cursor().executemany("INSERT INTO t (n, s) VALUES (%s, %s)", [(-1, "a\\'b"), (-2, None)])
        self.assertEqual(
            self.rows("SELECT s, day FROM t WHERE n IN (?, ?) ORDER BY n", (-1, 29_999)),
            [("a\\'b", None), ("'29999", days[-1])],
        )

    def test_describe_runs_nothing(self):
        self.rows("CREATE TABLE t (n NUMBER(5,2) NOT NULL)")
        [column] = self.cursor.describe("SELECT n FROM t WHERE 1 / 0 = 1")
        self.assertEqual((column.name, column.precision, column.scale, column.is_nullable), ("N", 5, 2, False))
        self.cursor.describe("INSERT INTO t VALUES (1)")
        self.assertEqual(self.rows("SELECT COUNT(*) FROM t"), [(0,)])

    def test_errors_leave_the_session_usable(self):
        self.rows("CREATE TABLE t (n INT NOT NULL)")
        with self.assertRaises(ProgrammingError) as caught:
            self.rows("SELECT\n  nope FROM t")
        self.assertEqual((caught.exception.errno, caught.exception.sqlstate), (904, "42000"))
        self.assertIn("line 2 at position 2", caught.exception.msg)
        with self.assertRaises(IntegrityError):
            self.rows("INSERT INTO t VALUES (1), (NULL)")
        self.assertEqual(self.rows("SELECT COUNT(*) FROM t"), [(0,)])

    def test_several_statements(self):
        script = "CREATE TABLE t (s VARCHAR); INSERT INTO t VALUES (';'); SELECT s FROM t"
        with self.assertRaisesRegex(ProgrammingError, "statement count 3"):
            self.cursor.execute(script)
        self.cursor.execute(script, num_statements=3)
        results = [self.cursor.fetchall()]
        while self.cursor.nextset():
            results.append(self.cursor.fetchall())
        self.assertEqual(results, [[("Table T successfully created.",)], [(1,)], [(";",)]])

    def test_asynchronous_query_is_fetched_by_another_session(self):
        self.cursor.execute_async("SELECT SEQ8() AS n FROM TABLE(GENERATOR(ROWCOUNT => 300000)) ORDER BY n DESC")
        with connect() as other:
            cursor = other.cursor()
            cursor.get_results_from_sfqid(self.cursor.sfqid)
            self.assertEqual([n for (n,) in cursor.fetchall()], list(reversed(range(300_000))))

    def test_abort_and_timeout(self):
        self.cursor.execute_async(ENDLESS)
        query_id = self.cursor.sfqid
        self.assertTrue(self.connection.is_still_running(self.connection.get_query_status(query_id)))
        self.assertTrue(self.cursor.abort_query(query_id))
        while self.connection.is_still_running(self.connection.get_query_status(query_id)):
            time.sleep(0.05)
        with self.assertRaisesRegex(ProgrammingError, "canceled"):
            self.connection.get_query_status_throw_if_error(query_id)
        with self.assertRaises(ProgrammingError) as caught:
            self.cursor.execute(ENDLESS, timeout=1)
        self.assertEqual(caught.exception.errno, 604)

    def test_two_million_rows_reach_pandas(self):
        self.rows(
            "CREATE TABLE t AS SELECT n, MD5(n) AS digest, n / 4 AS quarter, DATEADD(day, n % 1000, '2000-01-01'::DATE)"
            " AS day FROM (SELECT SEQ8() AS n FROM TABLE(GENERATOR(ROWCOUNT => 2000000)))"
        )
        frame = self.cursor.execute("SELECT * FROM t ORDER BY n").fetch_pandas_all()
        self.assertEqual(frame.shape, (2_000_000, 4))
        self.assertEqual(str(frame["N"].dtype), "int64")
        self.assertTrue((frame["N"] == range(2_000_000)).all())
        self.assertEqual(frame["DIGEST"][1], "c4ca4238a0b923820dcc509a6f75849b")
        self.assertEqual(len(self.cursor.execute("SELECT * FROM t WHERE n < 0").fetch_pandas_all()), 0)

    def test_variants_load_from_csv_and_come_back_in_chunks(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        documents = [{"n": n, "tags": ["é", None]} for n in range(50_000)]
        (folder / "v.csv").write_text("\n".join(json.dumps(document, ensure_ascii=False) for document in documents))
        self.rows("CREATE TABLE t (v VARIANT)")
        self.rows("CREATE STAGE files FILE_FORMAT = (FIELD_DELIMITER = '|')")
        self.rows(f"PUT file://{folder}/v.csv @files")
        self.rows("COPY INTO t FROM @files")
        self.assertEqual([json.loads(v) for (v,) in self.rows("SELECT v FROM t ORDER BY v:n")], documents)

    def test_put_copy_and_get(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "a.csv").write_text("n,s\n1,one\n2,\n")
        (folder / "b.csv").write_text('n,s\r\n3,"th,ree"')
        self.rows("CREATE TABLE t (n INT, s VARCHAR)")
        self.rows("CREATE STAGE files FILE_FORMAT = (SKIP_HEADER = 1 FIELD_OPTIONALLY_ENCLOSED_BY = '\"')")
        self.rows(f"PUT file://{folder}/*.csv @files/in")
        self.assertEqual([row[:4] for row in self.rows("COPY INTO t FROM @files")][1][1:], ("LOADED", 1, 1))
        self.assertEqual(self.rows("COPY INTO t FROM @files"), [("Copy executed with 0 files processed.",)])
        self.assertEqual(self.rows("SELECT * FROM t ORDER BY n"), [(1, "one"), (2, None), (3, "th,ree")])
        (folder / "out").mkdir()
        self.rows(f"GET @files/in/a.csv.gz file://{folder}/out")
        self.assertEqual(gzip.decompress((folder / "out/a.csv.gz").read_bytes()), b"n,s\n1,one\n2,\n")
