// Snowflake's dialect. Every decision here is meant to need only a few tokens of lookahead and no knowledge of the
// calling rule (SLL). Where two constructs share a long prefix, one rule covers both and the tree builder tells them
// apart. Where two alternatives match the same text, the first wins.
parser grammar FirnParser;

options { tokenVocab = FirnLexer; }

import Definitions, Alterations, Grants, Queries, Expressions, Names;

standaloneStatement: step ('->>' step)* ';'* EOF;
standaloneQuery: query ';'* EOF;
standaloneExpression: expression EOF;

step: (EXPLAIN (USING WORD)?)? statement;

statement
    : query                                                                                       # queryStatement
    | INSERT OVERWRITE? INTO objectName deleting? identifierList?
        (values | '(' values ')' | query)                                                         # insert
    | INSERT OVERWRITE? (ALL | FIRST) (insertTarget+ | insertBranch+ (ELSE insertTarget+)?) query # multiTableInsert
    | UPDATE target SET assignments (FROM relations)? (WHERE expression)?                         # update
    | DELETE FROM target (USING relations)? (WHERE expression)?                                   # delete
    | MERGE INTO target USING aliasedSource ON expression mergeBranch+                            # merge
    | TRUNCATE (WORD? (TABLE | VIEW))? ifExists? objectName                                       # truncate

    | CREATE (OR (REPLACE | ALTER))? createModifier* definition                                   # create
    | ALTER SESSION SET option (','? option)*                                                     # setParameters
    | ALTER SESSION UNSET identifier (',' identifier)*                                            # unsetParameters
    | ALTER WAREHOUSE ifExists? objectName? warehouseAction                                       # operateWarehouse
    | ALTER kind=(DATABASE | SCHEMA | TABLE | VIEW | STAGE | WAREHOUSE)
        ifExists? objectName alteration                                                           # alter
    | ALTER kind=(USER | ACCOUNT) ifExists? ownAlteration                                         # alterOwn
    | ALTER USER ifExists? objectName? userAction                                                 # alterUser
    | ALTER accessKind ifExists? objectName alteration                                            # alterAccess
    | ALTER SEQUENCE ifExists? objectName
        (RENAME TO objectName | UNSET propertyName | SET? (','? (sequenceOption | option))+)      # alterSequence
    | ALTER FUNCTION ifExists? objectName signature alteration                                    # alterFunction
    | ALTER FILE FORMAT ifExists? objectName alteration                                           # alterFileFormat
    | DROP objectKind ifExists? objectName signature? (CASCADE | RESTRICT | option)?              # drop
    | UNDROP objectKind objectName                                                                # undrop
    | (DESCRIBE | DESC) objectKind objectName signature? option*                                  # describe
    | (DESCRIBE | DESC) RESULT expression                                                         # describeResult
    | COMMENT ifExists? ON ((objectKind | COLUMN) objectName signature? IS constant | otherKind)  # comment
    | SHOW FUTURE? GRANTS
        (ON securable | (TO | OF) grantee | IN kind=(DATABASE | SCHEMA) objectName)?
        (LIMIT NUMBER)?                                                                           # showGrants
    | SHOW TERSE? showKind HISTORY? (LIKE like=string)? showScope? (STARTS WITH prefix=string)?
        (LIMIT NUMBER (FROM from=string)?)? (WITH WORD remainder)?                                # show
    // Parsed only to be refused by name.
    | ((ALTER | DROP | UNDROP | DESCRIBE | DESC) otherKind
        | USE WORD anyWord remainder
        | SHOW TERSE? otherShowKind remainder)                                                    # otherObject

    | USE SECONDARY (ROLES | ROLE) (ALL | identifier (',' identifier)*)                                     # useSecondaryRoles
    | USE kind=(DATABASE | SCHEMA | WAREHOUSE | ROLE)? objectName                                 # use
    | SET (identifier | identifierList) '=' expression                                            # setVariables
    | UNSET (identifier | identifierList)                                                         # unsetVariables
    | (BEGIN (WORK | TRANSACTION)? | START TRANSACTION) (NAME identifier)?                        # begin
    | COMMIT WORK?                                                                                # commit
    | ROLLBACK WORK?                                                                              # rollback

    | PUT localFile location option*                                                              # put
    | GET location localFile option*                                                              # get
    | (LIST | LS) location option*                                                                # listFiles
    | (REMOVE | RM) location option*                                                              # removeFiles
    | COPY INTO objectName identifierList? (FROM (location | '(' query ')'))? (','? option)*      # copyIntoTable
    | COPY INTO location FROM (objectName | '(' query ')')
        (PARTITION BY expression)? (','? (option | WORD))*                                        # copyIntoLocation
    | COPY WORD INTO remainder                                                                    # copyFiles

    | (GRANT ROLE roles TO | REVOKE ROLE roles FROM) grantee                                      # membership
    | GRANT privileges ON securable TO grantee (WITH GRANT WORD | (COPY | REVOKE) CURRENT GRANTS)? # grant
    | REVOKE (GRANT WORD FOR)? privileges ON securable FROM grantee (RESTRICT | CASCADE)?         # revoke
    | (GRANT | REVOKE) (DATABASE | WORD) ROLE remainder                                           # otherMembership
    | CALL call                                                                                   # callProcedure
    | WITH identifier AS PROCEDURE remainder                                                      # anonymousProcedure
    | EXECUTE remainder                                                                           # execute
    | (DECLARE | BEGIN ~(WORK | TRANSACTION | NAME | ';')) (~EOF)*?                               # script
    ;

deleting: (AS bareTableAlias)? (USING '(' query ')' AS? identifier)? DELETING WHERE '(' expression ')';
target: objectName (AS? bareTableAlias)?;
assignments: assignment (',' assignment)*;
assignment: identifier ('.' identifier)* '=' expression;
insertBranch: WHEN expression THEN insertTarget+;
insertTarget: INTO objectName identifierList? (VALUES row)?;
mergeBranch: WHEN NOT? MATCHED (AND expression)? THEN mergeAction;
mergeAction
    : UPDATE (SET assignments | ALL BY NAME)
    | DELETE
    | INSERT (identifierList? VALUES row | ALL BY NAME)
    ;

showKind
    : DATABASES | SCHEMAS | OBJECTS | TABLES | VIEWS | COLUMNS | STAGES | WAREHOUSES | PARAMETERS
    | (PRIMARY | UNIQUE | IMPORTED | EXPORTED) KEYS
    | LOCKS | TRANSACTIONS | SEQUENCES | VARIABLES | USER? (FUNCTIONS | PROCEDURES) | INDEXES | DYNAMIC TABLES
    | FILE FORMATS | ACCOUNTS | ROLES | USERS | SHARES | NETWORK POLICIES
    | USER (PATS | PROGRAMMATIC ACCESS WORD) | MFA WORD
    | WORD (TABLES | VIEWS | POLICIES)? | ROW ACCESS POLICIES
    ;
otherShowKind
    : ~(DATABASES | SCHEMAS | OBJECTS | TABLES | VIEWS | COLUMNS | STAGES | WAREHOUSES | PARAMETERS | PRIMARY | UNIQUE
        | IMPORTED | EXPORTED | LOCKS | TRANSACTIONS | SEQUENCES | VARIABLES | FUNCTIONS | PROCEDURES | INDEXES | TERSE
        | FILE | ACCOUNTS | ROLES | USERS | SHARES | GRANTS | FUTURE)
    ;
showScope
    : (IN | FOR) kind=(ACCOUNT | SESSION | USER | WAREHOUSE | DATABASE | SCHEMA | TABLE | VIEW) objectName?
    | (IN | FOR) objectName
    | IN WORD (WORD | QUOTED_NAME) remainder
    ;

localFile: URL | string;
location: STAGE_PATH | URL | constant;
