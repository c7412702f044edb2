// Names, constants and types.
parser grammar Names;

objectName: dynamicName | tableWord ('.' '.'? identifier)*;
dynamicName: IDENTIFIER '(' constant ')';
identifierList: '(' identifier (',' identifier)* ')';

// Snowflake bars some keywords only from some places, so each place has its own rule.
identifier: dynamicName | freeWord | callWord | clauseWord | joinWord | valueWord;
tableWord: freeWord | callWord | clauseWord | valueWord;
columnWord: freeWord | callWord | clauseWord | joinWord;
functionWord: freeWord | LEFT | RIGHT | INSERT | LIKE | ILIKE | RLIKE | REGEXP;
bareTableAlias: freeWord | callWord;
bareColumnAlias: freeWord | callWord | joinWord | ASOF;
anyWord: identifier | reservedWord;

callWord: IDENTIFIER | POSITION;
clauseWord: ASOF | EXCEPT | WINDOW;
joinWord: CROSS | FULL | INNER | JOIN | LATERAL | LEFT | NATURAL | RIGHT | USING;
valueWord: CASE | CAST | FALSE | TRUE | TRY_CAST | WHEN;

freeWord
    : WORD | QUOTED_NAME | ACCESS | ACCOUNT | ACTION | ADD | AFTER | ASC | AT | AUTOINCREMENT | BEFORE | BEGIN
    | DELETING | DYNAMIC | FORCE | FUNCTIONS | INDEXES | PROCEDURES | RESULT | VARIABLES
    | CALL | CASCADE | CHANGES | CLONE | CLUSTER | COLLATE | COLUMNS | COMMENT | COMMIT | CONSTRAINT | CONTACT | COPY
    | DATABASE | DATABASES | DECLARE | DEFAULT | DEFERRABLE | DEFINE | DESC | DESCRIBE | DIRECTED | DOUBLE | END
    | ESCAPE | EXCLUDE | EXECUTE | EXPLAIN | EXPORTED | FETCH | FILE | FIRST | FOREIGN | FORMAT | FORMATS | FUNCTION | GET
    | GLOBAL | GRANTS | GROUPING | HISTORY | IDENTITY | IF | IGNORE | IMPORTED | INCLUDE | INITIALLY | INTERVAL
    | KEY | KEYS | LAST | LIMIT | LIST | LOCAL | LS | MANAGED | MATCH | MATCHED | MATCH_CONDITION | MATCH_RECOGNIZE
    | MEASURES | MERGE | MODIFY | NAME | NEXT | NO | NOORDER | NULLS | OBJECTS | OFFSET | ONLY | OPTIMIZATION | OUTER | OVER | OVERWRITE
    | PARAMETERS | PARTITION | PATTERN | PIVOT | POLICY | PRECEDING | PRECISION | PRIMARY | PROCEDURE | PUT | RANGE
    | RECURSIVE | REFERENCES | REMOVE | RENAME | REPLACE | RESPECT | RESTRICT | RETURNS | RM | ROLE | ROLLBACK
    | SCHEMA | SCHEMAS | SECONDARY | SECURE | SEQUENCE | SEQUENCES | SESSION | SETS | SHOW | STAGE | STAGES | STARTS | SWAP
    | TABLES | TAG | TEMP | TEMPLATE | TEMPORARY | TERSE | TIME | TIME_UNIT | TOP | TRANSACTION | TRANSIENT
    | TRUNCATE | UNBOUNDED | UNDROP | UNPIVOT | UNSET | USE | USER | VARYING | VIEW | VIEWS | VOLATILE | WAREHOUSE
    | WAREHOUSES | WITHIN | WITHOUT | WORK | ZONE | LOCKS | TRANSACTIONS
    | ACCOUNTS | FUTURE | NETWORK | POLICIES | ROLES | SHARE | SHARES | USERS | MFA | PAT | PATS | PROGRAMMATIC
    | RESAMPLE
    ;

reservedWord
    : ALL | ALTER | AND | ANY | AS | BETWEEN | BY | CHECK | COLUMN | CONNECT | CREATE | CURRENT | DELETE | DISTINCT
    | DROP | ELSE | EXISTS | FOLLOWING | FOR | FROM | GRANT | GROUP | HAVING | ILIKE | IN | INCREMENT | INSERT
    | INTERSECT | INTO | IS | LIKE | MINUS | NOT | NULL | OF | ON | OR | ORDER | QUALIFY | REGEXP | REVOKE | RLIKE
    | ROW | ROWS | SAMPLE | SELECT | SET | SOME | START | TABLE | TABLESAMPLE | THEN | TO | TRIGGER | UNION | UNIQUE
    | UPDATE | VALUES | WHENEVER | WHERE | WITH
    ;

string: STRING | DOLLAR_STRING;

constant
    : token=(NUMBER | STRING | DOLLAR_STRING | HEX_STRING | NULL | TRUE | FALSE | VARIABLE | '?')
    | ':' (token=NUMBER | identifier)
    ;

dataType
    : name=(WORD | TIME | FILE) VARYING? ('(' typeArgument (',' typeArgument)* ')')? timeZone?
    | name=DOUBLE PRECISION?
    | name=INTERVAL intervalUnits
    ;
typeArgument: NUMBER | identifier? dataType (NOT NULL)?;
timeZone: (WITH LOCAL? | WITHOUT) TIME ZONE;
intervalUnits: TIME_UNIT precision? (TO TIME_UNIT precision?)?;
precision: '(' NUMBER (',' NUMBER)? ')';

// Text that Firn refuses without needing its structure.
remainder: ~(';' | '->>')*;
balanced: '(' (balanced | ~('(' | ')'))* ')';
