// What CREATE and ALTER say about an object.
parser grammar Definitions;

ifExists: IF EXISTS;
ifNotExists: IF NOT EXISTS;
objectKind: FILE FORMAT | DATABASE | SCHEMA | TABLE | VIEW | STAGE | SEQUENCE | WAREHOUSE | FUNCTION | accessKind;
accessKind: ACCOUNT | ROLE | USER | SHARE | NETWORK POLICY;
signature: '(' (DEFAULT? dataType (',' DEFAULT? dataType)*)? ')';
createModifier: LOCAL | GLOBAL | TEMP | TEMPORARY | VOLATILE | TRANSIENT | SECURE | RECURSIVE | FORCE;

// The builder knows the names of Snowflake's other kinds of object.
otherKind
    : DATABASE ROLE (IF | WORD | QUOTED_NAME) remainder
    | ~(DATABASE | SCHEMA | TABLE | VIEW | STAGE | WAREHOUSE | SESSION | LOCAL | GLOBAL | TEMP | TEMPORARY | VOLATILE
        | TRANSIENT | SECURE | RECURSIVE | FORCE | SEQUENCE | FUNCTION | RESULT | COLUMN | FILE | OR | ACCOUNT | ROLE
        | USER | SHARE | NETWORK | ';') remainder
    | NETWORK WORD remainder
    ;

definition
    : kind=(DATABASE | SCHEMA | STAGE | WAREHOUSE) ifNotExists? objectName property*
        (AS WORD OF remainder)?                                                               # plainDefinition
    | TABLE ifNotExists? objectName property* (tableElements property*)? (AS query)?          # tableDefinition
    | VIEW ifNotExists? objectName property* (tableElements property*)? AS query              # viewDefinition
    | SEQUENCE ifNotExists? objectName
        (WITH? (','? (sequenceOption | option))* | clause)                                    # sequenceDefinition
    | FILE FORMAT ifNotExists? objectName property*                                           # fileFormatDefinition
    | FUNCTION ifNotExists? objectName inputs=parameters (COPY GRANTS)?
        RETURNS (TABLE columns=parameters | dataType) functionTrait* (AS (string | remainder))? # functionDefinition
    | accessKind ifNotExists? objectName property*                                            # accessDefinition
    | otherKind                                                                               # otherDefinition
    ;

property: (WITH | ',')? (option | COMMENT string | clause);

// What may stand among the options and has a syntax of its own.
clause
    : CLONE objectName timeTravel? (IGNORE anyWord+? (TABLES | WITH WORD WORD WORD) | INCLUDE WORD STAGES)*
    | LIKE objectName
    | USING TEMPLATE '(' query ')'
    | FROM SHARE objectName
    | FROM WORD+ (objectName | string | SET objectName IDENTIFIER string)
    | FROM WORD OF remainder
    | WORD WORD (POLICY | FUNCTION) objectName ON balanced
    | clusterBy
    | COPY (GRANTS | WORD)
    | MANAGED ACCESS
    | governance
    ;

clusterBy: CLUSTER BY WORD? '(' expression (',' expression)* ')';

governance
    : TAG '(' objectName '=' string (',' objectName '=' string)* ')'
    | CONTACT balanced
    | (ROW ACCESS | JOIN | WORD) POLICY objectName ((ON | USING | WORD KEY) identifierList)?
    ;

option: anyWord '=' optionValue;
optionValue
    : '-'? constant                                # constantValue
    | objectName ('-' WORD)?                       # wordValue
    | '(' option (','? option)* ','? ')'           # nestedValue
    | '(' (optionValue (',' optionValue)*)? ')'    # listValue
    | (STAGE_PATH | URL | ALL)                     # rawValue
    ;

tableElements: '(' tableElement (',' tableElement)* ')';
tableElement: tableConstraint | columnDefinition;
columnDefinition: identifier dataType? columnOption*;

columnOption
    : (CONSTRAINT identifier)? NOT? NULL                                                   # nullability
    | DEFAULT expression                                                                   # columnDefault
    | COMMENT string                                                                       # columnComment
    | (CONSTRAINT identifier)? (PRIMARY KEY | UNIQUE | (FOREIGN KEY)? references) keyTrait* # columnKey
    | (CONSTRAINT identifier)? check                                                       # columnCheck
    | COLLATE string                                                                       # columnCollation
    | (AUTOINCREMENT | IDENTITY) ('(' signedNumber ',' signedNumber ')')? sequenceOption*  # columnIdentity
    | AS expression                                                                        # virtualColumn
    | WITH? governance                                                                     # columnGovernance
    ;

tableConstraint
    : (CONSTRAINT identifier)?
        ((PRIMARY KEY | UNIQUE) identifierList keyTrait* | FOREIGN KEY identifierList references keyTrait* | check)
        (COMMENT string)?
    ;
references: REFERENCES objectName identifierList?;
check: CHECK '(' expression ')' WORD*;

// The bare words are ENFORCED, ENABLE, VALIDATE, RELY and their opposites.
keyTrait
    : NOT? (DEFERRABLE | WORD)
    | INITIALLY WORD
    | MATCH (FULL | WORD)
    | ON (UPDATE | DELETE) (CASCADE | RESTRICT | SET (NULL | DEFAULT) | NO ACTION)
    ;

sequenceOption: START WITH? '='? signedNumber | INCREMENT BY? '='? signedNumber | ORDER | NOORDER;
signedNumber: ('+' | '-')? NUMBER;
parameters: '(' (parameter (',' parameter)*)? ')';
parameter: identifier dataType (DEFAULT expression)?;

// One token at a time, so that the builder can refuse another language before any of its options.
functionTrait: COMMENT '=' string | ~(AS | ';' | '->>');
