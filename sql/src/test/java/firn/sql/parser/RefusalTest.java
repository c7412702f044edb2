package firn.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;

import firn.sql.ErrorCode;
import firn.sql.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            selec 1 | 0 | selec
            select 1 + | 10 | <EOF>
            select a from t where | 21 | <EOF>
            select a b c | 11 | c
            select (1, 2 | 12 | <EOF>
            select from t | 7 | from
            select 1 as order | 12 | order
            select * from left | 14 | left
            select * from t on a | 16 | on
            select (1 union select 2) | 10 | union
            select abs(a from b) | 13 | from
            select a ^ b | 9 | ^
            select 1::int(3) | 14 | 3
            create tabel t (a int) | 7 | tabel
            create or replace table t (a int,) | 33 | )
            create secure table t (a int) | 7 | secure
            show tabels | 5 | tabels
            put /tmp/a @s | 4 | /
            """)
    void reportsSyntaxErrorsWithTheirPlace(String sql, int column, String token) {
        SqlException failure = Trees.failure(sql);
        assertThat(failure.errorCode()).isEqualTo(ErrorCode.SYNTAX_ERROR);
        assertThat(failure)
                .hasMessage(
                        "SQL compilation error:\nsyntax error line 1 at position %d unexpected '%s'.", column, token);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select 'open | parse error line 1 at position 7
            select 1 /* open | parse error line 1 at position 9
            select 1::number(39) | Invalid number precision: 39
            select 1::number(38, 38) | Invalid number scale: 38
            select 1::varchar(0) | Invalid character length: 0
            select 1::time(10) | Invalid time precision: 10
            select 1::hugeint | Unsupported data type 'HUGEINT'
            select 1e999999999 | out of representable range
            select 100000000000000000000000000000000000000 | out of representable range
            select x'abc' | Invalid binary literal
            select '\\xZ' | Invalid escape sequence
            select '\\ud83d' | Invalid Unicode string literal
            select d + interval '1 fortnight' | Invalid interval
            create or replace table if not exists t (a int) | incompatible
            create table t (a) | needs a data type
            select a not like all ('b', 'c') | NOT must stand before the subject
            select a not ilike any ('b', 'c') | NOT must stand before the subject
            create table t (a int default 1 default 2) | position 32 unexpected 'default'
            create table t (a int not null null) | position 31 unexpected 'null'
            create table t (a text collate 'en' collate 'de') | position 36 unexpected 'collate'
            create function f() returns int comment = 'a' comment = 'b' as '1' | position 46 unexpected 'comment'
            """)
    void explainsBadText(String sql, String message) {
        assertThat(Trees.failure(sql)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '`', textBlock = """
            alter table t add row access policy p on (a) ==> ALTER TABLE ADD ROW ACCESS
            alter table t add search optimization on equality(a) ==> ALTER TABLE ADD SEARCH OPTIMIZATION
            alter table t add search optimization ==> ALTER TABLE ADD SEARCH OPTIMIZATION
            alter table t drop search optimization ==> ALTER TABLE DROP SEARCH OPTIMIZATION
            describe search optimization on t ==> DESCRIBE SEARCH OPTIMIZATION
            alter table t set contact steward = c ==> ALTER TABLE SET CONTACT
            alter schema s unset contact steward ==> ALTER SCHEMA UNSET CONTACT
            create application role r ==> CREATE APPLICATION ROLE
            alter table t set tag a = 'b' ==> ALTER TABLE SET TAG
            alter table t alter constraint k rely ==> ALTER TABLE ALTER CONSTRAINT
            alter table t modify column a set masking policy p ==> SET MASKING POLICY
            alter table t suspend recluster now ==> ALTER TABLE SUSPEND
            alter view v alter column a drop default ==> ALTER VIEW ALTER COLUMN
            alter warehouse w enable ==> ALTER WAREHOUSE ENABLE
            alter warehouse w set tag a = 'b' ==> ALTER WAREHOUSE SET TAG
            undrop view v ==> UNDROP VIEW
            create table t (a int with masking policy p) ==> MASKING POLICY
            create sequence s clone t ==> CLONE
            undrop file format f ==> UNDROP FILE
            create function f(a int) returns int language python handler = 'f' imports = ('@s/a') as $$ a $$ ==> LANGUAGE PYTHON
            create function f() returns int as $$ begin return 1; end $$ ==> Snowflake Scripting
            create procedure p() returns int language sql as $$ begin return 1; end $$ ==> CREATE PROCEDURE
            call p(1) ==> CALL of a procedure
            select * from t resample(using a increment by 1) ==> RESAMPLE
            select * from t as x resample(using x.a increment by interval '1 day' metadata_columns is_generated()) ==> RESAMPLE
            create database d as replica of o.a.d data_retention_time_in_days = 1 ==> AS REPLICA OF
            create database d from backup set s identifier 'a1' ==> FROM BACKUP SET
            create table t from snapshot set d.p.s identifier 'a1' ==> FROM SNAPSHOT SET
            create schema s with contact (steward = c) ==> CONTACT
            use application a ==> USE APPLICATION
            show tables in application package a ==> IN APPLICATION
            create table t (a int) with storage lifecycle policy p on (a) ==> STORAGE LIFECYCLE POLICY
            create view v with data metric function f on (a) as select 1 a ==> DATA METRIC FUNCTION
            create table t from archive of u as x where a > 1 ==> FROM ARCHIVE
            with p as procedure () returns int language sql as $$ 1 $$ call p() ==> anonymous procedure
            create stream s on table t ==> CREATE STREAM
            show alerts ==> SHOW ALERTS
            create table t (g geography) ==> GEOGRAPHY data type
            create or alter table t as select 1 ==> CREATE OR ALTER of an account or a copy
            create materialized view v as select 1 ==> CREATE MATERIALIZED VIEW
            create task t schedule = '1 minute' as select 1 ==> CREATE TASK
            drop database role r ==> DROP DATABASE ROLE
            show password policies in account ==> SHOW PASSWORD POLICIES
            grant select on all streams in schema s to role r ==> ALL STREAMS IN SCHEMA
            grant usage on integration i to role r ==> GRANT INTEGRATION
            grant database role d.r to role r ==> GRANT DATABASE ROLE
            grant usage on schema s to database role d.r ==> DATABASE ROLE
            comment on pipe r is 'x' ==> COMMENT PIPE
            begin return 1; end; ==> Snowflake Scripting
            select a::array(int) ==> structured ARRAY data type
            select decfloat '1' ==> DECFLOAT data type
            select 1 from t at (stream => 's') ==> time travel by STREAM
            select 1 from t match_recognize (order by a measures count(*) n pattern (x+) define x as true) ==> MATCH_RECOGNIZE
            select 1 except by name select 2 ==> EXCEPT BY NAME
            copy into t from (select $1 from @s where $2 = 1) ==> WHERE in the SELECT of a COPY
            """)
    void refusesByName(String sql, String feature) {
        SqlException failure = Trees.failure(sql);
        assertThat(failure).hasMessageEndingWith("Unsupported feature '%s'.", feature);
        assertThat(failure.errorCode()).isEqualTo(ErrorCode.UNSUPPORTED_FEATURE);
    }

    @Test
    void damagedStatementsFailOnlyWithPlacedErrors() {
        List<List<String>> seeds =
                """
                with c ( n ) as ( select 1 ) select top 1 * exclude a , f ( x => 1 ) over w from c , lateral ( select 1 ) limit 2
                select case when a in ( 1 , 2 ) then b :: number ( 3 ) end , interval '1' day from a join b on c group by cube ( a )
                ( ( select 1 ) union select extract ( y from d ) from values ( 1 ) ) order by 1 desc
                create or replace temp table d . t ( a int default 1 unique , primary key ( a ) ) comment = 'c' as select ?
                copy into t from @s/p file_format = ( type = csv null_if = ( '' ) )
                show terse tables like 'a' in schema s limit 1
                drop database role r
                """.lines().map(line -> List.of(line.split(" "))).toList();
        var random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            List<String> words = new ArrayList<>(seeds.get(random.nextInt(seeds.size())));
            List<String> donor = seeds.get(random.nextInt(seeds.size()));
            int start = random.nextInt(words.size());
            words.subList(start, Math.min(words.size(), start + random.nextInt(4)))
                    .clear();
            if (random.nextBoolean()) {
                words.add(random.nextInt(words.size() + 1), donor.get(random.nextInt(donor.size())));
            }
            String sql = String.join(" ", words);
            SqlException failure = Trees.failure(sql);
            assertThat(failure == null || failure.position().isPresent())
                    .as(sql)
                    .isTrue();
        }
    }
}
